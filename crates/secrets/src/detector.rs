//! The search: every finder, on the text and on each part of it that is encoded.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::encoded::{self, Encoding, View};
use crate::kind::{Family, Kind};
use crate::known::Known;
use crate::own::Own;
use crate::runs::Run;
use crate::text::Text;
use crate::{context, issued, paths, runs};

/// No match is longer, so a caller that reads in pieces overlaps them by this much.
pub const LONGEST_SECRET: usize = 16 << 10;

/// How sure it is that something is a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Worth hiding, and not worth an alarm.
    Possible,
    /// It has an issuer's form, and the wrong checksum.
    Doubtful,
    /// It is random, and stands where a credential would.
    Likely,
    /// Its form leaves no doubt.
    Certain,
}

#[derive(Clone, PartialEq)]
pub struct Secret {
    /// In the text as it was given, however that is encoded.
    pub span: Range<usize>,
    pub kind: Kind,
    pub grade: Grade,
    /// Decoded.
    pub value: Vec<u8>,
    /// The name that it is given, the host that it logs in to, or the pattern that it matches.
    pub label: Option<String>,
    /// The most telling of the encodings that hid it.
    pub encoding: Option<Encoding>,
    /// How much fixed text its shape has.
    pub(crate) specificity: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Detector {
    pub(crate) own: Own,
    pub(crate) known: Known,
}

impl Detector {
    pub fn new(own: Own) -> Self {
        Self { own, known: Known::default() }
    }

    /// Whether it can find anything that the default one cannot.
    pub fn knows_more(&self) -> bool {
        !self.own.is_empty() || !self.known.is_empty()
    }

    /// From now on finds this value wherever it stands.
    pub fn learn(&mut self, secret: &Secret) {
        if secret.kind.family != Family::Term {
            self.known.add(secret);
        }
    }

    /// What is worth reporting, in order. Only a private term can overlap another.
    pub fn find(&self, text: &[u8]) -> Vec<Secret> {
        let mut found = best_readings(self.candidates(text, Grade::Doubtful));
        found.retain(|secret| secret.grade > Grade::Possible);
        found
    }

    /// Every reading of at least this grade, and some below it that rule others out.
    pub(crate) fn candidates(&self, text: &[u8], least: Grade) -> Vec<Secret> {
        self.search(text, least, &mut Vec::new())
    }

    /// What has its name or its header in one string of `json`, and its value in another. In order.
    pub(crate) fn across_strings(&self, json: &[u8]) -> Vec<Secret> {
        let mut found = Vec::new();
        context::find(json, Grade::Possible, &mut found);
        self.own.find(json, &mut found);
        found.retain(|secret| secret.kind.family != Family::Term);
        best_readings(found)
    }

    fn search(&self, text: &[u8], least: Grade, peeled: &mut Vec<Encoding>) -> Vec<Secret> {
        let may_peel =
            |it: Encoding| peeled.iter().filter(|&&done| done == it).count() < it.layers();
        let [base64, escapes, utf16] =
            [Encoding::Base64, Encoding::Escapes, Encoding::Utf16].map(may_peel);
        let (mut found, mut hidden) = (Vec::new(), Vec::new());
        let mut look_into = |view: View| {
            peeled.push(view.encoding);
            hidden.extend(self.search(&view.bytes, least, peeled).into_iter().map(|secret| {
                let span = view.source_of(&secret.span);
                let inner = secret.encoding.filter(|_| view.encoding == Encoding::Escapes);
                let encoding = inner.or(Some(view.encoding));
                Secret { span: span.start..span.end.min(text.len()), encoding, ..secret }
            }));
            peeled.pop();
        };

        let mut decoded_until = 0;
        runs::each(text, &mut |Run { span: run, has_capitals }| {
            issued::find(text, run.clone(), &mut found);
            if base64 && has_capitals && run.start >= decoded_until {
                decoded_until = encoded::base64::each(text, run, &mut look_into);
            }
        });
        context::find(text, least, &mut found);
        self.own.find(text, &mut found);
        self.known.find(text, &mut found);
        if escapes {
            encoded::escapes::each(text, &mut look_into);
        }
        if utf16 {
            encoded::wide::each(text, &mut look_into);
        }
        found.append(&mut hidden);
        found
    }
}

/// Of the readings that overlap, keeps the one that knows most. So a documented example is not
/// reported for being assigned to a secret's name.
fn best_readings(mut candidates: Vec<Secret>) -> Vec<Secret> {
    candidates.sort_by_key(|secret| {
        let by_form = matches!(secret.kind.family, Family::Token | Family::PrivateKey);
        let is_whole_key = secret.kind == Kind::PRIVATE_KEY;
        Reverse((is_whole_key, by_form, secret.grade, secret.span.len(), secret.specificity))
    });
    let mut kept: BTreeMap<(bool, usize), Secret> = BTreeMap::new();
    for secret in candidates {
        let is_term = secret.kind.family == Family::Term;
        let nearest = kept.range((is_term, 0)..(is_term, secret.span.end)).next_back();
        if nearest.is_none_or(|(_, other)| other.span.end <= secret.span.start) {
            kept.insert((is_term, secret.span.start), secret);
        }
    }
    let mut kept: Vec<Secret> = kept.into_values().collect();
    kept.sort_by_key(|secret| secret.span.start);
    kept
}

impl Secret {
    pub(crate) fn at(text: &[u8], span: Range<usize>, kind: Kind, grade: Grade) -> Self {
        let value = text.part(span.clone()).to_vec();
        Self { span, kind, grade, value, label: None, encoding: None, specificity: 0 }
    }

    pub(crate) fn labelled(self, label: &[u8]) -> Self {
        Self { label: Some(String::from_utf8_lossy(label).into_owned()), ..self }
    }

    /// `value` as a secret, if it is known to be that of the variable `name`.
    pub fn named(name: &str, value: &str) -> Option<Self> {
        context::judge_value(name.as_bytes(), value.as_bytes())
    }

    /// Templates and lock files hold values that only look secret. A token there is still one.
    pub fn is_secret_in(&self, path: &str) -> bool {
        let is_digest = self.kind == Kind::ASSIGNED && paths::is_lock_file(path);
        self.kind.family != Family::Password || !(is_digest || paths::is_env_template(path))
    }

    /// Whether it is probably made up, given the file that it is in.
    pub fn is_illustrative_in(&self, path: &str) -> bool {
        self.kind.is_generic() && paths::is_illustration(path)
    }

    /// Completes "this is …", and does not give the secret away.
    pub fn describe(&self) -> String {
        let title = self.kind.title;
        // A letter that is spelled out can start with a vowel.
        let is_spelled = ["npm", "xAI", "X ", "HCP"].iter().any(|start| title.starts_with(start));
        let has_vowel = title.starts_with(|first: char| "aeiouAEIOU".contains(first));
        let article = if has_vowel || is_spelled { "an" } else { "a" };
        match (&self.label, self.kind) {
            (Some(name), Kind::PATTERN) => format!("a match of the policy's pattern `{name}`"),
            _ => format!("{article} {title}"),
        }
    }
}

/// Leaves the value out, so that no log can hold it.
impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} {} at {:?}", self.grade, self.kind.id, self.span)
    }
}
