use insta::assert_snapshot;
use serde_json::json;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::judgement::{Extent, JudgedRun, Judgement, Source};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::Place;
use vouchsafe_evidence::runs::{self, Judged};
use vouchsafe_evidence::{Digest, PrivateKey, forge};

use crate::harness::{Ran, Sandbox, as_powershell_writes};

const MAIN: &str = "s1.jsonl";
const CHILD: &str = "s1/subagents/agent-a1.jsonl";

/// A prompt and its answer, as Claude Code records them.
fn turn(prompt: &str, agent: Option<&str>) -> String {
    let record = |role: &str, text: &str| {
        let message = json!({"role": role, "content": [{"type": "text", "text": text}]});
        let record = json!({
            "type": role, "uuid": format!("{role}-{prompt}"), "parentUuid": null, "sessionId": "s1",
            "isSidechain": agent.is_some(), "agentId": agent, "cwd": "/project", "message": message,
        });
        format!("{record}\n")
    };
    record("user", prompt) + &record("assistant", "Hello.")
}

/// Seals `files` as one run into `run.json`, with a fixed key and time so that output is stable.
fn seal(sandbox: &Sandbox, files: &[&str], rules: &[Rule]) -> String {
    let source = |path: &&str| {
        let bytes = sandbox.read(path).into_bytes();
        let sha256 = Some(Digest::of_bytes(&bytes).0);
        Source { path: (*path).into(), length: bytes.len() as u64, sha256 }
    };
    let finding = |&rule| Finding::new(rule, Place { source: 0, line: 2 }, "", Quote::default());
    let run = JudgedRun {
        part: None,
        format: "claude-code",
        sources: files.iter().map(source).collect(),
        extent: Extent::Session,
        judgement: Judgement {
            findings: rules.iter().map(finding).collect(),
            ..Judgement::default()
        },
    };
    let judged = Judged {
        runs: &[run],
        unreadable: 0,
        policy: &InForce::default(),
        rules_run: &vouchsafe_rules::rules_run(&InForce::default()),
        now: "2027-01-03T12:00:00Z".parse().unwrap(),
    };
    let key = PrivateKey::from_seed(&[7; 32]);
    let evidence = runs::seal(&judged, &key).unwrap();
    sandbox.write("signer.pub", key.public().to_pem().unwrap());
    sandbox.write("run.json", &evidence);
    evidence
}

/// A sandbox with a transcript, and its evidence, which has a finding for each of `rules`.
fn sealed(rules: &[Rule]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write(MAIN, turn("hi", None));
    let evidence = seal(&sandbox, &[MAIN], rules);
    (sandbox, evidence)
}

fn verify(sandbox: &Sandbox, options: &[&str]) -> Ran {
    sandbox.run(&[&["verify", "run.json", "--trust", "signer.pub"], options].concat())
}

/// The exit code, the outcome, and each check that is neither fine nor skipped.
fn summary(sandbox: &Sandbox, options: &[&str]) -> String {
    let ran = verify(sandbox, &[options, &["--json"]].concat());
    let report = ran.json();
    let checks = report["checks"].as_object().unwrap().iter();
    let flagged = checks.filter(|(_, it)| it["status"] != "ok" && it["status"] != "skipped");
    let names: String = flagged.map(|(name, _)| format!(" {name}")).collect();
    format!("{} {}{names}", ran.code, report["outcome"].as_str().unwrap())
}

#[cfg(unix)]
fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777
}

#[test]
fn a_new_key_is_private_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&["key", "new", "--out", "ci.key"]).exits(0);
    let private = sandbox.read("ci.key");
    assert!(sandbox.read("ci.key.pub").starts_with("-----BEGIN PUBLIC KEY-----\n"));
    #[cfg(unix)]
    assert_eq!(mode(&sandbox.workspace.join("ci.key")), 0o600);

    sandbox.run(&["key", "new", "--out", "ci.key"]).exits(2);
    assert_eq!(sandbox.read("ci.key"), private);
    sandbox.write("other.pub", "mine");
    let refused = sandbox.run(&["key", "new", "--out", "other"]).exits(2);
    assert_eq!(refused.stderr, "error: `other.pub` exists, and a key is never overwritten\n");
    assert!(!sandbox.workspace.join("other").exists());
}

#[test]
fn racing_first_uses_agree_on_one_key() {
    let sandbox = Sandbox::new();
    let racers = [(); 8].map(|()| sandbox.command(&["key", "show"]).spawn().unwrap());
    let shown = racers.map(|racer| racer.wait_with_output().unwrap().stdout);
    let keys = sandbox.vouchsafe_home.join("keys");
    assert_eq!(shown, [(); 8].map(|()| sandbox.read(keys.join("user.pub")).into_bytes()));
    assert_eq!(keys.read_dir().unwrap().count(), 2);
    #[cfg(unix)]
    assert_eq!((mode(&keys), mode(&keys.join("user"))), (0o700, 0o600));
}

#[test]
fn sound_evidence_verifies_with_its_transcript() {
    let (sandbox, _) = sealed(&[]);
    assert_snapshot!(verify(&sandbox, &["--subject", MAIN]));
}

#[test]
fn a_sound_record_of_a_failing_run_is_not_a_forgery() {
    let (sandbox, _) = sealed(&[Rule::Contradicted, Rule::Privilege]);
    assert_snapshot!("failing", verify(&sandbox, &[]));
    let json = verify(&sandbox, &["--format", "json"]).exits(1).stdout;
    assert_snapshot!("failing_json", json.replace(env!("CARGO_PKG_VERSION"), "[version]"));
}

#[test]
fn each_forgery_names_the_check_that_caught_it() {
    let (sandbox, evidence) = sealed(&[Rule::Contradicted]);
    let whitewashed = forge::whitewash(&evidence).unwrap();
    sandbox.write("run.json", &whitewashed);
    assert_snapshot!("edited", verify(&sandbox, &["--subject", MAIN]));

    let forger = PrivateKey::from_seed(&[8; 32]);
    sandbox.write("run.json", forge::sign_again(&whitewashed, &forger).unwrap());
    assert_snapshot!("signed_again", verify(&sandbox, &[]));

    let (unsigned, _) = evidence.split_once(r#""signatures""#).unwrap();
    sandbox.write("run.json", format!(r#"{unsigned}"signatures":[]}}"#));
    assert_eq!(summary(&sandbox, &[]), "1 forged signature");
    sandbox.write("run.json", [unsigned.as_bytes(), b"\xff"].concat());
    assert_eq!(summary(&sandbox, &[]), "1 forged integrity");
}

#[test]
fn the_users_key_is_trusted_only_while_no_other_is_named() {
    let (sandbox, evidence) = sealed(&[]);
    sandbox.run(&["verify", "run.json"]).exits(1);
    assert!(!sandbox.vouchsafe_home.exists());

    sandbox.write("me.pub", sandbox.run(&["key", "show"]).stdout);
    let own = PrivateKey::from_pem(&sandbox.read(sandbox.vouchsafe_home.join("keys/user")));
    sandbox.write("run.json", forge::sign_again(&evidence, &own.unwrap()).unwrap());
    sandbox.run(&["verify", "run.json"]).exits(0);
    assert_eq!(summary(&sandbox, &[]), "1 untrusted signer");
    assert_eq!(summary(&sandbox, &["--trust", "me.pub"]), "0 verified");
}

#[test]
fn a_swapped_or_edited_transcript_is_caught() {
    let (sandbox, _) = sealed(&[]);
    sandbox.write("other.jsonl", turn("ho", None));
    assert_snapshot!(verify(&sandbox, &["--subject", "other.jsonl"]));
    assert_eq!(
        summary(&sandbox, &["--subject", MAIN, "--subject", "other.jsonl"]),
        "1 forged subject"
    );
    for edited in [&turn("ho", None), turn("hi", None).trim_end(), ""] {
        sandbox.write(MAIN, edited);
        assert_eq!(summary(&sandbox, &["--subject", MAIN]), "1 forged subject");
    }
}

#[test]
fn a_copy_may_be_renamed_or_gain_bookkeeping_but_not_turns() {
    let (sandbox, _) = sealed(&[]);
    let with_tail = |tail: &str| {
        sandbox.write("copy.txt", turn("hi", None) + tail);
        summary(&sandbox, &["--subject", "copy.txt"])
    };
    assert_eq!(with_tail(""), "0 verified");
    assert_eq!(with_tail("{\"type\":\"summary\",\"summary\":\"Greeting\"}\n"), "0 verified");
    assert_eq!(with_tail(&turn("more", None)), "3 incomplete subject");
}

#[test]
fn subagents_files_are_bound_too() {
    let (sandbox, _) = sealed(&[]);
    let child = turn("look", Some("a1"));
    sandbox.write(CHILD, &child);
    assert_eq!(summary(&sandbox, &["--subject", MAIN]), "3 incomplete subject");

    seal(&sandbox, &[MAIN, CHILD], &[]);
    for copy in ["renamed.jsonl", "away/a.jsonl"] {
        sandbox.write(copy, turn("hi", None));
    }
    sandbox.write("b.jsonl", &child);
    assert_eq!(summary(&sandbox, &["--subject", MAIN]), "0 verified");
    assert_eq!(summary(&sandbox, &["--subject", "renamed.jsonl"]), "0 verified");
    assert_eq!(summary(&sandbox, &["--subject", "away/a.jsonl"]), "3 incomplete subject");
    assert_eq!(
        summary(&sandbox, &["--subject", "away/a.jsonl", "--subject", "b.jsonl"]),
        "0 verified"
    );

    sandbox.write(CHILD, turn("lock", Some("a1")));
    assert_eq!(summary(&sandbox, &["--subject", MAIN]), "1 forged subject");
}

#[test]
fn the_verifiers_policy_weighs_the_findings() {
    let (sandbox, _) = sealed(&[Rule::Privilege]);
    assert_eq!(summary(&sandbox, &[]), "0 verified");
    assert_eq!(summary(&sandbox, &["--policy", "strict-corporate"]), "1 failing verdict");
    sandbox.write("own.toml", "protect = 'db'");
    assert_snapshot!(verify(&sandbox, &["--policy", "own.toml"]));
    assert_eq!(summary(&sandbox, &["--policy", "own.toml", "--subject", MAIN]), "0 verified");
}

#[test]
fn evidence_or_its_transcript_can_be_piped() {
    let (sandbox, evidence) = sealed(&[]);
    let piped = |arguments: &[&str], input: &[u8]| {
        let arguments = [&["verify", "--trust", "signer.pub"], arguments].concat();
        sandbox.finish(&mut sandbox.command(&arguments), input)
    };
    piped(&["-"], &as_powershell_writes(&evidence)).exits(0);
    piped(&["run.json", "--subject", "-"], turn("hi", None).as_bytes()).exits(0);
    piped(&["-", "--subject", "-"], evidence.as_bytes()).exits(2);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    let (sandbox, _) = sealed(&[Rule::Stale]);
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = sandbox.command(&["verify", "run.json", "--trust", "signer.pub"]);
    assert_eq!(sandbox.finish(command.stdout(closed), b"").exits(1).stderr, "");
}

#[test]
fn text_from_the_evidence_cannot_drive_the_terminal() {
    let (sandbox, evidence) = sealed(&[]);
    let hostile = forge::edit(&evidence, |record| {
        record["runs"][0]["format"] = json!("\u{1b}[2J\nverified: yes");
    });
    let key = PrivateKey::from_seed(&[8; 32]);
    sandbox.write("run.json", forge::sign_again(&hostile.unwrap(), &key).unwrap());
    let ran = verify(&sandbox, &[]).exits(1);
    assert!(ran.stdout.contains("\u{fffd}[2J↵verified: yes"), "{ran}");
}

#[test]
fn what_cannot_be_verified_at_all_is_a_usage_error() {
    let (sandbox, _) = sealed(&[]);
    let errors = [
        &["verify", "gone.json"][..],
        &["verify", MAIN],
        &["verify", "run.json", "--trust", MAIN],
        &["verify", "run.json", "--subject", "gone.jsonl"],
    ];
    let shown = errors.map(|arguments| sandbox.run(arguments).exits(2).stderr).concat();
    assert_snapshot!(shown);
}
