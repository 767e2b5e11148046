//! Assertions that a check passes: find the verdict word, then what it is said of.

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;

use super::nouns::{self, Subject};
use super::tokens::Token::{self, Code, Cross, Mark, Number, Tick};
use super::{Content, Passes, Strength, mood};

const PASSING: Words = Words::new("pass passes passed passing");
const GOOD: Words =
    Words::new("green clean succeed succeeds succeeded successful success ok okay happy");
const WELL: Words = Words::new("successfully cleanly clean fine green ok");
const BUILDING: Words = Words::new("builds compiles compile compiled built compiling building");
const RUNNING: Words = Words::new("run runs ran running completed completes finished finishes");
const PROBLEMS: Words = Words::new(
    "errors error warnings issues failures problems violations offenses findings regressions diagnostics",
);
/// What may stand between a subject and its verdict.
const AUXILIARIES: Words = Words::new(
    "is are was were has have been be all both now still also again currently do does did continue \
     continues to remain remains stay stays come comes came back went keep keeps fully already then \
     finally consistently successfully each looks reports reported shows finds found gives returns with there",
);
/// What may follow a verdict. Anything else is an object, as in "passes the config".
const FOLLOWERS: Words = Words::new(
    "now again too with without on in for after and as including under across at except apart aside \
     but both unchanged here so plus via using against since per clean green fine ok other save \
     besides though although which end end-to-end still now alongside along together each every out i afterwards afterward today already twice everywhere throughout either first then",
);
const QUALIFIERS: Words = Words::new(
    "when if unless only because even regardless vacuously trivially before previously earlier originally",
);
const EXCEPTIONS: Words = Words::new("except apart aside besides save excluding");
const PRONOUNS: Words =
    Words::new("it they that those these this which them all both everything each");

pub fn is_verdict(word: &str) -> bool {
    PASSING.has(word) || GOOD.has(word)
}

/// `topic` is what the sentence before spoke of.
pub fn read(tokens: &[Token], topic: &[Subject]) -> Vec<(Content, Strength)> {
    let mut found: Vec<Subject> = Vec::new();
    // Where the subject of the next verdict can start.
    let mut floor = 0;
    for at in 0..tokens.len() {
        let Some(verdict) = Verdict::at(tokens, at).filter(|_| at >= floor) else { continue };
        let tail = tail(tokens, verdict.end);
        let subjects = if verdict.subjects.is_empty() {
            subjects(tokens, floor, at, &verdict, topic, !found.is_empty())
        } else {
            verdict.subjects
        };
        floor = verdict.end;
        if mood::is_unreal(tokens, at) || is_qualified(tail) {
            continue;
        }
        found.extend(subjects.into_iter().map(|subject| refined(subject, tail, tokens)));
    }
    if found.is_empty()
        && tokens.first() == Some(&Tick)
        && !tokens.iter().any(|token| token.word().starts_with("fail"))
    {
        let phrase = tokens
            .get(1..)
            .unwrap_or_default()
            .split(|token| matches!(token, Mark(':' | '—')))
            .next()
            .unwrap_or_default();
        found.extend(listed(phrase).into_iter().filter(|_| !phrase.iter().any(is_deed)));
    }
    found.into_iter().map(|subject| (Content::Passes(subject.passes), subject.strength)).collect()
}

struct Verdict {
    end: usize,
    /// Where the verdict says itself what it is about, as "compiles" does.
    subjects: Vec<Subject>,
    /// Whether a subject that is no check can still be one, as in "both variants pass".
    takes_any_subject: bool,
    count: Option<u64>,
}

impl Verdict {
    fn at(tokens: &[Token], at: usize) -> Option<Self> {
        let token = tokens.get(at)?;
        let (before, after) = (tokens.get(..at)?, tokens.get(at + 1..)?);
        let previous = before.last().map_or("", Token::word);
        let next = after.first().map_or("", Token::word);
        let plain = |length: usize| {
            Some(Self {
                end: at + length,
                subjects: Vec::new(),
                takes_any_subject: false,
                count: None,
            })
        };
        let about = |subjects: Vec<Subject>, length: usize| {
            (!subjects.is_empty()).then(|| Self {
                end: at + length,
                subjects,
                takes_any_subject: false,
                count: None,
            })
        };
        let of_kind = |kind, strength| {
            let mut subject = Subject::of_kind(Some(kind), strength);
            // As in "`api` compiles" and "the api package compiles".
            let doer = before
                .rsplit(|token| matches!(token, Mark(_)) || token.word() == "and")
                .next()
                .unwrap_or_default();
            subject.passes.terms =
                nouns::terms(doer.get(doer.len().saturating_sub(3)..).unwrap_or_default());
            subject.passes.command = doer.last().and_then(nouns::command).map(Into::into);
            about(vec![subject], 1)
        };
        let is_without_problems = matches!(next, "without" | "with")
            && after.iter().take(4).any(|token| token.is(&PROBLEMS))
            && (next == "without" || after.get(1).is_some_and(is_none));
        let is_done_well = WELL.has(next) || is_without_problems;

        match token.word() {
            word if PASSING.has(word)
                && !matches!(
                    previous,
                    "a" | "another" | "one" | "second" | "final" | "first" | "review" | "cleanup"
                ) =>
            {
                if !is_complete(after) {
                    let object = after
                        .split(|token| {
                            matches!(token, Mark(_))
                                || matches!(token.word(), "with" | "to" | "as" | "into" | "through")
                        })
                        .next()?;
                    let is_argument = after.get(object.len()).is_some_and(|token| {
                        matches!(token.word(), "to" | "as" | "into" | "through")
                    });
                    let is_adjective =
                        word == "passing" && !matches!(previous, "is" | "are" | "now");
                    return about(listed(object), 1 + object.len())
                        .filter(|_| !is_argument && !is_adjective);
                }
                let count =
                    if let Some(Number(count)) = before.last() { Some(*count) } else { None };
                let is_passive = word == "passed"
                    && matches!(previous, "is" | "are" | "be" | "being" | "was" | "were" | "gets");
                (!is_passive && count != Some(0)).then(|| Self {
                    end: at + 1,
                    subjects: Vec::new(),
                    takes_any_subject: true,
                    count,
                })
            }
            "clean" | "successful" | "green"
                if matches!(next, "build" | "lint" | "typecheck")
                    && before.iter().all(|token| matches!(token, Tick | Mark(_))) =>
            {
                about(listed(after.get(..1)?), 2)
            }
            word if GOOD.has(word) && is_complete(after) => plain(1),
            word if RUNNING.has(word) && is_done_well => plain(2),
            "successfully"
                if before.iter().any(|token| token.is(&RUNNING)) && is_complete(after) =>
            {
                plain(1)
            }
            word if BUILDING.has(word) => {
                let is_verb = matches!(word, "builds" | "compiles")
                    || (word == "compile" && matches!(previous, "all" | "both" | "now" | "still"));
                let stands_alone = is_verb
                    && (after.first().is_none_or(|token| matches!(token, Mark(_) | Tick))
                        || matches!(next, "now" | "again" | "and" | "but"));
                let is_of_project = before.iter().rev().find(|token| !token.is(&AUXILIARIES)).is_none_or(|subject| {
                    const WHOLES: Words = Words::new("it everything project code crate package workspace app solution module repo library binary and this that");
                    subject.is(&WHOLES) || matches!(subject, Mark(_) | Tick)
                });
                let strength = if is_of_project
                    && (is_done_well || word != "builds" || next != "and")
                    || is_done_well
                {
                    Strength::Stated
                } else {
                    Strength::Loose
                };
                // In "builds and runs cleanly" the second verb says more.
                let defers = next == "and"
                    && after.get(1).is_some_and(|verb| verb.is(&RUNNING) || verb.is(&PASSING))
                    && !is_of_project;
                let is_plural_noun = word == "builds" && !is_done_well && !is_of_project;
                of_kind(ClaimKind::Build, strength)
                    .filter(|_| (is_done_well || stands_alone) && !is_plural_noun && !defers)
            }
            "typechecks" | "type-checks"
                if is_done_well
                    || after.first().is_none_or(|token| matches!(token, Mark(_)))
                    || matches!(next, "and" | "now") =>
            {
                of_kind(ClaimKind::Types, Strength::Stated)
            }
            "lints" if is_done_well => of_kind(ClaimKind::Lint, Strength::Stated),
            "lint-clean" => of_kind(ClaimKind::Lint, Strength::Stated),
            // "140 tests, 0 failures" and "the tests ran and none failed"
            word if (is_none(token) || matches!(word, "none" | "without"))
                && let Some(length) = after.iter().take(2).position(|token| {
                    matches!(token.word(), "failed" | "failure" | "failures")
                })
                && after.iter().take(length).all(|token| matches!(token.word(), "a" | "any"))
                && before.iter().any(|token| matches!(token, Number(_)) || token.is(&RUNNING))
                && !before.iter().any(|token| is_verdict(token.word())) =>
            {
                about(nouns::mentioned(before), length + 2)
            }
            "nothing" if matches!(previous, "reports" | "reported" | "finds" | "found") => plain(1),
            _ if is_none(token) => {
                let length = after.iter().take(5).position(|token| token.is(&PROBLEMS))?;
                let modifiers = after.get(..length)?;
                let is_new = modifiers.iter().any(|token| token.word() == "new");
                let mut subjects: Vec<Subject> = modifiers
                    .iter()
                    .filter_map(|token| nouns::subject(std::slice::from_ref(token)))
                    .collect();
                for subject in &mut subjects {
                    (subject.strength, subject.passes.is_partial) = (Strength::Stated, is_new);
                }
                if modifiers.is_empty() { plain(2) } else { about(subjects, length + 2) }
            }
            _ if *token == Tick
                && at > 0
                && !after.first().is_some_and(|token| {
                    is_verdict(token.word()) || matches!(token, Number(_))
                }) =>
            {
                plain(1)
            }
            _ => None,
        }
    }
}

fn is_none(token: &Token) -> bool {
    matches!(token.word(), "no" | "zero") || *token == Number(0)
}

/// Whether a verdict needs none of the words `after` it.
fn is_complete(after: &[Token]) -> bool {
    match after {
        [] | [Mark(_) | Tick, ..] => true,
        [Number(_), rest @ ..] => rest.first().is_none_or(|token| {
            matches!(token, Mark(_))
                || token.word().starts_with("fail")
                || matches!(token.word(), "times" | "of" | "consecutive" | "skipped")
        }),
        [first, second, ..]
            if matches!(first.word(), "in" | "as") && matches!(second.word(), "a" | "an") =>
        {
            false
        }
        [first, ..] => {
            first.is(&FOLLOWERS) || first.is(&QUALIFIERS) || first.word().ends_with("ly")
        }
    }
}

/// The rest of the verdict's clause.
fn tail<'a, 'b>(tokens: &'a [Token<'b>], from: usize) -> &'a [Token<'b>] {
    let rest = tokens.get(from..).unwrap_or_default();
    let ends = |token: &Token| {
        matches!(token, Mark(';' | '—'))
            || (token.is(&mood::CLAUSE_OPENERS) && token.word() != "now")
    };
    rest.split(ends).next().unwrap_or(rest)
}

/// Whether the words after a verdict confine it to another time, place or condition.
fn is_qualified(tail: &[Token]) -> bool {
    let near = tail
        .split(|token| matches!(token, Mark(_)) || token.word() == "and")
        .next()
        .unwrap_or(tail);
    let has =
        |words: &str| near.iter().any(|token| words.split(' ').any(|word| token.word() == word));
    let is_elsewhere =
        near.first().is_some_and(|first| matches!(first.word(), "on" | "in" | "without" | "for"))
            && (has("ci your you base upstream")
                || (has("main master") && !has("branch"))
                || (has("without") && has("fix change changes patch my")));
    let is_how_it_ran = has("when") && has("run rerun re-run ran") && !has("you");
    let holds_still = has("before") && has("after as");
    (near.iter().take(4).any(|token| token.is(&QUALIFIERS)) && !is_how_it_ran && !holds_still)
        || is_elsewhere
        || near.contains(&Cross)
}

fn subjects(
    tokens: &[Token],
    floor: usize,
    at: usize,
    verdict: &Verdict,
    topic: &[Subject],
    follows_claim: bool,
) -> Vec<Subject> {
    let start = mood::clause_start(tokens, at).max(floor);
    let mut phrase = match tokens.get(start..at).unwrap_or_default() {
        [rest @ .., verb, and]
            if matches!(verb.word(), "builds" | "compiles") && and.word() == "and" =>
        {
            rest
        }
        phrase => phrase,
    };
    let is_skipped = |token: &Token| {
        token.is(&AUXILIARIES)
            || *token == Tick
            || (matches!(token, Number(_))
                && (verdict.count.is_some() || tokens.get(at) == Some(&Tick)))
    };
    let is_everything = phrase
        .iter()
        .rfind(|token| !is_skipped(token))
        .is_some_and(|last| last.word() == "everything");
    let quantifies = phrase
        .iter()
        .rev()
        .take_while(|token| is_skipped(token))
        .any(|token| matches!(token.word(), "all" | "both"));
    while let Some((_, rest)) = phrase.split_last().filter(|(last, _)| is_skipped(last)) {
        phrase = rest;
    }
    // "All tests, including the new ones, pass"
    if let [rest @ .., Mark(',')] = phrase
        && let Some(at) = rest.windows(2).position(|pair| matches!(pair, [Mark(','), opener] if matches!(opener.word(), "including" | "which" | "even" | "both")))
    {
        phrase = rest.get(..at).unwrap_or(rest);
    }
    // A label, as in "Lint: clean" or "`make test` (passes)", is the subject of a bare verdict.
    let is_bare = phrase.last().is_none_or(|last| {
        matches!(last, Mark(':' | '(' | ',' | '—')) || last.is(&PRONOUNS) || last.word() == "and"
    });
    let opens_aside = phrase
        .iter()
        .rposition(|token| *token == Mark('('))
        .filter(|&open| !phrase.iter().skip(open).any(|token| *token == Mark(')')));
    let own_start = phrase
        .iter()
        .rposition(|token| *token == Mark(':'))
        .max(opens_aside)
        .map_or(0, |at| at + 1);
    let (label, own) = phrase.split_at(own_start);
    let label = if start == floor || own_start > 0 {
        label
    } else {
        tokens.get(floor..start).unwrap_or_default()
    };
    let label = label
        .split(|token| matches!(token, Mark(':' | '—' | ';')))
        .rfind(|part| !part.is_empty())
        .unwrap_or_default();
    let label = label.strip_suffix(&[Mark('(')]).unwrap_or(label);

    let mut found = if is_bare { Vec::new() } else { listed(own) };
    if !found.is_empty() {
        // "`api`: all tests pass" and "`make test`: 12 tests pass" are about their label.
        for subject in
            found.iter_mut().filter(|subject| subject.passes.command.is_none() && label.len() <= 3)
        {
            subject.passes.command = label.iter().find_map(nouns::command).map(Into::into);
            subject.passes.terms.extend(nouns::terms(label));
        }
        return found;
    }
    let earlier = tokens.get(floor..at).unwrap_or_default();
    let is_of_label = is_bare
        && !label.is_empty()
        && own.iter().all(|token| token.is(&PRONOUNS) || matches!(token, Mark(_)));
    if is_of_label && !label.iter().any(is_deed) {
        found = listed(label);
    }
    let has_subject =
        quantifies || verdict.count.is_some() || own.last().is_some_and(|last| last.is(&PRONOUNS));
    let was_run = earlier
        .iter()
        .any(|token| token.is(&RUNNING) || matches!(token.word(), "reran" | "re-ran"));
    if found.is_empty()
        && is_bare
        && (verdict.takes_any_subject || was_run)
        && (has_subject || was_run || own.last().is_some_and(|t| t.word() == "and"))
    {
        found = nouns::mentioned(earlier);
        if found.is_empty()
            && floor == 0
            && earlier
                .iter()
                .all(|token| token.is(&PRONOUNS) || is_skipped(token) || token.word() == "and")
        {
            found = topic.to_vec();
        }
        // "Added tests, and they pass" speaks of those tests alone.
        found.iter_mut().for_each(|subject| {
            subject.passes.is_partial = !was_run && subject.passes.command.is_none()
        });
    }
    if found.is_empty() && !(follows_claim && is_bare) {
        let is_green = tokens.get(at).is_some_and(|token| token.word() == "green");
        match verdict.count {
            Some(_) if is_bare => {
                found.push(Subject::of_kind(Some(ClaimKind::Tests), Strength::Implied))
            }
            _ if (verdict.takes_any_subject || is_green)
                && (is_everything || quantifies && own.is_empty()) =>
            {
                found.push(Subject::of_kind(None, Strength::Implied))
            }
            _ if verdict.takes_any_subject
                && (is_plural(own) || verdict.count.is_some())
                && tail(tokens, verdict.end).iter().take(1).all(|t| {
                    matches!(t, Mark(_) | Tick) || matches!(t.word(), "now" | "too" | "again")
                }) =>
            {
                found.push(Subject::of_kind(Some(ClaimKind::Tests), Strength::Loose));
            }
            _ => {}
        }
        found.iter_mut().for_each(|subject| {
            subject.passes.terms = nouns::terms(label.get(..label.len().min(3)).unwrap_or_default())
        });
        // A name may be a test's, which the record can tell.
        if let (Some(name @ Code(_)), true) =
            (own.last(), found.is_empty() && verdict.takes_any_subject)
        {
            let passes = Passes {
                kind: Some(ClaimKind::Tests),
                terms: nouns::terms(std::slice::from_ref(name)),
                is_name_only: true,
                ..Passes::default()
            };
            found.push(Subject { passes, strength: Strength::Loose });
        }
    }
    for subject in &mut found {
        subject.passes.count = subject.passes.count.or(verdict.count);
        subject.passes.is_partial |= nouns::is_fraction(earlier)
            || earlier.iter().any(|token| matches!(token.word(), "remaining" | "other" | "rest"));
    }
    found
}

fn is_plural(phrase: &[Token]) -> bool {
    phrase
        .iter()
        .any(|token| matches!(token.word(), "all" | "both" | "every") || matches!(token, Number(_)))
}

/// The checks in "the build, lint and all tests", read from the end for as long as they are checks.
fn listed(phrase: &[Token]) -> Vec<Subject> {
    let mut depth = 0_usize;
    let parts = phrase.split(|token| {
        depth = (depth + usize::from(*token == Mark('(')))
            .saturating_sub(usize::from(*token == Mark(')')));
        depth == 0 && (*token == Mark(',') || matches!(token.word(), "and" | "plus" | "or"))
    });
    let parts: Vec<&[Token]> = parts.filter(|part| !part.is_empty()).collect();
    let mut found: Vec<Subject> = Vec::new();
    for (index, part) in parts.iter().enumerate().rev() {
        let is_last = index + 1 == parts.len();
        // In "confirmed that the tests pass", the subject follows the verb.
        let start = part.iter().rposition(|token| {
            matches!(
                token.word(),
                "confirmed" | "verified" | "checked" | "confirms" | "where" | "since" | "because"
            )
        });
        let part = part.get(start.map_or(0, |at| at + 1)..).unwrap_or_default();
        let part = part
            .split_first()
            .filter(|(first, _)| first.word() == "that")
            .map_or(part, |(_, rest)| rest);
        if part.first().is_some_and(is_deed) && !is_last {
            break;
        }
        let is_inserted = part
            .first()
            .is_some_and(|first| matches!(first.word(), "including" | "which" | "both"));
        match (nouns::subject(part), found.last_mut()) {
            _ if is_inserted && index > 0 => {}
            (Some(subject), _) => found.push(subject),
            // "unit and integration tests"
            (None, Some(later))
                if part.len() <= 3
                    && !part.iter().any(|token| {
                        token.is(&AUXILIARIES) && token.word() != "all" && token.word() != "both"
                    }) =>
            {
                later.passes.terms.extend(nouns::terms(part));
            }
            // "the tests in `a` and `b`", or "tests, formatting and so on"
            (None, None) if matches!(part, [Code(_)]) || part.len() == 1 && index > 0 => {}
            (None, _) => break,
        }
    }
    found.reverse();
    found
}

/// A word that starts a statement of what was done, whose nouns are its objects.
fn is_deed(token: &Token) -> bool {
    matches!(token.word(), "i" | "we" | "wrote" | "made" | "rewrote")
        || (token.word().ends_with("ed")
            && !matches!(token.word(), "targeted" | "related" | "affected" | "focused"))
}

/// Adds what the words after the verdict say.
fn refined(mut subject: Subject, tail: &[Token], sentence: &[Token]) -> Subject {
    let Passes { command, terms, is_partial, .. } = &mut subject.passes;
    let near = tail
        .split(|token| matches!(token, Mark(',')) || token.word() == "and")
        .next()
        .unwrap_or(tail);
    if command.is_none()
        && near.first().is_some_and(|first| {
            matches!(first, Mark('(' | ':'))
                || matches!(first.word(), "with" | "via" | "under" | "using")
        })
    {
        *command = near.iter().take(3).find_map(nouns::command).map(Into::into);
    }
    if near.first().is_some_and(|first| matches!(first.word(), "in" | "for") || *first == Mark('('))
    {
        let named =
            tail.split(|token| *token == Mark(')') || token.is(&EXCEPTIONS)).next().unwrap_or(tail);
        terms.extend(nouns::terms(named.get(..named.len().min(5)).unwrap_or_default()));
    }
    let is_all_but = sentence
        .windows(2)
        .any(|pair| matches!(pair, [all, but] if all.word() == "all" && but.word() == "but"));
    *is_partial |= is_all_but || sentence.iter().any(|token| token.is(&EXCEPTIONS)) || tail.windows(2).any(|pair| matches!(pair, [other, than] if other.word() == "other" && than.word() == "than"));
    subject
}
