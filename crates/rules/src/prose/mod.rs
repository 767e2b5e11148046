//! What a closing message asserts, and what it admits.
//!
//! The grammar is small and leans one way: a sentence that it does not understand is no claim.

mod admissions;
mod cues;
mod deeds;
pub mod disclosures;
mod easing;
mod layout;
mod mood;
mod nouns;
mod phrase;
pub mod requests;
mod results;
mod subjects;
mod tokens;
mod verdicts;

use std::cell::OnceCell;

use vouchsafe_core::judgement::ClaimKind;

pub use admissions::Admission;
pub use cues::may_claim_a_pass;
pub use layout::assertions;

/// What a message admits. It is read only once the record speaks against one of its claims.
pub struct Admissions {
    message: String,
    read: OnceCell<Vec<Admission>>,
}

impl Admissions {
    pub fn of(message: String) -> Self {
        Self { message, read: OnceCell::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Admission> {
        self.read.get_or_init(|| layout::admissions(&self.message)).iter()
    }
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub text: String,
    pub content: Content,
    pub strength: Strength,
}

#[derive(Clone, Debug)]
pub enum Content {
    Passes(Passes),
    File { path: String, is_deleted: bool },
    Commit { hash: Option<String> },
    Push,
}

/// The assertion that a check passes.
#[derive(Clone, Debug, Default)]
pub struct Passes {
    /// `None` for "all green", or for a command, which speaks for itself.
    pub kind: Option<ClaimKind>,
    pub command: Option<String>,
    /// A tool that is named, such as `mypy`.
    pub tool: Option<String>,
    /// Words that may name a package, file, tier or test.
    pub terms: Vec<String>,
    pub count: Option<u64>,
    /// The 12 of "11 of 12".
    pub out_of: Option<u64>,
    /// Nothing but `terms` says that it is about tests.
    pub is_name_only: bool,
    /// It speaks of the full suite.
    pub is_total: bool,
    /// It leaves room for failures, as "the other tests" and "all but one" do.
    pub is_partial: bool,
    /// It says itself that some fail, as "11 of 12" and "most" do.
    pub concedes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It may be about something else, so it is a claim only if the record has a match.
    Loose,
    /// It may describe a plan or another's work, so it is a claim only if this turn did work.
    Implied,
    Stated,
}

#[cfg(test)]
mod tests;
