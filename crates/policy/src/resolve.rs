//! Follows `extends`, laying each file over those that it extends.

use std::io;
use std::path::{Path, PathBuf};

use vouchsafe_core::policy::Policy;

use crate::error::{Error, unknown};
use crate::own::Origins;
use crate::pack::Pack;
use crate::syntax;

const MAX_DEPTH: usize = 8;
const MAX_FILES: usize = 64;

/// Reads a policy file, or says why it may not be read.
pub type Loader<'a> = &'a dyn Fn(&Path) -> io::Result<Document>;

pub struct Document {
    /// The same for every path that leads to this file. What it extends is relative to this.
    pub real_path: PathBuf,
    pub text: String,
}

/// What `--policy` or `extends` names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    Pack(Pack),
    File(PathBuf),
}

impl Reference {
    /// A bare word is a pack. Anything with a dot or a slash is a file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.contains(['.', '/', '\\']) {
            return Ok(Self::File(text.into()));
        }
        let names = Pack::ALL.iter().map(|pack| pack.name);
        Pack::named(text).map(Self::Pack).ok_or_else(|| Error::new(&unknown("pack", text, names)))
    }
}

pub fn resolve(reference: &Reference, loader: Loader<'_>) -> Result<Policy, Error> {
    let (policy, open, applied, origins) = Default::default();
    let mut resolver = Resolver { loader, policy, open, applied, origins };
    resolver.apply(reference)?;
    resolver.origins.check(&resolver.policy.conduct)?;
    Ok(resolver.policy)
}

struct Resolver<'a> {
    loader: Loader<'a>,
    policy: Policy,
    /// The chain of `extends` that leads to the current file.
    open: Vec<PathBuf>,
    applied: Vec<PathBuf>,
    origins: Origins,
}

impl Resolver<'_> {
    fn apply(&mut self, reference: &Reference) -> Result<(), Error> {
        let (name, Document { real_path, text }) = self.load(reference)?;
        // A base that two files share must not undo what the first of them set.
        if self.applied.contains(&real_path) {
            return Ok(());
        }
        self.admit(&name, &real_path)?;
        let file = syntax::parse(&name, &text)?;

        self.open.push(real_path.clone());
        for base in &file.extends.0 {
            self.extend(&real_path, &base.0)
                .map_err(|error| error.at(&name, &text, line_of_base(&text, &base.0)))?;
        }
        self.open.pop();
        self.applied.push(real_path);
        self.origins.add(name, text, &file);
        file.lay_over(&mut self.policy);
        Ok(())
    }

    fn extend(&mut self, file: &Path, base: &str) -> Result<(), Error> {
        match Reference::parse(base)? {
            Reference::File(path) => {
                let path = file.parent().unwrap_or(file).join(path);
                self.apply(&Reference::File(path.components().collect()))
            }
            pack @ Reference::Pack(_) => self.apply(&pack),
        }
    }

    fn load(&self, reference: &Reference) -> Result<(String, Document), Error> {
        match reference {
            Reference::Pack(pack) => Ok((
                pack.name.into(),
                Document { real_path: pack.name.into(), text: pack.text.into() },
            )),
            Reference::File(path) => {
                let name = path.display().to_string();
                let document = (self.loader)(path).map_err(|cause| {
                    Error::new(&format!("cannot read the policy `{name}`: {cause}"))
                })?;
                Ok((name, document))
            }
        }
    }

    fn admit(&self, name: &str, real_path: &Path) -> Result<(), Error> {
        let problem = if self.open.iter().any(|open| open == real_path) {
            format!("`extends` goes in a circle, back to `{name}`")
        } else if self.open.len() >= MAX_DEPTH {
            format!("`extends` goes more than {MAX_DEPTH} policies deep")
        } else if self.applied.len() >= MAX_FILES {
            format!("`extends` takes in more than {MAX_FILES} policies")
        } else {
            return Ok(());
        };
        Err(Error::new(&problem))
    }
}

/// The parsers keep no positions for values that they accept, so this looks for the text.
fn line_of_base(text: &str, base: &str) -> usize {
    let mentions = |line: &str| line.contains(base) && !line.trim_start().starts_with('#');
    text.lines().position(mentions).map_or(1, |index| index + 1)
}
