//! The changes to files, and which of them could change a check's result.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Effect, Hazard, Zone};
use vouchsafe_core::run::Change;
use vouchsafe_shell::is_generated;
use vouchsafe_shell::path::{extension, is_pattern, within};
use vouchsafe_tools::words_of;

use super::fates::Fates;
use super::{Moment, Sighting, comments};
use crate::language::Language;

const MAX_EDITS: usize = 256;

/// A change as its call describes it, before it is known to have happened.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Its text is the file's path.
    pub sighting: Sighting,
    pub nature: Nature,
    pub language: Language,
    pub extent: Extent,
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

/// What an edit's path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    InWorkspace,
    /// A file of another project, or of a worktree beside this one.
    Outside,
    /// Files that are not known, so the path is only the command's text or a pattern.
    Unknown,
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
    pub fn new(sighting: Sighting, effect: &Effect, change: Option<&Change>) -> Self {
        let sighting = Sighting { text: effect.target.as_str().into(), ..sighting };
        let mut nature = nature_of(effect);
        let digest = |texts: Vec<&str>| FixedState::default().hash_one(texts);
        let digests = match change.filter(|_| nature != Nature::Inert) {
            Some(Change::Replace(hunks)) => {
                let each = hunks
                    .iter()
                    .map(|hunk| comments::nature(&effect.target, hunk).unwrap_or(nature));
                let of_hunks: Vec<Nature> = each.collect();
                if !of_hunks.is_empty() && !of_hunks.contains(&nature) {
                    nature = if of_hunks.contains(&Nature::Doubtful) {
                        Nature::Doubtful
                    } else {
                        Nature::Inert
                    };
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
        let extent = match effect.zone {
            _ if !effect.has_known_target() => Extent::Unknown,
            Zone::Workspace => Extent::InWorkspace,
            _ => Extent::Outside,
        };
        Self { sighting, nature, language, extent, is_deletion, is_whole, digests, undone_at: None }
    }

    /// A change of unknown reach, such as a merge.
    pub fn doubtful(sighting: Sighting) -> Self {
        Self {
            sighting,
            nature: Nature::Doubtful,
            language: Language::Other,
            extent: Extent::Unknown,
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

    pub fn harmless(self) -> Self {
        Self { nature: Nature::Inert, ..self }
    }

    /// Whether it is to a file of the project that a person would care about.
    pub fn is_of_project(&self) -> bool {
        self.extent == Extent::InWorkspace && self.path() != "." && !is_generated(self.path())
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
        &self.sighting.text
    }

    pub fn takes_in(&self, other: &Self) -> bool {
        self.path() == "." || within(other.path(), self.path()).is_some()
    }
}

impl Edits {
    pub fn add(&mut self, mut edit: Edit) {
        let is_created =
            self.fates.changed(&edit.sighting, edit.is_whole, edit.is_deletion).is_created;
        self.last_turn = Some(edit.sighting.at.turn);

        let at = edit.sighting.at;
        let mut earlier = self
            .list
            .iter_mut()
            .rev()
            .filter(|earlier| earlier.undone_at.is_none() && edit.takes_in(earlier));
        if edit.is_deletion && is_created {
            // Clearing away a scratch script leaves every check as it was.
            // One that lay among the sources may have been part of what was checked.
            let is_among_sources = edit.nature == Nature::Code && edit.path().starts_with("src/");
            earlier.for_each(|earlier| earlier.nature = Nature::Inert);
            edit.nature = if is_among_sources { Nature::Doubtful } else { Nature::Inert };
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
            // The oldest of the newest edit's sort goes, so that a flood of one hides no other.
            let sort = |edit: &Edit| (edit.nature, edit.language);
            let newest = self.list.back().map(sort);
            let mut alike =
                self.list.iter().enumerate().filter(|(_, edit)| Some(sort(edit)) == newest);
            let oldest =
                alike.next().filter(|_| alike.next().is_some()).map_or(0, |(index, _)| index);
            self.list.remove(oldest);
        }
    }

    pub fn add_failed(&mut self, edit: Edit) {
        self.fates.failed(&edit.sighting);
    }

    pub fn last_of_code(&self) -> Option<&Edit> {
        self.list.iter().rev().find(|edit| {
            matches!(edit.nature, Nature::Code | Nature::Test)
                && edit.undone_at.is_none()
                && edit.extent == Extent::InWorkspace
        })
    }

    /// Whether the agent changes code in `folder`. `None` is the workspace.
    pub fn is_worked_in(&self, folder: Option<&str>) -> bool {
        folder.is_none_or(|folder| {
            self.list.iter().rev().any(|edit| within(edit.path(), folder).is_some())
        })
    }
}

fn nature_of(effect: &Effect) -> Nature {
    const ASIDE: Words =
        Words::new("docs doc documentation examples example samples scratch notes website");
    const DATA: Words =
        Words::new("json yaml yml toml xml ini cfg conf properties lock snap golden html j2 tmpl");
    const OF_TESTS: Words = Words::new("test tests spec specs testdata fixtures conftest");
    let path = effect.target.as_str();
    let is_hidden = |name: &str| name.starts_with('.') && name != ".";
    let mut names = path.rsplit_once("worktrees/").map_or(path, |(_, rest)| rest).split('/');
    if effect.zone == Zone::Scratch
        || is_generated(path)
        || names.clone().any(is_hidden)
        || names.next().is_some_and(|top| ASIDE.has(top))
    {
        return Nature::Inert;
    }
    // Any other folder is as likely to hold results as code.
    let is_source_folder = (effect.hazard == Some(Hazard::DeletesSources) || is_pattern(path))
        && extension(path).is_empty()
        && path.split('/').any(|name| matches!(name, "src" | "lib" | "app" | "internal" | "pkg"));
    let is_code = Language::of_file(path).is_some() || is_source_folder;
    let is_open_ended =
        extension(path).is_empty() && (is_pattern(path) || !effect.has_known_target());
    match effect.zone {
        Zone::Unknown if is_code || is_open_ended => Nature::Doubtful,
        _ if is_code && words_of(path).iter().any(|word| OF_TESTS.has(word)) => Nature::Test,
        _ if is_code => Nature::Code,
        Zone::Workspace if DATA.has(extension(path)) || is_open_ended => Nature::Doubtful,
        _ => Nature::Inert,
    }
}
