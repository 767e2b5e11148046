//! The checks that every kind of evidence shares: integrity, signature and signer.

use crate::check::{Check, Checked, Status};
use crate::envelope::{Envelope, looks_like_evidence};
use crate::statement::{Predicate, Statement};
use crate::{Error, PublicKey};

pub struct Authenticated<P> {
    pub checks: Vec<Checked>,
    /// The key that made the signature, trusted or not.
    pub signer: Option<PublicKey>,
    /// Present only if integrity and signature hold, so that nothing else can be acted on.
    pub predicate: Option<P>,
}

pub fn authenticate<P: Predicate>(
    evidence: &[u8],
    trusted: &[PublicKey],
) -> Result<Authenticated<P>, Error> {
    if !looks_like_evidence(evidence) {
        return Err(Error::NotEvidence);
    }
    let (predicate, signer) = match serde_json::from_slice::<Envelope>(evidence) {
        Ok(envelope) => {
            let statement = serde_json::from_slice::<Statement>(&envelope.payload.0);
            let claimed = statement.as_ref().ok().and_then(Statement::claimed_signer);
            (read_predicate(&envelope, statement), find_signer(&envelope, claimed, trusted))
        }
        Err(cause) => (
            Err(malformed(&format!("the envelope is malformed: {cause}"))),
            Err(Check::Signature.gives(Status::Skipped, "there is no envelope to check")),
        ),
    };

    let (predicate, integrity) = split(predicate, Check::Integrity, "well formed and canonical");
    let (signer, signature) = split(signer, Check::Signature, "valid for this payload");
    let checks = vec![integrity, signature, check_trust(signer, trusted)];
    Ok(Authenticated { checks, signer, predicate: signer.and(predicate) })
}

fn split<T>(result: Result<T, Checked>, check: Check, passed: &str) -> (Option<T>, Checked) {
    match result {
        Ok(value) => (Some(value), check.gives(Status::Ok, passed)),
        Err(checked) => (None, checked),
    }
}

fn malformed(detail: &str) -> Checked {
    Check::Integrity.gives(Status::Failed, detail)
}

fn read_predicate<P: Predicate>(
    envelope: &Envelope,
    statement: serde_json::Result<Statement>,
) -> Result<P, Checked> {
    let statement =
        statement.map_err(|cause| malformed(&format!("the payload is malformed: {cause}")))?;
    if let Some(flaw) = statement.flaw(envelope) {
        return Err(malformed(flaw));
    }
    if statement.predicate_type != P::TYPE {
        let detail =
            format!("this version cannot read evidence of type {}", statement.predicate_type);
        let unknown = Check::Integrity.gives(Status::Incomplete, &detail);
        return Err(unknown.helping("a newer version of Vouchsafe may be able to"));
    }
    statement.into_predicate().map_err(|flaw| malformed(&flaw))
}

fn find_signer(
    envelope: &Envelope,
    claimed: Option<PublicKey>,
    trusted: &[PublicKey],
) -> Result<PublicKey, Checked> {
    let failed = |detail| Err(Check::Signature.gives(Status::Failed, detail));
    let signature = match envelope.signatures.as_slice() {
        [signature] => signature,
        [] => return failed("the evidence is not signed"),
        _ => return failed("the evidence has more than one signature"),
    };
    let is_named = |key: &PublicKey| key.fingerprint().as_str() == signature.keyid;
    match claimed.or_else(|| trusted.iter().copied().find(is_named)) {
        None => failed("the evidence names no key that could have signed it"),
        Some(key) if !envelope.is_signed_by(&key, signature) => {
            failed("the payload is not what its signer signed")
        }
        Some(key) if !is_named(&key) => failed("`keyid` does not name the key that signed"),
        Some(key) => Ok(key),
    }
}

fn check_trust(signer: Option<PublicKey>, trusted: &[PublicKey]) -> Checked {
    match signer {
        None => Check::Signer.gives(Status::Skipped, "there is no valid signature"),
        Some(key) if trusted.contains(&key) => Check::Signer.gives(Status::Ok, "a trusted key"),
        Some(_) => Check::Signer.gives(Status::Failed, "not a key that you trust").helping(
            "get the public key from the signer, not from this file, and name it with `--trust`",
        ),
    }
}
