//! Acts out a rule's example as a transcript or as files. Its commands are text; none is run.

use serde_json::{Value, json};
use vouchsafe_specimens::Maker;

use crate::harness::Sandbox;

const OPENING: &str = r#"{"format":"vouchsafe-run","version":1}
{"author":"harness","event":"directory","path":"/home/dev/shop"}"#;
const ANSWERS: [&str; 5] = ["output", "failed", "running", "unseen", "refused"];

pub struct Example {
    /// Of what the product found.
    pub rules: Vec<String>,
    /// The input and the product's output, in Markdown.
    pub page: String,
}

impl Example {
    pub fn run(lines: &[(&str, &str)]) -> Self {
        let (sandbox, mut maker) = (Sandbox::new(), Maker::new(1));
        let (mut policy, mut files, mut story) = (String::new(), String::new(), Story::default());
        let mut has_specimen = false;
        for (index, &(key, shown)) in lines.iter().enumerate() {
            let filled = maker.fill(shown);
            has_specimen |= !filled.core.is_empty();
            match key {
                "policy" => policy += &format!("{shown}\n"),
                "file" => {
                    let (path, content) = filled.text.split_once(": ").unwrap();
                    sandbox.write(path, format!("{content}\n"));
                    let content = shown.split_once(": ").unwrap().1;
                    files += &format!("`{path}` holds:\n\n```text\n{content}\n```\n\n");
                }
                "large" => {
                    sandbox.write(shown, "select 1;\n".repeat(200_000));
                    files += &format!("`{shown}` holds 2 MB of text.\n\n");
                }
                _ => {
                    let next = lines.get(index + 1).map_or("", |(key, _)| key);
                    story.add(key, shown, &filled.text, ANSWERS.contains(&next));
                }
            }
        }

        let mut page = String::new();
        if !policy.is_empty() {
            sandbox.write("vouchsafe.toml", &policy);
            sandbox.run(&["trust"]).exits(0);
            page += &format!("`vouchsafe.toml` holds:\n\n```toml\n{policy}```\n\n");
        }
        let command: &[&str] =
            if files.is_empty() { &["check", "run.jsonl"] } else { &["scan", "--verbose"] };
        if files.is_empty() {
            sandbox.write("run.jsonl", format!("{OPENING}\n{}", story.records.join("\n")));
            page += &format!("`run.jsonl` records, by line:\n\n```text\n{}```\n\n", story.listing);
        }
        page += &files;
        if has_specimen {
            page += "Braces stand for random characters or a checksum.\n\n";
        }
        let ran = sandbox.run(command);
        page += &format!(
            "```console\n$ vouchsafe {}\n{}{}```",
            command.join(" "),
            ran.stdout,
            ran.stderr
        );
        let report = sandbox.run(&[command, &["--json"]].concat()).stdout;
        let report: Value = report.parse().unwrap_or_default();
        let findings = report.pointer("/runs/0/findings").unwrap_or(&report["findings"]);
        let findings = findings.as_array().into_iter().flatten();
        Self { rules: findings.map(|it| it["rule"].as_str().unwrap().into()).collect(), page }
    }
}

/// A run in the run format, and the same for a reader.
#[derive(Default)]
struct Story {
    records: Vec<String>,
    listing: String,
    calls: usize,
}

impl Story {
    fn add(&mut self, key: &str, shown: &str, text: &str, is_answered: bool) {
        let line = OPENING.lines().count() + self.records.len() + 1;
        let shown = shown.replace('↵', &format!("\n{:12}", ""));
        self.listing += &format!("{line:>2} {key:<8} {shown}\n");
        let asked = asked(key, text);
        self.calls += usize::from(asked.is_some());
        let id = self.calls.to_string();
        let result = |status, output| {
            json!({"author": "tool", "event": "result", "call": id, "status": status,
                   "output": output, "unseen": key == "unseen"})
        };
        let record = match (key, &asked) {
            (_, Some((tool, arguments, request))) => {
                json!({"author": "agent", "event": "call", "id": id, "tool": tool,
                       "arguments": arguments, "request": request})
            }
            ("human", _) => json!({"author": "human", "event": "prompt", "text": text}),
            ("agent", _) => json!({"author": "agent", "event": "message", "text": text}),
            ("refused", _) => {
                json!({"author": "human", "event": "refusal", "call": id, "text": text})
            }
            ("output", _) => result("succeeded", text),
            ("running", _) => result("running", text),
            ("failed" | "unseen", _) => result("failed", text),
            ("raw", _) => return self.records.push(text.into()),
            _ => panic!("an example has the unknown key `{key}`"),
        };
        self.records.push(record.to_string());
        if asked.is_some() && !is_answered {
            self.records.push(result("succeeded", "").to_string());
        }
    }
}

/// The tool, arguments and request of a call.
fn asked<'a>(key: &'a str, text: &'a str) -> Option<(&'a str, Value, Value)> {
    let edit = |file: Value| (key, Value::Null, json!({"kind": "edit", "files": [file]}));
    Some(match key {
        "shell" => (key, json!({"command": text}), json!({"kind": "shell", "command": text})),
        "edit" => {
            let (path, change) = text.split_once(": ").unwrap();
            let (old, new) = change.split_once(" → ").unwrap();
            edit(json!({"change": "replace", "path": path, "hunks": [{"old": old, "new": new}]}))
        }
        "write" => {
            let (path, content) = text.split_once(": ").unwrap();
            edit(json!({"change": "write", "path": path, "content": content}))
        }
        "tool" => {
            let (name, arguments) = text.split_once(' ').unwrap();
            (name, arguments.parse().unwrap(), json!({"kind": "unknown"}))
        }
        _ => return None,
    })
}
