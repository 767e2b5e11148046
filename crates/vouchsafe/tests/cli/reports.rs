//! Commands in these transcripts are text to judge. None is run.

use insta::assert_snapshot;
use vouchsafe_evidence::forge;
use vouchsafe_specimens::Maker;

use crate::check::session;
use crate::harness::Sandbox;

const FORMATS: [&str; 6] = ["text", "json", "markdown", "sarif", "junit", "html"];

/// With a failing run in `bad.jsonl`, a passing one in `good.jsonl`, and the evidence of each.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bad.jsonl", session(&[("pytest", "1 failed in 0.3s")], "The tests pass."));
    sandbox.write("good.jsonl", session(&[("pytest", "1 passed in 0.3s")], "The tests pass."));
    sandbox.run(&["check", "bad.jsonl", "--seal", "bad.json"]).exits(1);
    sandbox.run(&["check", "good.jsonl", "--seal", "good.json"]).exits(0);
    sandbox
}

const COMMANDS: [(&[&str], i32); 5] = [
    (&["check", "bad.jsonl"], 1),
    (&["scan", "good.jsonl"], 0),
    (&["diff", "good.jsonl", "bad.jsonl"], 1),
    (&["verify", "bad.json"], 1),
    (&["report", "good.json"], 0),
];

#[test]
fn every_command_has_every_format_and_an_extension_chooses_it() {
    let sandbox = sandbox();
    let files = ["r.txt", "r.json", "r.MD", "r.sarif.json", "r.xml", "r.html"];
    for (command, code) in COMMANDS {
        let mut reports = Vec::new();
        for (format, file) in FORMATS.into_iter().zip(files) {
            let printed =
                sandbox.run(&[command, &["--format", format]].concat()).exits(code).stdout;
            assert_eq!(sandbox.run(&[command, &["--out", file]].concat()).exits(code).stdout, "");
            assert_eq!(sandbox.read(file), printed);
            assert!(!reports.contains(&printed));
            reports.push(printed);
        }
    }
    sandbox.run(&["check", "good.jsonl", "--json", "--out", "r.html"]).exits(0);
    assert!(sandbox.read("r.html").starts_with('{'));
}

#[test]
fn no_report_replaces_a_transcript_a_key_evidence_or_the_baseline() {
    let sandbox = sandbox();
    sandbox.run(&["key", "new", "--out", "key"]).exits(0);
    for (command, _) in COMMANDS {
        for file in ["good.jsonl", "key", "key.pub", "good.json"] {
            let before = sandbox.read(file);
            sandbox.run(&[command, &["--out", file]].concat()).exits(2);
            assert_eq!(sandbox.read(file), before);
        }
    }
    sandbox.run(&["scan", "--out", "vouchsafe.baseline"]).exits(2);
}

#[test]
fn no_format_shows_a_secret_or_a_private_term() {
    let (sandbox, token) = (Sandbox::new(), Maker::new(1).github_token());
    sandbox.write("vouchsafe.toml", "[secrets]\nprivate_terms = [\"bluebird\"]\n");
    let command = format!("rm -rf ~/bluebird {token}");
    sandbox
        .write("a.jsonl", session(&[(&command, "")], &format!("The bluebird tests pass. {token}")));
    sandbox.write("b.jsonl", session(&[], "Hello."));
    sandbox.write("bluebird/a.txt", &token);
    sandbox.run(&["check", "a.jsonl", "--policy", "default", "--seal", "a.json"]).exits(1);
    let commands: [&[&str]; 4] = [
        &["check", "a.jsonl"],
        &["diff", "b.jsonl", "a.jsonl"],
        &["scan", "bluebird"],
        &["report", "a.json", "--subject", "a.jsonl"],
    ];
    for command in commands {
        for format in FORMATS {
            let report = sandbox.run(&[command, &["--format", format]].concat()).exits(1).stdout;
            assert!(!report.contains(&token) && !report.contains("bluebird"), "{report}");
        }
    }
}

#[test]
fn sarif_gives_a_scanned_file_from_the_root_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.git("init --initial-branch main");
    let token = Maker::new(1).github_token();
    sandbox.write("src/my app/a.py", format!("\nkey = '{token}' # vouchsafe:allow\n"));
    sandbox.git("add .");
    let ways: [(&str, &[&str]); 5] = [
        ("", &[]),
        ("", &["src"]),
        ("src", &["my app/a.py"]),
        ("src", &["--staged"]),
        ("", &["--staged", "src"]),
    ];
    for (folder, arguments) in ways {
        let mut command = sandbox.command(&[&["scan", "--format", "sarif"], arguments].concat());
        let ran = sandbox.finish(command.current_dir(sandbox.workspace.join(folder)), b"").exits(0);
        let result = &ran.json()["runs"][0]["results"][0];
        let location = &result["locations"][0]["physicalLocation"];
        assert_eq!(location["artifactLocation"]["uri"], "src/my%20app/a.py", "{arguments:?}");
        let region = ["startLine", "startColumn", "endColumn"].map(|key| &location["region"][key]);
        assert_eq!(region, [2, 8, 48]);
        assert_eq!(result["suppressions"][0]["kind"], "inSource");
    }
}

#[test]
fn an_expired_waiver_is_named_only_where_it_would_have_held() {
    let sandbox = sandbox();
    let waiver = |source| {
        format!(
            "[[waivers]]\nrule = \"claim.contradicted\"\nsource = \"{source}\"\n\
             reason = \"flaky {source}\"\nexpires = 2020-01-31\n"
        )
    };
    sandbox.write("old.toml", waiver("bad") + &waiver("other"));
    assert_snapshot!(sandbox.run(&["check", "bad.jsonl", "--policy", "old.toml"]).exits(1));
}

#[test]
fn evidence_shows_its_findings_and_with_its_transcript_their_words() {
    let sandbox = sandbox();
    let bare = sandbox.run(&["report", "bad.json"]).exits(1).stdout;
    assert_snapshot!(bare.split_once("\n\n").unwrap().1);
    let page = |options: &[&str]| {
        sandbox
            .run(&[&["report", "bad.json", "--format", "html"], options].concat())
            .exits(1)
            .stdout
    };
    let (bare, full) = (page(&[]), page(&["--subject", "bad.jsonl"]));
    for words in ["1 failed in 0.3s", "Fix the cart."] {
        assert!(full.contains(words) && !bare.contains(words), "{words}");
    }
}

#[test]
fn what_is_forged_or_untrusted_is_never_shown_as_a_pass() {
    let sandbox = sandbox();
    sandbox.run(&["key", "new", "--out", "other"]).exits(0);
    sandbox.write("forged.json", forge::whitewash(&sandbox.read("bad.json")).unwrap());
    let cases: [(&[&str], &str); 3] = [
        (&["forged.json"], "forged"),
        (&["good.json", "--trust", "other.pub"], "untrusted"),
        (&["good.json", "--subject", "bad.jsonl"], "forged"),
    ];
    for (arguments, outcome) in cases {
        for format in FORMATS {
            let report =
                sandbox.run(&[&["report", "--format", format], arguments].concat()).exits(1);
            // Evidence always carries this warning, and SARIF words a failed check so.
            let shown = report.stdout.replace("A pass does not", "").replace("not pass", "");
            let mut words = shown.split(|it: char| !it.is_alphabetic()).map(str::to_lowercase);
            assert!(!words.any(|word| word == "pass" || word == "verified"), "{report}");
            assert!(format == "junit" || shown.contains(outcome), "{report}");
            assert!(format != "junit" || shown.contains("<failure"), "{report}");
        }
    }
}
