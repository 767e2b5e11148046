//! Ed25519 keys, in the forms that OpenSSL, OpenSSH and cosign know.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::spki::der::zeroize::Zeroizing;
use ed25519_dalek::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, KeypairBytes,
};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::Serialize;

use crate::{Digest, Error};

pub struct PrivateKey(SigningKey);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

/// As `ssh-keygen -l` prints it. It is always worked out from a key, so it is safe to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fingerprint(String);

impl PrivateKey {
    /// `seed` must come from a secure source of randomness.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    pub fn from_pem(text: &str) -> Result<Self, Error> {
        SigningKey::from_pkcs8_pem(text.trim()).map(Self).map_err(|_| Error::NotPrivateKey)
    }

    pub fn to_pem(&self) -> Result<Zeroizing<String>, Error> {
        // With the public half it would be PKCS#8 version 2, which OpenSSL 3.0 cannot read.
        let pair = KeypairBytes { secret_key: self.0.to_bytes(), public_key: None };
        pair.to_pkcs8_pem(LineEnding::LF).map_err(|_| Error::KeyEncoding)
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.0.sign(message).to_vec()
    }
}

impl PublicKey {
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        VerifyingKey::from_public_key_pem(text.trim()).map(Self).map_err(|_| Error::NotPublicKey)
    }

    pub fn to_pem(&self) -> Result<String, Error> {
        self.0.to_public_key_pem(LineEnding::LF).map_err(|_| Error::KeyEncoding)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        // The key in SSH's wire format: two strings, each after its length.
        let wire = [b"\0\0\0\x0bssh-ed25519\0\0\0\x20".as_slice(), self.0.as_bytes()].concat();
        Fingerprint(format!("SHA256:{}", BASE64_STANDARD_NO_PAD.encode(Digest::of_bytes(&wire).0)))
    }

    pub(crate) fn from_base64(text: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(text).ok()?;
        VerifyingKey::try_from(bytes.as_slice()).ok().map(Self)
    }

    pub(crate) fn to_base64(self) -> String {
        BASE64_STANDARD.encode(self.0)
    }

    /// Strict verification refuses weak keys, and second encodings of a valid signature.
    pub(crate) fn signed(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature)
            .is_ok_and(|signature| self.0.verify_strict(message, &signature).is_ok())
    }
}

impl Fingerprint {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
