//! OTLP's JSON, converted to protobuf by Google's library, is judged as it was.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::data::{self, Transcript};
use crate::interop::Tally;
use crate::process::Run;
use crate::product::{Product, Report};
use crate::project;

const PACKAGES: [&str; 2] = ["opentelemetry-proto==1.46.2", "protobuf==7.37.1"];

pub fn measure(product: &Product, transcripts: &[Transcript]) -> Result<Tally> {
    let mut tally = Tally::all("OTLP traces with the same findings in protobuf");
    let (python, converted) = (python()?, product.path("trace.pb"));
    let script = project::root().join("xtask/src/interop/transcripts/to_protobuf.py");
    for Transcript { path, name, .. } in transcripts.iter().filter(|it| it.format == "otel") {
        if data::read(path)?.contains("\"resourceSpans\"") {
            Command::new(&python).args([&script, path, &converted]).succeed()?;
            tally.expect_equal(name, outline(product, &converted)?, outline(product, path)?);
        }
    }
    Ok(tally)
}

/// Without lines, which protobuf does not have.
fn outline(product: &Product, trace: &Path) -> Result<Vec<(String, usize, Vec<String>)>> {
    let runs = product.check(trace).json::<Report>()?.0.runs.into_iter();
    let outlines = runs.map(|run| {
        let mut rules: Vec<String> = run.findings.into_iter().map(|it| it.rule).collect();
        rules.sort();
        (run.verdict, run.counts.tool_calls, rules)
    });
    Ok(outlines.collect())
}

fn python() -> Result<PathBuf> {
    let prefix = project::target("tools")?.join("opentelemetry-proto");
    if !prefix.exists() {
        Command::new("python3").args(["-m", "venv"]).arg(&prefix).succeed()?;
    }
    Command::new(prefix.join("bin/pip")).arg("install").args(PACKAGES).succeed()?;
    Ok(prefix.join("bin/python"))
}
