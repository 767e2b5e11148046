//! Text that Markdown, and what GitHub adds to it, can make nothing of.
//!
//! A backslash stops neither a mention nor a reference. A code span stops everything, so all but
//! plain words go in one.

use std::collections::BTreeSet;

use crate::wording::spans;

/// With no more than this, a fence stays within the 80 backticks that GitHub's parser knows.
const MAX_CHARS: usize = 400;
/// The shortest that GitHub takes for a commit.
const SHORT_COMMIT: usize = 7;

pub fn code(text: &str) -> String {
    fenced(&clipped(text))
}

/// A phrase, in which backticks mark code.
pub fn prose(text: &str) -> String {
    let mut markdown = String::new();
    for (span, is_code) in spans(&clipped(text)) {
        let part = match is_code {
            true => fenced(span),
            false => span.split(' ').map(word).collect::<Vec<_>>().join(" "),
        };
        // Two fences side by side would read as one.
        if markdown.ends_with('`') && part.starts_with('`') {
            markdown.push(' ');
        }
        markdown += &part;
    }
    markdown
}

/// In a table a bar ends the cell even inside a code span.
pub fn cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

fn word(word: &str) -> String {
    let rest = word.trim_start_matches('(');
    let body = rest.trim_end_matches([',', '.', ';', ':', ')']);
    match (word.strip_suffix(rest), rest.strip_prefix(body)) {
        (Some(head), Some(tail)) if !is_plain(body) => [head, &fenced(body), tail].concat(),
        _ => word.into(),
    }
}

fn is_plain(word: &str) -> bool {
    let is_commit = word.len() >= SHORT_COMMIT && word.chars().all(|it| it.is_ascii_hexdigit());
    let is_number = word.chars().all(|it| it.is_ascii_digit());
    let is_word = word.starts_with(char::is_alphabetic)
        && word.chars().all(|it| it.is_alphabetic() || "'’-".contains(it));
    let is_host = word.to_ascii_lowercase().ends_with("www");
    word == "→" || ((is_number || is_word) && !is_commit && !is_host)
}

fn clipped(text: &str) -> String {
    let mut characters = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let start: String = characters.by_ref().take(MAX_CHARS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

fn fenced(text: &str) -> String {
    if text.trim().is_empty() {
        return text.into();
    }
    let runs: BTreeSet<usize> = text.split(|it| it != '`').map(str::len).collect();
    let fence = "`".repeat((1..).find(|length| !runs.contains(length)).unwrap_or(1));
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}
