//! One finding, laid out as a compiler lays out an error.

use anstyle::Style;
use vouchsafe_core::finding::{Finding, Severity};
use vouchsafe_core::gate::Standing;

use super::Ruled;
use crate::palette::{BAD, DOUBTFUL, FAINT, MARGIN, STRONG};

const MAX_UNDERLINE: usize = 72;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Waived,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn of(standing: &Standing) -> Self {
        match standing {
            Standing { waived: Some(_), .. } => Self::Waived,
            Standing { fails: true, .. } => Self::Error,
            Standing { severity: Severity::Info | Severity::Low, .. } => Self::Note,
            _ => Self::Warning,
        }
    }

    pub fn look(self) -> (&'static str, Style) {
        match self {
            Self::Waived => ("waived", FAINT),
            Self::Note => ("note", STRONG),
            Self::Warning => ("warning", DOUBTFUL),
            Self::Error => ("error", BAD),
        }
    }
}

pub fn render(finding: &Finding, standing: &Standing, ruled: &Ruled) -> String {
    let level = Level::of(standing);
    let (name, style) = level.look();
    let own = finding.place;
    let lines = finding.related.iter().map(|citation| citation.place.line).chain([own.line]);
    let width = lines.max().unwrap_or(1).to_string().len();
    let margin = |label: &dyn std::fmt::Display, bar: &str| {
        format!("{MARGIN}{label:>width$} {bar}{MARGIN:#}")
    };

    let mut text = format!(
        "{style}{name}[{}]{style:#}{STRONG}: {}{STRONG:#}\n",
        finding.rule.id(),
        finding.message
    );
    text += &format!("{MARGIN}{:width$}-->{MARGIN:#} {}:{}\n", "", ruled.path(own), own.line);
    for citation in &finding.related {
        let is_own_file = citation.place.source == own.source;
        let file = if is_own_file {
            String::new()
        } else {
            format!(", in {}", ruled.path(citation.place))
        };
        let excerpt =
            Some(citation.excerpt.as_str()).filter(|excerpt| !excerpt.is_empty()).unwrap_or("…");
        text += &format!("{} {excerpt}\n", margin(&citation.place.line, "|"));
        text += &format!("{} {MARGIN}-- {}{file}{MARGIN:#}\n", margin(&"", "|"), citation.label);
    }
    let length = finding.excerpt.as_str().chars().count().min(MAX_UNDERLINE);
    if length > 0 {
        text += &format!("{} {}\n", margin(&own.line, "|"), finding.excerpt);
    }
    if length > 0 && !finding.related.is_empty() {
        text += &format!("{} {style}{}{style:#}\n", margin(&"", "|"), "^".repeat(length));
    }
    match &standing.waived {
        Some(reason) => {
            text += &format!(
                "{} {STRONG}reason{STRONG:#}: {}\n",
                margin(&"", "="),
                vouchsafe_core::Quote::line(reason)
            )
        }
        None if level > Level::Note => {
            text += &format!(
                "{} {STRONG}help{STRONG:#}: {}\n",
                margin(&"", "="),
                finding.rule.definition().help
            )
        }
        None => {}
    }
    text
}
