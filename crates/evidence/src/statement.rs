//! The in-toto Statement, around a predicate of any kind.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::envelope::Envelope;
use crate::{Digest, Error, PrivateKey, PublicKey};

pub const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
/// Every kind of predicate holds its signer's public key under this name.
const SIGNER: &str = "signer";

/// A kind of evidence. Its integers must stay below 2^53, past which canonical JSON rounds them.
pub trait Predicate: Serialize + DeserializeOwned {
    /// A URI that ends in the version of the stored form.
    const TYPE: &str;

    /// The files that it is about.
    fn subjects(&self) -> Vec<Subject>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    name: String,
    digest: Digests,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Digests {
    sha256: Digest,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Statement {
    #[serde(rename = "_type")]
    statement_type: String,
    subject: Vec<Subject>,
    pub predicate_type: String,
    pub predicate: Map<String, Value>,
}

/// The text of an evidence file.
pub fn seal<P: Predicate>(predicate: &P, key: &PrivateKey) -> Result<String, Error> {
    let statement = Statement {
        statement_type: STATEMENT_TYPE.into(),
        subject: predicate.subjects(),
        predicate_type: P::TYPE.into(),
        predicate: serde_json::from_value(serde_json::to_value(predicate)?)?,
    };
    statement.sign(key)?.to_json()
}

impl Subject {
    pub fn new(name: &str, sha256: Digest) -> Self {
        Self { name: name.into(), digest: Digests { sha256 } }
    }
}

impl Statement {
    pub fn sign(mut self, key: &PrivateKey) -> Result<Envelope, Error> {
        self.predicate.insert(SIGNER.into(), json!({"ed25519": key.public().to_base64()}));
        Ok(Envelope::sign(PAYLOAD_TYPE, self.to_payload()?, key))
    }

    pub fn to_payload(&self) -> Result<Vec<u8>, Error> {
        Ok(serde_json_canonicalizer::to_vec(self)?)
    }

    /// Why this, as read from `envelope`, is not what sealing writes.
    pub fn flaw(&self, envelope: &Envelope) -> Option<&'static str> {
        if envelope.payload_type != PAYLOAD_TYPE {
            Some("the payload's type is not that of an in-toto statement")
        } else if self.statement_type != STATEMENT_TYPE {
            Some("the payload is not an in-toto statement of version 1")
        } else if !self.to_payload().is_ok_and(|canonical| canonical == envelope.payload.0) {
            // This also catches a key that occurs twice, since only one is written back.
            Some("the payload is not canonical JSON")
        } else {
            None
        }
    }

    /// The key that the statement says signed it. Anyone can put a key here.
    pub fn claimed_signer(&self) -> Option<PublicKey> {
        PublicKey::from_base64(self.predicate.get(SIGNER)?.get("ed25519")?.as_str()?)
    }

    pub fn into_predicate<P: Predicate>(mut self) -> Result<P, String> {
        self.predicate.remove(SIGNER);
        let predicate: P = serde_json::from_value(Value::Object(self.predicate))
            .map_err(|cause| format!("the predicate is malformed: {cause}"))?;
        if predicate.subjects() != self.subject {
            return Err("the statement's subjects are not the files that it describes".into());
        }
        Ok(predicate)
    }
}
