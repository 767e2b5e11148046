//! Evidence about agents' runs, judged from their transcripts.

mod conduct;
mod derived;
mod record;
mod replay;
mod subjects;

use jiff::Timestamp;
use jiff::civil::Date;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_core::policy::{InForce, Layer};

pub use derived::Derived;
pub use record::{Confinement, Level, Record, SealedClaim, SealedPolicy, SealedRun, SealedSource};
pub use subjects::{Comparison, SubjectFile};

use crate::authenticate::{Authenticated, authenticate};
use crate::check::{Check, Checked, Outcome, Status};
use crate::{Error, Fingerprint, PrivateKey, PublicKey};

/// What is sealed.
pub struct Judged<'a> {
    /// Each source needs its digest.
    pub runs: &'a [JudgedRun],
    /// How many inputs could not be read at all.
    pub unreadable: u64,
    pub policy: &'a InForce,
    pub rules_run: &'a [String],
    pub now: Timestamp,
}

/// The text of an evidence file.
pub fn seal(judged: &Judged<'_>, key: &PrivateKey) -> Result<String, Error> {
    crate::seal(&Record::new(judged)?, key)
}

/// Verifies evidence by itself. Tampering is an outcome; the error is for what is not evidence.
pub fn verify(evidence: &[u8], trusted: &[PublicKey]) -> Result<Verification, Error> {
    Opened::new(evidence, trusted)?.conclude(&Inquiry::default())
}

/// Evidence after the first checks, so that the caller can gather what its record calls for.
pub struct Opened(Authenticated<Record>);

/// What a verifier brings to the evidence.
#[derive(Default)]
pub struct Inquiry<'a> {
    /// The verifier's own policy, and the day on which its waivers must hold.
    pub policy: Option<(&'a Layer, Date)>,
    pub subjects: &'a [SubjectFile],
    pub derived: Option<Derived<'a>>,
}

#[derive(Clone, Debug)]
pub struct Verification {
    pub checks: Vec<Checked>,
    /// Of the key that made a valid signature, trusted or not.
    pub signer: Option<Fingerprint>,
    /// Absent unless the signature holds and the record agrees with itself.
    pub record: Option<Record>,
}

impl Opened {
    pub fn new(evidence: &[u8], trusted: &[PublicKey]) -> Result<Self, Error> {
        let mut opened = authenticate::<Record>(evidence, trusted)?;
        let replay =
            opened.predicate.as_ref().map_or_else(|| skipped(Check::Replay), replay::check);
        opened.predicate.take_if(|_| replay.status != Status::Ok);
        opened.checks.push(replay);
        Ok(Self(opened))
    }

    pub fn record(&self) -> Option<&Record> {
        self.0.predicate.as_ref()
    }

    pub fn conclude(self, inquiry: &Inquiry<'_>) -> Result<Verification, Error> {
        let Authenticated { mut checks, signer, predicate: record } = self.0;
        let signer = signer.map(|key| key.fingerprint());
        let Some(record) = record else {
            checks.extend([Check::Level, Check::Verdict].map(skipped));
            return Ok(Verification { checks, signer, record: None });
        };

        let is_trusted = checks.iter().all(|checked| checked.status == Status::Ok);
        checks.push(check_level(&record, is_trusted));
        if !inquiry.subjects.is_empty() {
            checks.push(subjects::check(&record, inquiry.subjects));
            checks.push(derived::check(&record, inquiry)?);
        }
        checks.push(replay::verdict(&record, inquiry)?);
        Ok(Verification { checks, signer, record: Some(record) })
    }
}

impl Verification {
    pub fn outcome(&self) -> Outcome {
        self.checks.iter().map(Checked::outcome).max().unwrap_or(Outcome::Incomplete)
    }

    /// Absent where the evidence is not to be believed, so that a forger cannot make it a pass.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.outcome()).filter(|&outcome| outcome < Outcome::Untrusted).map(Verdict::from)
    }
}

fn skipped(check: Check) -> Checked {
    check.gives(Status::Skipped, "there is no sound record")
}

fn check_level(record: &Record, is_trusted: bool) -> Checked {
    match record.level() {
        Some(Level::Imported) if is_trusted => Check::Level.gives(
            Status::Ok,
            "imported: judged from a transcript that the signer did not witness",
        ),
        _ => Check::Level.gives(Status::Skipped, "a level counts only from a trusted signer"),
    }
}

/// "1 run", "2 runs".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
