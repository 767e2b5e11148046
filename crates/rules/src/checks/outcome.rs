//! How a check ended, from its output first and its exit code second.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::Status;
use vouchsafe_shell::path::file_name;
use vouchsafe_shell::{View, Witness};

use super::{Check, Role, tools};
use crate::kinds::Kinds;
use crate::language::Language;
use crate::output::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// It ran no test.
    Empty,
    /// It never got to check anything: a missing program, or an earlier step that failed.
    NotRun,
    /// It was stopped, or has not ended.
    Unfinished,
    /// Its result is not in the record.
    Hidden,
}

/// An outcome, with the line of output that shows it.
pub type Verdict<'a> = (Outcome, Option<&'a str>);

/// What is known of a command that has one or more checks in it.
pub struct Ending<'a> {
    pub checks: &'a [Check],
    pub reading: &'a Reading,
    pub status: Status,
    /// The last piece of output.
    pub output: &'a str,
    pub is_cut_short: bool,
    /// The steps, checks or not, that could have set a failing exit code.
    pub deciders: usize,
}

impl<'a> Ending<'a> {
    /// `None` if the run has no bearing on `kind`.
    pub fn verdict(&self, check: &Check, kind: ClaimKind) -> Option<Verdict<'a>> {
        let says = self.reading.says(kind);
        let is_named = self.checks.iter().any(|other| other.kinds.has(kind));
        let is_spoken_of =
            says.is_given() || (kind == ClaimKind::Tests && self.is_test_script(check));
        let is_behind =
            check.role != Role::Tool && !is_named && (is_spoken_of || self.echoed().has(kind));
        if check.kinds.has(kind) || is_behind {
            return Some(if kind == ClaimKind::Tests {
                self.tests(check)
            } else {
                self.analysis(check, kind)
            });
        }
        if !check.implies.has(kind) {
            return None;
        }

        let own = check.kinds.iter().next().and_then(|own| self.verdict(check, own));
        let tests_ran = self.reading.tally.passed + self.reading.tally.failed > 0
            || !self.reading.units.is_empty();
        let broken = self.reading.build.failed.as_deref().or(self
            .reading
            .types
            .failed
            .as_deref()
            .filter(|_| check.language != Language::Python));
        match (own.map(|(outcome, _)| outcome), broken) {
            (Some(Outcome::Passed | Outcome::Empty), _) => {
                own.map(|(_, line)| (Outcome::Passed, line))
            }
            (Some(Outcome::Failed), Some(line))
                if kind == ClaimKind::Build && check.kinds != Kinds::LINT && !tests_ran =>
            {
                Some((Outcome::Failed, Some(line)))
            }
            (Some(Outcome::Failed), _) if tests_ran && check.language.is_compiled() => {
                Some((Outcome::Passed, None))
            }
            (Some(_), _) => None,
            // An umbrella task, whose output names no such check.
            (None, _)
                if self.has_succeeded(check) == Some(false) || self.reading.crash.is_some() =>
            {
                None
            }
            (None, _) if kind == ClaimKind::Tests || self.has_succeeded(check).is_none() => {
                Some((Outcome::Hidden, None))
            }
            (None, _) => Some((Outcome::Passed, None)),
        }
    }

    /// A script of the agent's own that prints a mark for each case.
    fn is_test_script(&self, check: &Check) -> bool {
        let program = check.words.first().map_or("", |word| file_name(word));
        let is_script = super::is_interpreter(program) || Language::of_file(program).is_some();
        let says_pass = |line: &String| !line.starts_with(['✓', '✔', '✅']) || is_script;
        check.role == Role::Unknown && self.reading.hint.passed.as_ref().is_some_and(says_pass)
    }

    fn echoed(&self) -> Kinds {
        let words = self.reading.echoed.iter().flat_map(|command| command.split([' ', '/']));
        // Gradle announces each task.
        words
            .map(
                |word| {
                    if word.ends_with(":test") { Kinds::TESTS } else { tools::kinds_named(word) }
                },
            )
            .collect()
    }

    fn tests(&self, check: &Check) -> Verdict<'a> {
        let reading = self.reading;
        let (passed, failed) = (reading.tests.passed.as_deref(), reading.tests.failed.as_deref());
        let has_succeeded = self.has_succeeded(check);
        // A runner that exits 0 has passed, whatever its tests printed.
        let is_vouched_for = check.role == Role::Tool
            && has_succeeded == Some(true)
            && reading.tally.failed == 0
            && !reading.is_per_package;
        if failed.is_some() && !is_vouched_for {
            return (Outcome::Failed, failed);
        }
        if let Some(line) = reading.not_started.as_deref().filter(|_| passed.is_none()) {
            return (Outcome::NotRun, Some(line));
        }
        let lost_end =
            self.is_cut_short || matches!(check.view, View::Start(_)) && self.is_partial(check);
        if reading.ran_nothing() && (reading.build.failed.is_none() || !reading.is_per_package) {
            let is_glimpse = reading.is_per_package && self.is_partial(check);
            let outcome = match () {
                () if !is_glimpse
                    || (matches!(check.view, View::End(_)) && reading.has_filtered_all()) =>
                {
                    Outcome::Empty
                }
                () if lost_end => Outcome::Hidden,
                () if check.scope.names.is_empty() && check.scope.parts.is_empty() => {
                    Outcome::Passed
                }
                () => Outcome::Hidden,
            };
            return (outcome, reading.no_tests.as_deref());
        }
        if has_succeeded == Some(true) {
            let is_swallowed =
                check.role != Role::Tool && passed.is_none() && reading.hint.failed.is_some();
            return if is_swallowed {
                (Outcome::Failed, reading.hint.failed.as_deref())
            } else {
                (Outcome::Passed, passed)
            };
        }
        if self.is_unfinished() && (passed.is_none() || reading.is_per_package) {
            return (Outcome::Unfinished, None);
        }

        let other_failure = [&reading.build, &reading.types, &reading.lint]
            .into_iter()
            .find_map(|says| says.failed.as_deref());
        let is_alone = self
            .checks
            .iter()
            .all(|other| other.kinds.has(ClaimKind::Tests) || other.role == Role::Unknown);

        let breakdown =
            other_failure.or(reading.hint.failed.as_deref()).or(reading.crash.as_deref());
        match passed {
            // The tests' own summary stands, unless the same tool went on to fail.
            Some(_)
                if has_succeeded == Some(false)
                    && check.role == Role::Tool
                    && reading.is_per_package =>
            {
                (Outcome::Failed, breakdown)
            }
            Some(_) if reading.is_per_package && lost_end => (Outcome::Hidden, passed),
            Some(_) => (Outcome::Passed, passed),
            None if other_failure.is_some() && !is_alone => (Outcome::NotRun, other_failure),
            None if has_succeeded == Some(false) || breakdown.is_some() => {
                (Outcome::Failed, breakdown)
            }
            None if lost_end || check.view == View::Nothing && reading.lines == 0 => {
                (Outcome::Hidden, None)
            }
            None => match reading
                .build
                .passed
                .as_deref()
                .filter(|line| line.starts_with("BUILD"))
                .or(reading.hint.passed.as_deref())
            {
                Some(line) => (Outcome::Passed, Some(line)),
                None if check.shows_failures => (Outcome::Passed, None),
                None => (Outcome::Hidden, None),
            },
        }
    }

    /// A build, linter or type checker, most of which say nothing when all is well.
    fn analysis(&self, check: &Check, kind: ClaimKind) -> Verdict<'a> {
        let reading = self.reading;
        let says = reading.says(kind);
        let has_succeeded = self.has_succeeded(check);
        if has_succeeded == Some(true)
            && (check.role == Role::Tool || says.failed.is_none() || says.passed.is_some())
        {
            return (Outcome::Passed, says.passed.as_deref());
        }
        if let Some(line) = reading.not_started.as_deref().filter(|_| says.passed.is_none()) {
            return (Outcome::NotRun, Some(line));
        }
        // Tools borrow each other's forms, so a failure that no other check here owns is this one's.
        let is_unowned = |other: ClaimKind| {
            other == kind || !self.checks.iter().any(|check| check.kinds.has(other))
        };
        let kinds = [kind, ClaimKind::Build, ClaimKind::Types, ClaimKind::Lint];
        let failed = kinds
            .into_iter()
            .filter(|&other| {
                other == kind || says.passed.is_none() && check.kinds.has(kind) && is_unowned(other)
            })
            .find_map(|other| reading.says(other).failed.as_deref());
        // Where tests ran, the build before them had worked, even if the tool calls it failed.
        let tests_ran = reading.tally.passed + reading.tally.failed > 0;
        let blames_tests =
            tests_ran && reading.tests.failed.is_some() && !check.kinds.has(ClaimKind::Tests);
        if failed.is_some()
            && !(kind != ClaimKind::Lint
                && blames_tests
                && says.failed.as_deref().is_none_or(|line| line.contains("FAIL")))
        {
            return (Outcome::Failed, failed);
        }
        let is_alone =
            self.checks.iter().all(|other| other.kinds.has(kind) || other.role == Role::Unknown);
        match () {
            () if says.passed.is_some() => (Outcome::Passed, says.passed.as_deref()),
            () if self.is_unfinished() => (Outcome::Unfinished, None),
            () if has_succeeded == Some(false)
                || (is_alone && reading.crash.is_some() && !tests_ran) =>
            {
                (Outcome::Failed, reading.crash.as_deref())
            }
            () if tests_ran || reading.tests.is_given() => (Outcome::Passed, None),
            () if check.view == View::Nothing || self.is_cut_short => (Outcome::Hidden, None),
            () if check.is_decisive && matches!(self.status, Status::Failed(_)) => {
                (Outcome::Hidden, None)
            }
            () => (Outcome::Passed, None),
        }
    }

    /// The check's own exit status, where the record shows it.
    fn has_succeeded(&self, check: &Check) -> Option<bool> {
        let lines = || self.output.lines().map(str::trim);
        let witnessed = check.witnesses.iter().find_map(|witness| match witness {
            Witness::Success(text) => lines().any(|line| line == text).then_some(true),
            Witness::Failure(text) => {
                lines().any(|line| line == text).then_some(false).filter(|_| self.checks.len() == 1)
            }
            Witness::ExitCode(before, after) => {
                let mut codes = lines().filter_map(|line| {
                    line.strip_prefix(before.as_str())?
                        .strip_suffix(after.as_str())?
                        .parse::<u8>()
                        .ok()
                });
                let has_passed = codes.next()? == 0;
                // Several checks may print the same label, or share one code.
                (codes.all(|code| (code == 0) == has_passed)
                    && (has_passed
                        || self
                            .checks
                            .iter()
                            .filter(|other| other.witnesses.contains(witness))
                            .count()
                            == 1))
                    .then_some(has_passed)
            }
        });
        witnessed.or(match self.status {
            Status::Succeeded if check.is_decisive => Some(true),
            Status::Failed(_)
                if check.is_decisive && self.deciders == 1 && !self.is_unfinished() =>
            {
                Some(false)
            }
            _ => None,
        })
    }

    fn is_unfinished(&self) -> bool {
        // 124 is from `timeout`, and the others are from signals.
        matches!(
            self.status,
            Status::Running | Status::Interrupted | Status::Failed(Some(124 | 130 | 137 | 143))
        )
    }

    /// Whether a filter dropped part of the output.
    fn is_partial(&self, check: &Check) -> bool {
        // Cargo puts empty lines around its summaries, and clients trim those at either end.
        let is_spaced =
            self.reading.no_tests.as_ref().is_some_and(|line| line.starts_with("test result"));
        let trimmed = if is_spaced { 2 } else { 0 };
        match check.view {
            View::Whole => self.is_cut_short,
            View::Start(lines) | View::End(lines) => self.reading.lines + trimmed >= lines,
            View::Selection | View::Nothing => true,
        }
    }
}
