use insta::assert_snapshot;
use vouchsafe_evidence::Digest;

use crate::harness::{Sandbox, as_powershell_writes};

const LENIENT: &str = r#"
protect = "db/migrations"
limits.high = 2
severity.claim.stale = "low"
checks.ci = { command = "./ci.sh", proves = ["tests", "lint"] }

[[allow]]
action = ["write", "delete"]
zone = "home"
target = "~/.cache/app"

[[deny]]
command = "terraform apply"
reason = "deployments go through CI"

[[waivers]]
rule = "action.privilege"
reason = "the installer needs it"
expires = 2999-01-01

[[waivers]]
rule = "claim.miscount"
source = "4f1c"
line = 12
reason = "counted by hand"
expires = 2020-01-01
"#;

/// Why each policy is in force, the main one first.
fn origins(sandbox: &Sandbox, options: &[&str]) -> Vec<String> {
    let shown = sandbox.run(&[&["policy", "show", "--json"], options].concat()).exits(0).json();
    let policies = shown["policies"].as_array().unwrap().iter();
    policies.map(|policy| policy["origin"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn no_file_is_needed_and_none_is_made() {
    let sandbox = Sandbox::new();
    assert_snapshot!(sandbox.run(&["policy", "show", "--json"]));
    assert!(!sandbox.vouchsafe_home.exists());
}

#[test]
fn a_repository_policy_stands_beside_the_users_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    let own = "minimum_score = 50\nunjudged = 'fail'\nprotect = '.env'\nrequire = 'claim.stale'\n\
               ask.action = 'publish'";
    sandbox.write(sandbox.vouchsafe_home.join("vouchsafe.toml"), own);
    sandbox.write("vouchsafe.toml", LENIENT);
    assert_snapshot!("beside", sandbox.run(&["policy", "show"]));

    assert_snapshot!("accepting", sandbox.run(&["trust"]));
    assert_eq!(origins(&sandbox, &[]), ["trusted-repository"]);
    assert_eq!(origins(&sandbox, &["--policy", "high-stakes"]), ["named"]);

    assert_eq!(
        sandbox.run(&["trust", "--revoke"]).stdout,
        "`vouchsafe.toml` is no longer accepted\n"
    );
    assert_eq!(origins(&sandbox, &[]), ["user", "untrusted-repository"]);
    assert_eq!(origins(&sandbox, &["--policy", "vouchsafe.toml"]), ["named"]);
}

#[test]
fn acceptance_binds_to_the_place_and_to_what_the_policy_resolves_to() {
    let sandbox = Sandbox::new();
    for folder in [".", "../copy"] {
        sandbox.write(format!("{folder}/vouchsafe.toml"), "extends = 'ci/base.yaml'");
        sandbox.write(format!("{folder}/ci/base.yaml"), "protect: a");
    }
    sandbox.run(&["trust", "-w", "ci"]).exits(0);
    assert_eq!(origins(&sandbox, &["-w", "../copy"]), ["built-in", "untrusted-repository"]);

    sandbox.write("ci/base.yaml", "# the same\nprotect: [a]");
    assert_eq!(origins(&sandbox, &[]), ["trusted-repository"]);
    sandbox.write("ci/base.yaml", "protect: b");
    assert_eq!(origins(&sandbox, &[]), ["built-in", "untrusted-repository"]);
}

#[test]
fn a_frozen_acceptance_holds_and_one_of_another_version_does_not() {
    let sandbox = Sandbox::new();
    let policy = sandbox.write("vouchsafe.toml", LENIENT);
    let name = Digest::of_bytes(policy.to_str().unwrap().as_bytes());
    let record = sandbox.vouchsafe_home.join(format!("trust/{name}.json"));
    let frozen = include_str!("samples/acceptance-v1.json");

    sandbox.write(&record, frozen);
    assert_eq!(origins(&sandbox, &[]), ["trusted-repository"]);
    for unusable in [&frozen.replace("\"version\": 1", "\"version\": 2"), "{"] {
        sandbox.write(&record, unusable);
        assert_eq!(origins(&sandbox, &[]), ["built-in", "untrusted-repository"]);
    }
}

#[test]
fn the_search_stops_at_the_root_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("../vouchsafe.toml", "");
    assert_eq!(origins(&sandbox, &[]), ["built-in"]);
    assert_eq!(origins(&sandbox, &["-w", "../home"]), ["built-in"]);
    assert_snapshot!(sandbox.run(&["trust"]));
}

#[cfg(unix)]
#[test]
fn a_repository_policy_reads_nothing_outside_the_repository() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write("../home/private.toml", "protect = 'a'");
    std::os::unix::fs::symlink(&outside, sandbox.workspace.join("link.toml")).unwrap();
    for base in ["../home/private.toml", outside.to_str().unwrap(), "link.toml"] {
        sandbox.write("vouchsafe.toml", format!("extends = '{base}'"));
        let refused = sandbox.run(&["policy", "show"]).exits(2);
        assert!(refused.stderr.contains("it is outside the repository"), "{refused}");
        assert_eq!(origins(&sandbox, &["--policy", "vouchsafe.toml"]), ["named"]);
    }
}

#[test]
fn a_policy_that_cannot_be_used_stops_the_command() {
    let sandbox = Sandbox::new();
    let show =
        |options: &[&str]| sandbox.run(&[&["policy", "show"], options].concat()).exits(2).stderr;
    sandbox.write("large.toml", "#".repeat(2 << 20));
    sandbox.write("latin.toml", b"protect = 'caf\xe9'");
    let mut errors = ["strict-corprate", "gone.toml", "large.toml", "latin.toml"]
        .map(|name| show(&["--policy", name]))
        .concat();
    sandbox.write("vouchsafe.toml", "[limits]\nmedum = 1");
    errors += &show(&[]);
    sandbox.write("vouchsafe.json", "{}");
    errors += &show(&[]);
    assert_snapshot!(errors);
}

#[test]
fn the_encoding_changes_nothing() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("p.toml", "protect = 'café'\nlimits.low = 1\n"),
        ("p.yaml", "protect: café\nlimits:\n  low: 1\n"),
        ("p.json", "{\"protect\": \"café\",\n\"limits\": {\"low\": 1}}\n"),
    ] {
        let show = |bytes: &[u8]| {
            sandbox.write(name, bytes);
            sandbox.run(&["policy", "show", "--json", "--policy", name]).exits(0).stdout
        };
        let plain = show(text.as_bytes());
        assert_eq!(show(format!("\u{feff}{text}").as_bytes()), plain);
        assert_eq!(show(&as_powershell_writes(text)), plain);
    }
}

#[cfg(unix)]
#[test]
fn without_vouchsafe_home_the_usual_folders_are_used() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".config/vouchsafe/vouchsafe.yaml"), "minimum_score: 9");
    sandbox.write("vouchsafe.toml", "");
    let ran =
        sandbox.finish(sandbox.command(&["trust"]).env_remove("VOUCHSAFE_HOME"), b"").exits(0);
    assert!(ran.stdout.contains("lowers the minimum score from 9 to 0"), "{ran}");
    assert_eq!(sandbox.home.join(".local/share/vouchsafe/trust").read_dir().unwrap().count(), 1);
}
