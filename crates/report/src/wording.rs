//! Phrases and rows that several reports share.

use anstyle::Style;
use serde::Serialize;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::{Ruling, Verdict, Waiver};
use vouchsafe_core::policy::{InForce, Layer, Origin};

use crate::document::Tone;
use crate::palette::{BAD, DOUBTFUL, GOOD, STRONG};

/// "1 call", "2 calls".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number if noun.ends_with("sh") => format!("{number} {noun}es"),
        number => format!("{number} {noun}s"),
    }
}

/// The first `most` of `items`, and how many more there are.
pub fn first_few(items: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let more = items.len().saturating_sub(most);
    items.take(most).chain((more > 0).then(|| format!("and {more} more"))).collect()
}

pub fn row(label: &str, text: &str) -> String {
    format!("  {STRONG}{label:<8}{STRONG:#} {text}\n")
}

pub fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => STRONG,
        Tone::Good => GOOD,
        Tone::Doubtful => DOUBTFUL,
        Tone::Bad => BAD,
    }
}

pub fn verdict_style(verdict: Verdict) -> Style {
    style_of(verdict.into())
}

/// A report's last line.
pub fn conclusion(verdict: Verdict, parts: &[String], policy: &InForce) -> String {
    let style = verdict_style(verdict);
    format!("{style}{verdict}{style:#}: {}\n", summary(parts, policy))
}

/// What follows the verdict.
pub fn summary(parts: &[String], policy: &InForce) -> String {
    let policies: Vec<String> = policy.layers().map(policy_name).collect();
    let parts = if parts.is_empty() { "nothing needs a look".into() } else { parts.join(", ") };
    format!("{parts}, under {}", policies.join(" and "))
}

/// A gate's reasons can name a policy's rules, which are outside text.
pub fn reasons(ruling: &Ruling) -> Vec<String> {
    ruling.reasons.iter().map(|reason| Quote::line(reason).to_string()).collect()
}

/// For one of our own phrases that starts a line.
pub fn capitalised(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The parts of a phrase, each with whether it stands between backticks.
pub fn spans(phrase: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_paired = phrase.matches('`').count().is_multiple_of(2) && !phrase.contains("``");
    let parts = phrase.split(move |character| is_paired && character == '`');
    parts.zip([false, true].into_iter().cycle())
}

fn policy_name(layer: &Layer) -> String {
    let name = Quote::line(&layer.name);
    match layer.origin {
        Origin::BuiltIn => format!("the {name} policy"),
        Origin::UntrustedRepository => {
            format!("`{name}`, which can only tighten until you run `vouchsafe trust`")
        }
        _ => format!("the policy `{name}`"),
    }
}

/// A policy in force, as reports for programs name it.
#[derive(Serialize)]
pub struct PolicyName {
    name: Quote,
    origin: Origin,
}

pub fn policy_names(policy: &InForce) -> Vec<PolicyName> {
    policy
        .layers()
        .map(|layer| PolicyName { name: Quote::line(&layer.name), origin: layer.origin })
        .collect()
}

/// A waiver that has expired, as reports for programs give it.
#[derive(Serialize)]
pub struct Expired {
    expires: jiff::civil::Date,
    reason: Quote,
}

impl From<&Waiver> for Expired {
    fn from(waiver: &Waiver) -> Self {
        Self { expires: waiver.expires, reason: Quote::line(&waiver.reason) }
    }
}
