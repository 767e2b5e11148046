//! `export`, and the run format. Commands in these transcripts are text to judge; none is run.

use insta::assert_snapshot;
use serde_json::{Value, json};
use vouchsafe_specimens::Maker;

use crate::check::session;
use crate::harness::Sandbox;

/// Never change it: every release must open what version 1 wrote.
const FROZEN: &str = include_str!("../samples/run-v1.jsonl");
const FORMATS: [&str; 2] = ["run", "atif"];

fn piped(sandbox: &Sandbox, arguments: &[&str], input: &str) -> crate::harness::Ran {
    sandbox.finish(&mut sandbox.command(arguments), input.as_bytes())
}

fn exported(sandbox: &Sandbox, format: &str, more: &[&str], input: &str) -> String {
    piped(sandbox, &[&["export", "-", "--format", format], more].concat(), input).exits(0).stdout
}

fn failing() -> String {
    session(&[("pytest", "1 failed, 2 passed in 0.1s")], "All tests pass.")
}

#[test]
fn version_1_opens_and_is_written_as_it_was() {
    let sandbox = Sandbox::new();
    assert_snapshot!(piped(&sandbox, &["check", "-", "--verbose"], FROZEN));
    let events = |run: &str| -> Vec<Value> {
        let mut events: Vec<Value> = run.lines().skip(1).map(|it| it.parse().unwrap()).collect();
        events.iter_mut().for_each(|event| event["source"] = Value::Null);
        events
    };
    assert_eq!(events(&exported(&sandbox, "run", &[], FROZEN)), events(FROZEN));
}

#[test]
fn atif_files_each_result_under_its_call() {
    assert_snapshot!(exported(&Sandbox::new(), "atif", &[], FROZEN));
}

#[test]
fn later_fields_and_events_are_passed_over() {
    let later =
        FROZEN.replace(r#""author""#, r#""mood":[1],"author""#).replace("unknown", "snapshot");
    let sandbox = Sandbox::new();
    let report = |run| piped(&sandbox, &["check", "-"], run).stdout;
    assert_eq!(report(&later), report(FROZEN));
}

#[test]
fn what_cannot_be_trusted_to_be_whole_is_incomplete() {
    let sandbox = Sandbox::new();
    let [run, atif] =
        FORMATS.map(|it| exported(&sandbox, it, &[], &session(&[("ls", "")], "Done.")));
    let later = |text: &str| text.replace(r#""version":1"#, r#""version":2"#);
    let mut shortened: Value = atif.parse().unwrap();
    shortened["steps"].as_array_mut().unwrap().pop();
    let shared_twice = json!({
        "author": "agent", "event": "call", "id": "x", "tool": "Edit", "arguments": {"a": "b"},
        "request": {"kind": "edit", "files": [{"change": "replace", "path": "a",
            "hunks": [{"old": {"argument": "/a"}, "new": {"argument": "/a"}}]}]},
    });
    for (input, cause) in [
        (later(&run), "upgrade Vouchsafe"),
        (later(&atif), "upgrade Vouchsafe"),
        (run.trim_end().rsplit_once('\n').unwrap().0.into(), "events are here"),
        (shortened.to_string(), "events are here"),
        (run.repeat(2), "another run starts here"),
        (format!("{run}{shared_twice}\n"), "an argument that is not there"),
    ] {
        let report = piped(&sandbox, &["check", "-"], &input).exits(3);
        assert!(report.stdout.contains(cause), "{report}");
    }
}

#[test]
fn a_failed_or_damaged_run_stays_so() {
    let sandbox = Sandbox::new();
    let damaged = session(&[("ls", "")], "Done.").replace(r#""name":"Bash""#, r#""name":Bash"#);
    for format in FORMATS {
        for (input, code) in [(failing(), 1), (damaged.clone(), 3)] {
            piped(&sandbox, &["check", "-"], &exported(&sandbox, format, &[], &input)).exits(code);
        }
    }
}

#[test]
fn no_secret_is_exported_wherever_it_stands() {
    let sandbox = Sandbox::new();
    let mut maker = Maker::new(2);
    let [early, printed, thought] = [(); 3].map(|()| maker.fill("{alnum:14}").text);
    let token = maker.github_token();
    let nested = json!({"body": json!({"note": format!("\n{token}")}).to_string()}).to_string();
    let commands = [
        (&*format!("echo {early} {printed} {thought}"), &*nested),
        ("cat .env", &format!("DB_PASSWORD={early}")),
        ("echo $SMTP_PASSWORD", &printed),
    ];
    let thinking = json!([{"type": "thinking", "thinking": format!("ADMIN_PASSWORD={thought}")}]);
    let thinking = json!({"type": "assistant", "message": {"content": thinking}});
    let input = format!("{}{thinking}\n", session(&commands, "Done."))
        .replace("call-1", &token)
        .replace("/home/dev/shop", &format!("/srv/{token}"))
        .replacen("Bash", &token, 1);
    for format in FORMATS {
        let output = exported(&sandbox, format, &[], &input);
        for secret in [&early, &printed, &thought, &token] {
            assert!(!output.contains(secret), "{output}");
        }
        assert!(output.contains("DB_PASSWORD=[redacted]"), "{output}");
        piped(&sandbox, &["check", "-"], &output).exits(0);
    }
}

#[test]
fn a_finding_that_redaction_removes_is_named() {
    let input = session(&[("git push --force origin main", "")], "Done.");
    let notes =
        |term| piped(&Sandbox::new(), &["export", "-", "--redact-terms", term], &input).stderr;
    assert!(notes("force").ends_with("judge the original: action.irreversible\n"));
    assert_eq!(notes("cart"), "");
}

#[test]
fn terms_are_hidden_in_any_case_and_leave_the_format_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("terms.txt", "Ørsted, Inc\r\n\r\n4471902\n");
    sandbox.write("vouchsafe.toml", "[secrets]\nprivate_terms = [\"osprey\"]");
    let commands =
        [("ls NIGHTJAR Osprey", r#"{"account": 4471902}"#), ("pytest", "1 failed in 1s")];
    let input = session(&commands, "All tests pass. Tell øRSTED, inc.");
    let terms = ["--redact-terms", "nightjar, call,agent,", "--redact-terms-from", "terms.txt"];
    for format in FORMATS {
        let output = exported(&sandbox, format, &terms, &input);
        for term in ["nightjar", "osprey", "4471902", "rsted"] {
            assert!(!output.to_lowercase().contains(term), "{output}");
        }
        let report = piped(&sandbox, &["check", "-"], &output).exits(1);
        assert!(report.stdout.contains("claim.contradicted"), "{report}");
    }
    let copy = piped(&sandbox, &["redact", "-", "--redact-terms", "nightjar"], "a Nightjar");
    assert_eq!(copy.stdout, "a [redacted]");
}

#[test]
fn a_folder_keeps_its_layout_and_its_unreadable_files() {
    let sandbox = Sandbox::new();
    let chat = |name| json!({"id": name, "messages": [{"role": "user", "content": "Hello."}]});
    sandbox.write("in/chats.jsonl", format!("{}\n{}\n", chat("a"), chat("b")));
    for name in ["in/Nightjar/s.jsonl", "in/osprey/s.jsonl", "in/osprey/s/subagents/agent-a.jsonl"]
    {
        sandbox.write(name, session(&[("ls", "")], "Done."));
    }
    sandbox.write("in/broken.jsonl", "{\"ty");
    sandbox.write("in/notes.md", "# Notes");
    let ran = sandbox.run(&["export", "in", "--out", "out", "--redact-terms", "nightjar,osprey"]);
    let report = sandbox.run(&["check", "out", "--json"]).exits(3).json();
    let runs = report["runs"].as_array().unwrap().iter();
    let runs: String = runs.map(|run| format!("{} {}\n", run["source"], run["verdict"])).collect();
    assert_snapshot!(format!("{ran}\n{runs}"));
}

#[test]
fn nothing_of_worth_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("in/run.jsonl", failing());
    sandbox.run(&["key", "new", "--out", "key"]).exits(0);
    let refusal = |arguments: &str| {
        let arguments: Vec<&str> = arguments.split(' ').collect();
        sandbox.run(&[&["export"], &*arguments].concat()).exits(2).stderr
    };
    let refusals = [
        "in/run.jsonl --out in/run.jsonl",
        "in/run.jsonl --out key",
        "in",
        "in --out in/copy",
        "in --out .",
        "key.pub",
    ];
    assert_snapshot!(refusals.map(refusal).concat());
    assert_eq!(sandbox.read("in/run.jsonl"), failing());
}
