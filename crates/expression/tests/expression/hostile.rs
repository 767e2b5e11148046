use proptest::prelude::*;
use vouchsafe_expression::{Fault, Memory, Program};

use crate::{VOCABULARY, answer, event, on, seeded};

#[test]
fn deep_and_long_expressions_are_refused_without_overflowing_the_stack() {
    for (before, after) in [
        ("(", ")"),
        ("[", "]"),
        ("!(", ")"),
        ("-!", ""),
        ("1?1:", ""),
        ("1+", ""),
        ("", ".a"),
        ("", "[0]"),
        ("", ".f()"),
        ("f(", ")"),
        ("", ".map(a,a)"),
        ("{1:", "}"),
    ] {
        for length in [4000, 1 << 20] {
            let times = length / (before.len() + after.len());
            let source = format!("{}now{}", before.repeat(times), after.repeat(times));
            assert!(Program::compile(&source, &VOCABULARY).is_err(), "{before}{after}");
        }
    }
}

#[test]
fn growth_in_time_or_in_memory_runs_out_of_steps() {
    let nested = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(12) + "true" + &")".repeat(12);
    let doubled =
        |first: &str, step: &str| format!("[{first}]{}", format!(".map(x, {step})").repeat(40));
    let shared = doubled("'a'", "[x, x]");
    for source in [
        nested,
        doubled("'a'", "x + x") + ".size() > 0",
        doubled("[1]", "x + x") + ".size() > 0",
        doubled("'ab'", "x.split('').join(x)") + ".size() > 0",
        format!("{shared} == {shared}"),
        format!("strings({shared}).size() > 0 || true"),
        format!("{shared} in earlier.events.map(e, e.args.a)"),
    ] {
        assert_eq!(on("{}", &source), Err(Fault::Exhausted), "{source}");
    }
}

const PIECES: &[&str] = &[
    "now",
    ".n",
    ".s",
    ".args",
    "earlier.events",
    ".exists(",
    ".map(",
    ".all(",
    ".filter(",
    "has(",
    "x",
    "x,",
    ",",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "?",
    ":",
    ".",
    "!",
    "-",
    "+",
    "/",
    "%",
    "==",
    "<",
    "&&",
    "||",
    " in ",
    "'",
    "\"",
    "'''",
    "\"\"\"",
    "r",
    "b",
    "\\",
    "\\u",
    "\\U",
    "\\x",
    "\\3",
    "d800",
    "`",
    "é",
    "𝄞",
    "\0",
    "\r",
    "\n",
    "//",
    "0",
    "0x",
    "1u",
    "1e999",
    "9223372036854775808",
    "null",
    "true",
    "size(",
    ".matches(",
    ".sum()",
    "int(",
    "'a'",
    "@",
];

proptest! {
    #![proptest_config(seeded(30_000))]

    #[test]
    fn any_text_is_refused_or_has_an_answer_that_repeats(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..10),
    ) {
        match Program::compile(&pieces.concat(), &VOCABULARY) {
            Err(mistake) => prop_assert!(!mistake.message.is_empty()),
            Ok(program) => {
                let once = || answer(&program, &event(1, "é", "{}"), &mut Memory::new(&program, 1));
                prop_assert_eq!(once(), once());
            }
        }
    }
}
