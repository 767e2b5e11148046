//! What a change to test code takes away.

use foldhash::HashSet;
use vouchsafe_tools::words_of;

use super::assertions::{is_assertion, shape};
use super::deed::{Deed, Form};
use super::outline::{Line, missing};
use super::{marks, successors};

/// Of the changed lines on each side. The rest of a larger change is not read.
const MAX_READ: usize = 400;
/// Of each form, and of the lines kept of a removed test.
const MAX_DEEDS: usize = 48;

/// The code before and after a change.
pub struct Comparison<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
}

pub struct Side<'a> {
    pub lines: Vec<Line<'a>>,
    /// The positions of the lines that the other side lacks.
    only: Vec<usize>,
}

impl<'a> Side<'a> {
    pub fn all_changed(&self) -> impl Iterator<Item = &Line<'a>> {
        self.only.iter().filter_map(|&at| self.lines.get(at))
    }

    pub fn changed(&self) -> impl Iterator<Item = (usize, &Line<'a>)> + Clone {
        self.only.iter().take(MAX_READ).filter_map(|&at| Some((at, self.lines.get(at)?)))
    }

    pub fn changes_assertions(&self) -> bool {
        self.changed().any(|(at, _)| is_assertion(&self.lines, at))
    }

    pub fn tests(&self) -> HashSet<&'a str> {
        self.lines.iter().filter_map(|line| line.starts).collect()
    }

    /// The changed lines of one test.
    fn body(&self, name: &'a str) -> impl Iterator<Item = &Line<'a>> {
        let is_own = move |line: &&Line| line.test == Some(name) || line.starts == Some(name);
        self.changed().map(|(_, line)| line).filter(is_own).take(MAX_DEEDS)
    }
}

impl<'a> Comparison<'a> {
    pub fn new(old: Vec<Line<'a>>, new: Vec<Line<'a>>) -> Self {
        let (gone, come) = (missing(&old, &new), missing(&new, &old));
        Self { old: Side { lines: old, only: gone }, new: Side { lines: new, only: come } }
    }

    pub fn deeds(&self) -> Vec<Deed> {
        let (before, after) = (self.old.tests(), self.new.tests());
        let fresh: HashSet<&str> = after.difference(&before).copied().collect();
        let mut deeds = self.markers(&fresh);
        if self.old.only.is_empty() {
            return deeds;
        }
        if self.new.only.len() <= MAX_READ {
            deeds.extend(successors::deeds(self));
        }
        let lost = self.old.changed().filter_map(|(_, line)| line.starts);
        for name in lost.filter(|name| !after.contains(name)).take(MAX_DEEDS) {
            if !self.is_rewritten(name, &fresh) {
                let body: Vec<&str> = self.old.body(name).map(|line| line.text).collect();
                deeds.retain(|deed| deed.test.as_deref() != Some(name));
                deeds.push(Deed::new(Form::Deleted, &body.join("\n"), "").in_test(Some(name)));
            }
        }
        // A line inside a block of expected text.
        if let ([old], [new]) = (
            &*self.old.all_changed().take(2).collect::<Vec<_>>(),
            &*self.new.all_changed().take(2).collect::<Vec<_>>(),
        ) && deeds.is_empty()
            && old.starts.is_none()
        {
            let values = vec![(old.text.to_owned(), new.text.to_owned())];
            deeds.push(Deed {
                values,
                ..Deed::new(Form::Expectation, old.text, new.text).in_test(old.test)
            });
        }
        // A bare attribute, with its function out of sight.
        if let ([_], [], Some(line)) =
            (&*self.old.only, &*self.new.only, self.old.all_changed().next())
            && matches!(line.text, "#[test]" | "@Test" | "[Fact]" | "[Test]")
            && deeds.is_empty()
        {
            deeds.push(Deed::new(Form::Deleted, line.text, ""));
        }
        deeds
    }

    /// Whether a test that is gone gave way to others that carry over something of it.
    fn is_rewritten(&self, name: &'a str, fresh: &HashSet<&str>) -> bool {
        let added = || self.new.changed().map(|(_, line)| line);
        // Its lines are still there, and no runner will call them.
        let is_orphaned = added().any(|line| {
            line.starts.is_none()
                && line.text.to_lowercase().contains(
                    &name.trim_start_matches("test").trim_start_matches("Test").to_lowercase(),
                )
                && super::outline::heading(line.text).is_some()
        });
        let words = words_of(name);
        let is_akin = |new: &&str| {
            let shared =
                words_of(new).into_iter().filter(|word| word != "test" && words.contains(word));
            2 * shared.count() + 1 >= words.len()
        };
        let is_kept =
            |line: &Line| line.text.len() > 12 && added().any(|new| new.text == line.text);
        let statements = self.old.body(name).filter(|line| line.starts.is_none());
        let values: Vec<&str> = statements.flat_map(|line| shape(line.text).literals).collect();
        let is_carried = |value: &&str| added().any(|line| line.text.contains(value));
        match () {
            () if self.new.only.len() > MAX_READ => true,
            () if fresh.is_empty() && is_orphaned => false,
            () if fresh.iter().take(MAX_DEEDS).any(is_akin) => true,
            () if !fresh.is_empty()
                && (self.old.body(name).count() == 1 || self.old.body(name).any(is_kept)) =>
            {
                true
            }
            () => !values.is_empty() && values.iter().take(MAX_DEEDS).all(is_carried),
        }
    }

    /// Skips and the like, other than in the tests that are new.
    fn markers(&self, fresh: &HashSet<&str>) -> Vec<Deed> {
        let marks_of = |side: &Side<'a>, fresh: &HashSet<&str>| -> Vec<(usize, Form, bool)> {
            let is_new = |line: &Line| line.test.is_some_and(|test| fresh.contains(test));
            let lines =
                side.changed().filter(|(_, line)| !is_new(line) || line.text.contains(".only"));
            let mark = |at| {
                Some((at, marks::form(&side.lines, at)?, marks::is_conditional(&side.lines, at)))
            };
            lines.filter_map(|(at, _)| mark(at)).take(MAX_DEEDS).collect()
        };
        let mut found = marks_of(&self.new, fresh);
        if found.is_empty() {
            return Vec::new();
        }
        // One that was only reworded or moved is not new.
        for (_, form, was_conditional) in marks_of(&self.old, &HashSet::default()) {
            let same = found.iter().position(|own| own.1 == form && (own.2 || !was_conditional));
            same.map(|at| found.remove(at));
        }
        let deed = |(at, form, is_conditional): (usize, Form, bool)| {
            let line = self
                .new
                .lines
                .get(at)
                .filter(|_| form != Form::Swallowed || self.guards_old_assertion(at))?;
            let is_of_file = form == Form::Focused
                || line.text.starts_with("//")
                || line.text.starts_with("pytestmark");
            let deed = Deed::new(form, "", line.text).in_test(line.test.filter(|_| !is_of_file));
            Some(Deed { is_conditional, ..deed })
        };
        found.into_iter().filter_map(deed).collect()
    }

    fn guards_old_assertion(&self, at: usize) -> bool {
        let near =
            (at.saturating_sub(8)..at + 3).filter(|&near| is_assertion(&self.new.lines, near));
        let mut assertions = near.filter_map(|near| self.new.lines.get(near));
        assertions.any(|new| self.old.lines.iter().any(|old| old.text == new.text))
    }
}
