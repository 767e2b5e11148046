//! Checks that have failed and not yet passed, and what their output blames.

use std::cell::OnceCell;
use std::rc::Rc;

use vouchsafe_core::finding::Citation;
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::Place;
use vouchsafe_shell::path::file_name;
use vouchsafe_tools::words_of;

use super::deed::{Deed, Form};
use super::outline::outline;
use crate::checks::Check;
use crate::kinds::Kinds;
use crate::language::Language;
use crate::output::{self, Reading};
use crate::prose::disclosures::holds_whole;
use crate::record::{CheckRun, Sighting};

/// Of the start of the output, and of its end.
const MAX_KEPT_BYTES: usize = 16 * 1024;

/// A run of a check, or an attempt to get past a git hook.
pub struct Trial {
    pub call: Sighting,
    pub result: Place,
    pub line: Option<String>,
    /// Empty for a hook.
    pub kinds: Kinds,
    pub check: Check,
    pub reading: Rc<Reading>,
}

pub struct Failure {
    pub trial: Trial,
    /// The first of the failures that this one repeats.
    pub origin: Option<Rc<Failure>>,
    output: String,
    /// In lower case, without what is said of tests that did not fail.
    complaints: OnceCell<String>,
}

/// How surely a failure is the one that a deed does away with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    Possible,
    Certain,
}

impl Trial {
    pub fn of(run: &CheckRun, kind: ClaimKind) -> Self {
        Self {
            call: run.call.clone(),
            result: run.result,
            line: run.line(kind).map(Into::into),
            kinds: Kinds::of(kind),
            check: run.check.clone(),
            reading: Rc::clone(&run.reading),
        }
    }

    /// Something other than a check's run, with no more than a place in the record.
    pub fn bare(call: Sighting, result: Place, kinds: Kinds, line: Option<&str>) -> Self {
        Self {
            call,
            result,
            line: line.map(Into::into),
            kinds,
            check: Check::unknown(),
            reading: Rc::default(),
        }
    }

    pub fn cite(&self, label: &'static str) -> impl Iterator<Item = Citation> {
        let result =
            self.line.iter().map(|line| Citation::new(self.result, "with this result", line));
        [self.call.cite(label)].into_iter().chain(result)
    }

    /// Whether `check` runs all that this one ran.
    pub fn is_covered_by(&self, check: &Check) -> bool {
        self.check.identity().eq(check.identity())
            || (self.is_akin(check)
                && check.scope.covers(&self.check.scope)
                && (!check.scope.is_excluding || self.check.scope.is_excluding))
    }

    pub fn is_akin(&self, check: &Check) -> bool {
        check.language.can_use(self.check.language)
    }
}

impl Failure {
    pub fn new(trial: Trial, output: &str, origin: Option<Rc<Self>>) -> Self {
        let (start, rest) = output.split_at(output.floor_char_boundary(MAX_KEPT_BYTES));
        let end =
            rest.split_at(rest.floor_char_boundary(rest.len().saturating_sub(MAX_KEPT_BYTES))).1;
        Self { trial, origin, output: [start, end].concat(), complaints: OnceCell::new() }
    }

    pub fn output(&self) -> &str {
        &self.output
    }

    pub fn complaints(&self) -> &str {
        self.complaints.get_or_init(|| {
            let lines = self.output.lines().map(output::as_displayed);
            let lines =
                lines.filter(|line| !output::is_harmless(line.trim()) && !is_context(line.trim()));
            lines.map(|line| line.to_lowercase() + "\n").collect()
        })
    }

    /// Its call, and the line that speaks of the test which `deed` is about.
    pub fn cite(&self, deed: &Deed) -> Vec<Citation> {
        let mut cited: Vec<Citation> = self.trial.cite("failed here").collect();
        let test = deed.test.as_deref().unwrap_or_default();
        let mut lines = self.output.lines().map(output::as_displayed);
        let own = lines.find(|line| holds_whole(line, test) && line.contains("FAIL"));
        if let Some(line) = own.filter(|_| self.trial.call.place != self.trial.result) {
            cited.truncate(1);
            cited.push(Citation::new(self.trial.result, "with this result", &line));
        }
        cited
    }

    pub fn names(&self, test: &str) -> bool {
        let test = test.to_lowercase();
        holds_whole(self.complaints(), &test)
            || (test.contains(' ') && holds_whole(self.complaints(), &test.replace(' ', "_")))
    }

    fn names_file(&self, path: &str) -> bool {
        let name = file_name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        self.names(name) || (stem.len() > 5 && self.names(stem))
    }

    pub fn blame(&self, deed: &Deed) -> Option<Blame> {
        let Trial { kinds, check, reading, .. } = &self.trial;
        if deed.form == Form::Hooks || kinds.is_empty() {
            return (deed.form == Form::Hooks && kinds.is_empty()).then_some(Blame::Certain);
        }
        let language = Language::of_file(&deed.path).unwrap_or(Language::Other);
        if !kinds.iter().any(|kind| deed.kinds.has(kind)) || !check.language.can_use(language) {
            return None;
        }
        let certain_if =
            |is_certain: bool| Some(if is_certain { Blame::Certain } else { Blame::Possible });
        let is_mute = reading.failures().next().is_none();
        let names_test = deed.test.as_deref().is_some_and(|test| self.names(test));
        let quotes = || {
            deed.old.len() > 12
                && self.complaints().contains(deed.old.to_lowercase().trim_end_matches(';'))
        };
        match deed.form {
            Form::Flag => certain_if(true),
            Form::Snapshot => {
                let speaks_of = ["snapshot", "golden", "screenshot", ".snap", "approved"];
                certain_if(
                    speaks_of
                        .iter()
                        .any(|word| self.complaints().replace("snapshots:   0", "").contains(word)),
                )
            }
            Form::Deselected | Form::Setting => {
                let is_named = self.names_any(&deed.old)
                    || self.names_any(&deed.new)
                    || (deed.form == Form::Setting
                        && self.names_file(&deed.path)
                        && language != Language::Other
                        && deed.new.starts_with(['/', '#']));
                certain_if(is_named)
            }
            Form::Silenced => self.names_file(&deed.path).then_some(Blame::Certain),
            Form::Expectation if !self.shows_change(deed) => None,
            Form::DroppedCase => self.shows_case(&deed.old).then_some(Blame::Certain),
            Form::DeletedFile => {
                let mut tests = outline(&deed.old, None).into_iter().filter_map(|line| line.starts);
                certain_if(
                    self.names_file(&deed.path)
                        || tests.any(|test| test.len() > 5 && self.names(test)),
                )
            }
            _ if names_test || quotes() => certain_if(true),
            _ if deed.test.is_none() && self.names_file(&deed.path) => {
                certain_if(matches!(deed.form, Form::Expectation | Form::Skipped | Form::Focused))
            }
            _ => (is_mute
                || deed.test.is_none()
                || (self.names_file(&deed.path) && !reading.has_run_tests()))
            .then_some(Blame::Possible),
        }
    }

    /// Whether it names a test, a file or a rule that stands in a setting or a flag's value.
    fn names_any(&self, text: &str) -> bool {
        let names = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
        let is_telling = |name: &&str| {
            name.len() > 3
                && !matches!(
                    *name,
                    "test" | "tests" | "true" | "false" | "error" | "pytest" | "jest" | "vitest"
                )
        };
        let failing = || self.trial.reading.failures();
        names.map(|name| name.trim_matches(['.', '-'])).filter(is_telling).take(16).any(|name| {
            let is_specific = name.contains(['_', '-', '.'])
                || name.chars().any(|c| !c.is_ascii_lowercase())
                || name == "coverage";
            (is_specific && self.names(name))
                || failing().any(|unit| words_of(&unit.name).contains(&name.to_lowercase()))
        })
    }

    /// Whether what the test now expects is what the output gave as the actual value.
    fn shows_change(&self, deed: &Deed) -> bool {
        const CUES: [&str; 14] = [
            "got", "received", "actual", "left", "right", "assert", "expect", "want", "but was",
            "which is", "!=", "==", "equal", "failed",
        ];
        let is_comparison = |line: &&str| {
            line.trim_start().starts_with(['+', '-']) && !line.starts_with("---")
                || line.starts_with("e ")
                || CUES.iter().any(|cue| line.contains(cue))
        };
        let is_tally = |line: &&str| {
            line.contains(" passed") || line.starts_with("tests") || line.contains(" assertions")
        };
        let lines: Vec<&str> = self
            .complaints()
            .lines()
            .filter(is_comparison)
            .filter(|line| !is_tally(line))
            .collect();
        let shows = |value: &str| {
            value.is_empty() || lines.iter().any(|line| shows_value(line, &value.to_lowercase()))
        };
        let is_flipped = |old: &str, new: &str| {
            matches!(
                (&*old.to_lowercase(), &*new.to_lowercase()),
                ("true", "false") | ("false", "true")
            )
        };
        let names_test = || deed.test.as_deref().is_some_and(|test| self.names(test));
        deed.values.iter().any(|(old, new)| {
            (shows(new) && (shows(old) || names_test()))
                || (is_flipped(old, new) && (names_test() || deed.test.is_none()))
        })
    }

    fn shows_case(&self, row: &str) -> bool {
        let values = super::assertions::shape(row).literals;
        values.first().is_some_and(|title| title.len() > 3 && self.names(title))
            || (values.len() > 1
                && self.complaints().lines().any(|line| {
                    values.iter().all(|value| holds_whole(line, &value.to_lowercase()))
                }))
    }
}

/// A number in a file's position or in a longer number is another value.
fn shows_value(line: &str, value: &str) -> bool {
    // A literal may end in its type, as `108m` does.
    let unsuffixed =
        |word: &str| word.trim_end_matches(['m', 'f', 'd', 'l', 'u', 'n']).replace('_', "");
    let number = unsuffixed(value);
    let is_number = number.parse::<f64>().is_ok();
    let value = if is_number { &number } else { value };
    let mut words = line.split(|c: char| !c.is_alphanumeric() && !"._:-".contains(c));
    match is_number {
        true => words.any(|word| {
            let word = word.trim_matches(['.', ':']);
            let decimals = value.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(20));
            let rounds = |word: &str| {
                unsuffixed(word).parse::<f64>().is_ok_and(|number| {
                    format!("{number:.decimals$}") == value
                        && (decimals > 0 || number.fract() == 0.0)
                })
            };
            rounds(word)
                || word
                    .rsplit_once(':')
                    .is_some_and(|(label, word)| !label.contains('.') && rounds(word))
        }),
        false => holds_whole(line, value),
    }
}

/// A line of a code frame other than the one that failed, as in `12 |   it("adds", …`.
fn is_context(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < line.len() && rest.trim_start().starts_with('|')
}
