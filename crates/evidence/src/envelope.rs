//! The DSSE envelope: a payload, its type, and a signature over both.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Error, PrivateKey, PublicKey};

/// Serde refuses a key that occurs twice, which two readers could take in two ways.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Envelope {
    pub payload_type: String,
    pub payload: Base64,
    #[serde(default)]
    pub signatures: Vec<Signature>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    #[serde(default)]
    pub keyid: String,
    pub sig: Base64,
}

/// Bytes with one spelling only: the standard alphabet, padded, and no stray bits at the end.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Base64(pub Vec<u8>);

/// Whether `bytes` were meant as evidence, however damaged. Either key is enough, so that no
/// single change can turn tampering into a mere usage error.
pub fn looks_like_evidence(bytes: &[u8]) -> bool {
    ["\"payloadType\"", "\"signatures\""]
        .iter()
        .any(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
}

impl Envelope {
    pub fn sign(payload_type: &str, payload: Vec<u8>, key: &PrivateKey) -> Self {
        let sig = Base64(key.sign(&signed_bytes(payload_type, &payload)));
        let signature = Signature { keyid: key.public().fingerprint().to_string(), sig };
        Self {
            payload_type: payload_type.into(),
            payload: Base64(payload),
            signatures: vec![signature],
        }
    }

    pub fn is_signed_by(&self, key: &PublicKey, signature: &Signature) -> bool {
        key.signed(&signed_bytes(&self.payload_type, &self.payload.0), &signature.sig.0)
    }

    pub fn to_json(&self) -> Result<String, Error> {
        Ok(serde_json::to_string(self)? + "\n")
    }
}

/// DSSE's pre-authentication encoding.
fn signed_bytes(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    let header = format!("DSSEv1 {} {payload_type} {} ", payload_type.len(), payload.len());
    [header.as_bytes(), payload].concat()
}

impl From<Base64> for String {
    fn from(bytes: Base64) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Base64 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self).map_err(|_| "a value is not canonical base64")
    }
}
