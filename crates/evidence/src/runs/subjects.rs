//! Whether the files at hand are those that were judged.

use super::{Record, counted};
use crate::check::{Check, Checked, Status};

/// A file that the verifier named, or one that belongs to the run of such a file.
#[derive(Clone, Debug, PartialEq)]
pub struct SubjectFile {
    pub name: String,
    pub comparison: Comparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    /// It starts with the sealed bytes, and the rest holds no prompt, message or call.
    GrownByBookkeeping,
    /// It starts with the sealed bytes, and the session went on.
    Grown,
    /// A sealed subagent's file that is not there.
    Missing,
    /// A subagent's file that was not there when the run was sealed.
    Added,
    /// It has the name of a sealed file, and other bytes.
    Edited,
    /// It has neither the bytes nor the name of a sealed file.
    Unrelated,
}

impl Comparison {
    fn meaning(self) -> (Status, &'static str) {
        use Status::{Failed, Incomplete, Ok};
        match self {
            Self::Same => (Ok, "has the sealed digest"),
            Self::GrownByBookkeeping => (Ok, "has gained only bookkeeping since it was sealed"),
            Self::Grown => (Incomplete, "went on after it was sealed, and the rest is not covered"),
            Self::Missing => (Incomplete, "was sealed with this run, and is not here"),
            Self::Added => (Incomplete, "belongs to this run, and was not sealed with it"),
            Self::Edited => (Failed, "differs from the file of that name that was sealed"),
            Self::Unrelated => (Failed, "is not a transcript that was sealed"),
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Grown | Self::Added => Some("ask for the finished session to be sealed again"),
            Self::Missing => Some("name each file of the run with a `--subject` of its own"),
            _ => None,
        }
    }
}

/// The worst file leads, and any other that is not as it was sealed is a note.
pub fn check(record: &Record, files: &[SubjectFile]) -> Checked {
    let describe = |file: &SubjectFile| format!("{} {}", file.name, file.comparison.meaning().1);
    let mut remarkable: Vec<&SubjectFile> = files
        .iter()
        .filter(|file| files.len() == 1 || file.comparison != Comparison::Same)
        .collect();
    remarkable.sort_by_key(|file| std::cmp::Reverse(file.comparison.meaning().0));

    let mut checked = match remarkable.split_first() {
        None => Check::Subject
            .gives(Status::Ok, &format!("{} files have the sealed digests", files.len())),
        Some((worst, rest)) => Checked {
            help: worst.comparison.help(),
            ..Check::Subject.gives(worst.comparison.meaning().0, &describe(worst))
        }
        .noting(rest.iter().copied().map(describe)),
    };
    let sealed = record.sources().count();
    if checked.status == Status::Ok && sealed > files.len() {
        let others = counted(sealed - files.len(), "other file");
        checked = checked.noting([format!("not compared: {others} that the evidence covers")]);
    }
    checked
}
