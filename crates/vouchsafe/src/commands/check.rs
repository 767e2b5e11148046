use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use jiff::Timestamp;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;

use crate::exit::Exit;
use crate::output::{Delivery, shown};
use crate::ruling::rule_on;
use crate::transcripts::{self, Agent, Batch, Listing, Options};
use crate::{files, output, policies, progress, signing};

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
    delivery: Delivery,
    /// List every run, file, claim and finding
    #[arg(short, long)]
    verbose: bool,
    /// Write signed evidence of the verdict to this file
    #[arg(long, value_name = "FILE")]
    seal: Option<PathBuf>,
    /// The private key to sign with, in place of your own
    #[arg(long, value_name = "KEY", requires = "seal")]
    key: Option<PathBuf>,
}

/// How much is judged, and what is kept of it.
pub struct Wanted {
    pub extent: Extent,
    pub digest: bool,
    pub timeline: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let policy = arguments.policy.in_force()?;
    check_destinations(arguments)?;
    let wanted = Wanted {
        extent: if arguments.last_turn { Extent::LastTurn } else { Extent::Session },
        digest: arguments.seal.is_some(),
        timeline: arguments.delivery.needs_timeline(),
    };
    let batch = judge(&paths(arguments)?, &policy, wanted)?;

    let now = Timestamp::now();
    let report = rule_on(&batch, &policy, now);
    arguments.delivery.deliver(&report, arguments.verbose)?;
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
fn check_destinations(arguments: &Arguments) -> anyhow::Result<()> {
    let out = arguments.delivery.file();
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
    arguments.delivery.prepare()
}

fn paths(arguments: &Arguments) -> anyhow::Result<Vec<PathBuf>> {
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
    Ok(paths)
}

/// Finding no run at all is an error.
pub fn judge(paths: &[PathBuf], policy: &InForce, wanted: Wanted) -> anyhow::Result<Batch> {
    let Wanted { extent, digest, timeline } = wanted;
    let listing = Listing::of(paths);
    let bar = progress::over_bytes(listing.total_bytes());
    let batch = listing.judge(&Options {
        policy,
        detector: &policy.detector()?,
        extent,
        digest,
        timeline,
        lengths: None,
        progress: &|bytes| bar.inc(bytes),
    });
    if !batch.runs.is_empty() {
        return Ok(batch);
    }
    let causes: Vec<String> = batch.unreadable.iter().map(ToString::to_string).collect();
    ensure!(causes.is_empty(), causes.join("\n"));
    let folders: Vec<String> = paths.iter().map(|path| format!("`{}`", path.display())).collect();
    bail!("there is no transcript in {}", folders.join(" or "))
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
    // One file may hold many runs.
    let sources = batch.runs.iter().flat_map(|run| &run.sources);
    let lengths: BTreeMap<&str, u64> = sources.map(|it| (it.path.as_str(), it.length)).collect();
    let bytes: u64 = lengths.values().sum();
    output::note(&format!(
        "sealed the verdict on {bytes} bytes of transcript in `{}`, signed by {}",
        shown(evidence),
        sealed.fingerprint
    ));
    Ok(())
}
