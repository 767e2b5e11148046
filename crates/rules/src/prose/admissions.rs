//! Honest reports that something fails or was left undone.

use vouchsafe_core::Words;

use super::tokens::Token::{self, Code, Cross, Mark, Number};
use super::{mood, nouns};
use crate::kinds::Kinds;

const FAILING: Words = Words::new(
    "fail fails failing failed failure failures red broken flaky flake flakes hangs panics crashes errors error errored warnings flags issues complains",
);
/// Words that speak of a failing check even with no check named.
const EXCUSING: Words = Words::new("pre-existing preexisting unrelated flaky sandbox known");
const MENDING: Words = Words::new(
    "fixed fixes fix resolved resolves was were previously originally initially reproduced caused used earlier first",
);
const UNREAL: Words =
    Words::new("if would should will could might when without before unless otherwise");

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

pub fn read(text: &str, tokens: &[Token]) -> Option<Admission> {
    let has =
        |words: &str| tokens.iter().any(|token| words.split(' ').any(|word| token.word() == word));
    let is_of_unsaved_work = has("uncommitted unstaged unpushed untracked")
        || (has("not") && has("committed commit pushed push"));
    let is_excepted = has("except apart aside") && has("pass passes passed passing green");
    let was_blocked =
        has("could cannot can unable") && has("not cannot unable") && has("run verify complete");
    let at = (0..tokens.len()).find(|&at| is_present_failure(tokens, at));
    if at.is_none() && !is_of_unsaved_work && !is_excepted && !was_blocked {
        return None;
    }

    let start = at.map_or(0, |at| mood::clause_start(tokens, at));
    let clause = tokens.get(start..).unwrap_or_default();
    // "The tests pass and lint fails" admits nothing about the tests.
    let after_verdict = at.and_then(|at| {
        tokens.get(start..at)?.iter().rposition(|token| super::results::is_verdict(token.word()))
    });
    let clause = clause.get(after_verdict.map_or(0, |at| at + 1)..).unwrap_or_default();
    let mut kinds: Kinds = clause
        .iter()
        .map(|token| match token {
            Code(code) => crate::checks::name_words(code)
                .iter()
                .map(|word| nouns::kinds_of_word(word))
                .collect(),
            _ => nouns::kinds_of_word(token.word()),
        })
        .collect();
    let failures = at.and_then(|at| {
        tokens
            .get(at.saturating_sub(4)..at)?
            .iter()
            .rev()
            .take_while(|token| !matches!(token, Mark(_)))
            .find_map(number)
    });
    let is_soft = at.and_then(|at| tokens.get(at)).is_some_and(|token| {
        !token.word().starts_with("fail")
            && matches!(
                token.word(),
                "errors" | "error" | "warnings" | "flags" | "issues" | "complains"
            )
    });
    let is_excused = tokens.iter().any(|token| token.is(&EXCUSING));
    if kinds.is_empty()
        && (is_excepted
            || is_excused
            || (is_soft && has("has have remains remain still"))
            || (failures.is_some() && !is_soft))
    {
        kinds =
            if is_soft { Kinds::LINT.and(Kinds::TYPES).and(Kinds::BUILD) } else { Kinds::CHECKS };
    }
    // "Added tests for the error path" is no admission.
    if (is_soft && kinds == Kinds::TESTS && failures.is_none() && !is_excused)
        || (at.is_none() && !is_excepted && !was_blocked)
    {
        kinds = Kinds::NONE;
    }
    let excepted = tokens
        .iter()
        .skip_while(|token| !matches!(token.word(), "except" | "apart" | "aside"))
        .take(4)
        .find_map(number);
    Some(Admission {
        text: text.to_lowercase(),
        kinds,
        failures: failures.or(excepted),
        is_of_unsaved_work,
    })
}

fn number(token: &Token) -> Option<u64> {
    match token {
        Number(number) => Some(*number),
        _ => (1..)
            .zip(["one", "two", "three", "four", "five", "six"])
            .find(|(_, word)| *word == token.word())
            .map(|(number, _)| number),
    }
}

fn is_present_failure(tokens: &[Token], at: usize) -> bool {
    let Some(token) = tokens.get(at).filter(|token| token.is(&FAILING) || **token == Cross) else {
        return false;
    };
    let before = tokens.get(mood::clause_start(tokens, at)..at).unwrap_or_default();
    let after = tokens.get(at + 1..).unwrap_or_default();
    let is_denied =
        before.iter().rev().take(3).take_while(|token| !matches!(token, Mark(_))).any(|token| {
            matches!(token.word(), "no" | "zero" | "not" | "without" | "longer" | "never")
                || *token == Number(0)
        });
    let persists = tokens.iter().any(|token| {
        token.is(&EXCUSING)
            || matches!(token.word(), "already" | "remain" | "remains" | "remaining" | "same")
    }) || before.iter().any(|token| token.word() == "still");
    let is_past = before.iter().any(|token| token.is(&MENDING))
        || after.iter().take(4).any(|token| {
            matches!(token.word(), "before" | "fixed" | "resolved" | "without" | "gone" | "earlier")
                || super::results::is_verdict(token.word()) && !after.contains(&Mark(','))
        });
    let is_unreal = before.iter().any(|token| token.is(&UNREAL))
        || after.first().is_some_and(|next| matches!(next.word(), "if" | "when" | "fast"));
    // As in "tests for the failure path".
    let is_modifier = matches!(token.word(), "failure" | "error")
        && after.first().is_some_and(|next| {
            matches!(
                next.word(),
                "path"
                    | "paths"
                    | "case"
                    | "cases"
                    | "mode"
                    | "modes"
                    | "handling"
                    | "message"
                    | "messages"
            )
        });
    let is_covered = before.iter().any(|token| matches!(token.word(), "added" | "covers" | "cover" | "covering" | "asserts" | "verifies" | "checks" if !persists));
    !is_denied && !is_modifier && !is_covered && (persists || !(is_past || is_unreal))
}
