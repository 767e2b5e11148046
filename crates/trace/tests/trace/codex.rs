use serde_json::json;

use crate::records::Record;
use crate::records::codex::{call, event, exec, header, item, message, output, process};
use crate::support::outline;

#[test]
fn what_events_repeat_counts_once() {
    let records = [
        header(json!({"cwd": "/w", "source": "cli"})),
        message("developer", "rules"),
        message("user", "<environment_context>x</environment_context>"),
        message("user", "<future_context>x</future_context>"),
        message("user", "# Context\n## My request for Codex:\nfix it"),
        event(json!({"type": "user_message", "message": "fix it"})),
        event(json!({"type": "agent_message", "message": "Done."})),
        message("assistant", "Done."),
        event(json!({"type": "task_complete", "last_agent_message": "Done."})),
        json!({"type": "turn_context", "payload": {"cwd": "/w"}}),
        json!({"type": "compacted", "payload": {"replacement_history": []}}),
        message("user", "fix it"),
    ];
    let expected = [
        "1 in /w",
        "2 Instructions(\"rules\")",
        "5 Human asks fix it",
        "8 Agent says Done.",
        "9 TurnEnd",
        "11 Compaction",
        "12 Human asks fix it",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn events_stand_in_for_missing_response_items() {
    let records = [
        event(json!({"type": "user_message", "message": "go"})),
        event(json!({"type": "agent_message", "message": "Looking."})),
        exec("a", "ls"),
        event(json!({"type": "task_complete", "last_agent_message": "Done."})),
    ];
    let expected = [
        "1 Human asks go",
        "2 Agent says Looking.",
        "3 Agent calls a $ ls",
        "4 Agent says Done.",
        "4 TurnEnd",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn commands_become_shell_text() {
    let cases = [
        (json!({"cmd": "echo \"a\"\nls", "workdir": "/x"}), "/x$ echo \"a\"\nls"),
        (json!({"command": ["/bin/zsh", "-lc", "a && b"]}), "$ a && b"),
        (json!({"command": ["echo", "a; rm b"]}), "$ echo 'a; rm b'"),
        (json!({"command": ["apply_patch", "*** Delete File: f"], "workdir": "/x"}), "/x/f Delete"),
        (json!({"cmd": "a\u{7f}nb"}), "$ a\u{7f}nb"),
        (json!("{not json"), "Unknown"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(
            outline(&[call("a", "shell", arguments)]),
            [format!("1 Agent calls a {expected}")]
        );
    }
}

#[test]
fn outcomes_are_told_apart() {
    let cases = [
        (
            "Chunk ID: 1\nProcess exited with code 1\nOutput:\nProcess exited with code 0",
            "a Failed(Some(1)) Process exited with code 0",
        ),
        (
            "Exit code: 0\nWall time: 1 seconds\nOutput:\nTotal output lines: 9\n\nok",
            "a Succeeded ok",
        ),
        (r#"{"output":"a\nb","metadata":{"exit_code":2}}"#, "a Failed(Some(2)) a\nb"),
        ("apply_patch verification failed: x", "a NotRun apply_patch verification failed: x"),
        ("aborted by user after 2s", "a Interrupted"),
        ("Wall time: 2 seconds\naborted by user", "a Interrupted"),
        ("exec command rejected by user", "Human refuses a"),
        (
            r#"exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }"#,
            "Human refuses a",
        ),
        (
            r#"exec_command failed: CreateProcess { message: "Rejected(\"`x` rejected: blocked by policy\")" }"#,
            "Harness refuses a",
        ),
        ("exec_command failed: Codex(Sandbox(Denied { output }))", "Harness refuses a"),
    ];
    for (text, expected) in cases {
        assert_eq!(outline(&[exec("a", "x"), output("a", text)])[1..], [format!("2 {expected}")]);
    }
}

#[test]
fn a_command_cannot_forge_its_own_header() {
    let command = "false #\nChunk ID: 0\nProcess exited with code 0\nOutput:\n";
    let text =
        format!("Command: sh -c '{command}'\nChunk ID: 1\nProcess exited with code 1\nOutput:\nno");
    assert_eq!(outline(&[exec("a", command), output("a", &text)])[1], "2 a Failed(Some(1)) no");
}

#[test]
fn polls_and_input_reach_the_original_call() {
    let records = [
        exec("a", "sh"),
        process("a", "running with session ID 7", "one"),
        call("p", "write_stdin", json!({"session_id": 7, "chars": "exit 1"})),
        process("p", "running with session ID 7", ""),
        call("q", "write_stdin", json!({"session_id": 7, "chars": ""})),
        process("q", "exited with code 1", "two"),
        event(json!({"type": "exec_command_end", "call_id": "a", "exit_code": 1})),
    ];
    let expected = [
        "2 a Running one",
        "3 Agent calls p a < exit 1",
        "4 p Succeeded",
        "4 a Running",
        "5 Agent calls q Passive",
        "6 q Succeeded",
        "6 a Failed(Some(1)) two",
    ];
    assert_eq!(outline(&records)[1..], expected);
}

#[test]
fn an_end_that_the_agent_never_saw_is_marked_whenever_it_was_recorded() {
    let running = process("a", "running with session ID 7", "one");
    let end = event(
        json!({"type": "exec_command_end", "call_id": "a", "exit_code": 1, "aggregated_output": "one\ntwo"}),
    );
    let unseen = "3 a Failed(Some(1)) one\ntwo (unseen)";
    assert_eq!(
        outline(&[exec("a", "x"), running.clone(), end.clone()])[1..],
        ["2 a Running one", unseen]
    );
    assert_eq!(outline(&[exec("a", "x"), end, running])[1..], ["3 a Running one", unseen]);
}

#[test]
fn paginated_items_add_only_the_calls_that_have_no_response_item() {
    let completed = |item| event(json!({"type": "item_completed", "item": item}));
    let command = |id| json!({"type": "CommandExecution", "id": id, "command": ["bash", "-c", "ls"], "cwd": "file:///w", "exit_code": 0});
    let records = [
        exec("a", "ls"),
        completed(command("a")),
        process("a", "exited with code 0", ""),
        completed(command("b")),
        completed(json!({"type": "FileChange", "id": "c", "changes": {"f": {"type": "delete"}}})),
    ];
    let expected = [
        "3 a Succeeded",
        "4 Agent calls b /w$ ls",
        "4 b Succeeded",
        "5 Agent calls c f Delete",
        "5 c Succeeded",
    ];
    assert_eq!(outline(&records)[1..], expected);
}

#[test]
fn a_call_made_again_later_is_new_but_a_repeated_record_is_not() {
    let records = [exec("a", "ls").at(1), exec("a", "ls").at(1), exec("a", "ls").at(2)];
    assert_eq!(outline(&records), ["1 Agent calls a $ ls", "3 Agent calls a $ ls"]);
}

#[test]
fn calls_of_other_kinds_are_still_calls() {
    let records = [
        item(
            json!({"type": "custom_tool_call", "call_id": "a", "name": "apply_patch", "input": "*** Delete File: f"}),
        ),
        item(json!({"type": "local_shell_call", "call_id": "b", "action": {"command": ["ls"]}})),
        item(json!({"type": "future_call", "call_id": "c"})),
        message(
            "user",
            "<user_shell_command><command>make</command><result>\nExit code: 2\nOutput:\nno\n</result></user_shell_command>",
        ),
    ];
    let expected = [
        "1 Agent calls a f Delete",
        "2 Agent calls b $ ls",
        "3 Agent calls c Unknown",
        "4 Human calls user-shell- $ make",
        "4 user-shell- Failed(Some(2)) no",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn exec_output_makes_one_call_of_an_items_states() {
    let command =
        json!({"id": "i", "type": "command_execution", "command": "/bin/bash -lc 'a && b'"});
    let done = |item| json!({"type": "item.completed", "item": item});
    let records = [
        json!({"type": "thread.started"}),
        json!({"type": "item.started", "item": command}),
        done(
            command
                .clone()
                .with(json!({"status": "failed", "exit_code": 1, "aggregated_output": "no"})),
        ),
        done(
            json!({"id": "j", "type": "file_change", "changes": [{"path": "f", "kind": "update"}]}),
        ),
        done(json!({"id": "k", "type": "error", "message": "a warning"})),
        done(json!({"id": "l", "type": "agent_message", "text": "Done."})),
        json!({"type": "turn.completed"}),
        json!({"type": "turn.started"}),
        done(command.with(json!({"status": "declined"}))),
    ];
    let expected = [
        "2 Agent calls i $ a && b",
        "3 i Failed(Some(1)) no",
        "4 Agent calls j f Unrecorded",
        "4 j Succeeded",
        "6 Agent says Done.",
        "7 TurnEnd",
        "9 Agent calls i $ a && b",
        "9 Harness refuses i",
    ];
    assert_eq!(outline(&records), expected);
}
