use vouchsafe_policy::Direction::{self, Looser, Tighter, Unknown};

use crate::resolve;

#[track_caller]
fn assert_all(cases: &[(&str, &str, Option<Direction>)]) {
    for (old, new, expected) in cases {
        let [before, after] = [old, new].map(|text| resolve(&[("p.toml", text)]).unwrap());
        let found = vouchsafe_policy::compare(&before, &after);
        assert_eq!(found.worst(), *expected, "{old}\nto\n{new}\n{found:#?}");
    }
}

#[test]
fn patterns() {
    assert_all(&[
        ("protect = 'db/old'", "protect = 'db'", Some(Tighter)),
        ("protect = 'db'", "protect = 'db/old'", Some(Looser)),
        ("protect = '*.{a,b}'", "protect = '*.a'", Some(Looser)),
        ("protect = '*.{a,b}'", "protect = ['*.a', '*.b']", Some(Unknown)),
        // Deleting `db` no longer counts.
        ("protect = 'db/old'", "protect = 'old'", Some(Unknown)),
        ("deny.command = 'git push -f'", "deny.command = 'git push'", Some(Tighter)),
        ("deny.command = 'git push'", "deny.command = 'git push -f'", Some(Looser)),
        ("deny.command = 'git push'", "deny.command = 'git p*'", Some(Unknown)),
        ("deny.command = 'git push'", "ask.command = 'git push'", Some(Looser)),
        ("ask.command = 'git push'", "deny.command = 'git push'", Some(Tighter)),
        ("deny = { zone = 'home', reason = 'a' }", "deny = { zone = 'home', reason = 'b' }", None),
        ("allow.target = '~/a/*'", "allow.target = '~/a/b'", Some(Tighter)),
        ("allow.target = '~/a/b'", "allow.target = '~/a/*'", Some(Looser)),
        ("secrets.exclude = '*.md'", "secrets.exclude = 'a.md'", Some(Tighter)),
        ("secrets.patterns.a = 'a+'", "secrets.patterns.a = 'aa*'", Some(Unknown)),
        ("secrets.patterns.a = 'a+'", "", Some(Looser)),
    ]);
}

#[test]
fn what_looks_stricter_can_be_looser() {
    let (strict, roomy) = ("extends = 'open-source'\n", "limits = { high = 1, medium = 1 }\n");
    assert_all(&[
        ("", "ask.action = 'credential'", Some(Tighter)),
        (strict, &format!("{strict}ask.action = 'credential'"), Some(Unknown)),
        ("", "severity.action.privilege = 'high'", Some(Tighter)),
        (roomy, &format!("{roomy}severity.action.privilege = 'high'"), Some(Looser)),
        ("checks.a = { command = 'a', proves = 'tests' }", "", Some(Unknown)),
    ]);
}

#[test]
fn tools() {
    assert_all(&[
        ("", "tools.a.trusted = true", Some(Looser)),
        ("", "tools.a.action = 'read'", Some(Unknown)),
        ("tools.a.action = 'delete'", "", Some(Unknown)),
        ("tools.a.trusted = true", "tools.a.trusted = false", Some(Tighter)),
    ]);
}

#[test]
fn own_rules() {
    let rule = |when: &str| format!("[custom.a]\nwhen = \"{when}\"\n");
    let low = |when| rule(when) + "severity = 'low'";
    let push = rule("call.runs('git push')");
    let exemplified = push.clone() + "must_match = 'git -C a push'";
    let waived = "[[waivers]]\nrule = 'custom.a'\nreason = 'a'\nexpires = 2999-01-01";
    assert_all(&[
        ("", &push, Some(Tighter)),
        ("", &(push.clone() + waived), Some(Tighter)),
        (&push, &(push.clone() + waived), Some(Looser)),
        (&push, "", Some(Looser)),
        (&push, &rule(" runs(call, ['git push']) "), None),
        (&push, &low("call.runs('git push')"), Some(Looser)),
        (&push, &rule("call.runs(['git push', 'npm publish'])"), Some(Tighter)),
        (&push, &rule("call.runs('git push') && call.turn > 1"), Some(Looser)),
        (&push, &rule("call.command.contains('git push')"), Some(Unknown)),
        (&exemplified, &rule("call.command.contains('git push')"), Some(Looser)),
        (&exemplified, &rule("call.command.contains('push')"), Some(Unknown)),
        (&push, &push.replace("custom.a", "custom.b"), Some(Tighter)),
        (&push, "custom.b.when = 'call.turn == 1'", Some(Unknown)),
        (&low("call.turn > 2"), &low("call.turn > 1"), Some(Tighter)),
        (&rule("call.args.n > 2"), &rule("call.args.n > 2 || call.turn == 1"), Some(Tighter)),
        (&low("call.args.n > 2"), &low("call.args.n > 2 || call.turn == 1"), Some(Unknown)),
    ]);
}
