//! When a failed run does not count against a claim.

use vouchsafe_core::judgement::ClaimKind;

use super::passes::Weigher;
use super::relevance::{Focus, is_in_path};
use crate::checks::name_words;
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
}

/// Whether a later pass on the same code makes up for an earlier failure.
pub fn clears(pass: &CheckRun, failure: &CheckRun) -> bool {
    let (again, before, reading) = (&pass.check.scope, &failure.check.scope, &failure.reading);
    let is_rerun = |name: &str| {
        let words = name_words(name);
        let selects = |term: &str| name_words(term).iter().all(|word| words.contains(word));
        again.terms().any(|term| name.contains(term) || term.split('|').any(selects))
    };
    // With no name to go by, a run of part of the same suite may be the failing test again.
    let may_be_rerun =
        reading.failures().next().is_none() && before.covers(again) && !again.names.is_empty();
    reading.tests.failed.is_none()
        || failure.call.at.turn < pass.call.at.turn
        || (!again.is_excluding || before.is_excluding)
            && (again.covers(before)
                || may_be_rerun
                || reading.failures().any(|unit| is_rerun(&unit.name)))
}
