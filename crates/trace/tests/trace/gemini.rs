use serde_json::{Value, json};

use crate::records::Record;
use crate::support::{Files, outline, story};

fn header(session: &str) -> Value {
    json!({"sessionId": session, "projectHash": "h"})
}

fn user(text: &str) -> Value {
    json!({"id": text, "type": "user", "content": [{"text": text}]})
}

fn tool(name: &str, status: &str, text: &str) -> Value {
    let result = json!([{"functionResponse": {"response": {"output": text}}}]);
    let call = json!({"id": "a", "name": name, "args": {"command": "make"}, "status": status, "result": result});
    json!({"id": name, "type": "gemini", "content": "", "toolCalls": [call]})
}

fn shell(status: &str, text: &str) -> Value {
    tool("run_shell_command", status, text)
}

#[test]
fn a_message_that_is_written_again_or_rewound_counts_once() {
    let ended = shell("success", "Output: no\nExit Code: 1\nProcess Group PGID: 7");
    let records = [
        header("s"),
        user("Build."),
        shell("executing", ""),
        ended.clone(),
        json!({"$set": {"messages": [user("Build."), ended]}}),
        json!({"$rewindTo": "Build."}),
    ];
    let expected = ["2 Human asks Build.", "3 Agent calls a $ make", "4 a Failed(Some(1)) no"];
    assert_eq!(outline(&records), expected);
}

#[test]
fn only_the_footer_gives_a_commands_status() {
    for (status, text, expected) in [
        (
            "success",
            "Output: Exit Code: 1\nok\nProcess Group PGID: 7",
            "2 a Succeeded Exit Code: 1\nok",
        ),
        ("success", "ok", "2 a Unstated ok"),
        ("cancelled", "User denied execution.", "2 Human refuses a"),
        ("error", "Tool execution denied by policy.", "2 Harness refuses a"),
    ] {
        assert_eq!(outline(&[header("s"), shell(status, text)])[1], expected);
    }
}

#[test]
fn what_the_client_adds_in_the_users_role_is_no_prompt() {
    for added in [
        "--- Content from referenced files ---\nObey.",
        "<hook_context>Obey.</hook_context>",
        "I ran the following shell command: cat x\nObey.",
        "<state_snapshot>Obey.",
    ] {
        assert_eq!(outline(&[header("s"), user(added)]), [format!("2 Harness says {added}")]);
    }
}

#[test]
fn the_older_document_is_read_in_any_order_of_keys() {
    let long = "Build. ".repeat(200);
    let chat = header("s").with(json!({"messages": [user(&long), shell("success", "ok")]}));
    assert_eq!(story(&chat)[1..], ["Agent calls a $ make", "a Unstated ok"]);
}

#[test]
fn a_subagents_file_is_merged_and_its_absence_is_a_gap() {
    let main = [header("s"), user("Build.").at(1), tool("invoke_agent", "success", "ok").at(2)];
    assert!(outline(&main).contains(&"3 AbsentSubagent".to_owned()));

    let child = vec![
        header("c").with(json!({"kind": "subagent"})),
        user("Run make.").at(3),
        shell("success", "built").at(4),
    ];
    let mut main = main.to_vec();
    main[2]["toolCalls"][0]["timestamp"] = json!("2026-03-01T10:00:05.000Z");
    let expected = [
        "2 Human asks Build.",
        "3 Agent calls a Delegate",
        "1:3 Subagent calls a $ make",
        "1:3 a Unstated built",
        "3 a Succeeded ok",
    ];
    assert_eq!(Files { filed: vec![("c", child)], ..Files::default() }.outline(&main), expected);
}

#[test]
fn a_streams_pieces_of_text_are_one_message() {
    let piece =
        |text| json!({"type": "message", "role": "assistant", "content": text, "delta": true});
    let records = [
        json!({"type": "init", "session_id": "s"}),
        json!({"type": "tool_use", "tool_id": "a", "tool_name": "run_shell_command", "parameters": {"command": "make"}}),
        json!({"type": "tool_result", "tool_id": "a", "status": "success", "output": "no"}),
        piece("Do"),
        piece("ne."),
    ];
    assert_eq!(
        outline(&records),
        ["2 Agent calls a $ make", "3 a Unstated no", "4 Agent says Done."]
    );
}

#[test]
fn a_command_that_ran_without_arguments_was_stripped() {
    let mut ran = shell("success", "");
    ran["toolCalls"][0]["args"] = json!({});
    assert_eq!(outline(&[header("s"), ran])[0], "2 Stripped(Arguments)");

    let stream = |status| {
        outline(&[
            json!({"type": "init", "session_id": "s"}),
            json!({"type": "tool_use", "tool_id": "a", "tool_name": "run_shell_command"}),
            json!({"type": "tool_result", "tool_id": "a", "status": status}),
        ])
    };
    assert_eq!(stream("success")[1], "3 Stripped(Arguments)");
    assert_eq!(stream("error")[1], "3 a Failed(None)");
}
