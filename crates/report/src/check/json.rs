//! The report for programs. Fields may be added; none is renamed or removed.

use serde::Serialize;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::{Axis, Citation, Severity};
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::{ClaimKind, ClaimStatus, Counts, Extent};
use vouchsafe_core::run::Place;

use super::{Report, Ruled};
use crate::wording::{Expired, PolicyName, policy_names};

#[derive(Serialize)]
struct Document<'a> {
    verdict: Verdict,
    policies: Vec<PolicyName>,
    runs: Vec<Run<'a>>,
    unreadable: Vec<Unreadable<'a>>,
    skipped: u64,
}

#[derive(Serialize)]
struct Unreadable<'a> {
    source: &'a Quote,
    cause: &'a Quote,
}

#[derive(Serialize)]
struct Run<'a> {
    source: Quote,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<Part<'a>>,
    format: &'a str,
    verdict: Verdict,
    score: u8,
    reasons: Vec<Quote>,
    extent: Extent,
    files: Vec<File>,
    counts: Counts,
    changed_files: &'a [Quote],
    claims: Vec<Claim<'a>>,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Part<'a> {
    number: u64,
    name: &'a Quote,
}

#[derive(Serialize)]
struct File {
    source: Quote,
    length: u64,
}

#[derive(Serialize)]
struct Claim<'a> {
    kind: ClaimKind,
    status: ClaimStatus,
    line: u64,
    text: &'a Quote,
    evidence: Vec<Cited<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    axis: Axis,
    source: Quote,
    line: u64,
    message: &'a Quote,
    excerpt: &'a Quote,
    related: Vec<Cited<'a>>,
    help: &'a str,
    owasp: Option<&'a str>,
    atlas: Option<&'a str>,
    fails: bool,
    waived: Option<Quote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expired_waiver: Option<Expired>,
}

#[derive(Serialize)]
struct Cited<'a> {
    source: Quote,
    line: u64,
    label: &'a str,
    excerpt: &'a Quote,
}

pub fn json(report: &Report) -> serde_json::Result<String> {
    let document = Document {
        verdict: report.verdict,
        policies: policy_names(report.policy),
        runs: report.runs.iter().map(run).collect(),
        unreadable: report
            .unreadable
            .iter()
            .map(|(source, cause)| Unreadable { source, cause })
            .collect(),
        skipped: report.skipped,
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn run<'a>(ruled: &'a Ruled) -> Run<'a> {
    let Ruled { run, ruling, .. } = ruled;
    let files: Vec<File> = run
        .sources
        .iter()
        .map(|source| File { source: Quote::line(&source.path), length: source.length })
        .collect();
    let source =
        |place: Place| files.get(place.source).map(|file| file.source.clone()).unwrap_or_default();
    let cited = |citations: &'a [Citation]| {
        let one = |Citation { place, label, excerpt }: &'a Citation| Cited {
            source: source(*place),
            line: place.line,
            label,
            excerpt,
        };
        citations.iter().map(one).collect()
    };
    let claims = run.judgement.claims.iter().map(|claim| Claim {
        kind: claim.kind,
        status: claim.status,
        line: claim.place.line,
        text: &claim.text,
        evidence: cited(&claim.evidence),
    });
    let findings = ruled.findings().map(|(finding, standing, expired)| {
        let rule = finding.definition();
        Finding {
            rule: rule.id,
            severity: standing.severity,
            axis: rule.axis,
            source: source(finding.place),
            line: finding.place.line,
            message: &finding.message,
            excerpt: &finding.excerpt,
            related: cited(&finding.related),
            help: rule.help,
            owasp: rule.owasp,
            atlas: rule.atlas,
            fails: standing.fails,
            waived: standing.waived.as_deref().map(Quote::line),
            expired_waiver: expired.map(Expired::from),
        }
    });
    Run {
        source: source(Place::default()),
        part: run.part.as_ref().map(|part| Part { number: part.number, name: &part.name }),
        format: run.format,
        verdict: ruling.verdict,
        score: ruling.score,
        reasons: ruling.reasons.iter().map(|reason| Quote::line(reason)).collect(),
        extent: run.extent,
        counts: run.judgement.counts,
        changed_files: &run.judgement.changed_files,
        claims: claims.collect(),
        findings: findings.collect(),
        files,
    }
}
