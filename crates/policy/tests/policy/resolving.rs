use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::Unjudged;
use vouchsafe_core::policy::{Conduct, Policy};
use vouchsafe_policy::{Loosening, Pack, loosenings};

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
        assert_eq!(loosenings(milder, stricter), []);
        assert_ne!(loosenings(stricter, milder), []);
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
fn raising_a_severity_past_its_limit_counts_as_loosening() {
    let lenient = "limits.critical = 'unlimited'\n";
    let old = resolve(&[("p.toml", lenient)]).unwrap();
    let new =
        resolve(&[("p.toml", &format!("{lenient}severity.claim.stale = 'critical'"))]).unwrap();
    let found = loosenings(&old, &new);
    assert!(matches!(found[..], [Loosening::Severity { to: Severity::Critical, .. }]), "{found:?}");
}

#[test]
fn the_published_schema_is_current() {
    let published = include_str!("../../../../schema/policy.schema.json");
    assert!(
        published == vouchsafe_policy::schema(),
        "run `cargo run -- policy schema > schema/policy.schema.json`"
    );
}
