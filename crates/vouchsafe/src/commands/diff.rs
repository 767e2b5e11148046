use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use vouchsafe_core::gate::utc_day;
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::runs::{self, Record};
use vouchsafe_report::diff::{Comparison, Side};

use super::{check, verify};
use crate::exit::Exit;
use crate::output::Delivery;
use crate::ruling::rule_on;
use crate::transcripts::{self, Batch};
use crate::{policies, signing};

#[derive(clap::Args)]
pub struct Arguments {
    /// A transcript, a folder of them, or sealed evidence
    base: PathBuf,
    /// The same, to be compared with BASE
    candidate: PathBuf,
    /// A signer's public key for evidence, in place of your own; can be repeated
    #[arg(long, value_name = "KEY.pub")]
    trust: Vec<PathBuf>,
    #[command(flatten)]
    policy: policies::Choice,
    #[command(flatten)]
    delivery: Delivery,
    /// List every finding and effect, unchanged findings too
    #[arg(short, long)]
    verbose: bool,
}

enum Input {
    Judged(Batch),
    Sealed(Record),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let Arguments { base, candidate, trust, delivery, .. } = arguments;
    ensure!(base != "-" || candidate != "-", "only one side can be standard input");
    let policy = arguments.policy.in_force()?;
    delivery.prepare()?;
    let inputs = [read(base, trust, &policy)?, read(candidate, trust, &policy)?];

    let (now, rules_run) = (Timestamp::now(), vouchsafe_rules::rules_run(&policy));
    let nothing = Batch::default();
    let reports = inputs.each_ref().map(|input| match input {
        Input::Judged(batch) => rule_on(batch, &policy, now),
        Input::Sealed(_) => rule_on(&nothing, &policy, now),
    });
    let side = |path: &Path, input, report| match input {
        &Input::Judged(_) => Side::judged(&path.to_string_lossy(), report, &rules_run),
        Input::Sealed(record) => {
            Side::sealed(&path.to_string_lossy(), record, &policy, utc_day(now))
        }
    };
    let ([old, new], [old_report, new_report]) = (&inputs, &reports);
    let comparison =
        Comparison::new(side(base, old, old_report), side(candidate, new, new_report), &policy);
    delivery.deliver(&comparison, arguments.verbose)?;
    Ok(comparison.verdict.into())
}

fn read(path: &Path, trust: &[PathBuf], policy: &InForce) -> anyhow::Result<Input> {
    if !path.is_file() || !signing::is_key_or_evidence(path) || transcripts::is_transcript(path) {
        let wanted = check::Wanted { extent: Extent::Session, digest: false, timeline: true };
        return check::judge(&[path.into()], policy, wanted).map(Input::Judged);
    }
    let cannot = || format!("cannot compare `{}`", path.display());
    let evidence = verify::read(path).with_context(cannot)?;
    let found = runs::verify(&evidence, &verify::trusted_keys(trust)?).with_context(cannot)?;
    let (outcome, is_believed) = (found.outcome(), found.verdict().is_some());
    match found.record {
        Some(record) if is_believed => Ok(Input::Sealed(record)),
        _ => bail!("{}: this evidence is {outcome}; `vouchsafe verify` says why", cannot()),
    }
}
