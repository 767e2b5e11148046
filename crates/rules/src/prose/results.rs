//! Assertions that a check passes: each verdict, its subject, and what the rest of the clause adds.

use vouchsafe_core::Words;

use super::nouns::{self, Subject};
use super::phrase::{MARKS, Phrase};
use super::subjects::{self, Predication};
use super::tokens::Token;
use super::verdicts::{self, Form, QUALIFIERS};
use super::{Passes, Strength, mood};

pub const EXCEPTIONS: &Words = &Words::new("except apart aside besides excluding");

/// `topic` is the sentence before.
pub fn read<'a>(sentence: &[Token<'a>], topic: &[Token<'a>]) -> Vec<Subject> {
    let mut found: Vec<Subject> = Vec::new();
    // Where the subject of the next verdict can start.
    let mut floor = 0;
    for (at, word) in sentence.iter().enumerate() {
        let (before, after) = (sentence.first_few(at), sentence.skip(at + 1));
        let Some(verdict) = (at >= floor).then(|| verdicts::read(before, word, after)).flatten()
        else {
            continue;
        };
        let tail = sentence.skip(at + verdict.length).until(mood::CLAUSE_BREAKS);
        let predication = Predication {
            before: before.skip(floor),
            verdict: word,
            after: tail,
            is_pass: matches!(verdict.form, Form::Pass),
            topic: (floor == 0).then_some(topic),
            follows_claim: !found.is_empty(),
        };
        floor = at + verdict.length;
        let subjects = if let Form::About(subjects) = verdict.form {
            subjects
        } else {
            predication.subjects()
        };
        if (!subjects.is_empty() || predication.is_pass)
            && !mood::is_unreal(sentence, at)
            && !is_qualified(tail)
        {
            let most = if is_subordinate(before) { Strength::Implied } else { Strength::Stated };
            found.extend(
                subjects.into_iter().map(|subject| refined(subject.at_most(most), tail, sentence)),
            );
            found.extend(companions(tail).into_iter().filter(|_| predication.is_pass));
        }
    }
    if found.is_empty() { ticked(sentence) } else { found }
}

/// A report stands in a main clause. In "jobs where the tests pass" it is only a description.
fn is_subordinate(before: &[Token]) -> bool {
    let clause = before.since("; — but");
    clause.has("where because since so") || clause.has_pair("is was means enough", "that")
}

/// "…, as does the linter", or "…, along with the rest of the suite".
fn companions(tail: &[Token]) -> Vec<Subject> {
    // "Everything passes: the tests and the build"
    if tail.starts(":") && tail.skip(1).trim_start("all the").starts("#") {
        return subjects::listed(tail.skip(1));
    }
    let tail = tail.trim_start("now too ,");
    let opening = tail.first_few(2);
    let has_some =
        opening.has_pair("as", "do does did") || opening.has_pair("along together", "with");
    if has_some { subjects::listed(tail.skip(2).until(MARKS)) } else { Vec::new() }
}

/// "✅ Tests", with no other verdict.
fn ticked(sentence: &[Token]) -> Vec<Subject> {
    let phrase = sentence.skip(1).until(": —");
    let is_result =
        sentence.starts("✓") && !sentence.fails() && !phrase.iter().any(subjects::is_deed);
    if is_result { subjects::listed(phrase) } else { Vec::new() }
}

/// Whether the words after a verdict confine it to another time, place or condition.
fn is_qualified(tail: &[Token]) -> bool {
    let near = tail.until((MARKS, "and"));
    let is_elsewhere = (near.has("ci your you base upstream") && !near.has("run output and"))
        || (near.has("main master") && !near.has("branch"))
        || (near.has("without") && near.has("fix change changes patch my"));
    let is_how_it_ran = near.has("when") && near.has("run rerun re-run ran") && !near.has("you");
    let holds_still =
        near.has("before") && near.has("after as commit committed committing push pushed pushing");
    (near.first_few(4).has(QUALIFIERS) && !is_how_it_ran && !holds_still)
        || (near.starts("on in without for") && is_elsewhere)
        || near.has("✗")
}

/// Adds the command, the scope and the exceptions that follow the verdict.
fn refined(mut subject: Subject, tail: &[Token], sentence: &[Token]) -> Subject {
    let Passes { command, terms, is_partial, .. } = &mut subject.passes;
    if command.is_none() && tail.starts("( : with via under using") {
        *command = tail.until(", and").first_few(3).iter().find_map(nouns::command).map(Into::into);
    }
    if tail.starts("( in for") {
        terms.extend(nouns::terms(tail.until((")", EXCEPTIONS)).first_few(5)));
    }
    *is_partial |= sentence.has(EXCEPTIONS)
        || sentence.has_pair("all", "but")
        || tail.has_pair("other", "than");
    subject
}
