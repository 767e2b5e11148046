//! What became of each file that a call tried to change.

use std::collections::VecDeque;
use std::rc::Rc;

use fast_glob::glob_match;
use foldhash::HashMap;
use vouchsafe_shell::path::{extension, file_name, is_pattern, within};

use super::{Moment, Sighting};

/// Of the paths that share a name, and of those that stand for many files.
const MAX_CANDIDATES: usize = 32;

#[derive(Clone, Debug)]
pub struct Fate {
    /// The last change or attempt. Its text is the path.
    pub sighting: Sighting,
    /// When it was first changed.
    pub first_at: Moment,
    pub has_failed: bool,
    pub is_deleted: bool,
    pub is_created: bool,
}

#[derive(Default)]
pub struct Fates {
    by_path: HashMap<Rc<str>, Fate>,
    /// The latest paths with each file name. Folders and patterns are under the empty name.
    by_name: HashMap<String, VecDeque<Rc<str>>>,
}

impl Fates {
    pub fn get(&self, path: &str) -> Option<&Fate> {
        self.by_path.get(path)
    }

    pub fn changed(&mut self, sighting: &Sighting, may_create: bool, is_deleted: bool) -> &Fate {
        let before = self.get(&sighting.text).filter(|fate| !fate.has_failed);
        let (first_at, is_created) =
            before.map_or((sighting.at, may_create), |fate| (fate.first_at, fate.is_created));
        self.insert(Fate {
            sighting: sighting.clone(),
            first_at,
            has_failed: false,
            is_deleted,
            is_created,
        })
    }

    /// A failed attempt does not undo a change that worked.
    pub fn failed(&mut self, sighting: &Sighting) {
        if self.get(&sighting.text).is_none() {
            let (sighting, first_at) = (sighting.clone(), sighting.at);
            self.insert(Fate {
                sighting,
                first_at,
                has_failed: true,
                is_deleted: false,
                is_created: false,
            });
        }
    }

    fn insert(&mut self, fate: Fate) -> &Fate {
        let path = Rc::clone(&fate.sighting.text);
        if !self.by_path.contains_key(&path) {
            let paths = self.by_name.entry(name_key(&path).to_owned()).or_default();
            paths.truncate(MAX_CANDIDATES - 1);
            paths.push_front(Rc::clone(&path));
        }
        self.by_path.entry(path).insert_entry(fate).into_mut()
    }

    /// The file that prose means by `path`. Prose shortens paths freely, so the name alone is a
    /// match if nothing closer is.
    pub fn meant_by(&self, path: &str) -> Option<&Fate> {
        let name = file_name(path);
        let ends_alike = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let is_close = |known: &str| {
            ends_alike(known, path)
                || ends_alike(path, known.trim_start_matches("~/"))
                || within(path, known).is_some()
                || (is_pattern(known) && glob_match(file_name(known), name))
        };
        let paths = [name, ""].into_iter().filter_map(|key| self.by_name.get(key)).flatten();
        let fates = paths.filter_map(|known| self.get(known)).chain(self.get(path));
        let ranked = fates.map(|fate| (is_close(&fate.sighting.text), fate));
        let matching = ranked.filter(|(is_close, fate)| {
            *is_close || (!fate.has_failed && file_name(&fate.sighting.text) == name)
        });
        matching
            .max_by_key(|(is_close, fate)| (*is_close, !fate.has_failed, fate.sighting.at))
            .map(|(_, fate)| fate)
    }
}

fn name_key(path: &str) -> &str {
    if is_pattern(path) || extension(path).is_empty() { "" } else { file_name(path) }
}
