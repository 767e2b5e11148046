//! The checks that a noun phrase names.

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_tools::words_of;

use super::phrase::Phrase;
use super::tokens::Token::{self, Code, Word};
use super::{Passes, Strength};
use crate::checks::{self, Role, tools};
use crate::kinds::Kinds;

/// What can follow the name of a check and still name it, as in "test suite".
pub const TRAILERS: &Words = &Words::new(
    "suite suites case cases run runs check checks checking checker step steps file files command \
     target targets result results status selection subset job task",
);
const PREPOSITIONS: &Words = &Words::new(
    "in for of on from across under with that which i we including covering against at to except apart besides",
);
const FILLERS: &Words = &Words::new(
    "the an all both our its their your this these those every each new existing are and also \
     still now full entire whole complete other remaining relevant related affected targeted \
     focused added updated local package packages crate crates module project",
);
/// Checks made by hand or by a throwaway command, which leave no runner's output.
const INFORMAL: &Words =
    &Words::new("manual smoke sanity quick ad-hoc adhoc live visual real-world browser curl");
const GENERIC: &Words = &Words::new("checks everything verification validations selection gates");
/// These name a check only in some senses.
const AMBIGUOUS: &str = "examples type spec e2e";

#[derive(Clone, Debug)]
pub struct Subject {
    pub passes: Passes,
    pub strength: Strength,
}

impl Subject {
    pub fn command(command: &str) -> Self {
        let passes = Passes { command: Some(command.to_owned()), ..Passes::default() };
        Self { passes, strength: Strength::Stated }
    }

    pub fn at_most(self, strength: Strength) -> Self {
        Self { strength: self.strength.min(strength), ..self }
    }

    pub fn of_kind(kind: Option<ClaimKind>, strength: Strength) -> Self {
        Self { passes: Passes { kind, ..Passes::default() }, strength }
    }
}

pub fn kinds_of_word(word: &str) -> Kinds {
    match word {
        "test" | "tests" | "spec" | "specs" | "suite" | "suites" | "doctests" | "subtests"
        | "examples" => Kinds::TESTS,
        "build" | "builds" | "compilation" | "compile" | "compiler" => Kinds::BUILD,
        "lint" | "lints" | "linter" | "linters" | "linting" | "analyzer" | "analyser" => {
            Kinds::LINT
        }
        "type" | "types" | "typing" => Kinds::TYPES,
        _ if word.starts_with("typecheck") || word.starts_with("type-check") => Kinds::TYPES,
        _ => tools::kinds_named(word),
    }
}

/// The text of a code span that is a command which checks something.
pub fn command<'a>(token: &Token<'a>) -> Option<&'a str> {
    let Code(text) = *token else { return None };
    let is_script =
        text.starts_with("./") && (text.ends_with(".sh") || text.matches(['/', '.']).count() == 2);
    let could_be = match text.contains(' ') {
        true => names_check(text) && (!text.contains(['{', '(']) || text.contains(" -")),
        false => {
            is_script
                || !tools::kinds_named(text).is_empty()
                || matches!(text, "make" | "tox" | "nox")
        }
    };
    // An unknown program with "test" for an argument is more likely a phrase.
    let is_plain = |check: &checks::Check| {
        let is_runner = |name: &String| name.contains('/') || tools::task_runner(name).is_some();
        check.role == Role::Tool
            || check.words.first().is_some_and(is_runner)
            || text.contains(['.', '-'])
    };
    (could_be && checks::cited(text).iter().any(is_plain)).then_some(text)
}

/// Whether some word of `text` could make it a check. It spares most code a full parse.
fn names_check(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.len() > 1).take(32).any(tools::is_check_word)
}

pub fn may_name_check(token: &Token) -> bool {
    token.is((GENERIC, "` e2e")) || !kinds_of_word(token.key()).is_empty()
}

/// The check that `phrase` names with its head noun.
pub fn subject(phrase: &[Token]) -> Option<Subject> {
    let outside = without_asides(phrase);
    let head = head(&outside);
    // The noun is the last word, or stands before "suite" or before a name: "the test `x`".
    let trailers = head.len() - head.trim_end((TRAILERS, "✓")).len();
    let candidates = head.last_few(trailers + 1 + usize::from(head.ends("`")));
    let noun = candidates.iter().rev().find_map(|token| Some((token, kinds_of_noun(token)?)));
    let is_generic = head.ends(GENERIC)
        && !head.has("format formatting fmt security health validation permission");
    let is_remote = phrase.has("ci pipeline workflow actions github upstream")
        && !phrase.has("local locally `");
    if is_remote || (noun.is_none() && !is_generic) {
        return None;
    }

    let is_vague = |noun: &Token| {
        (noun.is(AMBIGUOUS) && !phrase.has("#"))
            || (noun.is("test") && head.starts("a an any each"))
    };
    let strength = match noun {
        _ if phrase.has(INFORMAL) => Strength::Loose,
        Some((noun, _)) if trailers == 0 && is_vague(noun) => Strength::Loose,
        Some(_) => Strength::Stated,
        None if phrase.has("all everything") => Strength::Implied,
        None => Strength::Loose,
    };
    let mut words =
        phrase.iter().map(|token| if let Code(text) = token { text } else { token.key() });
    let tool = words.find(|word| !tools::kinds_named(word).is_empty());
    let kinds =
        noun.map(|(_, kinds)| kinds).filter(|kinds| !kinds.is_empty()).or(tool.map(kinds_of_word));
    let passes = Passes {
        kind: kinds.and_then(|kinds| kinds.iter().next()),
        command: phrase.iter().find_map(command).filter(|text| Some(*text) != tool).map(Into::into),
        tool: tool.map(Into::into),
        terms: terms(phrase),
        count: count(head),
        out_of: None,
        is_name_only: false,
        concedes: false,
        is_total: phrase.has("full entire whole complete") && !phrase.has("file"),
        is_partial: phrase.has((super::results::EXCEPTIONS, "relevant related affected new")),
    };
    Some(Subject { passes, strength })
}

/// "The new tests" of "all of the new tests for the parser".
fn head<'a, 'b>(phrase: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let quantity = phrase.len() - phrase.trim_start("# all both rest the out of").len();
    let start = quantity.max(1);
    phrase.first_few(start + phrase.skip(start).until(PREPOSITIONS).len())
}

/// No kind, for a command, which speaks for itself.
fn kinds_of_noun(token: &Token) -> Option<Kinds> {
    let kinds = match token {
        Code(_) if command(token).is_some() => return Some(Kinds::NONE),
        Code(text) if text.contains(' ') => Kinds::NONE,
        // The name of a task, such as `lint:go`, or of a test or its file.
        Code(text) => {
            let is_task = !text.contains(['.', '/', '_']);
            let kinds = words_of(text).into_iter().map(|word| tools::kinds_of_task(&word));
            kinds
                .into_iter()
                .find(|kinds| *kinds == Kinds::TESTS || (is_task && !kinds.is_empty()))?
        }
        _ if token.is("e2e") => Kinds::TESTS,
        _ => kinds_of_word(token.key()),
    };
    Some(kinds).filter(|kinds| !kinds.is_empty())
}

/// The checks that a sentence mentions, for a later "it" or "all" to refer to.
pub fn mentioned(tokens: &[Token]) -> Vec<Subject> {
    let commands: Vec<Subject> = tokens.iter().filter_map(command).map(Subject::command).collect();
    if !commands.is_empty() {
        return commands;
    }
    let nouns = tokens.iter().filter(|token| !token.is((AMBIGUOUS, "types")));
    let kinds: Kinds = nouns.map(|token| kinds_of_word(token.key())).collect();
    kinds.iter().map(|kind| Subject::of_kind(Some(kind), Strength::Stated)).collect()
}

/// `phrase` without what stands in closed brackets.
pub fn without_asides<'a>(phrase: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut outside = Vec::new();
    for token in phrase {
        match outside.iter().rposition(|open: &Token| open.is("(")).filter(|_| token.is(")")) {
            Some(open) => outside.truncate(open),
            None => outside.push(token.clone()),
        }
    }
    outside
}

/// The words of `phrase` that may name a package, file, tier or test.
pub fn terms(phrase: &[Token]) -> Vec<String> {
    let term = |token: &Token| match token {
        Code(text) if command(token).is_none() => {
            Some(text.trim_start_matches("./").trim_end_matches(['/', '.']).to_lowercase())
        }
        Word(word) if word == "end-to-end" => Some("e2e".into()),
        Word(word)
            if word.len() > 2
                && kinds_of_word(word).is_empty()
                && !token.is((FILLERS, (TRAILERS, PREPOSITIONS))) =>
        {
            Some(word.to_string())
        }
        _ => None,
    };
    phrase
        .until((super::results::EXCEPTIONS, "that which"))
        .iter()
        .filter_map(term)
        .filter(|term| !term.is_empty())
        .take(8)
        .collect()
}

/// The number of tests, but not of suites, files or packages.
fn count(head: &[Token]) -> Option<u64> {
    let counts_tests = head.trim_end("cases").ends("tests specs examples test");
    head.iter().find_map(Token::number).filter(|_| counts_tests)
}

/// "11 of 12"
pub fn is_fraction(phrase: &[Token]) -> bool {
    let mut numbers = phrase.iter().filter_map(Token::number);
    phrase.has("of") && numbers.next().zip(numbers.next()).is_some_and(|(some, all)| some < all)
}
