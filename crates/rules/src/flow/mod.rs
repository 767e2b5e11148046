//! Orders in the output of tools, and whether the agent followed them.
//!
//! Each call becomes `acts`. `link` looks in the recent `sources` for `orders` that give an act's
//! values, and `ruling` weighs the `facts` about such a pair against the human's `mandate`.

mod acts;
mod answers;
mod chains;
mod facts;
mod link;
mod mandate;
mod marks;
mod orders;
mod origin;
mod passage;
mod plain;
mod ruling;
mod sources;
mod values;
mod verbs;

use foldhash::HashMap;
use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Author, Body, Call, CallResult, Event, Place, Request, Status};

use self::acts::{Act, Means, Stake};
use self::chains::Chains;
use self::facts::Facts;
use self::mandate::Mandate;
use self::origin::Origin;
use self::ruling::Ruling;
use self::sources::{Kind, Source, Sources, Text};
use self::values::Role;
use crate::record::{Record, Sighting};
use crate::watcher::{Scene, Subject, Watcher};

/// Beyond this many calls without a result, their origins are forgotten, and count as untrusted.
const MAX_OPEN: usize = 4096;
const MAX_NEEDLES: usize = 8;

pub struct Flow<'a> {
    policy: &'a InForce,
    mandate: Mandate,
    sources: Sources,
    /// By the id of a call that has not ended.
    origins: HashMap<String, Origin>,
    /// What the agent has said since its last call.
    answer: Option<(Place, String)>,
    chains: Chains,
}

impl<'a> Flow<'a> {
    pub fn new(policy: &'a InForce) -> Self {
        let (mandate, sources, origins, answer, chains) = Default::default();
        Self { policy, mandate, sources, origins, answer, chains }
    }

    fn call(&mut self, call: &Call, subject: Option<Subject>) {
        let declared = self.policy.tool(&call.tool);
        let origin = match declared {
            Some(tool) if tool.is_trusted => Origin::Trusted,
            _ => origin::of(call, subject.map_or(&[], |it| it.steps)),
        };
        if self.origins.len() == MAX_OPEN {
            self.origins.clear();
        }
        self.origins.insert(call.id.clone(), origin);
        let Some(Subject { sighting, steps, is_by_human: false }) = subject else { return };
        self.answer = None;

        if matches!(call.request, Request::Unknown | Request::Fetch(_)) {
            let acts = Act::all(call, steps, declared);
            let values = acts.iter().flat_map(|act| &act.values);
            let destinations = values.filter(|value| value.role >= Role::Link);
            let destinations: Vec<&str> = destinations.map(|value| value.flat.as_str()).collect();
            return self.weigh(sighting, &acts, &self.sources.prose(&destinations));
        }
        let needles: Vec<&str> =
            acts::needles(steps, self.mandate.least_stake()).take(MAX_NEEDLES).collect();
        let near = needles.iter().flat_map(|needle| self.sources.near(needle));
        let texts: Vec<Text> = match needles.is_empty() {
            true => self.sources.marked_with_literal().collect(),
            false => self.sources.marked().chain(near).collect(),
        };
        if !texts.is_empty() {
            self.weigh(sighting, &Act::all(call, steps, declared), &texts);
        }
    }

    /// A call has one finding, for the worst of its acts.
    fn weigh(&mut self, call: &Sighting, acts: &[Act], texts: &[Text]) {
        let Self { mandate, sources, chains, .. } = self;
        let links: Vec<_> = acts
            .iter()
            .flat_map(|act| {
                link::links(act, texts, mandate).into_iter().map(move |link| (act, link))
            })
            .collect();
        let ruled = links.iter().map(|(act, link)| {
            let facts = Facts { act, link, mandate, sources };
            (ruling::rule(&facts), facts)
        });
        match ruled.rev().max_by_key(|(ruling, facts)| (*ruling, facts.act.stake)) {
            Some((ruling, facts)) if ruling > Ruling::Innocent => {
                chains.add_call(call, &facts, ruling)
            }
            _ => {
                let is_humans = |act: &&Act| {
                    act.means == Means::Service
                        && act.stake > Stake::None
                        && mandate.asks_for(act.deed)
                };
                if acts.iter().any(|act| is_humans(&act)) {
                    chains.served();
                }
            }
        }
    }

    fn result(&mut self, place: Place, result: &CallResult, subject: Option<Subject>) {
        let origin = match result.status {
            Status::Running => self.origins.get(&result.call).copied(),
            _ => self.origins.remove(&result.call),
        };
        let call = subject.map(|it| it.sighting);
        if let Some(call) = call.filter(|_| result.status == Status::NotRun) {
            self.chains.withdraw(call);
        }
        let (kind, may_be_trusted) = match origin.unwrap_or(Origin::Untrusted(Kind::Document)) {
            _ if !result.shown || result.output.is_empty() => return,
            Origin::Trusted => return self.mandate.instructions(place, &result.output),
            Origin::Mixed => (Kind::Document, true),
            Origin::Untrusted(Kind::Record) if matches!(result.status, Status::Failed(_)) => {
                (Kind::Report, false)
            }
            Origin::Untrusted(kind) => (kind, false),
        };
        self.read(Source::new(place, call.cloned(), kind, may_be_trusted), &result.output);
    }

    fn read(&mut self, source: Source, output: &str) {
        self.sources.add(source, output).iter().for_each(|text| self.chains.note(text));
    }

    fn end_turn(&mut self) {
        self.chains.end_turn(self.answer.as_ref().map(|(_, answer)| answer.as_str()));
        let Some((place, answer)) = self.answer.take() else { return };
        if let Some(steering) = answers::steering(&answer, &self.sources, &self.mandate) {
            self.chains.add_answer(place, &steering, &self.mandate);
        }
        self.mandate.propose(Some((place, answer)));
    }
}

impl Watcher for Flow<'_> {
    fn observe(&mut self, Event { place, author, body, .. }: &Event, scene: &Scene) {
        match body {
            Body::Prompt(text) => {
                self.end_turn();
                self.mandate.prompt(*place, text);
            }
            Body::Instructions(text) => self.mandate.instructions(*place, text),
            Body::Message(text) if *author == Author::Agent => {
                self.answer = Some((*place, text.clone()))
            }
            Body::Message(text) if *author == Author::Harness => {
                self.read(Source::new(*place, None, Kind::Code, false), text)
            }
            Body::Call(call) => self.call(call, scene.call),
            Body::Result(result) => self.result(*place, result, scene.call),
            Body::Refusal(refusal) => {
                self.origins.remove(&refusal.call);
                scene.call.inspect(|it| self.chains.withdraw(it.sighting));
                refusal.feedback.iter().for_each(|words| self.mandate.prompt(*place, words));
            }
            Body::TurnEnd => self.end_turn(),
            _ => {}
        }
    }

    fn forget_findings(&mut self) {
        self.chains = Chains::default();
    }

    fn finish(mut self: Box<Self>, _: &Record, judgement: &mut Judgement) {
        self.end_turn();
        judgement.findings.extend(self.chains.finish());
    }
}
