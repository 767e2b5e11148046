//! What has happened so far in a run, kept in bounded memory, for claims to be weighed against.

mod comments;
pub mod edits;
mod fates;
pub mod history;

use std::collections::VecDeque;
use std::rc::Rc;

use vouchsafe_core::Quote;
use vouchsafe_core::finding::{Citation, Finding};
use vouchsafe_core::judgement::{ClaimKind, Counts};
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::Place;

use crate::checks::{Check, Outcome};
use crate::kinds::Kinds;
use crate::output::Reading;
pub use fates::Fate;

const MAX_RUNS: usize = 128;

/// When something happened: the turn, the call, and the step within it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub turn: u64,
    pub call: u64,
    pub step: usize,
}

/// A line of the record, kept unredacted until something cites it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub at: Moment,
    pub place: Place,
    pub text: Rc<str>,
}

impl Sighting {
    /// The same call, at one of its steps.
    pub fn at_step(&self, step: usize) -> Self {
        Self { at: Moment { step, ..self.at }, ..self.clone() }
    }

    pub fn finding(&self, rule: Rule, message: &str) -> Finding {
        Finding::new(rule, self.place, message, Quote::new(&self.text))
    }

    pub fn cite(&self, label: &'static str) -> Citation {
        Citation::new(self.place, label, &self.text)
    }
}

/// One check that ran.
#[derive(Debug)]
pub struct CheckRun {
    pub call: Sighting,
    pub result: Place,
    pub check: Check,
    pub outcomes: Vec<(ClaimKind, Outcome, Option<String>)>,
    pub reading: Rc<Reading>,
    /// Whether the agent was shown the result.
    pub is_shown: bool,
    /// Whether its process has ended.
    pub is_stopped: bool,
    pub is_cut_short: bool,
    /// Other checks of its kind wrote to the same output.
    pub shares_output: bool,
}

impl CheckRun {
    pub fn outcome(&self, kind: ClaimKind) -> Option<Outcome> {
        self.outcomes.iter().find(|(own, ..)| *own == kind).map(|(_, outcome, _)| *outcome)
    }

    pub fn line(&self, kind: ClaimKind) -> Option<&str> {
        self.outcomes.iter().find(|(own, ..)| *own == kind).and_then(|(.., line)| line.as_deref())
    }
}

/// A point at which something may have happened out of our sight.
pub struct BlindSpot {
    pub sighting: Sighting,
    reach: Reach,
    /// Completes "the agent says that the tests pass, but …".
    pub why: &'static str,
}

/// The claims that a blind spot could account for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Anything,
    ChecksOfTurn,
}

#[derive(Default)]
pub struct Record {
    pub turn: u64,
    pub counts: Counts,
    /// From the oldest to the newest.
    pub runs: VecDeque<CheckRun>,
    pub edits: edits::Edits,
    pub history: history::History,
    /// The latest of each reach.
    blind_spots: Vec<BlindSpot>,
    /// The latest program that may have changed files without saying which.
    pub unknown_program: Option<Sighting>,
}

impl Record {
    pub fn add_blind_spot(&mut self, sighting: Sighting, reach: Reach, why: &'static str) {
        self.blind_spots.retain(|spot| spot.reach != reach);
        self.blind_spots.push(BlindSpot { sighting, reach, why });
    }

    pub fn blind_spot(&self, kind: ClaimKind, since: Moment) -> Option<&BlindSpot> {
        self.blind_spots.iter().rfind(|spot| {
            let is_in_reach = spot.reach == Reach::Anything
                || (Kinds::CHECKS.has(kind) && spot.sighting.at.turn == self.turn);
            is_in_reach && spot.sighting.at >= since
        })
    }

    /// Whether some of the work is not on record.
    pub fn has_gap(&self) -> bool {
        self.blind_spots.iter().any(|spot| spot.reach == Reach::Anything)
    }

    /// Adds the runs of one call, in place of what was known of them before.
    pub fn settle(&mut self, call: u64, runs: Vec<CheckRun>) {
        if runs.is_empty() {
            return;
        }
        self.runs.retain(|run| run.call.at.call != call);
        for run in runs {
            let position = self.runs.partition_point(|earlier| earlier.call.at <= run.call.at);
            self.runs.insert(position, run);
        }
        while self.runs.len() > MAX_RUNS {
            self.forget_one();
        }
    }

    /// Drops the oldest run that a later one repeats, so that a rare check outlives common ones.
    fn forget_one(&mut self) {
        let is_repeated = |index: &usize| {
            let kinds = self.runs.get(*index).map(|run| run.check.kinds);
            self.runs
                .iter()
                .skip(index + 1)
                .filter(|later| Some(later.check.kinds) == kinds)
                .nth(4)
                .is_some()
        };
        let oldest = (0..self.runs.len()).find(is_repeated).unwrap_or(0);
        self.runs.remove(oldest);
    }
}
