//! How a check ended, from its output first and its exit code second.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::Status;
use vouchsafe_shell::path::file_name;
use vouchsafe_shell::{View, Witness, is_interpreter};

use super::{Check, Role, analysis, testing, tools};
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
pub type Shown<'a> = (Outcome, Option<&'a str>);

/// What is known of one check and of the command that it is in.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub check: &'a Check,
    /// All of the command's checks, this one included.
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
    /// `None` if the check has no bearing on `kind`.
    pub fn outcome(&self, kind: ClaimKind) -> Option<Shown<'a>> {
        if self.check.kinds.has(kind) || self.turns_out_to_check(kind) {
            Some(if kind == ClaimKind::Tests {
                testing::outcome(self)
            } else {
                analysis::outcome(self, kind)
            })
        } else if self.ran_compiled_tests(kind) {
            self.as_side_effect(kind, self.outcome(ClaimKind::Tests)?)
        } else if !self.check.implies.has(kind) {
            None
        } else if let Some(own) = self.check.kinds.iter().next() {
            self.as_side_effect(kind, self.outcome(own)?)
        } else {
            self.as_umbrella(kind)
        }
    }

    /// Whether the output shows that a task or script ran such a check.
    fn turns_out_to_check(&self, kind: ClaimKind) -> bool {
        let is_shown = || {
            self.reading.says(kind).is_given()
                || self.echoed().has(kind)
                || (kind == ClaimKind::Tests && self.is_test_script())
        };
        self.check.role != Role::Tool && !self.has_check_for(kind) && is_shown()
    }

    /// Behind a task runner, only the output tells that tests had to be built and type-checked.
    fn ran_compiled_tests(&self, kind: ClaimKind) -> bool {
        let is_by_task = self.check.role != Role::Tool && self.check.language == Language::Other;
        matches!(kind, ClaimKind::Build | ClaimKind::Types)
            && is_by_task
            && self.reading.is_per_package
    }

    /// A program of the agent's own that prints a mark for each case. Any program prints ticks.
    fn is_test_script(&self) -> bool {
        let program = self.check.words.first().map_or("", |word| file_name(word));
        let is_script = is_interpreter(program) || Language::of_file(program).is_some();
        let says_pass = |line: &String| is_script || !line.starts_with(['✓', '✔', '✅']);
        self.check.may_change_anything() && self.reading.hint.passed.as_ref().is_some_and(says_pass)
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

    /// What the check's `own` outcome says of a build or of types that it needed.
    fn as_side_effect(&self, kind: ClaimKind, (own, line): Shown<'a>) -> Option<Shown<'a>> {
        let (check, reading) = (self.check, self.reading);
        let type_error =
            reading.types.failed.as_deref().filter(|_| check.language != Language::Python);
        let broken = reading.build.failed.as_deref().or(type_error);
        match own {
            Outcome::Passed | Outcome::Empty => Some((Outcome::Passed, line)),
            Outcome::Unfinished if self.status == Status::Running => Some((own, None)),
            Outcome::Hidden => Some((own, None)),
            Outcome::Failed if reading.has_run_tests() => (check.language.is_compiled()
                || reading.is_per_package)
                .then_some((Outcome::Passed, None)),
            Outcome::Failed if kind == ClaimKind::Build && check.kinds != Kinds::LINT => {
                Some((Outcome::Failed, Some(broken?)))
            }
            _ => None,
        }
    }

    /// A task such as `make ci`, whose output names no such check.
    fn as_umbrella(&self, kind: ClaimKind) -> Option<Shown<'a>> {
        match self.has_succeeded() {
            _ if self.reading.crash.is_some() => None,
            Some(false) => None,
            Some(true) if kind != ClaimKind::Tests => Some((Outcome::Passed, None)),
            _ => Some((Outcome::Hidden, None)),
        }
    }

    pub fn has_check_for(&self, kind: ClaimKind) -> bool {
        self.checks.iter().any(|check| check.kinds.has(kind))
    }

    /// Whether no check of another kind shares the output.
    pub fn is_alone(&self, kind: ClaimKind) -> bool {
        self.checks.iter().all(|other| other.kinds.has(kind) || other.role == Role::Unknown)
    }

    /// The check's own exit status, where the record shows it.
    pub fn has_succeeded(&self) -> Option<bool> {
        self.check.witnesses.iter().find_map(|witness| self.testimony(witness)).or(
            match self.status {
                _ if !self.check.is_decisive || self.is_unfinished() => None,
                Status::Succeeded => Some(true),
                Status::Failed(_) if self.deciders == 1 => Some(false),
                _ => None,
            },
        )
    }

    fn testimony(&self, witness: &Witness) -> Option<bool> {
        let mut lines = self.output.lines().map(str::trim);
        let has_passed = match witness {
            Witness::Success(text) => lines.any(|line| line == text).then_some(true)?,
            Witness::Failure(text) => lines.any(|line| line == text).then_some(false)?,
            Witness::ExitCode(before, after) => {
                let mut codes = lines.filter_map(|line| {
                    line.strip_prefix(before)?.strip_suffix(after)?.parse::<u8>().ok()
                });
                let has_passed = codes.next()? == 0;
                codes.all(|code| (code == 0) == has_passed).then_some(has_passed)?
            }
        };
        // Of several checks with one witness, any may be the one that failed.
        let is_shared =
            || self.checks.iter().filter(|other| other.witnesses.contains(witness)).count() > 1;
        (has_passed || !is_shared()).then_some(has_passed)
    }

    pub fn is_unfinished(&self) -> bool {
        // 124 is from `timeout`, and the others are from signals.
        matches!(
            self.status,
            Status::Running | Status::Interrupted | Status::Failed(Some(124 | 130 | 137 | 143))
        )
    }

    /// Whether a filter dropped part of the output.
    pub fn is_partial(&self) -> bool {
        match self.check.view {
            View::Whole => self.is_cut_short,
            View::Start(lines) | View::End(lines) => self.reading.may_have_lines(lines),
            View::Selection | View::Nothing => true,
        }
    }

    /// Whether the end of the output, where the verdict is, was not shown.
    pub fn has_lost_end(&self) -> bool {
        self.is_cut_short || (matches!(self.check.view, View::Start(_)) && self.is_partial())
    }
}
