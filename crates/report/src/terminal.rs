//! Any document as text, for results that need no layout of their own.

use crate::diagnostic;
use crate::document::{
    Cell, Change, Check, Document, Figure, Finding, Level, Subject, Table, Tone,
};
use crate::palette::{FAINT, STRONG};
use crate::wording::{count, first_few, row, style_of};

const SHOWN_FINDINGS: usize = 50;
const SHOWN_ROWS: usize = 20;
const SHOWN_NOTES: usize = 10;
/// Where a check's detail starts, after its name and its status.
const DETAIL_COLUMN: usize = 25;

pub fn text(document: &Document, is_verbose: bool) -> String {
    let most = if is_verbose { usize::MAX } else { SHOWN_ROWS };
    let mut head = format!("{STRONG}{}{STRONG:#}\n", document.title);
    head.extend(document.checks.iter().map(check));
    let width = document.figures.iter().map(|figure| figure.label.len()).max().unwrap_or(0);
    head.extend(document.figures.iter().map(|Figure { value, label, tone }| {
        format!("  {label:<width$}  {0}{value}{0:#}\n", style_of(*tone))
    }));
    let mut blocks = vec![head];

    let runs = document.ranked_subjects();
    let runs: Vec<_> = runs.iter().filter(|(_, subject)| subject.agent.is_some()).collect();
    blocks.extend(first_few(runs.iter().map(|(_, subject)| run(subject, most)), most));
    blocks.extend(document.tables.iter().map(|it| table(it, most)));
    blocks.extend(findings(document, is_verbose));
    let gaps = first_few(document.all_gaps().iter().map(ToString::to_string), most);
    if !gaps.is_empty() {
        blocks.push(format!("{STRONG}Not judged{STRONG:#}\n  {}\n", gaps.join("\n  ")));
    }

    let style = style_of(document.verdict.into());
    let mut foot: String = document.reasons.iter().map(|reason| row("because", reason)).collect();
    foot += &format!("{style}{}{style:#}: {}\n", document.outcome, document.summary);
    blocks.push(foot);
    blocks.iter().map(|block| format!("{}\n", block.trim_end())).collect::<Vec<_>>().join("\n")
}

pub fn check(Check { name, verdict, status, detail, notes, help }: &Check) -> String {
    let style = verdict.map_or(FAINT, |verdict| style_of(verdict.into()));
    let mut text = format!("  {name:<9}  {style}{status:<10}{style:#}  {detail}");
    let mut below: Vec<String> = notes.iter().take(SHOWN_NOTES).map(ToString::to_string).collect();
    if notes.len() > SHOWN_NOTES {
        below.push(format!("and {} more, which `--json` lists", notes.len() - SHOWN_NOTES));
    }
    below.extend(help.map(|help| format!("{STRONG}help{STRONG:#}: {help}")));
    text.extend(below.iter().map(|line| format!("\n{:DETAIL_COLUMN$}{line}", "")));
    text + "\n"
}

fn run(subject: &Subject, most: usize) -> String {
    let style = style_of(subject.verdict.map_or(Tone::Plain, Tone::from));
    let word = subject.verdict.map_or("unconfirmed", |verdict| verdict.name());
    let agent = subject.agent.as_deref().unwrap_or_default();
    let mut text =
        format!("{STRONG}{}{STRONG:#} ({agent}): {style}{word}{style:#}\n", subject.full_name());
    text.extend(subject.reasons.iter().map(|reason| row("because", reason)));
    let figures = subject.figures.iter().map(ToString::to_string);
    text += &row("did", &figures.collect::<Vec<_>>().join(", "));
    let claims = subject.claims.iter().map(|claim| {
        let style = style_of(subject.verdict.map_or(Tone::Plain, |_| claim.status.into()));
        let (status, kind, line) = (claim.status, claim.kind, claim.at.spot.line);
        let said = format!("{style}{status:<12}{style:#} {kind:<6} {line} | {}", claim.at.excerpt);
        said.trim_end_matches([' ', '|']).to_owned()
    });
    for (index, claim) in first_few(claims, most).iter().enumerate() {
        text += &row(if index == 0 { "claimed" } else { "" }, claim);
    }
    text
}

fn findings(document: &Document, is_verbose: bool) -> Vec<String> {
    let mut findings = document.ranked_findings();
    let all = findings.len();
    if !is_verbose {
        let is_old = |it: &Finding| it.change == Some(Change::Unchanged) && !it.is_unjudged();
        findings.retain(|found| !is_old(found) && found.level != Level::Waived);
        findings.truncate(SHOWN_FINDINGS);
    }
    // What fails comes last, where the eye lands.
    findings.sort_by_key(|found| (found.change != Some(Change::Fixed), found.level));
    let cut = all - findings.len();
    let note = format!("{STRONG}note{STRONG:#}: `--verbose` shows {}", count(cut, "more finding"));
    findings.into_iter().map(diagnostic::render).chain((cut > 0).then_some(note)).collect()
}

fn table(table: &Table, most: usize) -> String {
    let width = |column: usize| {
        let cells = table.rows.iter().take(most).filter_map(|cells| cells.get(column));
        cells.map(|cell| cell.text().chars().count()).max().unwrap_or(0).min(60)
    };
    let widths: Vec<usize> = (0..table.columns.len()).map(width).collect();
    let line = |cells: &Vec<Cell>| {
        let padded = cells.iter().zip(&widths).map(|(cell, &width)| match cell {
            Cell::Tag(word, tone) => format!("{0}{word:<width$}{0:#}", style_of(*tone)),
            other => format!("{:<width$}", other.text()),
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let lines = first_few(table.rows.iter().map(line), most);
    format!("{STRONG}{}{STRONG:#}\n  {}", table.title, lines.join("\n  "))
}
