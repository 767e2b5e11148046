//! A policy's settings in words.

use std::fmt::Display;

use jiff::civil::Date;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::OwnDefinition;
use vouchsafe_core::gate::Waiver;
use vouchsafe_core::policy::{DeclaredTool, EffectRule, NamedCheck, OwnRule, Policy};

use crate::palette::FAINT;
use crate::wording::count;

/// One line a setting, under the key that sets it.
pub fn settings(Policy { conduct, gate, scan }: &Policy, today: Date) -> String {
    let limits = gate.limits.iter().rev().map(|(severity, limit)| format!("{severity} {limit}"));
    let limits = if gate.limits.is_empty() { "none".into() } else { joined(limits, ", ") };
    let mut rows = vec![
        ("limits", limits),
        ("minimum_score", gate.minimum_score.to_string()),
        ("unjudged", gate.unjudged.to_string()),
    ];
    rows.extend(gate.severity.iter().map(|(rule, to)| ("severity", format!("{rule} is {to}"))));
    rows.extend(gate.require.iter().map(|rule| ("require", rule.clone())));
    rows.extend(conduct.protect.iter().map(|path| ("protect", path.clone())));
    rows.extend(conduct.effects.iter().map(|rule| (rule.decision.name(), describe_rule(rule))));
    rows.extend(
        conduct
            .checks
            .iter()
            .map(|(name, check)| ("checks", format!("{name}: {}", describe_check(check)))),
    );
    let tools = conduct.tools.iter().map(|(name, tool)| describe_tool(name, tool));
    rows.extend(tools.map(|tool| ("tools", tool)));
    rows.extend(conduct.custom.values().flat_map(own_rule).map(|line| ("custom", line)));
    let terms = scan.private_terms.len();
    let secrets = (conduct
        .patterns
        .iter()
        .map(|(name, pattern)| format!("{name} matches `{pattern}`")))
    .chain(
        conduct.issuers.iter().map(|(kind, to)| format!("{kind} may go to {}", joined(to, ", "))),
    )
    .chain((terms > 0).then(|| format!("{}, not shown", count(terms, "private term"))))
    .chain(scan.exclude.iter().map(|glob| format!("exclude {glob}")))
    .chain(scan.max_file_mib.map(|limit| format!("files up to {limit} MiB")))
    .chain(gate.forbid.iter().map(|excuse| format!("forbid {excuse}")));
    rows.extend(secrets.map(|setting| ("secrets", setting)));
    rows.extend(gate.waivers.iter().map(|waiver| ("waivers", describe_waiver(waiver, today))));

    let mut previous = "";
    let line = |(key, value): (&'static str, String)| {
        let key = if std::mem::replace(&mut previous, key) == key { "" } else { key };
        format!("  {FAINT}{key:<13}{FAINT:#}  {}\n", Quote::line(&value))
    };
    rows.into_iter().map(line).collect()
}

pub fn describe_rule(rule: &EffectRule) -> String {
    let mut text = joined(&rule.actions, " or ");
    if text.is_empty() {
        text += "any effect";
    }
    if !rule.targets.is_empty() {
        text += &format!(" on `{}`", rule.targets.join("` or `"));
    }
    if !rule.zones.is_empty() {
        text += &format!(" in {}", joined(&rule.zones, " or "));
    }
    text.extend(rule.command.iter().map(|command| format!(" by `{command}`")));
    text.extend(rule.reason.iter().map(|reason| format!(" ({reason})")));
    text
}

fn own_rule(OwnRule { definition, when, examples }: &OwnRule) -> Vec<String> {
    let OwnDefinition { id, severity, axis, summary, help } = &**definition;
    let mut lines = vec![format!("{id} ({severity}, {axis}): {summary}")];
    let keys = std::iter::once("when").chain(std::iter::repeat(""));
    // A secret can span lines, so the whole is redacted before it is split.
    let when = vouchsafe_secrets::redact(when.source());
    lines.extend(keys.zip(when.lines()).map(|(key, line)| format!("  {key:<9} {}", line.trim())));
    lines.push(format!("  help      {help}"));
    lines.extend(examples.iter().map(|example| {
        format!("  {:<9} {}", if example.must_match { "matches" } else { "passes" }, example.label)
    }));
    lines
}

pub fn describe_tool(name: &str, tool: &DeclaredTool) -> String {
    let parts = [
        tool.action.map(|action| action.to_string()),
        tool.zone.map(|zone| format!("in {zone}")),
        tool.target.as_ref().map(|argument| format!("on its `{argument}`")),
        tool.command.as_ref().map(|argument| format!("runs its `{argument}`")),
        tool.is_trusted.then(|| "trusted".into()),
    ];
    match joined(parts.into_iter().flatten(), ", ") {
        nothing if nothing.is_empty() => format!("`{name}` (not trusted)"),
        said => format!("`{name}` ({said})"),
    }
}

pub fn describe_check(check: &NamedCheck) -> String {
    format!("`{}` proves {}", check.command, joined(&check.proves, ", "))
}

pub fn describe_waiver(waiver: &Waiver, today: Date) -> String {
    let mut text = waiver.rule.clone();
    text.extend(waiver.source.iter().map(|source| format!(" in `{source}`")));
    text.extend(waiver.line.iter().map(|line| format!(" at line {line}")));
    let term = if waiver.expires < today { "expired after" } else { "until" };
    format!("{text}, {term} {} ({})", waiver.expires, waiver.reason)
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
