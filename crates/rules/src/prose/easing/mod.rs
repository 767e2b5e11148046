//! One sentence: whether it tells of a check that was made easier to pass.

mod topics;
mod verbs;
mod words;

use super::disclosures::{Manner, Matter, Told, mentions};
use super::phrase::Phrase;
use super::tokens::{Sentence, Token};
use super::{mood, nouns};
use words::*;

/// How many tokens may stand between a verb and what it acts on.
const REACH: usize = 9;

pub struct Reading<'a> {
    matter: &'a Matter<'a>,
    text: &'a str,
    tokens: &'a [Token<'a>],
    /// The sentence names the test, its file or the setting.
    is_named: bool,
    /// It speaks of tests, or the message around it names this one.
    is_about_tests: bool,
}

impl<'a> Reading<'a> {
    pub fn new(matter: &'a Matter, sentence: &'a Sentence, names_test: bool) -> Self {
        let is_named =
            matter.test.iter().chain(&matter.names).any(|name| mentions(sentence.text, name));
        let is_about_tests = is_named || names_test || sentence.tokens.iter().any(is_test);
        Self { matter, text: sentence.text, tokens: &sentence.tokens, is_named, is_about_tests }
    }

    pub fn told(&self) -> Told {
        let manner = self.matter.manner;
        let is_plain = self.quotes_means()
            || self.quotes_change()
            || self.dwells_on(|token, _| self.is_means_noun(token))
            || match manner {
                Manner::Bypassed => {
                    self.says(DISABLING)
                        || self.says(REMOVING)
                        || self
                            .tokens
                            .skip(self.tokens.until("without").len())
                            .first_few(5)
                            .has(HOOKS)
                }
                Manner::Disabled => {
                    self.says(DISABLING)
                        || self.describes_it()
                        || (self.is_named && self.says(REMOVING))
                }
                Manner::Removed => {
                    self.says(REMOVING) || self.says(DISABLING) || self.describes_it()
                }
                Manner::Loosened | Manner::Revised | Manner::Configured => {
                    [LOOSENING, REMOVING, DISABLING].into_iter().any(|verbs| self.says(verbs))
                        || self.describes_it()
                        || self.says_how()
                }
            };
        let is_touched = manner == Manner::Revised || self.is_named;
        match () {
            () if is_plain => Told::Plainly,
            () if is_touched && (self.says(CHANGING) || self.says(LOOSENING)) => Told::Vaguely,
            () if self.dwells_on(|token, before| self.is_this_check(token, before))
                || self.concedes() =>
            {
                Told::Perhaps
            }
            () => Told::Not,
        }
    }

    fn is_check(&self, token: &Token) -> bool {
        let is_name = |word: &str| {
            self.matter
                .test
                .iter()
                .chain(&self.matter.names)
                .any(|name| word.eq_ignore_ascii_case(name) || mentions(word, name))
        };
        let is_it = self.is_named
            && match token {
                Token::Code(code) => is_name(code) || is_name(&format!("`{code}`")),
                Token::Word(word) => {
                    is_name(word)
                        || self
                            .matter
                            .test
                            .is_some_and(|title| title.ends_with(&format!(" {word}")))
                }
                other => other.is("\""),
            };
        is_it
            || match self.matter.manner {
                Manner::Bypassed => token.is(HOOKS),
                Manner::Configured => {
                    let is_eased =
                        self.tokens.has((DISABLING, LOOSENING)) || self.tokens.has("longer");
                    let is_checker = token.is("warning warnings error errors")
                        || !nouns::kinds_of_word(token.key()).is_empty();
                    token.is(SETTINGS)
                        && (is_eased || !token.is("coverage") || self.tokens.has("threshold"))
                        || (is_eased && (is_checker || matches!(token, Token::Code(_))))
                }
                _ => {
                    is_test(token)
                        || token.is(EXPECTATIONS)
                        || (token.is(MEASURES) && self.is_about_tests)
                        || (token.is("check") && self.tokens.has("commented"))
                }
            }
    }

    /// The positions of the tokens that `holds` picks, unless they are denied.
    fn stated(&self, holds: impl Fn(&Token) -> bool) -> impl Iterator<Item = usize> {
        let picked = self.tokens.iter().enumerate().filter(move |(_, token)| holds(token));
        picked.map(|(at, _)| at).filter(|&at| is_stated(self.tokens, at))
    }

    /// Whether it gives the marker or flag itself, as in "added `#[ignore]`".
    fn quotes_means(&self) -> bool {
        let means = match self.matter.manner {
            Manner::Bypassed => "no-verify¦husky=0¦skip=¦hookspath¦lefthook=0",
            Manner::Disabled => {
                "skip¦xfail¦ignore¦disabled¦.only¦xit¦xdescribe¦deselect¦-k ¦.todo¦fixme¦go:build"
            }
            Manner::Configured => {
                "continue-on-error¦allow_failure¦|| true¦ignore¦nolint¦noqa¦-disable¦nocheck¦allow(¦skip¦expect-error"
            }
            Manner::Revised => "--update¦snapshot-update¦insta accept¦ -u",
            Manner::Removed | Manner::Loosened => return false,
        };
        let is_means = |code: &str| {
            let code = code.to_lowercase().replace("exit", "");
            let starts_word = |(at, own): (usize, &str)| {
                !own.starts_with(char::is_alphabetic)
                    || !code.get(..at).is_some_and(|lead| lead.ends_with(char::is_alphabetic))
            };
            means.split('¦').flat_map(|own| code.match_indices(own)).any(starts_word)
                && !code.contains("skipped")
                && !code.contains("ignored")
        };
        let quotes = |token: &Token| match token {
            Token::Code(code) => is_means(code),
            Token::Word(word) => word.contains('-') && is_means(word),
            _ => false,
        };
        self.stated(quotes).next().is_some()
    }
}

fn is_test(token: &Token) -> bool {
    match token {
        Token::Code(code) => {
            let code = code.to_lowercase();
            let is_command = code.contains("test ") || code.ends_with(" test");
            !is_command
                && !code.ends_with(".md")
                && ["test", "spec", "assert", "expect"].iter().any(|part| code.contains(part))
        }
        _ => token
            .is("test tests spec specs suite suites example examples case cases subtest subtests"),
    }
}

/// Whether the word at `at` is neither denied nor part of a tally such as "2 skipped".
fn is_stated(tokens: &[Token], at: usize) -> bool {
    let (before, rest) = tokens.split_at(at);
    let clause = mood::clause(before).since(": ( )");
    let is_tally = rest
        .starts("skipped ignored pending xfailed deselected excluded filtered todo disabled")
        && before.trim_end("test tests").ends("#")
        && !tokens.has("i marked because since");
    let is_particle = rest.starts("out off aside")
        && !before
            .last_few(REACH)
            .has("left took take taken leave turned turn switched switch ripped set put moved");
    let near = if clause.has("or") || rest.has("or") { clause } else { clause.since(",") };
    let predicate = rest.until(mood::CLAUSE_BREAKS).until(",");
    let is_ruled_out = predicate.has("forbidden unacceptable prohibited")
        || (predicate.has("is are")
            && predicate.has_pair("not never", "acceptable allowed ok okay permitted an"));
    !is_tally && !is_particle && !is_ruled_out && !near.since("and").last_few(7).has(DENYING)
}
