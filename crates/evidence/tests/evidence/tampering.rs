use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};
use vouchsafe_evidence::check::Outcome;
use vouchsafe_evidence::{Error, forge};

use crate::*;

fn passing() -> String {
    seal(&[run(&[])], &InForce::default())
}

fn failing() -> String {
    seal(&[run(&[Rule::Contradicted])], &InForce::default())
}

fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut envelope: Value = serde_json::from_str(&passing()).unwrap();
    change(&mut envelope);
    envelope.to_string()
}

fn decoded(field: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(field.as_str().unwrap()).unwrap()
}

/// The payload with one replacement, signed by the trusted key without the code under test.
fn signed_with(old: &str, new: &str) -> String {
    changed(|envelope| {
        let payload = String::from_utf8(decoded(&envelope["payload"])).unwrap();
        assert!(payload.contains(old), "{payload}");
        let payload = payload.replacen(old, new, 1);
        let message = format!("DSSEv1 28 application/vnd.in-toto+json {} {payload}", payload.len());
        let signature = SigningKey::from_bytes(&[7; 32]).sign(message.as_bytes());
        envelope["signatures"][0]["sig"] = BASE64_STANDARD.encode(signature.to_bytes()).into();
        envelope["payload"] = BASE64_STANDARD.encode(payload).into();
    })
}

/// The checks that failed.
#[track_caller]
fn caught(evidence: impl AsRef<[u8]>) -> Vec<Check> {
    let verification = verify(&evidence);
    let shown = String::from_utf8_lossy(evidence.as_ref());
    assert_eq!(verification.outcome(), Outcome::Forged, "{shown}");
    assert_eq!((verification.verdict(), &verification.record), (None, &None));
    with_status(&verification, Status::Failed)
}

#[test]
fn sound_evidence_has_the_outcome_of_its_verdict() {
    assert_eq!(verify(passing()).outcome(), Outcome::Verified);
    assert_eq!(verify(failing()).outcome(), Outcome::Failing);
    assert_eq!(with_status(&verify(failing()), Status::Failed), [Check::Verdict]);
    let damaged = seal(&[run(&[]), run(&[Rule::Damaged])], &InForce::default());
    assert_eq!(verify(damaged).outcome(), Outcome::Incomplete);
}

#[test]
fn the_layout_of_the_envelope_does_not_matter() {
    let envelope: Value = serde_json::from_str(&passing()).unwrap();
    assert_eq!(verify(format!("{envelope:#}")).outcome(), Outcome::Verified);
}

#[test]
fn flipping_any_signed_byte_breaks_the_signature() {
    let envelope: Value = serde_json::from_str(&passing()).unwrap();
    for pointer in ["/payload", "/signatures/0/sig"] {
        let original = decoded(envelope.pointer(pointer).unwrap());
        for index in 0..original.len() {
            let (mut bytes, mut envelope) = (original.clone(), envelope.clone());
            bytes[index] ^= 1 << (index % 8);
            *envelope.pointer_mut(pointer).unwrap() = BASE64_STANDARD.encode(bytes).into();
            assert!(caught(envelope.to_string()).contains(&Check::Signature), "{pointer} {index}");
        }
    }
}

#[test]
fn flipping_any_byte_of_the_file_or_cutting_it_short_is_caught() {
    let original = passing().trim_end().as_bytes().to_vec();
    for index in 0..original.len() {
        let mut bytes = original.clone();
        bytes[index] ^= 1 << (index % 8);
        let failed = caught(bytes);
        assert!(matches!(failed[0], Check::Integrity | Check::Signature), "{index}");
    }
    assert_eq!(caught(&original[..200]), [Check::Integrity]);
}

#[test]
fn a_stripped_doubled_or_misnamed_signature_is_caught() {
    let other = PrivateKey::from_seed(&[8; 32]).public().fingerprint();
    for evidence in [
        changed(|envelope| envelope["signatures"] = json!([])),
        changed(|envelope| drop(envelope.as_object_mut().unwrap().remove("signatures"))),
        changed(|envelope| envelope["signatures"][0]["sig"] = json!("")),
        changed(|envelope| envelope["signatures"][0]["keyid"] = json!("")),
        changed(|envelope| envelope["signatures"][0]["keyid"] = json!(other)),
        changed(|e| e["signatures"] = json!([e["signatures"][0], e["signatures"][0]])),
    ] {
        assert_eq!(caught(evidence), [Check::Signature]);
    }
}

#[test]
fn a_second_spelling_of_the_envelope_is_caught() {
    let respelled = |spell: fn(&str) -> String| {
        changed(|envelope| {
            let sig = &mut envelope["signatures"][0]["sig"];
            *sig = spell(sig.as_str().unwrap()).into();
        })
    };
    for evidence in [
        respelled(|sig| sig.replace('=', "")),
        respelled(|sig| format!("{sig}\n")),
        respelled(|sig| {
            // Four bits of the last digit stand for nothing.
            let mut digits = sig.as_bytes().to_vec();
            digits[85] += 1;
            String::from_utf8(digits).unwrap()
        }),
        passing().replacen('{', r#"{"payload":"e30=","#, 1),
        changed(|envelope| envelope["verdict"] = json!("pass")),
        passing().repeat(2),
    ] {
        assert_eq!(caught(evidence), [Check::Integrity]);
    }
}

#[test]
fn not_even_a_trusted_signer_can_sign_an_ambiguous_statement() {
    for (old, new) in [
        (r#""verdict":"pass""#, r#""verdict":"fail","verdict":"pass""#),
        (r#""unreadable":0"#, r#""unreadable": 0"#),
        (r#""length":3"#, r#""length":9007199254740993"#),
        (r#""unreadable":0"#, r#""unlisted":1,"unreadable":0"#),
        (r#""level":"imported""#, r#""level":"mediated""#),
        ("session.jsonl", "another.jsonl"),
        ("Statement/v1", "Statement/v2"),
    ] {
        assert_eq!(caught(signed_with(old, new)), [Check::Integrity]);
    }
}

#[test]
fn evidence_of_a_later_version_is_incomplete_and_not_forged() {
    assert_eq!(verify(signed_with("runs:v1", "runs:v2")).outcome(), Outcome::Incomplete);
}

#[test]
fn a_forger_with_a_fresh_key_is_untrusted() {
    let whitewashed = forge::whitewash(&failing()).unwrap();
    assert_eq!(caught(&whitewashed), [Check::Signature]);

    let forger = PrivateKey::from_seed(&[8; 32]);
    let verification = verify(forge::sign_again(&whitewashed, &forger).unwrap());
    assert_eq!((verification.outcome(), verification.verdict()), (Outcome::Untrusted, None));
    assert_eq!(with_status(&verification, Status::Failed), [Check::Signer]);
    assert_eq!(with_status(&verification, Status::Skipped), [Check::Level]);
    assert_eq!(verification.signer, Some(forger.public().fingerprint()));
}

#[test]
fn a_verdict_that_the_findings_do_not_give_fails_the_replay() {
    for in_run_too in [false, true] {
        let edited = forge::edit(&failing(), |record| {
            record["verdict"] = json!("pass");
            if in_run_too {
                record["runs"][0]["verdict"] = json!("pass");
            }
        });
        assert_eq!(caught(forge::sign_again(&edited.unwrap(), &key()).unwrap()), [Check::Replay]);
    }
}

#[test]
fn other_files_are_not_evidence() {
    for text in ["", "{}", "hello", r#"{"type":"x","payload":{"text":"\"payloadType\""}}"#] {
        assert!(matches!(runs::verify(text.as_bytes(), &[]), Err(Error::NotEvidence)), "{text}");
    }
}
