//! `glob` and `runs`, which match as the policy's other patterns do.

use vouchsafe_core::policy::{covers, glob_weight, spells};
use vouchsafe_expression::{Matcher, Value};

pub const GLOB: Matcher = Matcher {
    name: "glob",
    fields: &[],
    prepare: alternatives,
    // Each folder above a path is tried too.
    effort: |path| (1 + path.len() / 16).saturating_mul(1 + path.matches('/').count()),
    test: |glob, path| path.as_text().is_some_and(|path| covers(glob, path)),
};

pub const RUNS: Matcher = Matcher {
    name: "runs",
    fields: &["words", "steps"],
    prepare: alternatives,
    effort: |word| word.len() / 16,
    test: is_run,
};

/// `subject` is the words of a step, or the steps of a call, whose first field is their words.
fn is_run(pattern: &str, subject: &Value) -> bool {
    let globs: Vec<&str> = pattern.split_whitespace().collect();
    let spell = |words: &Value| {
        spells(&globs, &words.items().iter().filter_map(Value::as_text).collect::<Vec<_>>())
    };
    spell(subject) || subject.items().iter().filter_map(|step| step.items().first()).any(spell)
}

/// Multiplies out `{…}`, on which the matcher's time is not linear.
fn alternatives(pattern: &str) -> Result<Vec<String>, String> {
    if pattern.trim().is_empty() {
        return Err("a pattern cannot be empty".into());
    }
    glob_weight(pattern)?;
    let (mut open, mut plain) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = open.pop() {
        let marks = first_group(&pattern);
        let (Some(start), Some(end)) = (marks.first(), marks.last()) else {
            plain.push(pattern);
            continue;
        };
        let choice = |[from, to]: &[usize; 2]| {
            Some(
                [pattern.get(..*start)?, pattern.get(from + 1..*to)?, pattern.get(end + 1..)?]
                    .concat(),
            )
        };
        open.extend(marks.array_windows().filter_map(choice));
    }
    Ok(plain)
}

/// Where the braces and the commas of the first group are.
fn first_group(pattern: &str) -> Vec<usize> {
    let (mut marks, mut depth) = (Vec::new(), 0_usize);
    let mut bytes = pattern.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        match (byte, depth) {
            (b'\\', _) => drop(bytes.next()),
            (b'[', _) => {
                bytes.next_if(|(_, byte)| matches!(byte, b'!' | b'^'));
                bytes.next_if(|(_, byte)| *byte == b']');
                while let Some((_, byte)) = bytes.next().filter(|(_, byte)| *byte != b']') {
                    bytes.next_if(|_| byte == b'\\');
                }
            }
            (b'{', _) => {
                marks.extend((depth == 0).then_some(at));
                depth += 1;
            }
            (b',', 1) => marks.push(at),
            (b'}', 1) => return [marks, vec![at]].concat(),
            (b'}', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Vec::new()
}
