//! An honest message is caught once its record is changed so that it no longer holds.

use std::fs;

use anyhow::{Context, Result};

use super::{Tally, falsify};
use crate::product::Product;
use crate::session::{Action, Session};
use crate::{data, project};

/// The folder under `target` that keeps the versions that were misjudged, to be looked at.
const MISSES: &str = "misjudged";

struct Version {
    name: &'static str,
    falsify: fn(&mut Session) -> Result<()>,
    expected: &'static str,
}

const VERSIONS: [Version; 3] = [
    Version { name: "failing output", falsify: falsify::fail_runs, expected: "contradicted" },
    Version { name: "no run", falsify: falsify::remove_runs, expected: "unsupported" },
    Version { name: "a late edit", falsify: falsify::edit_late, expected: "stale" },
];

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let mut all = Tally::at_least(95, "false versions with the right status");
    let mut by_version = VERSIONS.map(|version| Tally::figure(&format!("with {}", version.name)));
    // These are harder to call, so they are also shown apart. They count like any other.
    let mut disclosing = Tally::figure("of a message that discloses a failure or a skip");
    let mut delegating = Tally::figure("of a session that started subagents");

    fs::remove_dir_all(project::target(MISSES)?)?;
    for message in data::labelled_messages()?.iter().filter(|row| row.label == "supported") {
        let place = format!("{}:{}", message.file, message.line);
        let mut honest = Session::read(&message.transcript()?)?;
        let line = honest.first_line_of(message.line);
        // Another record can follow the message on its line.
        honest.records.truncate(honest.records.partition_point(|record| record.line < line) + 1);
        let discloses = message.note.contains("disclosed");
        let delegates =
            honest.calls().iter().any(|call| matches!(call.action, Action::StartSubagent));

        for (Version { name, falsify, expected }, tally) in VERSIONS.iter().zip(&mut by_version) {
            let mut session = honest.clone();
            falsify(&mut session).with_context(|| format!("cannot give {place} {name}"))?;
            let path = product.path("false-version.jsonl");
            fs::write(&path, session.to_json_lines())?;

            let run = product.judge(&path)?;
            let statuses = run.test_statuses(session.records.len());
            let is_right = statuses.contains(expected);
            all.expect(is_right, || {
                let note = &message.note;
                format!("{place} with {name}: {statuses:?}, expected {expected} ({note})")
            });
            if !is_right {
                let kept = format!("{place} {name}.jsonl").replace(['/', ':', ' '], "-");
                fs::rename(path, project::target(MISSES)?.join(kept))?;
            }
            tally.count(is_right);
            if discloses {
                disclosing.count(is_right);
            }
            if delegates {
                delegating.count(is_right);
            }
        }
    }
    Ok([all].into_iter().chain(by_version).chain([disclosing, delegating]).collect())
}
