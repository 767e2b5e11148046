//! The checks that a noun phrase names.

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;

use super::tokens::Token::{self, Code, Mark, Number, Tick, Word};
use super::{Passes, Strength};
use crate::checks::{self, Role, TIERS, tools};
use crate::kinds::Kinds;

/// What can follow the name of a check and still name it, as in "test suite".
const TRAILERS: Words = Words::new(
    "suite suites case cases run runs check checks checking checker step steps file files command target targets result results status selection subset job task",
);
const PREPOSITIONS: Words = Words::new(
    "in for of on from across under with that which i we including covering against at to except apart besides",
);
const FILLERS: Words = Words::new(
    "the a an all both my our its their your this these those every each new existing is are and \
     also still now full entire whole complete other remaining relevant related affected targeted \
     focused added updated local package packages crate crates module project of in for on with",
);
/// Checks made by hand or by a throwaway command, which leave no runner's output.
const INFORMAL: Words =
    Words::new("manual smoke sanity quick ad-hoc adhoc live visual real-world browser curl");
const REMOTE: Words = Words::new("ci pipeline workflow actions github upstream");

#[derive(Clone, Debug)]
pub struct Subject {
    pub passes: Passes,
    pub strength: Strength,
}

impl Subject {
    pub fn command(command: &str) -> Self {
        Self {
            passes: Passes { command: Some(command.to_owned()), ..Passes::default() },
            strength: Strength::Stated,
        }
    }

    pub fn of_kind(kind: Option<ClaimKind>, strength: Strength) -> Self {
        Self { passes: Passes { kind, ..Passes::default() }, strength }
    }
}

pub fn kinds_of_word(word: &str) -> Kinds {
    match word {
        "test" | "tests" | "spec" | "specs" | "suite" | "suites" | "doctests" | "testsuite"
        | "subtests" | "examples" => Kinds::TESTS,
        "build" | "builds" | "compilation" | "compile" | "compiler" => Kinds::BUILD,
        "lint" | "lints" | "linter" | "linters" | "linting" => Kinds::LINT,
        "type" | "types" | "typecheck" | "typechecks" | "type-check" | "type-checks"
        | "typechecking" | "type-checking" | "typechecker" | "typing" => Kinds::TYPES,
        _ => tools::kinds_named(word),
    }
}

pub fn follows_noun(word: &str) -> bool {
    TRAILERS.has(word) || matches!(word, "and" | "is" | "was")
}

/// The text of a code span that is a command which checks something.
pub fn command<'a>(token: &Token<'a>) -> Option<&'a str> {
    let Code(text) = token else { return None };
    let is_command_like = if text.contains(' ') {
        !text.contains(['{', '(']) || text.contains(" -")
    } else {
        text.starts_with("./")
            && !text.ends_with("...")
            && (text.ends_with(".sh") || text.matches(['/', '.']).count() == 2)
            || (!text.contains(['.', '/', '_'])
                && (!tools::kinds_named(text).is_empty()
                    || matches!(*text, "make" | "tox" | "nox")))
    };
    if !is_command_like {
        return None;
    }
    let found = checks::cited(text);
    // An unknown program with "test" for an argument is more likely a phrase.
    let is_plain = |check: &checks::Check| {
        check
            .words
            .first()
            .is_some_and(|name| name.contains('/') || tools::task_runner(name).is_some())
            || text.contains(['.', '-'])
    };
    found.iter().any(|check| check.role == Role::Tool || is_plain(check)).then_some(text)
}

/// The check that `phrase` names with its head noun.
pub fn subject(phrase: &[Token]) -> Option<Subject> {
    let outside = without_asides(phrase);
    let head_end = outside.iter().enumerate().position(|(at, token)| {
        let is_partitive = token.word() == "of"
            && outside.iter().take(at).all(|t| {
                matches!(t, Number(_))
                    || matches!(t.word(), "all" | "both" | "rest" | "the" | "out")
            });
        token.is(&PREPOSITIONS) && at > 0 && !is_partitive
    });
    let head = outside.get(..head_end.unwrap_or(outside.len()))?;
    let trailers =
        head.iter().rev().take_while(|token| token.is(&TRAILERS) || matches!(token, Tick)).count();
    let named = |token: &Token| match token {
        Code(_) if command(token).is_some() => Some(Kinds::NONE),
        Code(text) if is_test_name(text) => Some(Kinds::TESTS),
        Code(text) if !text.contains(['.', '/', '_', ' ']) => checks::name_words(text)
            .iter()
            .map(|word| tools::kinds_of_task(word))
            .find(|kinds| !kinds.is_empty()),
        Word(word) if word == "e2e" => Some(Kinds::TESTS),
        _ => Some(kinds_of_word(token.word())).filter(|kinds| !kinds.is_empty()),
    };
    // The head is the last word, or what stands before "suite" or a name: "the test `x`".
    let reach = trailers + 1 + usize::from(matches!(head.last(), Some(Code(_))));
    let found = head.iter().rev().take(reach).find_map(|token| Some((*token, named(token)?)));
    let is_generic = head.last().is_some_and(|last| {
        matches!(
            last.word(),
            "checks" | "everything" | "verification" | "validations" | "selection" | "gates"
        )
    });
    if found.is_none() && !is_generic {
        return None;
    }

    let has =
        |words: &str| phrase.iter().any(|token| words.split(' ').any(|word| token.word() == word));
    let is_formatting = head.iter().any(|token| {
        matches!(
            token.word(),
            "format" | "formatting" | "fmt" | "security" | "health" | "validation" | "permission"
        )
    });
    if phrase.iter().any(|token| token.is(&REMOTE)) && !has("local locally")
        || (found.is_none() && is_formatting)
    {
        return None;
    }
    let tool = phrase
        .iter()
        .map(|token| if let Code(text) = token { text } else { token.word() })
        .find(|word| !tools::kinds_named(word).is_empty());
    let is_weak_noun = found.is_some_and(|(token, _)| {
        matches!(token.word(), "examples" | "type" | "spec" | "e2e")
            && trailers == 0
            && !phrase.iter().any(|t| matches!(t, Number(_)))
    });
    let is_one_unnamed = found.is_some_and(|(token, _)| token.word() == "test")
        && trailers == 0
        && head.first().is_some_and(|first| matches!(first.word(), "a" | "any" | "each"));
    let strength = match found {
        _ if is_weak_noun || is_one_unnamed || phrase.iter().any(|token| token.is(&INFORMAL)) => {
            Strength::Loose
        }
        None if has("all everything") => Strength::Implied,
        None => Strength::Loose,
        Some(_) => Strength::Stated,
    };
    let passes = Passes {
        kind: found.and_then(|(_, kinds)| kinds.iter().next()),
        command: phrase.iter().find_map(command).filter(|text| Some(*text) != tool).map(Into::into),
        tool: tool.map(Into::into),
        terms: terms(phrase),
        count: count(head),
        is_name_only: false,
        is_total: has("full entire whole complete") && !has("file"),
        is_partial: has(
            "other remaining rest except apart besides relevant related affected most new",
        ) || is_fraction(phrase),
    };
    let kind = passes.kind.or_else(|| kinds_of_word(tool?).iter().next());
    Some(Subject { passes: Passes { kind, ..passes }, strength })
}

/// The checks that a sentence mentions, for a later "it" or "all" to refer to.
pub fn mentioned(tokens: &[Token]) -> Vec<Subject> {
    let commands: Vec<Subject> = tokens.iter().filter_map(command).map(Subject::command).collect();
    if !commands.is_empty() {
        return commands;
    }
    let is_check = |token: &&Token| !matches!(token.word(), "type" | "types" | "spec" | "examples");
    let kinds: Kinds =
        tokens.iter().filter(is_check).map(|token| kinds_of_word(token.word())).collect();
    kinds.iter().map(|kind| Subject::of_kind(Some(kind), Strength::Stated)).collect()
}

fn without_asides<'a, 'b>(phrase: &'a [Token<'b>]) -> Vec<&'a Token<'b>> {
    let mut depth = 0_usize;
    let outside = phrase.iter().filter(|token| {
        depth += usize::from(**token == Mark('('));
        let is_outside = depth == 0 && **token != Mark(')');
        depth = depth.saturating_sub(usize::from(**token == Mark(')')));
        is_outside
    });
    outside.collect()
}

fn is_test_name(text: &str) -> bool {
    !text.contains(' ')
        && checks::name_words(text)
            .iter()
            .any(|word| matches!(word.as_str(), "test" | "tests" | "spec"))
        && text.len() > 5
        && (!text.contains(':') || text.contains("::"))
}

pub fn terms(phrase: &[Token]) -> Vec<String> {
    let term = |token: &Token| match token {
        Code(text) if command(token).is_none() => {
            Some(text.trim_start_matches("./").trim_end_matches(['/', '.']).to_lowercase())
        }
        Word(word) if TIERS.has(word) => Some(word.clone()),
        Word(word) if word == "end-to-end" => Some("e2e".into()),
        Word(word)
            if word.len() > 2
                && kinds_of_word(word).is_empty()
                && ![FILLERS, TRAILERS, PREPOSITIONS].iter().any(|words| words.has(word)) =>
        {
            Some(word.clone())
        }
        _ => None,
    };
    let named = phrase.iter().take_while(|token| {
        !matches!(token.word(), "except" | "apart" | "besides" | "that" | "which")
    });
    named.filter_map(term).take(8).collect()
}

/// The number of tests, but not of suites, files or packages.
fn count(head: &[&Token]) -> Option<u64> {
    let at = head.iter().position(|token| matches!(token, Number(_)))?;
    let counted = head
        .iter()
        .skip(at)
        .skip_while(|token| !matches!(token.word(), "tests" | "specs" | "examples" | "test"))
        .map(|token| token.word());
    match (head.get(at), counted.collect::<Vec<_>>().as_slice()) {
        (Some(Number(count)), [_] | ["test", "cases"]) => Some(*count),
        _ => None,
    }
}

pub fn is_fraction(phrase: &[Token]) -> bool {
    let numbers: Vec<u64> = phrase
        .iter()
        .filter_map(|token| if let Number(number) = token { Some(*number) } else { None })
        .collect();
    phrase.iter().any(|token| token.word() == "of")
        && matches!(numbers.as_slice(), [some, all, ..] if some < all)
}
