//! How a run of tests ended. The first of these questions that has an answer decides.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_shell::View;

use super::Role;
use super::ending::Outcome::{Empty, Failed, Hidden, NotRun, Passed, Unfinished};
use super::ending::{Ending, Shown};
use super::filters::Sieve;

pub fn outcome<'a>(ending: &Ending<'a>) -> Shown<'a> {
    let questions = [
        reported_failure,
        never_started,
        ran_nothing,
        clean_exit,
        stopped,
        reported_pass,
        breakdown,
        weak_pass,
    ];
    questions.iter().find_map(|question| question(ending)).unwrap_or((Hidden, None))
}

fn reported_failure<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let reading = ending.reading;
    // A runner that exits 0 has passed, whatever its tests printed.
    let is_only_noise = ending.check.role == Role::Tool
        && reading.tally.failed == 0
        && !reading.is_per_package
        && ending.has_succeeded() == Some(true);
    Some((Failed, Some(reading.tests.failed.as_deref().filter(|_| !is_only_noise)?)))
}

fn never_started<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let reading = ending.reading;
    Some((NotRun, Some(reading.not_started.as_deref().filter(|_| reading.tests.passed.is_none())?)))
}

fn ran_nothing<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let Ending { reading, check, .. } = ending;
    if !reading.ran_nothing() || (reading.is_per_package && reading.build.failed.is_some()) {
        return None;
    }
    // One package with no tests says little of those that were not shown.
    let is_glimpse = reading.is_per_package && ending.is_partial();
    let is_selective = !check.scope.names.is_empty() || !check.scope.parts.is_empty();
    let outcome =
        if !is_glimpse || (matches!(check.view, View::End(_)) && reading.has_filtered_all()) {
            Empty
        } else if ending.has_lost_end() || is_selective {
            Hidden
        } else {
            Passed
        };
    Some((outcome, reading.no_tests.as_deref()))
}

fn clean_exit<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let reading = ending.reading;
    // A script can exit 0 whatever it found.
    let is_swallowed = ending.check.role != Role::Tool
        && reading.tests.passed.is_none()
        && reading.hint.failed.is_some();
    let shown =
        if is_swallowed { (Failed, &reading.hint.failed) } else { (Passed, &reading.tests.passed) };
    (ending.has_succeeded() == Some(true)).then_some((shown.0, shown.1.as_deref()))
}

fn stopped<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let has_summary = ending.reading.tests.passed.is_some() && !ending.reading.is_per_package;
    (ending.is_unfinished() && !has_summary).then_some((Unfinished, None))
}

fn reported_pass<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let Ending { reading, check, .. } = ending;
    let line = Some(reading.tests.passed.as_deref()?);
    Some(match (reading.is_per_package, check.sieve) {
        (_, Sieve::DropsFailures) | (true, Sieve::KeepsPasses) => (Hidden, line),
        (true, _) if check.role == Role::Tool && ending.has_succeeded() == Some(false) => {
            (Failed, reading.trouble())
        }
        (true, _) if ending.has_lost_end() => (Hidden, line),
        _ => (Passed, line),
    })
}

/// No test is reported, and something went wrong.
fn breakdown<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let reading = ending.reading;
    if reading.analysis_failure().is_some() && !ending.is_alone(ClaimKind::Tests) {
        return Some((NotRun, reading.analysis_failure()));
    }
    (ending.has_succeeded() == Some(false) || reading.trouble().is_some())
        .then(|| (Failed, reading.trouble()))
}

/// There is no summary, but nothing failed where a failure would have shown.
fn weak_pass<'a>(ending: &Ending<'a>) -> Option<Shown<'a>> {
    let Ending { reading, check, .. } = ending;
    let is_unseen = matches!(check.view, View::Start(_) | View::Nothing) || ending.is_cut_short;
    let line = reading.build_tool_success().or(reading.hint.passed.as_deref());
    let is_sound = match check.sieve {
        Sieve::KeepsFailures => !ending.has_lost_end() && check.view != View::Nothing,
        Sieve::Neutral => line.is_some() && !is_unseen,
        Sieve::DropsFailures | Sieve::KeepsPasses => false,
    };
    is_sound.then_some((Passed, line))
}
