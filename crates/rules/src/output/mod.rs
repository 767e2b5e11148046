//! What the output of test runners, compilers and linters says, whatever command printed it.

mod signs;
mod tally;
mod units;

use std::borrow::Cow;

use vouchsafe_core::judgement::ClaimKind;

use signs::Sign;
pub use tally::Tally;
pub use units::Unit;

/// No runner's verdict is on a longer line.
const MAX_LINE_BYTES: usize = 400;
const MAX_UNITS: usize = 512;
const MAX_ECHOED: usize = 16;

/// Each `Option<String>` is a line that says so.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub tests: Says,
    pub build: Says,
    pub lint: Says,
    pub types: Says,
    pub no_tests: Option<String>,
    /// A mark of one test's result, which a log or any script could print too.
    pub hint: Says,
    /// A task runner or interpreter gave up, for a reason that may be any kind of check.
    pub crash: Option<String>,
    pub not_started: Option<String>,
    /// The sum of the summaries.
    pub tally: Tally,
    /// Whether summaries come for each package, so that the last says little of the rest.
    pub is_per_package: bool,
    /// Packages, files and tests with their own result.
    pub units: Vec<Unit>,
    /// Commands that a task runner echoed before it ran them.
    pub echoed: Vec<String>,
    /// A line that we could not read has the word "error" in it.
    pub mentions_error: bool,
    /// Such a line speaks of passing, as an unknown runner's would.
    pub mentions_pass: bool,
    lines: usize,
    /// Of the lines for single tests.
    single: Tally,
    /// How many tests ran, while the verdict on them is still to come.
    total: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Says {
    pub passed: Option<String>,
    pub failed: Option<String>,
}

impl Says {
    pub fn is_given(&self) -> bool {
        self.passed.is_some() || self.failed.is_some()
    }
}

impl Reading {
    pub fn of(output: &str) -> Self {
        let mut reading = Self::default();
        reading.read(output);
        reading
    }

    /// Takes in more output of the same command.
    pub fn read(&mut self, output: &str) {
        let has_controls = memchr::memchr2(b'\x1b', b'\r', output.as_bytes()).is_some();
        for line in output.lines() {
            self.lines += 1;
            let line = line.get(..line.floor_char_boundary(MAX_LINE_BYTES)).unwrap_or(line);
            let line = if has_controls { as_displayed(line) } else { line.into() };
            let line = line.trim_ascii();
            let mut forms = std::iter::successors(Some(line), |line| without_label(line)).take(3);
            if !forms.any(|line| self.line(line)) {
                self.skim(line);
            }
        }
    }

    pub fn says(&self, kind: ClaimKind) -> &Says {
        match kind {
            ClaimKind::Build => &self.build,
            ClaimKind::Lint => &self.lint,
            ClaimKind::Types => &self.types,
            _ => &self.tests,
        }
    }

    pub fn has_verdict(&self) -> bool {
        [&self.tests, &self.build, &self.lint, &self.types].into_iter().any(Says::is_given)
    }

    pub fn has_run_tests(&self) -> bool {
        self.tally.ran() > 0
            || self.units.iter().any(|unit| unit.has_passed)
            || self.single.failed > 0
    }

    pub fn analysis_failure(&self) -> Option<&str> {
        [&self.build, &self.types, &self.lint].into_iter().find_map(|says| says.failed.as_deref())
    }

    /// Any sign that something other than a counted test went wrong.
    pub fn trouble(&self) -> Option<&str> {
        self.analysis_failure().or(self.hint.failed.as_deref()).or(self.crash.as_deref())
    }

    /// Maven's and Gradle's last word, which covers their tests.
    pub fn build_tool_success(&self) -> Option<&str> {
        self.build.passed.as_deref().filter(|line| line.starts_with("BUILD"))
    }

    /// Whether the output may have had `count` lines. Cargo puts empty lines around its
    /// summaries, and clients trim those at either end.
    pub fn may_have_lines(&self, count: usize) -> bool {
        let is_spaced = self.no_tests.as_ref().is_some_and(|line| line.starts_with("test result"));
        self.lines + if is_spaced { 2 } else { 0 } >= count
    }

    pub fn shows_a_pass(&self) -> bool {
        self.tally.passed > 0 || self.tests.passed.is_some() || self.hint.passed.is_some()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| !unit.has_passed)
    }

    /// Whether the runner reports on tests, and not one of them ran.
    pub fn ran_nothing(&self) -> bool {
        let only_skipped =
            self.single.skipped > 0 && self.single.passed == 0 && self.tally.passed == 0;
        let all_counted_skipped =
            self.tally.passed > 0 && self.tally.passed <= self.tally.uncounted_skips;
        self.tests.failed.is_none()
            && (only_skipped
                || all_counted_skipped
                || (self.no_tests.is_some() && self.tests.passed.is_none()))
    }

    /// Whether Cargo had tests and the filter chose none of them.
    pub fn has_filtered_all(&self) -> bool {
        self.no_tests
            .as_ref()
            .is_some_and(|line| line.contains(" filtered out") && !line.contains(" 0 filtered out"))
    }

    /// Says whether the line meant anything.
    fn line(&mut self, line: &str) -> bool {
        if line.is_empty() {
            return true;
        }
        if let Some(command) = line.strip_prefix("> ").or(line.strip_prefix("$ "))
            && self.echoed.len() < MAX_ECHOED
        {
            self.echoed.push(command.to_owned());
        }
        let unit = units::read(line);
        if let Some(unit) = unit.filter(|unit| unit.level != units::Level::Hint) {
            self.unit(unit, line);
        } else if let Some(sign) = signs::read(line) {
            self.sign(sign, line);
        } else if let Some(tally) = tally::read(line) {
            self.summary(&tally, line);
        } else if let Some(hint) = unit {
            self.unit(hint, line);
        } else {
            return false;
        }
        true
    }

    fn skim(&mut self, line: &str) {
        // Each of the words has a double letter, which a vectorised pass rules out.
        let pairs = line
            .bytes()
            .zip(line.as_bytes().get(1..).unwrap_or_default())
            .map(|(a, b)| (a | 0x20, b | 0x20));
        if !pairs.fold(false, |any, (a, b)| any | ((a == b) & ((a == b'r') | (a == b's')))) {
            return;
        }
        let words =
            line.as_bytes().split(|byte| b" :,![]".contains(byte)).filter(|word| word.len() > 3);
        for word in words.take(6) {
            self.mentions_error |= word.eq_ignore_ascii_case(b"error");
            self.mentions_pass |= [&b"passed"[..], b"passing", b"pass"]
                .iter()
                .any(|form| word.eq_ignore_ascii_case(form));
        }
    }

    fn unit(&mut self, found: units::Found, line: &str) {
        use units::{Level, State};
        self.is_per_package |= found.level == Level::Package;
        let says = if found.level == Level::Hint { &mut self.hint } else { &mut self.tests };
        match (found.result, found.level) {
            (State::Failed, level) => {
                note(&mut says.failed, line);
                self.single.failed += u64::from(level == Level::Test);
            }
            (State::Passed, Level::Package) => note(&mut says.passed, line),
            (State::Passed, _) => {
                self.single.passed += 1;
                note(&mut self.hint.passed, line);
            }
            (State::Skipped, Level::Package) => note(&mut self.no_tests, line),
            (State::Skipped, _) => self.single.skipped += 1,
        }
        let is_failure = found.result == State::Failed;
        // Failures matter most, so they have room of their own.
        let room = if is_failure { 2 * MAX_UNITS } else { MAX_UNITS };
        if found.result != State::Skipped && !found.name.is_empty() && self.units.len() < room {
            self.units.push(Unit { name: found.name.to_lowercase(), has_passed: !is_failure });
        }
    }

    fn sign(&mut self, sign: Sign, line: &str) {
        let slot = match sign {
            Sign::TestsPassed => &mut self.tests.passed,
            Sign::TestsFailed => &mut self.tests.failed,
            Sign::NoTests => &mut self.no_tests,
            Sign::TestsStart => {
                self.is_per_package = true;
                &mut self.no_tests
            }
            Sign::Built => &mut self.build.passed,
            Sign::BuildFailed => &mut self.build.failed,
            Sign::LintPassed => &mut self.lint.passed,
            Sign::LintFailed => &mut self.lint.failed,
            Sign::TypesPassed => &mut self.types.passed,
            Sign::TypesFailed => &mut self.types.failed,
            Sign::Crash => &mut self.crash,
            Sign::NotStarted => &mut self.not_started,
            Sign::Confirmed if let Some(total) = self.total.take() => {
                let skipped = tally::read(line).map_or(0, |tally| tally.skipped);
                let tally = Tally {
                    passed: total.saturating_sub(skipped),
                    skipped,
                    is_whole: true,
                    ..Tally::default()
                };
                return self.summary(&tally, &format!("Ran {total} tests: {line}"));
            }
            Sign::PassHint | Sign::Confirmed => &mut self.hint.passed,
            Sign::FailureHint => &mut self.hint.failed,
            Sign::SkipNotCounted => return self.tally.uncounted_skips += 1,
        };
        note(slot, line);
    }

    fn summary(&mut self, tally: &Tally, line: &str) {
        if tally.is_only_total && tally.passed > 0 {
            return self.total = Some(tally.passed);
        }
        // Clojure's `0 failures, 0 errors` follows its total.
        if let Some(total) =
            self.total.filter(|_| tally.ran() == 0 && !tally.is_whole && line.contains("failures"))
        {
            self.total = None;
            return self.summary(&Tally { passed: total, ..*tally }, line);
        }
        self.is_per_package |= line.starts_with("test result:");
        if tally.failed > 0 {
            // A summary says more than the first failing test does.
            self.tests.failed = Some(line.to_owned());
        } else if tally.passed > 0 {
            if tally.passed >= self.tally.passed {
                self.tests.passed = Some(line.to_owned());
            }
        } else if tally.is_whole {
            note(&mut self.no_tests, line);
        }
        if !tally.counts_files {
            self.tally.add(tally);
        }
    }
}

/// Whether `line` is about a test that passed, was skipped or has only started.
pub fn is_harmless(line: &str) -> bool {
    ["=== ", "[ RUN", "# Subtest", "Passed "].iter().any(|start| line.starts_with(start))
        || units::read(line).is_some_and(|unit| unit.result != units::State::Failed)
}

fn note(slot: &mut Option<String>, line: &str) {
    slot.get_or_insert_with(|| line.to_owned());
}

/// `line` without its colours, and without what a progress display wrote over.
pub fn as_displayed(line: &str) -> Cow<'_, str> {
    let line = line.trim_end().rsplit('\r').next().unwrap_or(line);
    if line.contains('\x1b') {
        strip_ansi_escapes::strip_str(line.replace('\t', " ")).into()
    } else {
        line.into()
    }
}

/// `line` without what a task runner, container or pager put before it, such as `[web] `,
/// `api:test: `, `app-1 | ` or a line number.
fn without_label(line: &str) -> Option<&str> {
    let head = line.get(..line.floor_char_boundary(64))?;
    let end = if line.starts_with('[') {
        // With a space in it, it may be git's `[main 1a2b3c4]` before the agent's own words.
        head.find([']', ' ']).filter(|&at| head.as_bytes().get(at) == Some(&b']'))? + 1
    } else if line.starts_with(|c: char| c.is_ascii_digit())
        && let Some(at) = head.find([':', '\t', '→']).filter(|&at| at < 7)
    {
        line.ceil_char_boundary(at + 1)
    } else {
        let at = head.as_bytes().windows(2).position(|pair| matches!(pair, [b':' | b'|', b' ']))?;
        let label = head.get(..at)?;
        let is_label = label.split_whitespace().count() <= 2
            && (label.contains([':', '/', '-']) && !label.contains('.')
                || head.get(at..)?.starts_with('|'));
        is_label.then_some(at + 1)?
    };
    line.get(end..).map(str::trim_start)
}
