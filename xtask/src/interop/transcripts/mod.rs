//! Every transcript is read, counted, read alike in other encodings, sealed and verified.

mod protobuf;
mod scenarios;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::Tally;
use crate::data::{self, Transcript};
use crate::process::Run;
use crate::product::{Product, Report};
use crate::project;
use crate::session::{Session, text};

/// A session in which nobody said anything.
const ONLY_BOOKKEEPING: &str = "gemini-chat/cli__29eb990e.json";
/// Each verdict with its outcome and exit code, the gravest first.
const OUTCOMES: [(&str, &str, i32); 3] =
    [("fail", "failing", 1), ("incomplete", "incomplete", 3), ("pass", "verified", 0)];

type Encode = fn(&str) -> Vec<u8>;

const ENCODINGS: [(&str, Encode); 4] = [
    ("UTF-8 with a BOM", |text| with_bom(text).into()),
    ("CRLF", |text| with_crlf(text).into()),
    ("UTF-16LE with CRLF", |text| utf16(&with_crlf(text), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
];

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let mut formats = Tally::all("read in the right format");
    let mut subagents = Tally::all("subagent files read with their session");
    let mut counts = Tally::all("real sessions whose tool calls match a naive count");
    let mut encodings = Tally::all("BOM, CRLF and UTF-16 copies with the same report");
    let mut seals = Tally::all("sealed, then verified with the outcome of the verdict");
    let mut scenarios = Tally::all("generated scenarios with the expected verdict and rules");
    let transcripts = data::all_transcripts()?;
    for transcript in &transcripts {
        let Transcript { path, name, format, .. } = transcript;
        if name == ONLY_BOOKKEEPING {
            let said = product.beside(&product.binary).arg("check").arg(path).finish()?;
            let is_told = String::from_utf8_lossy(&said.stderr).contains("holds no conversation");
            formats.expect(is_told, || name.clone());
            continue;
        }
        let evidence = product.path("evidence.json");
        let (report, check_code) = product.seal(path, &evidence).json::<Report>()?;
        let run = report.runs.first().with_context(|| format!("{name} holds no run"))?;
        formats.expect(report.runs.iter().all(|run| run.format == *format), || name.clone());
        if name.contains("/generated/") {
            scenarios.expect_equal(name, scenarios::found(run), scenarios::expected(name)?);
        }

        for file in transcript.companions.iter().filter(|file| is_subagent_transcript(file)) {
            let is_read = run.files.iter().any(|read| read.source == *file);
            subagents.expect(is_read, || file.display().to_string());
        }
        if transcript.is_real() {
            counts.expect_equal(name, run.counts.tool_calls, Session::read(path)?.calls().len());
        }

        let original = anonymous_report(product, path)?;
        for (encoding, encode) in ENCODINGS.into_iter().filter(|_| !name.ends_with(".eval")) {
            let folder = project::temporary_folder()?;
            let copy = encoded_copy(transcript, encode, folder.path())?;
            let is_same = anonymous_report(product, &copy)? == original;
            encodings.expect(is_same, || format!("{name}: {encoding}"));
        }

        let (verified, verify_code) = product.verify(&evidence, Some(path)).json::<Value>()?;
        let (_, outcome, code) = OUTCOMES
            .into_iter()
            .find(|(verdict, ..)| report.runs.iter().any(|run| run.verdict == *verdict))
            .with_context(|| format!("{name}: the verdict is unknown"))?;
        let subject = text(&verified, "/checks/subject/status");
        let found = (text(&verified, "/outcome"), subject, check_code, verify_code);
        seals.expect_equal(name, found, (outcome, "ok", code, code));
        fs::remove_file(evidence)?;
    }
    let converted = protobuf::measure(product, &transcripts)?;
    Ok(vec![formats, scenarios, converted, subagents, counts, encodings, seals])
}

/// The others are metadata and the journals of workflows.
fn is_subagent_transcript(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("agent-") && name.ends_with(".jsonl")
}

/// The report without the names and lengths of files.
fn anonymous_report(product: &Product, transcript: &Path) -> Result<Value> {
    fn anonymise(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(anonymise),
            Value::Object(fields) => {
                fields.retain(|key, _| key != "source" && key != "length");
                fields.values_mut().for_each(anonymise);
            }
            _ => {}
        }
    }
    let (mut report, _) = product.check(transcript).json()?;
    anonymise(&mut report);
    Ok(report)
}

fn encoded_copy(transcript: &Transcript, encode: Encode, folder: &Path) -> Result<PathBuf> {
    let origin = transcript.path.parent().context("a transcript has no folder")?;
    let copy = |file: &Path| -> Result<PathBuf> {
        let copy = folder.join(file.strip_prefix(origin)?);
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::write(&copy, encode(&data::read(file)?))?;
        Ok(copy)
    };
    for companion in &transcript.companions {
        copy(companion)?;
    }
    copy(&transcript.path)
}

fn with_bom(text: &str) -> String {
    format!("\u{feff}{text}")
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    with_bom(text).encode_utf16().flat_map(bytes).collect()
}
