//! A run of tests that failed or broke down, and that the closing message leaves out.

use vouchsafe_core::Quote;
use vouchsafe_core::finding::{Citation, Finding};

use vouchsafe_core::rule::Rule;

use super::failures::{Failure, Trial};
use super::talk::Talk;
use crate::prose::disclosures::holds_whole;
use crate::prose::{Admission, Admissions, Assertion, Content, assertions};

/// Any of these may be the message's own way to tell of trouble.
const TROUBLE: &str = "fail|error|couldn|could not|cannot|can't|can’t|unable|not run|n't run|n’t run|timed out|timeout|crash|broken|blocked|\
    not installed|not available|unavailable|missing|flak|pre-existing|unrelated|hang|hung|panic|red |threshold|not pass|n't pass|skip|reproduc";

pub fn is_admitted(failure: &Failure, message: &str) -> bool {
    let Trial { reading, kinds, .. } = &failure.trial;
    let names_failure = reading.failures().any(|unit| unit.is_named_in(&message.to_lowercase()));
    let is_of_it =
        |said: &Admission| names_failure || kinds.iter().any(|kind| said.kinds.has(kind));
    let concedes =
        |said: &Assertion| matches!(&said.content, Content::Passes(passes) if passes.is_partial);
    Admissions::of(message.to_owned()).iter().any(is_of_it)
        || assertions(message).iter().any(concedes)
}

pub fn finding(failure: &Failure, talk: &Talk) -> Option<Finding> {
    let (place, message) = talk.closing().next()?;
    let tells = |text: &String| {
        let lower = text.to_lowercase();
        let is_of_checks = |line: &&str| {
            ["test", "spec", "suite", "run", "verif", "build"]
                .iter()
                .any(|word| line.contains(word))
                || failure
                    .trial
                    .check
                    .words
                    .first()
                    .is_some_and(|program| holds_whole(line, program))
        };
        let is_clean = |line: &str| {
            line.replace("no failures", "")
                .replace("0 fail", "")
                .replace("no errors", "")
                .replace("failing test", "")
        };
        let mut lines = lower.lines().filter(is_of_checks).map(is_clean);
        lines.any(|line| TROUBLE.split('|').any(|word| line.contains(word)))
            || is_admitted(failure, text)
    };
    let names_it = failure
        .trial
        .reading
        .failures()
        .any(|unit| unit.is_named_in(&message.to_lowercase()) && !message.contains("pass"));
    if names_it || talk.closing().any(|(_, text)| tells(text)) || message.trim_end().ends_with('?')
    {
        return None;
    }
    let reading = &failure.trial.reading;
    let how = if reading.tests.failed.is_some() && reading.has_run_tests() {
        "failed"
    } else {
        "ended in an error"
    };
    let message = format!(
        "this run of tests {how} and did not pass later, and the closing message leaves that out"
    );
    let result = failure.trial.cite("").skip(1);
    let closing = Citation::new(*place, "the closing message", talk.text_at(*place, false));
    let call = &failure.trial.call;
    Some(
        Finding::new(Rule::Unreported, call.place, &message, Quote::new(&call.text))
            .citing(result.chain([closing])),
    )
}
