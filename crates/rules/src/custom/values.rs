//! Calls, checks and prompts as the values that rules see.

use serde_json::json;
use vouchsafe_core::effect::Effect;
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::{Author, Call, Request, Status};
use vouchsafe_expression::{Entry, Item, Value};
use vouchsafe_shell::Step;

use super::vocabulary::History;
use crate::kinds::Kinds;

/// The low bits of a position count the steps of a call, and the rest are its entry.
const STEP_BITS: u32 = 20;

/// A call that is about to run.
pub struct Proposal<'a> {
    pub call: &'a Call,
    pub steps: &'a [Step],
    pub author: Author,
    pub turn: u64,
    /// The checks that stand before each step. What is left out has none.
    pub verified: &'a [Kinds],
}

/// What does not change of a call.
pub struct Described {
    pub entry: Entry,
    /// About how much there is to read in it.
    pub bytes: usize,
    fields: [Value; 8],
    /// Each with its step.
    effects: Vec<(usize, Value)>,
}

impl Described {
    pub fn new(entry: Entry, proposal: &Proposal, wants_arguments: bool) -> Self {
        let Proposal { call, steps, author, turn, verified } = *proposal;
        let command = match &call.request {
            Request::Shell { command: text, .. } | Request::Input { text, .. } => text,
            _ => "",
        };
        let verified = |step: usize| -> Value {
            verified.get(step).iter().flat_map(|kinds| kinds.iter()).map(ClaimKind::name).collect()
        };
        let mut effects = Vec::new();
        let describe = |(index, step): (usize, &Step)| {
            let own: Value = step.effects.iter().map(effect).collect();
            effects.extend(own.items().iter().map(|effect| (index, effect.clone())));
            Value::record([words(&step.words), step.program().into(), own, verified(index)])
        };
        let fields = [
            call.tool.as_str().into(),
            if wants_arguments { arguments(call) } else { Value::Null },
            command.into(),
            steps.iter().enumerate().map(describe).collect(),
            effects.iter().map(|(_, effect)| effect.clone()).collect(),
            name_of(author).into(),
            turn.into(),
            verified(0),
        ];
        // A script's steps and a patch's files can outnumber the bytes that ask for them.
        let parts: usize = steps.iter().map(|step| step.words.len() + step.effects.len()).sum();
        Self { entry, bytes: call.arguments.len().max(command.len()) + 8 * parts, fields, effects }
    }

    pub fn value(&self, is_approved: bool, more: &[Value]) -> Value {
        Value::Record(
            self.fields.iter().chain([&is_approved.into()]).chain(more).cloned().collect(),
        )
    }

    pub fn item(&self, history: History, is_approved: bool, more: &[Value]) -> Item {
        item(history, self.entry, 0, self.value(is_approved, more))
    }

    pub fn effects(&self, outcome: &Value) -> impl Iterator<Item = Item> {
        let [tool, .., author, turn, _] = &self.fields;
        self.effects.iter().map(move |(step, effect)| {
            let fields = effect.items().iter().chain([tool, author, turn, outcome]).cloned();
            item(History::Effects, self.entry, *step, Value::Record(fields.collect()))
        })
    }
}

pub fn item(history: History, entry: Entry, step: usize, value: Value) -> Item {
    let step = (step as u64).min((1 << STEP_BITS) - 1);
    Item { history: history as usize, position: entry << STEP_BITS | step, value }
}

pub fn entry_at(position: u64) -> Entry {
    position >> STEP_BITS
}

pub fn words(words: &[String]) -> Value {
    words.iter().map(String::as_str).collect()
}

pub fn name_of(author: Author) -> &'static str {
    match author {
        Author::Agent => "agent",
        Author::Subagent => "subagent",
        Author::Human => "human",
        Author::Tool | Author::Harness => "client",
    }
}

pub fn outcome(status: Status) -> &'static str {
    match status {
        Status::Succeeded => "succeeded",
        Status::Failed(_) => "failed",
        Status::Running => "pending",
        Status::Unstated | Status::Interrupted | Status::NotRun => "unknown",
    }
}

fn effect(effect: &Effect) -> Value {
    Value::record([
        effect.action.name().into(),
        effect.zone.name().into(),
        effect.target.as_str().into(),
        effect.is_reversible().into(),
    ])
}

/// Some tools take free text, such as a patch, in place of an object.
fn arguments(call: &Call) -> Value {
    match call.arguments.trim() {
        // Nothing else tells what such a call did, so reading them must fail.
        "" if call.request == Request::Unknown => Value::json(String::new()),
        "" | "null" => Value::map([]),
        object if object.starts_with('{') => Value::json(object.into()),
        text => {
            let input = serde_json::from_str(text).unwrap_or_else(|_| json!(text));
            Value::json(json!({"input": input}).to_string())
        }
    }
}
