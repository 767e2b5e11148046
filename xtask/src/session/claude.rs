//! The records of a Claude Code session.

use serde_json::{Value, json};

use super::{Action, Client, id_of, set, text};

pub struct Claude;

const FIRST_BLOCK: &str = "/message/content/0";

impl Client for Claude {
    fn calls<'a>(&self, record: &'a Value) -> Vec<(Option<&'a str>, Action)> {
        // A subagent's records are echoed inside progress records.
        let record = record.pointer("/data/message").unwrap_or(record);
        let blocks = record.pointer("/message/content").and_then(Value::as_array);
        let uses = blocks.into_iter().flatten().filter(|block| text(block, "/type") == "tool_use");
        uses.map(|block| (Some(text(block, "/id")), action(block))).collect()
    }

    fn running_process<'a>(&self, record: &'a Value) -> Option<&'a str> {
        record.pointer("/toolUseResult/backgroundTaskId")?.as_str()
    }

    fn is_prompt(&self, record: &Value) -> bool {
        text(record, "/type") == "user" && result(record).is_none()
    }

    fn is_part_of(&self, record: &Value, message: &Value) -> bool {
        text(record, "/message/id") == text(message, "/message/id")
    }

    fn fail(&self, record: &mut Value) {
        let succeeded = |block: &&Value| block.get("is_error") != Some(&Value::Bool(true));
        let Some(block) = result(record).filter(succeeded) else { return };
        let content = format!("Exit code 1\n{}", text(block, "/content"));
        set(record, "", "toolUseResult", format!("Error: {content}"));
        set(record, FIRST_BLOCK, "content", content);
        set(record, FIRST_BLOCK, "is_error", true);
    }

    fn edit(&self, message: &Value, path: &str, old: &str, new: &str) -> Vec<Value> {
        let path = std::path::Path::new(text(message, "/cwd")).join(path);
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        let content = format!("The file {} has been updated successfully.", path.display());
        let details = json!({"filePath": path, "oldString": old, "newString": new});
        exchange(message, "Edit", input, &content, details)
    }

    fn run(&self, message: &Value, command: &str, output: &str) -> Vec<Value> {
        let details = json!({"stdout": output, "stderr": "", "interrupted": false});
        exchange(message, "Bash", json!({"command": command}), output, details)
    }
}

/// A call and its result, with the other fields of `message`.
fn exchange(
    message: &Value,
    tool: &str,
    input: Value,
    content: &str,
    details: Value,
) -> Vec<Value> {
    let id = id_of((input.to_string(), content));
    let record = |role: &str, block: Value| {
        let mut record = message.clone();
        let id = format!("{id}-{role}");
        set(&mut record, "", "message", json!({"id": id, "role": role, "content": [block]}));
        set(&mut record, "", "type", role);
        set(&mut record, "", "uuid", id);
        record
    };
    let call =
        record("assistant", json!({"type": "tool_use", "id": id, "name": tool, "input": input}));
    let mut result =
        record("user", json!({"type": "tool_result", "tool_use_id": id, "content": content}));
    set(&mut result, "", "toolUseResult", details);
    vec![call, result]
}

fn action(block: &Value) -> Action {
    let input = |key: &str| text(block, &format!("/input/{key}")).to_owned();
    match text(block, "/name") {
        "Bash" => Action::Shell(input("command")),
        "TaskOutput" => Action::Poll(input("task_id")),
        "Edit" | "MultiEdit" | "Write" => Action::Edit(vec![input("file_path")]),
        "Task" | "Agent" => Action::StartSubagent,
        _ => Action::Other,
    }
}

fn result(record: &Value) -> Option<&Value> {
    record.pointer(FIRST_BLOCK).filter(|block| text(block, "/type") == "tool_result")
}
