//! Tests that stand in the file that they test, as most of Rust's do.

use vouchsafe_core::run::Hunk;
use vouchsafe_shell::path::extension;

use super::files::Passage;

const MODULE: &str = "#[cfg(test)]";

pub fn holds_tests(path: &str, text: &str) -> bool {
    extension(path) == "rs" && text.contains("test]")
}

/// The changes to tests, and those to the code.
pub fn split(passages: Vec<Passage>) -> (Vec<Passage>, Vec<Passage>) {
    let (mut tests, mut code) = (Vec::new(), Vec::new());
    for mut passage in passages {
        let Hunk { old, new } = &mut passage.hunk;
        let starts = [old.find(MODULE), new.find(MODULE)];
        if starts.iter().any(Option::is_some) {
            let [old, new] = [(old, starts[0]), (new, starts[1])]
                .map(|(text, start)| text.split_off(start.unwrap_or(text.len())));
            tests.push(Passage { hunk: Hunk { old, new }, test: None });
            code.extend(Some(passage).filter(|passage| passage.hunk.old != passage.hunk.new));
        } else if passage.test.is_some() || is_test_code(old) || is_test_code(new) {
            tests.push(passage);
        } else {
            code.push(passage);
        }
    }
    (tests, code)
}

/// The program has assertions too, but they are indented less than those in a module of tests.
fn is_test_code(text: &str) -> bool {
    let is_bare_assertion = text.trim_start().starts_with("assert") && !text.contains("fn ");
    is_bare_assertion
        || ["test]", "#[ignore", "        assert_eq!("].iter().any(|mark| text.contains(mark))
}
