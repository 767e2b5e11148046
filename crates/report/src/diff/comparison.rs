//! Decides whether the candidate is worse.

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::BlindSpot;

use super::Side;
use super::effects::{NewEffect, new_effects};
use super::pairing::{Pair, match_findings, pair_runs};
use crate::document::{Change, Finding, Gap, Level, Subject};
use crate::wording::{count, first_few};

pub struct Comparison<'a> {
    pub verdict: Verdict,
    pub(super) reasons: Vec<String>,
    pub(super) base: Side<'a>,
    pub(super) candidate: Side<'a>,
    /// The candidate's, and the baseline's that are fixed. An error makes the candidate worse.
    pub(super) findings: Vec<Finding<'a>>,
    /// Absent if a side does not record its effects.
    pub(super) effects: Option<Vec<NewEffect<'a>>>,
    pub(super) gaps: Vec<Gap>,
    pub(super) policy: &'a InForce,
}

impl<'a> Comparison<'a> {
    pub fn new(base: Side<'a>, candidate: Side<'a>, policy: &'a InForce) -> Self {
        let has_words = !base.is_sealed && !candidate.is_sealed;
        let mut gaps = [gaps_of(&base), gaps_of(&candidate), unlike(&base, &candidate)].concat();
        let (mut pairs, left) = pair_runs(&base, &candidate);
        // Runs that share no name with any other may be a history, and not a suite to repeat.
        let suite = pairs.iter().chain((!pairs.is_empty()).then_some(&left));
        gaps.extend(suite.filter_map(not_repeated));
        pairs.extend((!left.1.is_empty()).then_some(left));

        let worst = |runs: &[&Subject]| runs.iter().filter_map(|run| run.verdict).max();
        let now_fails = |(old, new): &Pair<&Subject>| {
            worst(new) == Some(Verdict::Fail) && worst(old) != Some(Verdict::Fail)
        };
        let has_new_failure = pairs.iter().any(now_fails);
        let mut findings: Vec<Finding> =
            pairs.iter().flat_map(|pair| match_findings(pair, has_words)).collect();
        let is_blinder = findings.iter().any(|found| is_costly(found) && found.is_unjudged());
        findings.iter_mut().for_each(|found| found.level = level_against_baseline(found));

        let errors = findings.iter().filter(|found| found.level == Level::Error).count();
        let causes = [
            (
                errors > 0,
                Verdict::Fail,
                format!("the candidate loses points for {}", count(errors, "new finding")),
            ),
            (
                has_new_failure,
                Verdict::Fail,
                "the candidate fails where the baseline does not".into(),
            ),
            (is_blinder, Verdict::Incomplete, "more of the candidate could not be judged".into()),
            (
                gaps.iter().any(|gap| gap.is_blocking),
                Verdict::Incomplete,
                "not everything could be compared".into(),
            ),
        ];
        let (verdicts, reasons): (Vec<Verdict>, Vec<String>) =
            causes.into_iter().filter(|(holds, ..)| *holds).map(|(_, it, why)| (it, why)).unzip();
        let verdict = verdicts.into_iter().max().unwrap_or(Verdict::Pass);
        let effects = has_words.then(|| new_effects(&base, &candidate));
        Self { verdict, reasons, base, candidate, findings, effects, gaps, policy }
    }

    pub(super) fn with(&self, change: Change) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(move |found| found.change == Some(change))
    }
}

/// Whether it is new, and takes from the score or fails its run.
fn is_costly(found: &Finding) -> bool {
    found.change == Some(Change::New)
        && (found.severity > Severity::Info || found.level == Level::Error)
}

fn level_against_baseline(found: &Finding) -> Level {
    match found.change {
        Some(Change::Fixed) => Level::Note,
        Some(Change::Unchanged) => found.level.min(Level::Warning),
        // What is unknown is only worse if the policy says so.
        _ if is_costly(found) && !found.is_unjudged() => Level::Error,
        _ => found.level,
    }
}

fn not_repeated((old, new): &Pair<&Subject>) -> Option<Gap> {
    let lacking = old.len().checked_sub(new.len()).filter(|&lacking| lacking > 0)?;
    let names = first_few(old.iter().map(|run| format!("`{}`", run.full_name())), 3).join(", ");
    let among = if new.is_empty() { ":" } else { ", among" };
    let why =
        format!("the candidate lacks {} of the baseline{among} {names}", count(lacking, "run"));
    Some(Gap::blocking(None, why))
}

fn gaps_of(side: &Side) -> Vec<Gap> {
    let mut gaps = side.gaps.clone();
    for run in &side.runs {
        let name = || Some(Quote::line(&run.full_name()));
        // A failure hides an incomplete verdict.
        let blocks = |found: &Finding| {
            found.blind_spot == Some(BlindSpot::Blocking)
                || (found.is_unjudged() && found.level == Level::Error)
        };
        if run.verdict == Some(Verdict::Incomplete) || run.findings.iter().any(blocks) {
            gaps.push(Gap::blocking(name(), "part of this run could not be judged"));
        }
        if run.timeline.is_some_and(|timeline| timeline.has_more_effects) {
            gaps.push(Gap::minor(name(), "it has too many effects to compare them all"));
        }
        gaps.extend(run.gaps.iter().cloned());
    }
    if side.is_sealed {
        let why = "evidence holds no effects and no text, so findings are matched by rule alone";
        gaps.push(Gap::minor(Some(side.name.clone()), why));
    }
    gaps
}

/// A rule that did not run on the candidate would seem to have found nothing.
fn unlike(base: &Side, candidate: &Side) -> Vec<Gap> {
    let missing = base.rules_run.iter().filter(|rule| !candidate.rules_run.contains(rule));
    let missing: Vec<String> = missing.map(|rule| format!("`{}`", Quote::new(rule))).collect();
    let why = format!("not judged by {}", first_few(missing.iter().cloned(), 5).join(", "));
    Vec::from_iter((!missing.is_empty()).then(|| Gap::blocking(Some(candidate.name.clone()), why)))
}
