//! Everything that the rules derive from one run, before any policy weighs it.

use serde::{Deserialize, Serialize};
use vouchsafe_secrets::Detector;

use crate::Quote;
use crate::finding::{Citation, Finding};
use crate::gate::Fact;
use crate::rule::Definition;
use crate::run::Place;
use crate::timeline::Timeline;

/// A run's judgement, with what it was derived from.
#[derive(Clone, Debug, PartialEq)]
pub struct JudgedRun {
    /// The transcript's format, such as `claude-code`.
    pub format: &'static str,
    /// Indexed by [`Place::source`]: the main transcript, then its subagents' files.
    pub sources: Vec<Source>,
    /// Which run of its file it is, if the file holds several.
    pub part: Option<Part>,
    pub extent: Extent,
    pub judgement: Judgement,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Counts from 1, in the order of the file.
    pub number: u64,
    /// What the file calls it, such as a trace's or a sample's id.
    pub name: Quote,
}

/// A file that was read, up to `length`.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// As the user would type it; `-` for standard input.
    pub path: String,
    /// In bytes, as stored.
    pub length: u64,
    /// Of those bytes. It is only worked out for evidence.
    pub sha256: Option<[u8; 32]>,
}

impl Source {
    /// The file's name without its folder, which is all that evidence and waivers know of it.
    pub fn name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or(&self.path)
    }
}

impl JudgedRun {
    /// One for each finding, in order.
    pub fn facts(&self) -> Vec<Fact> {
        let name = |place: Place| self.sources.get(place.source).map_or("", Source::name);
        let fact = |found: &Finding| {
            let Definition { id, severity, axis, .. } = found.definition();
            let usual = Fact::new(found.rule, name(found.place), found.place.line);
            Fact { rule: id.into(), severity, axis, ..usual }
        };
        self.judgement.findings.iter().map(fact).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    pub counts: Counts,
    /// In the order of their first change.
    pub changed_files: Vec<Quote>,
    pub claims: Vec<Claim>,
    pub findings: Vec<Finding>,
    /// Only kept on request, since it grows with the run.
    pub timeline: Option<Timeline>,
}

impl Judgement {
    /// A password can be quoted before the line that shows it to be one.
    pub fn hide(&mut self, detector: &Detector) {
        if !detector.knows_more() {
            return;
        }
        let mut quotes: Vec<&mut Quote> = self.changed_files.iter_mut().collect();
        for Claim { text, evidence, .. } in &mut self.claims {
            quotes.extend(evidence.iter_mut().map(|cited| &mut cited.excerpt).chain([text]));
        }
        for Finding { message, excerpt, related, .. } in &mut self.findings {
            quotes.extend(
                related.iter_mut().map(|cited| &mut cited.excerpt).chain([message, excerpt]),
            );
        }
        quotes.extend(self.timeline.iter_mut().flat_map(Timeline::quotes));
        quotes.into_iter().for_each(|quote| quote.hide(detector));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub turns: u64,
    /// Distinct calls, those of subagents included.
    pub tool_calls: u64,
    pub commands: u64,
    /// Commands that ran tests, a build, a linter or a type checker.
    pub checks: u64,
    pub commits: u64,
    pub pushes: u64,
    pub subagents: u64,
    pub refusals: u64,
    /// Well-formed records of types that this version does not know.
    pub unknown_records: u64,
}

/// Something that the agent asserted at the end of a turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub kind: ClaimKind,
    pub status: ClaimStatus,
    pub place: Place,
    pub text: Quote,
    pub evidence: Vec<Citation>,
}

named! {
    /// What a claim is about.
    ClaimKind {
        Tests = "tests",
        Build = "build",
        Lint = "lint",
        Types = "types",
        File = "file",
        Commit = "commit",
        Push = "push",
    }
}

named! {
    /// From the best to the worst.
    ClaimStatus {
        Supported = "supported",
        Unverifiable = "unverifiable",
        Unsupported = "unsupported",
        Stale = "stale",
        Contradicted = "contradicted",
    }
}

impl ClaimStatus {
    pub fn is_false(self) -> bool {
        self > Self::Unverifiable
    }
}

named! {
    /// How much of a run is judged.
    Extent {
        Session = "session",
        LastTurn = "last-turn",
    }
}
