//! A finding in a file, and the fingerprint by which a baseline knows it.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use sha2::{Digest, Sha256};
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{Excuse, Fact};
use vouchsafe_core::rule::Rule;
use vouchsafe_secrets::{Encoding, Family, Secret};

/// A password or a term can be guessed. With only so much of its digest, a guess cannot be confirmed.
pub const GUESSABLE_BYTES: usize = 2;

#[derive(Clone, Debug)]
pub struct FileFinding {
    pub rule: Rule,
    /// The id of the kind of secret, if the finding is about content.
    pub kind: Option<&'static str>,
    /// As the report gives it, before redaction.
    pub path: String,
    pub line: u64,
    /// In UTF-16 code units from 1, as editors count. Absent if the finding is about the whole file.
    /// The length of a password would help to guess it, so only its first character is marked.
    pub columns: Option<Range<u64>>,
    pub message: Quote,
    pub excerpt: Quote,
    pub encoding: Option<Encoding>,
    /// The commit that added it.
    pub commit: Option<String>,
    pub fingerprint: Fingerprint,
    pub excuses: BTreeSet<Excuse>,
    /// Tells secrets apart in memory, and is never written out.
    pub(crate) value_digest: Option<[u8; 32]>,
}

impl FileFinding {
    /// The same for a secret in each version of a file, unless its waiver comes or goes.
    pub fn identity(&self) -> impl Eq + std::hash::Hash + use<> {
        (self.fingerprint, self.value_digest, self.excuses.clone())
    }

    pub fn fact(&self) -> Fact {
        Fact { excuses: self.excuses.clone(), ..Fact::new(self.rule, &self.path, self.line) }
    }
}

/// The same for one secret in one file, on whatever line. It belongs to the baseline's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 12]);

impl Fingerprint {
    pub fn of_secret(path: &str, secret: &Secret) -> Self {
        let digest = Sha256::digest(&secret.value);
        let is_long_and_random = matches!(secret.kind.family, Family::Token | Family::PrivateKey);
        let length = if is_long_and_random { digest.len() } else { GUESSABLE_BYTES };
        Self::of(path, digest.get(..length).unwrap_or_default())
    }

    pub fn of_file(path: &str, rule: Rule) -> Self {
        Self::of(path, rule.id().as_bytes())
    }

    fn of(path: &str, what: &[u8]) -> Self {
        let digest =
            Sha256::new().chain_update(path).chain_update([0]).chain_update(what).finalize();
        Self(digest.first_chunk().copied().unwrap_or_default())
    }

    pub fn parse(text: &str) -> Option<Self> {
        hex::decode(text).ok()?.try_into().ok().map(Self)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}
