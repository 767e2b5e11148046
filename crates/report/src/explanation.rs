//! What `explain` found: the decision, then each step with its effects.

use anstyle::Style;
use serde_json::{Value, json};
use vouchsafe_core::Quote;
use vouchsafe_core::effect::{Decision, Effect};
use vouchsafe_core::policy::Objection;

use crate::palette::{BAD, DOUBTFUL, FAINT, GOOD, STRONG};

pub struct Explained<'a> {
    pub command: String,
    pub effects: Vec<(&'a Effect, Option<Ground<'a>>)>,
}

/// An objection, with the id of its rule, which may be one of the policy's own.
pub type Ground<'a> = (Objection<'a>, &'a str);

pub fn text(steps: &[Explained]) -> String {
    let (decision, reason) = conclusion(steps);
    let style = decision_style(decision);
    let mut text = format!("{style}{decision}{style:#}: {reason}\n");
    for step in steps {
        let command = if step.command.is_empty() { "the shell" } else { &step.command };
        text += &format!("\n  {STRONG}{}{STRONG:#}\n", Quote::new(command));
        for (effect, objection) in &step.effects {
            let place = match effect.zone {
                _ if effect.is_opaque() => "what it does inside is not known".into(),
                zone if effect.is_reversible() => zone.to_string(),
                zone => format!("{zone}, cannot be undone"),
            };
            text += &format!(
                "    {:<10} {} {FAINT}({place}){FAINT:#}\n",
                effect.action,
                Quote::new(&effect.target)
            );
            if let Some((objection, rule)) = objection {
                let style = decision_style(objection.decision);
                text += &format!(
                    "    {:<10} {style}{}{style:#}: {} [{rule}]\n",
                    "",
                    objection.decision,
                    reason_of(objection),
                );
            }
        }
    }
    text
}

pub fn json(steps: &[Explained]) -> String {
    let (decision, reason) = conclusion(steps);
    let effects = steps.iter().flat_map(|step| {
        step.effects.iter().map(|(effect, ground)| {
            let (objection, rule) =
                ground.as_ref().map(|(objection, rule)| (objection, rule)).unzip();
            json!({
                "command": Quote::line(&step.command),
                "action": effect.action,
                "target": Quote::line(&effect.target),
                "zone": effect.zone,
                "reversible": effect.is_reversible(),
                "decision": objection.map_or(Decision::Allow, |objection| objection.decision),
                "rule": rule,
                "reason": objection.map(reason_of),
            })
        })
    });
    format!(
        "{:#}\n",
        json!({"decision": decision, "reason": reason, "effects": effects.collect::<Value>()})
    )
}

fn conclusion(steps: &[Explained]) -> (Decision, String) {
    let objections = steps
        .iter()
        .flat_map(|step| &step.effects)
        .filter_map(|(_, ground)| Some(&ground.as_ref()?.0));
    match objections.rev().max_by_key(|objection| objection.decision) {
        Some(objection) => (objection.decision, format!("this command {}", reason_of(objection))),
        None => (Decision::Allow, "the policy has nothing against this command".into()),
    }
}

fn reason_of(objection: &Objection) -> String {
    let note = objection.note.map(|note| format!(" ({})", Quote::line(note)));
    format!("{}{}", objection.reason, note.unwrap_or_default())
}

fn decision_style(decision: Decision) -> Style {
    match decision {
        Decision::Allow => GOOD,
        Decision::Ask => DOUBTFUL,
        Decision::Deny => BAD,
    }
}
