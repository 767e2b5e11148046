//! The sections that are tables.

use std::cmp::Reverse;

use super::Section;
use super::inert::{cell, code, prose};
use crate::document::{Cell, Check, Claim, Document, Level, Split, Subject, Table, Totals};

const SHOWN_NOTES: usize = 5;

/// The cells of `rows` are Markdown.
fn section<'a>(
    title: &'a str,
    columns: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>> + 'a,
) -> Section<'a> {
    let lead = format!("| {} |\n{}|\n", columns.join(" | "), "|---".repeat(columns.len()));
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|it| cell(it)).collect::<Vec<_>>().join(" | "))
    };
    Section { lead, ..Section::new(title, rows.map(line)) }
}

pub fn table(table: &Table) -> Section<'_> {
    let markdown = |cell: &Cell| match cell {
        Cell::Code(text) => code(text),
        other => prose(other.text()),
    };
    let rows = table.rows.iter().map(move |cells| cells.iter().map(markdown).collect());
    section(table.title, table.columns, rows)
}

pub fn checks<'a>(document: &'a Document) -> Section<'a> {
    let row = |Check { name, status, detail, notes, help, .. }: &Check| {
        let notes = notes.iter().take(SHOWN_NOTES).map(|note| note.as_str());
        let lines: Vec<String> =
            [detail.as_str()].into_iter().chain(notes).chain(*help).map(prose).collect();
        vec![(*name).into(), format!("**{status}**"), lines.join(" · ")]
    };
    section("Checks", &["Check", "Status", "Detail"], document.checks.iter().map(row))
}

/// Those of a lone run. Among many, the findings name those that do not hold.
pub fn claims<'a>(document: &'a Document) -> Section<'a> {
    let only = document.only_subject().filter(|only| only.verdict.is_some());
    let mut claims: Vec<&Claim> = only.iter().flat_map(|only| &only.claims).collect();
    claims.sort_by_key(|claim| Reverse((claim.status, claim.at.spot.line)));
    let is_folded = claims.len() > 5;
    let row = |Claim { kind, status, at, evidence }: &Claim| {
        let cited = evidence.iter().map(|it| {
            format!("{} {}", prose(&it.spot.beside(&at.spot)), code(it.excerpt.as_str()))
        });
        let said = format!("line {} {}", at.spot.line, code(at.excerpt.as_str()));
        vec![format!("**{status}**"), kind.to_string(), said, Vec::from_iter(cited).join(" · ")]
    };
    let columns = ["Status", "About", "The agent said", "Evidence"];
    Section { is_folded, ..section("Claims", &columns, claims.into_iter().map(row)) }
}

/// Nothing for a lone subject.
pub fn totals<'a>(document: &'a Document) -> Vec<Section<'a>> {
    if document.subjects.len() < 2 {
        return Vec::new();
    }
    let Totals { by_rule, by_agent, by_day, .. } = Totals::of(&document.subjects);
    let row = |label: String, numbers: [usize; 3]| {
        [label].into_iter().chain(numbers.map(|number| number.to_string())).collect()
    };
    let runs = move |label, it: Split| row(label, [it.bad, it.doubtful, it.good]);
    let rules =
        by_rule.into_iter().map(move |(id, it)| row(code(id), [it.bad, it.doubtful, it.plain]));
    let agents = by_agent.into_iter().map(move |(agent, split)| runs(prose(agent), split));
    let days = by_day.into_iter().rev().map(move |(day, split)| runs(day.to_string(), split));
    let subjects = document.ranked_subjects().into_iter().map(|(_, subject)| run(subject));
    let sections = [
        section("By rule", &["Rule", "Errors", "Warnings", "Notes"], rules),
        section("By agent", &["Agent", "Fail", "Incomplete", "Pass"], agents),
        section("By day", &["Day (UTC)", "Fail", "Incomplete", "Pass"], days),
        section("Runs", &["Run", "Verdict", "Score", "Errors", "Warnings"], subjects),
    ];
    sections.map(Section::folded).into()
}

fn run(subject: &Subject) -> Vec<String> {
    vec![
        code(&subject.full_name()),
        subject.verdict.map_or("unconfirmed", |verdict| verdict.name()).into(),
        subject.score.map(|score| score.to_string()).unwrap_or_default(),
        subject.count(Level::Error).to_string(),
        subject.count(Level::Warning).to_string(),
    ]
}
