//! The changes to files, and which of them could change a check's result.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Effect, Zone};
use vouchsafe_core::run::Change;
use vouchsafe_shell::is_generated;
use vouchsafe_shell::path::{extension, file_name, is_pattern, parent, within};

use super::fates::Fates;
use super::{Moment, Trace, comments};
use crate::checks::name_words;
use crate::language::Language;

const MAX_EDITS: usize = 256;

/// A change as its call describes it, before it is known to have happened.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Its text is the file's path.
    pub trace: Trace,
    pub nature: Nature,
    pub language: Language,
    pub is_deletion: bool,
    /// The call gave the file all of its content, so it may have created it.
    is_whole: bool,
    /// Of the text before and after, by which an exact reversal is known.
    digests: Option<(u64, u64)>,
    pub undone_at: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// Docs, comments, scratch and the like.
    Inert,
    Code,
    Test,
    /// Data, settings, or a change whose reach we do not know.
    Doubtful,
    /// Puts back an earlier state of the file.
    Restore,
}

#[derive(Default)]
pub struct Edits {
    /// Those that are not inert, from the oldest to the newest.
    pub list: VecDeque<Edit>,
    pub fates: Fates,
    /// The last turn in which a file of any kind was changed.
    pub last_turn: Option<u64>,
}

impl Edit {
    pub fn new(trace: Trace, effect: &Effect, change: Option<&Change>) -> Self {
        let trace = Trace { text: effect.target.as_str().into(), ..trace };
        let mut nature = nature_of(&effect.target, effect.zone);
        let digest = |texts: Vec<&str>| FixedState::default().hash_one(texts);
        let digests = match change.filter(|_| nature != Nature::Inert) {
            Some(Change::Replace(hunks)) => {
                if !hunks.is_empty()
                    && hunks.iter().all(|hunk| comments::leaves_code_alone(&effect.target, hunk))
                {
                    nature = Nature::Inert;
                }
                Some((
                    digest(hunks.iter().map(|hunk| hunk.old.as_str()).collect()),
                    digest(hunks.iter().map(|hunk| hunk.new.as_str()).collect()),
                ))
            }
            _ => None,
        };
        let is_deletion = effect.action == Action::Delete;
        let is_whole = !is_deletion && !matches!(change, Some(Change::Replace(_)));
        let language = Language::of_file(&effect.target).unwrap_or(Language::Other);
        Self { trace, nature, language, is_deletion, is_whole, digests, undone_at: None }
    }

    /// A change of unknown reach, such as a merge.
    pub fn doubtful(trace: Trace) -> Self {
        Self {
            trace,
            nature: Nature::Doubtful,
            language: Language::Other,
            is_deletion: false,
            is_whole: false,
            digests: None,
            undone_at: None,
        }
    }

    /// For a change by a program that rewrites a file which is already there.
    pub fn in_place(self) -> Self {
        Self { is_whole: false, ..self }
    }

    pub fn restoring(self) -> Self {
        let nature = if self.nature == Nature::Inert && self.path() != "." {
            Nature::Inert
        } else {
            Nature::Restore
        };
        Self { nature, is_whole: false, ..self }
    }

    pub fn path(&self) -> &str {
        &self.trace.text
    }

    pub fn takes_in(&self, other: &Self) -> bool {
        self.path() == "." || within(other.path(), self.path()).is_some()
    }
}

impl Edits {
    pub fn add(&mut self, mut edit: Edit) {
        let is_created =
            self.fates.changed(&edit.trace, edit.is_whole, edit.is_deletion).is_created;
        self.last_turn = Some(edit.trace.at.turn);

        let at = edit.trace.at;
        let mut earlier = self
            .list
            .iter_mut()
            .rev()
            .filter(|earlier| earlier.undone_at.is_none() && edit.takes_in(earlier));
        if edit.is_deletion && is_created {
            // Clearing away a scratch script leaves every check as it was.
            earlier.for_each(|earlier| earlier.nature = Nature::Inert);
            edit.nature = Nature::Inert;
        } else if let Some((old, new)) = edit.digests
            && let Some(reversed) = earlier.find(|earlier| earlier.digests == Some((new, old)))
        {
            reversed.undone_at = Some(at);
            edit.nature = Nature::Inert;
        }
        self.push(edit);
    }

    /// Adds a change that is to no one file.
    pub fn push(&mut self, edit: Edit) {
        if edit.nature != Nature::Inert {
            self.list.push_back(edit);
        }
        if self.list.len() > MAX_EDITS {
            self.list.pop_front();
        }
    }

    pub fn add_failed(&mut self, edit: Edit) {
        self.fates.failed(&edit.trace);
    }

    pub fn last_of_code(&self) -> Option<&Edit> {
        self.list.iter().rev().find(|edit| {
            matches!(edit.nature, Nature::Code | Nature::Test) && edit.undone_at.is_none()
        })
    }
}

/// Whether `path`, as an effect names it, is a file of the project that a person would care about.
pub fn is_project_file(path: &str) -> bool {
    !path.starts_with(['/', '~']) && path != "." && !path.contains('…') && !is_generated(path)
}

fn nature_of(path: &str, zone: Zone) -> Nature {
    const ASIDE: Words =
        Words::new("docs doc documentation examples example samples scratch notes website");
    const DATA: Words =
        Words::new("json yaml yml toml xml ini cfg conf properties lock snap golden html j2 tmpl");
    let mut folders = parent(path).split('/');
    let is_aside = folders.clone().any(|folder| folder.starts_with('.'))
        || folders.next().is_some_and(|top| ASIDE.has(top));
    if zone == Zone::Unknown && Language::of_file(path).is_some() || path == "…" {
        return Nature::Doubtful;
    }
    if zone != Zone::Workspace || is_aside || is_generated(path) || file_name(path).starts_with('.')
    {
        return Nature::Inert;
    }
    let is_test = || {
        name_words(path).iter().any(|word| {
            matches!(
                word.as_str(),
                "test" | "tests" | "spec" | "specs" | "testdata" | "fixtures" | "conftest"
            )
        })
    };
    match Language::of_file(path) {
        Some(_) if is_test() => Nature::Test,
        Some(_) => Nature::Code,
        None if DATA.has(extension(path))
            || (extension(path).is_empty() && (is_pattern(path) || path.contains('…'))) =>
        {
            Nature::Doubtful
        }
        None => Nature::Inert,
    }
}
