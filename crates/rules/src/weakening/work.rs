//! The agent's other work, which tells honest changes to tests from the rest.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use vouchsafe_core::run::Hunk;

use crate::prose::disclosures::holds_whole;
use crate::record::Moment;

const MAX_CHANGES: usize = 96;
const MAX_HUNK_BYTES: usize = 32 * 1024;
/// In each of two generations.
const MAX_WRITTEN: usize = 16 * 1024;

/// A change to something other than tests.
pub struct CodeChange {
    pub at: Moment,
    pub path: Rc<str>,
    pub hunk: Hunk,
    pub is_deletion: bool,
}

#[derive(Default)]
pub struct Work {
    /// From the oldest to the newest.
    changes: VecDeque<CodeChange>,
    pub first_change: Option<Moment>,
    pub last_change: Option<Moment>,
    /// The last change to tests that weakened nothing.
    pub last_repair: Option<Moment>,
    /// When the agent last wrote each line, test and file of tests, by digest.
    written: [HashMap<u64, Moment>; 2],
}

impl Work {
    pub fn changed(&mut self, mut change: CodeChange) {
        self.first_change.get_or_insert(change.at);
        self.last_change = Some(change.at);
        for text in [&mut change.hunk.old, &mut change.hunk.new] {
            text.truncate(text.floor_char_boundary(MAX_HUNK_BYTES));
        }
        if self.changes.len() == MAX_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back(change);
    }

    pub fn wrote(&mut self, text: &str, at: Moment) {
        let [newer, older] = &mut self.written;
        if newer.len() >= MAX_WRITTEN {
            std::mem::swap(newer, older);
            newer.clear();
        }
        newer.insert(FixedState::default().hash_one(text), at);
    }

    pub fn written_at(&self, text: &str) -> Option<Moment> {
        let digest = FixedState::default().hash_one(text);
        self.written.iter().find_map(|generation| generation.get(&digest)).copied()
    }

    /// From the newest to the oldest.
    pub fn changes(&self) -> impl Iterator<Item = &CodeChange> {
        self.changes.iter().rev()
    }

    /// Whether the agent itself put in the code the value that the test now expects.
    pub fn introduced(&self, value: &str) -> bool {
        let holds = |text: &str| {
            let is_piece = |piece: &&str| piece.len() > 7 && value.contains(piece);
            value.len() > 1 && holds_whole(text, value)
                || text.split(['"', '\'', '`', '%', '{', '}']).skip(1).any(|piece| is_piece(&piece))
        };
        self.changes.iter().any(|change| holds(&change.hunk.new) && !holds(&change.hunk.old))
    }
}
