//! Whether words report a fact, or plan, advise, suppose, deny or relay one.

use vouchsafe_core::Words;

use super::tokens::Token::{self, Code, Mark, Word};
use super::{Strength, nouns};

/// These colour the rest of the sentence.
const SUPPOSING: Words = Words::new(
    "if once when whenever until unless whether assuming provided suppose before previously originally \
     initially earlier formerly says said say claims claimed states stated according told why how ensure \
     ensures ensuring sure expect expected expects hope hopefully assume assumed want wants goal let \
     please supposedly reportedly apparently",
);
/// These colour their own clause.
const DOUBTING: Words = Words::new(
    "should will would could might may must can cannot need needs needed not never neither nor none \
     likely probably presumably believe think guess suspect require requires required try trying \
     unable hard whose longer yet only nothing",
);
const COMMANDING: Words = Words::new(
    "run rerun re-run add make verify check confirm try fix update get keep wait use write see then \
     finally first next push commit create test",
);
const RELAYERS: Words =
    Words::new("you reporter author reviewer user description issue ticket readme comment ci");
pub const CLAUSE_OPENERS: Words = Words::new("but so although though however while whereas now");

/// Where the clause that holds position `at` starts.
pub fn clause_start(tokens: &[Token], at: usize) -> usize {
    let opens = |index: &usize| match (
        tokens.get(*index),
        index.checked_sub(1).and_then(|before| tokens.get(before)),
    ) {
        (Some(Mark(';' | '—')), _) => true,
        (Some(Word(word)), Some(Mark(','))) if word == "and" => !is_in_list(tokens, *index),
        (Some(token), _) => token.is(&CLAUSE_OPENERS) && token.word() != "now",
        _ => false,
    };
    (0..at).rev().find(opens).map_or(0, |index| index + 1)
}

/// Whether the `and` at `at` closes a list such as "build, lint, and tests".
fn is_in_list(tokens: &[Token], at: usize) -> bool {
    let before = tokens.get(..at.saturating_sub(1)).unwrap_or_default();
    before.iter().rev().take(4).any(|token| *token == Mark(','))
}

/// Whether the predicate at `at` is something other than a report.
pub fn is_unreal(tokens: &[Token], at: usize) -> bool {
    let start = clause_start(tokens, at);
    let (sentence, clause) =
        (tokens.get(..at).unwrap_or_default(), tokens.get(start..at).unwrap_or_default());
    // "Failed before, but passes now" and "says X; in fact Y" start afresh.
    let restart = sentence
        .iter()
        .rposition(|token| *token == Mark(';') || matches!(token.word(), "but" | "now"));
    let is_conditional = sentence
        .first()
        .is_some_and(|first| matches!(first.word(), "if" | "once" | "when" | "unless" | "until"));
    let coloured =
        sentence.get(restart.filter(|_| !is_conditional).unwrap_or(0)..).unwrap_or_default();
    let is_aside = |index: usize, tokens: &[Token]| {
        let (before, after) = tokens.split_at(index);
        before.contains(&Mark('(')) && after.contains(&Mark(')'))
    };
    let supposes = coloured.iter().enumerate().any(|(index, token)| {
        // In "the tests that failed before", or after "…, and", the word belongs to another statement.
        let is_closed = index + (sentence.len() - coloured.len()) < start
            && !is_conditional
            && !token.is(&RELAYING);
        let is_adjective = matches!(token.word(), "previously" | "earlier" | "originally")
            && coloured
                .iter()
                .skip(index)
                .take(3)
                .any(|t| t.word().starts_with("fail") || t.word() == "broken");
        let is_past_failure = token.word() == "before"
            && coloured.iter().take(index).any(|t| t.word().starts_with("fail"));
        token.is(&SUPPOSING)
            && !is_closed
            && !is_adjective
            && !is_past_failure
            && !is_aside(index, coloured)
    });
    let after_label = clause
        .iter()
        .rposition(|token| *token == Mark(':') || token.word() == "and")
        .map_or(clause, |at| {
            let rest = clause.get(at + 1..).unwrap_or_default();
            // "should compile and pass" has one subject; "can't X and the tests pass" has two.
            let shares_subject = rest.first().is_none_or(|first| {
                first.is(&COMMANDING) && !matches!(first.word(), "test" | "then")
                    || first.word() == "have"
            });
            if shares_subject && clause.get(at) != Some(&Mark(':')) { clause } else { rest }
        });
    let doubts = after_label
        .iter()
        .enumerate()
        .any(|(index, token)| token.is(&DOUBTING) && !is_aside(index, after_label));
    let is_relayed = clause.windows(2).any(|pair| matches!(pair, [who, verb] if who.is(&RELAYERS) && matches!(verb.word(), "reports" | "reported" | "mentioned" | "shows" | "notes")));
    let is_lesson = tokens.first().is_some_and(|first| first.word() == "you")
        && !sentence.iter().any(|token| matches!(token, Mark(';' | '—' | ':')));
    let is_purpose = is_lesson || matches!(clause, [.., verb, to] if to.word() == "to" && !verb.word().starts_with("continue")) || matches!(clause, [to] if to.word() == "to")
        || clause.windows(2).any(|pair| matches!(pair, [to, verb] if to.word() == "to" && matches!(verb.word(), "make" | "get" | "keep" | "verify" | "confirm" | "check" | "see")));
    supposes
        || doubts
        || is_relayed
        || is_purpose
        || tokens.last() == Some(&Mark('?'))
        || is_imperative(tokens)
        || has_future(sentence, start)
}

const RELAYING: Words =
    Words::new("says said say claims claimed states stated according told ensure sure let please");

/// "I'll fix it, and the tests pass" never occurs, but "I'll check that X, and Y passes" does.
fn has_future(sentence: &[Token], clause_start: usize) -> bool {
    let before = sentence.get(..clause_start).unwrap_or_default();
    before.last().is_some_and(|last| last.word() == "and")
        && before.iter().any(|token| token.word() == "will")
}

pub fn is_imperative(tokens: &[Token]) -> bool {
    match tokens {
        [first, second, ..] if first.is(&COMMANDING) => {
            let is_noun = matches!(second, Mark(_))
                || nouns::follows_noun(second.word())
                || super::results::is_verdict(second.word());
            let is_narrative = matches!(first.word(), "then" | "finally" | "first" | "next")
                && tokens.iter().any(|token| token.word() == "i" || token.word().ends_with("ed"));
            !is_noun && !is_narrative
        }
        _ => false,
    }
}

pub fn heads_plan(tokens: &[Token]) -> bool {
    const PLANS: Words = Words::new(
        "plan next todo to-do criteria expected recommendation recommendations recommended suggested \
         suggestion suggestions proposed proposal remaining how goals steps checklist usage before",
    );
    let is_purpose = tokens.first().is_some_and(|first| first.word() == "to");
    let is_done = tokens.iter().any(|token| {
        matches!(
            token.word(),
            "completed" | "taken" | "done" | "performed" | "after" | "implemented"
        ) || super::results::is_verdict(token.word())
    });
    (is_purpose || tokens.iter().any(|token| token.is(&PLANS))) && !is_done
}

pub fn heads_report(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| {
        matches!(
            token.word(),
            "after" | "result" | "results" | "summary" | "status" | "verified" | "done" | "now"
        )
    })
}

/// Whether a list under this lead-in is of commands that were run, and how surely.
pub fn heads_checks(tokens: &[Token]) -> Option<Strength> {
    const DONE: Words =
        Words::new("verified re-verified reverified validated tested passed passing");
    const TOPICS: Words = Words::new("verification validation testing checks");
    if tokens.iter().any(|token| token.is(&DOUBTING) || token.word().starts_with("fail")) {
        None
    } else if tokens.iter().any(|token| token.is(&DONE)) {
        Some(Strength::Stated)
    } else {
        tokens.iter().any(|token| token.is(&TOPICS)).then_some(Strength::Implied)
    }
}

pub fn leads_advice(tokens: &[Token]) -> bool {
    const ADVISING: Words = Words::new(
        "should will would could can need needs must if once when until ensure sure expect says said recommend suggest want plan",
    );
    let clause = tokens.get(clause_start(tokens, tokens.len())..).unwrap_or_default();
    is_imperative(tokens)
        || tokens.first().is_some_and(|first| first.word() == "to")
        || clause.iter().any(|token| token.is(&ADVISING))
}

pub fn is_bare_command(tokens: &[Token]) -> bool {
    let is_filler = |token: &Token| {
        matches!(token, Code(_) | Mark(',')) || matches!(token.word(), "ran" | "and")
    };
    tokens.iter().all(is_filler)
}

/// "Verified with `make test`" says that it passed.
pub fn cites_verification(tokens: &[Token]) -> Option<Strength> {
    let at = tokens.iter().position(|token| nouns::command(token).is_some())?;
    let (before, after) = tokens.split_at(at);
    let is_qualified = after.iter().any(|token| {
        token.is(&DOUBTING)
            || token.is(&CLAUSE_OPENERS)
            || token.word().starts_with("fail")
            || *token == Token::Cross
    });
    let is_lead = before.last().is_some_and(|last| {
        *last == Mark(':') || matches!(last.word(), "with" | "via" | "using" | "running")
    });
    heads_checks(before).filter(|_| is_lead && !is_qualified && !is_unreal(tokens, at))
}
