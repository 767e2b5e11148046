//! Signed evidence: an in-toto Statement in a DSSE envelope, and its verification.
//!
//! Keys, envelopes, statements and checks know nothing of what is attested. Each kind of evidence
//! is a module with its own predicate, as [`runs`] is. Time, randomness and keys are passed in.

mod authenticate;
pub mod check;
mod digest;
mod envelope;
pub mod forge;
mod keys;
pub mod runs;
mod statement;

pub use digest::Digest;
pub use envelope::looks_like_evidence;
pub use keys::{Fingerprint, PrivateKey, PublicKey};
pub use statement::{Predicate, Subject, seal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not an unencrypted Ed25519 private key in PKCS#8 PEM")]
    NotPrivateKey,
    #[error("it is not an Ed25519 public key in PEM")]
    NotPublicKey,
    #[error("the key cannot be written as PEM")]
    KeyEncoding,
    #[error("it is not sealed evidence")]
    NotEvidence,
    #[error("there is no run to seal")]
    NoRuns,
    #[error("`{0}` was judged without its digest")]
    NoDigest(String),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}
