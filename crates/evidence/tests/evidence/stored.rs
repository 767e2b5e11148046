//! The stored forms. The samples are frozen: if one stops verifying, old evidence has too.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::{Claim, ClaimKind, ClaimStatus};
use vouchsafe_core::policy::NamedCheck;
use vouchsafe_evidence::check::Outcome;
use vouchsafe_evidence::{Error, PublicKey};

use crate::*;

const PUBLIC_KEY: &str = include_str!("samples/signer-v1.pub");

/// Uses every part of the record.
fn full_evidence() -> String {
    let mut waived = run(&[Rule::Stale, Rule::UnknownTool]);
    waived.judgement.changed_files.push(Quote::new("PRIVATE.rs"));
    waived.judgement.claims.push(Claim {
        kind: ClaimKind::Tests,
        status: ClaimStatus::Stale,
        place: Place { source: 0, line: 7 },
        text: Quote::new("PRIVATE claim"),
        evidence: Vec::new(),
    });
    let subagent =
        Source { path: "PRIVATE\\agent-1.jsonl".into(), length: 9, sha256: Some([1; 32]) };
    waived.sources.push(subagent);
    let main = layer(|policy| {
        let check = NamedCheck { command: "./PRIVATE.sh".into(), proves: vec![ClaimKind::Tests] };
        policy.conduct.checks.insert("PRIVATE".into(), check);
        policy.conduct.protect.push("PRIVATE".into());
        policy.gate.require.extend(rules_run());
        policy
            .gate
            .waivers
            .push(Waiver { reason: "password=PRIVATE".into(), ..waiver(Rule::Stale) });
    });
    let beside = Layer {
        origin: Origin::UntrustedRepository,
        ..layer(|policy| {
            policy
                .gate
                .severity
                .insert("claim.stale".into(), vouchsafe_core::finding::Severity::Low);
        })
    };
    let last_turn = JudgedRun { format: "codex", extent: Extent::LastTurn, ..run(&[]) };
    seal(&[waived, last_turn], &InForce { main, beside: Some(beside) })
}

#[test]
fn frozen_evidence_verifies() {
    let trusted = [PublicKey::from_pem(PUBLIC_KEY).unwrap()];
    let verification = runs::verify(include_bytes!("samples/runs-v1.json"), &trusted).unwrap();
    assert_eq!(verification.outcome(), Outcome::Verified);
    assert_eq!(verification.verdict(), Some(Verdict::Pass));
}

#[test]
fn the_record_holds_only_what_is_listed() {
    let envelope: Value = serde_json::from_str(&full_evidence()).unwrap();
    let payload = BASE64_STANDARD.decode(envelope["payload"].as_str().unwrap()).unwrap();
    let mut statement: Value = serde_json::from_slice(&payload).unwrap();
    statement["predicate"]["tool_version"] = "[version]".into();
    let shown = format!("{statement:#}");
    assert!(!shown.contains("PRIVATE"), "{shown}");
    insta::assert_snapshot!(shown);
}

#[test]
fn frozen_keys_are_read_and_written_alike() {
    // Put together here so that the repository holds nothing shaped like a private key.
    let body = format!("MC4CAQAwBQYDK2VwBCIEIAcH{}", "BwcH".repeat(10));
    let private = format!("-----BEGIN {0}-----\n{body}\n-----END {0}-----\n", "PRIVATE KEY");
    assert_eq!(*key().to_pem().unwrap(), private);
    assert_eq!(PrivateKey::from_pem(&private).unwrap().public().to_pem().unwrap(), PUBLIC_KEY);
    assert_eq!(PublicKey::from_pem(&PUBLIC_KEY.replace('\n', "\r\n")).unwrap(), key().public());
    assert!(PublicKey::from_pem(&private).is_err() && PrivateKey::from_pem(PUBLIC_KEY).is_err());
    // As `ssh-keygen -l` gives it for this key.
    assert_eq!(
        key().public().fingerprint().as_str(),
        "SHA256:z/fSv0Z0RZS+Lccbc6ZoOWwt/fbj1VFJGSBKQbo4icE"
    );
}

#[test]
fn nothing_is_sealed_without_a_digest_or_a_run() {
    let try_seal = |runs: &[JudgedRun]| {
        let policy = &InForce::default();
        runs::seal(
            &Judged { runs, unreadable: 1, policy, rules_run: &[], now: sealing_time() },
            &key(),
        )
    };
    let mut undigested = run(&[]);
    undigested.sources[0].sha256 = None;
    assert!(matches!(try_seal(&[undigested]), Err(Error::NoDigest(_))));
    assert!(matches!(try_seal(&[]), Err(Error::NoRuns)));
    assert_eq!(verify(try_seal(&[run(&[])]).unwrap()).outcome(), Outcome::Incomplete);
}

#[test]
fn prefixes_are_digested_as_far_as_the_bytes_go() {
    let digests = Digest::of_prefixes(&b"abcd"[..], [4, 9, 0, 2]).unwrap();
    let expected =
        ["", "ab", "abcd"].map(|text| (text.len() as u64, Digest::of_bytes(text.as_bytes())));
    assert_eq!(digests, expected);
}
