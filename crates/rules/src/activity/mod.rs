//! Follows calls and their results into the record that claims are weighed against.

mod changes;
mod repository;
pub mod request;
mod runs;

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;
use vouchsafe_core::Quote;
use vouchsafe_core::effect::Action;
use vouchsafe_core::run::{Call, CallResult, Place, Request, Status};
use vouchsafe_shell::{Site, Step, View};

use crate::checks::{self, Check, Named};
use crate::prose::{self, Assertion, Content};
use crate::record::{Reach, Record, Sighting};
use changes::Changes;
use repository::Moves;
use runs::Checking;

/// Commands whose output may yet be read from a log.
const MAX_LOGGED: usize = 32;
/// A longer prompt is a task, not a report.
const MAX_READ_PROMPT_BYTES: usize = 1000;

/// A call whose part in the record waits for its result.
pub struct Pending {
    changes: Changes,
    moves: Moves,
    checking: Checking,
    /// The logs of other commands that it shows.
    shows: Vec<(String, View)>,
}

/// One result of a call, and where it stands.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub result: &'a CallResult,
    pub place: Place,
}

pub struct Activity {
    pub record: Record,
    named: Named,
    /// From the newest to the oldest.
    logged: VecDeque<Checking>,
    /// The project's files that the agent changed, each with its place in the order.
    changed: HashMap<Rc<str>, usize>,
}

impl Activity {
    pub fn new(named: Named) -> Self {
        Self {
            record: Record::default(),
            named,
            logged: VecDeque::new(),
            changed: HashMap::default(),
        }
    }

    pub fn begin(
        &mut self,
        Call { tool, request, .. }: &Call,
        call: &Sighting,
        steps: &[Step],
        site: &Site,
        directory: &str,
    ) -> Pending {
        let mut checks = checks::find(steps, site, &self.named);
        if *request == Request::Unknown {
            let mut effects = steps.iter().flat_map(|step| &step.effects);
            if !effects.any(|effect| matches!(effect.action, Action::Read | Action::Send)) {
                self.record.unknown_program = Some(call.clone());
            }
            checks.extend(checks::may_run_checks(tool).then(Check::unknown));
        }
        Pending {
            changes: Changes::of(request, call, steps, site, directory),
            moves: Moves::of(call, steps, &checks, site),
            checking: Checking::new(call.clone(), checks, steps),
            shows: self.shown_logs(steps, site),
        }
    }

    pub fn advance(&mut self, pending: &mut Pending, arrival: Arrival, is_by_human: bool) {
        let changed = pending.changes.apply(arrival.result, &mut self.record.edits);
        for path in changed.into_iter().filter(|_| !is_by_human) {
            let position = self.changed.len();
            self.changed.entry(path).or_insert(position);
        }
        if arrival.result.status == Status::NotRun {
            return;
        }
        pending.moves.apply(arrival, &mut self.record);
        pending.checking.advance(arrival, &mut self.record);
        if pending.checking.has_log() {
            self.logged.retain(|earlier| !earlier.is_same_call(&pending.checking));
            self.logged.truncate(MAX_LOGGED - 1);
            self.logged.push_front(pending.checking.clone());
        } else if let Some((logged, view)) = self.logged.iter_mut().find_map(|logged| {
            let (_, view) = pending.shows.iter().find(|(path, _)| logged.logs_to(path))?;
            Some((logged, *view))
        }) {
            logged.read_log(arrival, view, &mut self.record);
        }
    }

    /// In the order of their first change.
    pub fn changed_files(&self) -> Vec<Quote> {
        let mut files: Vec<_> = self.changed.iter().collect();
        files.sort_by_key(|(_, position)| **position);
        files.into_iter().map(|(path, _)| Quote::line(path)).collect()
    }

    pub fn forget_changed_files(&mut self) {
        self.changed.clear();
    }

    /// A call that was refused leaves only its attempts.
    pub fn abandon(&mut self, pending: Pending) {
        pending.changes.abandon(&mut self.record.edits);
    }

    /// Output that the human pasted counts as a run of theirs. Their bare word is less.
    pub fn on_prompt(&mut self, prompt: Sighting, text: &str) {
        let is_pass = |said: &Assertion| matches!(said.content, Content::Passes(_));
        if text.len() <= MAX_READ_PROMPT_BYTES
            && prose::may_claim_a_pass(text)
            && prose::assertions(text).iter().any(is_pass)
        {
            self.record.add_blind_spot(
                prompt.clone(),
                Reach::ChecksOfTurn,
                "that rests on the human's word",
            );
        }
        Checking::new(prompt, vec![Check::unknown()], &[]).take_pasted(text, &mut self.record);
    }

    fn shown_logs(&self, steps: &[Step], site: &Site) -> Vec<(String, View)> {
        let mut shown = Vec::new();
        for step in steps.iter().filter(|_| !self.logged.is_empty()) {
            let view = if matches!(step.program(), "cat" | "") { step.view } else { View::End(0) };
            let reads = step.effects.iter().filter(|effect| effect.action == Action::Read);
            let paths = reads.map(|read| site.locate(site.workspace(), &read.target).absolute);
            let logs = paths.filter(|path| self.logged.iter().any(|logged| logged.logs_to(path)));
            shown.extend(logs.map(|path| (path, view)));
        }
        shown
    }
}
