//! Compares sealed findings with those that today's rules derive from the same bytes.

use vouchsafe_core::gate::{Fact, Verdict};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::policy::InForce;

use super::replay::{Scales, explain};
use super::{Inquiry, Record, SealedRun, counted};
use crate::Error;
use crate::check::{Check, Checked, Status};

/// Sealed runs, judged again.
pub struct Derived<'a> {
    /// Whose conduct the rules were given.
    pub policy: &'a InForce,
    pub rules_run: &'a [String],
    /// Each with its index in the record, and judged from exactly the sealed bytes.
    pub runs: &'a [(usize, JudgedRun)],
    /// Why a run whose bytes match could not be judged.
    pub problems: &'a [String],
}

impl Derived<'_> {
    pub(super) fn has(&self, run: usize) -> bool {
        self.runs.iter().any(|(index, _)| *index == run)
    }
}

/// Rules improve, so a difference counts only if it makes a verdict worse.
pub fn check(record: &Record, inquiry: &Inquiry<'_>) -> Result<Checked, Error> {
    let has_work =
        |derived: &&Derived<'_>| !derived.runs.is_empty() || !derived.problems.is_empty();
    let Some(derived) = inquiry.derived.as_ref().filter(has_work) else {
        return Ok(Check::Findings.gives(Status::Skipped, "no sealed run is here in full"));
    };
    let scales = Scales::new(record, inquiry.policy);
    let has_right_conduct = inquiry.policy.is_some() || record.has_conduct_of(derived.policy)?;
    let (mut worse, mut in_doubt, mut changes) = (None::<Verdict>, false, 0);
    let mut notes = derived.problems.to_vec();

    for (index, again) in derived.runs {
        let Some(run) = record.runs.get(*index) else { continue };
        let facts = under_sealed_names(again, run);
        changes += differences(&facts, &run.findings);
        let ruling = scales.weigh(&facts, derived.rules_run);
        if ruling.verdict <= scales.weigh(&run.findings, &record.rules_run).verdict {
            continue;
        }
        notes.extend(explain(run.name(), &facts, &ruling));
        if has_right_conduct || record.covers(run, &derived.policy.main.policy.conduct)? {
            worse = worse.max(Some(ruling.verdict));
        } else {
            in_doubt = true;
        }
    }

    let gives = |status, detail: &str| Check::Findings.gives(status, detail);
    let checked = match worse {
        Some(verdict) => {
            gives(verdict.into(), &format!("derived again, the verdict is now {verdict}"))
        }
        None if in_doubt => gives(
            Status::Incomplete,
            "worse without the sealed policy's own rules, which are not here",
        )
        .helping("name that policy's file with `--policy`"),
        None if !derived.problems.is_empty() => {
            gives(Status::Incomplete, "cannot be derived again")
        }
        None if changes == 0 => gives(Status::Ok, "derived again, and the same as sealed"),
        None => {
            let differences = counted(changes, "difference");
            gives(Status::Ok, &format!("derived again with {differences}, and no worse a verdict"))
        }
    };
    Ok(checked.noting(notes))
}

/// Waivers go by a file's name, and the copy at hand may have another.
fn under_sealed_names(again: &JudgedRun, sealed: &SealedRun) -> Vec<Fact> {
    let name = |index: usize| {
        let copy = again.sources.get(index);
        let original =
            sealed.sources.iter().find(|source| copy.is_some_and(|copy| source.is(copy)));
        original.map_or("", |source| &source.name)
    };
    let facts = again.facts().into_iter().zip(&again.judgement.findings);
    facts.map(|(fact, found)| Fact { source: name(found.place.source).into(), ..fact }).collect()
}

/// How many findings only one of the two has.
fn differences(these: &[Fact], those: &[Fact]) -> usize {
    let [these, those] = [these, those].map(std::collections::BTreeSet::from_iter);
    these.symmetric_difference(&those).count()
}
