//! What any result has to say, in no format and about no command in particular.
//!
//! A `String` here is made of our own words and of `Quote`s. Formats escape all text alike.

mod finding;
mod totals;

use std::cmp::Reverse;

pub use finding::{Change, Citation, Finding, Level, Spot, Waived};
pub use totals::{Split, Totals};
use vouchsafe_core::Quote;
use vouchsafe_core::effect::Decision;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::{ClaimKind, ClaimStatus};
use vouchsafe_core::timeline::Timeline;

pub struct Document<'a> {
    /// The command that made it, such as `check`.
    pub command: &'static str,
    /// What it is about: a path, or a few words.
    pub title: Quote,
    pub verdict: Verdict,
    /// The verdict's name, or a more exact word such as `forged`.
    pub outcome: &'static str,
    /// Follows "`outcome`: ".
    pub summary: String,
    /// Why it is not a pass, beyond its subjects' reasons.
    pub reasons: Vec<String>,
    pub figures: Vec<Figure>,
    pub checks: Vec<Check>,
    pub subjects: Vec<Subject<'a>>,
    pub tables: Vec<Table>,
    /// What was not judged, outside any subject.
    pub gaps: Vec<Gap>,
    /// The small print, each with its label.
    pub facts: Vec<(&'static str, String)>,
}

/// One thing that was judged: a run, a tree, or a comparison.
#[derive(Default)]
pub struct Subject<'a> {
    pub name: Quote,
    /// Which run of its file it is, if the file holds several.
    pub part: Option<String>,
    pub agent: Option<String>,
    /// Absent where it is not to be believed.
    pub verdict: Option<Verdict>,
    pub score: Option<u8>,
    pub reasons: Vec<String>,
    pub figures: Vec<Figure>,
    pub findings: Vec<Finding<'a>>,
    pub claims: Vec<Claim>,
    pub changed_files: &'a [Quote],
    pub timeline: Option<&'a Timeline>,
    /// What was not judged, beyond the findings that say so.
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub struct Claim {
    pub kind: ClaimKind,
    pub status: ClaimStatus,
    /// Its excerpt is what the agent said.
    pub at: Citation,
    pub evidence: Vec<Citation>,
}

/// A number that is worth a glance, such as "12" and "calls".
#[derive(Clone)]
pub struct Figure {
    pub value: String,
    pub label: String,
    pub tone: Tone,
}

/// A named step with an outcome of its own, such as the check of a signature.
pub struct Check {
    pub name: &'static str,
    /// Absent if it was skipped.
    pub verdict: Option<Verdict>,
    pub status: &'static str,
    pub detail: String,
    pub notes: Vec<Quote>,
    pub help: Option<&'static str>,
}

pub struct Table {
    /// A word or two.
    pub name: &'static str,
    pub title: &'static str,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
}

pub enum Cell {
    Words(String),
    Code(String),
    Tag(&'static str, Tone),
}

#[derive(Clone)]
pub struct Gap {
    pub path: Option<Quote>,
    pub why: String,
    /// Whether it stands in the way of a pass.
    pub is_blocking: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    Good,
    Doubtful,
    Bad,
}

impl<'a> Document<'a> {
    pub fn new(command: &'static str, title: Quote, verdict: Verdict, summary: String) -> Self {
        Self {
            command,
            title,
            verdict,
            outcome: verdict.name(),
            summary,
            reasons: Vec::new(),
            figures: Vec::new(),
            checks: Vec::new(),
            subjects: Vec::new(),
            tables: Vec::new(),
            gaps: Vec::new(),
            facts: Vec::new(),
        }
    }

    pub fn only_subject(&self) -> Option<&Subject<'a>> {
        self.subjects.first().filter(|_| self.subjects.len() == 1)
    }

    /// From the worst, so that a report which is cut short keeps what matters.
    pub fn ranked_findings(&self) -> Vec<&Finding<'a>> {
        ranked(self.subjects.iter().flat_map(|subject| &subject.findings))
    }

    /// From the worst, each with its index.
    pub fn ranked_subjects(&self) -> Vec<(usize, &Subject<'a>)> {
        let mut subjects: Vec<_> = self.subjects.iter().enumerate().collect();
        subjects.sort_by_key(|(_, subject)| (Reverse(subject.verdict), subject.score));
        subjects
    }

    /// Its own, and those of its subject if it has just one.
    pub fn all_reasons(&self) -> impl Iterator<Item = &String> {
        self.reasons.iter().chain(self.only_subject().into_iter().flat_map(|only| &only.reasons))
    }

    /// Its own, and those of its subject if it has just one.
    pub fn all_figures(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().chain(self.only_subject().into_iter().flat_map(|only| &only.figures))
    }

    /// Its own and its subjects', with those that block a pass first.
    pub fn all_gaps(&self) -> Vec<&Gap> {
        let theirs = self.subjects.iter().flat_map(|subject| &subject.gaps);
        let mut gaps: Vec<&Gap> = self.gaps.iter().chain(theirs).collect();
        gaps.sort_by_key(|gap| !gap.is_blocking);
        gaps
    }
}

pub(crate) fn ranked<'f, 'a>(all: impl Iterator<Item = &'f Finding<'a>>) -> Vec<&'f Finding<'a>> {
    let mut findings: Vec<_> = all.collect();
    findings.sort_by_key(|found| {
        (found.change == Some(Change::Fixed), Reverse((found.level, found.severity)))
    });
    findings
}

impl Subject<'_> {
    /// Its name, and its part if it has one.
    pub fn full_name(&self) -> String {
        self.part.as_ref().map_or(self.name.to_string(), |part| format!("{}, {part}", self.name))
    }

    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|found| found.level == level).count()
    }
}

impl Figure {
    /// `noun` is singular.
    pub fn counting(number: impl TryInto<u64>, noun: &str) -> Self {
        let counted = crate::wording::count(number, noun);
        let (value, label) = counted.split_once(' ').unwrap_or_default();
        Self::new(value, label)
    }

    pub fn new(value: impl ToString, label: &str) -> Self {
        Self { value: value.to_string(), label: label.into(), tone: Tone::Plain }
    }

    /// A count of none stays plain.
    pub fn toned(self, tone: Tone) -> Self {
        if self.value == "0" { self } else { Self { tone, ..self } }
    }
}

impl Gap {
    pub fn minor(path: Option<Quote>, why: impl Into<String>) -> Self {
        Self { path, why: why.into(), is_blocking: false }
    }

    pub fn blocking(path: Option<Quote>, why: impl Into<String>) -> Self {
        Self { is_blocking: true, ..Self::minor(path, why) }
    }
}

impl std::fmt::Display for Gap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.iter().try_for_each(|path| write!(formatter, "{path}: "))?;
        formatter.write_str(&self.why)
    }
}

impl Table {
    /// For formats that have no tables.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.rows.iter().map(|cells| cells.iter().map(Cell::text).collect::<Vec<_>>().join("  "))
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", self.value, self.label)
    }
}

impl Cell {
    pub fn text(&self) -> &str {
        match self {
            Self::Words(text) | Self::Code(text) => text,
            Self::Tag(word, _) => word,
        }
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Good,
            Verdict::Incomplete => Self::Doubtful,
            Verdict::Fail => Self::Bad,
        }
    }
}

impl From<ClaimStatus> for Tone {
    fn from(status: ClaimStatus) -> Self {
        match status {
            ClaimStatus::Supported => Self::Good,
            ClaimStatus::Unverifiable => Self::Doubtful,
            _ => Self::Bad,
        }
    }
}

impl From<Decision> for Tone {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Allow => Self::Plain,
            Decision::Ask => Self::Doubtful,
            Decision::Deny => Self::Bad,
        }
    }
}
