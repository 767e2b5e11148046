//! Builders of the clients' records.

use serde_json::{Value, json};

pub trait Record {
    fn with(self, fields: Value) -> Self;
    fn at(self, second: u8) -> Self;
}

impl Record for Value {
    fn with(mut self, fields: Value) -> Self {
        self.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self
    }

    fn at(self, second: u8) -> Self {
        self.with(json!({"timestamp": format!("2026-03-01T10:00:{second:02}.000Z")}))
    }
}

pub mod claude {
    use serde_json::{Value, json};

    pub fn user(text: &str) -> Value {
        json!({"type": "user", "message": {"content": text}})
    }

    pub fn say(text: &str) -> Value {
        json!({"type": "assistant", "uuid": text, "message": {"content": [{"type": "text", "text": text}]}})
    }

    pub fn call(id: &str, tool: &str, input: Value) -> Value {
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        json!({"type": "assistant", "message": {"id": "m", "content": [block]}})
    }

    pub fn bash(id: &str, command: &str) -> Value {
        call(id, "Bash", json!({"command": command}))
    }

    pub fn ok(id: &str, text: &str) -> Value {
        result(id, text, false)
    }

    pub fn error(id: &str, text: &str) -> Value {
        result(id, text, true)
    }

    fn result(id: &str, text: &str, is_error: bool) -> Value {
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error});
        json!({"type": "user", "message": {"content": [block]}})
    }
}

pub mod codex {
    use serde_json::{Value, json};

    pub fn header(payload: Value) -> Value {
        json!({"type": "session_meta", "payload": payload})
    }

    pub fn item(payload: Value) -> Value {
        json!({"type": "response_item", "payload": payload})
    }

    pub fn event(payload: Value) -> Value {
        json!({"type": "event_msg", "payload": payload})
    }

    pub fn message(role: &str, text: &str) -> Value {
        item(json!({"type": "message", "role": role, "content": [{"text": text}]}))
    }

    pub fn call(id: &str, tool: &str, arguments: Value) -> Value {
        let arguments = arguments.to_string();
        item(json!({"type": "function_call", "call_id": id, "name": tool, "arguments": arguments}))
    }

    pub fn exec(id: &str, command: &str) -> Value {
        call(id, "exec_command", json!({"cmd": command}))
    }

    pub fn output(id: &str, text: &str) -> Value {
        item(json!({"type": "function_call_output", "call_id": id, "output": text}))
    }

    pub fn process(id: &str, state: &str, text: &str) -> Value {
        output(id, &format!("Chunk ID: 1\nWall time: 1 seconds\nProcess {state}\nOutput:\n{text}"))
    }
}

/// OpenAI's chat messages.
pub mod chat {
    use serde_json::{Value, json};

    /// The outline of [`run`].
    pub const STORY: [&str; 4] =
        ["Human asks Build.", "Agent calls a $ make", "a Unstated built", "Agent says Done."];

    pub fn run() -> Value {
        json!([
            said("user", "Build."),
            bash("a", "make"),
            output("a", "built"),
            said("assistant", "Done.")
        ])
    }

    pub fn said(role: &str, text: &str) -> Value {
        json!({"role": role, "content": text})
    }

    pub fn bash(id: &str, command: &str) -> Value {
        let function =
            json!({"name": "bash", "arguments": json!({"command": command}).to_string()});
        json!({"role": "assistant", "content": null, "tool_calls": [{"id": id, "function": function}]})
    }

    pub fn output(id: &str, text: &str) -> Value {
        json!({"role": "tool", "tool_call_id": id, "content": text})
    }
}
