//! Judged runs through the gate, to what the report shows.

use jiff::Timestamp;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, utc_day};
use vouchsafe_core::policy::InForce;
use vouchsafe_report::check::{Report, Ruled};

use crate::transcripts::Batch;

pub fn rule_on<'a>(batch: &'a Batch, policy: &'a InForce, now: Timestamp) -> Report<'a> {
    let (gates, rules_run, today) = (policy.gates(), vouchsafe_rules::rules_run(), utc_day(now));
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
