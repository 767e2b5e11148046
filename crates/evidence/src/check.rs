//! The checks that verification reports, and the outcome that they add up to.

use vouchsafe_core::gate::Verdict;
use vouchsafe_core::{Quote, named};

named! {
    /// In the order in which they are reported.
    Check {
        /// The file is a well-formed envelope around a canonical statement.
        Integrity = "integrity",
        /// The signature covers this payload.
        Signature = "signature",
        /// The verifier trusts the key that signed.
        Signer = "signer",
        /// The sealed findings and gates give the sealed verdict.
        Replay = "replay",
        /// How the signer came to know what it attests.
        Level = "level",
        /// The files at hand are those that were judged.
        Subject = "subject",
        /// Judging those files again gives no worse a verdict.
        Findings = "findings",
        /// The verdict is a pass, under the verifier's policy if there is one.
        Verdict = "verdict",
    }
}

named! {
    /// From the best to the worst.
    Status {
        Ok = "ok",
        /// An earlier check left nothing to work on.
        Skipped = "skipped",
        Incomplete = "incomplete",
        Failed = "failed",
    }
}

named! {
    /// From the best to the worst.
    Outcome {
        Verified = "verified",
        Incomplete = "incomplete",
        /// A sound record, from a trusted signer, of a run that fails.
        Failing = "failing",
        /// Consistent in itself, but anyone could have made it.
        Untrusted = "untrusted",
        /// The evidence was altered, contradicts itself, or is not about the files at hand.
        Forged = "forged",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    pub check: Check,
    pub status: Status,
    pub detail: Quote,
    pub notes: Vec<Quote>,
    /// What to do next.
    pub help: Option<&'static str>,
}

impl Check {
    pub(crate) fn gives(self, status: Status, detail: &str) -> Checked {
        Checked { check: self, status, detail: Quote::line(detail), notes: Vec::new(), help: None }
    }
}

impl Checked {
    pub fn outcome(&self) -> Outcome {
        match (self.status, self.check) {
            (Status::Ok, _) => Outcome::Verified,
            (Status::Skipped | Status::Incomplete, _) => Outcome::Incomplete,
            (Status::Failed, Check::Findings | Check::Verdict) => Outcome::Failing,
            (Status::Failed, Check::Signer | Check::Level) => Outcome::Untrusted,
            (
                Status::Failed,
                Check::Integrity | Check::Signature | Check::Replay | Check::Subject,
            ) => Outcome::Forged,
        }
    }

    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| Quote::line(&note)));
        self
    }

    pub(crate) fn helping(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Ok,
            Verdict::Incomplete => Self::Incomplete,
            Verdict::Fail => Self::Failed,
        }
    }
}

/// The verdict that an exit code reports.
impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Verified => Self::Pass,
            Outcome::Incomplete => Self::Incomplete,
            Outcome::Failing | Outcome::Untrusted | Outcome::Forged => Self::Fail,
        }
    }
}
