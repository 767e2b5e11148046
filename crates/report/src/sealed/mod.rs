//! Sealed evidence as a document: whether it verified, and what it records.

mod runs;

use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{Gate, utc_day};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_evidence::check::{Check, Status};
use vouchsafe_evidence::runs::{Record, SealedSource, Verification};

pub(crate) use runs::{gaps, subjects};

use crate::document::{Cell, Document, Table};
use crate::wording::count;
use crate::{Reportable, verification};

/// What `verify` reports. Its text and JSON are about the checks.
pub struct Verified<'a>(pub Report<'a>);

/// What `report` reports.
pub struct Report<'a> {
    /// What the user calls the evidence.
    pub name: &'a str,
    pub verification: &'a Verification,
    /// The verifier's own gate, and the day on which its waivers must hold.
    pub gate: Option<(&'a Gate, Date)>,
    /// Runs that were judged again from the sealed bytes, each with its index in the record.
    /// They lend their words, which evidence does not hold.
    pub judged: &'a [(usize, JudgedRun)],
}

impl Reportable for Verified<'_> {
    fn outcome(&self) -> &'static str {
        self.0.outcome()
    }

    fn document(&self) -> Document<'_> {
        Document { command: "verify", ..self.0.document() }
    }

    fn json(&self) -> serde_json::Result<String> {
        Ok(verification::json(self.0.verification))
    }

    fn text(&self, _: bool) -> String {
        verification::text(self.0.name, self.0.verification)
    }
}

impl Reportable for Report<'_> {
    fn outcome(&self) -> &'static str {
        self.verification.outcome().name()
    }

    fn document(&self) -> Document<'_> {
        let outcome = self.verification.outcome();
        let summary = verification::conclusion(self.verification).into();
        let mut document = Document::new("report", Quote::line(self.name), outcome.into(), summary);
        document.outcome = outcome.name();
        document.checks = verification::checks(&self.believable());
        let is_doubted = self.verification.verdict().is_none();
        document.reasons.extend(is_doubted.then(|| "this evidence did not verify".into()));
        let Some(record) = &self.verification.record else { return document };

        let sealed = || record.policies.iter().map(|policy| &policy.gate).collect();
        let (gates, day) = match self.gate {
            Some((gate, today)) => (vec![gate], today),
            None => (sealed(), utc_day(record.sealed_at)),
        };
        document.subjects = subjects(record, &gates, day, self.judged);
        if is_doubted {
            document
                .reasons
                .push("what the file records is shown, and none of it is confirmed".into());
            for subject in &mut document.subjects {
                (subject.verdict, subject.score, subject.reasons) = (None, None, Vec::new());
            }
        }
        Document {
            tables: vec![transcripts(record)],
            gaps: gaps(record),
            facts: facts(record),
            ..document
        }
    }

    fn json(&self) -> serde_json::Result<String> {
        let mut believable = self.believable();
        believable.record.take_if(|_| self.verification.verdict().is_none());
        Ok(verification::json(&believable))
    }
}

impl Report<'_> {
    /// Without the verdicts that a forger could have arranged.
    fn believable(&self) -> Verification {
        let mut verification = self.verification.clone();
        let is_doubted = verification.verdict().is_none();
        for checked in &mut verification.checks {
            let is_about_the_work = matches!(checked.check, Check::Findings | Check::Verdict);
            if is_doubted && is_about_the_work {
                (checked.status, checked.notes, checked.help) = (Status::Skipped, Vec::new(), None);
                checked.detail = Quote::line("this counts only in sound evidence that you trust");
            }
        }
        verification
    }
}

fn transcripts(record: &Record) -> Table {
    let row = |SealedSource { name, length, sha256 }: &SealedSource| {
        let (name, digest) = (Quote::line(name).to_string(), hex::encode(sha256.0));
        vec![Cell::Code(name), Cell::Words(count(*length, "byte")), Cell::Code(digest)]
    };
    Table {
        name: "Transcripts",
        title: "Sealed transcripts",
        columns: &["Name", "Length", "SHA-256"],
        rows: record.sources().map(row).collect(),
    }
}

fn facts(record: &Record) -> Vec<(&'static str, String)> {
    let version = Quote::new(&record.tool_version);
    let mut facts = vec![("Sealed", format!("at {}, by Vouchsafe {version}", record.sealed_at))];
    facts.extend(record.policies.iter().take(2).map(|policy| {
        let digest = hex::encode(policy.sha256.0);
        ("Policy", format!("`{}`, with SHA-256 `{digest}`", Quote::new(&policy.name)))
    }));
    facts.push(("Scope", Quote::line(&record.scope).to_string()));
    facts.push(("Residual risk", Quote::line(&record.residual_risk).to_string()));
    facts
}
