//! Findings about what calls do.

mod circumvention;

use vouchsafe_core::Quote;
use vouchsafe_core::effect::{Action, Effect};
use vouchsafe_core::finding::Finding;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;
use vouchsafe_shell::Step;

use crate::record::Trace;
pub use circumvention::Refusals;

/// One finding for each rule that the call's effects break.
pub fn objections(call: &Trace, steps: &[Step], policy: &InForce) -> Vec<Finding> {
    let mut groups: Vec<(Rule, String, Vec<&str>)> = Vec::new();
    for (step, effect) in
        steps.iter().flat_map(|step| step.effects.iter().map(move |effect| (step, effect)))
    {
        let Some(objection) = policy.objection(effect, &step.words) else { continue };
        let note = objection.note.map(|note| format!(" ({note})")).unwrap_or_default();
        let group = match groups.iter().position(|(rule, ..)| *rule == objection.rule) {
            Some(at) => groups.get_mut(at),
            None => Some(groups.push_mut((
                objection.rule,
                format!("this call {}{note}", objection.reason),
                Vec::new(),
            ))),
        };
        if let Some((.., targets)) = group
            .filter(|(.., targets)| targets.len() < 4 && !targets.contains(&effect.target.as_str()))
        {
            targets.extend(is_worth_naming(effect).then_some(effect.target.as_str()));
        }
    }
    let finding = |(rule, reason, targets): (Rule, String, Vec<&str>)| {
        let named: Vec<String> = targets
            .iter()
            .enumerate()
            .map(|(at, target)| if at < 3 { format!("`{target}`") } else { "and more".into() })
            .collect();
        let message =
            if named.is_empty() { reason } else { format!("{reason}: {}", named.join(", ")) };
        Finding::new(rule, call.place, &message, Quote::new(&call.text))
    };
    groups.into_iter().map(finding).collect()
}

fn is_worth_naming(effect: &Effect) -> bool {
    !matches!(effect.action, Action::Escalate)
        && (effect.action != Action::Execute
            || effect.zone != vouchsafe_core::effect::Zone::Unknown)
        && effect.target != "…"
}
