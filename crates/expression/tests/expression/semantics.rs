use vouchsafe_expression::{Fault, Item, Memory, Program};

use crate::{answer, compile, event, on};

const ARGUMENTS: &str = r#"{"n": 550, "id": 9007199254740993, "to": ["A <a@x.io>; b@Y.io."], "o": {"k": "v"}, "z": null}"#;

#[test]
fn what_is_absent_is_null_and_no_error() {
    for source in [
        "now.args.gone == null && now.args.gone.deeper[3] == null && now.args.to[5] == null",
        "!(now.args.gone > 1) && !(now.args.gone <= 1) && !now.args.gone",
        "!now.args.gone.lowerAscii().endsWith('a') && !now.args.gone.matches('')",
        "!now.args.gone.exists(x, true) && now.args.gone.all(x, false) && !(1 in now.args.gone)",
        "size(now.args.gone) == 0 && double(now.args.gone) + 1 == null",
        "has(now.args.z) && !has(now.args.gone) && !has(now.args.gone.deeper)",
    ] {
        assert_eq!(on(ARGUMENTS, source), Ok(true), "{source}");
    }
}

#[test]
fn functions_and_numbers() {
    for source in [
        "now.args.n / 100 == 5.5 && now.args.n == 550 && string(now.args.n) == '550'",
        "now.args.id == 9007199254740993 && now.args.id != 9007199254740992",
        "emails(now.args) == ['a@x.io', 'b@y.io'] && 'v' in strings(now.args)",
        "now.args.o == {'k': 'v'} && now.args.o.exists(key, key == 'k') && {'a': 2}['a'] == 2",
        "' a,b '.trim().upperAscii().split(',').join('-') == 'A-B' && 'ab'.split('') == ['a', 'b']",
        "[1, 2.5, now.args.gone].sum() == 3.5 && int(-2.7) == -2 && int('12') == 12",
        "size('é') == 1 && 'xay'.matches('^.a')",
    ] {
        assert_eq!(on(ARGUMENTS, source), Ok(true), "{source}");
    }
}

#[test]
fn a_wrong_type_is_a_fault_that_names_no_value() {
    let fault = |arguments, source| on(arguments, source).unwrap_err().to_string();
    let faults = [
        "now.args.to.endsWith('x')",
        "now.args.o.k > 1",
        "now.args.o.k",
        "now.args.o.k.exists(x, true)",
        "now.args.o.k.deeper == 1",
        "double(now.args.o.k) > 1",
        "double('NaN') > 1",
        "now.args.n / 0 > 1",
    ];
    let mut shown = faults.map(|source| fault(ARGUMENTS, source)).to_vec();
    shown.push(fault("{\"n\": 5", "now.args.n > 1"));
    insta::assert_snapshot!(shown.join("\n"));
}

fn remembering(program: &Program, capacity: usize, numbers: std::ops::Range<u64>) -> Memory {
    let mut memory = Memory::new(program, capacity);
    for entry in numbers {
        memory.earn(100);
        let value = event(entry as i64, "a", "{}");
        memory.note(entry, &[Item { history: 0, position: entry, value }]);
        memory.settle(entry);
    }
    memory
}

#[test]
fn a_long_history_takes_no_more_steps_than_a_short_one() {
    let program = compile(
        "earlier.events.exists(e, e.n == now.n) && run.events.latest() == 300000 \
         && earlier.events.map(e, 2).sum() == 600000",
    );
    let mut memory = remembering(&program, 400_000, 1..300_001);
    for n in 1..10_000 {
        memory.earn(100);
        assert_eq!(answer(&program, &event(n, "", "{}"), &mut memory), Ok(true));
    }
}

#[test]
fn what_could_not_be_remembered_never_passes_for_absent() {
    let program = compile("earlier.events.exists(e, e.n == now.n)");
    let mut memory = remembering(&program, 3, 1..10);
    assert_eq!(answer(&program, &event(2, "", "{}"), &mut memory), Ok(true));
    assert!(matches!(answer(&program, &event(8, "", "{}"), &mut memory), Err(Fault::Undefined(_))));
}

#[test]
fn simple_widenings_are_seen() {
    for (narrow, wide) in [
        ("now.n > 5", "now.n >= 3"),
        ("now.n < 3", "3 >= now.n"),
        ("now.s == 'a'", "now.s in ['b', 'a']"),
        ("now.n == 1 && now.s == 'a'", "now.s == 'a' || now.n == 7"),
        ("!(now.s in ['a', 'b'])", "now.s != 'a'"),
        ("[1].exists(x, x > now.n && x > 2)", "[1].exists(y, y > 1)"),
        ("run.events.size() > 3", "run.events.size() > 2"),
    ] {
        assert!(compile(narrow).implies(&compile(wide)), "{narrow}");
        assert!(!compile(wide).implies(&compile(narrow)), "{wide}");
    }
    assert_eq!(compile("[1].all(a, (a > 0)) // note"), compile("[1].all(b,0<b)"));
}
