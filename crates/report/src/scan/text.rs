//! The findings, then what was and was not scanned, then the verdict.

use vouchsafe_scan::{Omission, Omitted};

use super::Report;
use crate::diagnostic;
use crate::document::Level;
use crate::palette::STRONG;
use crate::wording::{self, count, row};

const SHOWN_FINDINGS: usize = 50;
const SHOWN_PATHS: usize = 3;

/// Unless `is_verbose`, notes and waived findings are only counted and long lists are cut.
pub fn text(report: &Report, is_verbose: bool) -> String {
    let mut findings: Vec<_> =
        report.findings().filter(|(_, it, _)| is_verbose || Level::of(it) > Level::Note).collect();
    // What fails the scan comes last, where the eye lands.
    findings.sort_by_key(|(_, standing, _)| (Level::of(standing), standing.severity));
    let cut = if is_verbose { 0 } else { findings.len().saturating_sub(SHOWN_FINDINGS) };
    let shown = findings.iter().skip(cut);
    let mut blocks: Vec<String> =
        shown.map(|&weighed| diagnostic::render(&report.finding(weighed))).collect();
    blocks.extend((cut > 0).then(|| {
        format!("{STRONG}note{STRONG:#}: `--verbose` shows {}\n", count(cut, "more finding"))
    }));
    blocks.push(coverage(report, is_verbose) + &conclusion(report));
    blocks.join("\n")
}

fn coverage(report: &Report, is_verbose: bool) -> String {
    let mut scanned =
        format!("{}, {}", count(report.outcome.files, "file"), size(report.outcome.bytes));
    scanned.extend(report.commits.map(|commits| format!(", in {}", count(commits, "commit"))));
    let mut text = row("scanned", &scanned);

    let mut label = "left out";
    for group in report.outcome.omitted.chunk_by(|a, b| a.why == b.why) {
        let Some(Omitted { why, .. }) = group.first() else { continue };
        let most = if is_verbose { usize::MAX } else { SHOWN_PATHS };
        let paths =
            wording::first_few(group.iter().map(|it| report.path(&it.path).to_string()), most);
        let (between, opening) =
            if is_verbose { ("\n             ", "\n             ") } else { (", ", " ") };
        text += &row(
            std::mem::take(&mut label),
            &format!("{}:{opening}{}", describe(*why), paths.join(between)),
        );
    }

    let set_aside = report.set_aside();
    let ways = [
        (set_aside.baseline, "by the baseline"),
        (set_aside.inline, "inline"),
        (set_aside.policy, "by the policy"),
    ];
    let ways: Vec<String> = ways
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, way)| format!("{number} {way}"))
        .collect();
    text.extend((!ways.is_empty()).then(|| row("waived", &ways.join(", "))));
    let forbidden = Some(set_aside.forbidden).filter(|&number| number > 0);
    text.extend(forbidden.map(|number| {
        row("refused", &format!("{} that the policy forbids", count(number, "waiver")))
    }));
    let unused = report.unused_baseline.filter(|&unused| unused > 0);
    text.extend(
        unused.map(|unused| row("unused", &format!("{} of the baseline", count(unused, "line")))),
    );
    let reasons = wording::reasons(&report.ruling);
    text.extend((!reasons.is_empty()).then(|| row("because", &reasons.join("; "))));
    text
}

pub fn describe(why: Omission) -> &'static str {
    match why {
        Omission::Unreadable => "unreadable",
        Omission::TooLarge => "too large",
        Omission::Compressed => "compressed",
        Omission::Link => "links",
        Omission::Special => "pipes, sockets and devices",
        Omission::Submodule => "submodules",
        Omission::Excluded => "excluded by the policy",
        Omission::Ignored => "ignored, which `--all` scans",
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1000 => count(bytes, "byte"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

fn conclusion(report: &Report) -> String {
    let mut parts: Vec<String> = diagnostic::tally(report.ruling.standings.iter()).collect();
    let notes = report.ruling.standings.iter().filter(|it| Level::of(it) == Level::Note).count();
    parts.extend((notes > 0).then(|| format!("{} for `--verbose`", count(notes, "note"))));
    wording::conclusion(report.ruling.verdict, &parts, report.policy)
}
