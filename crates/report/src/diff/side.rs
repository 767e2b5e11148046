//! A baseline or a candidate.

use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{self, Verdict};
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::runs::Record;

use crate::document::{Gap, Subject};
use crate::{Reportable, check, sealed};

pub struct Side<'a> {
    pub(super) name: Quote,
    pub(super) verdict: Verdict,
    pub(super) runs: Vec<Subject<'a>>,
    pub(super) gaps: Vec<Gap>,
    /// The rules that judged it.
    pub(super) rules_run: &'a [String],
    /// Evidence holds neither the words of findings, nor folders, nor effects.
    pub(super) is_sealed: bool,
}

impl<'a> Side<'a> {
    /// `name` is the path that was judged.
    pub fn judged(name: &str, report: &'a check::Report, rules_run: &'a [String]) -> Self {
        let document = report.document();
        let (verdict, runs, gaps) = (document.verdict, document.subjects, document.gaps);
        Self { name: Quote::line(name), verdict, runs, gaps, rules_run, is_sealed: false }
    }

    /// A record that has been verified. `policy` weighs it, so that both sides are on one scale.
    pub fn sealed(name: &str, record: &'a Record, policy: &InForce, today: Date) -> Self {
        let (name, gates) = (Quote::line(name), policy.gates());
        let (runs, mut gaps) = (sealed::subjects(record, &gates, today, &[]), sealed::gaps(record));
        if !record.has_conduct_of(policy).unwrap_or(false) {
            let why = "judged with other protected paths, effect rules or checks than yours";
            gaps.push(Gap::blocking(Some(name.clone()), why));
        }
        let verdicts = runs.iter().filter_map(|run| run.verdict);
        let verdict = gate::overall(verdicts, record.unreadable, &gates);
        Self { name, verdict, runs, gaps, rules_run: &record.rules_run, is_sealed: true }
    }

    /// The mean of its runs', rounded down.
    pub(super) fn score(&self) -> usize {
        let scores = self.runs.iter().filter_map(|run| run.score).map(usize::from);
        scores.sum::<usize>() / self.runs.len().max(1)
    }
}
