//! One finding, laid out as a compiler lays out an error.

use vouchsafe_core::gate::Standing;

use crate::document::{Citation, Finding, Level};
use crate::palette::{FAINT, MARGIN, STRONG};
use crate::wording::{count, style_of};

const MAX_UNDERLINE: usize = 72;

/// "2 errors" and "1 warning", for those that there are.
pub fn tally<'a>(
    standings: impl Iterator<Item = &'a Standing> + Clone,
) -> impl Iterator<Item = String> {
    [Level::Error, Level::Warning].into_iter().filter_map(move |level| {
        let number = standings.clone().filter(|standing| Level::of(standing) == level).count();
        (number > 0).then(|| count(number, level.name()))
    })
}

pub fn render(finding: &Finding) -> String {
    let Finding { rule, message, at, related, .. } = finding;
    let style = if finding.level == Level::Waived { FAINT } else { style_of(finding.tone()) };
    let width = finding.trail().map(|it| it.spot.line).fold(0, u64::max).to_string().len();
    let margin = |label: &dyn std::fmt::Display, bar: &str| {
        format!("{MARGIN}{label:>width$} {bar}{MARGIN:#}")
    };

    let mut text =
        format!("{style}{}[{}]{style:#}{STRONG}: {message}{STRONG:#}\n", finding.word(), rule.id);
    text += &format!("{MARGIN}{:width$}-->{MARGIN:#} {}\n", "", at.spot);
    for Citation { spot, excerpt, label, .. } in related {
        let excerpt = Some(excerpt.as_str()).filter(|it| !it.is_empty()).unwrap_or("…");
        let file =
            if spot.path == at.spot.path { String::new() } else { format!(", in {}", spot.path) };
        text += &format!("{} {excerpt}\n", margin(&spot.line, "|"));
        text += &format!("{} {MARGIN}-- {label}{file}{MARGIN:#}\n", margin(&"", "|"));
    }
    let length = at.excerpt.as_str().chars().count().min(MAX_UNDERLINE);
    if length > 0 {
        text += &format!("{} {}\n", margin(&at.spot.line, "|"), at.excerpt);
    }
    if length > 0 && !related.is_empty() {
        text += &format!("{} {style}{}{style:#}\n", margin(&"", "|"), "^".repeat(length));
    }
    text.extend(finding.remarks().iter().map(|(label, words)| {
        format!("{} {STRONG}{label}{STRONG:#}: {words}\n", margin(&"", "="))
    }));
    text
}
