//! Matches each line that a change takes from a test with the line that takes its place.

use foldhash::HashSet;
use vouchsafe_tools::words_of;

use super::assertions::{Demand, Shape, demand, is_assertion, sets_tolerance, shape, widens};
use super::comparison::{Comparison, Side};
use super::deed::{Deed, Form};
use super::outline::Line;

/// Of the lines on each side that changed in more than their literals.
const MAX_PAIRED: usize = 32;

/// A changed line that asserts something or holds a literal.
struct Changed<'a> {
    line: Line<'a>,
    is_assertion: bool,
    shape: Shape<'a>,
}

pub fn deeds(comparison: &Comparison) -> Vec<Deed> {
    let gone = changed(&comparison.old, &comparison.new);
    if gone.is_empty() {
        return Vec::new();
    }
    let mut come = changed(&comparison.new, &comparison.old);
    let (mut deeds, mut left) = (Vec::new(), Vec::new());
    for old in gone {
        let shared = |new: &Changed| {
            new.shape.literals.iter().zip(&old.shape.literals).filter(|(a, b)| a == b).count()
        };
        let alike = come.iter().enumerate().filter(|(_, new)| new.shape.frame == old.shape.frame);
        match alike.rev().max_by_key(|(_, new)| (new.line.test == old.line.test, shared(new))) {
            Some((at, _)) => deeds.extend(revalued(&old, &come.remove(at))),
            None => left.push(old),
        }
    }

    let adds_rows = come.iter().any(|new| is_row(new.line.text));
    let assertions = come.iter().filter(|new| new.is_assertion).take(MAX_PAIRED);
    let mut free: Vec<_> = assertions.map(|new| (new, words_of(new.line.text))).collect();
    for old in left.iter().take(MAX_PAIRED) {
        let dropped = |form| Deed::new(form, old.line.text, "").in_test(old.line.test);
        if !old.is_assertion {
            let is_same_list = |new: &&Changed| {
                !new.is_assertion && without_items(&new.shape) == without_items(&old.shape)
            };
            match come.iter().take(MAX_PAIRED).find(is_same_list) {
                Some(new) => deeds.extend(other_value(old, new)),
                None => deeds.extend(
                    (is_row(old.line.text) && !adds_rows).then(|| dropped(Form::DroppedCase)),
                ),
            }
            continue;
        }
        let words = words_of(old.line.text);
        let closeness = |(new, own): &(&Changed, Vec<String>)| {
            let shared = own.iter().filter(|word| words.contains(word)).count();
            (new.line.test == old.line.test, is_flipped(old.line.text, new.line.text), shared)
        };
        match (0..free.len()).max_by_key(|&at| free.get(at).map(closeness)) {
            Some(at) => {
                let new = free.remove(at).0;
                let demands_as_much =
                    |(other, _): &(&Changed, _)| demand(other.line.text) >= demand(old.line.text);
                let deed = reworded(old, new);
                deeds.extend(deed.filter(|deed| {
                    deed.form != Form::Loosened || !free.iter().any(demands_as_much)
                }));
            }
            None if is_still_checked(old, comparison, &deeds) => {}
            None => deeds.push(dropped(Form::DroppedAssertion)),
        }
    }
    deeds
}

/// A line that only moved to another test, or whose test was renamed, is no change.
fn changed<'a>(side: &Side<'a>, other: &Side<'a>) -> Vec<Changed<'a>> {
    let moved: HashSet<&str> = other.changed().map(|(_, line)| line.text).collect();
    let mut changed: Vec<Changed> = Vec::new();
    let mut condition = None;
    for (at, line) in
        side.changed().filter(|(_, line)| !moved.contains(line.text) && line.starts.is_none())
    {
        // In Go, a condition and the report below it are one assertion.
        if condition.take() == Some(at) {
            continue;
        }
        let (is_assertion, shape) = (is_assertion(&side.lines, at), shape(line.text));
        condition = (is_assertion && line.text.contains("if ")).then_some(at + 1);
        if is_assertion || !shape.literals.is_empty() {
            changed.push(Changed { line: *line, is_assertion, shape });
        }
    }
    changed
}

/// Whether a helper, a table or a wider assertion now does its work, or it had none of its own.
fn is_still_checked(old: &Changed, comparison: &Comparison, deeds: &[Deed]) -> bool {
    const REPORTS: [&str; 5] = ["t.Log", "print", "console.", "warn", "logg"];
    const HELPERS: [&str; 6] = ["check", "verify", "assert", "expect", "require", "must"];
    let text = old.line.text;
    let added = comparison.new.changed().take(MAX_PAIRED).map(|(_, line)| line.text);
    let added = added.filter(|new| !REPORTS.iter().any(|report| new.contains(report)));
    let mut added = added.filter(|new| !deeds.iter().any(|deed| *deed.new == **new));
    let values: Vec<&str> = added
        .clone()
        .filter(|new| !text.contains(new.trim_end_matches(';')))
        .flat_map(|new| shape(new).literals)
        .collect();
    let is_helper = |new: &str| {
        HELPERS.iter().any(|start| new.starts_with(start))
            && new.contains('(')
            && demand(new) != Demand::Nothing
    };
    // It only stops the test if a step of its setting up goes wrong, and that step has changed.
    let is_guard = ["NoError(", "err != nil", "Fatal(err)"].iter().any(|part| text.contains(part));
    let loses_step = || {
        let mut removed = comparison.old.changed();
        text.contains(":= ")
            || text.matches('(').count() > 1
            || removed.any(|(at, line)| {
                line.text.len() > 3
                    && !is_assertion(&comparison.old.lines, at)
                    && !comparison.new.changed().any(|(_, new)| new.text.contains("_ "))
            })
    };
    (!old.shape.literals.is_empty()
        && old.shape.literals.iter().all(|value| values.contains(value)))
        || (is_guard && loses_step())
        || added.any(is_helper)
}

fn is_row(line: &str) -> bool {
    const STARTS: [&str; 5] = ["#[case", "[InlineData", "[TestCase", "pytest.param", "name:"];
    (line.starts_with(['(', '{', '[']) && line.trim_end_matches(',').ends_with([')', '}', ']']))
        || STARTS.iter().any(|start| line.starts_with(start))
}

fn changed_to(form: Form, old: &Changed, new: &Changed, values: &[(&str, &str)]) -> Deed {
    let values = values.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())).collect();
    let deed = Deed::new(form, old.line.text, new.line.text);
    Deed { values, ..deed.in_test(old.line.test.or(new.line.test)) }
}

/// For two lines that differ in nothing but their literals.
fn revalued(old: &Changed, new: &Changed) -> Option<Deed> {
    let pairs = old.shape.literals.iter().copied().zip(new.shape.literals.iter().copied());
    let values: Vec<(&str, &str)> = pairs.filter(|(old, new)| old != new).collect();
    let (before, after) = values.last()?;
    let is_wider =
        (old.is_assertion || sets_tolerance(new.line.text)) && widens(new.line.text, before, after);
    Some(changed_to(if is_wider { Form::Loosened } else { Form::Expectation }, old, new, &values))
}

fn reworded(old: &Changed, new: &Changed) -> Option<Deed> {
    let (before, after) = (old.line.text, new.line.text);
    if is_flipped(before, after) {
        return Some(changed_to(Form::Expectation, old, new, &[("true", "false")]));
    }
    // The rest of an assertion that goes on over several lines is out of sight.
    let is_open =
        after.ends_with(['(', ',', '[']) || (after.starts_with("expect(") && !after.contains(")."));
    let is_report = after.starts_with("t.Error") || after.starts_with("t.Fatal");
    if demand(after) < demand(before) && !is_open && !is_report {
        return Some(changed_to(Form::Loosened, old, new, &[]));
    }
    if is_open { None } else { other_value(old, new).or_else(|| other_name(old, new)) }
}

/// For two assertions that differ in one name, such as a constant's.
fn other_name(old: &Changed, new: &Changed) -> Option<Deed> {
    let [before, after] = [old, new]
        .map(|changed| changed.line.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_alike = before.clone().count() == after.clone().count();
    let names: Vec<(&str, &str)> = before.zip(after).filter(|(old, new)| old != new).collect();
    let is_constant = |(_, name): &(&str, &str)| {
        name.starts_with(char::is_uppercase) && !new.line.text.contains(&format!("{name}("))
    };
    (is_alike && names.len() == 1 && names.iter().all(is_constant))
        .then(|| changed_to(Form::Expectation, old, new, &names))
}

fn without_items(shape: &Shape) -> String {
    shape.frame.replace(['§', ','], "")
}

fn other_value(old: &Changed, new: &Changed) -> Option<Deed> {
    let (before, after) = (&old.shape.literals, &new.shape.literals);
    let lost = before.iter().rfind(|value| !after.contains(value)).copied();
    let gained = after.iter().rfind(|value| !before.contains(value)).copied();
    let is_resized = before.len() != after.len() && old.line.text.contains(['[', '{']);
    let gained = gained.or(is_resized.then_some(""))?;
    Some(changed_to(Form::Expectation, old, new, &[(lost.unwrap_or_default(), gained)]))
}

/// Whether one line asserts the opposite of the other.
fn is_flipped(old: &str, new: &str) -> bool {
    let reading = |line: &str| {
        let is_denial = |word: &String| {
            matches!(word.as_str(), "not" | "false" | "falsy" | "refute" | "no" | "err" | "ne")
        };
        let (denials, mut subject): (Vec<_>, Vec<_>) =
            words_of(line).into_iter().partition(is_denial);
        subject.retain(|word| !matches!(word.as_str(), "true" | "truthy" | "assert" | "ok" | "eq"));
        let marks = line.matches('!').count() - line.matches("!(").count();
        (subject, (denials.len() + marks) % 2)
    };
    let (old, new) = (reading(old), reading(new));
    old.0 == new.0 && old.1 != new.1
}
