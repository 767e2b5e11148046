#![cfg(test)]

mod comparing;
mod mistakes;
mod resolving;
mod soundness;

use std::io;
use std::path::Path;

use vouchsafe_core::policy::Policy;
use vouchsafe_policy::{Document, Error, Reference};

/// Resolves the first of `files`, each a name and its text.
fn resolve(files: &[(&str, &str)]) -> Result<Policy, Error> {
    let loader = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        let (name, text) = file.ok_or(io::ErrorKind::NotFound)?;
        Ok(Document { real_path: name.into(), text: (*text).into() })
    };
    vouchsafe_policy::resolve(&Reference::parse(files[0].0)?, &loader)
}
