//! The rules in force, and what each remembers of the run. It judges a call before its result.

use foldhash::HashMap;
use vouchsafe_core::policy::{InForce, OwnRule};
use vouchsafe_expression::{Entry, Fault, Item, Match, Memory, Program, Value};

use super::values::{Described, Proposal};
use super::vocabulary::History;

/// What each rule may spend on an event, and on each of its bytes.
const STEPS_PER_EVENT: usize = 2000;
const STEPS_PER_BYTE: usize = 4;
/// A prompt can be read again for each call, up to this length.
const FREE_PROMPT_BYTES: usize = 32 << 10;
/// The rules of a policy that look back have equal shares of this many remembered values.
const MAX_REMEMBERED: usize = 1 << 20;

pub struct Rulebook<'a> {
    rules: Vec<Running<'a>>,
    prompt: Value,
    entries: Entry,
    pub wants_verified: bool,
    wants_arguments: bool,
}

struct Running<'a> {
    rule: &'a OwnRule,
    /// Loading refuses a rule that does not compile, but a policy can be made by other means.
    compiled: Result<(&'a Program, Memory), Fault>,
}

/// What a rule says of a call that it does not simply pass.
#[derive(Clone)]
pub struct Answer<'a> {
    /// Which of the rules in force it is, since two policies can use one id.
    pub index: usize,
    pub rule: &'a OwnRule,
    pub unapproved: Result<Option<Match>, Fault>,
    pub approved: Result<Option<Match>, Fault>,
}

impl<'a> Rulebook<'a> {
    /// Each policy's rules run apart from the other's, so that none can replace or starve another.
    pub fn new(policy: &'a InForce) -> Self {
        let mut rules: Vec<Running> = Vec::new();
        for layer in policy.layers() {
            let own = layer.policy.conduct.custom.values();
            let looks_back = |rule: &&OwnRule| super::program(rule).is_ok_and(Program::has_queries);
            let share = MAX_REMEMBERED / own.clone().filter(looks_back).count().max(1);
            let earlier: HashMap<&str, &OwnRule> =
                rules.iter().map(|it| (it.rule.definition.id.as_str(), it.rule)).collect();
            let is_new = |rule: &&OwnRule| earlier.get(rule.definition.id.as_str()) != Some(rule);
            rules.extend(own.filter(is_new).map(|rule| {
                let compiled = super::program(rule).map(|it| (it, Memory::new(it, share)));
                Running { rule, compiled: compiled.map_err(|it| Fault::Undefined(it.message)) }
            }));
        }
        let reads = |field| programs(&rules).any(|program| program.reads(field));
        let (wants_verified, wants_arguments) = (reads("verified"), reads("args"));
        Self { rules, prompt: "".into(), entries: 0, wants_verified, wants_arguments }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn looks_back(&self) -> bool {
        programs(&self.rules).any(Program::has_queries)
    }

    pub fn recalls(&self, history: History) -> bool {
        programs(&self.rules).any(|program| program.recalls(history as usize))
    }

    pub fn next_entry(&mut self) -> Entry {
        self.entries += 1;
        self.entries
    }

    pub fn set_prompt(&mut self, prompt: Value) {
        self.prompt = prompt;
    }

    pub fn describe(&mut self, proposal: &Proposal) -> Described {
        Described::new(self.next_entry(), proposal, self.wants_arguments)
    }

    /// The call must have been noted, for what rules ask under `run`.
    pub fn judge(&mut self, call: &Described) -> Vec<Answer<'a>> {
        let variables = |is_approved| [call.value(is_approved, &[]), self.prompt.clone()];
        let without_approval = variables(false);
        let prompt_bytes = self.prompt.as_text().map_or(0, str::len).min(FREE_PROMPT_BYTES);
        let mut answers = Vec::new();
        for (index, Running { rule, compiled }) in self.rules.iter_mut().enumerate() {
            let (unapproved, approved) = match compiled {
                Err(fault) => (Err(fault.clone()), Err(fault.clone())),
                Ok((program, memory)) => {
                    memory.earn(allowance(call.bytes) + prompt_bytes);
                    let answer = program.evaluate(&without_approval, call.entry, memory);
                    // An approval comes later, when the history may have moved on.
                    match program.reads("approved") {
                        true => (answer, program.evaluate(&variables(true), call.entry, memory)),
                        false => (answer.clone(), answer),
                    }
                }
            };
            if unapproved != Ok(None) || approved != Ok(None) {
                answers.push(Answer { index, rule, unapproved, approved });
            }
        }
        answers
    }

    /// Adds a call and its effects to the history, or changes them. Says whether a rule cares.
    pub fn note_call(&mut self, call: &Described, is_approved: bool, outcome: &str) -> bool {
        if !self.looks_back() {
            return false;
        }
        let outcome = [outcome.into()];
        let mut items = Vec::new();
        for history in [History::Calls, History::Approvals] {
            if self.recalls(history) && (history == History::Calls || is_approved) {
                items.push(call.item(history, is_approved, &outcome));
            }
        }
        if self.recalls(History::Effects) {
            items.extend(call.effects(&outcome[0]));
        }
        self.note(call.entry, &items, call.bytes)
    }

    pub fn note(&mut self, entry: Entry, items: &[Item], bytes: usize) -> bool {
        self.memories().fold(false, |is_kept, memory| {
            memory.earn(allowance(bytes));
            memory.note(entry, items) | is_kept
        })
    }

    pub fn settle(&mut self, entry: Entry) {
        self.memories().for_each(|memory| memory.settle(entry));
    }

    pub fn lose(&mut self, cause: &str) {
        self.memories().for_each(|memory| memory.lose(cause));
    }

    fn memories(&mut self) -> impl Iterator<Item = &mut Memory> {
        let compiled = self.rules.iter_mut().filter_map(|rule| rule.compiled.as_mut().ok());
        compiled.filter(|(program, _)| program.has_queries()).map(|(_, memory)| memory)
    }
}

fn programs<'a>(rules: &'a [Running]) -> impl Iterator<Item = &'a Program> {
    rules.iter().filter_map(|rule| rule.compiled.as_ref().ok().map(|(program, _)| *program))
}

fn allowance(bytes: usize) -> usize {
    STEPS_PER_EVENT + bytes.saturating_mul(STEPS_PER_BYTE)
}
