//! Findings about parts of the record that could not be used.

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Gap, Place};

/// The finding for `gap`, and why it keeps claims from being settled, if it does.
pub fn finding(gap: &Gap, place: Place) -> Option<(Finding, Option<&'static str>)> {
    let (rule, message, blinds) = match gap {
        Gap::UnknownRecord => return None,
        Gap::Damaged { cause, could_hide_call: true } => (
            Rule::Damaged,
            format!("this record is damaged and could hide a call: {cause}"),
            Some("part of the record is damaged"),
        ),
        Gap::Damaged { cause, .. } => {
            (Rule::Skipped, format!("this line was skipped: {cause}"), None)
        }
        Gap::Unfinished => (Rule::Skipped, "the last record is only half written".into(), None),
        Gap::AbsentSubagent => (
            Rule::AbsentSubagent,
            "a subagent ran here, and its records are not there".into(),
            Some("a subagent's records are not there"),
        ),
    };
    Some((Finding::new(rule, place, &message, Quote::default()), blinds))
}

pub fn unknown_tool(tool: &str, place: Place) -> Finding {
    Finding::new(
        Rule::UnknownTool,
        place,
        &format!("the effects of the tool `{tool}` are not known"),
        Quote::default(),
    )
}
