//! Findings through the gate, to what the reports show.

use jiff::Timestamp;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, Fact, Ruling, utc_day};
use vouchsafe_core::policy::InForce;
use vouchsafe_report::check::{Report, Ruled};
use vouchsafe_scan::FileFinding;

use crate::transcripts::Batch;

pub fn rule_on<'a>(batch: &'a Batch, policy: &'a InForce, now: Timestamp) -> Report<'a> {
    let (gates, rules_run, today) =
        (policy.gates(), vouchsafe_rules::rules_run(policy), utc_day(now));
    let runs: Vec<Ruled> = batch
        .runs
        .iter()
        .map(|run| Ruled { run, ruling: gate::decide(&gates, &run.facts(), &rules_run, today) })
        .collect();
    let unreadable = batch
        .unreadable
        .iter()
        .map(|file| (Quote::line(&file.path), Quote::line(&file.cause.to_string())));
    Report {
        verdict: gate::overall(
            runs.iter().map(|ruled| ruled.ruling.verdict),
            batch.unreadable.len() as u64,
            &gates,
        ),
        runs,
        unreadable: unreadable.collect(),
        skipped: batch.skipped,
        policy,
    }
}

/// `require` names the rules that must have judged a run, so it has no say over a scan.
pub fn rule_on_files(findings: &[FileFinding], policy: &InForce, now: Timestamp) -> Ruling {
    let gates = policy.gates();
    let required: Vec<String> =
        gates.iter().flat_map(|gate| gate.require.iter().cloned()).collect();
    let facts: Vec<Fact> = findings.iter().map(FileFinding::fact).collect();
    gate::decide(&gates, &facts, &required, utc_day(now))
}
