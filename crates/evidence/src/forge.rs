//! What a forger can do to evidence, so that the demonstration and the tests can see it caught.

use serde_json::{Map, Value};

use crate::envelope::{Base64, Envelope};
use crate::statement::Statement;
use crate::{Error, PrivateKey};

/// Changes the predicate and keeps the old signature.
pub fn edit(evidence: &str, change: impl FnOnce(&mut Map<String, Value>)) -> Result<String, Error> {
    let (mut envelope, mut statement) = open(evidence)?;
    change(&mut statement.predicate);
    envelope.payload = Base64(statement.to_payload()?);
    envelope.to_json()
}

/// Makes a record of runs say, consistently, that nothing was found. It keeps the old signature.
pub fn whitewash(evidence: &str) -> Result<String, Error> {
    edit(evidence, |record| {
        record.insert("verdict".into(), "pass".into());
        let runs = record.get_mut("runs").and_then(Value::as_array_mut).into_iter().flatten();
        for run in runs.filter_map(Value::as_object_mut) {
            run.insert("verdict".into(), "pass".into());
            run.insert("claims".into(), Value::Array(Vec::new()));
            run.insert("findings".into(), Value::Array(Vec::new()));
        }
    })
}

/// Replaces the signature, and the public key inside the evidence, with those of `key`.
pub fn sign_again(evidence: &str, key: &PrivateKey) -> Result<String, Error> {
    open(evidence)?.1.sign(key)?.to_json()
}

fn open(evidence: &str) -> Result<(Envelope, Statement), Error> {
    let envelope: Envelope = serde_json::from_str(evidence)?;
    let statement = serde_json::from_slice(&envelope.payload.0)?;
    Ok((envelope, statement))
}
