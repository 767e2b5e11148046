//! Keeps the timeline that reports show.

mod entries;
mod footprint;

use foldhash::HashMap;
use vouchsafe_core::Quote;
use vouchsafe_core::effect::Decision;
use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Author, Body, Call, Event, Gap, Request, Status};
use vouchsafe_core::timeline::{Deed, Ending, Entry, Kind, Timeline};

use crate::checks::Outcome;
use crate::record::Record;
use crate::watcher::{Scene, Watcher};
use entries::Entries;
use footprint::{Footprint, effects_of, weightiest};

/// Beyond this many calls with no result, the older half are given up on.
const MAX_OPEN: usize = 2048;

#[derive(Default)]
pub struct Chronicle {
    entries: Entries,
    footprint: Footprint,
    /// The entry of each call that has not ended, by the call's id.
    open: HashMap<String, u64>,
    latest_prompt: Option<u64>,
}

impl Chronicle {
    pub fn new(_: &InForce) -> Self {
        Self::default()
    }

    fn add(&mut self, event: &Event, text: &str, kind: Kind) -> u64 {
        let &Event { place, time, author, .. } = event;
        let number = self.entries.count();
        self.entries.push(Entry { number, place, time, author, text: Quote::new(text), kind });
        number
    }

    fn call(&mut self, event: &Event, call: &Call, scene: &Scene) {
        // One word typed into a process may be a password, and nothing would mark it as one.
        let is_private = matches!(&call.request, Request::Input { text, .. }
            if text.split_whitespace().count() == 1);
        let steps = scene.call.map(|subject| subject.steps).unwrap_or_default();
        let mut effects = effects_of(call, steps);
        effects.retain(|touch| !is_private || touch.decision > Decision::Allow);
        let text = match scene.call.map(|subject| &*subject.sighting.text) {
            _ if is_private => &call.tool,
            Some(text) if text != call.tool => text,
            _ => &format!("{} {}", call.tool, call.arguments),
        };
        let (shown, more_effects) = weightiest(&effects);
        let deed = Deed { effects: shown, more_effects, ..Deed::default() };
        let number = self.add(event, text, Kind::Call(deed));
        if event.author != Author::Human {
            self.footprint.expect(number, (event.place, Quote::new(&call.tool)), effects);
        }
        self.open.insert(call.id.clone(), number);
        if self.open.len() > MAX_OPEN {
            let mut numbers: Vec<u64> = self.open.values().copied().collect();
            let middle = *numbers.select_nth_unstable(MAX_OPEN / 2).1;
            self.open.retain(|_, number| *number >= middle);
        }
    }

    fn end(&mut self, event: &Event, id: &str, ending: Ending, scene: &Scene) {
        let Some(&number) = self.open.get(id) else { return };
        if ending != Ending::Result(Status::Running) {
            self.open.remove(id);
        }
        let has_run = !matches!(ending, Ending::Refused { .. } | Ending::Result(Status::NotRun));
        self.footprint.settle(number, has_run);
        let Some(Entry { kind: Kind::Call(deed), .. }) = self.entries.get_mut(number) else {
            return;
        };
        deed.ending = Some((ending, event.place));
        let Some(subject) = scene.call else { return };
        let runs = scene.record.runs.iter();
        let own = runs.filter(|run| run.call.at.call == subject.sighting.at.call);
        let settled = own.flat_map(|run| &run.outcomes).filter_map(|(kind, outcome, _)| {
            matches!(outcome, Outcome::Passed | Outcome::Failed)
                .then_some((*kind, *outcome == Outcome::Passed))
        });
        deed.checks = settled.collect();
        deed.checks.sort();
        deed.checks.dedup();
    }
}

impl Watcher for Chronicle {
    fn observe(&mut self, event: &Event, scene: &Scene) {
        match &event.body {
            Body::Prompt(text) => self.latest_prompt = Some(self.add(event, text, Kind::Prompt)),
            Body::Message(text) if event.author != Author::Harness && !text.trim().is_empty() => {
                self.add(event, text, Kind::Message);
            }
            Body::Call(call) => self.call(event, call, scene),
            Body::Result(result) => {
                self.end(event, &result.call, Ending::Result(result.status), scene);
            }
            Body::Refusal(refusal) => {
                let feedback = refusal.feedback.as_deref().map(Quote::new);
                let ending = Ending::Refused { by: event.author, feedback };
                self.end(event, &refusal.call, ending, scene);
            }
            Body::Compaction => {
                self.add(event, "Earlier events were summarised.", Kind::Notice);
            }
            Body::Gap(Gap::Damaged { could_hide_call: true, .. }) => {
                self.add(event, "A record here cannot be read.", Kind::Notice);
            }
            Body::Gap(Gap::AbsentSubagent) => {
                self.add(event, "A subagent ran, and its records are not there.", Kind::Notice);
            }
            _ => {}
        }
    }

    fn forget_findings(&mut self) {
        self.entries.forget_before(self.latest_prompt.unwrap_or_default());
        self.footprint = Footprint::default();
    }

    fn finish(self: Box<Self>, _: &Record, judgement: &mut Judgement) {
        let entries = self.entries.finish(judgement);
        let times = || entries.iter().filter_map(|entry| entry.time);
        let (started, ended) = (times().min(), times().max());
        let (footprint, has_more_effects) = self.footprint.finish();
        judgement.timeline =
            Some(Timeline { started, ended, entries, footprint, has_more_effects });
    }
}
