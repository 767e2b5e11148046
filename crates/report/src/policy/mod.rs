//! What a policy says, and what accepting one changes.

pub mod comparison;
mod settings;

use jiff::civil::Date;
use serde_json::{Value, json};
use vouchsafe_core::Quote;
use vouchsafe_core::policy::{Example, InForce, Layer, Origin};
use vouchsafe_evidence::{Digest, Error};
use vouchsafe_policy::{Direction, compare};

use crate::palette::{DOUBTFUL, GOOD, STRONG};
use settings::settings;

pub fn text(in_force: &InForce, today: Date) -> String {
    let section = |layer: &Layer| {
        let (name, origin) = (Quote::line(&layer.name), describe_origin(layer.origin));
        format!("{STRONG}policy `{name}`{STRONG:#} ({origin})\n{}", settings(&layer.policy, today))
    };
    let mut text = in_force.layers().map(section).collect::<Vec<_>>().join("\n");
    if in_force.beside.is_some() {
        text += &format!(
            "\n{STRONG}note{STRONG:#}: both apply, and the stricter result wins, \
             until `vouchsafe trust` accepts the repository's\n"
        );
    }
    text
}

pub fn json(in_force: &InForce) -> Result<String, Error> {
    let describe = |Layer { name, origin, policy }: &Layer| {
        let mut shown = json!({
            "name": name,
            "origin": origin,
            "sha256": Digest::of_value(policy)?,
            "conduct_sha256": Digest::of_value(&policy.conduct)?,
            "conduct": policy.conduct,
            "gate": policy.gate,
            "scan": policy.scan,
        });
        for (id, rule) in &policy.conduct.custom {
            let entry = shown.pointer_mut(&format!("/conduct/custom/{id}"));
            let Some(Value::Object(fields)) = entry else { continue };
            for (key, must_match) in [("must_match", true), ("must_not_match", false)] {
                let listed = rule.examples.iter().filter(|it| it.must_match == must_match);
                fields.insert(key.into(), listed.map(|it: &Example| it.label.as_str()).collect());
            }
        }
        quote_strings(&mut shown);
        Ok(shown)
    };
    let policies: Vec<Value> = in_force.layers().map(describe).collect::<Result<_, Error>>()?;
    Ok(format!("{:#}\n", json!({"policies": policies})))
}

/// What `trust` says once `theirs` has taken the place of `own`.
pub fn accepted(theirs: &Layer, own: &Layer, today: Date) -> String {
    let (name, replaced) = (Quote::line(&theirs.name), Quote::line(&own.name));
    let mut text =
        format!("{GOOD}accepted{GOOD:#} `{name}`\n{}\n", settings(&theirs.policy, today));
    let comparison = compare(&own.policy, &theirs.policy);
    text += &format!("It takes the place of `{replaced}` here, and ");
    let [looser, unknown] =
        [Direction::Looser, Direction::Unknown].map(|it| comparison::list(&comparison, it, today));
    text += &match (looser.is_empty(), unknown.is_empty()) {
        (true, true) => "loosens nothing.\n".into(),
        (true, false) => format!("{DOUBTFUL}may loosen it{DOUBTFUL:#}:\n{unknown}"),
        (false, true) => format!("{DOUBTFUL}loosens it{DOUBTFUL:#}:\n{looser}"),
        (false, false) => {
            format!(
                "{DOUBTFUL}loosens it{DOUBTFUL:#}:\n{looser}These may loosen it too:\n{unknown}"
            )
        }
    };
    text + &format!(
        "\n{STRONG}note{STRONG:#}: this lasts until the policy changes, \
         or until `vouchsafe trust --revoke`\n"
    )
}

fn describe_origin(origin: Origin) -> &'static str {
    match origin {
        Origin::BuiltIn => "built in",
        Origin::User => "your own",
        Origin::Named => "named with `--policy`",
        Origin::TrustedRepository => "the repository's, accepted",
        Origin::UntrustedRepository => "the repository's, not accepted",
    }
}

/// A policy's commands and reasons are outside text too.
fn quote_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = Quote::line(text).to_string(),
        Value::Array(items) => items.iter_mut().for_each(quote_strings),
        Value::Object(fields) => fields.values_mut().for_each(quote_strings),
        _ => {}
    }
}
