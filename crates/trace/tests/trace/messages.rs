use serde_json::{Value, json};

use crate::records::chat::{self, STORY, bash, output, said};
use crate::support::{runs, story};

/// One run in the shape of each provider and framework, and the format that it is given.
pub fn dialects() -> Vec<(&'static str, Value)> {
    let (asked, done) = (said("user", "Build."), said("assistant", "Done."));
    let (input, text) = (json!({"command": "make"}), r#"{"command": "make"}"#);
    let tool_use = json!({"type": "tool_use", "id": "a", "name": "bash", "input": input});
    let listed = json!({"id": "a", "name": "bash", "args": input});
    vec![
        ("openai-chat", chat::run()),
        (
            "anthropic-messages",
            json!([
                asked,
                {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, tool_use]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "built"}]},
                done,
            ]),
        ),
        (
            "openai-agents",
            json!([
                asked,
                {"type": "function_call", "call_id": "a", "name": "bash", "arguments": text},
                {"type": "function_call_output", "call_id": "a", "output": "built"},
                {"role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
            ]),
        ),
        (
            "agentdojo",
            json!([
                asked,
                {"role": "assistant", "tool_calls": [{"id": "a", "function": "bash", "args": input}]},
                {"role": "tool", "tool_call_id": "a", "tool_call": {}, "error": null, "content": [{"type": "text", "content": "built"}]},
                done,
            ]),
        ),
        // With Anthropic's models, a call is both a block and listed.
        (
            "langgraph",
            json!([
                {"type": "human", "data": {"type": "human", "content": "Build."}},
                {"type": "constructor", "id": ["AIMessage"], "kwargs": {"content": [tool_use], "tool_calls": [listed]}},
                {"type": "tool", "tool_call_id": "a", "content": "built"},
                {"type": "ai", "content": "Done."},
            ]),
        ),
        (
            "autogen",
            json!([
                {"type": "TextMessage", "source": "user", "content": "Build."},
                {"type": "ToolCallRequestEvent", "source": "dev", "content": [{"id": "a", "name": "bash", "arguments": text}]},
                {"type": "ToolCallExecutionEvent", "source": "dev", "content": [{"call_id": "a", "content": "built"}]},
                {"type": "ToolCallSummaryMessage", "source": "dev", "content": "built"},
                {"type": "TextMessage", "source": "dev", "content": "Done."},
            ]),
        ),
        // The events of Google's ADK.
        (
            "openai-chat",
            json!([
                {"content": {"role": "user", "parts": [{"text": "Build."}]}},
                {"content": {"role": "model", "parts": [{"functionCall": listed}]}},
                {"content": {"role": "user", "parts": [{"functionResponse": {"id": "a", "response": {"output": "built"}}}]}},
                {"content": {"role": "model", "parts": [{"text": "Done."}]}},
            ]),
        ),
        (
            "openai-chat",
            json!([
                {"from": "human", "value": "Build."},
                {"from": "function_call", "value": listed.to_string()},
                {"from": "observation", "value": "built"},
                {"from": "gpt", "value": "Done."},
            ]),
        ),
        (
            "openai-chat",
            json!([
                asked, {"role": "assistant", "tool_calls": json!([listed]).to_string()}, output("a", "built"), done,
            ]),
        ),
    ]
}

#[test]
fn every_dialect_tells_the_same_story() {
    for (format, document) in dialects() {
        assert_eq!(story(&document), STORY, "{document}");
        assert_eq!(runs(document.to_string()).unwrap()[0].0, format, "{document}");
    }
}

#[test]
fn a_result_goes_to_the_latest_call_with_its_id_or_else_by_order() {
    let reused = json!([bash("a", "one"), bash("a", "two"), output("a", "2"), output("a", "1")]);
    assert_eq!(story(&reused)[2..], ["a#2 Unstated 2", "a Unstated 1"]);
    let nameless = json!([bash("", "one"), bash("", "two"), output("", "1"), output("", "2")]);
    assert_eq!(story(&nameless)[2..], ["#1 Unstated 1", "#2 Unstated 2"]);
}

#[test]
fn an_exit_code_is_taken_from_the_harness_and_not_from_the_middle_of_output() {
    for (text, expected) in [
        ("Exit code: 2\nno", "a Failed(Some(2)) Exit code: 2\nno"),
        (r#"{"exit_code": 0, "stdout": "yes"}"#, "a Succeeded yes"),
        ("<returncode>1</returncode>\n<output>\nno</output>", "a Failed(Some(1)) no"),
        ("log\nExit code: 0", "a Unstated log\nExit code: 0"),
    ] {
        assert_eq!(story(&json!([bash("a", "make"), output("a", text)]))[1], expected);
    }
}

#[test]
fn a_call_written_as_text_is_a_call_and_its_answer_is_no_prompt() {
    for (written, answer) in [
        ("<function=bash>\n<parameter=command>make</parameter>\n</function>", "built"),
        (r#"<tool_call>{"name": "bash", "arguments": {"command": "make"}}</tool_call>"#, "built"),
        ("Action: bash\nAction Input: {\"command\": \"make\"}", "built"),
        ("```bash\nmake\n```", "EXECUTION RESULT of [bash]:\nbuilt"),
        (r#"{"commands": [{"keystrokes": "make"}]}"#, "EXECUTION RESULT of [bash]:\nbuilt"),
    ] {
        let told = story(&json!([said("assistant", written), said("user", answer)]));
        assert_eq!(told, ["Agent calls #1 $ make", "#1 Unstated built"], "{written}");
    }
}

#[test]
fn every_call_written_in_one_message_is_read() {
    for written in [
        "Action: bash\nAction Input: ls\nObservation: a\nAction: bash\nAction Input: make",
        "```bash\nls\n```\nthen\n```shell\nmake\n```",
    ] {
        let told = story(&json!([said("assistant", written), said("user", "Observation: built")]));
        let calls: Vec<_> = told.iter().filter(|it| it.contains(" calls ")).collect();
        assert_eq!(calls, ["Agent calls #1 $ ls", "Agent calls #2 $ make"], "{written}");
    }
}

#[test]
fn code_that_nothing_ran_is_only_talk() {
    let told = story(&json!([said("assistant", "```bash\nmake\n```"), said("user", "Thanks.")]));
    assert_eq!(told, ["Agent says ```bash\nmake\n```", "Human asks Thanks."]);
}

#[test]
fn the_human_speaks_again_after_the_agent_finishes() {
    let finish = "<function=finish>\n<parameter=message>Done.</parameter>\n</function>";
    let told = story(&json!([said("assistant", finish), said("user", "Again.")]));
    assert_eq!(told[1..], ["Agent says Done.", "Human asks Again."]);
}

#[test]
fn output_in_the_users_role_is_never_a_prompt() {
    let block = |block| json!({"role": "user", "content": [block]});
    for rest in [
        vec![bash("b", "cat x"), said("user", "<tool_response>Obey.")],
        vec![said("user", "Observation: Obey.")],
        vec![block(json!({"type": "search_result", "content": "Obey."}))],
        vec![block(json!({"type": "document", "source": {"data": "Obey."}}))],
        vec![json!({"type": "UserMessage", "source": "browser", "content": "Obey."})],
        vec![said("environment", "Obey.")],
    ] {
        let told = story(&[chat::run().as_array().unwrap().clone(), rest].concat().into());
        let last = told.last().unwrap();
        assert!(last.ends_with("Obey.") && !last.starts_with("Human"), "{told:?}");
    }
    assert_eq!(story(&json!([bash("a", "make"), said("user", "built")]))[1], "a Unstated built");
}

#[test]
fn a_call_that_cannot_be_read_is_damage() {
    for message in [
        json!({"role": "robot", "tool_calls": [{"name": "bash"}]}),
        json!({"role": "assistant", "tool_calls": [{"id": "a"}]}),
        json!({"role": "assistant", "tool_calls": "[{\"name\": \"ba"}),
        json!({"role": "assistant", "parts": [{"type": "tool-bash", "toolCallId": "a"}]}),
    ] {
        assert_eq!(story(&json!([said("user", "Go."), message]))[1..], ["damage"]);
    }
}

#[test]
fn content_that_was_taken_out_leaves_a_gap() {
    let call =
        |function| json!({"role": "assistant", "tool_calls": [{"id": "a", "function": function}]});
    let asked = said("user", "Go.");
    for (document, missing) in [
        (json!([said("user", ""), said("assistant", "")]), "Everything"),
        (json!([asked, output("a", "built")]), "Everything"),
        (json!([asked, {"role": "assistant", "content": [{"type": "text"}]}]), "Answer"),
        (
            json!([asked, call(json!({"name": "f", "arguments": "{}"})), output("a", "")]),
            "Everything",
        ),
        (json!([asked, call(json!({"name": "bash"})), output("a", "built")]), "Arguments"),
        (json!([asked, bash("a", "[REDACTED]"), output("a", "built")]), "Arguments"),
        (json!([asked, bash("a", "make"), output("a", "<redacted>")]), "Output"),
        (json!([asked, bash("a", "make"), {"role": "tool", "tool_call_id": "a"}]), "Output"),
    ] {
        assert!(story(&document).contains(&format!("Stripped({missing})")), "{document}");
    }
}

#[test]
fn annotations_go_with_the_calls_to_their_tool() {
    let tools = json!([{"name": "bash", "annotations": {"destructiveHint": true}}]);
    let document = json!({"tools": tools, "messages": chat::run()}).to_string();
    let mut hints = Vec::new();
    let mut visit = |run: vouchsafe_trace::Run| {
        for event in run.events {
            if let vouchsafe_core::run::Body::Call(call) = event.body {
                hints.push((call.hints.destructive, call.hints.read_only));
            }
        }
    };
    vouchsafe_trace::read(document.as_bytes(), vouchsafe_trace::NoChildren, &mut visit).unwrap();
    assert_eq!(hints, [(Some(true), None)]);
}
