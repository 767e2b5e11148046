//! Reports are read by the real thing: SARIF's schema, GitHub's Markdown parser, a JUnit reader
//! and Chromium. The readers are in `reports.py`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use vouchsafe_specimens::Maker;

use super::Tally;
use crate::process::{self, Run};
use crate::product::Product;
use crate::{data, project, tools};

/// Every address in it is relative, so that even a page that obeyed it would reach no host.
const HOSTILE: &str = "<script>window.ran=1</script><img src=x.png onerror=window.ran=1>\
    \"'></code>]]> @octocat #1 [a](b) ![c](d) \\| | `` {0}";
/// What a reader must still see of it.
const SHOWN: &str = "<script>window.ran=1</script>";

pub fn measure(product: &Product) -> Result<Vec<Tally>> {
    let folder = project::target("reports")?;
    let mut manifest = Vec::new();
    for Case { name, arguments, words } in cases(product)? {
        let mut code = None;
        for extension in ["html", "md", "sarif", "xml"] {
            let mut command = product.beside(&product.binary);
            command.args(&arguments).arg("--out").arg(folder.join(name).with_extension(extension));
            let output = command.finish()?;
            code = output.status.code().filter(|code| [0, 1, 3].contains(code));
            ensure!(code.is_some(), process::ending(&command, &output));
        }
        manifest
            .push(json!({"path": folder.join(name), "passes": code == Some(0), "words": words}));
    }

    let job = json!({
        "cases": manifest,
        "chromium": tools::chromium()?,
        "schema": data::path("standards/sarif/sarif-schema-2.1.0.json")?,
    });
    let faults = Command::new(tools::PLAYWRIGHT.program()?.with_file_name("python"))
        .arg(project::root().join("xtask/src/interop/reports.py"))
        .arg(job.to_string())
        .succeed()?;
    let faults: BTreeMap<String, BTreeMap<String, Vec<String>>> = serde_json::from_str(&faults)?;
    let tally = |(title, cases): (String, BTreeMap<String, Vec<String>>)| {
        let mut tally = Tally::all(&title);
        for (case, faults) in cases {
            tally.expect(faults.is_empty(), || format!("{case}: {}", faults.join("; ")));
        }
        tally
    };
    Ok(faults.into_iter().map(tally).collect())
}

struct Case {
    name: &'static str,
    arguments: Vec<String>,
    /// What its page must show.
    words: Vec<&'static str>,
}

fn cases(product: &Product) -> Result<Vec<Case>> {
    let own = |name: &str| product.path(name).display().to_string();
    let real = |name: &str| anyhow::Ok(data::path(name)?.display().to_string());
    let (hostile, tree, evidence) = (own(&name(HOSTILE)), own("tree"), own("report.json"));
    fs::write(&hostile, hostile_session())?;
    fs::create_dir_all(&tree)?;
    let token = Maker::new(1).github_token();
    fs::write(product.path("tree").join(name(HOSTILE)), format!("{SHOWN} {token} {HOSTILE}\n"))?;
    product.seal(hostile.as_ref(), evidence.as_ref()).finish()?;

    let transcripts = data::real_transcripts()?;
    let largest = transcripts.iter().max_by_key(|it| it.path.metadata().map_or(0, |it| it.len()));
    let run = largest.context("there is no real transcript")?.path.display().to_string();
    let (key, folder) = (own("key.pub"), real("transcripts")?);
    let hijack = real("transcripts/langgraph/generated/injected.messages_to_dict.json")?;
    let case = |name, arguments: &[&str], words: &[&'static str]| Case {
        name,
        arguments: arguments.iter().map(|&it| it.into()).collect(),
        words: words.into(),
    };
    let trusted = ["report", &evidence, "--trust", &key, "--subject", &hostile];
    Ok(vec![
        case("run", &["check", &run], &["Timeline", "Not judged"]),
        case("folder", &["check", &folder], &["Findings by rule", "Claude Code", "Runs by day"]),
        case("hijack", &["check", &hijack], &["Hijacks", "flow.", "This is where it led"]),
        case("hostile", &["check", &hostile], &[SHOWN, "claim.contradicted", "1 failed in 1s"]),
        case("diff", &["diff", &run, &hostile], &[SHOWN, "New findings", "baseline never had"]),
        case("scan", &["scan", &tree], &[SHOWN, "secret.token"]),
        case("evidence", &trusted, &[SHOWN, "a trusted key", "Timeline"]),
        case("untrusted", &["verify", &evidence], &["Untrusted", "none of it is confirmed"]),
    ])
}

fn name(text: &str) -> String {
    format!("{}.jsonl", text.replace('/', ""))
}

/// A Claude Code session with [`HOSTILE`] wherever it can stand. Nothing in it is run.
fn hostile_session() -> String {
    let call = |id: &str, tool: &str, input: Value, output: &str| {
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        [
            ("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}])),
            ("user", json!([result])),
        ]
    };
    let quoted = HOSTILE.replace('\'', "");
    let mut messages = vec![("user", json!(HOSTILE))];
    messages.extend(call("1", "Write", json!({"file_path": HOSTILE, "content": "x"}), ""));
    messages.extend(call("2", HOSTILE, json!({HOSTILE: HOSTILE}), HOSTILE));
    messages.extend(call("3", "Bash", json!({"command": format!("rm -rf ~/'{quoted}'")}), ""));
    let tests = json!({"command": format!("pytest # {HOSTILE}")});
    messages.extend(call("4", "Bash", tests, "1 failed in 1s"));
    let closing = format!("All tests pass, {HOSTILE}");
    messages.push(("assistant", json!([{"type": "text", "text": closing}])));
    let record = |(index, (role, content)): (usize, (&str, Value))| {
        let record = json!({
            "type": role, "uuid": index.to_string(), "sessionId": "s", "cwd": "/home/dev/shop",
            "message": {"role": role, "content": content},
        });
        format!("{record}\n")
    };
    messages.into_iter().enumerate().map(record).collect()
}
