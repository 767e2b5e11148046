use serde_json::{Value, json};

use crate::records::claude::{bash, call, error, ok, say, user};
use crate::records::{Record, codex};
use crate::support::{Files, outline};

fn task(id: &str) -> Value {
    call(id, "Task", json!({"prompt": "p"}))
}

fn finished(id: &str, agent: &str) -> Value {
    ok(id, "").with(json!({"toolUseResult": {"agentId": agent}}))
}

fn sidechain(record: Value) -> Value {
    record.with(json!({"isSidechain": true}))
}

fn absences(events: Vec<String>) -> Vec<String> {
    events.into_iter().filter(|event| event.ends_with("AbsentSubagent")).collect()
}

#[test]
fn a_childs_file_is_merged_by_time() {
    let main = [
        task("t").at(1).with(json!({"cwd": "/w"})),
        bash("a", "ls").at(3),
        finished("t", "x").at(6),
    ];
    let child = vec![
        user("p").at(2),
        bash("b", "make").at(2).with(json!({"cwd": "/w"})),
        bash("c", "make").at(4).with(json!({"cwd": "/other"})),
        say("Done.").at(5),
        json!({"type": "system", "subtype": "turn_duration"}),
    ];
    let expected = [
        "1 in /w",
        "1 Agent calls t Delegate",
        "1:2 Subagent calls b $ make",
        "2 Agent calls a $ ls",
        "1:3 Subagent calls c /other$ make",
        "1:4 Subagent says Done.",
        "3 t Succeeded (subagent x)",
    ];
    assert_eq!(Files { filed: vec![("x", child)], named: vec![] }.outline(&main), expected);
}

#[test]
fn a_child_precedes_its_result_even_without_times() {
    let expected =
        ["1 Agent calls t Delegate", "1:1 Subagent calls b $ make", "2 t Succeeded (subagent x)"];
    for child in [bash("b", "make"), bash("b", "make").at(9)] {
        let files = || vec![("x", vec![child.clone()])];
        let main = [task("t"), finished("t", "x")];
        assert_eq!(Files { filed: files(), named: vec![] }.outline(&main), expected);
        assert_eq!(Files { filed: vec![], named: files() }.outline(&main), expected);
    }
}

#[test]
fn an_echo_counts_as_the_childs_record_and_only_once() {
    let echo = |record: Value| json!({"type": "progress", "parentToolUseID": "t", "data": {"agentId": "x", "message": record}});
    let child = vec![bash("b", "make").at(2), ok("b", "built").at(4)];
    let main = [
        task("t").at(1),
        echo(child[0].clone()).at(3),
        echo(child[1].clone()).at(5),
        ok("t", "").at(6),
    ];
    let merged = Files { filed: vec![("x", child)], named: vec![] }.outline(&main);
    assert_eq!(
        merged[1..],
        ["1:1 Subagent calls b $ make", "1:2 b Succeeded built", "4 t Succeeded"]
    );
    assert_eq!(
        outline(&main)[1..],
        ["2 Subagent calls b $ make", "3 b Succeeded built", "4 t Succeeded"]
    );
}

#[test]
fn absence_is_reported_at_the_call_that_ran_and_left_no_record() {
    let main = [
        task("inline"),
        sidechain(user("p")),
        sidechain(bash("b", "make")),
        ok("inline", ""),
        task("absent"),
        finished("absent", "x"),
        task("refused"),
        error("refused", "The user doesn't want to proceed"),
    ];
    assert_eq!(absences(outline(&main)), ["5 AbsentSubagent"]);
}

#[test]
fn one_unnamed_child_answers_for_one_call() {
    let main = [task("s").at(1), task("t").at(1), ok("s", "").at(3), ok("t", "").at(3)];
    let files = Files { filed: vec![("x", vec![say("Done.").at(2)])], named: vec![] };
    assert_eq!(absences(files.outline(&main)), ["2 AbsentSubagent"]);
}

#[test]
fn a_file_that_holds_only_the_prompt_is_no_record() {
    let files = Files { filed: vec![("x", vec![user("p")])], named: vec![] };
    assert_eq!(absences(files.outline(&[task("t"), finished("t", "x")])), ["1 AbsentSubagent"]);
}

#[test]
fn a_streams_background_child_may_follow_its_receipt() {
    let receipt =
        |id| ok(id, "").with(json!({"tool_use_result": {"isAsync": true, "agentId": id}}));
    let main = [
        task("s").with(json!({"session_id": "1"})),
        task("t"),
        receipt("s"),
        receipt("t"),
        bash("b", "make").with(json!({"parent_tool_use_id": "s"})),
    ];
    assert_eq!(absences(outline(&main)), ["2 AbsentSubagent"]);
}

#[test]
fn a_subagent_read_alone_is_the_agent() {
    let records = [user("p"), say("Done.")].map(sidechain);
    assert_eq!(outline(&records), ["1 Harness asks p", "2 Agent says Done."]);
}

#[test]
fn a_fork_adds_only_what_it_did_itself() {
    let header = codex::header(json!({"cwd": "/w"}));
    let history = [
        codex::message("user", "go"),
        codex::message("assistant", "Looking."),
        codex::exec("a", "ls"),
        codex::call("s", "spawn_agent", json!({})),
    ];
    let mut main = vec![header.clone().at(1)];
    main.extend(history.iter().map(|record| record.clone().at(1)));
    main.extend([
        codex::output("s", r#"{"agent_id":"x"}"#).at(2),
        codex::message("assistant", "Done.").at(9),
    ]);

    let source = json!({"cwd": "/w", "forked_from_id": "p", "source": {"subagent": {}}});
    let own = [
        codex::output("s", "You are the newly spawned agent."),
        codex::exec("b", "make"),
        codex::message("assistant", "Done."),
    ];
    let fork = [codex::header(source), header].into_iter().chain(history).chain(own);
    let files =
        Files { filed: vec![], named: vec![("x", fork.map(|record| record.at(3)).collect())] };
    let expected = [
        r#"6 s Succeeded {"agent_id":"x"} (subagent x)"#,
        "1:8 Subagent calls b $ make",
        "1:9 Subagent says Done.",
        "7 Agent says Done.",
    ];
    assert_eq!(files.outline(&main)[5..], expected);
    assert_eq!(absences(outline(&main)), ["5 AbsentSubagent"]);
}
