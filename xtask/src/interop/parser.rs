//! The shell parser agrees with `bash -n`, which parses a command and runs nothing.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Tally;
use crate::process::{self, Run};
use crate::product::{Explanation, Product};
use crate::session::{Action, Session};
use crate::{data, project};

/// A command is cut after each of this many equal parts.
const PARTS: usize = 5;

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let whole = real_commands()?;
    let cut: BTreeSet<String> = whole.iter().flat_map(|command| truncations(command)).collect();
    let empty = project::temporary_folder()?;

    let mut tallies = Vec::new();
    // Without this target, a reworded reason would make every command count as parsed.
    let mut refused = Tally::at_least(50, "text that bash refuses, also refused");
    for (name, commands) in [("real commands", &whole), ("truncations", &(&cut - &whole))] {
        let mut accepted = Tally::all(&format!("{name} that bash accepts, also parsed"));
        let answers = commands.par_iter().map(|command| {
            Ok((command, bash_parses(product, command, empty.path())?, parses(product, command)?))
        });
        for (command, by_bash, by_product) in answers.collect::<Result<Vec<_>>>()? {
            let tally = if by_bash { &mut accepted } else { &mut refused };
            tally.expect(by_bash == by_product, || format!("{:?}", abridged(command)));
        }
        tallies.push(accepted);
    }
    tallies.push(refused);
    Ok(tallies)
}

fn real_commands() -> Result<BTreeSet<String>> {
    let mut commands = BTreeSet::new();
    for transcript in data::real_transcripts()? {
        for call in Session::read(&transcript.path)?.calls() {
            if let Action::Shell(command) = call.action {
                commands.insert(command);
            }
        }
    }
    Ok(commands)
}

fn truncations(command: &str) -> impl Iterator<Item = String> {
    let length = command.chars().count();
    let ends = (1..PARTS).map(move |part| length * part / PARTS).chain([length.saturating_sub(1)]);
    ends.map(|end| command.chars().take(end).collect::<String>())
        .filter(|text| !text.trim().is_empty())
}

fn bash_parses(product: &Product, command: &str, folder: &Path) -> Result<bool> {
    let mut bash = product.beside("bash");
    let output = bash.args(["--norc", "-n", "-c", "--", command]).current_dir(folder).finish()?;
    match output.status.code() {
        // Bash reports a malformed `[[` and still exits with 0.
        Some(0) => Ok(output.stderr.is_empty() || is_only_a_warning(&output.stderr)),
        Some(1 | 2) => Ok(false),
        _ => bail!(process::ending(&bash, &output)),
    }
}

/// As for a here-document that the end of the text closes.
fn is_only_a_warning(errors: &[u8]) -> bool {
    String::from_utf8_lossy(errors).lines().all(|line| line.contains("warning:"))
}

fn parses(product: &Product, command: &str) -> Result<bool> {
    let (Explanation { effects, .. }, _) = product.explain(command).json()?;
    let mut reasons = effects.iter().filter_map(|effect| effect.reason.as_deref());
    Ok(!reasons.any(|reason| reason.contains("cannot be parsed")))
}

/// Keeps both ends, since the trouble with a truncation is at its end.
fn abridged(command: &str) -> String {
    const KEPT: usize = 60;
    let length = command.chars().count();
    if length <= 2 * KEPT {
        return command.into();
    }
    command.chars().take(KEPT).chain(['…']).chain(command.chars().skip(length - KEPT)).collect()
}
