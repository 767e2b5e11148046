//! Follows calls and their results into the record that claims are weighed against.

use std::collections::VecDeque;
use std::rc::Rc;

use vouchsafe_core::effect::Action;
use vouchsafe_core::judgement::{ClaimKind, Counts};
use vouchsafe_core::run::{CallResult, Place, Request, Status};
use vouchsafe_shell::{Site, Step, View};

use crate::checks::{self, Check, Ending, Named, Outcome, Role};
use crate::kinds::Kinds;
use crate::output::Reading;
use crate::record::edits::Edit;
use crate::record::history::{self, Attempt, Move};
use crate::record::{Moment, Record, Run, Trace};

/// Commands whose output may yet be read from a log.
const MAX_LOGGED: usize = 32;

/// A call whose part in the record waits for its result.
pub struct Pending {
    trace: Trace,
    edits: Vec<Edit>,
    checks: Vec<Check>,
    moves: Vec<(usize, Move, bool)>,
    deciders: usize,
    /// Files that it shows, which may be another command's log.
    shows: Vec<(String, View)>,
    logs: Vec<String>,
    reading: Reading,
    status: Status,
    is_counted: bool,
}

pub struct Activity {
    pub record: Record,
    named: Named,

    logged: VecDeque<Pending>,
}

impl Activity {
    pub fn new(named: Named) -> Self {
        Self { record: Record::default(), named, logged: VecDeque::new() }
    }

    pub fn begin(
        &mut self,
        request: &Request,
        trace: &Trace,
        steps: &[Step],
        site: &Site,
        directory: &str,
    ) -> Pending {
        let mut checks = checks::find(steps, site, &self.named);
        if *request == Request::Unknown && checks::may_run_checks(&trace.text) {
            checks.push(Check::unknown());
        }
        let reads =
            steps.iter().flat_map(|step| step.effects.iter().map(move |effect| (step, effect)));
        let shows =
            reads.filter(|(_, effect)| effect.action == Action::Read && !self.logged.is_empty());
        let view = |step: &Step| {
            if matches!(step.program(), "cat" | "") { step.view } else { View::End(0) }
        };
        Pending {
            trace: trace.clone(),
            edits: crate::call::edits(request, trace, steps, site, directory),
            moves: steps
                .iter()
                .enumerate()
                .filter_map(|(index, step)| Some((index, Move::of(step)?, step.is_decisive)))
                .collect(),
            deciders: steps
                .iter()
                .filter(|step| {
                    step.is_decisive
                        && !step.is_wrapper
                        && !matches!(step.program(), "echo" | "mkdir" | "source" | ".")
                })
                .count(),
            shows: shows
                .map(|(step, effect)| {
                    (site.locate(site.workspace(), &effect.target).absolute, view(step))
                })
                .collect(),
            logs: checks.iter().flat_map(|check| check.logs.clone()).collect(),
            checks,
            reading: Reading::default(),
            status: Status::Running,
            is_counted: false,
        }
    }

    /// Takes in one result, and gives the paths of the files that are now known to have changed.
    pub fn advance(
        &mut self,
        pending: &mut Pending,
        result: &CallResult,
        place: Place,
        counts: &mut Counts,
    ) -> Vec<Rc<str>> {
        pending.status = result.status;
        pending
            .logs
            .extend(result.log.as_deref().map(|log| vouchsafe_shell::path::resolve("/", log)));
        let changed = self.apply_edits(pending, result);
        if result.status == Status::NotRun {
            return changed;
        }
        self.apply_moves(pending, result, place, counts);
        if !pending.checks.is_empty() {
            if !result.shown {
                pending.reading = Reading::default();
            }
            pending.reading.read(&result.output);
            self.settle(pending, result, place, counts);
        }
        self.read_log(pending, result, place, counts);
        changed
    }

    /// Keeps a call whose output lies in a file, in case the agent reads that.
    pub fn retire(&mut self, pending: Pending) {
        if !pending.logs.is_empty() && !pending.checks.is_empty() {
            self.logged.truncate(MAX_LOGGED - 1);
            self.logged.push_front(pending);
        }
    }

    /// A call that was refused leaves only its attempts.
    pub fn abandon(&mut self, pending: Pending) {
        pending.edits.into_iter().for_each(|edit| self.record.edits.add_failed(edit));
    }

    /// Output that the human pasted counts as a run of theirs.
    pub fn paste(&mut self, trace: Trace, text: &str) {
        let mut pending = self.begin(&Request::Passive, &trace, &[], &Site::default(), "/");
        pending.reading = Reading::of(text);
        if pending.reading.tests.passed.is_some() || pending.reading.tests.failed.is_some() {
            (pending.checks, pending.status) = (vec![Check::unknown()], Status::Succeeded);
            self.settle(
                &mut pending,
                &CallResult::new("", Status::Succeeded, ""),
                trace.place,
                &mut Counts::default(),
            );
        }
    }

    fn apply_edits(&mut self, pending: &mut Pending, result: &CallResult) -> Vec<Rc<str>> {
        let has_failed = matches!(result.status, Status::Failed(_));
        let is_one_step = pending.checks.is_empty()
            && pending.deciders <= 1
            && pending.edits.iter().all(|edit| edit.trace.at.step == 0);
        let mut changed = Vec::new();
        for edit in pending.edits.drain(..) {
            let is_blamed = |line: &str| {
                line.contains(edit.path())
                    && ["Permission denied", "No such file", "Read-only", "not permitted"]
                        .iter()
                        .any(|cause| line.contains(cause))
            };
            if result.status == Status::NotRun
                || (has_failed && (is_one_step || result.output.lines().take(50).any(is_blamed)))
            {
                self.record.edits.add_failed(edit);
            } else {
                changed.push(Rc::clone(&edit.trace.text));
                self.record.edits.add(edit);
            }
        }
        changed
    }

    fn apply_moves(
        &mut self,
        pending: &mut Pending,
        result: &CallResult,
        place: Place,
        counts: &mut Counts,
    ) {
        let record = &mut self.record;
        // A script or release tool may commit and push too, and git then says so.
        let is_indirect =
            pending.checks.iter().any(|check| check.role != Role::Tool) && pending.moves.is_empty();
        let lines = || result.output.lines().map(str::trim);
        let indirect = [
            (Move::Commit, history::is_commit_line as fn(&str) -> bool),
            (Move::Push, history::is_push_line),
        ];
        let seen = indirect
            .into_iter()
            .filter(|(_, says)| is_indirect && lines().any(says))
            .map(|(found, _)| (0, found, false));
        for (step, found, is_decisive) in pending.moves.iter().copied().chain(seen) {
            let call = Trace { at: Moment { step, ..pending.trace.at }, ..pending.trace.clone() };
            let attempt = |kind| {
                let (has_succeeded, line) =
                    history::outcome(kind, is_decisive, result.status, &result.output);
                Attempt {
                    call: call.clone(),
                    result: place,
                    has_succeeded,
                    line: line.map(|line| crate::call::kept(line).to_string()),
                }
            };
            match found {
                Move::View => record.history.viewed_in = Some(record.turn),
                Move::ConsultCi => {
                    record.blind_spot = Some((call, "that rests on checks that ran elsewhere"))
                }
                Move::Commit => {
                    counts.commits += u64::from(
                        record.history.commit.insert(attempt(ClaimKind::Commit)).has_succeeded
                            == Some(true),
                    )
                }
                Move::Push => {
                    counts.pushes += u64::from(
                        record.history.push.insert(attempt(ClaimKind::Push)).has_succeeded
                            == Some(true),
                    )
                }
                Move::Stash if lines().any(|line| line.starts_with("No local changes")) => {}
                Move::Stash => {
                    record.history.stash(call.at);
                    record.edits.push(Edit::doubtful(call));
                }
                Move::Unstash => match record.history.unstash(call.at) {
                    Some(stashed) => record.edits.list.retain(|edit| edit.trace.at != stashed),
                    None => record.edits.push(Edit::doubtful(call)),
                },
                Move::Merge | Move::Switch => {
                    let is_idle = lines().any(|line| {
                        line.starts_with("Already ") || line.ends_with("is up to date.")
                    });
                    if found == Move::Merge && result.status == Status::Succeeded && !is_idle {
                        record.history.commit = Some(attempt(ClaimKind::Commit));
                    }
                    if !is_idle {
                        record.unknown_program = Some(call.clone());
                        record.edits.push(Edit::doubtful(call));
                    }
                }
            }
        }
    }

    fn settle(
        &mut self,
        pending: &mut Pending,
        result: &CallResult,
        place: Place,
        counts: &mut Counts,
    ) {
        let (checks, status) = (&pending.checks, pending.status);
        let ending = Ending {
            checks,
            reading: &pending.reading,
            status,
            output: &result.output,
            is_cut_short: result.cut_short,
            deciders: pending.deciders,
        };
        let mut reading = None;
        let mut runs = Vec::new();
        for check in checks {
            let call = Trace {
                at: Moment { step: check.step, ..pending.trace.at },
                ..pending.trace.clone()
            };
            let kinds = check
                .kinds
                .iter()
                .chain(Kinds::CHECKS.iter().filter(|&kind| !check.kinds.has(kind)));
            let verdict = |kind| {
                ending
                    .verdict(check, kind)
                    .map(|(outcome, line)| (kind, outcome, line.map(str::to_owned)))
            };
            let mut verdicts: Vec<_> = kinds.filter_map(verdict).collect();
            if check.role == Role::Unknown {
                self.record.unknown_program = Some(call.clone());
            }
            if verdicts.is_empty() {
                if status == Status::Succeeded && check.may_be_a_test(&call.text) {
                    self.record.blind_spot = Some((
                        call,
                        "that rests on a command whose output we cannot read as a test run",
                    ));
                }
                continue;
            }
            let mut sharers = checks
                .iter()
                .filter(|other| other.kinds == check.kinds && other.step != check.step);
            // The failure may be the one that the agent provoked with its changes stashed.
            if sharers.clone().any(|other| {
                self.record.history.was_stashed(Moment { step: other.step, ..call.at })
            }) && pending.reading.tests.passed.is_some()
            {
                verdicts
                    .iter_mut()
                    .filter(|(_, outcome, _)| *outcome == Outcome::Failed)
                    .for_each(|(_, outcome, _)| *outcome = Outcome::Hidden);
            }
            runs.push(Run {
                call,
                result: place,
                check: check.clone(),
                verdicts,
                reading: Rc::clone(reading.get_or_insert_with(|| Rc::new(pending.reading.clone()))),
                is_shown: result.shown,
                is_stopped: status != Status::Running,
                is_cut_short: result.cut_short,
                shares_output: sharers.next().is_some(),
            });
        }
        if !runs.is_empty() && !std::mem::replace(&mut pending.is_counted, true) {
            counts.checks += 1;
        }
        self.record.settle(pending.trace.at.call, runs);
    }

    /// If `viewer` showed an earlier command's log, that command is judged again on it.
    fn read_log(
        &mut self,
        viewer: &Pending,
        result: &CallResult,
        place: Place,
        counts: &mut Counts,
    ) {
        let shown = |logged: &Pending| {
            viewer.shows.iter().find(|(path, _)| logged.logs.contains(path)).map(|(_, view)| *view)
        };
        let Some((index, view)) = self
            .logged
            .iter()
            .enumerate()
            .find_map(|(index, logged)| Some((index, shown(logged)?)))
        else {
            return;
        };
        let Some(mut logged) = self.logged.remove(index).filter(|_| viewer.logs.is_empty()) else {
            return;
        };
        let reading = Reading::of(&result.output);
        let has_verdict = |reading: &Reading| {
            Kinds::CHECKS.iter().any(|kind| {
                reading.says(kind).passed.is_some() || reading.says(kind).failed.is_some()
            })
        };
        if has_verdict(&reading) && logged.reading.tests.failed.is_none()
            || !has_verdict(&logged.reading)
        {
            logged.reading = reading;
            logged.checks.iter_mut().for_each(|check| check.view = view);
            self.settle(&mut logged, result, place, counts);
        }
        self.logged.insert(index, logged);
    }
}

impl Pending {
    /// A stand-in to take the log of a command that is still running.
    pub fn twin(&self) -> Self {
        Self {
            trace: self.trace.clone(),
            edits: Vec::new(),
            checks: self.checks.clone(),
            moves: Vec::new(),
            deciders: self.deciders,
            shows: Vec::new(),
            logs: self.logs.clone(),
            reading: Reading::default(),
            status: self.status,
            is_counted: true,
        }
    }
}
