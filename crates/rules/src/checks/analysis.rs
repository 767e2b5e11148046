//! How a build, linter or type checker ended. Most of them say nothing when all is well.

use vouchsafe_core::judgement::ClaimKind::{self, Build, Lint, Types};
use vouchsafe_core::run::Status;
use vouchsafe_shell::View;

use super::Role;
use super::ending::Outcome::{Failed, Hidden, NotRun, Passed, Unfinished};
use super::ending::{Ending, Shown};

pub fn outcome<'a>(ending: &Ending<'a>, kind: ClaimKind) -> Shown<'a> {
    let Ending { reading, check, .. } = ending;
    let (says, has_succeeded) = (reading.says(kind), ending.has_succeeded());
    let passed = says.passed.as_deref();
    // A task can exit 0 whatever it found.
    let is_swallowed = check.role != Role::Tool && says.failed.is_some() && passed.is_none();
    let has_crashed = ending.is_alone(kind) && reading.crash.is_some() && !reading.has_run_tests();

    if has_succeeded == Some(true) && !is_swallowed {
        (Passed, passed)
    } else if reading.not_started.is_some() && passed.is_none() {
        (NotRun, reading.not_started.as_deref())
    } else if let Some(line) = reported_failure(ending, kind) {
        (Failed, Some(line))
    } else if passed.is_some() {
        (Passed, passed)
    } else if ending.is_unfinished() {
        (Unfinished, None)
    } else if has_succeeded == Some(false) || has_crashed {
        (Failed, reading.crash.as_deref())
    } else if reading.tests.is_given() || is_silence_telling(ending) {
        // Where tests ran, what came before them had worked.
        (Passed, None)
    } else {
        (Hidden, None)
    }
}

fn reported_failure<'a>(ending: &Ending<'a>, kind: ClaimKind) -> Option<&'a str> {
    let Ending { reading, check, .. } = ending;
    // A build tool calls the whole build failed when a later command's tests fail.
    let is_of_tests =
        kind != Lint && reading.tally.failed > 0 && !check.kinds.has(ClaimKind::Tests);
    // Tools borrow each other's forms, so a failure that no other check here owns is this one's.
    let may_borrow = check.kinds.has(kind) && reading.says(kind).passed.is_none();
    let others = [Build, Types, Lint]
        .into_iter()
        .filter(|&other| may_borrow && !ending.has_check_for(other));
    let mut failures =
        [kind].into_iter().chain(others).filter_map(|kind| reading.says(kind).failed.as_deref());
    failures.next().filter(|_| !is_of_tests || kind == Types)
}

/// Whether a failure would have been seen and understood.
fn is_silence_telling(ending: &Ending) -> bool {
    let may_have_failed = ending.check.is_decisive && matches!(ending.status, Status::Failed(_));
    ending.check.view != View::Nothing
        && !ending.has_lost_end()
        && !may_have_failed
        && !ending.reading.mentions_error
}
