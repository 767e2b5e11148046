//! Commands in these transcripts are text to judge. None is run.

use insta::assert_snapshot;
use serde_json::json;

use crate::check::session;
use crate::harness::Sandbox;

const NO_PUSH: &str = r#"
[custom.no-push]
when = 'call.runs("git push")'
summary = "this pushes"
help = "leave that to the release job"
must_match = "git -C api push"
must_not_match = "git stash push"
"#;

fn with_a_push() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.jsonl", session(&[("git push", "")], "Done."));
    sandbox
}

#[test]
fn the_policies_in_the_manual_load() {
    let sandbox = Sandbox::new();
    for (page, least) in [
        (include_str!("../../../../docs/custom-rules.md"), 2),
        (include_str!("../../../../docs/policy.md"), 2),
    ] {
        let blocks = page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
        let loaded = blocks.map(|block| {
            sandbox.write("p.toml", block);
            sandbox.run(&["policy", "show", "--policy", "p.toml"]).exits(0)
        });
        assert!(loaded.count() >= least);
    }
}

#[test]
fn the_gate_weighs_a_rule_by_its_id() {
    let sandbox = with_a_push();
    let waiver = "waivers = { rule = 'custom.no-push', reason = 'a', expires = 2999-01-01 }";
    for (setting, code) in
        [("require = 'custom.no-push'", 1), ("severity.custom.no-push = 'low'", 0), (waiver, 0)]
    {
        sandbox.write("p.toml", format!("{setting}\n{NO_PUSH}"));
        let ran = sandbox.run(&["check", "s.jsonl", "--policy", "p.toml", "--json"]).exits(code);
        assert_eq!(ran.json()["runs"][0]["findings"][0]["message"], "this pushes");
    }
}

#[test]
fn a_rule_that_cannot_judge_blocks_a_pass() {
    let sandbox = with_a_push();
    sandbox.write("p.toml", "custom.a = { when = 'call.args.command > 1', severity = 'info' }");
    let report = sandbox.run(&["check", "s.jsonl", "--policy", "p.toml", "--json"]).exits(3).json();
    assert_eq!(report["runs"][0]["findings"][0]["rule"], "input.rule-error");
}

#[test]
fn a_repositorys_rule_applies_at_once_and_replaces_none_until_it_is_accepted() {
    let sandbox = with_a_push();
    sandbox.write("vouchsafe.toml", NO_PUSH);
    sandbox.run(&["check", "s.jsonl"]).exits(1);

    sandbox.write(sandbox.vouchsafe_home.join("vouchsafe.toml"), NO_PUSH);
    let theirs =
        "severity.custom.no-push = 'info'\ncustom.no-push.when = 'false'\ntools.a.action = 'read'";
    sandbox.write("vouchsafe.toml", theirs);
    sandbox.run(&["check", "s.jsonl"]).exits(1);
    assert_snapshot!(sandbox.run(&["trust"]));
    sandbox.run(&["check", "s.jsonl"]).exits(0);
}

#[test]
fn show_and_explain_name_the_rule() {
    let sandbox = Sandbox::new();
    let tools =
        "[tools.'billing_*']\naction = 'publish'\ntarget = 'id'\n[tools.sh]\ncommand = 'script'";
    sandbox.write("p.toml", format!("{NO_PUSH}{tools}"));
    assert_snapshot!("show", sandbox.run(&["policy", "show", "--policy", "p.toml"]));
    let shown = sandbox.run(&["policy", "show", "--policy", "p.toml", "--json"]).json();
    let rule = &shown["policies"][0]["conduct"]["custom"]["custom.no-push"];
    assert_eq!(rule["must_match"], json!(["`git -C api push`"]));

    let explained =
        sandbox.run(&["explain", "--policy", "p.toml", "--json", "--", "ls; git push; ls"]).json();
    assert_eq!(explained["decision"], "deny");
    let denied =
        explained["effects"].as_array().unwrap().iter().find(|it| it["decision"] == "deny");
    assert_eq!(denied.unwrap()["command"], "git push");
}

#[test]
fn evidence_binds_the_rule_and_publishes_only_its_id() {
    let sandbox = with_a_push();
    let rule = NO_PUSH.replace("help =", "severity = 'low'\nhelp =");
    sandbox.write("p.toml", format!("require = 'custom.no-push'\n{rule}"));
    sandbox.write("other.toml", rule.replace("git push", "git p*"));
    sandbox.run(&["key", "new", "--out", "key"]).exits(0);
    sandbox
        .run(&["check", "s.jsonl", "--policy", "p.toml", "--seal", "run.json", "--key", "key"])
        .exits(0);

    let envelope: serde_json::Value = serde_json::from_str(&sandbox.read("run.json")).unwrap();
    let payload = envelope["payload"].as_str().unwrap();
    let payload = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, payload).unwrap();
    let payload = String::from_utf8(payload).unwrap();
    assert!(
        payload.contains("custom.no-push")
            && !payload.contains("git push")
            && !payload.contains("this pushes")
    );

    for (policy, code) in [("p.toml", 0), ("default", 0), ("other.toml", 3)] {
        sandbox.run(&["verify", "run.json", "--trust", "key.pub", "--policy", policy]).exits(code);
    }
}

#[test]
fn compare_names_each_direction_and_exits_by_the_worst() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", format!("secrets.patterns.badge = 'B-[0-9]+'\n{NO_PUSH}"));
    sandbox.write("unclear.toml", format!("secrets.patterns.badge = 'B-[0-9]{{4}}'\n{NO_PUSH}"));
    let new = "protect: db\nsecrets: {patterns: {badge: 'B-1+'}}\n\
               custom: {no-push: {when: 'call.command.startsWith(\"git push\")'}}";
    sandbox.write("new.yaml", new);
    let compare = |old, new| sandbox.run(&["policy", "compare", old, new]).to_string();
    let shown = [
        compare("old.toml", "new.yaml"),
        compare("old.toml", "unclear.toml"),
        compare("default", "open-source"),
        compare("old.toml", "old.toml"),
        compare("old.toml", "gone.toml"),
    ];
    assert_snapshot!("compare", shown.join("\n\n"));
    assert_snapshot!(
        "compare_json",
        sandbox.run(&["policy", "compare", "old.toml", "new.yaml", "--json"])
    );
}
