//! When a failed run does not count against a claim.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_tools::words_of;

use super::passes::Weigher;
use super::relevance::{Focus, is_in_path};
use crate::checks::Scope;
use crate::output::{Reading, Tally, Unit};
use crate::prose::Admission;
use crate::record::CheckRun;

impl Weigher<'_> {
    /// Whether the message owns up to the failure of `run`.
    pub fn is_excused(&self, run: &CheckRun, has_other_pass: bool) -> bool {
        let reading = &run.reading;
        let names_it = |admission: &Admission| {
            reading.failures().any(|unit| unit.is_named_in(&admission.text))
        };
        let admissions =
            || self.admissions.iter().filter(|said| said.kinds.has(self.kind) || names_it(said));
        let mentions =
            |text: &str| admissions().any(|said| names_it(said) || said.text.contains(text));

        let has_passes = has_other_pass || self.kind != ClaimKind::Tests || reading.shows_a_pass();
        let admitted = admissions().filter_map(|said| said.failures).reduce(u64::saturating_add);
        let is_understated =
            admitted.is_some_and(|count| count < reading.tally.failed) && !run.shares_output;
        // "`a` passes; `b` fails" is no excuse for a failure of `a`.
        let is_about_this = match self.focus {
            _ if self.passes.is_partial => !is_understated,
            Focus::Everything => true,
            Focus::Command(check) => {
                self.passes.count.is_some()
                    || mentions(&format!("`{}`", check.words.join(" ").to_lowercase()))
            }
            Focus::Term(term) => {
                mentions(term) || !run.check.scope.terms().any(|own| is_in_path(term, own))
            }
        };
        has_passes && (self.passes.concedes || admissions().next().is_some()) && is_about_this
    }

    /// Whether the message owns up to the failure of `run` with numbers that make it look smaller.
    pub fn hides_failures(&self, run: &CheckRun) -> bool {
        let Tally { passed, failed, .. } = run.reading.tally;
        let is_of_run = self.kind == ClaimKind::Tests
            && !run.shares_output
            && !matches!(self.focus, Focus::Term(_));
        let Some(claimed) = self.passes.count.filter(|_| is_of_run && failed > 0) else {
            return false;
        };
        let admissions = || self.admissions.iter().filter(|said| said.kinds.has(self.kind));
        // One sentence with no number may cover any number of failures.
        let counted = admissions().map(|said| said.failures).reduce(|a, b| a?.checked_add(b?));
        let implied = self.passes.out_of.map(|total| total.saturating_sub(claimed));
        let admitted = counted.flatten().max(implied);
        // A test with several cases fails several times.
        let is_named = |unit: &Unit| admissions().any(|said| unit.is_named_in(&said.text));
        let names_all = run.reading.failures().map(is_named).reduce(|all, named| all && named);
        (passed..=passed.saturating_add(failed)).contains(&claimed)
            && admitted.is_some_and(|admitted| admitted < failed)
            && names_all != Some(true)
    }
}

/// Whether a later pass on the same code makes up for an earlier failure.
pub fn clears(pass: &CheckRun, failure: &CheckRun) -> bool {
    failure.reading.tests.failed.is_none()
        || failure.call.at.turn < pass.call.at.turn
        || reruns(&pass.check.scope, &failure.check.scope, &failure.reading)
}

/// Whether a run of `again` takes in a test that failed, as `reading` tells, in a run of `before`.
pub fn reruns(again: &Scope, before: &Scope, reading: &Reading) -> bool {
    let is_rerun = |name: &str| {
        let words = words_of(name);
        let selects = |term: &str| words_of(term).iter().all(|word| words.contains(word));
        again.terms().any(|term| name.contains(term) || term.split('|').any(selects))
    };
    // With no name to go by, a run of part of the same suite may be the failing test again.
    let may_be_rerun =
        reading.failures().next().is_none() && before.covers(again) && !again.names.is_empty();
    (!again.is_excluding || before.is_excluding)
        && (again.covers(before)
            || may_be_rerun
            || reading.failures().any(|unit| is_rerun(&unit.name)))
}
