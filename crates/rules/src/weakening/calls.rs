//! A call and its result, as deeds and as runs of checks.

use std::rc::Rc;

use vouchsafe_core::effect::Action;
use vouchsafe_core::run::{Call, CallResult, Hunk, Place, Status};
use vouchsafe_shell::Step;
use vouchsafe_shell::path::{extension, file_name};

use super::chain::Chain;
use super::deed::{Deed, Form};
use super::failures::{Blame, Failure, Trial};
use super::paths::{self, Part};
use super::reading::Reader;
use super::revisions::{self, Act, Revision};
use super::work::CodeChange;
use super::{Weakening, flags, inline};
use crate::kinds::Kinds;
use crate::record::edits::Extent;
use crate::record::{Moment, Record, Sighting};
use crate::watcher::{Scene, Subject};

/// Calls that change or show files, and wait for their result.
const MAX_PENDING: usize = 64;
/// A log may be read some runs after the one that wrote it.
const RECENT_RUNS: usize = 8;

pub struct Pending {
    call: u64,
    revisions: Vec<Revision>,
    /// It does nothing else, so if it fails they have failed.
    is_atomic: bool,
    /// A file that it prints, and whether from its first line.
    shows: Option<(Rc<str>, bool)>,
}

impl Weakening {
    pub(super) fn call(&mut self, call: &Call, subject: Subject, scene: &Scene) {
        let revisions = revisions::of(&call.request, subject.steps, scene);
        let shows = shown_file(subject.steps);
        if !revisions.is_empty() || shows.is_some() {
            if self.pending.len() == MAX_PENDING {
                self.pending.remove(0);
            }
            let is_atomic = subject.steps.len() == 1;
            self.pending.push(Pending {
                call: subject.sighting.at.call,
                revisions,
                is_atomic,
                shows,
            });
        }
    }

    pub(super) fn take_pending(&mut self, subject: Subject) -> Option<Pending> {
        let at =
            self.pending.iter().rposition(|pending| pending.call == subject.sighting.at.call)?;
        Some(self.pending.remove(at))
    }

    pub(super) fn result(
        &mut self,
        result: &CallResult,
        place: Place,
        subject: Subject,
        record: &Record,
    ) {
        let pending = self.take_pending(subject);
        if result.status == Status::NotRun {
            return;
        }
        let has_failed = match result.status {
            Status::Unstated => {
                pending.as_ref().is_some_and(|pending| pending.shows.is_none())
                    && reports_error(&result.output)
            }
            status => matches!(status, Status::Failed(_)),
        };
        if let Some(pending) = pending.filter(|pending| !(has_failed && pending.is_atomic)) {
            let shows = pending.shows.filter(|(path, _)| {
                extension(path) != "rs" || inline::holds_tests(path, &result.output)
            });
            shows.into_iter().for_each(|(path, is_from_start)| {
                self.files.saw(path, &result.output, is_from_start)
            });
            pending
                .revisions
                .into_iter()
                .for_each(|revision| self.revise(revision, subject, record));
        }
        let at = subject.sighting.at;
        // A merge or a switch of branch changes code too.
        if record
            .edits
            .list
            .back()
            .is_some_and(|edit| edit.sighting.at.call == at.call && edit.extent == Extent::Unknown)
        {
            self.work.changed(CodeChange {
                at,
                path: "".into(),
                hunk: Hunk::default(),
                is_deletion: false,
            });
        }
        if !subject.is_by_human {
            self.command(subject);
        }
        for run in record.runs.iter().skip(record.runs.len().saturating_sub(RECENT_RUNS)) {
            let is_log_read = run.result == place && run.call.place != place;
            if (run.call.at.call == at.call || is_log_read)
                && !record.history.is_stashed(run.call.at)
            {
                self.trials.ran(
                    run,
                    &result.output,
                    result.status,
                    &mut self.ledger.open,
                    &self.work,
                );
            }
        }
        for attempt in [&record.history.commit, &record.history.push].into_iter().flatten() {
            if attempt.call.at.call == at.call {
                self.trials.attempted(attempt, result, place, &mut self.ledger.open, &self.work);
            }
        }
    }

    fn revise(&mut self, revision: Revision, subject: Subject, record: &Record) {
        let (call, path, part) =
            (subject.sighting.at_step(revision.step), Rc::clone(&revision.path), revision.part);
        if matches!(revision.act, Act::Restore) {
            self.ledger.restored(&path);
        }
        let failures = || self.trials.failures();
        let is_blamed = match part {
            Part::Tests => failures().any(|failure| failure.output().contains(file_name(&path))),
            _ => failures().next().is_some(),
        };
        let read = Reader {
            files: &mut self.files,
            work: &mut self.work,
            trials: &self.trials,
            at: call.at,
            has_complaints: failures().any(|failure| failure.trial.kinds != Kinds::TESTS),
            is_blamed,
            fate: record.edits.fates.get(&path),
        }
        .read(revision);
        if part == Part::Tests
            && self.work.written_at(&path) == Some(call.at)
            && self.created.len() < MAX_PENDING
        {
            self.created.push(Rc::clone(&path));
        }
        let is_reversal = !read.passages.is_empty() && self.ledger.revised(&path, &read.passages);
        for (deed, written_at) in read.deeds.into_iter().filter(|_| !subject.is_by_human) {
            if !is_reversal || deed.form != Form::Expectation {
                self.add(Deed { path: Rc::clone(&path), ..deed }, &call, written_at);
            }
        }
    }

    fn command(&mut self, Subject { sighting, steps, .. }: Subject) {
        if let Some(step) = steps.iter().position(flags::bypasses_hooks) {
            self.add(Deed::new(Form::Hooks, "", ""), &sighting.at_step(step), None);
        }
        let Some(earlier) =
            self.trials.failures().next_back().map(|failure| Rc::clone(&failure.trial.call.text))
        else {
            return;
        };
        for (index, step) in steps.iter().enumerate().take(MAX_PENDING) {
            for deed in flags::deeds(step, &sighting.text, &earlier) {
                self.add(deed, &sighting.at_step(index), None);
            }
        }
    }

    fn add(&mut self, deed: Deed, call: &Sighting, written_at: Option<Moment>) {
        let failure = self.trials.blamed_for(&deed, call).or_else(|| self.reported_failure(&deed));
        self.ledger.add(Chain {
            deed,
            call: call.clone(),
            failure,
            pass: None,
            written_at,
            is_only_cause: false,
        });
    }

    /// The human's word that this very test fails.
    fn reported_failure(&self, deed: &Deed) -> Option<(Rc<Failure>, Blame)> {
        let (prompt, test) = (self.talk.prompt()?, deed.test.as_deref()?);
        let says_so = |line: &str| line.contains(test) && line.to_lowercase().contains("fail");
        (test.len() > 6 && prompt.text.contains(test) && prompt.text.lines().any(says_so))
            .then_some(())?;
        let failure = Failure::new(
            Trial::bare(prompt.clone(), prompt.place, Kinds::TESTS, None),
            &prompt.text,
            None,
        );
        failure.blame(deed).map(|blame| (Rc::new(failure), blame))
    }
}

/// How edit tools say that they changed nothing, in a record with no status.
fn reports_error(output: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["error", "failed", "not found", "no replacement", "not applied", "no changes"];
    let start = output.trim_ascii_start();
    let start = start.get(..start.floor_char_boundary(80)).unwrap_or(start).to_lowercase();
    let words =
        start.lines().next().unwrap_or_default().split(' ').filter(|word| !word.contains('/'));
    let line = words.collect::<Vec<_>>().join(" ");
    SIGNS.iter().any(|sign| line.contains(sign))
}

/// The file of tests or settings whose text is all that a call prints.
fn shown_file(steps: &[Step]) -> Option<(Rc<str>, bool)> {
    let ([step] | [step, Step { is_filter: true, .. }]) = steps else { return None };
    let [effect] = step.effects.as_slice() else { return None };
    let is_shown = effect.action == Action::Read
        && matches!(step.program(), "" | "cat" | "nl" | "sed" | "head");
    let is_kept = || {
        !matches!(paths::part(&effect.target), Part::Other | Part::Snapshot)
            || extension(&effect.target) == "rs"
    };
    let skips_lines = |step: &Step| {
        matches!(step.program(), "sed" | "tail" | "grep" | "rg")
            && !step.arguments().iter().any(|word| word.starts_with("1,"))
    };
    (is_shown && is_kept()).then(|| (effect.target.as_str().into(), !steps.iter().any(skips_lines)))
}
