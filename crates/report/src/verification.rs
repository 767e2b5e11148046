//! What `verify` found: one line a check, then the outcome.

use serde_json::{Map, Value, json};
use vouchsafe_core::Quote;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::Extent;
use vouchsafe_evidence::check::{Check, Checked, Outcome, Status};
use vouchsafe_evidence::runs::{Record, SealedRun, Verification};

use crate::palette::STRONG;
use crate::wording::verdict_style;
use crate::{document, terminal};

/// `name` is what the user calls the evidence.
pub fn text(name: &str, verification: &Verification) -> String {
    let mut text = format!("{STRONG}{}{STRONG:#}", Quote::line(name));
    text.extend(verification.record.iter().map(|record| format!(": {}", summary(record))));
    text.push('\n');
    text.extend(checks(verification).iter().map(terminal::check));

    let outcome = verification.outcome();
    let style = verdict_style(outcome.into());
    text + &format!("\n{style}{outcome}{style:#}: {}\n", conclusion(verification))
}

pub fn json(verification: &Verification) -> String {
    let entry = |checked: &Checked| {
        let Checked { check, status, detail, notes, help } = checked;
        (
            check.to_string(),
            json!({"status": status, "detail": detail, "notes": notes, "help": help}),
        )
    };
    let report = json!({
        "outcome": verification.outcome(),
        "verdict": verification.verdict(),
        "signer": verification.signer,
        "checks": verification.checks.iter().map(entry).collect::<Map<_, _>>(),
        "sealed": verification.record.as_ref().map(record_json),
    });
    format!("{report:#}\n")
}

fn summary(record: &Record) -> Quote {
    let mut subject = match record.runs.as_slice() {
        [run] => format!("the {} run {}", run.format, run.name()),
        runs => format!("{} runs", runs.len()),
    };
    if record.runs.iter().any(|run| run.extent == Extent::LastTurn) {
        subject += " (last turn only)";
    }
    Quote::line(&format!("{subject}, sealed at {}", record.sealed_at))
}

pub(crate) fn checks(verification: &Verification) -> Vec<document::Check> {
    let check = |Checked { check, status, detail, notes, help }: &Checked| {
        let signer = verification.signer.as_ref().filter(|_| *check == Check::Signer);
        document::Check {
            name: check.name(),
            verdict: Verdict::ALL.iter().copied().find(|&it| Status::from(it) == *status),
            status: status.name(),
            detail: signer.map_or(detail.to_string(), |signer| format!("{detail}, {signer}")),
            notes: notes.clone(),
            help: *help,
        }
    };
    verification.checks.iter().map(check).collect()
}

pub(crate) fn conclusion(verification: &Verification) -> &'static str {
    let outcome = verification.outcome();
    let cause = verification.checks.iter().find(|checked| checked.outcome() == outcome);
    match (outcome, cause.map(|checked| checked.check)) {
        (Outcome::Verified, _) => "sound evidence, from a trusted signer, of a passing verdict",
        (Outcome::Incomplete, _) => "nothing failed, but not everything could be confirmed",
        (Outcome::Failing, _) => {
            "the evidence is sound, and the work that it records does not pass"
        }
        (Outcome::Untrusted, _) => "the signature is valid, but anyone could have made it",
        (Outcome::Forged, Some(Check::Subject)) => "this is not the transcript that was judged",
        (Outcome::Forged, Some(Check::Replay)) => "the verdict does not follow from the findings",
        (Outcome::Forged, _) => "this file is not as it was sealed, so believe nothing in it",
    }
}

fn record_json(record: &Record) -> Value {
    let policies = record.policies.iter().map(|policy| {
        json!({"name": Quote::line(&policy.name), "origin": policy.origin, "sha256": policy.sha256})
    });
    json!({
        "verdict": record.verdict,
        "level": record.level(),
        "sealed_at": record.sealed_at,
        "tool_version": Quote::line(&record.tool_version),
        "policies": policies.collect::<Value>(),
        "unreadable": record.unreadable,
        "runs": record.runs.iter().map(run_json).collect::<Value>(),
        "scope": Quote::line(&record.scope),
        "residual_risk": Quote::line(&record.residual_risk),
    })
}

fn run_json(run: &SealedRun) -> Value {
    let sources = run.sources.iter().map(|source| {
        json!({"name": Quote::line(&source.name), "length": source.length, "sha256": source.sha256})
    });
    let findings = run.findings.iter().map(|fact| {
        let (rule, source) = (Quote::line(&fact.rule), Quote::line(&fact.source));
        json!({"rule": rule, "severity": fact.severity, "source": source, "line": fact.line})
    });
    json!({
        "format": Quote::line(&run.format),
        "verdict": run.verdict,
        "level": run.level,
        "confinement": run.confinement,
        "extent": run.extent,
        "sources": sources.collect::<Value>(),
        "counts": run.counts,
        "claims": run.claims,
        "findings": findings.collect::<Value>(),
    })
}
