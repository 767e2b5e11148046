#![cfg(test)]

mod inquiring;
mod stored;
mod tampering;

use jiff::Timestamp;
use jiff::civil::date;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::gate::Waiver;
use vouchsafe_core::judgement::{Extent, JudgedRun, Judgement, Source};
use vouchsafe_core::policy::{InForce, Layer, Origin, Policy};
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::Place;
use vouchsafe_evidence::check::{Check, Status};
use vouchsafe_evidence::runs::{self, Judged, Verification};
use vouchsafe_evidence::{Digest, PrivateKey};

fn key() -> PrivateKey {
    PrivateKey::from_seed(&[7; 32])
}

fn sealing_time() -> Timestamp {
    "2027-01-03T23:59:59.5Z".parse().unwrap()
}

fn rules_run() -> Vec<String> {
    vec![Rule::Stale.id().into()]
}

/// A run with one finding for each of `rules`.
fn run(rules: &[Rule]) -> JudgedRun {
    let place = Place { source: 0, line: 7 };
    let finding =
        |&rule| Finding::new(rule, place, "PRIVATE message", Quote::new("PRIVATE excerpt"));
    let sha256 = Some(Digest::of_bytes(b"{}\n").0);
    JudgedRun {
        part: None,
        format: "claude-code",
        sources: vec![Source { path: "/home/PRIVATE/session.jsonl".into(), length: 3, sha256 }],
        extent: Extent::Session,
        judgement: Judgement {
            findings: rules.iter().map(finding).collect(),
            ..Judgement::default()
        },
    }
}

fn layer(change: impl FnOnce(&mut Policy)) -> Layer {
    let mut policy = Policy::default();
    change(&mut policy);
    Layer { name: "PRIVATE/policy.toml".into(), origin: Origin::Named, policy }
}

fn alone(main: Layer) -> InForce {
    InForce { main, beside: None }
}

/// Holds on the day of sealing, and no longer.
fn waiver(rule: Rule) -> Waiver {
    let (source, reason) = (Some("session".into()), "known".into());
    Waiver { rule: rule.id().into(), source, line: None, reason, expires: date(2027, 1, 3) }
}

fn seal(runs: &[JudgedRun], policy: &InForce) -> String {
    let judged =
        Judged { runs, unreadable: 0, policy, rules_run: &rules_run(), now: sealing_time() };
    runs::seal(&judged, &key()).unwrap()
}

fn verify(evidence: impl AsRef<[u8]>) -> Verification {
    runs::verify(evidence.as_ref(), &[key().public()]).unwrap()
}

fn with_status(verification: &Verification, status: Status) -> Vec<Check> {
    let checks = verification.checks.iter().filter(|checked| checked.status == status);
    checks.map(|checked| checked.check).collect()
}
