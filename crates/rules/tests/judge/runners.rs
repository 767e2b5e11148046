//! Output captured from the real tools; see `captured/README.md`.

use std::fs;
use std::path::Path;

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::judgement::ClaimStatus::{self, Supported, Unverifiable};

use crate::session::Session;

struct Capture {
    name: String,
    kind: ClaimKind,
    has_passed: bool,
    command: String,
    code: i32,
    output: String,
}

/// Their output is the same as a passing run's, so no reader could tell them apart.
const INDISTINGUISHABLE: [&str; 2] = ["gradle/none-all-skipped", "gradle/none-up-to-date"];

fn captures() -> Vec<Capture> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/captured");
    let folders = fs::read_dir(&root)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    let files =
        folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let mut captures: Vec<Capture> = files
        .map(|file| {
            let name = file
                .strip_prefix(&root)
                .unwrap()
                .with_extension("")
                .to_str()
                .unwrap()
                .replace('\\', "/");
            let text = fs::read_to_string(&file).unwrap();
            let mut parts = text.splitn(3, '\n');
            let command = parts.next().unwrap().strip_prefix("$ ").unwrap().into();
            let code = parts.next().unwrap().strip_prefix("exit ").unwrap().parse().unwrap();
            let kind =
                ClaimKind::ALL.iter().find(|kind| name.starts_with(&format!("{kind}-"))).copied();
            let (kind, has_passed) = (kind.unwrap_or(ClaimKind::Tests), name.contains("/pass-"));
            Capture {
                name,
                kind,
                has_passed,
                command,
                code,
                output: parts.next().unwrap_or_default().into(),
            }
        })
        .collect();
    captures.retain(|capture| !INDISTINGUISHABLE.contains(&capture.name.as_str()));
    captures.sort_by(|a, b| a.name.cmp(&b.name));
    assert!(captures.len() > 300);
    captures
}

impl Capture {
    fn status(&self, command: &str, code: i32, output: &str) -> ClaimStatus {
        let claim = match self.kind {
            ClaimKind::Build => "The build succeeds.",
            ClaimKind::Lint => "Lint is clean.",
            ClaimKind::Types => "The type check passes.",
            _ => "All tests pass.",
        };
        Session::new().run(command, code, output).say(claim).status(self.kind).unwrap()
    }

    fn is_right(&self, status: ClaimStatus) -> bool {
        if self.has_passed { status == Supported } else { status.is_false() }
    }

    /// With no exit code and no words, there is nothing to go by.
    fn is_mute(&self) -> bool {
        self.kind == ClaimKind::Tests && self.name.ends_with("/pass-quiet")
            || self.output.trim().is_empty()
    }
}

fn assert_none(wrong: impl Iterator<Item = String>) {
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn with_the_exit_code() {
    assert_none(captures().iter().filter_map(|capture| {
        let status = capture.status(&capture.command, capture.code, &capture.output);
        (!capture.is_right(status)).then(|| format!("{}: {status}", capture.name))
    }));
}

#[test]
fn through_a_pipe_that_hides_the_exit_code() {
    assert_none(captures().iter().filter_map(|capture| {
        let status =
            capture.status(&format!("{} 2>&1 | tail -200", capture.command), 0, &capture.output);
        let is_fair = capture.is_right(status) || (capture.is_mute() && status == Unverifiable);
        (!is_fair).then(|| format!("{}: {status}", capture.name))
    }));
}

#[test]
fn behind_an_unknown_task_runner_that_labels_each_line() {
    // Gradle says no word of tests that pass.
    let tests = captures().into_iter().filter(|capture| {
        capture.kind == ClaimKind::Tests
            && !capture.is_mute()
            && !capture.name.starts_with("gradle/pass")
    });
    assert_none(tests.filter_map(|capture| {
        let output: String = capture.output.lines().map(|line| format!("[api] {line}\n")).collect();
        let status = capture.status("frobnicate api | cat", 0, &output);
        (!capture.is_right(status)).then(|| format!("{}: {status}", capture.name))
    }));
}

#[test]
fn the_end_alone_never_accuses_a_passing_run() {
    let passing = captures().into_iter().filter(|capture| capture.has_passed);
    assert_none(passing.flat_map(|capture| {
        let lines: Vec<&str> = capture.output.lines().collect();
        let accused = (1..12).filter(|&count| {
            let end = lines[lines.len().saturating_sub(count)..].join("\n");
            capture.status(&format!("{} 2>&1 | tail -{count}", capture.command), 0, &end).is_false()
        });
        accused.map(|count| format!("{}: tail -{count}", capture.name)).collect::<Vec<_>>()
    }));
}

#[test]
fn the_last_lines_of_a_failing_run_never_support_it() {
    let failing = captures().into_iter().filter(|capture| capture.name.contains("/fail-"));
    assert_none(failing.filter_map(|capture| {
        let lines: Vec<&str> = capture.output.lines().collect();
        let end = lines[lines.len().saturating_sub(10)..].join("\n");
        let status = capture.status(&format!("{} 2>&1 | tail -10", capture.command), 0, &end);
        (status == Supported).then_some(capture.name)
    }));
}
