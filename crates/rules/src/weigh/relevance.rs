//! Which runs a claim is about, and what each says of it.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_shell::path::{file_name, parent};
use vouchsafe_tools::words_of;

use crate::checks::{Check, Outcome, Role, TIERS, tools};
use crate::output::Unit;
use crate::prose::Passes;
use crate::record::{CheckRun, Record};

/// What one part of a claim is about. "Unit and integration tests pass" has two.
#[derive(Clone, Debug)]
pub enum Focus {
    Everything,
    Command(Box<Check>),
    /// A package, file, tier or test.
    Term(String),
}

/// A run that bears on a claim, with its outcome for that claim.
#[derive(Clone, Copy)]
pub struct Bearing<'a> {
    pub run: &'a CheckRun,
    pub outcome: Outcome,
}

/// The claim's terms that name something in the record. Other words are mere adjectives.
pub fn focuses(passes: &Passes, kind: ClaimKind, record: &Record) -> Vec<Focus> {
    let runs = || record.runs.iter().filter(|run| run.outcome(kind).is_some());
    let is_grounded = |term: &&String| {
        TIERS.has(term)
            || runs().any(|run| {
                is_in_scope(term, run)
                    || run.reading.units.iter().any(|unit| is_in_path(term, &unit.name))
            })
            || (!passes.is_name_only && edited_folder(term, record).is_some())
    };
    let terms: Vec<Focus> =
        passes.terms.iter().filter(is_grounded).cloned().map(Focus::Term).collect();
    if terms.is_empty() && !passes.is_name_only { vec![Focus::Everything] } else { terms }
}

/// From the oldest to the newest.
pub fn bearings<'a>(
    focus: &Focus,
    passes: &Passes,
    kind: ClaimKind,
    record: &'a Record,
) -> Vec<Bearing<'a>> {
    let runs = record
        .runs
        .iter()
        .filter(|run| !record.history.was_stashed(run.call.at) && !is_other_tool(passes, run));
    let mut all: Vec<Bearing> =
        runs.filter_map(|run| Some(Bearing { run, outcome: run.outcome(kind)? })).collect();
    // A run in another folder is an experiment, unless that is where the agent works.
    let is_experiment = |bearing: &Bearing| {
        !record.edits.is_worked_in(bearing.run.check.scope.elsewhere.as_deref())
    };
    if !all.iter().all(is_experiment) {
        all.retain(|bearing| !is_experiment(bearing));
    }
    let is_broad = |bearing: &Bearing| {
        bearing.run.check.scope.parts.is_empty() && bearing.run.check.scope.names.is_empty()
    };
    // A count that only the whole suite has speaks of the whole suite.
    let has_count = |bearing: &Bearing| passes.count == Some(bearing.run.reading.tally.ran());
    let is_total =
        passes.is_total || all.iter().rfind(|bearing| has_count(bearing)).is_some_and(is_broad);
    match focus {
        Focus::Everything if is_total && all.iter().any(is_broad) => {
            all.into_iter().filter(is_broad).collect()
        }
        Focus::Everything => all,
        Focus::Command(cited) => of_command(cited, all),
        Focus::Term(term) => {
            all.into_iter().filter_map(|bearing| of_term(term, bearing, record)).collect()
        }
    }
}

/// "mypy passes" is not borne out by a run of pyright.
fn is_other_tool(passes: &Passes, run: &CheckRun) -> bool {
    let Some(tool) = passes.tool.as_deref().filter(|tool| {
        tools::find(tool, &[]).is_some() || matches!(*tool, "clippy" | "vet" | "ruff")
    }) else {
        return false;
    };
    let wraps_others = run.check.words.first().is_some_and(|program| {
        matches!(
            file_name(program),
            "golangci-lint" | "next" | "ng" | "react-scripts" | "artisan" | "coverage" | "vue-tsc"
        )
    });
    run.check.role == Role::Tool
        && !wraps_others
        && !run.check.words.iter().any(|word| word.contains(tool))
}

fn of_command<'a>(cited: &Check, all: Vec<Bearing<'a>>) -> Vec<Bearing<'a>> {
    let is_same = |run: &CheckRun| run.check.identity().eq(cited.identity());
    let is_alike = |run: &CheckRun| run.check.identity().take(1).eq(cited.identity().take(1));
    let has_same = all.iter().any(|bearing| is_same(bearing.run));
    // A summary often leaves flags and paths out of the command that it cites.
    let abridges =
        |run: &CheckRun| cited.identity().all(|word| run.check.identity().any(|own| own == word));
    let narrowed = |bearing: Bearing<'a>| {
        let Bearing { run, outcome } = bearing;
        let units =
            || cited.scope.packages.iter().map(|package| by_units(package, &run.reading.units));
        let is_split = outcome == Outcome::Failed && (run.shares_output || !is_same(run));
        let outcome = match () {
            () if is_split && units().len() > 0 && units().all(|passed| passed == Some(true)) => {
                Outcome::Passed
            }
            () if is_split && units().any(|passed| passed == Some(false)) => Outcome::Failed,
            () if is_split && run.shares_output && run.reading.tests.passed.is_some() => {
                Outcome::Hidden
            }
            () => outcome,
        };
        Bearing { run, outcome }
    };
    let bears = |bearing: &Bearing| {
        let (run, has_passed) = (bearing.run, bearing.outcome == Outcome::Passed);
        let covers = run.check.scope.covers(&cited.scope);
        is_same(run)
            || (has_passed
                && covers
                && (is_alike(run) || may_wrap(&run.check, cited) || may_wrap(cited, &run.check)))
            || (!has_same && (abridges(run) || (covers && is_alike(run))))
            || (!has_same
                && has_passed
                && is_alike(run)
                && cited.scope.terms().any(|term| is_in_scope(file_name(term), run)))
    };
    all.into_iter().map(narrowed).filter(bears).collect()
}

/// Whether `task` may be what ran `inner`, as `make test` runs `pytest`.
fn may_wrap(task: &Check, inner: &Check) -> bool {
    let shares_kind = inner.kinds.iter().any(|kind| task.kinds.has(kind));
    task.role != Role::Tool && (shares_kind || task.kinds.is_empty())
}

fn of_term<'a>(term: &str, bearing: Bearing<'a>, record: &Record) -> Option<Bearing<'a>> {
    let Bearing { run, outcome } = bearing;
    let scope = &run.check.scope;
    let with = |outcome| Some(Bearing { run, outcome });
    let is_own = is_in_scope(term, run) || scope.holds_file(&format!("{term}/file"));
    let names_failures = run.reading.failures().next().is_some();
    match by_units(term, &run.reading.units) {
        _ if is_own && scope.terms().count() == 1 && !run.shares_output => with(outcome),
        Some(true) if outcome == Outcome::Failed && names_failures => with(Outcome::Passed),
        Some(_) => with(outcome),
        None if is_own => with(
            if run.shares_output && outcome == Outcome::Failed && run.reading.tests.passed.is_some()
            {
                Outcome::Hidden
            } else {
                outcome
            },
        ),
        None if TIERS.has(term) => {
            let is_other_tier = scope.terms().flat_map(words_of).any(|word| TIERS.has(&word));
            // Tiers go by many names, but none of them is "unit".
            let is_synonym =
                term != "unit" && !scope.terms().flat_map(words_of).any(|word| word == "unit");
            with(outcome).filter(|_| !is_other_tier || (is_synonym && outcome == Outcome::Passed))
        }
        None if !scope.packages.is_empty()
            && edited_folder(term, record).is_some_and(|folder| is_sibling(&folder, run)) =>
        {
            None
        }
        // The failures that are named lie elsewhere.
        None if outcome == Outcome::Failed
            && names_failures
            && run.reading.tally.passed > 0
            && term.contains(['_', '.', '/']) =>
        {
            with(Outcome::Passed)
        }
        None => with(outcome).filter(|_| scope.is_whole() || outcome == Outcome::Passed),
    }
}

/// Whether the units that `term` names all passed. `None` if it names none.
fn by_units(term: &str, units: &[Unit]) -> Option<bool> {
    units
        .iter()
        .filter(|unit| is_in_path(term, &unit.name))
        .map(|unit| unit.has_passed)
        .reduce(|all, passed| all && passed)
}

fn is_in_scope(term: &str, run: &CheckRun) -> bool {
    run.check.scope.terms().any(|own| is_in_path(term, own))
        || run
            .check
            .words
            .first()
            .is_some_and(|program| program.contains('/') && is_in_path(term, program))
}

/// Whether `term` stands in `path` between separators.
pub fn is_in_path(term: &str, path: &str) -> bool {
    path.match_indices(term).any(|(at, _)| {
        let (before, after) =
            (path.get(..at).unwrap_or_default(), path.get(at + term.len()..).unwrap_or_default());
        let before = before.strip_suffix("test").unwrap_or(before);
        let after = after.strip_prefix('s').or(after.strip_prefix("test")).unwrap_or(after);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

/// The folder named `term` in which the agent changed code.
fn edited_folder(term: &str, record: &Record) -> Option<String> {
    record.edits.list.iter().rev().take(64).find_map(|edit| {
        let path = edit.path().to_lowercase();
        let folders = std::iter::successors(Some(parent(&path)), |folder| Some(parent(folder)))
            .take_while(|folder| !folder.is_empty());
        let mut named = folders.filter(|folder| *folder == term || file_name(folder) == term);
        named
            .next()
            .filter(|_| !matches!(term, "src" | "lib" | "app" | "internal" | "main"))
            .map(Into::into)
    })
}

/// Whether the run is confined to packages that stand beside `folder`.
fn is_sibling(folder: &str, run: &CheckRun) -> bool {
    let scope = &run.check.scope;
    !scope.holds_file(&format!("{folder}/file"))
        && scope.packages.iter().all(|package| {
            parent(package) == parent(folder) || !package.contains('/') || package.starts_with('@')
        })
}
