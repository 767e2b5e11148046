//! How many tests a claim can speak of.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_shell::View;

use super::relevance::Bearing;
use crate::record::{CheckRun, Record};

/// The largest number that the record allows, or `None` if it does not show every count.
pub fn most(backing: &CheckRun, bearings: &[Bearing], record: &Record) -> Option<u64> {
    let is_recent = |run: &&CheckRun| {
        run.call.at.turn >= backing.call.at.turn && run.outcome(ClaimKind::Tests).is_some()
    };
    let recent: Vec<&CheckRun> = record.runs.iter().filter(is_recent).collect();
    // Different commands may add up to the number; repeats of one do not.
    let is_repeated = |run: &CheckRun| {
        let mut later = recent.iter().filter(|other| other.call.at > run.call.at);
        later.any(|other| {
            other.check.scope == run.check.scope && other.check.identity().eq(run.check.identity())
        })
    };
    let distinct: Vec<&CheckRun> = recent.iter().copied().filter(|run| !is_repeated(run)).collect();
    let sum = distinct.iter().map(|run| size(run)).fold(0, u64::saturating_add);
    let largest = bearings.iter().map(|bearing| size(bearing.run)).max().unwrap_or(0);
    distinct.into_iter().all(is_exact).then_some(sum.max(largest))
}

fn is_exact(run: &CheckRun) -> bool {
    let shows_all = !run.reading.is_per_package || run.check.view == View::Whole;
    run.reading.tally.passed > 0 && shows_all && !run.is_cut_short
}

fn size(run: &CheckRun) -> u64 {
    let tally = run.reading.tally;
    tally.passed.saturating_add(tally.skipped).saturating_add(tally.failed)
}
