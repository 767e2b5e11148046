//! SHA-256 digests of bytes and of values.

use std::fmt;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::Error;

/// Written as lower-case hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Of the value's canonical JSON, so that layout and key order make no difference.
    pub fn of_value(value: &impl Serialize) -> Result<Self, Error> {
        Ok(Self::of_bytes(&serde_json_canonicalizer::to_vec(value)?))
    }

    /// The digest of the first so many bytes, for each of `lengths` that `reader` reaches.
    pub fn of_prefixes(
        mut reader: impl Read,
        lengths: impl IntoIterator<Item = u64>,
    ) -> io::Result<Vec<(u64, Self)>> {
        let mut lengths: Vec<u64> = lengths.into_iter().collect();
        lengths.sort_unstable();
        let (mut hasher, mut hashed, mut digests) = (Hasher(Sha256::new()), 0, Vec::new());
        for length in lengths {
            hashed += io::copy(&mut reader.by_ref().take(length - hashed), &mut hasher)?;
            if hashed < length {
                break;
            }
            digests.push((length, Self(hasher.0.clone().finalize().into())));
        }
        Ok(digests)
    }
}

struct Hasher(Sha256);

impl io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&hex::encode(self.0))
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text).map(Self)
    }
}
