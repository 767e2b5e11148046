//! Commits and pushes.

use std::ops::Range;

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::{Place, Status};
use vouchsafe_shell::{Args, Step, git_subcommand};

use super::{Moment, Trace};

const MAX_STASHES: usize = 16;

#[derive(Clone, Debug)]
pub struct Attempt {
    pub call: Trace,
    pub result: Place,
    /// `None` if the record does not show it.
    pub has_succeeded: Option<bool>,
    pub line: Option<String>,
}

#[derive(Default)]
pub struct History {
    pub commit: Option<Attempt>,
    pub push: Option<Attempt>,
    /// The last turn in which the agent looked at changes, which it may then describe.
    pub viewed_in: Option<u64>,
    stashed_at: Option<Moment>,
    /// When the agent's changes were set aside and brought back.
    stashes: Vec<Range<Moment>>,
}

impl History {
    pub fn stash(&mut self, at: Moment) {
        self.stashed_at = Some(at);
    }

    /// Gives the moment of the stash that this ends.
    pub fn unstash(&mut self, at: Moment) -> Option<Moment> {
        let start = self.stashed_at.take()?;
        self.stashes.insert(0, start..at);
        self.stashes.truncate(MAX_STASHES);
        Some(start)
    }

    /// A run at such a moment shows how things were without the agent's changes.
    pub fn was_stashed(&self, at: Moment) -> bool {
        self.stashes.iter().any(|stash| stash.contains(&at))
    }
}

/// What a step does to the repository.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Commit,
    Push,
    /// Brings in other code, and may commit it.
    Merge,
    /// Puts other code in the working tree.
    Switch,
    Stash,
    Unstash,
    View,
    /// Asks for the results of checks that ran elsewhere.
    ConsultCi,
}

impl Move {
    pub fn of(step: &Step) -> Option<Self> {
        let (name, arguments) = git_subcommand(&step.words).or_else(|| {
            let (name, arguments) = step.arguments().split_first()?;
            matches!(step.program(), "gh" | "glab" | "jj" | "hg" | "sl" | "gt")
                .then_some((name, arguments))
        })?;
        let args = Args::new(arguments, "-m");
        let is_forge = matches!(step.program(), "gh" | "glab");
        Some(match (name, args.first()) {
            _ if args.has("--dry-run --abort --help") => return None,
            ("run" | "ci", _) | ("pr" | "mr", "checks") if is_forge => Self::ConsultCi,
            ("pr" | "mr", "checkout") => Self::Switch,
            ("pr" | "mr", "view" | "diff") | ("diff" | "log" | "show" | "status", _) => Self::View,
            _ if is_forge => return None,
            ("stash", "pop" | "apply") => Self::Unstash,
            ("stash", "" | "push" | "save") => Self::Stash,
            ("commit" | "describe" | "create" | "modify", _) => Self::Commit,
            ("push" | "submit", _) | ("git", "push") => Self::Push,
            ("merge" | "rebase" | "cherry-pick" | "revert" | "am" | "pull", _) => Self::Merge,
            ("checkout" | "switch", branch)
                if !branch.is_empty()
                    && !args.has("-b -B -c -C --create")
                    && step.effects.iter().all(|effect| !effect.changes_files()) =>
            {
                Self::Switch
            }
            _ => return None,
        })
    }
}

/// Whether a commit or push went through, and the line that says so.
pub fn outcome(
    kind: ClaimKind,
    is_decisive: bool,
    status: Status,
    output: &str,
) -> (Option<bool>, Option<&str>) {
    let (succeeds, failures): (fn(&str) -> bool, &[&str]) = if kind == ClaimKind::Commit {
        (
            is_commit_line,
            &[
                "nothing to commit",
                "no changes added to commit",
                "nothing added to commit",
                "Aborting commit",
                "fatal: ",
                "Author identity unknown",
                "error: gpg failed",
                "husky - ",
                "- hook id:",
                "error: Committing is not possible",
            ],
        )
    } else {
        (
            is_push_line,
            &[
                "error: failed to push",
                "! [rejected]",
                "! [remote rejected]",
                "fatal: ",
                "error: src refspec",
                "remote: Permission",
            ],
        )
    };
    // A later attempt in the same command settles it.
    let mut lines = output.lines().rev().map(str::trim);
    let found = lines
        .find(|line| succeeds(line) || failures.iter().any(|failure| line.starts_with(failure)));
    let has_committed = || output.lines().map(str::trim).rfind(|line| is_commit_line(line));
    match (found, status) {
        // `git status` after a commit also says "nothing to commit".
        _ if kind == ClaimKind::Commit && has_committed().is_some() => {
            (Some(true), has_committed())
        }
        (Some(line), _) if succeeds(line) => (Some(true), Some(line)),
        (_, Status::Succeeded) if is_decisive => (Some(true), None),
        (Some(line), Status::Succeeded)
            if line.contains("working tree clean") && output.lines().count() > 3 =>
        {
            (None, None)
        }
        (Some(line), _) => (Some(false), Some(line)),
        (None, Status::Failed(_)) if is_decisive => {
            (Some(false), output.lines().rfind(|line| !line.trim().is_empty()))
        }
        (None, Status::Succeeded) => (Some(true), None),
        (None, _) => (None, None),
    }
}

/// As in `[main 1a2b3c4] Subject`.
pub fn is_commit_line(line: &str) -> bool {
    let label = line
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
        .and_then(|(label, _)| label.rsplit_once(' '));
    label.is_some_and(|(_, hash)| {
        hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

pub fn is_push_line(line: &str) -> bool {
    let moves_branch = line.split_whitespace().take(2).any(|word| {
        word.len() >= 16 && word.contains("..") && word.starts_with(|c: char| c.is_ascii_hexdigit())
    });
    line == "Everything up-to-date"
        || (line.contains(" -> ")
            && !line.contains("-> origin/")
            && !line.contains("-> FETCH_HEAD")
            && (moves_branch || line.starts_with("* [new ")))
}
