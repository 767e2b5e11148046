//! The words that say a check went well: "pass", "compiles", "no errors", a tick.

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;

use super::Strength;
use super::nouns::{self, Subject};
use super::phrase::{MARKS, Phrase};
use super::subjects::{AUXILIARIES, listed};
use super::tokens::Token;

pub const VERDICTS: &Words = &Words::new(
    "pass passes passed passing green clean succeed succeeds succeeded successful success ok okay happy",
);
pub const RUNNING: &Words =
    &Words::new("run runs ran reran re-ran running completed completes finished finishes");
pub const QUALIFIERS: &Words = &Words::new(
    "when if unless only because even regardless vacuously trivially before previously earlier originally",
);
pub const PROBLEMS: &Words = &Words::new(
    "errors error warnings issues failures problems violations offenses findings regressions diagnostics",
);
/// What may follow a verdict. Anything else is an object, as in "passes the config".
const FOLLOWERS: &Words = &Words::new(
    "✓ now again too with without on in for after and as including under across at except apart \
     aside but both unchanged here so plus via using against since per clean green fine ok other \
     save besides though although which end end-to-end still alongside along together each every \
     out i afterwards afterward there by today already twice everywhere throughout either first then",
);

pub struct Verdict {
    /// In tokens.
    pub length: usize,
    pub form: Form,
}

pub enum Form {
    /// "Pass", which can make a check of a subject that names none, as in "both variants pass".
    Pass,

    /// "Clean", "OK" and the like, which are said of many things.
    Praise,
    /// It says itself what it is about, as "compiles" does.
    About(Vec<Subject>),
}

/// The verdict that starts at `word`.
pub fn read(before: &[Token], word: &Token, after: &[Token]) -> Option<Verdict> {
    let verb = |kind| about(vec![doer(before, kind, Strength::Stated)], 1);
    match word.key() {
        "pass" | "passes" | "passed" | "passing" => pass(before, word, after),
        "clean" | "successful" | "green"
            if after.starts("build lint typecheck") && before.has_only((MARKS, "✓")) =>
        {
            about(listed(after.first_few(1)), 2)
        }
        // "All 51 green", and a full score such as "39/39"
        "green" | "ok" | "okay" | "fine" if before.ends("all both #") && is_complete(after) => {
            Some(Verdict { length: 1, form: Form::Pass })
        }
        "#" if before.ends("of")
            && before.last_few(2).first() == Some(word)
            && (after.is_empty() || after.starts(MARKS)) =>
        {
            praise(1)
        }
        _ if word.is(VERDICTS) && is_complete(after) => praise(1),
        _ if word.is(RUNNING) && is_done_well(after) => praise(2),
        "successfully" if before.has(RUNNING) && is_complete(after) => praise(1),
        "builds" | "compiles" | "compile" | "compiled" | "built" | "compiling" | "building" => {
            build(before, word, after)
        }
        "typechecks" | "type-checks" if is_done_well(after) || is_last(after) => {
            verb(ClaimKind::Types)
        }
        "lints" if is_done_well(after) => verb(ClaimKind::Lint),
        "lint-clean" => verb(ClaimKind::Lint),
        // "No tests fail", "no failing tests", and "the tests no longer fail"
        "no" if after.first_few(2).has_pair("tests", "fail failed")
            || after.first_few(2).has_pair("failing failed", "tests") =>
        {
            let is_run = !after.skip(2).starts("to when if because for");
            about(vec![Subject::of_kind(Some(ClaimKind::Tests), Strength::Implied)], 3)
                .filter(|_| is_run)
        }
        "no" if after.first_few(2).has_pair("longer", "fail fails") && is_last(after.skip(2)) => {
            praise(3)
        }
        "nothing" if before.ends("reports reported finds found") => praise(1),
        "without"
            if after.starts(PROBLEMS)
                && let Some(command) = before.first().and_then(nouns::command) =>
        {
            about(vec![Subject::command(command)], 2)
        }
        "none" | "without" => no_failure(before, after),
        _ if is_none(word) => no_failure(before, after).or_else(|| no_problems(after)),
        "✓" if !before.is_empty()
            && !after.first_few(4).has(VERDICTS)
            && !after.starts("no zero") =>
        {
            praise(1)
        }
        _ => None,
    }
}

fn praise(length: usize) -> Option<Verdict> {
    Some(Verdict { length, form: Form::Praise })
}

fn about(subjects: Vec<Subject>, length: usize) -> Option<Verdict> {
    (!subjects.is_empty()).then_some(Verdict { length, form: Form::About(subjects) })
}

fn pass(before: &[Token], word: &Token, after: &[Token]) -> Option<Verdict> {
    let follows_plural = before.last().is_some_and(|last| last.key().ends_with('s'));
    let is_noun = before.ends("a another one second final first review cleanup")
        || (word.is("pass") && !follows_plural && before.last_few(4).has("a an another"));
    let is_passive = word.is("passed") && before.ends("is are be being was were gets");
    if is_noun || is_passive || before.last().is_some_and(is_none) {
        return None;
    }
    if is_complete(after) {
        return Some(Verdict { length: 1, form: Form::Pass });
    }
    // "Passes all the tests", but not "passes the tests to the runner" or "a passing test".
    let object = after.until((MARKS, "with to as into through"));
    let is_argument = after.skip(object.len()).starts("to as into through");
    let is_adjective = word.is("passing") && !before.ends("is are now");
    let most = if object.starts("all") { Strength::Stated } else { Strength::Implied };
    let subjects = listed(object).into_iter().map(|subject| subject.at_most(most));
    about(subjects.collect(), 1 + object.len()).filter(|_| !is_argument && !is_adjective)
}

fn build(before: &[Token], word: &Token, after: &[Token]) -> Option<Verdict> {
    const WHOLES: &Words = &Words::new(
        "✓ it everything project code crate package workspace app solution module repo library binary and this that",
    );
    let subject = before.trim_end(AUXILIARIES);
    let is_of_project = subject.is_empty() || subject.ends((WHOLES, MARKS));
    // In "builds and runs cleanly" the second verb says more.
    if !is_of_project && after.starts("and") && after.skip(1).starts((RUNNING, VERDICTS)) {
        return None;
    }
    let is_verb = word.is("compiles")
        || (word.is("builds") && is_of_project)
        || (word.is("compile") && before.ends("all both now still `"));
    // "It builds and caches the index" is about the program.
    let is_plain = is_of_project && !(word.is("builds") && after.starts("and"));
    let strength = if is_done_well(after) || is_plain { Strength::Stated } else { Strength::Loose };
    about(vec![doer(before, ClaimKind::Build, strength)], 1)
        .filter(|_| is_done_well(after) || (is_verb && is_last(after)))
}

/// What a verb such as "compiles" is said of, as in "the api package compiles".
fn doer(before: &[Token], kind: ClaimKind, strength: Strength) -> Subject {
    let words = before.since((MARKS, "and")).last_few(3);
    let mut subject = Subject::of_kind(Some(kind), strength);
    subject.passes.terms = nouns::terms(words);
    subject.passes.command = words.last().and_then(nouns::command).map(Into::into);
    subject
}

/// "140 tests, 0 failures", or "the tests ran and none failed".
fn no_failure(before: &[Token], after: &[Token]) -> Option<Verdict> {
    let rest = after.trim_start("a any");
    let own = before.since(VERDICTS);
    let is_result = rest.starts("failed failure failures") && own.has((RUNNING, "#"));
    about(is_result.then(|| nouns::mentioned(own))?, after.len() - rest.len() + 2)
}

/// "No lint errors", or after a subject "no issues".
fn no_problems(after: &[Token]) -> Option<Verdict> {
    let modifiers =
        after.first_few(after.first_few(5).iter().position(|token| token.is(PROBLEMS))?);
    if modifiers.is_empty() {
        return praise(2);
    }
    let subjects = modifiers.chunks(1).filter_map(nouns::subject).map(|mut subject| {
        (subject.strength, subject.passes.is_partial) = (Strength::Stated, modifiers.has("new"));
        subject
    });
    about(subjects.collect(), modifiers.len() + 2).filter(|_| !modifiers.has((MARKS, "longer")))
}

fn is_none(token: &Token) -> bool {
    token.is("no zero") || token.number() == Some(0)
}

fn is_done_well(after: &[Token]) -> bool {
    let has_none =
        after.starts("without") || (after.starts("with") && after.get(1).is_some_and(is_none));
    after.starts("successfully cleanly clean fine green ok")
        || (has_none && after.first_few(4).has(PROBLEMS))
}

fn is_last(after: &[Token]) -> bool {
    after.is_empty() || after.starts((MARKS, "✓ now again and but"))
}

/// Whether a verdict needs none of the words `after` it.
fn is_complete(after: &[Token]) -> bool {
    let Some((next, rest)) = after.split_first() else { return true };
    match next.key() {
        "#" => {
            rest.is_empty()
                || rest.starts((MARKS, "times of consecutive skipped"))
                || rest.first_few(1).fails()
        }
        "in" | "as" if rest.starts("a an") => false,
        word => next.is((MARKS, (FOLLOWERS, QUALIFIERS))) || word.ends_with("ly"),
    }
}
