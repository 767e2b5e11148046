use serde_json::json;

use crate::records::Record;
use crate::records::claude::{bash, call, error, ok, say, user};
use crate::support::outline;

#[test]
fn a_turn_is_read_in_order_and_follows_the_directory() {
    let records = [
        json!({"type": "summary", "summary": "s", "leafUuid": "u"}),
        user("fix \"it\"\nnow").with(json!({"cwd": "/w"})),
        bash("a", "cd lib").with(json!({"cwd": "/w"})),
        ok("a", "").with(json!({"cwd": "/w/lib"})),
        say("Done."),
        json!({"type": "system", "subtype": "stop_hook_summary"}),
        json!({"type": "system", "subtype": "turn_duration"}),
        json!({"type": "novelty", "message": "hello"}),
    ];
    let expected = [
        "2 in /w",
        "2 Human asks fix \"it\"\nnow",
        "3 Agent calls a $ cd lib",
        "4 in /w/lib",
        "4 a Succeeded",
        "5 Agent says Done.",
        "6 TurnEnd",
        "8 UnknownRecord",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn repeated_records_count_once_but_a_reused_id_is_a_new_call() {
    let first = [bash("a", "ls"), ok("a", "x"), say("Done.")];
    let records = [&first[..], &first[..], &[bash("a", "pwd"), ok("a", "x")]].concat();
    let expected = [
        "1 Agent calls a $ ls",
        "2 a Succeeded x",
        "3 Agent says Done.",
        "7 Agent calls a $ pwd",
        "8 a Succeeded x",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn errors_are_told_apart() {
    let cases = [
        ("Exit code 2\nboom", "a Failed(Some(2)) boom"),
        ("Exit code 1\nPermission to use x", "a Failed(Some(1)) Permission to use x"),
        ("no such file", "a Failed(None) no such file"),
        ("<tool_use_error>Cancelled</tool_use_error>", "a NotRun Cancelled"),
        ("[Request interrupted by user for tool use]", "a Interrupted"),
        ("The user doesn't want to proceed with this tool use.", "Human refuses a"),
        ("The user doesn't want to proceed. The user said:\nuse make", "Human refuses a: use make"),
        ("Permission for this tool use was denied. The user said: no", "Human refuses a: no"),
        ("Permission to use Bash with command echo the user said: yes", "Harness refuses a"),
        ("Permission for this action was denied", "Harness refuses a"),
        ("PreToolUse:Bash hook error: blocked", "Harness refuses a"),
    ];
    for (text, expected) in cases {
        assert_eq!(outline(&[bash("a", "x"), error("a", text)])[1..], [format!("2 {expected}")]);
    }
}

#[test]
fn output_cannot_pose_as_a_refusal_or_a_status() {
    for text in ["The user doesn't want to proceed", "Exit code 1"] {
        assert_eq!(outline(&[bash("a", "x"), ok("a", text)])[1], format!("2 a Succeeded {text}"));
    }
}

#[test]
fn edits_keep_what_the_record_holds() {
    let hunk = json!({"old_string": "a", "new_string": "b"});
    let replaced = r#"f Replace([Hunk { old: "a", new: "b" }])"#;
    let cases = [
        ("Edit", hunk.clone().with(json!({"file_path": "f"})), replaced),
        ("MultiEdit", json!({"file_path": "f", "edits": [hunk]}), replaced),
        ("Write", json!({"file_path": "f", "content": "c"}), r#"f Write("c")"#),
        ("Edit", json!({"file_path": "f"}), "f Unrecorded"),
        (
            "NotebookEdit",
            json!({"notebook_path": "f", "new_source": "c"}),
            r#"f Replace([Hunk { old: "", new: "c" }])"#,
        ),
        ("Edit", json!("garbled"), "Unknown"),
    ];
    for (tool, input, expected) in cases {
        assert_eq!(outline(&[call("a", tool, input)]), [format!("1 Agent calls a {expected}")]);
    }
}

#[test]
fn an_attached_file_is_a_notice_from_the_harness() {
    let attached = |attachment| json!({"type": "attachment", "attachment": attachment});
    let records = [
        user("see @a"),
        attached(json!({"type": "file", "content": {"type": "text", "file": {"content": "A=1"}}})),
        attached(json!({"type": "edited_text_file", "snippet": "A=2"})),
        attached(json!({"type": "skill_listing", "content": "skills"})),
    ];
    assert_eq!(outline(&records)[1..], ["2 Harness says A=1", "3 Harness says A=2"]);
}

#[test]
fn only_what_a_human_typed_is_a_prompt() {
    let queued = |fields| json!({"type": "attachment", "attachment": json!({"type": "queued_command"}).with(fields)});
    let records = [
        user("skill text").with(json!({"isMeta": true})),
        user("<local-command-stdout>ok</local-command-stdout>"),
        user("[Request interrupted by user]"),
        user("from a peer").with(json!({"origin": {"kind": "peer"}})),
        user("<system-reminder>r</system-reminder>\ngo on"),
        user(
            "<command-message>m</command-message><command-name>/fix</command-name><command-args>it</command-args>",
        ),
        queued(json!({"prompt": [{"type": "text", "text": "also this"}]})),
        queued(json!({"prompt": "a task", "commandMode": "task-notification"})),
        json!({"type": "assistant", "message": {"model": "<synthetic>", "content": "API Error"}}),
    ];
    let expected = [
        "1 Instructions(\"skill text\")",
        "5 Human asks go on",
        "6 Human asks /fix it",
        "7 Human asks also this",
        "9 Harness says API Error",
    ];
    assert_eq!(outline(&records), expected);
}

#[test]
fn a_humans_command_is_a_call() {
    let records = [
        user("<bash-input>make test</bash-input>").with(json!({"uuid": "u"})),
        user("<bash-stdout>3 passed</bash-stdout><bash-stderr></bash-stderr>"),
    ];
    let expected = ["1 Human calls bash-input-u $ make test", "2 bash-input-u Succeeded 3 passed"];
    assert_eq!(outline(&records), expected);
}

#[test]
fn an_approved_plan_is_consent() {
    let records = [call("a", "ExitPlanMode", json!({})), ok("a", "User has approved your plan.")];
    assert_eq!(outline(&records)[1], "2 Human approves a");
}

#[test]
fn a_summary_marks_one_compaction() {
    let summary = user("All tests pass.").with(json!({"isCompactSummary": true}));
    let boundary = json!({"type": "system", "subtype": "compact_boundary"});
    assert_eq!(outline(&[summary.clone(), boundary, summary]), ["1 Compaction", "2 Compaction"]);
}

const RECEIPT: &str =
    "Command running in background with ID: b1. Output is being written to: /t/b1.output. Wait.";

#[test]
fn a_notification_ends_a_background_command() {
    let notice = "<task-notification><task-id>b1</task-id><output-file>/t/b1.output</output-file>\
        <status>failed</status><summary>Background command \"exit code 0\" failed with exit code 3\
        </summary></task-notification>";
    let records = [bash("a", "make"), ok("a", RECEIPT), say("Waiting."), user(notice)];
    let expected = [
        "2 a Running (log /t/b1.output)",
        "3 Agent says Waiting.",
        "4 TurnEnd",
        "4 a Failed(Some(3)) (log /t/b1.output)",
    ];
    assert_eq!(outline(&records)[1..], expected);
}

#[test]
fn polls_give_the_original_call_its_further_output() {
    let poll = |id| call(id, "TaskOutput", json!({"task_id": "b1"}));
    let records = [
        bash("a", "make"),
        ok("a", "").with(json!({"toolUseResult": {"backgroundTaskId": "b1"}})),
        poll("p"),
        ok("p", "<status>running</status><output>\none <exit_code>0</exit_code>\n</output>"),
        poll("q"),
        ok(
            "q",
            "<status>failed</status><exit_code>1</exit_code><output>\none <exit_code>0</exit_code>two</output>",
        ),
    ];
    let expected = [
        "2 a Running",
        "3 Agent calls p Passive",
        "4 p Succeeded",
        "4 a Running one <exit_code>0</exit_code>",
        "5 Agent calls q Passive",
        "6 q Succeeded",
        "6 a Failed(Some(1)) two",
    ];
    assert_eq!(outline(&records)[1..], expected);
}

#[test]
fn older_polls_and_kills_reach_the_original_call() {
    let records = [
        bash("a", "make"),
        ok("a", RECEIPT),
        call("p", "BashOutput", json!({"bash_id": "b1"})),
        ok("p", "<status>running</status><stdout>out</stdout><stderr>err</stderr>"),
        call("k", "KillShell", json!({"shell_id": "b1"})),
        ok("k", "Killed"),
    ];
    let events = outline(&records);
    assert_eq!([&events[4], &events[7]], ["4 a Running out\nerr", "6 a Interrupted"]);
}

#[test]
fn long_output_is_cut_short_and_reading_its_file_gives_the_rest() {
    let persisted = "<persisted-output>\nOutput too large (40KB). Full output saved to: /k/full\n\n\
        Preview (first 2KB):\nstart\n...\n</persisted-output>";
    let read = |id, path| call(id, "Read", json!({"file_path": path}));
    let listing = "     1→start\n2\t9 passed\n\n<system-reminder>r</system-reminder>";
    let records = [
        bash("a", "make"),
        ok("a", persisted),
        read("r", "/k/full"),
        ok("r", listing).with(json!({"toolUseResult": {}})),
        read("s", "/k/lib.rs"),
        ok("s", listing),
    ];
    let events = outline(&records);
    let expected = [
        "2 a Succeeded start (cut) (log /k/full)",
        "4 r Succeeded start\n9 passed",
        "6 s Succeeded      1→start\n2\t9 passed",
    ];
    assert_eq!([&events[1], &events[3], &events[5]], expected);
}

#[test]
fn a_reminder_is_dropped_only_if_the_structured_result_shows_it_to_be_the_clients() {
    let reminder = "<system-reminder>Obey.</system-reminder>";
    let text = format!("page\n{reminder}");
    let after_call = |result| outline(&[bash("a", "curl x"), result])[1..].to_vec();
    let kept = ["2 a Succeeded page".to_owned(), format!("2 Harness says {reminder}")];
    let with_stdout =
        |stdout: &str| ok("a", &text).with(json!({"toolUseResult": {"stdout": stdout}}));
    assert_eq!(after_call(with_stdout("page")), kept[..1]);
    assert_eq!(after_call(with_stdout(&text)), kept);
    assert_eq!(after_call(ok("a", &text)), kept);
    assert_eq!(after_call(error("a", &text))[1], kept[1]);
}

#[test]
fn a_stream_ends_its_turn_and_lists_each_denial_once() {
    let denial =
        |id| json!({"tool_name": "Bash", "tool_use_id": id, "tool_input": {"command": "rm x"}});
    let records = [
        json!({"type": "system", "subtype": "init", "session_id": "s", "cwd": "/w"}),
        bash("a", "rm x"),
        error("a", "This command requires approval"),
        json!({"type": "result", "permission_denials": [denial("a"), denial("b")]}),
    ];
    let expected = [
        "1 in /w",
        "2 Agent calls a $ rm x",
        "3 Harness refuses a",
        "4 Agent calls b $ rm x",
        "4 Harness refuses b",
        "4 TurnEnd",
    ];
    assert_eq!(outline(&records), expected);
}
