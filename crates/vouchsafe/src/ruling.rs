//! Findings through the gate, to what the reports show.

use jiff::Timestamp;
use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, Fact, Gate, Ruling, Waiver, utc_day};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::policy::InForce;
use vouchsafe_report::check::{Report, Ruled};
use vouchsafe_scan::FileFinding;

use crate::transcripts::Batch;

pub fn rule_on<'a>(batch: &'a Batch, policy: &'a InForce, now: Timestamp) -> Report<'a> {
    let (gates, rules_run, today) =
        (policy.gates(), vouchsafe_rules::rules_run(policy), utc_day(now));
    let rule = |run: &'a JudgedRun| {
        let facts = run.facts();
        let ruling = gate::decide(&gates, &facts, &rules_run, today);
        Ruled { run, expired: expired_waivers(&gates, &facts, &ruling, today), ruling }
    };
    let runs: Vec<Ruled> = batch.runs.iter().map(rule).collect();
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
/// Also gives each finding's expired waiver.
pub fn rule_on_files<'a>(
    findings: &[FileFinding],
    policy: &'a InForce,
    now: Timestamp,
) -> (Ruling, Vec<Option<&'a Waiver>>) {
    let gates = policy.gates();
    let required: Vec<String> =
        gates.iter().flat_map(|gate| gate.require.iter().cloned()).collect();
    let facts: Vec<Fact> = findings.iter().map(FileFinding::fact).collect();
    let ruling = gate::decide(&gates, &facts, &required, utc_day(now));
    let expired = expired_waivers(&gates, &facts, &ruling, utc_day(now));
    (ruling, expired)
}

/// For each finding that counts, the latest waiver that covered it on its own last day.
fn expired_waivers<'a>(
    gates: &[&'a Gate],
    facts: &[Fact],
    ruling: &Ruling,
    today: Date,
) -> Vec<Option<&'a Waiver>> {
    let waivers = gates.iter().flat_map(|gate| &gate.waivers);
    let mut waivers: Vec<&Waiver> = waivers.filter(|waiver| waiver.expires < today).collect();
    waivers.sort_by_key(|waiver| waiver.expires);
    let mut expired = vec![None; facts.len()];
    for waiver in waivers {
        let alone = Gate { waivers: vec![waiver.clone()], ..Gate::default() };
        let then = gate::decide(&[&alone], facts, &[], waiver.expires).standings;
        for ((slot, then), now) in expired.iter_mut().zip(then).zip(&ruling.standings) {
            if then.waived.is_some() && then.excuse.is_none() && now.waived.is_none() {
                *slot = Some(waiver);
            }
        }
    }
    expired
}
