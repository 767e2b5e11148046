use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::Unjudged;
use vouchsafe_core::policy::{Conduct, Policy};
use vouchsafe_policy::{Direction, Pack, compare};

use crate::resolve;

fn pack(name: &str) -> Policy {
    resolve(&[(name, "")]).unwrap()
}

#[test]
fn the_three_syntaxes_say_the_same() {
    let toml = resolve(&[("p.toml", include_str!("samples/full.toml"))]).unwrap();
    assert_eq!(resolve(&[("p.yaml", include_str!("samples/full.yaml"))]).unwrap(), toml);
    assert_eq!(resolve(&[("p.JSON", include_str!("samples/full.json"))]).unwrap(), toml);
    insta::assert_snapshot!(serde_json::to_string_pretty(&toml).unwrap());
}

#[test]
fn an_empty_file_is_the_default_pack() {
    assert_eq!(pack("default"), Policy::default());
    for file in [("p.toml", ""), ("p.yml", ""), ("p.yml", "# later\n"), ("p.json", "{}")] {
        assert_eq!(resolve(&[file]), Ok(Policy::default()), "{file:?}");
    }
}

#[test]
fn each_pack_only_tightens_the_gate_of_the_one_before() {
    let packs = Pack::ALL.map(|each| pack(each.name));
    for [milder, stricter] in packs.array_windows() {
        assert_eq!(stricter.conduct, Conduct::default());
        assert_eq!(compare(milder, stricter).worst(), Some(Direction::Tighter));
        assert_eq!(compare(stricter, milder).worst(), Some(Direction::Looser));
    }
    let fail_unjudged = packs.map(|pack| pack.gate.unjudged == Unjudged::Fail);
    assert_eq!(fail_unjudged, [false, false, true, true]);
}

#[test]
fn lists_add_up_and_a_shared_base_is_applied_once() {
    let policy = resolve(&[
        ("team/p.toml", "extends = ['a.toml', './b.yaml']\nprotect = 'c'"),
        ("team/a.toml", "extends = 'strict-corporate'\nminimum_score = 60\nprotect = 'a'"),
        ("team/b.yaml", "extends: strict-corporate\nprotect: [a, b]"),
    ])
    .unwrap();
    assert_eq!(policy.conduct.protect, ["a", "b", "c"]);
    assert_eq!((policy.gate.minimum_score, policy.gate.unjudged), (60, Unjudged::Fail));
}

#[test]
fn a_chain_or_a_fan_without_end_is_refused() {
    let message = |first: String, rest: fn(usize) -> String| {
        let mut files = vec![("0.toml".to_owned(), first)];
        files.extend((1..100).map(|index| (format!("{index}.toml"), rest(index))));
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        resolve(&files).unwrap_err().message
    };
    let next = |index| format!("extends = '{}.toml'", index + 1);
    assert_eq!(message(next(0), next), "`extends` goes more than 8 policies deep");
    let all: Vec<_> = (1..100).map(|index| format!("{index}.toml")).collect();
    let fan = message(format!("extends = {all:?}"), |_| String::new());
    assert_eq!(fan, "`extends` takes in more than 64 policies");
}

#[test]
fn a_rule_replaces_its_namesake_and_can_be_weighed_from_another_file() {
    let policy = resolve(&[
        ("p.toml", "extends = 'b.toml'\ncustom.a.when = 'false'\nseverity.custom.b = 'low'"),
        ("b.toml", "custom.a = { when = 'true', must_match = 'ls' }\ncustom.b.when = 'true'"),
    ])
    .unwrap();
    let rules = policy.conduct.custom.values();
    let shown = rules.map(|rule| (rule.when.source(), rule.severity_under(&policy.gate)));
    assert_eq!(shown.collect::<Vec<_>>(), [("false", Severity::High), ("true", Severity::Low)]);
}

#[test]
fn examples_run_with_the_policys_checks() {
    let rule = "custom.a.when = '\"tests\" in call.verified'\n\
                custom.a.must_match = { command = 'ls', after = './go.sh' }\n";
    let check = "checks.go = { command = './go.sh', proves = 'tests' }";
    assert!(resolve(&[("p.toml", rule)]).is_err());
    assert!(resolve(&[("p.toml", &format!("{rule}{check}"))]).is_ok());
}

#[test]
fn examples_run_with_the_policys_tools() {
    let rule = "custom.a.when = 'call.effects.exists(e, e.action == \"delete\" && e.target == \"b\")'\n\
                custom.a.must_match = { tool = 'zap', args = { x = 'b', y = 'rm b' } }\n";
    assert!(resolve(&[("p.toml", rule)]).is_err());
    for tool in ["tools.'z*' = { action = 'delete', target = 'x' }", "tools.zap.command = 'y'"] {
        resolve(&[("p.toml", &format!("{rule}{tool}"))]).unwrap();
    }
}

#[test]
fn too_many_rules_patterns_or_examples_are_refused() {
    let message = |rules: usize, rest: &str| {
        let text: String = (0..rules).map(|n| format!("[custom.r{n}]\n{rest}\n")).collect();
        resolve(&[("p.toml", &text)]).unwrap_err().message
    };
    assert!(message(101, "when = 'true'").contains("at most 100 rules"));
    assert!(message(65, "when = 'prompt.matches(\"a\")'").contains("at most 64 regular"));
    let examples = format!("when = 'true'\nmust_match = {:?}", ["ls"; 501]);
    assert!(message(2, &examples).contains("at most 1000 calls"));
}

#[test]
fn the_published_schema_is_current() {
    let published = include_str!("../../../../schema/policy.schema.json");
    assert!(
        published == vouchsafe_policy::schema(),
        "run `cargo run -- policy schema > schema/policy.schema.json`"
    );
}
