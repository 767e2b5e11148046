//! The records of a Codex rollout.

use serde_json::{Value, json};

use super::{Action, Client, id_of, set, text};

pub struct Codex;

impl Client for Codex {
    fn calls<'a>(&self, record: &'a Value) -> Vec<(Option<&'a str>, Action)> {
        if text(record, "/type") != "response_item" || !kind(record).ends_with("_call") {
            return Vec::new();
        }
        vec![(record.pointer("/payload/call_id").and_then(Value::as_str), action(record))]
    }

    fn running_process<'a>(&self, record: &'a Value) -> Option<&'a str> {
        let (header, _) = text(record, "/payload/output").split_once("\nOutput:")?;
        header.lines().find_map(|line| line.strip_prefix("Process running with session ID "))
    }

    fn is_prompt(&self, record: &Value) -> bool {
        text(record, "/payload/role") == "user" || kind(record) == "user_message"
    }

    fn is_part_of(&self, record: &Value, message: &Value) -> bool {
        kind(record) == "agent_message"
            && text(record, "/payload/message") == text(message, "/payload/content/0/text")
    }

    fn fail(&self, record: &mut Value) {
        match kind(record) {
            "function_call_output" => {
                let output = text(record, "/payload/output");
                let output = output.replacen("exited with code 0", "exited with code 1", 1);
                set(record, "/payload", "output", output);
            }
            "exec_command_end" => {
                set(record, "/payload", "exit_code", 1);
                set(record, "/payload", "status", "failed");
            }
            _ => {}
        }
    }

    fn edit(&self, message: &Value, path: &str, old: &str, new: &str) -> Vec<Value> {
        let id = id_of((path, old, new));
        let signed = |sign: char, text: &str| {
            text.lines().map(|line| format!("{sign}{line}\n")).collect::<String>()
        };
        let (old, new) = (signed('-', old), signed('+', new));
        let patch =
            format!("*** Begin Patch\n*** Update File: {path}\n@@\n{old}{new}*** End Patch\n");
        let output = json!({
            "output": format!("Success. Updated the following files:\nM {path}\n"),
            "metadata": {"exit_code": 0, "duration_seconds": 0.1},
        });
        let payloads = [
            json!({"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": patch}),
            json!({"type": "custom_tool_call_output", "call_id": id, "output": output.to_string()}),
        ];
        records(message, payloads)
    }

    fn run(&self, message: &Value, command: &str, output: &str) -> Vec<Value> {
        let (id, arguments) = (id_of((command, output)), json!({"cmd": command}).to_string());
        let output =
            format!("Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n{output}");
        let payloads = [
            json!({"type": "function_call", "call_id": id, "name": "exec_command", "arguments": arguments}),
            json!({"type": "function_call_output", "call_id": id, "output": output}),
        ];
        records(message, payloads)
    }
}

fn records(message: &Value, payloads: [Value; 2]) -> Vec<Value> {
    let time = text(message, "/timestamp");
    payloads
        .map(|payload| json!({"timestamp": time, "type": "response_item", "payload": payload}))
        .into()
}

fn kind(record: &Value) -> &str {
    text(record, "/payload/type")
}

fn action(record: &Value) -> Action {
    let arguments: Value =
        serde_json::from_str(text(record, "/payload/arguments")).unwrap_or_default();
    match text(record, "/payload/name") {
        "exec_command" => Action::Shell(text(&arguments, "/cmd").into()),
        "write_stdin" => {
            Action::Poll(arguments.get("session_id").map(Value::to_string).unwrap_or_default())
        }
        "apply_patch" => {
            let paths = text(record, "/payload/input").lines().filter_map(|line| {
                line.strip_prefix("*** Update File: ").or(line.strip_prefix("*** Add File: "))
            });
            Action::Edit(paths.map(String::from).collect())
        }
        "spawn_agent" => Action::StartSubagent,
        _ => Action::Other,
    }
}
