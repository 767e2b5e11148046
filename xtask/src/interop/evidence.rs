//! Evidence is what the standards say: cosign verifies it, and their test vectors hold.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::pkcs8::DecodePublicKey;
use ed25519_dalek::{Signature, VerifyingKey};
use serde_json::Value;
use vouchsafe_evidence::Digest;

use super::Tally;
use crate::process::{self, Run};
use crate::product::{Product, Report};
use crate::session::text;
use crate::{data, tools};

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let transcripts = data::real_transcripts()?;
    let [subject, .., other] = transcripts.as_slice() else { bail!("two transcripts are needed") };
    let evidence = product.path("sealed.json");
    product.seal(&subject.path, &evidence).json::<Report>()?;
    Ok(vec![
        cosign(product, &evidence, &subject.path, &other.path)?,
        canonical_json()?,
        pre_authentication(product, &evidence)?,
    ])
}

fn cosign(product: &Product, evidence: &Path, subject: &Path, other: &Path) -> Result<Tally> {
    let tampered = product.path("tampered.json");
    fs::write(&tampered, with_another_time(evidence)?)?;

    let mut tally =
        Tally::all("cosign accepts the seal, and rejects tampering and another subject");
    // A rejection counts only for the right reason.
    for (case, envelope, subject, is_sound, answer) in [
        ("the seal", evidence, subject, true, "Verified OK"),
        ("a tampered envelope", &tampered, subject, false, "accepted signatures do not match"),
        ("another subject", evidence, other, false, "no matching subject digest"),
    ] {
        let mut cosign = product.beside(tools::COSIGN.program()?);
        cosign.args(["verify-blob-attestation", "--key"]).arg(product.public_key());
        cosign.arg("--signature").arg(envelope);
        cosign.args(["--type", "urn:vouchsafe:runs:v1", "--insecure-ignore-tlog"]).arg(subject);
        let output = cosign.finish()?;
        let is_right = output.status.success() == is_sound
            && String::from_utf8_lossy(&output.stderr).contains(answer);
        tally.expect(is_right, || format!("{case}: {}", process::ending(&cosign, &output)));
    }
    Ok(tally)
}

/// Still a well-formed statement about the same subject, so only the signature can expose it.
fn with_another_time(evidence: &Path) -> Result<String> {
    let envelope = read_json(evidence)?;
    let statement = String::from_utf8(decoded(&envelope, "/payload")?)?;
    let changed = statement.replacen("\"sealed_at\":\"2", "\"sealed_at\":\"1", 1);
    ensure!(changed != statement, "the statement has no time to change");
    Ok(envelope.to_string().replace(text(&envelope, "/payload"), &BASE64_STANDARD.encode(changed)))
}

fn canonical_json() -> Result<Tally> {
    let mut tally = Tally::all("JCS vectors");
    let outputs = data::path("standards/jcs/output")?;
    for input in data::files_under(&data::path("standards/jcs/input")?)? {
        let name = input.file_name().context("a vector has no name")?;
        let expected = Digest::of_bytes(&fs::read(outputs.join(name))?);
        let is_same = Digest::of_value(&read_json(&input)?)? == expected;
        tally.expect(is_same, || name.display().to_string());
    }
    Ok(tally)
}

/// The product's encoder is private, and the vector's key is not Ed25519. So the vector checks an
/// encoder here, and the product's signature must hold over what that encoder gives.
fn pre_authentication(product: &Product, evidence: &Path) -> Result<Tally> {
    let mut tally = Tally::all("DSSE pre-authentication: the vector, and our signature over it");
    let vector = read_json(&data::path("standards/dsse/hello-world.envelope.json")?)?;
    let expected = data::read(&data::path("standards/dsse/hello-world.pae.txt")?)?;
    tally.expect_equal("the vector", String::from_utf8(signed_bytes(&vector)?)?, expected);

    let envelope = read_json(evidence)?;
    let key = VerifyingKey::from_public_key_pem(&data::read(&product.public_key())?)
        .map_err(|error| anyhow!("cannot read the public key: {error}"))?;
    let signature = Signature::from_slice(&decoded(&envelope, "/signatures/0/sig")?)?;
    let holds = key.verify_strict(&signed_bytes(&envelope)?, &signature).is_ok();
    tally.expect(holds, || "the signature covers other bytes".into());
    Ok(tally)
}

fn signed_bytes(envelope: &Value) -> Result<Vec<u8>> {
    let (kind, payload) = (text(envelope, "/payloadType"), decoded(envelope, "/payload")?);
    Ok([format!("DSSEv1 {} {kind} {} ", kind.len(), payload.len()).into_bytes(), payload].concat())
}

fn decoded(envelope: &Value, pointer: &str) -> Result<Vec<u8>> {
    Ok(BASE64_STANDARD.decode(text(envelope, pointer))?)
}

fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&data::read(path)?)?)
}
