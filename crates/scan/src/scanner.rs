//! One file to its findings.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;
use sha2::{Digest, Sha256};
use vouchsafe_core::Quote;
use vouchsafe_core::gate::Excuse;
use vouchsafe_core::policy::{FILE_NAMES, InForce};
use vouchsafe_core::rule::Rule;
use vouchsafe_secrets::paths::{self, SecretFile};
use vouchsafe_secrets::{BadPattern, Detector, Encoding, Family, Grade, Secret};

use crate::finding::GUESSABLE_BYTES;
use crate::windows::{Buffer, Position, Window, Windows, width};
use crate::{FileFinding, Fingerprint, Omission, Outcome, content};

/// Beyond this many in one file, the rest of it is not read.
const MAX_FINDINGS: usize = 10_000;
/// Enough to tell what kind of file it is.
const HEAD: u64 = 4096;

pub struct Scanner<'a> {
    pub policy: &'a InForce,
    pub detector: Detector,
}

/// A file that is being scanned.
struct File<'a> {
    path: &'a str,
    /// Its path in its repository. Fingerprints use this, so that they are the same from whichever
    /// folder the scan starts.
    from_root: &'a str,
    detector: &'a Detector,
    outcome: Outcome,
}

impl<'a> Scanner<'a> {
    pub fn new(policy: &'a InForce) -> Result<Self, BadPattern> {
        Ok(Self { policy, detector: policy.detector()? })
    }

    /// `path` is as the report gives it, and `from_root` is the file's path in its repository.
    pub fn scan(
        &self,
        path: &str,
        from_root: &str,
        length: Option<u64>,
        mut bytes: impl Read,
        buffer: &mut Buffer,
    ) -> Outcome {
        let mut file =
            File { path, from_root, detector: &self.detector, outcome: Outcome::default() };
        let mut head = Vec::with_capacity(HEAD as usize);
        if let Err(cause) = bytes.by_ref().take(HEAD).read_to_end(&mut head) {
            return self.unreadable(path, &cause);
        }
        let limit = u64::from(self.policy.max_file_mib()) << 20;
        let read = if length.is_some_and(|length| length > limit) {
            Ok(false)
        } else {
            // Most files end within their head, and another read costs a system call.
            let rest = if (head.len() as u64) < HEAD { 0 } else { limit + 1 - HEAD };
            file.read(&head, bytes.take(rest), buffer).map(|length| length <= limit)
        };
        file.judge_name(&head);
        let left_out = match read {
            Err(cause) => self.unreadable(path, &cause),
            Ok(false) if content::is_binary(&head) => Outcome::omit(path, Omission::TooLarge),
            Ok(false) => {
                let why = format!("this text is larger than {} MiB", self.policy.max_file_mib());
                self.unscanned(path, &why).and(Outcome::omit(path, Omission::TooLarge))
            }
            Ok(true) if content::is_compressed(&head) => Outcome::omit(path, Omission::Compressed),
            Ok(true) => Outcome { files: 1, ..Outcome::default() },
        };
        file.outcome.and(left_out)
    }

    pub fn unreadable(&self, path: &str, cause: &dyn std::fmt::Display) -> Outcome {
        self.unscanned(path, &format!("this cannot be read: {cause}"))
            .and(Outcome::omit(path, Omission::Unreadable))
    }

    pub fn unscanned(&self, path: &str, why: &str) -> Outcome {
        let mut file =
            File { path, from_root: path, detector: &self.detector, outcome: Outcome::default() };
        file.add_whole(Rule::Unscanned, why);
        file.outcome
    }
}

impl File<'_> {
    /// Gives how many bytes there were.
    fn read(
        &mut self,
        head: &[u8],
        mut rest: io::Take<impl Read>,
        buffer: &mut Buffer,
    ) -> io::Result<u64> {
        let allowed = rest.limit();
        let whole = Cursor::new(head).chain(&mut rest);
        if content::has_utf16_mark(head) {
            self.search(
                Windows::new(DecodeReaderBytes::new(whole), buffer),
                Some(Encoding::Utf16),
            )?;
        } else {
            self.search(Windows::new(whole, buffer), None)?;
        }
        self.outcome.bytes = head.len() as u64 + allowed - rest.limit();
        Ok(self.outcome.bytes)
    }

    fn search(
        &mut self,
        mut windows: Windows<impl Read>,
        encoding: Option<Encoding>,
    ) -> io::Result<()> {
        while let Some(Window { text, own, mut position }) = windows.next()? {
            let mut counted = own.start;
            for secret in self.detector.find(text).iter().filter(|it| own.contains(&it.span.start))
            {
                if self.outcome.findings.len() >= MAX_FINDINGS {
                    self.add_whole(
                        Rule::Unscanned,
                        &format!("the scan of this file stopped after {MAX_FINDINGS} findings"),
                    );
                    return Ok(());
                }
                position.advance(text.get(counted..secret.span.start).unwrap_or_default());
                counted = secret.span.start;
                self.add_secret(secret, text, position, encoding);
            }
        }
        Ok(())
    }

    fn add_secret(
        &mut self,
        secret: &Secret,
        text: &[u8],
        Position { line, column }: Position,
        file_encoding: Option<Encoding>,
    ) {
        let is_policy =
            || FILE_NAMES.contains(&self.from_root.rsplit('/').next().unwrap_or_default());
        let rule = match (secret.kind.family, secret.grade) {
            (_, Grade::Doubtful) => Rule::Lookalike,
            (Family::Token, _) => Rule::Token,
            (Family::PrivateKey, _) => Rule::PrivateKey,
            _ if !secret.is_secret_in(self.from_root) => return,
            _ if secret.is_illustrative_in(self.from_root) => Rule::Illustrative,
            (Family::Password, _) => Rule::Password,
            (Family::Pattern, _) if is_policy() => return,
            (Family::Pattern, _) => Rule::OwnPattern,
            (Family::Term, _) if is_policy() => {
                if self.outcome.findings.iter().all(|found| found.rule != Rule::ListedTerms) {
                    self.add_whole(Rule::ListedTerms, "this policy lists the private terms");
                }
                return;
            }
            (Family::Term, _) => Rule::PrivateTerm,
        };
        let hidden = secret.encoding.filter(|&encoding| encoding != Encoding::Escapes);
        let message = match (rule, hidden) {
            (Rule::Lookalike, _) => {
                format!("this looks like {}, but its checksum is wrong", secret.describe())
            }
            (_, Some(encoding)) => format!("this is {}, in {}", secret.describe(), encoding.name()),
            (_, None) => format!("this is {}", secret.describe()),
        };
        let is_waived = content::is_waived(text, secret.span.start);
        let finding = FileFinding {
            kind: Some(secret.kind.id),
            line,
            columns: Some(column..column + marked_width(secret, text)),
            excerpt: Quote::around(text, &secret.span, self.detector),
            encoding: secret.encoding.or(file_encoding),
            fingerprint: Fingerprint::of_secret(&self.public_path(), secret),
            value_digest: Some(Sha256::digest(&secret.value).into()),
            excuses: BTreeSet::from_iter(is_waived.then_some(Excuse::Inline)),
            ..self.whole(rule, &message)
        };
        self.outcome.findings.push(finding);
    }

    fn judge_name(&mut self, head: &[u8]) {
        if self.has_term_in_path() {
            self.add_whole(Rule::PrivateTerm, "this file's path holds a private term");
        }
        let has_key = || self.outcome.findings.iter().any(|found| found.rule == Rule::PrivateKey);
        let (rule, message) = match paths::secret_file(self.from_root) {
            Some(SecretFile::Environment) => (Rule::EnvFile, "this is an env file"),
            Some(SecretFile::Key) if !has_key() && !content::is_public(head) => {
                (Rule::KeyFile, "this file has the name of a private key")
            }
            Some(SecretFile::Logins) if !content::is_public(head) => {
                (Rule::KeyFile, "this file has the name of saved logins")
            }
            _ => return,
        };
        let mut finding = self.whole(rule, message);
        finding.excuses.extend(content::is_waived(head, 0).then_some(Excuse::Inline));
        self.outcome.findings.push(finding);
    }

    fn has_term_in_path(&self) -> bool {
        let is_term = |secret: &Secret| secret.kind.family == Family::Term;
        self.detector.knows_more()
            && self.detector.find(self.from_root.as_bytes()).iter().any(is_term)
    }

    /// A fingerprint must not confirm a guess at a private term.
    fn public_path(&self) -> Cow<'_, str> {
        if !self.has_term_in_path() {
            return self.from_root.into();
        }
        let hint =
            hex::encode(Sha256::digest(self.from_root).get(..GUESSABLE_BYTES).unwrap_or_default());
        format!("{} {hint}", self.detector.redact(self.from_root)).into()
    }

    fn add_whole(&mut self, rule: Rule, message: &str) {
        self.outcome.findings.push(self.whole(rule, message));
    }

    /// A finding about the file as a whole.
    fn whole(&self, rule: Rule, message: &str) -> FileFinding {
        FileFinding {
            rule,
            kind: None,
            path: self.path.into(),
            line: 1,
            columns: None,
            message: Quote::line(message),
            excerpt: Quote::default(),
            encoding: None,
            commit: None,
            fingerprint: Fingerprint::of_file(&self.public_path(), rule),
            value_digest: None,
            excuses: BTreeSet::new(),
        }
    }
}

/// How much of its first line a secret is said to take.
fn marked_width(secret: &Secret, text: &[u8]) -> u64 {
    if !matches!(secret.kind.family, Family::Token | Family::PrivateKey) {
        return 1;
    }
    let whole = text.get(secret.span.clone()).unwrap_or_default();
    width(whole.split(|byte| b"\r\n".contains(byte)).next().unwrap_or(whole)).max(1)
}
