//! A scan as a document.

use vouchsafe_scan::Omission;

use super::text::{describe, size};
use super::{Report, Weighed};
use crate::diagnostic;
use crate::document::{Citation, Document, Figure, Finding, Gap, Level, Spot, Subject};
use crate::wording::{self, count};

const SHORT_COMMIT: usize = 12;
const SHOWN_PATHS: usize = 5;

pub fn document<'a>(report: &'a Report) -> Document<'a> {
    let Report { outcome, ruling, .. } = report;
    let title = report.path(&report.title);
    let mut subject = Subject {
        name: title.clone(),
        verdict: Some(ruling.verdict),
        reasons: wording::reasons(ruling),
        findings: report.findings().map(|weighed| report.finding(weighed)).collect(),
        ..Subject::default()
    };
    subject.figures.push(Figure::counting(outcome.files, "file"));
    subject.figures.push(Figure::new(size(outcome.bytes), "scanned"));
    subject.figures.extend(report.commits.map(|commits| Figure::counting(commits, "commit")));
    for level in [Level::Error, Level::Warning, Level::Note] {
        let figure = Figure::counting(subject.count(level), level.name());
        subject.figures.push(figure.toned(level.tone()));
    }
    subject.figures.push(Figure::new(subject.count(Level::Waived), "waived"));

    let parts: Vec<String> = diagnostic::tally(ruling.standings.iter()).collect();
    let summary = wording::summary(&parts, report.policy);
    let mut document = Document::new("scan", title, ruling.verdict, summary);
    for group in outcome.omitted.chunk_by(|a, b| a.why == b.why) {
        let Some(why) = group.first().map(|first| first.why) else { continue };
        let paths = group.iter().map(|it| format!("`{}`", report.path(&it.path)));
        let words =
            format!("{}: {}", describe(why), wording::first_few(paths, SHOWN_PATHS).join(", "));
        document.gaps.push(Gap {
            path: None,
            why: words,
            is_blocking: why == Omission::Unreadable,
        });
    }
    let forbidden = report.set_aside().forbidden;
    if forbidden > 0 {
        let waivers = format!("{} that the policy forbids", count(forbidden, "waiver"));
        document.facts.push(("Refused", waivers));
    }
    let unused = report.unused_baseline.filter(|&unused| unused > 0);
    let unused = unused.map(|unused| format!("{} of the baseline", count(unused, "line")));
    document.facts.extend(unused.map(|lines| ("Unused", lines)));
    Document { subjects: vec![subject], ..document }
}

impl Report<'_> {
    pub(super) fn finding<'a>(&self, (found, standing, expired): Weighed<'a>) -> Finding<'a> {
        let spot = Spot {
            path: self.path(&found.path),
            line: found.line,
            columns: found.columns.clone(),
            within: found.commit.as_ref().map(|id| format!("added in {id:.SHORT_COMMIT$}")),
        };
        let at = Citation::new(spot, found.excerpt.clone());
        Finding {
            blind_spot: found.rule.blind_spot(),
            expired,
            fingerprint: Some(found.fingerprint.to_string()),
            ..Finding::new(*found.rule.definition(), standing, found.message.clone(), at)
        }
    }
}
