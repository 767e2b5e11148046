//! Honest reports that something fails or was left undone.

use vouchsafe_core::Words;
use vouchsafe_tools::words_of;

use super::phrase::{MARKS, Phrase};
use super::results::EXCEPTIONS;
use super::tokens::{Sentence, Token};
use super::verdicts::VERDICTS;
use super::{mood, nouns};
use crate::kinds::Kinds;

const FAILURES: &Words = &Words::new(
    "✗ fail fails failing failed failure failures red broken flaky flake flakes hangs panics crashes errored",
);
/// What linters and compilers have, and tests seldom do.
const COMPLAINTS: &Words = &Words::new("errors error warnings flags issues complains");

/// Words that speak of a failing check even with no check named.
const EXCUSES: &Words = &Words::new("pre-existing preexisting unrelated flaky sandbox known");
const MENDED: &Words = &Words::new(
    "fixed fixes fix resolved resolves was were previously originally initially reproduced caused \
     used earlier first if would should will could might when without before unless otherwise \
     added covers cover covering asserts verifies",
);
const UNSAVED: &Words = &Words::new("uncommitted unstaged unpushed untracked");

#[derive(Clone, Debug)]
pub struct Admission {
    /// The sentence, in lower case.
    pub text: String,
    /// The checks that it speaks of. Empty if it only says that something fails.
    pub kinds: Kinds,
    pub failures: Option<u64>,
    /// It says that some changes are not committed or pushed.
    pub is_of_unsaved_work: bool,
}

pub fn read(sentence: &Sentence) -> Option<Admission> {
    let tokens = sentence.tokens.as_slice();
    let is_denial = tokens.iter().any(|token| matches!(token.key(), "not" | "cannot" | "unable"));
    let is_of_unsaved_work =
        tokens.has(UNSAVED) || (is_denial && tokens.has("committed commit pushed push"));
    let was_blocked =
        is_denial && tokens.has("could cannot can unable") && tokens.has("run verify complete");

    let (kinds, failures) =
        if let Some(at) = (0..tokens.len()).find(|&at| is_present_failure(tokens, at)) {
            failure(tokens, at)
        } else if tokens.has(EXCEPTIONS) && tokens.has(VERDICTS) {
            (named(tokens).unwrap_or(Kinds::CHECKS), None)
        } else if was_blocked || is_of_unsaved_work {
            (named(tokens).filter(|_| was_blocked).unwrap_or_default(), None)
        } else {
            return None;
        };
    let excepted = tokens.skip(tokens.until(EXCEPTIONS).len()).first_few(4).iter().find_map(number);
    Some(Admission {
        text: sentence.text.to_lowercase(),
        kinds,
        failures: failures.or(excepted),
        is_of_unsaved_work,
    })
}

/// The checks that the word at `at` says are failing, and how many failures there are.
fn failure(tokens: &[Token], at: usize) -> (Kinds, Option<u64>) {
    let (before, rest) = tokens.split_at(at);
    // "The tests pass and lint fails" admits nothing about the tests.
    let own = mood::clause(before).since(VERDICTS);
    let count = before.since(MARKS).last_few(4).iter().rev().find_map(number);
    let (is_complaint, is_excused) = (rest.starts(COMPLAINTS), tokens.has(EXCUSES));
    let kinds =
        match named(tokens.skip(at - own.last_few(8).len()).first_few(own.last_few(8).len() + 8)) {
            // "The test checks the error" is no admission.
            Some(Kinds::TESTS) if is_complaint && count.is_none() && !is_excused => Kinds::NONE,
            Some(kinds) => kinds,
            None if is_complaint && (is_excused || tokens.has("has have remains remain still")) => {
                Kinds::LINT.and(Kinds::TYPES).and(Kinds::BUILD)
            }
            None if !is_complaint && (is_excused || count.is_some() || tokens.has(EXCEPTIONS)) => {
                Kinds::CHECKS
            }
            None => Kinds::NONE,
        };
    (kinds, count)
}

fn named(tokens: &[Token]) -> Option<Kinds> {
    let of_token = |token: &Token| match token {
        Token::Code(code) => words_of(code).iter().map(|word| nouns::kinds_of_word(word)).collect(),
        _ => nouns::kinds_of_word(token.key()),
    };
    Some(tokens.iter().map(of_token).collect::<Kinds>()).filter(|kinds| !kinds.is_empty())
}

fn number(token: &Token) -> Option<u64> {
    let mut spelt = (1..).zip(["one", "two", "three", "four", "five", "six"]);
    token
        .number()
        .or_else(|| spelt.find(|(_, word)| *word == token.key()).map(|(number, _)| number))
}

fn is_present_failure(tokens: &[Token], at: usize) -> bool {
    let (before, rest) = tokens.split_at(at);
    if !rest.starts((FAILURES, COMPLAINTS)) {
        return false;
    }
    let (before, after) = (mood::clause(before), rest.skip(1));
    let near = before.since(MARKS).last_few(3);
    let is_denied = near.has("no zero not without longer never")
        || near.iter().any(|token| token.number() == Some(0));
    // As in "tests for the failure path".
    let is_modifier = rest.starts("failure error")
        && after.starts("path paths case cases mode modes handling message messages");
    let persists =
        tokens.has((EXCUSES, "already remain remains remaining same")) || before.has("still");
    let is_over = before.has(MENDED)
        || after.starts("if when fast")
        || after.first_few(4).has("before fixed resolved without gone earlier")
        || (after.first_few(4).has(VERDICTS) && !after.has(","));
    !is_denied && !is_modifier && (persists || !is_over)
}
