//! What `scan` found.

mod document;
mod json;
mod text;

use serde::Serialize;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{Excuse, Ruling, Standing, Waiver};
use vouchsafe_core::policy::InForce;
use vouchsafe_scan::{FileFinding, Outcome};
use vouchsafe_secrets::Detector;

use crate::Reportable;
use crate::document::Document;

pub struct Report<'a> {
    /// What was scanned, as the user would say it.
    pub title: String,
    pub outcome: &'a Outcome,
    pub ruling: Ruling,
    /// For each finding, a waiver that would cover it had it not expired.
    pub expired: Vec<Option<&'a Waiver>>,
    /// How many commits were scanned, if history was.
    pub commits: Option<u64>,
    /// Entries of the baseline that matched nothing, if the whole tree was scanned.
    pub unused_baseline: Option<usize>,
    pub policy: &'a InForce,
    pub detector: &'a Detector,
}

/// How many findings were set aside, and by what.
#[derive(Default, Serialize)]
struct SetAside {
    baseline: usize,
    inline: usize,
    policy: usize,
    /// These have an excuse that the policy forbids, and so they count.
    forbidden: usize,
}

type Weighed<'a> = (&'a FileFinding, &'a Standing, Option<&'a Waiver>);

impl Reportable for Report<'_> {
    fn outcome(&self) -> &'static str {
        self.ruling.verdict.name()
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
    fn findings(&self) -> impl Iterator<Item = Weighed<'_>> {
        let pairs = self.outcome.findings.iter().zip(&self.ruling.standings);
        pairs.zip(&self.expired).map(|((found, standing), expired)| (found, standing, *expired))
    }

    /// A path can hold a private term.
    pub fn path(&self, path: &str) -> Quote {
        let mut quote = Quote::line(path);
        if self.detector.knows_more() {
            quote.hide(self.detector);
        }
        quote
    }

    fn set_aside(&self) -> SetAside {
        let mut counts = SetAside::default();
        for (finding, standing, _) in self.findings() {
            match standing.excuse {
                Some(Excuse::Baseline) => counts.baseline += 1,
                Some(Excuse::Inline) => counts.inline += 1,
                None if standing.waived.is_some() => counts.policy += 1,
                None => counts.forbidden += usize::from(!finding.excuses.is_empty()),
            }
        }
        counts
    }
}
