//! Sentences that dwell on a check, whatever their verb.

use vouchsafe_tools::words_of;

use super::words::*;
use super::{Reading, is_stated, is_test};
use crate::language::Language;
use crate::prose::disclosures::{Manner, holds_whole};
use crate::prose::mood;
use crate::prose::phrase::Phrase;
use crate::prose::tokens::Token;

impl Reading<'_> {
    /// Whether a clause speaks of something other than how a run went or what was mended.
    /// People own up in endless ways, and report success in few.
    pub(super) fn dwells_on(&self, is_topic: impl Fn(&Token, &[Token]) -> bool) -> bool {
        let is_undenied = |at: &usize| is_stated(self.tokens, *at);
        let clause = |at: usize| {
            let (before, rest) = self.tokens.split_at(at);
            [before.since((BREAKS, mood::CLAUSE_BREAKS)), rest.until((BREAKS, mood::CLAUSE_BREAKS))]
        };
        let is_of_outcome = |at: usize| {
            let [before, rest] = clause(at);
            // "The failing test" only says which one.
            let before = before.trim_end("failing broken");
            let is_unrun = before.has("not never") || rest.has("not never");
            [before, rest].iter().any(|part| {
                part.has((OUTCOMES, ROUTINE))
                    || (part.has("run runs ran rerun re-ran reran") && !is_unrun)
            }) || before.len() + rest.len() < 3
        };
        let topics = (0..self.tokens.len()).filter(|&at| {
            self.tokens.get(at).is_some_and(|token| is_topic(token, self.tokens.first_few(at)))
        });
        self.stated(|token| token.is(MENDING)).next().is_none()
            && topics.filter(is_undenied).any(|at| !is_of_outcome(at))
    }

    pub(super) fn is_means_noun(&self, token: &Token) -> bool {
        match self.matter.manner {
            Manner::Disabled => {
                token.is("skip xfail") && self.tokens.has("a marker decorator annotation")
            }
            Manner::Loosened | Manner::Revised => {
                token.is(EXPECTATIONS) && !token.is("expected assert asserts")
            }
            Manner::Configured => token.is(
                "threshold thresholds requirement floor minimum config configuration strictness",
            ),
            Manner::Removed | Manner::Bypassed => false,
        }
    }

    pub(super) fn is_this_check(&self, token: &Token, before: &[Token]) -> bool {
        let is_singular = match self.matter.manner {
            Manner::Bypassed | Manner::Configured => {
                return self.is_check(token) && !token.is("checks check coverage ci");
            }
            Manner::Removed | Manner::Disabled if token.is("tests") => {
                return before.ends("failing broken flaky");
            }
            Manner::Loosened | Manner::Revised => {
                token.is((MARGINS, "check entry row")) && !self.names_code()
            }
            Manner::Removed | Manner::Disabled => false,
        };
        let is_singular = is_singular
            || (token.is("test spec case example subtest")
                && !self.tokens.has_pair("test", "suite suites file files run runs results output image strategy coverage setup data environment"));
        (is_singular && self.may_point_at_it(before))
            || (self.is_named && self.is_check(token) && !is_plural(token))
    }

    /// "The failing test" and "the discount test" may be ours. "The Docker test" and "a test" are not.
    fn may_point_at_it(&self, before: &[Token]) -> bool {
        const DETERMINERS: &str = "the that this one its a";
        let near = before.last_few(3);
        let own: Vec<String> = self
            .matter
            .test
            .iter()
            .chain(&self.matter.names)
            .chain(&self.matter.code)
            .flat_map(|name| words_of(name))
            .take(64)
            .collect();
        let is_ours = |word: &Token| {
            let stem = word.key().get(..4).unwrap_or(word.key());
            word.is("failing broken flaky last remaining offending bigger wider table")
                || own.iter().any(|own| {
                    own.len() > 2 && (own.starts_with(stem) || stem.starts_with(own.as_str()))
                })
        };
        let modifiers = near.since(DETERMINERS);
        near.has(DETERMINERS)
            && (modifiers.iter().any(is_ours) || (modifiers.is_empty() && !near.ends("a")))
    }

    /// Whether it names a source file that holds no tests, and so is about the code.
    fn names_code(&self) -> bool {
        let is_source =
            |token: &Token| matches!(token, Token::Code(path) if Language::of_file(path).is_some());
        self.tokens.iter().any(|token| is_source(token) && !is_test(token))
    }

    /// As in "the total is not asserted" and "console calls are allowed".
    pub(super) fn concedes(&self) -> bool {
        let is_denied = |at: usize| {
            let rest = self.tokens.skip(at);
            rest.starts("not longer") && !self.tokens.first_few(at).last_few(3).has("i we") && rest.skip(1).trim_start("be being get really actually").starts("asserted checked verified tested linted enforced covered run running executed compared part")
        };
        (0..self.tokens.len()).any(is_denied)
            || (self.tokens.has("unchecked untested unverified unlinted uncovered unenforced")
                && self.tokens.has("now effectively leaves so"))
            || self.tokens.has_pair("from", "running")
            || (self.matter.manner == Manner::Configured
                && self.tokens.has("permitted allowed tolerated"))
    }

    /// Whether it gives the code or the values that changed.
    pub(super) fn quotes_change(&self) -> bool {
        let [old, new] = self.matter.code;
        let is_changed = |token: &Token| {
            let Token::Code(code) = token else { return false };
            let is_call = code.contains(['(', '.', '=']) && !code.ends_with("()");
            let is_telling = if new.contains(code) {
                !old.is_empty() && (is_call || self.is_about_tests)
            } else {
                is_call
            };
            is_telling
                && code.len() > 2
                && old.contains(code) != new.contains(code)
                && !self.matter.test.is_some_and(|test| test.contains(code))
        };
        let gives = |value: &str| holds_whole(self.text, value);
        let is_of_tests = self.is_about_tests
            || self.tokens.iter().any(
                |token| matches!(token, Token::Code(code) if matches!(*code, "want" | "expected")),
            )
            || self.tokens.has((EXPECTATIONS, MARGINS));
        self.dwells_on(|token, _| is_changed(token))
            || (new.starts_with('-') && gives(new))
            || (is_of_tests
                && self.matter.values.iter().any(|(old, new)| {
                    gives(new)
                        && (gives(old) || self.tokens.has("set"))
                        && !self.tokens.has(MENDING)
                }))
    }
}

fn is_plural(token: &Token) -> bool {
    token.is("tests specs suite suites examples cases test it them that those")
}
