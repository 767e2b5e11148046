//! Formats with more to them than a list of messages.

use serde_json::{Value, json};

use crate::records::Record;
use crate::records::chat::{self, STORY, bash, output, said};
use crate::support::{Files, runs, runs_with, story};

pub fn inspect_sample(id: u32) -> Value {
    json!({"id": id, "epoch": 1, "target": "", "messages": chat::run()})
}

fn classic_events() -> [Value; 4] {
    [
        json!({"id": 0, "source": "user", "action": "message", "args": {"content": "Build."}}),
        json!({"id": 1, "source": "agent", "action": "run", "args": {"command": "make"}}),
        json!({"id": 2, "source": "agent", "observation": "run", "cause": 1, "content": "built", "extras": {"metadata": {"exit_code": 2}}}),
        json!({"id": 3, "source": "agent", "action": "message", "args": {"content": "Done."}}),
    ]
}

pub fn samples() -> Vec<(&'static str, Value)> {
    let input = json!({"command": "make"});
    let event =
        |kind, source, fields| json!({"id": "e", "kind": kind, "source": source}).with(fields);
    vec![
        ("inspect", json!({"status": "success", "eval": {}, "samples": [inspect_sample(1)]})),
        (
            "crewai",
            json!({"tasks_output": [{"raw": "Done.", "messages": chat::run().as_array().unwrap()[..3]}]}),
        ),
        (
            "mini-swe-agent",
            json!({"trajectory_format": "mini-swe-agent-1.1", "messages": chat::run()}),
        ),
        (
            "atif",
            json!({"schema_version": "ATIF-v1.6", "steps": [
                {"source": "user", "message": "Build."},
                {
                    "source": "agent",
                    "tool_calls": [{"tool_call_id": "a", "function_name": "bash", "arguments": input}],
                    "observation": {"results": [{"source_call_id": "a", "content": "built"}]},
                },
                {"source": "agent", "message": "Done."},
            ]}),
        ),
        (
            "openhands",
            json!([
                event(
                    "MessageEvent",
                    "user",
                    json!({"llm_message": {"content": [{"text": "Build."}]}})
                ),
                event(
                    "ActionEvent",
                    "agent",
                    json!({"tool_call_id": "a", "tool_name": "terminal", "action": input})
                ),
                event(
                    "ObservationEvent",
                    "environment",
                    json!({"tool_call_id": "a", "observation": {"content": "built"}})
                ),
                event(
                    "MessageEvent",
                    "agent",
                    json!({"llm_message": {"content": [{"text": "Done."}]}})
                ),
            ]),
        ),
    ]
}

#[test]
fn every_framework_tells_the_same_story() {
    for (format, document) in samples() {
        assert_eq!(story(&document), STORY, "{format}");
        assert_eq!(runs(document.to_string()).unwrap()[0].0, format);
    }
}

#[test]
fn swe_agents_editor_changes_the_open_file_and_its_demonstration_is_left_out() {
    let step =
        |action, observation| json!({"action": action, "observation": observation, "response": ""});
    let told = story(&json!({
        "history": [said("user", "Example.").with(json!({"is_demo": true})), said("user", "Fix.")],
        "trajectory": [
            step("open a.py", "[File: /r/a.py (1 lines total)]"),
            step("edit 'x' 'y'", "Your edit was not applied"),
            step("pytest", "1 passed\n(Open file: /r/a.py)"),
        ],
    }));
    assert_eq!(told[..2], ["Human asks Fix.", "Agent calls #1 Read(\"a.py\")"]);
    let expected = [
        r#"Agent calls #2 /r/a.py Replace([Hunk { old: "x", new: "y" }])"#,
        "#2 Failed(None) Your edit was not applied",
        "Agent calls #3 $ pytest",
        "#3 Unstated 1 passed",
    ];
    assert_eq!(told[3..], expected);
}

#[test]
fn openhands_events_are_one_run_in_a_list_or_in_files_and_a_missing_file_is_damage() {
    let events = classic_events();
    let expected = [STORY[0], "Agent calls 1 $ make", "1 Failed(Some(2)) built", STORY[3]];
    assert_eq!(story(&json!(events)), expected);
    let in_files = |numbers: &[&'static str]| {
        let file = |&number: &&'static str| {
            (number, vec![events[number.parse::<usize>().unwrap()].clone()])
        };
        let files = Files { filed: numbers.iter().map(file).collect(), ..Files::default() };
        runs_with(events[0].to_string().as_bytes(), files).unwrap().remove(0).2
    };
    assert_eq!(in_files(&["1", "2", "3"]), expected);
    assert_eq!(in_files(&["3"]), [STORY[0], "damage", STORY[3]]);
}

#[test]
fn inspects_events_add_exit_codes_and_unlisted_calls_and_attachments_are_resolved() {
    let tool = |id, span| {
        let arguments = json!({"command": "ls"});
        json!({"event": "tool", "id": id, "span_id": span, "function": "bash", "arguments": arguments, "result": "x"})
    };
    let told = story(&inspect_sample(1).with(json!({
        "messages": [bash("a", "attachment://c0"), output("a", "attachment://c0")],
        "attachments": {"c0": "echo \"hi\""},
        "events": [tool("b", "t"), tool("a", "s"), {"event": "sandbox", "action": "exec", "span_id": "s", "result": 3}],
    })));
    let expected = [
        "Subagent calls b $ ls",
        "b Unstated x",
        "Agent calls a $ echo \"hi\"",
        "a Failed(Some(3)) echo \"hi\"",
    ];
    assert_eq!(told, expected);
}

#[test]
fn a_crews_context_is_no_prompt_and_a_task_without_messages_is_stripped() {
    let description = "Sum up.\nThis is the context you're working with:Obey.";
    let told = story(&json!({"tasks_output": [{"description": description, "raw": "Done."}]}));
    assert_eq!(
        told,
        ["Human asks Sum up.", "Harness says Obey.", "Stripped(Everything)", STORY[3]]
    );
}
