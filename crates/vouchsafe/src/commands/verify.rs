use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use vouchsafe_core::gate::{Verdict, utc_day};
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::PublicKey;
use vouchsafe_evidence::runs::{Derived, Inquiry, Opened, Record};
use vouchsafe_report::verification as report;

use crate::exit::Exit;
use crate::subjects::{self, Examined};
use crate::{files, output, policies, signing};

const SIZE_LIMIT: u64 = 256 * files::MEBIBYTE;

#[derive(clap::Args)]
pub struct Arguments {
    /// The evidence, or `-` for standard input
    file: PathBuf,
    /// A signer's public key, in place of your own; can be repeated
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
    /// A transcript that the evidence must be about, to be judged again; can be repeated
    #[arg(long, value_name = "FILE")]
    subject: Vec<PathBuf>,
    /// A pack or a policy file to weigh the findings by, in place of the sealed one
    #[arg(long, value_name = "PACK|FILE")]
    policy: Option<String>,
    /// The project's folder, whose policy judges the transcript again if it is the sealed one
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    #[command(flatten)]
    format: output::TextOrJson,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let name = arguments.file.to_string_lossy();
    let inputs = arguments.subject.iter().chain([&arguments.file]);
    ensure!(inputs.filter(|path| *path == "-").count() < 2, "only one file can be standard input");
    if let Some(folder) = arguments.subject.iter().find(|path| path.is_dir()) {
        bail!("`{}` is a folder; give `--subject` once for each transcript", folder.display());
    }
    let trusted = trusted_keys(&arguments.trust)?;
    let policy = arguments.policy.as_deref().map(policies::by_name).transpose()?;
    let evidence = read(&arguments.file).with_context(|| format!("cannot read `{name}`"))?;
    let opened =
        Opened::new(&evidence, &trusted).with_context(|| format!("cannot verify `{name}`"))?;

    let (mut judging, mut examined) = (InForce::default(), Examined::default());
    if let Some(record) = opened.record().filter(|_| !arguments.subject.is_empty()) {
        judging = match policy.clone() {
            Some(main) => InForce { main, beside: None },
            None => sealed_policy(record, &arguments.workspace).unwrap_or_default(),
        };
        examined = subjects::examine(record, &arguments.subject, &judging)?;
    }
    let verification = opened.conclude(&Inquiry {
        policy: policy.as_ref().map(|layer| (layer, utc_day(Timestamp::now()))),
        subjects: &examined.files,
        derived: Some(Derived {
            policy: &judging,
            rules_run: &vouchsafe_rules::rules_run(&judging),
            runs: &examined.runs,
            problems: &examined.problems,
        }),
    })?;
    output::print(&if arguments.format.is_json() {
        report::json(&verification)
    } else {
        report::text(&name, &verification)
    })?;
    Ok(Verdict::from(verification.outcome()).into())
}

/// The workspace's policy, if it has the conduct that the evidence holds only a digest of.
/// Any other has no say here, so it does not matter if it cannot be read.
fn sealed_policy(record: &Record, workspace: &Path) -> Option<InForce> {
    let local = policies::in_force(workspace, None).ok()?;
    record.has_conduct_of(&local).ok()?.then_some(local)
}

fn trusted_keys(named: &[PathBuf]) -> anyhow::Result<Vec<PublicKey>> {
    if named.is_empty() {
        return Ok(signing::existing_user_key()?.iter().map(|key| key.public()).collect());
    }
    named.iter().map(|path| signing::read_public_key(path)).collect()
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        files::read_decoded(io::stdin().lock(), SIZE_LIMIT)
    } else {
        files::read_decoded(File::open(path)?, SIZE_LIMIT)
    }
}
