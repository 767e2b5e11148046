//! The state of one shell process. A copy is cheap, since every subshell takes one.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::invocation::Setting;
use crate::syntax::Command;
use crate::text::{TOKEN, derived, is_known, unknown};

/// More are not tracked, and read as unknown. This bounds the cost of a copy.
const MAX_NAMES: usize = 512;

#[derive(Clone, Default)]
pub struct Scope {
    pub directory: String,
    /// Where `cd -` and `popd` return to.
    pub left_directories: Vec<String>,
    pub arguments: Rc<[String]>,
    pub setting: Setting,
    pub exits_on_error: bool,
    pub fails_with_pipe: bool,
    /// A plain variable is an array of one.
    variables: Rc<BTreeMap<String, Rc<[String]>>>,
    functions: Rc<BTreeMap<String, Rc<Command>>>,
}

impl Scope {
    pub fn new(directory: String) -> Self {
        Self { directory, ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.variables.get(name).map(Rc::as_ref)
    }

    pub fn set(&mut self, name: &str, mut value: Vec<String>) {
        // A value that is known by its name to be secret must not turn up in a report without it.
        if vouchsafe_secrets::is_secret_name(name) {
            value
                .iter_mut()
                .filter(|text| !text.is_empty() && is_known(text))
                .for_each(|text| *text = TOKEN.into());
        }
        if self.variables.len() < MAX_NAMES || self.variables.contains_key(name) {
            Rc::make_mut(&mut self.variables).insert(name.to_owned(), value.into());
        }
    }

    pub fn function(&self, name: &str) -> Option<Rc<Command>> {
        self.functions.get(name).cloned()
    }

    pub fn define(&mut self, name: &str, body: Rc<Command>) {
        Rc::make_mut(&mut self.functions).insert(name.to_owned(), body);
    }

    pub fn enter(&mut self, directory: String) {
        let left = std::mem::replace(&mut self.directory, directory);
        if self.left_directories.len() == 8 {
            self.left_directories.remove(0);
        }
        self.left_directories.push(left);
    }

    /// Makes unknown whatever had another value `before`.
    pub fn blur(&mut self, before: &Self) {
        if self.directory != before.directory {
            self.directory = unknown();
        }
        if Rc::ptr_eq(&self.variables, &before.variables) {
            return;
        }
        for (name, value) in Rc::make_mut(&mut self.variables) {
            if let Some(old) = before.variables.get(name).filter(|old| *old != value) {
                *value = [derived(old.iter().chain(value.iter()).map(String::as_str))].into();
            }
        }
    }
}
