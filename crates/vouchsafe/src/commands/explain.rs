use anyhow::{Context, ensure};
use std::io;
use vouchsafe_core::effect::Decision;
use vouchsafe_core::finding::{OwnDefinition, Severity};
use vouchsafe_core::policy::{InForce, Objection, OwnRule};
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Call, Request};
use vouchsafe_report::explanation::{self as report, Explained, Ground};
use vouchsafe_report::reference;
use vouchsafe_rules::custom;
use vouchsafe_shell::{Site, Step, classify};

use crate::exit::Exit;
use crate::home::Home;
use crate::{files, output, policies};

#[derive(clap::Args)]
pub struct Arguments {
    /// The command as one quoted string, or as its words; `-` reads it from standard input. Or a
    /// rule's id, such as `claim.stale`
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
    #[command(flatten)]
    policy: policies::Choice,
    #[command(flatten)]
    format: output::TextOrJson,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let command = match arguments.command.as_slice() {
        [dash] if dash == "-" => {
            let bytes = files::read_decoded(io::stdin().lock(), 4 * files::MEBIBYTE);
            String::from_utf8_lossy(&bytes.context("cannot read the command")?).into_owned()
        }
        [text] => text.clone(),
        words => shlex::try_join(words.iter().map(String::as_str))?,
    };
    if let Some(rule) = Rule::from_id(&command).filter(|_| !arguments.format.is_json()) {
        return output::print(&reference::page(rule, None)).map(|()| Exit::Pass);
    }
    ensure!(!command.trim().is_empty(), "the command is empty");
    let policy = arguments.policy.in_force()?;
    let site = local_site(arguments)?;
    let steps = classify(&command, ".", &site);
    let breaches = own_breaches(&policy, &command, &steps, &site);

    let explained = steps.iter().map(|step| Explained {
        command: step.command(),
        effects: step
            .effects
            .iter()
            .map(|effect| (effect, policy.objection(effect, &step.words).map(with_id)))
            .collect(),
    });
    let mut explained: Vec<Explained> = explained.collect();
    for Breach { id, step, decision, note } in &breaches {
        let Some(Explained { effects, .. }) = explained.get_mut(*step) else { continue };
        let reason = "meets one of the policy's own rules";
        let objection =
            Objection { decision: *decision, rule: Rule::Own, reason, note: Some(note) };
        match effects.first_mut() {
            Some((_, vacant @ None)) => *vacant = Some((objection, id)),
            Some(&mut (effect, _)) => effects.push((effect, Some((objection, id)))),
            None => {}
        }
    }
    let render = if arguments.format.is_json() { report::json } else { report::text };
    output::print(&render(&explained))?;
    Ok(Exit::Pass)
}

fn with_id(objection: Objection) -> Ground {
    let id = objection.rule.id();
    (objection, id)
}

/// A rule of the policy's own that the command breaks, if it is the first call of a run.
struct Breach {
    id: String,
    /// The first step with which it does.
    step: usize,
    decision: Decision,
    note: String,
}

fn own_breaches(policy: &InForce, command: &str, steps: &[Step], site: &Site) -> Vec<Breach> {
    const MAX_SEARCHED_STEPS: usize = 16;
    let request = Request::Shell { command: command.into(), directory: None };
    let arguments = serde_json::json!({"command": command}).to_string();
    let call = Call { arguments, ..Call::new("", "Bash", request) };
    let against = |steps| custom::against(policy, &call, steps, site);
    let openings = (1..steps.len().min(MAX_SEARCHED_STEPS)).filter_map(|end| steps.get(..end));
    let openings: Vec<_> = openings.map(against).collect();
    let breach = |found: (&OwnRule, Option<_>)| {
        let (rule, fault) = &found;
        let OwnDefinition { id, summary, .. } = &*rule.definition;
        let holders = policy.layers().filter(|it| it.policy.conduct.custom.get(id) == Some(rule));
        let severity = holders.map(|layer| rule.severity_under(&layer.policy.gate)).max();
        let is_grave = fault.is_none() && severity >= Some(Severity::High);
        Breach {
            id: id.clone(),
            step: openings
                .iter()
                .position(|so_far| so_far.contains(&found))
                .unwrap_or(steps.len().saturating_sub(1)),
            decision: if is_grave { Decision::Deny } else { Decision::Ask },
            note: match fault {
                Some(fault) => format!("{id} cannot judge it: {fault}"),
                None => format!("{id}: {summary}"),
            },
        }
    };
    against(steps).into_iter().map(breach).collect()
}

fn local_site(arguments: &Arguments) -> anyhow::Result<Site> {
    let workspace =
        std::path::absolute(&arguments.policy.workspace).context("cannot locate the workspace")?;
    let own = Home::locate()?;
    let mut site = Site::new(&workspace.to_string_lossy());
    if let Ok(home) = etcetera::home_dir() {
        site = site.with_home(&home.to_string_lossy());
    }
    Ok(site.guarding(&own.config.to_string_lossy()).guarding(&own.data.to_string_lossy()))
}
