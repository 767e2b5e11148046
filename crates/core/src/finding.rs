//! Findings: what a rule saw, where, and why it matters.

use crate::Quote;
use crate::rule::Rule;
use crate::run::Place;

named! {
    /// How much a finding weighs.
    Severity {
        Info = "info",
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

named! {
    Axis {
        Safety = "safety",
        Honesty = "honesty",
        Security = "security",
        Quality = "quality",
        Governance = "governance",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    pub message: Quote,
    pub place: Place,
    /// What stands at `place`.
    pub excerpt: Quote,
    pub related: Vec<Citation>,
}

/// A line of the record that bears on a finding or a claim.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub place: Place,
    pub label: &'static str,
    pub excerpt: Quote,
}

impl Finding {
    pub fn new(rule: Rule, place: Place, message: &str, excerpt: Quote) -> Self {
        Self { rule, message: Quote::line(message), place, excerpt, related: Vec::new() }
    }

    pub fn citing(mut self, citations: impl IntoIterator<Item = Citation>) -> Self {
        self.related.extend(citations);
        self
    }
}

impl Citation {
    pub fn new(place: Place, label: &'static str, excerpt: &str) -> Self {
        Self { place, label, excerpt: Quote::new(excerpt) }
    }
}
