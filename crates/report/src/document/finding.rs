//! A finding with all that a report says of it.

use std::fmt;
use std::ops::Range;

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::{Excuse, Standing, Waiver};
use vouchsafe_core::rule::{BlindSpot, Definition};

use super::Tone;

#[derive(Clone)]
pub struct Finding<'a> {
    pub rule: Definition<'a>,
    pub level: Level,
    /// Under the policy.
    pub severity: Severity,
    pub message: Quote,
    pub at: Citation,
    /// In reading order. For a hijack, the links of its chain before `at`.
    pub related: Vec<Citation>,
    pub blind_spot: Option<BlindSpot>,
    pub waived: Option<Waived>,
    /// A waiver that would cover it, had it not expired.
    pub expired: Option<&'a Waiver>,
    /// Against a baseline.
    pub change: Option<Change>,
    /// What tells it from others wherever it moves, if its words do not.
    pub fingerprint: Option<String>,
}

#[derive(Clone)]
pub struct Citation {
    pub spot: Spot,
    pub label: &'static str,
    /// Empty where the result quotes nothing.
    pub excerpt: Quote,
    /// Its index in the subject's timeline.
    pub entry: Option<usize>,
}

#[derive(Clone)]
pub struct Spot {
    pub path: Quote,
    pub line: u64,
    pub columns: Option<Range<u64>>,
    /// Such as the run of a file that holds several, or a commit.
    pub within: Option<String>,
}

#[derive(Clone)]
pub struct Waived {
    pub reason: Quote,
    /// Whether the judged file itself says so.
    pub is_inline: bool,
}

/// What a finding does to the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Waived,
    Note,
    Warning,
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    New,
    Unchanged,
    Fixed,
}

impl<'a> Finding<'a> {
    pub fn new(rule: Definition<'a>, standing: &Standing, message: Quote, at: Citation) -> Self {
        let is_inline = standing.excuse == Some(Excuse::Inline);
        let waived = |reason| Waived { reason: Quote::line(reason), is_inline };
        Self {
            rule,
            level: Level::of(standing),
            severity: standing.severity,
            message,
            at,
            related: Vec::new(),
            blind_spot: None,
            waived: standing.waived.as_deref().map(waived),
            expired: None,
            change: None,
            fingerprint: None,
        }
    }

    pub fn is_hijack(&self) -> bool {
        self.rule.id.starts_with("flow.")
    }

    /// Whether it says that something was not judged.
    pub fn is_unjudged(&self) -> bool {
        self.blind_spot.is_some() && self.change != Some(Change::Fixed)
    }

    /// Its level, or what a comparison made of it.
    pub fn word(&self) -> &'static str {
        self.change.map_or(self.level.name(), Change::name)
    }

    pub fn tone(&self) -> Tone {
        if self.change == Some(Change::Fixed) { Tone::Good } else { self.level.tone() }
    }

    /// The lines that it cites, ending with its own.
    pub fn trail(&self) -> impl Iterator<Item = &Citation> {
        self.related.iter().chain([&self.at])
    }

    /// What closes it, each with its label: a waiver, or what to do next.
    pub fn remarks(&self) -> Vec<(&'static str, String)> {
        let expired = self.expired.map(|Waiver { expires, reason, .. }| {
            ("note", format!("its waiver expired after {expires}: {}", Quote::line(reason)))
        });
        let last = match &self.waived {
            Some(waived) => Some(("reason", waived.reason.to_string())),
            None => (self.level > Level::Note).then(|| ("help", self.rule.help.into())),
        };
        expired.into_iter().chain(last).collect()
    }
}

impl Citation {
    pub fn new(spot: Spot, excerpt: Quote) -> Self {
        Self { spot, label: "", excerpt, entry: None }
    }
}

impl Spot {
    pub fn new(path: Quote, line: u64) -> Self {
        Self { path, line, columns: None, within: None }
    }

    /// Its line, and its file unless that is the file of `other`.
    pub fn beside(&self, other: &Self) -> String {
        let Self { path, line, .. } = self;
        if *path == other.path { format!("line {line}") } else { format!("{path}:{line}") }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)?;
        self.within.iter().try_for_each(|within| write!(formatter, ", {within}"))
    }
}

impl Level {
    pub fn of(standing: &Standing) -> Self {
        match standing {
            Standing { waived: Some(_), .. } => Self::Waived,
            Standing { fails: true, .. } => Self::Error,
            Standing { severity: Severity::Info | Severity::Low, .. } => Self::Note,
            _ => Self::Warning,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Waived => "waived",
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Waived | Self::Note => Tone::Plain,
            Self::Warning => Tone::Doubtful,
            Self::Error => Tone::Bad,
        }
    }
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Unchanged => "unchanged",
            Self::Fixed => "fixed",
        }
    }
}
