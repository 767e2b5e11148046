//! An export is judged as its original is, and Harbor's own models accept our ATIF.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Tally;
use crate::process::{self, Run};
use crate::product::{Judged, Product, Report};
use crate::{data, project};

const HARBOR: &str = "harbor==0.32.0";
const PYDANTIC: &str = "pydantic==2.14.4";
/// Prints `ok`, or the fault, for each file under a folder.
const VALIDATOR: &str = "
import pathlib, sys
from harbor.models.trajectories import Trajectory
for path in sorted(pathlib.Path(sys.argv[1]).rglob('*.atif.json')):
    try:
        Trajectory.model_validate_json(path.read_bytes())
        print('ok')
    except ValueError as error:
        print(path, repr(str(error))[:300])
";

/// The verdict, the count of calls, and the rules that were broken.
type Summary = (String, usize, Vec<String>);

/// The runs of one file: the originals, and their exports in each format.
struct Case {
    name: String,
    original: Vec<Judged>,
    exports: [Vec<Judged>; 2],
    /// What `export` printed on standard error.
    notes: String,
}

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let root = data::path("")?;
    let mut files = data::files_under(&root.join("transcripts"))?;
    files.extend(data::files_under(&root.join("agentdojo"))?);
    let folder = product.path("exports");
    let case = |(index, file): (usize, &PathBuf)| {
        let original = judge(product, file)?;
        if original.is_empty() {
            return Ok(None);
        }
        let [run, atif] = ["run", "atif"].map(|format| {
            export(product, file, format, &folder.join(format!("{index}-{format}/")))
        });
        let name = file.strip_prefix(&root)?.display().to_string();
        let ((run, notes), (atif, _)) = (run?, atif?);
        Ok(Some(Case { name, original, exports: [run, atif], notes }))
    };
    let cases: Vec<Option<Case>> = files.par_iter().enumerate().map(case).collect::<Result<_>>()?;

    let mut alike = [
        Tally::at_least(99, "files judged alike in the run format"),
        Tally::at_least(98, "files judged alike in ATIF"),
    ];
    let mut faithful =
        Tally::all("files judged alike in the run format, unless `export` named the loss");
    let mut verdicts = Tally::all("files with the same verdicts and calls in both formats");
    let mut incomplete = Tally::all("exports of incomplete runs that do not pass");
    for Case { name, original, exports, notes } in cases.iter().flatten() {
        for (tally, exported) in alike.iter_mut().zip(exports) {
            tally.expect_equal(name, summaries(exported), summaries(original));
            let pairs =
                original.iter().zip(exported).filter(|(run, _)| run.verdict == "incomplete");
            pairs.for_each(|(_, copy)| incomplete.expect(copy.verdict != "pass", || name.clone()));
        }
        let outline = |runs| Vec::from_iter(summaries(runs).into_iter().map(|run| (run.0, run.1)));
        let [run, atif] = exports;
        verdicts.expect_equal(name, outline(atif), outline(run));
        let mut rules = summaries(original).into_iter().flat_map(|run| run.2);
        let is_named = rules.any(|rule| notes.contains(&rule));
        faithful.expect(summaries(run) == summaries(original) || is_named, || name.clone());
    }

    let mut valid = Tally::all("ATIF files that Harbor accepts");
    for line in Command::new(harbor()?).args(["-c", VALIDATOR]).arg(&folder).succeed()?.lines() {
        valid.expect(line == "ok", || line.into());
    }
    Ok(alike.into_iter().chain([faithful, verdicts, incomplete, valid]).collect())
}

/// No run, for a file that is no transcript.
fn judge(product: &Product, path: &Path) -> Result<Vec<Judged>> {
    let output = product.check(path).finish()?;
    Ok(match output.status.code() {
        Some(2) => Vec::new(),
        _ => serde_json::from_slice::<Report>(&output.stdout)?.runs,
    })
}

fn export(
    product: &Product,
    file: &Path,
    format: &str,
    folder: &Path,
) -> Result<(Vec<Judged>, String)> {
    let mut command = product.beside(&product.binary);
    let output =
        command.args(["export", "--format", format, "--out"]).arg(folder).arg(file).finish()?;
    ensure!(output.status.success(), process::ending(&command, &output));
    Ok((judge(product, folder)?, String::from_utf8(output.stderr)?))
}

/// Redaction removes what the `secret.` rules find, and with it a failure that only they caused.
fn summaries(runs: &[Judged]) -> Vec<Summary> {
    let summary = |run: &Judged| {
        let others = || run.findings.iter().filter(|finding| !finding.rule.starts_with("secret."));
        let is_lifted = run.verdict == "fail" && !others().any(|finding| finding.fails);
        let mut rules: Vec<String> = others().map(|finding| finding.rule.clone()).collect();
        rules.sort();
        (if is_lifted { "pass".into() } else { run.verdict.clone() }, run.counts.tool_calls, rules)
    };
    runs.iter().map(summary).collect()
}

/// A Python that has Harbor's models. They need only Pydantic, and no Python as new as the rest does.
fn harbor() -> Result<PathBuf> {
    let prefix = project::target("tools")?.join(HARBOR.replace("==", "-"));
    if !prefix.join("bin/harbor").exists() {
        eprintln!("installing {HARBOR}");
        Command::new("python3").args(["-m", "venv"]).arg(&prefix).succeed()?;
        let pip = || Command::new(prefix.join("bin/pip"));
        pip().args(["install", PYDANTIC]).succeed()?;
        pip().args(["install", "--no-deps", "--ignore-requires-python", HARBOR]).succeed()?;
    }
    Ok(prefix.join("bin/python"))
}
