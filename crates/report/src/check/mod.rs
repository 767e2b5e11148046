//! What `check` found.

pub(crate) mod document;
mod json;
mod text;

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::gate::{Ruling, Standing, Verdict, Waiver};
use vouchsafe_core::judgement::{Counts, JudgedRun};
use vouchsafe_core::policy::InForce;

use crate::document::Document;
use crate::wording::count;
use crate::{Reportable, diagnostic};

pub struct Report<'a> {
    pub verdict: Verdict,
    pub runs: Vec<Ruled<'a>>,
    /// Each input that could not be judged, and why.
    pub unreadable: Vec<(Quote, Quote)>,
    /// Files in folders that are not transcripts.
    pub skipped: u64,
    pub policy: &'a InForce,
}

pub struct Ruled<'a> {
    pub run: &'a JudgedRun,
    pub ruling: Ruling,
    /// For each finding, a waiver that would cover it had it not expired.
    pub expired: Vec<Option<&'a Waiver>>,
}

impl Reportable for Report<'_> {
    fn outcome(&self) -> &'static str {
        self.verdict.name()
    }

    fn document(&self) -> Document<'_> {
        document::document(self)
    }

    fn json(&self) -> serde_json::Result<String> {
        json::json(self)
    }

    fn text(&self, is_verbose: bool) -> String {
        text::text(self, is_verbose)
    }
}

impl Report<'_> {
    /// The counts that follow the verdict.
    fn tally(&self) -> Vec<String> {
        let standings = || self.runs.iter().flat_map(|ruled| &ruled.ruling.standings);
        let mut parts = Vec::new();
        if self.runs.len() != 1 {
            let present = Verdict::ALL.iter().filter(|&&verdict| self.runs_with(verdict) > 0);
            let split: Vec<String> =
                present.map(|&verdict| format!("{} {verdict}", self.runs_with(verdict))).collect();
            parts.push(format!("{} ({})", count(self.runs.len(), "run"), split.join(", ")));
        }
        parts.extend(diagnostic::tally(standings()));
        let waived = standings().filter(|standing| standing.waived.is_some()).count();
        parts.extend((waived > 0).then(|| format!("{waived} waived")));
        parts.extend(
            (!self.unreadable.is_empty()).then(|| count(self.unreadable.len(), "unreadable file")),
        );
        parts.extend(
            (self.skipped > 0).then(|| format!("{} skipped", count(self.skipped, "other file"))),
        );
        parts
    }

    fn runs_with(&self, verdict: Verdict) -> usize {
        self.runs.iter().filter(|ruled| ruled.ruling.verdict == verdict).count()
    }
}

impl Ruled<'_> {
    fn name(&self) -> Quote {
        Quote::line(self.run.sources.first().map_or("", |source| &source.path))
    }

    fn part(&self) -> Option<String> {
        part_of(self.run)
    }

    fn findings(&self) -> impl Iterator<Item = (&Finding, &Standing, Option<&Waiver>)> {
        let pairs = self.run.judgement.findings.iter().zip(&self.ruling.standings);
        pairs.zip(&self.expired).map(|((found, standing), expired)| (found, standing, *expired))
    }
}

fn part_of(run: &JudgedRun) -> Option<String> {
    run.part.as_ref().map(|part| match part.name.as_str() {
        "" => format!("run {}", part.number),
        name => format!("run {} ({name})", part.number),
    })
}

/// The kinds of call that a run made, each with its count.
fn deeds(counts: Counts) -> impl Iterator<Item = (u64, &'static str)> {
    let all = [
        (counts.commands, "command"),
        (counts.checks, "check"),
        (counts.commits, "commit"),
        (counts.pushes, "push"),
        (counts.subagents, "subagent"),
        (counts.refusals, "refusal"),
    ];
    all.into_iter().filter(|(number, _)| *number > 0)
}
