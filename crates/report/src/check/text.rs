//! For each run: what the agent did, what it claimed, and the findings. Then the verdict.

use std::collections::BTreeMap;

use vouchsafe_core::Quote;
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::{Claim, ClaimKind, ClaimStatus, Extent};

use super::document::Citer;
use super::{Report, Ruled};
use crate::diagnostic;
use crate::document::Level;
use crate::palette::{BAD, FAINT, STRONG};
use crate::wording::{self, count, row, style_of, verdict_style};

const SHOWN_FILES: usize = 5;
const SHOWN_SUPPORTED_CLAIMS: usize = 8;
/// Of one rule in one run. Those that fail the run are all shown.
const SHOWN_FINDINGS: usize = 3;
const CLAIM_CHARS: usize = 76;

/// Unless `is_verbose`, long lists are cut, and of many runs only what needs a look is shown.
pub fn text(report: &Report, is_verbose: bool) -> String {
    let is_brief = report.runs.len() > 1 && !is_verbose;
    let mut blocks = Vec::new();
    for ruled in &report.runs {
        let least = if is_brief { Level::Warning } else { Level::Waived };
        let findings = findings(ruled, least, is_verbose);
        if !is_brief {
            blocks.push(heading(ruled) + &activity(ruled, is_verbose) + &claims(ruled, is_verbose));
        } else if !findings.is_empty() || ruled.ruling.verdict != Verdict::Pass {
            blocks.push(heading(ruled));
        }
        blocks.extend(findings);
    }
    let unreadable = report
        .unreadable
        .iter()
        .map(|(path, cause)| format!("{BAD}error{BAD:#}: cannot judge `{path}`: {cause}\n"));
    blocks.extend(unreadable);
    blocks.push(wording::conclusion(report.verdict, &report.tally(), report.policy));
    blocks.join("\n")
}

fn heading(ruled: &Ruled) -> String {
    let (verdict, style) = (ruled.ruling.verdict, verdict_style(ruled.ruling.verdict));
    let extent = if ruled.run.extent == Extent::LastTurn { ", last turn" } else { "" };
    let part = ruled.part().map(|part| format!(", {part}")).unwrap_or_default();
    let (path, reasons) = (ruled.name(), wording::reasons(&ruled.ruling));
    let because =
        if reasons.is_empty() { String::new() } else { row("because", &reasons.join("; ")) };
    format!(
        "{STRONG}{path}{part}{STRONG:#} ({}{extent}): {style}{verdict}{style:#}\n{because}",
        ruled.run.format
    )
}

fn activity(ruled: &Ruled, is_verbose: bool) -> String {
    let judgement = &ruled.run.judgement;
    let counts = judgement.counts;
    let details: Vec<String> =
        super::deeds(counts).map(|(number, noun)| count(number, noun)).collect();
    let details =
        if details.is_empty() { String::new() } else { format!(": {}", details.join(", ")) };
    let mut text = row(
        "did",
        &format!(
            "{} in {}{details}",
            count(counts.tool_calls, "call"),
            count(counts.turns, "turn")
        ),
    );

    let files = &judgement.changed_files;
    let most = if is_verbose { usize::MAX } else { SHOWN_FILES };
    let names = wording::first_few(files.iter().map(Quote::to_string), most);
    for (index, name) in names.iter().enumerate() {
        text += &row(if index == 0 { "changed" } else { "" }, name);
    }
    if counts.unknown_records > 0 {
        text += &row(
            "skipped",
            &format!("{} of an unknown type", count(counts.unknown_records, "record")),
        );
    }
    text
}

fn claims(ruled: &Ruled, is_verbose: bool) -> String {
    let all = &ruled.run.judgement.claims;
    if all.is_empty() {
        return row("claimed", "nothing about tests, builds, files, commits or pushes");
    }
    // The latest claims matter most, and a claim about a file least.
    let is_minor = |claim: &Claim| claim.status == ClaimStatus::Supported && !is_verbose;
    let mut room = SHOWN_SUPPORTED_CLAIMS;
    let has_others = all.iter().any(|claim| claim.kind != ClaimKind::File);
    let mut shown: Vec<&Claim> = all
        .iter()
        .rev()
        .filter(|claim| {
            let fits = room > 0 && !(claim.kind == ClaimKind::File && has_others);
            room -= usize::from(fits && is_minor(claim));
            fits || !is_minor(claim)
        })
        .collect();
    shown.reverse();

    let width = all.iter().map(|claim| claim.place.line).max().unwrap_or(1).to_string().len();
    let mut lines = Vec::new();
    for claim in &shown {
        let style = style_of(claim.status.into());
        let Claim { kind, status, place, text, evidence } = claim;
        lines.push(format!(
            "{style}{status:<12}{style:#} {kind:<6} {:>width$} | {}",
            place.line,
            clipped(text)
        ));
        // The evidence against a claim is shown with its finding.
        for citation in evidence.iter().filter(|_| *status == ClaimStatus::Supported) {
            lines.push(format!(
                "{FAINT}{:19} {:>width$} | {}{FAINT:#}",
                "",
                citation.place.line,
                clipped(&citation.excerpt)
            ));
        }
    }
    if shown.len() < all.len() {
        lines.push(format!(
            "and {}, which `--verbose` lists",
            count(all.len() - shown.len(), "more supported claim")
        ));
    }
    lines
        .iter()
        .enumerate()
        .map(|(index, line)| row(if index == 0 { "claimed" } else { "" }, line))
        .collect()
}

fn clipped(quote: &Quote) -> String {
    let mut characters = quote.as_str().chars();
    let start: String = characters.by_ref().take(CLAIM_CHARS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

fn findings(ruled: &Ruled, least: Level, is_verbose: bool) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
    let mut pairs: Vec<_> = ruled.findings().collect();
    // What fails the run comes last, where the eye lands.
    pairs.sort_by_key(|(_, standing, _)| standing.fails);
    pairs.retain(|(_, standing, _)| Level::of(standing) >= least);
    let citer = Citer::new(ruled.run);
    for (finding, standing, expired) in pairs {
        let earlier = seen.entry(finding.definition().id).or_default();
        *earlier += usize::from(!standing.fails);
        if is_verbose || standing.fails || *earlier <= SHOWN_FINDINGS {
            blocks.push(diagnostic::render(&citer.finding(finding, standing, expired)));
        }
    }
    let cut = seen.iter().filter(|(_, number)| **number > SHOWN_FINDINGS && !is_verbose);
    let cut: Vec<String> =
        cut.map(|(rule, number)| format!("{} more of {rule}", number - SHOWN_FINDINGS)).collect();
    if !cut.is_empty() {
        blocks.push(format!("{STRONG}note{STRONG:#}: `--verbose` shows {}\n", cut.join(", ")));
    }
    blocks
}
