//! A map that forgets its oldest entries, so that memory does not grow with the run.

use foldhash::HashMap;

use crate::item::Key;

/// How many later calls can come between a call and its result. Like the next, it just fills a
/// hash table of a power of two.
pub const CALLS: usize = 57_000;
/// How many later events can come between an event and a copy that is still recognised.
pub const EVENTS: usize = 900_000;

/// Holds at least the latest `KEPT` entries, and at most twice as many.
pub struct Recent<V, const KEPT: usize> {
    newer: HashMap<Key, V>,
    older: HashMap<Key, V>,
}

impl<V, const KEPT: usize> Default for Recent<V, KEPT> {
    fn default() -> Self {
        Self { newer: HashMap::default(), older: HashMap::default() }
    }
}

impl<V, const KEPT: usize> Recent<V, KEPT> {
    pub fn get(&self, key: Key) -> Option<&V> {
        self.newer.get(&key).or_else(|| self.older.get(&key))
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut V> {
        self.newer.get_mut(&key).or_else(|| self.older.get_mut(&key))
    }

    /// Gives the value that `key` had.
    pub fn insert(&mut self, key: Key, value: V) -> Option<V> {
        let earlier = self.newer.insert(key, value).or_else(|| self.older.remove(&key));
        if self.newer.len() >= KEPT {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        earlier
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entries_are_forgotten_unless_set_again() {
        let mut recent = Recent::<char, 2>::default();
        let earlier = [(1, 'a'), (2, 'b'), (1, 'c'), (3, 'd')].map(|(k, v)| recent.insert(k, v));
        assert_eq!(earlier, [None, None, Some('a'), None]);
        assert_eq!([1, 2, 3].map(|key| recent.get(key).copied()), [Some('c'), None, Some('d')]);
    }
}
