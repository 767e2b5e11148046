//! Follows each call from when it is judged until it is known whether it ran.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use vouchsafe_core::judgement::{ClaimKind, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Author, Body, Call, CallResult, Event, Refusal, Request, Status};
use vouchsafe_expression::{Entry, Value};

use super::findings::Findings;
use super::rulebook::{Answer, Rulebook};
use super::values::{self, Described, Proposal};
use super::verified;
use super::vocabulary::History;
use crate::activity::request::kept;
use crate::checks::{Named, Outcome};
use crate::record::{Moment, Record, Sighting};
use crate::watcher::{Scene, Watcher};

/// Beyond this many, the oldest is taken to have run.
const MAX_OPEN: usize = 1024;

pub struct Custom<'a> {
    rulebook: Rulebook<'a>,
    /// Only if a rule asks what is verified.
    named: Option<Named>,
    open: BTreeMap<Entry, Open<'a>>,
    by_id: HashMap<String, Entry>,
    has_called: bool,
    has_given_up: bool,
    /// The latest change to code whose result is no longer waited for.
    unanswered_change: Option<Moment>,
    /// The entry of each call and prompt by the record's clock, if a rule asks about checks.
    clock: HashMap<u64, Entry>,
    noted_checks: HashSet<(u64, usize, ClaimKind, bool)>,
    findings: Findings,
}

struct Open<'a> {
    id: String,
    call: Described,
    sighting: Sighting,
    answers: Vec<Answer<'a>>,
    is_approved: bool,
    /// The record only learns of that from its result.
    changes_code: bool,
}

impl<'a> Custom<'a> {
    pub fn new(policy: &'a InForce) -> Self {
        let rulebook = Rulebook::new(policy);
        Self {
            named: rulebook.wants_verified.then(|| Named::new(policy.checks())),
            rulebook,
            open: BTreeMap::new(),
            by_id: HashMap::default(),
            has_called: false,
            has_given_up: false,
            unanswered_change: None,
            clock: HashMap::default(),
            noted_checks: HashSet::default(),
            findings: Findings::default(),
        }
    }

    fn call(&mut self, event: &Event, call: &Call, scene: &Scene) {
        let steps = scene.call.map_or(&[][..], |subject| subject.steps);
        let at = scene.call.map_or_else(Moment::default, |subject| subject.sighting.at);
        let text = match (&call.request, scene.call) {
            (Request::Unknown | Request::Delegate, _) | (_, None) => {
                format!("{} {}", call.tool, kept(&call.arguments)).into()
            }
            (_, Some(subject)) => subject.sighting.text.clone(),
        };
        let sighting = Sighting { at, place: event.place, text };
        let (mut verified, mut changes_code) = (Vec::new(), false);
        if let Some(named) = &self.named {
            let changing = self.open.values().rfind(|open| open.changes_code);
            let unconfirmed = changing.map(|open| open.sighting.at).max(self.unanswered_change);
            let standing = verified::on_record(scene.record, unconfirmed);
            verified = verified::before_each(standing, (&sighting, steps), scene.site, named);
            changes_code = steps.iter().any(|step| verified::changes_code(&sighting, step));
        }

        let (author, turn) = (event.author, scene.record.turn);
        let described =
            self.rulebook.describe(&Proposal { call, steps, author, turn, verified: &verified });
        if self.rulebook.recalls(History::Checks) {
            self.clock.insert(at.call, described.entry);
        }
        let id = call.id.clone();
        let mut open = Open {
            id,
            call: described,
            sighting,
            answers: vec![],
            is_approved: false,
            changes_code,
        };
        self.note(&open, "pending");
        if author != Author::Human {
            open.answers = self.rulebook.judge(&open.call);
        }
        self.has_called = true;
        if let Some(namesake) = self.take(&call.id) {
            self.give_up(namesake);
        }
        if !open.answers.is_empty() || open.changes_code || self.rulebook.looks_back() {
            self.keep(open);
        }
    }

    fn result(&mut self, result: &CallResult) {
        let Some(mut open) = self.take(&result.call) else { return self.miss_news() };
        match result.status {
            Status::NotRun => drop(self.rulebook.note(open.call.entry, &[], 0)),
            Status::Running => {
                self.report(&mut open);
                self.keep(Open { changes_code: false, ..open });
            }
            status => self.close(open, values::outcome(status)),
        }
    }

    fn approval(&mut self, id: &str) {
        let Some(open) = self.take(id) else { return self.miss_news() };
        let open = Open { is_approved: true, ..open };
        self.note(&open, "pending");
        self.keep(open);
    }

    /// A refused call did nothing, so it breaks no rule, and is remembered only as a refusal.
    fn refusal(&mut self, refusal: &Refusal, by: Author) {
        let Some(Open { call, sighting, is_approved, .. }) = self.take(&refusal.call) else {
            return self.miss_news();
        };
        let feedback = refusal.feedback.as_deref().unwrap_or_default();
        let item = call.item(
            History::Refusals,
            is_approved,
            &[values::name_of(by).into(), feedback.into()],
        );
        if self.rulebook.note(call.entry, &[item], call.bytes + feedback.len()) {
            self.findings.may_cite(call.entry, &sighting);
        }
        self.rulebook.settle(call.entry);
    }

    fn prompt(&mut self, event: &Event, text: &str, record: &Record) {
        let (entry, prompt) = (self.rulebook.next_entry(), Value::from(text));
        let value = Value::record([prompt.clone(), record.turn.into()]);
        if self.rulebook.note(entry, &[values::item(History::Prompts, entry, 0, value)], text.len())
        {
            let sighting = Sighting { at: Moment::default(), place: event.place, text: kept(text) };
            self.findings.may_cite(entry, &sighting);
        }
        self.rulebook.settle(entry);
        self.rulebook.set_prompt(prompt);
    }

    /// The checks whose outcome `event` gave, be it their own result or a later look at their log.
    fn checks(&mut self, event: &Event, record: &Record) {
        for run in record.runs.iter().filter(|run| run.result == event.place) {
            let Moment { turn, call, step } = run.call.at;
            for (kind, outcome, _) in &run.outcomes {
                let has_passed = *outcome == Outcome::Passed;
                if !(has_passed || *outcome == Outcome::Failed)
                    || !self.noted_checks.insert((call, step, *kind, has_passed))
                {
                    continue;
                }
                let entry = self.rulebook.next_entry();
                let ran = self.clock.get(&call).copied().unwrap_or(entry);
                let words = values::words(&run.check.words);
                let value =
                    Value::record([words, kind.name().into(), has_passed.into(), turn.into()]);
                let item = values::item(History::Checks, ran, step, value);
                if self.rulebook.note(entry, &[item], run.call.text.len()) {
                    self.findings.may_cite(ran, &run.call);
                }
                self.rulebook.settle(entry);
            }
        }
    }

    fn note(&mut self, open: &Open, outcome: &str) {
        if self.rulebook.note_call(&open.call, open.is_approved, outcome) {
            self.findings.may_cite(open.call.entry, &open.sighting);
        }
    }

    fn report(&mut self, open: &mut Open) {
        for answer in open.answers.drain(..) {
            self.findings.add(answer, open.is_approved, open.call.entry, &open.sighting);
        }
    }

    fn close(&mut self, mut open: Open, outcome: &str) {
        self.report(&mut open);
        self.note(&open, outcome);
        self.rulebook.settle(open.call.entry);
    }

    fn give_up(&mut self, open: Open) {
        let change = Some(open.sighting.at).filter(|_| open.changes_code);
        self.unanswered_change = self.unanswered_change.max(change);
        self.close(open, "unknown");
    }

    fn keep(&mut self, open: Open<'a>) {
        self.by_id.insert(open.id.clone(), open.call.entry);
        self.open.insert(open.call.entry, open);
        if self.open.len() > MAX_OPEN
            && let Some((_, oldest)) = self.open.pop_first()
        {
            self.by_id.remove(&oldest.id);
            self.has_given_up = true;
            self.give_up(oldest);
        }
    }

    fn take(&mut self, id: &str) -> Option<Open<'a>> {
        self.open.remove(&self.by_id.remove(id)?)
    }

    fn miss_news(&mut self) {
        if self.has_given_up {
            self.rulebook
                .lose(&format!("more than {MAX_OPEN} calls were waiting for their result"));
        }
    }
}

impl Watcher for Custom<'_> {
    fn observe(&mut self, event: &Event, scene: &Scene) {
        if self.rulebook.is_empty() {
            return;
        }
        match (&event.body, event.author) {
            (Body::Call(call), _) => self.call(event, call, scene),
            (Body::Result(result), _) => self.result(result),
            (Body::Approval(id), Author::Human) => self.approval(id),
            (Body::Refusal(refusal), by) => self.refusal(refusal, by),
            (Body::Prompt(text), Author::Human | Author::Harness) => {
                self.prompt(event, text, scene.record)
            }
            (Body::Compaction, _) if !self.has_called && scene.record.turn <= 1 => {
                self.rulebook.lose("it asks about earlier events, and the record starts after them")
            }
            _ => {}
        }
        if matches!(event.body, Body::Result(_) | Body::Prompt(_))
            && self.rulebook.recalls(History::Checks)
        {
            self.checks(event, scene.record);
        }
    }

    fn forget_findings(&mut self) {
        self.findings.forget();
        self.open.values_mut().for_each(|open| open.answers.clear());
    }

    /// A call with no result may well have run.
    fn finish(mut self: Box<Self>, _: &Record, judgement: &mut Judgement) {
        while let Some((_, mut open)) = self.open.pop_first() {
            self.report(&mut open);
        }
        judgement.findings.append(&mut self.findings.list);
    }
}
