//! Commits, pushes and stashes.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;
use vouchsafe_core::run::Place;

use super::{Moment, Sighting};

const MAX_STASHES: usize = 16;

#[derive(Clone, Debug)]
pub struct Attempt {
    pub call: Sighting,
    pub result: Place,
    /// `None` if the record does not show it.
    pub has_succeeded: Option<bool>,
    pub line: Option<Rc<str>>,
}

#[derive(Default)]
pub struct History {
    pub commit: Option<Attempt>,
    pub push: Option<Attempt>,
    /// The last turn in which the agent looked at changes, which it may then describe.
    pub viewed_in: Option<u64>,
    /// The first seven digits of each commit made.
    hashes: HashSet<String>,
    /// A commit was made, or rewritten, without showing its hash.
    has_unshown_hash: bool,
    stashed_at: Option<Moment>,
    /// When the agent's changes were set aside and brought back.
    stashes: Vec<Range<Moment>>,
}

impl History {
    /// Takes the hashes that one command showed for its commits, which may be none.
    pub fn add_hashes<'a>(&mut self, hashes: impl IntoIterator<Item = &'a str>) {
        let before = self.hashes.len();
        self.hashes.extend(hashes.into_iter().filter_map(|hash| hash.get(..7)).map(str::to_owned));
        self.has_unshown_hash |= self.hashes.len() == before;
    }

    pub fn may_have_made(&self, hash: &str) -> bool {
        self.has_unshown_hash || hash.get(..7).is_none_or(|start| self.hashes.contains(start))
    }

    pub fn stash(&mut self, at: Moment) {
        self.stashed_at = Some(at);
    }

    /// Gives the moment of the stash that this ends.
    pub fn unstash(&mut self, at: Moment) -> Option<Moment> {
        let start = self.stashed_at.take()?;
        self.stashes.insert(0, start..at);
        self.stashes.truncate(MAX_STASHES);
        Some(start)
    }

    /// Whether the agent's changes were set aside at `at`, or still are.
    pub fn is_stashed(&self, at: Moment) -> bool {
        self.was_stashed(at)
            || self.stashed_at.is_some_and(|start| start.turn == at.turn && start < at)
    }

    /// A run at such a moment shows how things were without the agent's changes.
    pub fn was_stashed(&self, at: Moment) -> bool {
        self.stashes.iter().any(|stash| stash.contains(&at))
    }
}
