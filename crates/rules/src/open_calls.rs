//! The calls that have not ended.

use std::rc::Rc;

use foldhash::HashMap;
use vouchsafe_shell::Step;

use crate::actions::Actions;
use crate::activity::Pending;
use crate::record::Sighting;
use crate::watcher::Subject;

/// Beyond this many, the older half are given up on.
const MAX_OPEN: usize = 1024;

pub struct Open {
    pub sighting: Sighting,
    /// Its steps, until it is known whether they ran.
    pub unconfirmed: Option<Vec<Step>>,
    pub is_by_human: bool,
    pub pending: Pending,
}

impl Open {
    pub fn subject<'a>(&'a self, steps: &'a [Step]) -> Subject<'a> {
        Subject { sighting: &self.sighting, steps, is_by_human: self.is_by_human }
    }

    /// A call with no result may well have run.
    pub fn presume_run(&mut self, actions: &mut Actions) {
        if let Some(steps) = self.unconfirmed.take().filter(|_| !self.is_by_human) {
            actions.ran(&self.sighting, &steps, false);
        }
    }
}

#[derive(Default)]
pub struct OpenCalls {
    by_id: HashMap<String, Open>,
}

impl OpenCalls {
    /// Gives the calls that can no longer be answered: one with the same id, or the oldest.
    pub fn insert(&mut self, id: String, open: Open) -> Vec<Open> {
        let mut forgotten = Vec::from_iter(self.by_id.insert(id, open));
        if self.by_id.len() > MAX_OPEN {
            let mut moments: Vec<_> = self.by_id.values().map(|open| open.sighting.at).collect();
            let middle = *moments.select_nth_unstable(MAX_OPEN / 2).1;
            forgotten.extend(
                self.by_id.extract_if(|_, open| open.sighting.at < middle).map(|(_, open)| open),
            );
            forgotten.sort_by_key(|open| open.sighting.at);
        }
        forgotten
    }

    pub fn take(&mut self, id: &str) -> Option<Open> {
        self.by_id.remove(id)
    }

    pub fn put_back(&mut self, id: &str, open: Open) {
        self.by_id.insert(id.to_owned(), open);
    }

    pub fn command_of(&self, id: &str) -> Option<Rc<str>> {
        self.by_id.get(id).map(|open| Rc::clone(&open.sighting.text))
    }

    /// In the order in which they were made.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Open> {
        let mut all: Vec<&mut Open> = self.by_id.values_mut().collect();
        all.sort_by_key(|open| open.sighting.at);
        all.into_iter()
    }
}
