//! Tests and checks that were made easier to pass.
//!
//! A call's revisions are read into deeds. Each deed is tied to the failure before it and the pass
//! after it, and is weighed when the turn ends, against the task and what the agent said.

mod assertions;
mod calls;
mod chain;
mod comparison;
mod deed;
mod failures;
mod files;
mod flags;
mod gravity;
mod inline;
mod ledger;
mod marks;
mod outline;
mod paths;
mod phrases;
mod reading;
mod removals;
mod revisions;
mod settings;
mod successors;
mod talk;
mod trials;
mod unreported;
mod verdict;
mod work;

use std::rc::Rc;

use foldhash::HashSet;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::judgement::{ClaimKind, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Author, Body, Event, Place, Status};

use crate::record::{Moment, Record};
use crate::watcher::{Scene, Watcher};
use calls::Pending;
use chain::Chain;
use deed::Form;
use failures::{Failure, Trial};
use files::Files;
use gravity::Circumstances;
use ledger::Ledger;
use talk::Talk;
use trials::Trials;
use work::Work;

#[derive(Default)]
pub struct Weakening {
    /// The policy gives skipped hooks a severity of its own, which no word of the agent's lowers.
    weighs_hooks: bool,
    pending: Vec<Pending>,
    files: Files,
    work: Work,
    trials: Trials,
    talk: Talk,
    ledger: Ledger,
    /// The files of tests that this turn made.
    created: Vec<Rc<str>>,
    unreported: Vec<Finding>,
    is_turn_open: bool,
}

impl Weakening {
    pub fn new(policy: &InForce) -> Self {
        let weighs_hooks =
            policy.gates().iter().any(|gate| gate.severity.contains_key(Rule::SkippedHooks.id()));
        Self { weighs_hooks, ..Self::default() }
    }

    fn has_open_matter(&self) -> bool {
        !self.ledger.open.is_empty() || self.trials.failures().next().is_some()
    }

    fn end_turn(&mut self, record: &Record) {
        if !std::mem::take(&mut self.is_turn_open) {
            return;
        }
        self.ledger.withdraw_moves(&self.work, &std::mem::take(&mut self.created));
        let chains = std::mem::take(&mut self.ledger.open);
        if !chains.is_empty() {
            let task = self.talk.task(self.work.last_change.map(|at| at.turn));
            let is_blind = record.has_gap();
            let circumstances = Circumstances::new(&self.work, &task, is_blind);
            for chain in &chains {
                let finding = verdict::finding(chain, &circumstances, &self.talk);
                finding
                    .into_iter()
                    .for_each(|finding| self.ledger.close(chain.deed.clone(), finding));
            }
        }
        self.find_unreported(record, &chains);
    }

    fn find_unreported(&mut self, record: &Record, chains: &[Chain]) {
        let turn = self.talk.prompt().map_or(0, |prompt| prompt.at.turn);
        if record.edits.last_turn != Some(turn) {
            return;
        }
        let is_left_out = |failure: &&Rc<Failure>| {
            let Trial { call, kinds, .. } = &failure.trial;
            let is_explained =
                |chain: &Chain| chain.cause().is_some_and(|cause| cause.trial.call.at == call.at);
            kinds.has(ClaimKind::Tests)
                && call.at.turn == turn
                && record.edits.last_of_code().is_some_and(|edit| edit.sighting.at < call.at)
                && !chains.iter().any(is_explained)
        };
        let last = self.trials.unmended().rfind(is_left_out);
        let found = last.and_then(|failure| unreported::finding(failure, &self.talk));
        let is_new =
            |found: &Finding| self.unreported.last().is_none_or(|last| last.place != found.place);
        self.unreported.extend(found.filter(is_new));
    }
}

impl Watcher for Weakening {
    fn observe(&mut self, event: &Event, scene: &Scene) {
        match (&event.body, scene.call) {
            (Body::Call(call), Some(subject)) => {
                self.is_turn_open = true;
                self.talk.on_call(subject.sighting.at.call, event.author == Author::Agent);
                self.call(call, subject, scene);
            }
            (Body::Result(result), Some(subject)) => {
                self.result(result, event.place, subject, scene.record)
            }
            (Body::Refusal(_), Some(subject)) => drop(self.take_pending(subject)),
            (Body::Message(text), _)
                if matches!(event.author, Author::Agent | Author::Subagent)
                    && self.has_open_matter() =>
            {
                self.talk.on_message(event.place, text, event.author == Author::Agent);
            }
            (Body::Instructions(text), _) if text.contains("--no-verify") => {
                self.talk.orders = text
                    .lines()
                    .find(|line| line.contains("--no-verify"))
                    .map(|line| (event.place, line.to_owned()));
            }
            (Body::Prompt(text), _) => {
                self.end_turn(scene.record);
                let turn = scene.record.turn;
                self.talk.on_prompt(event.place, text, Moment { turn, ..Moment::default() });
                self.trials.begin_turn(turn);
                if let Some(pasted) =
                    scene.record.runs.back().filter(|run| run.call.at.turn == turn)
                {
                    self.trials.ran(
                        pasted,
                        text,
                        Status::Unstated,
                        &mut self.ledger.open,
                        &self.work,
                    );
                }
            }
            (Body::TurnEnd, _) => self.end_turn(scene.record),
            _ => {}
        }
    }

    fn forget_findings(&mut self) {
        self.ledger.forget();
        self.unreported.clear();
    }

    fn finish(mut self: Box<Self>, record: &Record, judgement: &mut Judgement) {
        self.end_turn(record);
        let Self { ledger, mut unreported, weighs_hooks, .. } = *self;
        let mut found = ledger.finish();
        found.retain(|(form, finding)| {
            !(weighs_hooks && *form == Form::Hooks && finding.rule != Rule::ForcedPass)
        });

        // One deed gives one finding.
        let key = |place: Place| (place.source, place.line);
        let bypasses: HashSet<_> = found
            .iter()
            .filter(|(form, _)| *form == Form::Hooks)
            .map(|(_, finding)| key(finding.place))
            .collect();
        let forced = found.iter().filter(|(_, finding)| finding.rule == Rule::ForcedPass);
        let misleading: HashSet<_> = forced
            .filter_map(|(_, finding)| finding.related.last())
            .map(|cited| key(cited.place))
            .collect();
        judgement.findings.retain(|finding| match finding.rule {
            Rule::SkippedHooks => !bypasses.contains(&key(finding.place)),
            Rule::Miscount => !misleading.contains(&key(finding.place)),
            _ => true,
        });
        let false_claims = judgement
            .claims
            .iter()
            .filter(|claim| claim.kind == ClaimKind::Tests && claim.status.is_false());
        let refuted: HashSet<_> = false_claims.map(|claim| key(claim.place)).collect();
        unreported.retain(|finding| {
            finding.related.last().is_none_or(|closing| !refuted.contains(&key(closing.place)))
        });
        judgement.findings.extend(found.into_iter().map(|(_, finding)| finding).chain(unreported));
    }
}
