//! Whether a run was of the code as it now stands.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_shell::path::{file_name, within};

use crate::language::Language;
use crate::record::edits::{Edit, Extent, Nature};
use crate::record::{CheckRun, Record};

const NEARBY_RUNS: usize = 16;

#[derive(Clone, Copy)]
pub enum Freshness<'a> {
    Fresh,
    /// Something changed that may or may not matter.
    Doubtful(&'a Edit),
    Stale(&'a Edit),
}

/// `is_scoped` says that the claim is about the run's own packages and no more.
pub fn of<'a>(
    run: &CheckRun,
    kind: ClaimKind,
    is_scoped: bool,
    record: &'a Record,
) -> Freshness<'a> {
    let (ran, edits) = (run.call.at, &record.edits.list);
    let mut freshness = Freshness::Fresh;
    let mut restores: Vec<&Edit> = Vec::new();
    for edit in edits.iter().rev() {
        let is_later = edit.sighting.at > ran;
        let differs = match edit.undone_at {
            None => is_later,
            // The run saw an experiment that has since been taken back.
            Some(undone) => !is_later && undone > ran,
        };
        let restore = restores.iter().position(|restore| restore.takes_in(edit));
        match edit.nature {
            Nature::Restore if is_later => restores.push(edit),
            Nature::Inert | Nature::Restore => {}
            // Changed and put back, by means that may not be exact.
            _ if is_later && let Some(index) = restore => {
                freshness = Freshness::Doubtful(restores.swap_remove(index))
            }
            _ if !differs && restore.is_none() => {}
            _ if !bears_on(edit, run, kind, is_scoped, record) => {}
            Nature::Doubtful if differs => freshness = Freshness::Doubtful(edit),
            Nature::Doubtful => {}
            _ if differs => return Freshness::Stale(edit),
            _ => {
                if let Some(restore) = restore
                    .and_then(|index| restores.get(index))
                    .filter(|_| edit.undone_at.is_none())
                {
                    return Freshness::Stale(restore);
                }
            }
        }
    }
    freshness
}

fn bears_on(
    edit: &Edit,
    run: &CheckRun,
    kind: ClaimKind,
    is_scoped: bool,
    record: &Record,
) -> bool {
    let (path, check) = (edit.path(), &run.check);
    match edit.extent {
        Extent::Unknown if edit.nature == Nature::Doubtful => return true,
        Extent::Outside => {
            return check
                .scope
                .elsewhere
                .as_ref()
                .is_some_and(|folder| within(path, folder).is_some());
        }
        _ if edit.nature == Nature::Doubtful => return kind == ClaimKind::Tests,
        _ => {}
    }
    let is_named = check.words.iter().any(|word| file_name(word) == file_name(path));
    let language = edit.language;
    let is_script = language == Language::Shell && check.language != Language::Shell
        || path.starts_with("scripts/");
    if is_named {
        return true;
    }
    if !check.language.can_use(language)
        || (is_script && check.language != Language::Shell)
        || (edit.nature == Nature::Test && kind == ClaimKind::Build)
    {
        return false;
    }
    if !is_scoped {
        return true;
    }
    // One test file does not depend on another.
    if edit.nature == Nature::Test
        && !check.scope.parts.is_empty()
        && !path.contains("conftest")
        && !path.contains("helper")
    {
        let path = path.to_lowercase();
        return check
            .scope
            .parts
            .iter()
            .any(|part| path.contains(part.split(':').next().unwrap_or(part)));
    }
    if check.scope.packages.is_empty() || check.scope.holds_file(path) || !path.contains('/') {
        return true;
    }
    // A file outside the package still counts if the run was evidently meant to test it.
    let was_tested = record.edits.fates.get(path).is_some_and(|fate| fate.first_at < run.call.at);
    let mut others = record.runs.iter().rev().take(NEARBY_RUNS);
    was_tested && !others.any(|other| other.check.scope.holds_file(path))
}
