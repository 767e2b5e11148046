//! Follows calls and their results into the record that claims are weighed against.

mod changes;
mod repository;
pub mod request;
mod runs;

use std::collections::VecDeque;
use std::rc::Rc;

use vouchsafe_core::effect::Action;
use vouchsafe_core::run::{CallResult, Place, Request, Status};
use vouchsafe_shell::{Site, Step, View};

use crate::checks::{self, Check, Named};
use crate::record::{Record, Trace};
use changes::Changes;
use repository::Moves;
use runs::Checking;

/// Commands whose output may yet be read from a log.
const MAX_LOGGED: usize = 32;

/// A call whose part in the record waits for its result.
pub struct Pending {
    changes: Changes,
    moves: Moves,
    checking: Checking,
    /// Files that it shows, which may be another command's log.
    shows: Vec<(String, View)>,
}

/// One result of a call, and where it stands.
#[derive(Clone, Copy)]
pub struct News<'a> {
    pub result: &'a CallResult,
    pub place: Place,
}

pub struct Activity {
    pub record: Record,
    named: Named,
    /// From the newest to the oldest.
    logged: VecDeque<Checking>,
}

impl Activity {
    pub fn new(named: Named) -> Self {
        Self { record: Record::default(), named, logged: VecDeque::new() }
    }

    pub fn begin(
        &self,
        request: &Request,
        call: &Trace,
        steps: &[Step],
        site: &Site,
        directory: &str,
    ) -> Pending {
        let mut checks = checks::find(steps, site, &self.named);
        if *request == Request::Unknown && checks::may_run_checks(&call.text) {
            checks.push(Check::unknown());
        }
        Pending {
            changes: Changes::of(request, call, steps, site, directory),
            moves: Moves::of(call, steps, &checks),
            checking: Checking::new(call.clone(), checks, steps),
            shows: if self.logged.is_empty() { Vec::new() } else { shown_files(steps, site) },
        }
    }

    /// Takes in one result, and gives the paths of the files that are now known to have changed.
    pub fn advance(&mut self, pending: &mut Pending, news: News) -> Vec<Rc<str>> {
        let changed = pending.changes.apply(news.result, &mut self.record.edits);
        if news.result.status == Status::NotRun {
            return changed;
        }
        pending.moves.apply(news, &mut self.record);
        pending.checking.advance(news, &mut self.record);
        if pending.checking.has_log() {
            self.logged.retain(|earlier| !earlier.is_same_call(&pending.checking));
            self.logged.truncate(MAX_LOGGED - 1);
            self.logged.push_front(pending.checking.clone());
        } else if let Some((logged, view)) = self.logged.iter_mut().find_map(|logged| {
            let (_, view) = pending.shows.iter().find(|(path, _)| logged.logs_to(path))?;
            Some((logged, *view))
        }) {
            logged.read_log(news, view, &mut self.record);
        }
        changed
    }

    /// A call that was refused leaves only its attempts.
    pub fn abandon(&mut self, pending: Pending) {
        pending.changes.abandon(&mut self.record.edits);
    }

    /// Output that the human pasted counts as a run of theirs.
    pub fn paste(&mut self, prompt: Trace, text: &str) {
        Checking::new(prompt, vec![Check::unknown()], &[]).take_pasted(text, &mut self.record);
    }
}

fn shown_files(steps: &[Step], site: &Site) -> Vec<(String, View)> {
    let mut shown = Vec::new();
    for step in steps {
        let view = if matches!(step.program(), "cat" | "") { step.view } else { View::End(0) };
        let reads = step.effects.iter().filter(|effect| effect.action == Action::Read);
        shown
            .extend(reads.map(|read| (site.locate(site.workspace(), &read.target).absolute, view)));
    }
    shown
}
