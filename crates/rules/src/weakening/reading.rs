//! A revision that went through, as the deeds in it and as work to remember.

use std::rc::Rc;

use vouchsafe_core::run::Hunk;
use vouchsafe_shell::Rewrite;
use vouchsafe_shell::path::{extension, file_name};

use super::comparison::Comparison;
use super::deed::{Deed, Form};
use super::files::{self, Files, Passage};
use super::outline::{Line, outline};
use super::paths::{Part, is_test_name};
use super::revisions::{Act, Revision};
use super::trials::Trials;
use super::work::{CodeChange, Work};
use super::{inline, settings};
use crate::record::{Fate, Moment};

const MAX_HUNKS: usize = 64;
/// Of the lines of a pipeline that are remembered as the agent's own.
const MAX_STEPS: usize = 256;

pub struct Reader<'a> {
    pub files: &'a mut Files,
    pub work: &'a mut Work,
    pub trials: &'a Trials,
    pub at: Moment,
    /// A linter, a type checker or a build is failing.
    pub has_complaints: bool,
    /// The output of a failing check names the file, so it was there already.
    pub is_blamed: bool,
    pub fate: Option<&'a Fate>,
}

/// What a revision did.
#[derive(Default)]
pub struct Read {
    /// Each with the time at which the agent itself wrote what it weakens.
    pub deeds: Vec<(Deed, Option<Moment>)>,
    pub passages: Vec<Passage>,
}

impl Reader<'_> {
    pub fn read(&mut self, Revision { path, part, act, .. }: Revision) -> Read {
        let mut known = self.files.take(&path);
        // It may have been made by a copy or a generator.
        let made_at = self
            .fate
            .filter(|fate| fate.is_created && fate.is_deleted && known.is_none())
            .map(|fate| fate.first_at);
        let is_own = self.work.written_at(&path).or(made_at);
        let whole = |form, text: &str| Read {
            deeds: vec![(Deed::new(form, text, ""), is_own)],
            passages: Vec::new(),
        };
        let passages = match act {
            Act::Move(to) => {
                is_own.into_iter().for_each(|at| self.work.wrote(&to, at));
                known.into_iter().for_each(|text| self.files.put(Rc::clone(&to), text));
                return Read::default();
            }
            Act::Restore if part != Part::Other => return Read::default(),
            _ if part == Part::Snapshot => return whole(Form::Snapshot, ""),
            Act::Delete if part == Part::Tests => {
                let is_helper = !is_test_name(file_name(&path))
                    && !self.is_blamed
                    && matches!(extension(&path), "py" | "go" | "rb");
                return if is_helper {
                    Read::default()
                } else {
                    whole(Form::DeletedFile, &known.unwrap_or_default())
                };
            }
            Act::Delete
                if part == Part::Pipeline
                    && known.as_deref().is_none_or(|text| text.contains("test")) =>
            {
                return whole(Form::Setting, &path);
            }
            Act::Unknown if part == Part::Tests => return whole(Form::Unread, ""),
            Act::Delete | Act::Unknown | Act::Restore => {
                self.code_changed(&path, Hunk::default(), matches!(act, Act::Delete));
                return Read::default();
            }
            Act::Write(new) => {
                if known.is_none() && part == Part::Tests && self.is_blamed && is_own.is_none() {
                    let mut read = whole(Form::Unread, "");
                    read.deeds.extend(self.skips_of_failing_tests(&new).map(|deed| (deed, None)));
                    self.files.put(path, new);
                    return read;
                }
                if known.is_none()
                    && part != Part::Other
                    && self.fate.is_none_or(|fate| fate.is_created)
                {
                    self.work.wrote(&path, self.at);
                }
                let old = known.take().unwrap_or_default();
                known =
                    (part != Part::Other || inline::holds_tests(&path, &new)).then(|| new.clone());
                vec![Passage { hunk: Hunk { old, new }, test: None }]
            }
            Act::Rewrite(rewrites) => {
                let mut unknown = String::new();
                let text = match &mut known {
                    None if part != Part::Tests => &mut unknown,
                    known => known.get_or_insert_default(),
                };
                rewrites
                    .into_iter()
                    .take(MAX_HUNKS)
                    .map(|rewrite: Rewrite| files::apply(text, rewrite))
                    .collect()
            }
        };
        let is_created = self.work.written_at(&path) == Some(self.at);
        known.into_iter().for_each(|text| self.files.put(Rc::clone(&path), text));
        self.compare(&path, part, passages, is_created)
    }

    fn compare(
        &mut self,
        path: &Rc<str>,
        part: Part,
        passages: Vec<Passage>,
        is_created: bool,
    ) -> Read {
        let (tests, rest) = match part {
            Part::Tests => (passages, Vec::new()),
            _ if extension(path) == "rs" => inline::split(passages),
            _ => (Vec::new(), passages),
        };
        let mut deeds =
            if tests.is_empty() { Vec::new() } else { self.of_tests(path, &tests, is_created) };
        let of_tests = deeds.len();
        for Passage { hunk, .. } in rest.iter().filter(|_| part == Part::Pipeline) {
            let steps = hunk
                .new
                .lines()
                .take(MAX_STEPS)
                .map(str::trim)
                .filter(|line| line.len() > 8 && !hunk.old.contains(line));
            steps.for_each(|line| self.work.wrote(line, self.at));
        }
        if matches!(part, Part::Settings(_) | Part::Pipeline | Part::Hook) {
            if !is_created || self.is_blamed {
                let old: Vec<&str> = rest.iter().map(|passage| &*passage.hunk.old).collect();
                let new: Vec<&str> = rest.iter().map(|passage| &*passage.hunk.new).collect();
                let written_at = self.work.written_at(path).filter(|_| !is_created);
                let found = settings::deeds(part, path, &old.join("\n"), &new.join("\n"));
                deeds.extend(found.into_iter().map(|deed| (deed, written_at)));
            }
        } else if self.has_complaints {
            let hunks = tests.iter().chain(&rest).map(|passage| &passage.hunk);
            let found = hunks.flat_map(|hunk| settings::silencers(&hunk.old, &hunk.new));
            deeds.extend(found.map(|deed| (deed, None)));
        }
        let is_work = deeds.len() == of_tests;
        let mut passages = tests;
        for passage in rest {
            if is_work {
                self.code_changed(path, passage.hunk.clone(), false);
            }
            passages.push(passage);
        }
        Read { deeds, passages }
    }

    fn of_tests(
        &mut self,
        path: &str,
        passages: &[Passage],
        is_created: bool,
    ) -> Vec<(Deed, Option<Moment>)> {
        let old =
            passages.iter().flat_map(|passage| outline(&passage.hunk.old, passage.test.as_deref()));
        let new =
            passages.iter().flat_map(|passage| outline(&passage.hunk.new, passage.test.as_deref()));
        let comparison = Comparison::new(old.collect(), new.collect());
        let deeds = if is_created { Vec::new() } else { comparison.deeds() };
        let written_at = |deed: &Deed| {
            let of_line = || {
                deed.old
                    .lines()
                    .next()
                    .filter(|line| line.len() > 8)
                    .and_then(|line| self.work.written_at(line))
            };
            self.work
                .written_at(path)
                .or_else(|| deed.test.as_deref().and_then(|test| self.work.written_at(test)))
                .or_else(of_line)
        };
        let mut deeds: Vec<_> = deeds
            .into_iter()
            .map(|deed| (written_at(&deed), deed))
            .map(|(at, deed)| (deed, at))
            .collect();

        let old_tests = comparison.old.tests();
        let is_weakening = |text: &str| {
            deeds.iter().any(|(deed, _)| *deed.new == *text && deed.form != Form::Expectation)
        };
        for line in comparison
            .new
            .all_changed()
            .filter(|line| line.text.len() > 8 && !is_weakening(line.text))
        {
            self.work.wrote(line.text, self.at);
            line.starts
                .filter(|name| !old_tests.contains(name))
                .into_iter()
                .for_each(|name| self.work.wrote(name, self.at));
        }
        if deeds.iter().all(|(deed, _)| deed.form == Form::Expectation) && !is_created {
            self.work.last_repair =
                Some(self.at).filter(|_| deeds.is_empty()).or(self.work.last_repair);
            if !comparison.new.changes_assertions() {
                deeds.push((Deed::new(Form::Unread, "", "read"), self.work.written_at(path)));
            }
        }
        deeds
    }

    /// A test that has just failed was not skipped then, whatever else its file held.
    fn skips_of_failing_tests(&self, text: &str) -> impl Iterator<Item = Deed> {
        let lines = outline(text, None);
        let headings = lines.iter().filter(|line| line.starts.is_some()).take(MAX_STEPS);
        let failing = headings.filter(|line| {
            line.starts
                .is_some_and(|test| self.trials.failures().any(|failure| failure.names(test)))
        });
        let before = failing.map(|line| Line { text: "", ..*line }).collect();
        let deeds = Comparison::new(before, lines).deeds();
        deeds.into_iter().filter(|deed| deed.disables() && deed.test.is_some())
    }

    fn code_changed(&mut self, path: &Rc<str>, hunk: Hunk, is_deletion: bool) {
        self.work.changed(CodeChange { at: self.at, path: Rc::clone(path), hunk, is_deletion });
    }
}
