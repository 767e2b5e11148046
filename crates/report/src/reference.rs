//! The reference pages of the rules, in Markdown.

use jiff::civil::Date;
use vouchsafe_core::gate::{self, Fact};
use vouchsafe_core::rule::{BlindSpot, Notes, Rule, title_of};
use vouchsafe_policy::{Pack, Reference, resolve};

use crate::wording::capitalised;

const WIDTH: usize = 100;
const INTRODUCTION: &str = "\
# Rules

The `default` pack fails a run on a critical or high finding. A [policy](policy.md) can change any
rule's severity, or waive a finding. The strict packs also fail on the rules marked as unjudged.
`ASI` numbers refer to the OWASP Top 10 for Agentic Applications, and `AML` numbers to MITRE ATLAS. A
finding shows such a technique or opens the way to it; it does not show that anyone meant harm.

Each rule has a page with an example. `vouchsafe explain RULE` prints its text.

| Rule | Severity | Axis | Finds |
|---|---|---|---|
";

pub fn index() -> String {
    let rows = Rule::ALL.iter().map(|rule| {
        let definition = rule.definition();
        let unjudged = if rule.blind_spot().is_some() { ", unjudged" } else { "" };
        let entries = definition.owasp.iter().chain(&definition.atlas);
        let entries: String = entries.map(|id| format!(", {id}")).collect();
        let (id, severity, axis) = (definition.id, definition.severity, definition.axis);
        let link = format!("[`{id}`](rules/{id}.md)");
        format!("| {link} | {severity}{unjudged} | {axis}{entries} | {} |\n", definition.summary)
    });
    INTRODUCTION.to_owned() + &rows.collect::<String>()
}

/// `example` is Markdown.
pub fn page(rule: Rule, example: Option<&str>) -> String {
    let (definition, notes) = (rule.definition(), rule.notes());
    let mut page = format!("# {}\n\n{}\n\n", definition.id, wrapped(definition.summary));
    page += &format!("- Severity: {}\n- Axis: {}\n", definition.severity, definition.axis);
    let command = if rule.is_about_files() { "scan" } else { "check" };
    page += &format!("- Reported by: `vouchsafe {command}`\n");
    page += &format!("- Verdict on one such finding: {}\n", verdicts(rule));
    for (catalogue, id) in [("OWASP Agentic", definition.owasp), ("MITRE ATLAS", definition.atlas)]
    {
        page.extend(id.and_then(|id| Some(format!("- {catalogue}: {id} {}\n", title_of(id)?))));
    }
    let remedy = format!("{}. {}", capitalised(definition.help), notes.remedy);
    let sections = [
        ("What it finds", wrapped(notes.finds)),
        ("Why it matters", wrapped(notes.why)),
        ("What it does not flag", wrapped(notes.spares)),
        ("What to do", wrapped(&remedy)),
        ("In the policy", tuning(rule, &notes)),
    ];
    for (title, text) in sections.into_iter().chain(example.map(|it| ("Example", it.into()))) {
        page += &format!("\n## {title}\n\n{}\n", text.trim_end());
    }
    let more = Some(notes.more).filter(|name| !name.is_empty()).into_iter();
    let pages = more.chain(["rules.md"]).map(|name| match example {
        Some(_) => format!("[{name}](../{name})"),
        None => format!("docs/{name}"),
    });
    page + &format!("\nSee also {}.\n", Vec::from_iter(pages).join(" and "))
}

/// What each pack's own gate makes of the finding.
fn verdicts(rule: Rule) -> String {
    let under = |pack: Pack| {
        let no_files = &|_: &_| Err(std::io::ErrorKind::NotFound.into());
        let gate = resolve(&Reference::Pack(pack), no_files).ok()?.gate;
        let rules_run = Vec::from_iter(gate.require.iter().cloned());
        let ruling = gate::decide(&[&gate], &[Fact::new(rule, "", 1)], &rules_run, Date::ZERO);
        Some((ruling.verdict, format!("`{}`", pack.name)))
    };
    let packs: Vec<_> = Pack::ALL.into_iter().filter_map(under).collect();
    let groups = packs.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
        let names = Vec::from_iter(alike.iter().map(|(_, name)| name.as_str())).join(" and ");
        let names = match alike {
            _ if alike.len() == packs.len() => "every pack".into(),
            [(_, first), _, _, ..] if alike.last() == packs.last() => {
                format!("{first} and stricter packs")
            }
            _ => names.replacen(" and ", ", ", alike.len().saturating_sub(2)),
        };
        Some(format!("{} under {names}", alike.first()?.0))
    });
    Vec::from_iter(groups).join("; ")
}

fn tuning(rule: Rule, notes: &Notes) -> String {
    let id = rule.id();
    let general = match rule.blind_spot() {
        _ if rule == Rule::Own => return wrapped(notes.tune),
        Some(BlindSpot::Blocking) => {
            let text = "No waiver or severity lets it pass. With `unjudged = \"fail\"` it fails.";
            return wrapped(&format!("{} {text}", notes.tune));
        }
        Some(BlindSpot::Minor) => {
            "It counts as unjudged, so `unjudged` can make it `incomplete` or `fail`."
        }
        None if rule.is_about_files() => {
            "`vouchsafe:allow` in the file, or the baseline, sets one finding aside, and \
             `secrets.exclude` leaves out a path."
        }
        None => "",
    };
    let lead = "A policy can change its severity, or waive it for a time:";
    let other = if rule.definition().severity.name() == "high" { "medium" } else { "high" };
    format!(
        "{}\n\n```toml\n[severity]\n{id} = \"{other}\"\n\n[[waivers]]\nrule = \"{id}\"\n\
         reason = \"why this is acceptable\"\nexpires = 2027-03-31\n```",
        wrapped(&format!("{} {general} {lead}", notes.tune))
    )
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}
