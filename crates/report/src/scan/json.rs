//! The report for programs. Fields may be added; none is renamed or removed.

use serde::Serialize;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::{Axis, Severity};
use vouchsafe_core::gate::{Standing, Verdict, Waiver};
use vouchsafe_scan::{FileFinding, Omission};

use super::{Report, SetAside};
use crate::wording::{Expired, PolicyName, policy_names};

#[derive(Serialize)]
struct Document<'a> {
    verdict: Verdict,
    reasons: Vec<Quote>,
    policies: Vec<PolicyName>,
    counts: Counts,
    findings: Vec<Finding<'a>>,
    /// Apart from `findings`, so that an empty list there means that nothing needs a look.
    waived: Vec<Finding<'a>>,
    not_scanned: Vec<NotScanned>,
}

#[derive(Serialize)]
struct Counts {
    files: u64,
    bytes: u64,
    commits: Option<u64>,
    waived: SetAside,
    unused_baseline: Option<usize>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    axis: Axis,
    kind: Option<&'a str>,
    path: Quote,
    line: u64,
    column: Option<u64>,
    commit: Option<&'a str>,
    encoding: Option<&'a str>,
    message: &'a Quote,
    excerpt: &'a Quote,
    help: &'a str,
    fingerprint: String,
    fails: bool,
    waived: Option<Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expired_waiver: Option<Expired>,
}

#[derive(Serialize)]
struct NotScanned {
    path: Quote,
    reason: Omission,
}

pub fn json(report: &Report) -> serde_json::Result<String> {
    let Report { outcome, ruling, commits, unused_baseline, policy, .. } = report;
    let all = report
        .findings()
        .map(|(found, standing, expired)| finding(found, standing, expired, report));
    let (waived, findings) = all.partition(|finding| finding.waived.is_some());
    let omitted = outcome.omitted.iter();
    let document = Document {
        verdict: ruling.verdict,
        reasons: ruling.reasons.iter().map(|reason| Quote::line(reason)).collect(),
        policies: policy_names(policy),
        counts: Counts {
            files: outcome.files,
            bytes: outcome.bytes,
            commits: *commits,
            waived: report.set_aside(),
            unused_baseline: *unused_baseline,
        },
        findings,
        waived,
        not_scanned: omitted
            .map(|it| NotScanned { path: report.path(&it.path), reason: it.why })
            .collect(),
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn finding<'a>(
    found: &'a FileFinding,
    standing: &Standing,
    expired: Option<&Waiver>,
    report: &Report,
) -> Finding<'a> {
    let rule = found.rule.definition();
    Finding {
        rule: rule.id,
        severity: standing.severity,
        axis: rule.axis,
        kind: found.kind,
        path: report.path(&found.path),
        line: found.line,
        column: found.columns.as_ref().map(|columns| columns.start),
        commit: found.commit.as_deref(),
        encoding: found.encoding.map(|encoding| encoding.name()),
        message: &found.message,
        excerpt: &found.excerpt,
        help: rule.help,
        fingerprint: found.fingerprint.to_string(),
        fails: standing.fails,
        waived: standing.waived.as_deref().map(Quote::line),
        expired_waiver: expired.map(Expired::from),
    }
}
