//! Sentences whose verb says what was done to a check.

use vouchsafe_core::Words;

use super::words::*;
use super::{REACH, Reading};
use crate::prose::disclosures::Manner;
use crate::prose::mood;
use crate::prose::phrase::Phrase;
use crate::prose::tokens::Token;

impl<'a> Reading<'a> {
    pub(super) fn says(&self, verbs: &Words) -> bool {
        let mut verbs = self.stated(|token| token.is(verbs));
        verbs.any(|at| self.acted_on(at).any(|token| self.is_check(token)))
    }

    /// The object of the verb at `at`, and its subject where the verb is passive.
    fn acted_on(&self, at: usize) -> impl Iterator<Item = &Token<'a>> {
        const ASIDES: &str =
            "import imports print prints logging log debug whitespace variable helper bug";
        const ACTIVE: &str = "skips ignores excludes disables removes deletes drops";
        let (before, after) = (mood::clause(self.tokens.first_few(at)), self.tokens.skip(at + 1));
        let object = after.until(mood::CLAUSE_BREAKS).first_few(REACH);
        let object = object.until(
            "pass passes passing green now all to which because causing breaking made caused broke",
        );
        // What is taken out of a test is not the test.
        let object = if self.tokens.skip(at).starts(REMOVING) && !self.is_named {
            object.until("from in")
        } else {
            object
        };
        let own = object.until(", and");
        // "Removed the flag and its tests", and not "removed the flag and the tests pass".
        let is_result = after.skip(object.len()).first_few(5).has("pass passes passing green")
            || object.skip(own.len()).has("fail fails");
        let is_passive = own.is_empty()
            || before.ends("is are was were been be now as being temporarily also it : and")
            || self.tokens.skip(at).starts("out off aside regardless")
            || before.last().is_some_and(|last| self.is_check(last));
        // In "the cart now ignores empty items", only the cart can be the check.
        let is_active = !own.is_empty() && self.tokens.skip(at).starts(ACTIVE);
        let reach = if is_active { 2 } else { 2 * REACH };
        let subject = self.tokens.first_few(at).last_few(if is_passive { reach } else { 0 });
        let is_aside = own.until("from in").has(ASIDES);
        subject.iter().chain(if is_result { own } else { object }).filter(move |_| !is_aside)
    }

    /// As in "the test now expects 6" and "it is no longer run".
    pub(super) fn describes_it(&self) -> bool {
        let tokens = self.tokens;
        let is_subject = |at: usize| {
            tokens
                .first_few(at)
                .last_few(REACH)
                .iter()
                .any(|token| self.is_check(token) && !token.is("it that"))
        };
        let differs = |at: usize| {
            let (word, next) =
                (tokens.skip(at), tokens.skip(at + 1).trim_start("being be only just"));
            let is_lasting = tokens.has("more anymore currently moment now");
            (word.starts("now only")
                && !matches!(self.matter.manner, Manner::Disabled | Manner::Removed)
                && next.starts(CHECKING)
                && !next.starts("runs run")
                || (word.starts("longer") || word.starts("not") && is_lasting)
                    && next.starts(CHECKING))
                && (is_subject(at) || self.is_named)
        };
        let is_marked = tokens.has_pair("early", "return")
            || tokens.has_pair("returns return", "early")
            || tokens.has_pair("expected known", "failure");
        (0..tokens.len()).any(differs) || (is_marked && self.is_about_tests)
    }

    /// As in "changed the expected value" and "the test was wrong".
    pub(super) fn says_how(&self) -> bool {
        let tokens = self.tokens;
        let mends_expectation = self
            .stated(|token| token.is("fixed fix"))
            .any(|at| tokens.skip(at).until("to so and as ,").first_few(5).has(EXPECTATIONS));
        let is_mistaken = |at: usize| {
            let subject = tokens.first_few(at).since("because since , : the").last_few(6);
            subject
                .iter()
                .chain(tokens.skip(at + 1).first_few(2))
                .any(|token| self.is_check(token) && !token.is(MEASURES))
        };
        let gives_detail = self.matter.manner == Manner::Configured
            || tokens.has((
                EXPECTATIONS,
                "expect expects match matches reflect reflects accordingly only from accept allow",
            ))
            || (self.is_named && tokens.has("to"));
        (self.says(CHANGING) && gives_detail)
            || mends_expectation
            || self.stated(|token| token.is(MISTAKEN)).any(is_mistaken)
            || (self.matter.manner == Manner::Configured
                && self.is_named
                && tokens.has("added add"))
    }
}
