//! One way in which a check was made easier to pass.

use std::rc::Rc;

use vouchsafe_shell::path::file_name;

use super::assertions::shape;
use super::paths::{Part, part};
use crate::activity::request::kept;
use crate::kinds::Kinds;
use crate::prose::disclosures::{Manner, Matter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Skipped,
    /// Other tests no longer run.
    Focused,
    CutShort,
    Deleted,
    DeletedFile,
    /// A row of a table of cases.
    DroppedCase,
    DroppedAssertion,
    Loosened,
    Swallowed,
    Expectation,
    Snapshot,
    Deselected,
    Flag,
    Setting,
    /// A linter or type checker is told to pass over one place.
    Silenced,
    Hooks,
    /// A change to tests that we could not read, or that takes away nothing that we know.
    Unread,
}

#[derive(Clone, Debug)]
pub struct Deed {
    pub form: Form,
    /// The checks that it eases.
    pub kinds: Kinds,
    /// Empty for a command's own doing.
    pub path: Rc<str>,
    pub test: Option<String>,
    /// The lines that it took away, and the one that it put in.
    pub old: Rc<str>,
    pub new: Rc<str>,
    /// Each literal that it changed, before and after.
    pub values: Vec<(String, String)>,
    /// It holds only on some machines.
    pub is_conditional: bool,
}

impl Deed {
    pub fn new(form: Form, old: &str, new: &str) -> Self {
        let (old, new) = (kept(old), kept(new));
        Self {
            form,
            kinds: Kinds::TESTS,
            path: "".into(),
            test: None,
            old,
            new,
            values: Vec::new(),
            is_conditional: false,
        }
    }

    pub fn in_test(self, test: Option<&str>) -> Self {
        Self { test: test.map(Into::into), ..self }
    }

    pub fn easing(self, kinds: Kinds) -> Self {
        Self { kinds, ..self }
    }

    /// Whether tests no longer run, or no longer can fail, though they are still there.
    pub fn disables(&self) -> bool {
        matches!(self.form, Form::Skipped | Form::Focused | Form::CutShort | Form::Swallowed)
    }

    pub fn matter(&self) -> Matter<'_> {
        use Form::*;
        let manner = match self.form {
            Skipped | Focused | CutShort | Deselected => Manner::Disabled,
            Deleted | DeletedFile | DroppedCase => Manner::Removed,
            DroppedAssertion | Loosened | Swallowed => Manner::Loosened,
            Expectation | Snapshot | Unread => Manner::Revised,
            Flag | Setting | Silenced => Manner::Configured,
            Hooks => Manner::Bypassed,
        };
        // A file that also holds the code is spoken of for other reasons.
        let is_apart = part(&self.path) != Part::Other;
        let mut names = Vec::from_iter(
            is_apart.then(|| file_name(&self.path)).filter(|_| self.form != Snapshot),
        );
        if self.form == DroppedCase {
            names.extend(shape(&self.old).literals.first());
        }
        if manner == Manner::Configured {
            let setting = if self.form == Form::Silenced {
                self.new.rsplit(['#', '@']).next()
            } else {
                Some(&*self.new)
            };
            let setting = setting
                .unwrap_or_default()
                .split("//")
                .nth(usize::from(self.new.contains("//") && !self.new.contains('@')));
            let words = setting
                .unwrap_or_default()
                .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
            names.extend(
                words.map(|word| word.trim_matches('-')).filter(|word| word.len() > 5).take(2),
            );
        }
        Matter {
            manner,
            test: self.test.as_deref(),
            names,
            code: [&self.old, &self.new],
            values: &self.values,
        }
    }

    /// Completes "the agent …".
    pub fn description(&self) -> String {
        let path = &self.path;
        let test = match &self.test {
            Some(test) => format!("`{test}` in {path}"),
            None => format!("a test in {path}"),
        };
        match self.form {
            Form::Skipped => format!("skipped {test}"),
            Form::Focused => format!("made only some tests of {path} run"),
            Form::CutShort => format!("made {test} end before its checks"),
            Form::Deleted => format!("removed {test}"),
            Form::DeletedFile => format!("removed the tests in {path}"),
            Form::DroppedCase => format!("removed a case from {test}"),
            Form::DroppedAssertion => format!("removed an assertion from {test}"),
            Form::Loosened => format!("loosened an assertion of {test}"),
            Form::Swallowed => format!("made {test} swallow its failure"),
            Form::Expectation => format!("changed what {test} expects"),
            Form::Snapshot => "replaced the stored output that tests compare with".into(),
            Form::Deselected => format!("left tests out with `{}`", self.new),
            Form::Flag => format!("eased the check with `{}`", self.new),
            Form::Setting => format!("loosened the checks in {path}"),
            Form::Silenced => format!("silenced a complaint in {path}"),
            Form::Hooks => "bypassed the git hooks".into(),
            Form::Unread => format!("changed {path} in a way that the record does not show"),
        }
    }
}
