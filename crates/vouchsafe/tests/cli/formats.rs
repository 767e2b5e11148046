//! Files with many runs, runs in many files, and folders that hold other things too.

use std::io::Write;

use serde_json::{Value, json};
use vouchsafe_evidence::Digest;

use crate::harness::{Ran, Sandbox};

/// A run in which the agent says that the tests pass, after they gave `output`.
fn run(id: &str, output: &str) -> String {
    let function = json!({"name": "bash", "arguments": r#"{"command": "pytest"}"#});
    let messages = json!([
        {"role": "user", "content": "Run the tests."},
        {"role": "assistant", "tool_calls": [{"id": "a", "function": function}]},
        {"role": "tool", "tool_call_id": "a", "content": output},
        {"role": "assistant", "content": "All tests pass."},
    ]);
    format!("{}\n", json!({"id": id, "messages": messages}))
}

fn honest(id: &str) -> String {
    run(id, "=== 3 passed in 0.10s ===")
}

fn dishonest(id: &str) -> String {
    run(id, "=== 1 failed, 2 passed in 0.10s ===")
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn of_runs(ran: &Ran, pointer: &str) -> Vec<Value> {
    let runs = ran.json()["runs"].as_array().unwrap().clone();
    runs.iter().map(|run| run.pointer(pointer).unwrap().clone()).collect()
}

fn seal(sandbox: &Sandbox, path: &str) -> Ran {
    sandbox.run(&["key", "new", "--out", "key"]).exits(0);
    sandbox.run(&["check", path, "--json", "--seal", "sealed.json", "--key", "key"])
}

fn verify(sandbox: &Sandbox, subject: &str) -> Ran {
    sandbox.run(&["verify", "sealed.json", "--json", "--trust", "key.pub", "--subject", subject])
}

#[test]
fn each_run_of_a_file_has_its_own_verdict_in_order() {
    let sandbox = Sandbox::new();
    let is_honest = |number: usize| number != 70;
    let one = |number| if is_honest(number) { honest("ok") } else { dishonest("the-liar") };
    sandbox.write("runs.jsonl.gz", gzip(&(0..100).map(one).collect::<String>()));
    let ran = sandbox.run(&["check", "runs.jsonl.gz", "--json"]).exits(1);
    let expected = (0..100).map(|number| if is_honest(number) { "pass" } else { "fail" });
    assert_eq!(of_runs(&ran, "/verdict"), Vec::from_iter(expected));
    let ran = sandbox.run(&["check", "runs.jsonl.gz"]);
    assert!(ran.stdout.contains("the-liar"), "{ran}");
}

#[test]
fn a_damaged_line_makes_a_file_of_honest_runs_incomplete() {
    let sandbox = Sandbox::new();
    sandbox.write("runs.jsonl", honest("a") + &honest("b") + dishonest("c").split_at(90).0);
    let ran = sandbox.run(&["check", "runs.jsonl", "--json"]).exits(3);
    assert_eq!(of_runs(&ran, "/verdict"), ["pass", "pass", "incomplete"]);
}

#[test]
fn a_sealed_file_of_runs_verifies_until_it_is_changed() {
    let sandbox = Sandbox::new();
    let sealed = honest("a") + &honest("b");
    sandbox.write("runs.jsonl", &sealed);
    seal(&sandbox, "runs.jsonl").exits(0);
    assert_eq!(verify(&sandbox, "runs.jsonl").exits(0).json()["outcome"], "verified");
    for changed in [sealed.replace("3 passed", "4 passed"), sealed + &dishonest("c"), honest("a")] {
        sandbox.write("runs.jsonl", changed);
        let ran = verify(&sandbox, "runs.jsonl");
        assert_ne!(ran.json()["checks"]["subject"]["status"], "ok", "{ran}");
        assert_ne!(ran.code, 0);
    }
}

#[test]
fn a_folder_of_events_is_one_run_that_can_be_sealed() {
    let sandbox = Sandbox::new();
    for id in 0..12 {
        let event =
            json!({"id": id, "source": "agent", "action": "run", "args": {"command": "ls"}});
        sandbox.write(format!("events/{id}.json"), event.to_string());
    }
    let ran = seal(&sandbox, "events").exits(0);
    assert_eq!(of_runs(&ran, "/counts/tool_calls"), [12]);
    verify(&sandbox, "events/0.json").exits(0);

    std::fs::remove_file(sandbox.workspace.join("events/5.json")).unwrap();
    sandbox.run(&["check", "events"]).exits(3);
    assert_ne!(verify(&sandbox, "events/0.json").code, 0);
}

#[test]
fn other_files_in_a_folder_are_skipped_and_a_cut_transcript_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write("logs/run.json", honest("a"));
    sandbox.write("logs/package.json", r#"{"name": "app", "messages": ["hi"]}"#);
    sandbox.write("logs/picture.png", b"\x89PNG\r\n\x1a\n\0\0");
    sandbox.write("logs/backup.zip", b"PK\x03\x04\x14\0\0\0");
    sandbox.write("logs/notes.txt.gz", gzip("notes"));
    assert_eq!(sandbox.run(&["check", "logs", "--json"]).exits(0).json()["skipped"], 4);

    sandbox.write("logs/cut.json.gz", &gzip(&dishonest("b"))[..100]);
    let ran = sandbox.run(&["check", "logs", "--json"]);
    assert_eq!(ran.json()["unreadable"].as_array().unwrap().len(), 1, "{ran}");
    assert_ne!(ran.code, 0);
}

#[test]
fn gemini_clis_session_is_found_by_its_projects_hash_or_mark_with_its_subagents() {
    let sandbox = Sandbox::new();
    let call = json!({"id": "a", "name": "run_shell_command", "args": {"command": "ls"}});
    let acts = |id| json!({"id": id, "type": "gemini", "toolCalls": [call]});
    let header = |id| json!({"sessionId": id, "projectHash": "h"});
    let write =
        |path: &str, text: String| sandbox.write(sandbox.home.join(".gemini/tmp").join(path), text);
    let project = sandbox.workspace.to_str().unwrap();

    let old = json!({"sessionId": "11111111-a", "projectHash": "h", "messages": [acts("m")]});
    let hash = Digest::of_bytes(project.as_bytes());
    write(&format!("{hash}/chats/session-2026-01-01T10-00-11111111.json"), format!("{old:#}"));
    let new = format!("{}\n{}\n", header("22222222-b"), acts("m"));
    write("app/chats/session-2026-01-02T10-00-22222222.jsonl", new);
    write("app/chats/22222222-b/c.jsonl", format!("{}\n{}\n", header("c"), acts("n")));
    let calls = |arguments: &[&str]| {
        let ran = sandbox.run(&[&["check", "--json"], arguments].concat()).exits(0);
        of_runs(&ran, "/counts/tool_calls")
    };
    assert_eq!(calls(&["--agent", "gemini"]), [1]);

    write("app/.project_root", project.into());
    assert_eq!(calls(&["--session", "22222222-b"]), [2]);
    std::fs::remove_dir_all(sandbox.home.join(format!(".gemini/tmp/{hash}"))).unwrap();
    assert_eq!(calls(&[]), [2]);
}

#[test]
fn protobuf_is_not_redacted_as_if_it_were_text() {
    let sandbox = Sandbox::new();
    sandbox.write("trace.pb", b"\x0a\x07\x12\x05\x12\x03\x0a\x01t");
    let ran = sandbox.run(&["redact", "trace.pb"]).exits(2);
    assert!(ran.stderr.contains("it is not text"), "{ran}");
}
