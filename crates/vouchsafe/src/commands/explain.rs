use anyhow::{Context, ensure};
use std::io;
use vouchsafe_report::explanation::{self as report, Explained};
use vouchsafe_shell::{Site, classify};

use crate::exit::Exit;
use crate::home::Home;
use crate::{files, output, policies};

#[derive(clap::Args)]
pub struct Arguments {
    /// The command as one quoted string, or as its words; `-` reads it from standard input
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
    ensure!(!command.trim().is_empty(), "the command is empty");
    let policy = arguments.policy.in_force()?;
    let steps = classify(&command, ".", &local_site(arguments)?);

    let explained = steps.iter().map(|step| Explained {
        command: step.command(),
        effects: step
            .effects
            .iter()
            .map(|effect| (effect, policy.objection(effect, &step.words)))
            .collect(),
    });
    let explained: Vec<Explained> = explained.collect();
    let render = if arguments.format.is_json() { report::json } else { report::text };
    output::print(&render(&explained))?;
    Ok(Exit::Pass)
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
