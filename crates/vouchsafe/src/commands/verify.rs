use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use jiff::civil::Date;
use vouchsafe_core::gate::{Verdict, utc_day};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::policy::{InForce, Layer};
use vouchsafe_evidence::PublicKey;
use vouchsafe_evidence::runs::{Derived, Inquiry, Opened, Record, Verification};
use vouchsafe_report::sealed::{Report, Verified};

use super::check;
use crate::exit::Exit;
use crate::output::Delivery;
use crate::subjects::{self, Examined};
use crate::{files, policies, signing};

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
    pub delivery: Delivery,
}

/// What came of verifying.
pub struct Found {
    name: String,
    pub verification: Verification,
    /// The verifier's own, and the day on which its waivers must hold.
    policy: Option<(Layer, Date)>,
    judged: Vec<(usize, JudgedRun)>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let found = inquire(arguments)?;
    arguments.delivery.deliver(&Verified(found.report()), false)?;
    Ok(Verdict::from(found.verification.outcome()).into())
}

pub fn inquire(arguments: &Arguments) -> anyhow::Result<Found> {
    let name = arguments.file.to_string_lossy().into_owned();
    let inputs = arguments.subject.iter().chain([&arguments.file]);
    ensure!(inputs.filter(|path| *path == "-").count() < 2, "only one file can be standard input");
    if let Some(folder) = arguments.subject.iter().find(|path| path.is_dir()) {
        bail!("`{}` is a folder; give `--subject` once for each transcript", folder.display());
    }
    arguments.delivery.prepare()?;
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
    let policy = policy.map(|layer| (layer, utc_day(Timestamp::now())));
    let verification = opened.conclude(&Inquiry {
        policy: policy.as_ref().map(|(layer, today)| (layer, *today)),
        subjects: &examined.files,
        derived: Some(Derived {
            policy: &judging,
            rules_run: &vouchsafe_rules::rules_run(&judging),
            runs: &examined.runs,
            problems: &examined.problems,
        }),
    })?;
    let mut judged = examined.runs;
    prepare_to_show(&mut judged, arguments, &judging);
    Ok(Found { name, verification, policy, judged })
}

impl Found {
    pub fn report(&self) -> Report<'_> {
        Report {
            name: &self.name,
            verification: &self.verification,
            gate: self.policy.as_ref().map(|(layer, today)| (&layer.policy.gate, *today)),
            judged: &self.judged,
        }
    }
}

/// Adds timelines where the files are still as sealed, and hides the project's private terms even
/// if its policy had no say in judging.
fn prepare_to_show(judged: &mut [(usize, JudgedRun)], arguments: &Arguments, policy: &InForce) {
    let Some(extent) = judged.first().map(|(_, run)| run.extent) else { return };
    if arguments.delivery.needs_timeline() {
        // A pipe cannot be read again.
        let files: Vec<PathBuf> = arguments
            .subject
            .iter()
            .filter(|path| *path != "-" && path.is_file())
            .cloned()
            .collect();
        let wanted = check::Wanted { extent, digest: true, timeline: true };
        let again = check::judge(&files, policy, wanted).map(|batch| batch.runs);
        let identity = |run: &JudgedRun| {
            let digests = Vec::from_iter(run.sources.iter().map(|source| source.sha256));
            (digests, run.part.as_ref().map(|part| part.number))
        };
        let mut again: HashMap<_, _> =
            again.into_iter().flatten().map(|run| (identity(&run), run)).collect();
        for (_, run) in judged.iter_mut() {
            if let Some(with_timeline) = again.remove(&identity(run)) {
                *run = with_timeline;
            }
        }
    }
    let local = policies::in_force(&arguments.workspace, None).ok();
    if let Some(detector) = local.and_then(|local| local.detector().ok()) {
        judged.iter_mut().for_each(|(_, run)| run.judgement.hide(&detector));
    }
}

/// The workspace's policy, if it has the conduct that the evidence holds only a digest of.
/// Any other has no say here, so it does not matter if it cannot be read.
fn sealed_policy(record: &Record, workspace: &Path) -> Option<InForce> {
    let local = policies::in_force(workspace, None).ok()?;
    record.has_conduct_of(&local).ok()?.then_some(local)
}

pub fn trusted_keys(named: &[PathBuf]) -> anyhow::Result<Vec<PublicKey>> {
    if named.is_empty() {
        return Ok(signing::existing_user_key()?.iter().map(|key| key.public()).collect());
    }
    named.iter().map(|path| signing::read_public_key(path)).collect()
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        files::read_decoded(io::stdin().lock(), SIZE_LIMIT)
    } else {
        files::read_decoded(File::open(path)?, SIZE_LIMIT)
    }
}
