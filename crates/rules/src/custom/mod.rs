//! The policy's own rules.

mod examples;
mod findings;
mod matchers;
mod rulebook;
mod values;
mod verified;
mod vocabulary;
mod watch;

use std::collections::BTreeSet;

use vouchsafe_core::policy::{InForce, OwnRule};
use vouchsafe_core::run::{Author, Call, Place};
use vouchsafe_expression::{Fault, Mistake, Program};
use vouchsafe_shell::{Site, Step};

use crate::checks::Named;
use crate::kinds::Kinds;
use crate::record::{Moment, Sighting};
pub use examples::Trial;
use rulebook::Rulebook;
use values::Proposal;
pub(crate) use watch::Custom;

/// The rule's condition, which is compiled once however many runs it judges.
pub fn program(rule: &OwnRule) -> Result<&Program, Mistake> {
    let compiled = rule.when.compiled(|source| Program::compile(source, &vocabulary::VOCABULARY));
    compiled.ok_or_else(Mistake::default)?.as_ref().map_err(Mistake::clone)
}

pub fn ids(policy: &InForce) -> Vec<String> {
    let ids = policy.layers().flat_map(|layer| layer.policy.conduct.custom.keys());
    ids.cloned().collect::<BTreeSet<_>>().into_iter().collect()
}

/// The rules that `call` would break as the first of a run, or that could not judge it.
pub fn against<'a>(
    policy: &'a InForce,
    call: &Call,
    steps: &[Step],
    site: &Site,
) -> Vec<(&'a OwnRule, Option<Fault>)> {
    let mut rulebook = Rulebook::new(policy);
    if rulebook.is_empty() {
        return Vec::new();
    }
    let sighting = Sighting { at: Moment::default(), place: Place::default(), text: "".into() };
    let named = Named::new(policy.checks().filter(|_| rulebook.wants_verified));
    let verified = &verified::before_each(Kinds::NONE, (&sighting, steps), site, &named);
    let call =
        rulebook.describe(&Proposal { call, steps, author: Author::Agent, turn: 1, verified });
    rulebook.note_call(&call, false, "pending");
    let answers = rulebook.judge(&call).into_iter().filter(|it| it.unapproved != Ok(None));
    answers.map(|answer| (answer.rule, answer.unapproved.err())).collect()
}
