use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_report::check as report;

use crate::exit::Exit;
use crate::files::{self, Access};
use crate::output::shown;
use crate::ruling::rule_on;
use crate::transcripts::{self, Agent, Batch, Listing, Options};
use crate::{output, policies, progress, signing};

#[derive(clap::Args)]
pub struct Arguments {
    /// Transcripts, folders of them, or `-` for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Look only at this agent's sessions
    #[arg(long, value_enum, conflicts_with = "paths")]
    agent: Option<Agent>,
    /// The session with this id, or the start of one
    #[arg(long, value_name = "ID", conflicts_with = "paths")]
    session: Option<String>,
    /// Report on the last turn only; earlier turns still count as evidence
    #[arg(long)]
    last_turn: bool,
    #[command(flatten)]
    policy: policies::Choice,
    #[command(flatten)]
    format: output::TextOrJson,
    /// List every run, file, claim and finding
    #[arg(short, long)]
    verbose: bool,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write signed evidence of the verdict to this file
    #[arg(long, value_name = "FILE")]
    seal: Option<PathBuf>,
    /// The private key to sign with, in place of your own
    #[arg(long, value_name = "KEY", requires = "seal")]
    key: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let policy = arguments.policy.in_force()?;
    let out = arguments.out.as_deref().filter(|out| *out != "-");
    check_destinations(arguments, out)?;
    let batch = judge(arguments, &policy)?;

    let now = Timestamp::now();
    let report = rule_on(&batch, &policy, now);
    let text = if arguments.format.is_json() {
        report::json(&report)?
    } else {
        report::text(&report, arguments.verbose)
    };
    match out {
        Some(out) => {
            let plain = anstream::adapter::strip_str(&text).to_string();
            files::replace(out, &plain, Access::Usual).with_context(|| files::cannot_write(out))?;
            output::note(&format!(
                "the verdict is {}; the report is in `{}`",
                report.verdict,
                shown(out)
            ));
        }
        // JSON has no colours to strip.
        None if arguments.format.is_json() => output::stream(|out| out.write_all(text.as_bytes()))?,
        None => output::print(&text)?,
    }
    if let Some(evidence) = &arguments.seal {
        seal(&batch, &policy, now, arguments.key.as_deref(), evidence)?;
    }
    // Pointing at a file that is no transcript is a mistake of usage, which only a failure outranks.
    let is_named = |path: &str| arguments.paths.iter().any(|named| named == path);
    let is_misused =
        report.verdict != Verdict::Fail && batch.unreadable.iter().any(|file| is_named(&file.path));
    Ok(if is_misused { Exit::Unusable } else { report.verdict.into() })
}

/// Fails before any long work, and before anything could be lost.
fn check_destinations(arguments: &Arguments, out: Option<&Path>) -> anyhow::Result<()> {
    if let Some(evidence) = &arguments.seal {
        ensure!(
            evidence != "-" || out.is_some(),
            "the evidence and the report cannot share standard output; add `--out FILE`"
        );
        ensure!(
            out.is_none_or(|out| files::resolved(out) != files::resolved(evidence)),
            "`--seal` and `--out` name the same file"
        );
        signing::prepare(arguments.key.as_deref(), evidence)?;
    }
    let Some(out) = out else { return Ok(()) };
    files::check_writable(out)?;
    let cannot = |why: &str| format!("{}: {why}", files::cannot_write(out));
    if out.is_file() {
        ensure!(!transcripts::is_transcript(out), cannot("it holds a transcript"));
        ensure!(!signing::is_key_or_evidence(out), cannot("it holds a key or evidence"));
    }
    Ok(())
}

fn judge(arguments: &Arguments, policy: &InForce) -> anyhow::Result<Batch> {
    let mut paths = arguments.paths.clone();
    if paths.is_empty() {
        let found = transcripts::latest(
            &arguments.policy.workspace,
            arguments.agent,
            arguments.session.as_deref(),
        )?;
        let which = if arguments.session.is_some() {
            "the session"
        } else {
            "this project's latest session,"
        };
        output::note(&format!("judging {which} `{}`", shown(&found)));
        paths.push(found);
    }
    let listing = Listing::of(&paths);
    let bar = progress::over_bytes(listing.total_bytes());
    let batch = listing.judge(&Options {
        policy,
        detector: &policy.detector()?,
        extent: if arguments.last_turn { Extent::LastTurn } else { Extent::Session },
        digest: arguments.seal.is_some(),
        timeline: false,
        lengths: None,
        progress: &|bytes| bar.inc(bytes),
    });
    if !batch.runs.is_empty() {
        return Ok(batch);
    }
    let causes: Vec<String> = batch.unreadable.iter().map(ToString::to_string).collect();
    ensure!(causes.is_empty(), causes.join("\n"));
    let folders: Vec<String> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
    bail!("there is no Claude Code or Codex transcript in {}", folders.join(" or "))
}

fn seal(
    batch: &Batch,
    policy: &InForce,
    now: Timestamp,
    key: Option<&Path>,
    evidence: &Path,
) -> anyhow::Result<()> {
    let sealed =
        signing::seal(&batch.runs, batch.unreadable.len() as u64, policy, now, key, evidence)?;
    if let Some(public) = sealed.new_public_key {
        output::note(&format!("made your signing key; others need `{}` to verify", shown(&public)));
    }
    let bytes: u64 =
        batch.runs.iter().flat_map(|run| &run.sources).map(|source| source.length).sum();
    output::note(&format!(
        "sealed the verdict on {bytes} bytes of transcript in `{}`, signed by {}",
        shown(evidence),
        sealed.fingerprint
    ));
    Ok(())
}
