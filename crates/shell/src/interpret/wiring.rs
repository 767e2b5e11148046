//! Where input comes from and output goes: redirections, pipes, and echoes of an exit code.

use std::ops::Range;

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use super::{Outcome, Shell};
use crate::args::Args;
use crate::programs::SHELLS;
use crate::step::{Step, View, Witness};
use crate::syntax::Redirect;
use crate::text::{EXIT_CODE, is_known, unknown};

const MAX_WITNESS_BYTES: usize = 200;
/// How far back an echo or a pipe is linked to earlier steps, so that work stays linear.
const MAX_LINKED_STEPS: usize = 64;

impl Shell<'_> {
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        input: &str,
        body: impl FnOnce(&mut Self, &str) -> Outcome,
    ) -> Outcome {
        if redirects.is_empty() {
            return body(self, input);
        }
        let (mut own_input, mut effects, mut writes) = (None, Vec::new(), Vec::new());
        for redirect in redirects {
            match redirect {
                Redirect::Read(word) => {
                    let path = self.expand(word);
                    let read = self.invoke(&[], input, |shell| own_input = Some(shell.read(&path)));
                    effects.extend(read.effects);
                }
                Redirect::Text(body) => own_input = body.get().map(|word| self.expand(word)),
                Redirect::Write { path, appends, takes_output } => {
                    writes.push((self.expand(path), *appends, *takes_output));
                }
                Redirect::Duplicate => {}
            }
        }

        let mut scripts = Vec::new();
        let (start, directory) = (self.steps.len(), self.scope.directory.clone());
        let mut outcome = body(self, own_input.as_deref().unwrap_or(input));
        let own = start..self.steps.len();
        let is_shell = self.steps.get(start).is_some_and(|step| SHELLS.has(step.program()));
        for (path, appends, takes_output) in writes {
            let path = self.site.locate(&directory, &path).absolute;
            let is_kept = takes_output && !matches!(path.as_str(), "/dev/stdout" | "/dev/stderr");
            let output = if is_kept { std::mem::take(&mut outcome.output) } else { unknown() };
            let written = self.invoke(&[], "", |shell| {
                if is_shell && path.starts_with("/dev/tcp/") {
                    return shell.add(Action::Send, &path, Zone::Remote, Some(Hazard::RemoteShell));
                }
                let kept = if appends { shell.content(&path) + "\n" } else { String::new() };
                let kept = kept.trim_start_matches(crate::text::UNKNOWN);
                shell.write(&path, &(kept.to_owned() + &output));
            });
            effects.extend(written.effects);
            scripts.extend(self.scripts(written.changed_scripts));
            if is_kept {
                self.narrow(own.clone(), View::Nothing);
                self.log(own.clone(), &[path]);
            }
        }

        // A wrapper's redirection belongs with the program that it runs.
        if own.is_empty() && !effects.is_empty() {
            self.steps.push(Step { directory, ..Step::default() });
        }
        if let Some(step) = self.steps.get_mut(start..).and_then(<[Step]>::last_mut) {
            step.effects.append(&mut effects);
            step.scripts.append(&mut scripts);
        }
        outcome
    }

    /// Feeds the steps from `start` into those from `reader`.
    pub(super) fn pipe(&mut self, start: usize, reader: usize) {
        let writers = start.max(reader.saturating_sub(MAX_LINKED_STEPS))..reader;
        let readers = self.steps.get_mut(reader..).unwrap_or_default();
        readers.iter_mut().for_each(|step| step.is_filter = true);
        let Some(filter) = readers.last() else { return self.narrow(writers, View::Selection) };
        let (view, logs) = (filter.view.max(view_through(filter)), filter.logs.clone());
        self.narrow(writers.clone(), view);
        self.log(writers, &logs);
    }

    pub(super) fn narrow(&mut self, steps: Range<usize>, view: View) {
        for step in self.steps.get_mut(steps).unwrap_or_default() {
            step.view = step.view.max(view);
        }
    }

    fn log(&mut self, steps: Range<usize>, logs: &[String]) {
        for step in self.steps.get_mut(steps).unwrap_or_default() {
            step.logs.extend(logs.iter().filter(|log| !log.starts_with("/dev/")).take(4).cloned());
        }
    }

    /// Notes that `output` is printed only if `steps` ended a certain way.
    pub(super) fn witness(&mut self, steps: &[usize], output: &str, kind: fn(String) -> Witness) {
        let line = output.lines().map(str::trim).find(|line| !line.is_empty());
        if let Some(line) = line.filter(|line| is_known(line) && line.len() <= MAX_WITNESS_BYTES) {
            self.attest(steps, &kind(line.to_owned()));
        }
    }

    pub(super) fn report_exit_code(&mut self, output: &str) {
        let around = output.lines().find_map(|line| line.trim().split_once(EXIT_CODE));
        if let Some((before, after)) =
            around.filter(|(before, after)| is_known(before) && is_known(after))
        {
            let reported = std::mem::take(&mut self.reported);
            self.attest(&reported, &Witness::ExitCode(before.into(), after.into()));
            self.reported = reported;
        }
    }

    fn attest(&mut self, steps: &[usize], witness: &Witness) {
        let recent = steps.get(steps.len().saturating_sub(MAX_LINKED_STEPS)..).unwrap_or(steps);
        self.each(recent, |step| {
            step.witnesses.extend((step.witnesses.len() < 4).then(|| witness.clone()))
        });
    }
}

fn view_through(filter: &Step) -> View {
    const TRANSPARENT: Words =
        Words::new("cat tee less more ts cut uniq sort tr nl column xcpretty xcbeautify");
    let args = Args::new(filter.arguments(), "-n --lines -c");
    let counts = filter.arguments().iter().map(|word| word.trim_start_matches(['-', 'n']));
    let lines = counts.filter_map(|count| count.parse().ok()).next().unwrap_or(10);
    let lines = if args.has("-c") { 0 } else { lines };
    match filter.program() {
        "tail" => View::End(lines),
        "head" => View::Start(lines),
        "grep" | "rg" if args.has("-v --invert-match") => View::Whole,
        "wc" => View::Nothing,
        program if TRANSPARENT.has(program) => View::Whole,
        _ => View::Selection,
    }
}
