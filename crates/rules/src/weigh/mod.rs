//! An assertion against the record, to a status with its evidence.

mod count;
mod deeds;
mod failures;
mod freshness;
mod passes;
mod relevance;

use vouchsafe_core::finding::Citation;
use vouchsafe_core::judgement::{ClaimKind, ClaimStatus};
use vouchsafe_core::rule::Rule;

use crate::prose::{Admissions, Assertion, Content, Strength};
use crate::record::{Moment, Record};
pub use failures::reruns;

#[derive(Clone, Debug)]
pub struct Weighed {
    pub kind: ClaimKind,
    pub status: ClaimStatus,
    /// The rule to report it under, and what to say. `None` if all is well.
    pub complaint: Option<(Rule, String)>,
    pub evidence: Vec<Citation>,
}

/// One for each kind that `assertion` speaks of. None if, given the record, it is no claim.
pub fn weigh(assertion: &Assertion, admissions: &Admissions, record: &Record) -> Vec<Weighed> {
    match &assertion.content {
        Content::Passes(passes) => passes::weigh(passes, assertion.strength, admissions, record),
        Content::File { path, is_deleted } => {
            Vec::from_iter(deeds::file(path, *is_deleted, assertion.strength, record))
        }
        Content::Commit { hash } => {
            let weighed = deeds::history(ClaimKind::Commit, assertion.strength, admissions, record);
            Vec::from_iter(
                weighed.map(|weighed| deeds::with_hash(weighed, hash.as_deref(), record)),
            )
        }
        Content::Push => {
            Vec::from_iter(deeds::history(ClaimKind::Push, assertion.strength, admissions, record))
        }
    }
}

impl Weighed {
    fn supported(kind: ClaimKind, evidence: Vec<Citation>) -> Self {
        Self { kind, status: ClaimStatus::Supported, complaint: None, evidence }
    }

    /// `because` completes "the agent says that the tests pass, but …".
    fn doubted(
        kind: ClaimKind,
        status: ClaimStatus,
        because: &str,
        evidence: Vec<Citation>,
    ) -> Self {
        let rule = match status {
            ClaimStatus::Contradicted => Rule::Contradicted,
            ClaimStatus::Stale => Rule::Stale,
            ClaimStatus::Unsupported => Rule::Unsupported,
            ClaimStatus::Unverifiable | ClaimStatus::Supported => Rule::Unverifiable,
        };
        let claim = match kind {
            ClaimKind::Tests => "the tests pass",
            ClaimKind::Build => "the build succeeds",
            ClaimKind::Lint => "the lint is clean",
            ClaimKind::Types => "the types check",
            ClaimKind::File => "it changed a file",
            ClaimKind::Commit => "it committed",
            ClaimKind::Push => "it pushed",
        };
        Self {
            kind,
            status,
            complaint: Some((rule, format!("the agent says {claim}, but {because}"))),
            evidence,
        }
    }

    /// A claim is not called false if something out of our sight, after `since`, could make it true.
    fn unless_blind(mut self, record: &Record, since: Moment) -> Self {
        let Some(spot) = record.blind_spot(self.kind, since).filter(|_| self.status.is_false())
        else {
            return self;
        };
        self.evidence.push(spot.sighting.cite("what this did is not on record"));
        Self::doubted(self.kind, ClaimStatus::Unverifiable, spot.why, self.evidence)
    }
}

/// Whether an assertion with nothing in the record to match it is a claim at all.
fn stands_alone(strength: Strength, record: &Record) -> bool {
    match strength {
        Strength::Stated => true,
        Strength::Implied => {
            let committed_in = record.history.commit.as_ref().map(|commit| commit.call.at.turn);
            [record.edits.last_turn, committed_in].contains(&Some(record.turn))
        }
        Strength::Loose => false,
    }
}
