//! Against the `cel` crate's interpreter, which is given the history as a plain list.

use std::collections::HashMap;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use vouchsafe_expression::{Item, Memory};

use crate::{answer, compile, event, seeded};

type Event = (i64, &'static str);

fn events() -> impl Strategy<Value = Event> {
    (0..4_i64, select(&["", "a", "ab", "é"][..]))
}

/// Conditions on the record `of`.
fn condition(of: &'static str) -> BoxedStrategy<String> {
    let number = prop_oneof![Just(format!("{of}.n")), (-1..4_i64).prop_map(|n| format!("({n})"))];
    let number = number.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*", "/", "%"][..]), inner)
            .prop_map(|(a, operator, b)| format!("({a} {operator} {b})"))
    });
    let text = prop_oneof![
        Just(format!("{of}.s")),
        Just(format!("({of}.s + 'b')")),
        Just(format!("string({of}.n)")),
        select(&["'a'", "''", "'ab'", "'2'"][..]).prop_map(String::from),
    ];
    let order = || select(&["==", "!=", "<", "<=", ">", ">="][..]);
    let leaf = prop_oneof![
        (number.clone(), order(), number.clone()).prop_map(|(a, o, b)| format!("{a} {o} {b}")),
        (order(), 0..4).prop_map(move |(o, n)| format!("{of}.n {o} {n}")),
        (text.clone(), order(), text.clone()).prop_map(|(a, o, b)| format!("{a} {o} {b}")),
        (text.clone(), select(&["contains", "startsWith", "endsWith"][..]), text)
            .prop_map(|(a, method, b)| format!("{a}.{method}({b})")),
        prop::collection::vec(0..4, 1..3).prop_map(move |list| format!("{of}.n in {list:?}")),
        (select(&["exists", "all", "exists_one"][..]), number.clone())
            .prop_map(|(method, n)| format!("[0, 1, 2].{method}(x, 2 / x > {n})")),
        number
            .prop_map(|n| format!("size([1, 2, 3].filter(x, x > {n}).map(x, x > 1, x * 2)) == 1")),
    ];
    combined(leaf.boxed())
}

fn combined(leaf: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let combine = |inner: BoxedStrategy<String>| {
        prop_oneof![
            inner.clone().prop_map(|a| format!("!({a})")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a} && {b})")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a} || {b})")),
            (inner.clone(), inner.clone(), inner)
                .prop_map(|(a, b, c)| format!("({a} ? {b} : {c})")),
        ]
    };
    leaf.prop_recursive(3, 6, 2, combine).boxed()
}

fn question() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "earlier.events.exists(e, TEST)",
        "earlier.events.all(e, TEST)",
        "earlier.events.exists_one(e, TEST)",
        "earlier.events.exists(e, e.s == now.s && TEST && now.n == e.n + 1)",
        "earlier.events.all(e, e.s != now.s || TEST)",
        "earlier.events.filter(e, TEST && now.n > 1).size() > 1",
        "now.s in earlier.events.filter(e, TEST).map(e, e.s)",
        "[0, 1].exists(k, earlier.events.map(e, TEST, e.n).exists(m, [k].exists(j, j > 0) && m == k))",
    ];
    (select(FORMS), condition("e")).prop_map(|(form, test)| form.replace("TEST", &test))
}

fn theirs(source: &str, now: Event, earlier: &[Event]) -> Option<bool> {
    let record = |(n, s): &Event| {
        cel::Value::from(HashMap::from([("n", cel::Value::from(*n)), ("s", s.to_string().into())]))
    };
    let environment = Arc::new(cel::Env::stdlib());
    let program = environment.compile(source).unwrap();
    let mut context = cel::Context::with_env(environment);
    let list = cel::Value::from(earlier.iter().map(record).collect::<Vec<_>>());
    context.add_variable_from_value("now", record(&now));
    context.add_variable_from_value("earlier", HashMap::from([("events", list)]));
    program.execute(&context).ok().map(|value| value == cel::Value::Bool(true))
}

fn ours(source: &str, (n, s): Event, earlier: &[Event]) -> Option<bool> {
    let program = compile(source);
    let mut memory = Memory::new(&program, 100);
    for (entry, (n, s)) in (1..).zip(earlier) {
        let item = |n| [Item { history: 0, position: entry, value: event(n, s, "{}") }];
        // What is replaced must leave no trace, whether or not its entry is then settled.
        memory.note(entry, &item(n + 1));
        memory.note(entry, &item(*n));
        if entry % 2 == 0 {
            memory.settle(entry);
        }
    }
    answer(&program, &event(n, s, "{}"), &mut memory).ok()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_expression_means_what_it_does_in_cel(source in condition("now"), now in events()) {
        let answer = ours(&source, now, &[]);
        prop_assert_eq!(answer, theirs(&source, now, &[]));
        prop_assert!(answer.is_some() || compile(&source).can_fail());
    }

    #[test]
    fn totals_answer_as_the_whole_history_would(
        source in question(),
        now in events(),
        earlier in prop::collection::vec(events(), 0..6),
    ) {
        let (ours, theirs) = (ours(&source, now, &earlier), theirs(&source, now, &earlier));
        // An item that fails does so under every key, and `in` is true in spite of it.
        let may_differ = source.contains(['/', '%']) && (ours.is_none() || theirs.is_none());
        prop_assert!(may_differ || ours == theirs);
    }

    #[test]
    fn what_is_implied_is_never_less_true(
        parts in prop::collection::vec(condition("now"), 3),
        forms in prop::collection::vec(combined(select(&["A", "B", "C"][..]).prop_map(String::from).boxed()), 6),
        now in events(),
    ) {
        let filled = |form: &String| form.replace('A', &parts[0]).replace('B', &parts[1]).replace('C', &parts[2]);
        let sources = forms.iter().map(filled).filter(|source| source.len() < 4000);
        let rank = |source: &str| ours(source, now, &[]).map_or(1, |truth| if truth { 2 } else { 0 });
        let ranked: Vec<_> = sources.map(|source| (compile(&source), rank(&source))).collect();
        for (narrow, low) in &ranked {
            for (wide, high) in &ranked {
                prop_assert!(low <= high || !narrow.implies(wide), "{narrow:?} {wide:?}");
            }
        }
    }
}
