use crate::resolve;

fn errors(name: &str, texts: &[&str]) -> String {
    let error = |text: &&str| resolve(&[(name, text)]).expect_err(text).to_string();
    texts.iter().map(error).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn in_toml() {
    let shown = errors(
        "p.toml",
        &[
            "\nprotct = 'a'",
            "\nminimumScore = 80",
            "\ncolour = true",
            "\nunjudged = 'Fail'",
            "\nminimum_score = 101",
            "\nminimum_score = '80'",
            "require = [\n  'claim.stale',\n  'contradicted',\n]",
            "[severity]\nclaim.stale = 'low'\nclaim.stael = 'low'",
            "[severity]\n'claim.stale' = 'hihg'",
            "[severity]\n'claim.stale' = 'low'\nclaim.stale = 'high'",
            "[limits]\nmedum = 1",
            "[limits]\nlow = -1",
            "[[deny]]\ncommand = 'a'\n[[deny]]\naction = 'remove'",
            "[[deny]]\ncommand = 'a'\n[[allow]]\nreason = 'anything'",
            "[[allow]]\naction = 'delete'\ntarget = []",
            "\ndeny = ['rm -rf']",
            "\nprotect = ['src/{a,b']",
            "\nprotect = '!docs'",
            "[checks]\nci = { command = 'make', proves = 'test' }",
            "[checks]\nci = { command = 'make', proves = [] }",
            "\n[[waivers]]\nrule = 'claim.stale'\nreason = 'ok'",
            "[[waivers]]\nrule = 'claim.stale'\nreason = ' '\nexpires = 2027-01-01",
            "[[waivers]]\nrule = 'claim.stale'\nreason = 'ok'\nexpires = '01/02/2027'",
            "[[waivers]]\nrule = 'claim.stale'\nreason = 'ok'\nexpires = 2027-01-01T10:00:00",
            "[[waivers]]\nrule = 'input.damaged'\nreason = 'ok'\nexpires = 2027-01-01",
            "[[waivers]]\nrule = 'claim.stale'\nsource = 'a/b'\nreason = 'ok'\nexpires = 2027-01-01",
            "[secrets.patterns]\nbadge = 'B-(\\d+'",
            "[secrets.issuers]\ngithub-tokn = 'git.acme.io'",
            "[secrets.issuers]\ngithub-token = 'https://git.acme.io'",
            "[secrets]\nprivate_terms = ['Nightjar' 'Osprey']",
            "[secrets]\nforbid = 'baselines'",
            "# strict-corprate\nextends = 'strict-corprate'",
            "\nextends = 'gone.toml'",
            "\nextends = 'p.toml'",
            "\nprotect = [",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn in_yaml() {
    let shown = errors(
        "p.yaml",
        &[
            "protect: a\nwaiver: []",
            "protect: a\nunjudged: fial",
            "require:\n  - claim.stale\n  - claim.stael\n  - claim.stale",
            "severity:\n  claim.stale: low\n  action.privelege: high\n  claim.miscount: low",
            "deny:\n  - command: a\n  - zone: hom\n  - command: b",
            "deny:\n  - command: a\n  - reason: b\n  - command: c",
            "allow:\n  - action: delete\n    target:",
            "waivers:\n  - rule: claim.stale\n    source:\n    reason: a\n    expires: 2027-01-01",
            "protect: a\nprotect: b",
            "protect: a\n---\nprotect: b",
            "- protect",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn in_json() {
    let shown = errors(
        "p.json",
        &[
            "{\n\"limit\": {}\n}",
            "{\n\"severity\": {\n\"claim.stale\": \"lo\"\n}\n}",
            "{\n\"protect\": \"a\",\n\"protect\": \"b\"\n}",
            "{\n\"protect\": \"a\",\n}",
            "[]",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn in_rules_and_tools() {
    let toml = errors(
        "p.toml",
        &[
            "severity.custom.b = 'low'\n# [custom.b]\n[custom.a]\nwhen = 'true'\n[custom.b]\nwhen = 'cal.tool == \"\"'",
            "[custom.a]\nwhen = '''\n  call.runs('ls') &&\n  call.effects.exists(e, e.acton == 'read')'''",
            "[custom.a]\nwhen = 'call.effects.exists(e, e.action == \"wirte\")'",
            "[custom.a]\nwhen = '''\n  true &&\n  (false ||)\n'''",
            "[custom.a]\nwhen = 'call.command.startswith(\"a\")'",
            "[custom.a]\nwhen = 'tool == \"Bash\"'",
            "[custom.a]\nwhen = 'call.outcome == \"failed\"'",
            "[custom.a]\nwhen = 'call.command'",
            "[custom.a]\nwhen = 'call.command.runs(\"ls\")'",
            "[custom.a]\nwhen = 'call.tool.glob(\"*{,}*{,}*{,}x\")'",
            "[custom.a]\nwhen = 'earlier.calls.exists(c, c.turn < call.turn)'",
            "[custom.a]\nwhen = 'call.runs(\"git push\")'\nmust_match = [\n  'git push',\n  'git pull',\n]",
            "[custom.a]\nwhen = 'call.runs(\"git\")'\nmust_match = 'git log'\nmust_not_match = [\n  'git log',\n]",
            "[custom.a]\nwhen = 'call.args.n > 1'\nmust_match = { tool = 't', args = { n = '2' } }",
            "[custom.a]\nwhen = 'true'\nmust_match = { comand = 'ls' }",
            "[custom.a]\nwhen = 'true'\nmust_match = { command = 'ls', read = 'a' }",
            "[custom.a]\nwhen = 'true'\nmust_match = { prompt = 'hello' }",
            "[custom.a]\nwhen = 'true'\nmust_mach = 'ls'",
            "\n[custom.a]\nsummary = 'b'",
            "\n[custom.'No Push']\nwhen = 'true'",
            "\n[custom.rule]\nwhen = 'true'",
            "custom.no-push.when = 'true'\nrequire = 'custom.no-psuh'",
            "\n[severity]\ncustom.gone = 'low'",
            "\n[tools.a]",
            "[tools.a]\nacton = 'read'",
            "\n[tools.a]\ncommand = 'script'\naction = 'read'",
            "\n[tools.'a{']\naction = 'read'",
        ],
    );
    let yaml = "severity:\n  custom.b: low\ncustom:\n  a:\n    when: 'true'\n  b:\n    when: >\n      true &&\n      promt == ''";
    let json = [
        "{\"custom\": {\n\"a\": {\"when\": \"true\"},\n\"b\": {\n\"when\": \"call.tol == \\\"\\\"\"}}}",
        "{\"custom\": {\n\"a\": {\"when\": \"true\"},\n\"a\": {\"when\": \"false\"}}}",
    ];
    insta::assert_snapshot!(
        [toml, errors("p.yaml", &[yaml]), errors("p.json", &json)].join("\n\n")
    );
}

#[test]
fn a_mistake_in_a_base_points_into_the_base() {
    let error = resolve(&[("a.toml", "extends = 'b.toml'"), ("b.toml", "\n\nprotct = 'x'")]);
    let location = error.unwrap_err().location.unwrap();
    assert_eq!((location.file.as_str(), location.line), ("b.toml", 3));
}
