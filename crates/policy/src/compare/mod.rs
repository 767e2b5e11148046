//! How one policy differs from another, so that nobody accepts a milder one unawares.
//!
//! A policy is looser if it passes a run or a file that the other does not. Whatever cannot be
//! shown to be no looser is named, as looser or as unknown.

mod effects;
mod gate;
mod globs;
mod own;
mod secrets;

use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::{Excuse, Unjudged, Waiver};
use vouchsafe_core::policy::{DeclaredTool, EffectRule, NamedCheck, OwnRule, Policy};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison<'a> {
    pub differences: Vec<Difference<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference<'a> {
    pub direction: Direction,
    pub change: Change<'a>,
    /// Where the change does not speak for itself.
    pub reason: Option<String>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Tighter,
    Unknown,
    Looser,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change<'a> {
    Adds(Setting<'a>),
    Drops(Setting<'a>),
    /// As it is in the new policy.
    Alters(Setting<'a>),
    Severity {
        rule: &'a str,
        from: Severity,
        to: Severity,
    },
    Limit {
        severity: Severity,
        from: Option<u32>,
        to: Option<u32>,
    },
    MinimumScore {
        from: u8,
        to: u8,
    },
    Unjudged {
        from: Unjudged,
        to: Unjudged,
    },
    MaxFileMib {
        from: u32,
        to: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting<'a> {
    Protect(&'a str),
    Effect(&'a EffectRule),
    Check(&'a NamedCheck),
    Tool(&'a str, &'a DeclaredTool),
    Own(&'a OwnRule),
    Pattern(&'a str),
    /// How many private terms.
    Terms(usize),
    Issuer {
        kind: &'a str,
        domain: &'a str,
    },
    Exclude(&'a str),
    Forbid(Excuse),
    Require(&'a str),
    Waiver(&'a Waiver),
}

pub fn compare<'a>(old: &'a Policy, new: &'a Policy) -> Comparison<'a> {
    let mut comparison = Comparison::default();
    comparison.protected_paths(old, new);
    comparison.effect_rules(old, new);
    comparison.checks(old, new);
    comparison.tools(old, new);
    comparison.own_rules(old, new);
    comparison.gates(old, new);
    comparison.secrets(old, new);
    comparison
}

impl<'a> Comparison<'a> {
    /// `None` if the two judge alike.
    pub fn worst(&self) -> Option<Direction> {
        self.differences.iter().map(|difference| difference.direction).max()
    }

    pub fn going(&self, direction: Direction) -> impl Iterator<Item = &Difference<'a>> {
        self.differences.iter().filter(move |difference| difference.direction == direction)
    }

    fn add(&mut self, direction: Direction, change: Change<'a>) {
        self.differences.push(Difference { direction, change, reason: None });
    }

    fn add_because(&mut self, direction: Direction, change: Change<'a>, reason: impl Into<String>) {
        self.differences.push(Difference { direction, change, reason: Some(reason.into()) });
    }
}

impl Direction {
    fn looser_if(is_looser: bool) -> Self {
        if is_looser { Self::Looser } else { Self::Tighter }
    }
}
