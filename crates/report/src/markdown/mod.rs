//! Markdown that fits a comment on a pull request.

mod inert;
mod tables;

use vouchsafe_core::gate::Verdict;

use crate::budget::Budget;
use crate::document::{Change, Document, Finding, Level};
use crate::wording::{capitalised, count};
use inert::{code, prose};

/// GitHub takes 65,536 characters. This leaves room for a workflow's own words.
const MAX_BYTES: usize = 60_000;
/// What each section may take, so that no flood crowds out what follows it.
const HEAD_BYTES: usize = 6_000;
const FINDINGS_BYTES: usize = 14_000;
const OTHER_BYTES: usize = 5_000;
/// For a section's heading and its last line.
const FRAME_BYTES: usize = 300;

/// Blocks under a heading, of which those that fit are shown.
struct Section<'a> {
    title: &'a str,
    /// Such as the head of a table.
    lead: String,
    blocks: Box<dyn ExactSizeIterator<Item = String> + 'a>,
    most_bytes: usize,
    is_folded: bool,
}

pub fn render(document: &Document) -> String {
    let findings = document.ranked_findings();
    let of_kind = |is_wanted: fn(&Finding) -> bool| {
        let wanted: Vec<_> = findings.iter().filter(|found| is_wanted(found)).collect();
        wanted.into_iter().map(|found| finding(found))
    };
    let gaps = document.all_gaps().into_iter().map(|gap| {
        let path = gap.path.as_ref().map(|path| format!("{}: ", code(path.as_str())));
        format!("- {}{}\n", path.unwrap_or_default(), prose(&gap.why))
    });
    let unjudged: Vec<String> = gaps.chain(of_kind(|found| found.is_unjudged())).collect();
    let facts =
        document.facts.iter().map(|(label, words)| format!("- {label}: {}\n", prose(words)));

    let mut sections = vec![
        tables::checks(document),
        Section::new("Hijacks", of_kind(|it| is_open(it) && it.is_hijack())).large(),
        Section::new("Findings", of_kind(|it| is_open(it) && !it.is_hijack())).large(),
        Section::new("Not judged", unjudged.into_iter()),
    ];
    sections.extend(document.tables.iter().map(tables::table));
    sections.extend([
        Section::new("Fixed", of_kind(|found| found.change == Some(Change::Fixed))),
        tables::claims(document),
    ]);
    sections.extend(tables::totals(document));
    sections.extend([
        Section::new("Other findings", of_kind(is_minor)).folded(),
        Section::new("Details", facts).folded(),
    ]);

    let mut text = head(document);
    for section in sections {
        text += &section.render(MAX_BYTES.saturating_sub(text.len()));
    }
    text
}

/// Whether it needs a look, as a hijack does even if it came to nothing.
fn is_open(found: &Finding) -> bool {
    let is_weighty = found.level > Level::Note || (found.is_hijack() && found.waived.is_none());
    matches!(found.change, None | Some(Change::New)) && is_weighty && !found.is_unjudged()
}

fn is_minor(found: &Finding) -> bool {
    !is_open(found) && !found.is_unjudged() && found.change != Some(Change::Fixed)
}

fn head(document: &Document) -> String {
    let Document { command, outcome, title, summary, .. } = document;
    let mark = match document.verdict {
        Verdict::Pass => '✅',
        Verdict::Incomplete => '🟡',
        Verdict::Fail => '❌',
    };
    let only = document.only_subject();
    let mut about = code(title.as_str());
    about.extend(only.and_then(|it| it.part.as_ref()).map(|part| format!(", {}", prose(part))));
    about.extend(only.and_then(|it| it.agent.as_ref()).map(|agent| format!(" ({})", prose(agent))));

    let score = only.and_then(|it| it.score).map(|score| format!("score **{score}**"));
    let figures = document.all_figures().map(|it| format!("**{}** {}", prose(&it.value), it.label));
    let figures: Vec<String> = score.into_iter().chain(figures).collect();
    let mut blocks = vec![
        format!("## {mark} Vouchsafe {command}: {outcome}\n"),
        format!("\n{about}: {}.\n", prose(summary)),
    ];
    blocks.extend((!figures.is_empty()).then(|| format!("\n{}\n", figures.join(" · "))));
    let reasons: Vec<String> = document.all_reasons().take(5).map(|it| prose(it)).collect();
    blocks.extend((!reasons.is_empty()).then(|| format!("\n> **Why:** {}.\n", reasons.join("; "))));
    Budget(HEAD_BYTES).fit(blocks.into_iter(), String::len).concat()
}

fn finding(found: &Finding) -> String {
    let Finding { rule, message, at, .. } = found;
    let (word, place) = (capitalised(found.word()), code(&at.spot.to_string()));
    let mut text =
        format!("- **{word}** {} at {place}: {}\n", code(rule.id), prose(message.as_str()));
    let quoted = found.trail().filter(|it| !it.label.is_empty() || !it.excerpt.as_str().is_empty());
    for (index, cited) in quoted.enumerate() {
        let bullet = if found.is_hijack() { format!("{}.", index + 1) } else { "-".into() };
        let label = [prose(&cited.spot.beside(&at.spot)), cited.label.into()].join(", ");
        let line = format!("{}: {}", label.trim_end_matches(", "), code(cited.excerpt.as_str()));
        text += &format!("  {bullet} {}\n", line.trim_end_matches(": "));
    }
    let remarks = found.remarks().into_iter();
    text.extend(remarks.map(|(label, words)| format!("  - *{label}:* {}\n", prose(&words))));
    text
}

impl<'a> Section<'a> {
    fn new(title: &'a str, blocks: impl ExactSizeIterator<Item = String> + 'a) -> Self {
        let (lead, blocks) = (String::new(), Box::new(blocks));
        Self { title, lead, blocks, most_bytes: OTHER_BYTES, is_folded: false }
    }

    fn large(self) -> Self {
        Self { most_bytes: FINDINGS_BYTES, ..self }
    }

    fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }

    fn render(self, room: usize) -> String {
        let Self { title, lead, blocks, most_bytes, is_folded } = self;
        let all = blocks.len();
        if all == 0 {
            return String::new();
        }
        let shown =
            Budget(most_bytes.min(room).saturating_sub(FRAME_BYTES)).fit(blocks, String::len);
        let mut body = if shown.is_empty() { String::new() } else { lead + &shown.concat() };
        if shown.len() < all {
            let more = count(all - shown.len(), "more item");
            body += &format!("\n*{more} did not fit; `--format json` has everything.*\n");
        }
        match is_folded {
            true => {
                format!("\n<details><summary>{title} ({all})</summary>\n\n{body}\n</details>\n")
            }
            false => format!("\n### {title}\n\n{body}"),
        }
    }
}
