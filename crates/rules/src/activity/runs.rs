//! The checks in one call, from its first output to a later look at its log.

use std::rc::Rc;

use vouchsafe_core::run::{CallResult, Status};
use vouchsafe_shell::{Step, View, path};

use super::Arrival;
use crate::checks::{Check, Ending, Outcome, Role};
use crate::kinds::Kinds;
use crate::output::Reading;
use crate::record::{CheckRun, Reach, Record, Sighting};

const MAX_PASTED_BYTES: usize = 4096;

#[derive(Clone)]
pub struct Checking {
    call: Sighting,
    checks: Vec<Check>,
    /// The steps that could set a failing exit code.
    deciders: usize,
    logs: Vec<String>,
    reading: Rc<Reading>,
    status: Status,
    is_counted: bool,
}

impl Checking {
    pub fn new(call: Sighting, checks: Vec<Check>, steps: &[Step]) -> Self {
        let can_fail = |step: &&Step| {
            !step.is_wrapper && !matches!(step.program(), "echo" | "mkdir" | "source" | ".")
        };
        Self {
            call,
            deciders: steps.iter().filter(|step| step.is_decisive).filter(can_fail).count(),
            logs: checks.iter().flat_map(|check| check.logs.clone()).collect(),
            checks,
            reading: Rc::default(),
            status: Status::Running,
            is_counted: false,
        }
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.call.at == other.call.at
    }

    pub fn has_log(&self) -> bool {
        !self.logs.is_empty()
    }

    pub fn logs_to(&self, path: &str) -> bool {
        self.logs.iter().any(|log| log == path)
    }

    pub fn advance(&mut self, arrival: Arrival, record: &mut Record) {
        if self.checks.is_empty() {
            return;
        }
        let CallResult { status, output, shown, log, .. } = arrival.result;
        self.status = *status;
        self.logs.extend(log.as_deref().map(|log| path::resolve("/", log)));
        // What only the harness saw is the whole output, not more of it.
        if !shown {
            self.reading = Rc::default();
        }
        Rc::make_mut(&mut self.reading).read(output);
        self.settle(arrival, record);
    }

    /// Judges the checks again on what was shown of their log, unless that says less.
    pub fn read_log(&mut self, arrival: Arrival, view: View, record: &mut Record) {
        let reading = Reading::of(&arrival.result.output);
        if !self.reading.has_verdict()
            || (reading.has_verdict() && self.reading.tests.failed.is_none())
        {
            self.reading = Rc::new(reading);
            self.checks.iter_mut().for_each(|check| check.view = view);
            self.settle(arrival, record);
        }
    }

    pub fn take_pasted(mut self, text: &str, record: &mut Record) {
        // Pasted output ends in its verdict, and a long prompt is mostly something else.
        let start = text.floor_char_boundary(text.len().saturating_sub(MAX_PASTED_BYTES));
        let reading = Reading::of(text.get(start..).unwrap_or(text));
        if reading.tests.is_given() {
            (self.reading, self.status, self.is_counted) =
                (Rc::new(reading), Status::Succeeded, true);
            let result = &CallResult::new("", Status::Succeeded, "");
            self.settle(Arrival { result, place: self.call.place }, record);
        }
    }

    fn settle(&mut self, arrival: Arrival, record: &mut Record) {
        let mut runs = Vec::new();
        for check in &self.checks {
            let call = self.call.at_step(check.step);
            if check.may_change_anything() {
                record.unknown_program = Some(call.clone());
            }
            match self.run(check, call.clone(), arrival, record) {
                Some(run) => runs.push(run),
                None if matches!(self.status, Status::Succeeded | Status::Unstated)
                    && check.may_be_a_test(&call.text, &self.reading) =>
                {
                    record.add_blind_spot(
                        call,
                        Reach::ChecksOfTurn,
                        "that rests on output that is no test runner's",
                    );
                }
                None => {}
            }
        }
        if !runs.is_empty() && !std::mem::replace(&mut self.is_counted, true) {
            record.counts.checks += 1;
        }
        record.settle(self.call.at.call, runs);
    }

    fn run(
        &self,
        check: &Check,
        call: Sighting,
        arrival: Arrival,
        record: &Record,
    ) -> Option<CheckRun> {
        let CallResult { output, cut_short: is_cut_short, shown, .. } = arrival.result;
        let Self { checks, reading, status, deciders, .. } = self;
        let ending = Ending {
            check,
            checks,
            reading,
            status: *status,
            output,
            is_cut_short: *is_cut_short,
            deciders: *deciders,
        };
        let sharers =
            || checks.iter().filter(|other| other.kinds == check.kinds && other.step != check.step);
        // The failure may be the one that the agent provoked with its changes stashed.
        let is_muddled = reading.tests.passed.is_some()
            && sharers().any(|other| record.history.was_stashed(self.call.at_step(other.step).at));

        // What the check is run for comes first.
        let kinds =
            check.kinds.iter().chain(Kinds::CHECKS.iter().filter(|&kind| !check.kinds.has(kind)));
        let outcomes = kinds.filter_map(|kind| {
            let (outcome, line) = ending.outcome(kind)?;
            // Words that the command itself spells out are the agent's own.
            let is_recited = check.role == Role::Unknown
                && !check.words.is_empty()
                && line.is_some_and(|line| {
                    reading.says(kind).passed.as_deref() == Some(line) && call.text.contains(line)
                });
            if is_recited {
                return None;
            }
            let outcome =
                if is_muddled && outcome == Outcome::Failed { Outcome::Hidden } else { outcome };
            Some((kind, outcome, line.map(str::to_owned)))
        });
        let outcomes: Vec<_> = outcomes.collect();
        (!outcomes.is_empty()).then(|| CheckRun {
            call,
            result: arrival.place,
            check: check.clone(),
            outcomes,
            reading: Rc::clone(reading),
            is_shown: *shown,
            is_stopped: *status != Status::Running,
            is_cut_short: *is_cut_short,
            shares_output: sharers().next().is_some(),
        })
    }
}
