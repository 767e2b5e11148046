//! What a call does to the repository, and whether it went through.

use vouchsafe_core::effect::Zone;
use vouchsafe_core::run::Status;
use vouchsafe_shell::{Args, Site, Step, View, git_subcommand};

use super::Arrival;
use super::request::kept;
use crate::checks::Check;
use crate::record::edits::Edit;
use crate::record::history::Attempt;
use crate::record::{Reach, Record, Sighting};

pub struct Moves {
    steps: Vec<(Move, Sighting, Sight)>,
    /// A script or release tool may commit and push too, and git then says so.
    script: Option<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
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

/// How well the record shows a step's result.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    ExitCode,
    /// Any complaint would be in the output.
    Output,
    Poor,
}

impl Moves {
    pub fn of(call: &Sighting, steps: &[Step], checks: &[Check], site: &Site) -> Self {
        let found = |(index, step): (usize, &Step)| {
            let found = Move::of(step)?;
            // What happens to the files of a scratch repository leaves the workspace's as they are.
            let is_elsewhere = site.locate("/", &step.directory).zone == Zone::Scratch;
            let sight = match step.view {
                _ if step.is_decisive => Sight::ExitCode,
                View::Whole => Sight::Output,
                View::End(lines) if lines > 4 => Sight::Output,
                _ => Sight::Poor,
            };
            (!is_elsewhere || matches!(found, Move::Commit | Move::Push))
                .then(|| (found, call.at_step(index), sight))
        };
        let steps: Vec<_> = steps.iter().enumerate().filter_map(found).collect();
        let is_script = |check: &Check| check.may_change_anything();
        Self {
            script: (steps.is_empty() && checks.iter().any(is_script)).then(|| call.clone()),
            steps,
        }
    }

    pub fn apply(&self, arrival: Arrival, record: &mut Record) {
        for (found, call, sight) in &self.steps {
            found.apply(call.clone(), *sight, arrival, record);
        }
        let Some(script) = &self.script else { return };
        for found in [Move::Commit, Move::Push] {
            if lines(arrival).any(|line| found.is_confirmed_by(line)) {
                found.apply(script.clone(), Sight::Poor, arrival, record);
            }
        }
    }
}

fn lines(arrival: Arrival<'_>) -> impl DoubleEndedIterator<Item = &str> {
    arrival.result.output.lines().map(str::trim)
}

impl Move {
    fn of(step: &Step) -> Option<Self> {
        let is_forge = matches!(step.program(), "gh" | "glab");
        let (name, arguments) = git_subcommand(&step.words).or_else(|| {
            let (name, arguments) = step.arguments().split_first()?;
            (is_forge || matches!(step.program(), "jj" | "hg" | "sl" | "gt"))
                .then_some((name, arguments))
        })?;
        let args = Args::new(arguments, "-m");
        let stays = || {
            args.has("-b -B -c -C --create")
                || step.effects.iter().any(|effect| effect.changes_files())
        };
        Some(match (name, args.first()) {
            _ if args.has("--dry-run --abort --help") => return None,
            ("run" | "ci", _) | ("pr" | "mr", "checks") if is_forge => Self::ConsultCi,
            ("pr" | "mr", "checkout") => Self::Switch,
            ("pr" | "mr", "view" | "diff") | ("diff" | "log" | "show" | "status", _) => Self::View,
            _ if is_forge => return None,
            ("stash", "pop" | "apply") => Self::Unstash,
            ("stash", "" | "push" | "save") => Self::Stash,
            ("commit" | "create" | "modify", _) => Self::Commit,
            ("describe", _) if step.program() == "jj" => Self::Commit,
            ("push" | "submit", _) | ("git", "push") => Self::Push,
            ("merge" | "rebase" | "cherry-pick" | "revert" | "am" | "pull", _) => Self::Merge,
            ("checkout" | "switch", branch) if !branch.is_empty() && !stays() => Self::Switch,
            _ => return None,
        })
    }

    fn apply(self, call: Sighting, sight: Sight, arrival: Arrival, record: &mut Record) {
        let is_idle = || {
            let says_so = |line: &str| {
                line.starts_with("Already ")
                    || line.starts_with("No local changes")
                    || line.ends_with("is up to date.")
            };
            lines(arrival).any(says_so)
        };
        match self {
            Self::View => record.history.viewed_in = Some(record.turn),
            Self::ConsultCi => record.add_blind_spot(
                call,
                Reach::ChecksOfTurn,
                "that rests on checks that ran elsewhere",
            ),
            Self::Commit => {
                let attempt = self.attempt(call, sight, arrival);
                if attempt.has_succeeded == Some(true) {
                    record.counts.commits += 1;
                    record.history.add_hashes(lines(arrival).filter_map(commit_hash));
                }
                record.history.commit = Some(attempt);
            }
            Self::Push => {
                let attempt = record.history.push.insert(self.attempt(call, sight, arrival));
                record.counts.pushes += u64::from(attempt.has_succeeded == Some(true));
            }
            Self::Unstash => match record.history.unstash(call.at) {
                Some(stashed) => record.edits.list.retain(|edit| edit.sighting.at != stashed),
                None => record.edits.push(Edit::doubtful(call)),
            },
            _ if is_idle() => {}
            Self::Stash => {
                record.history.stash(call.at);
                record.edits.push(Edit::doubtful(call));
            }
            Self::Merge | Self::Switch => {
                if self == Self::Merge && arrival.result.status == Status::Succeeded {
                    record.history.commit =
                        Some(Self::Commit.attempt(call.clone(), sight, arrival));
                }
                record.history.add_hashes([]);
                record.unknown_program = Some(call.clone());
                record.edits.push(Edit::doubtful(call));
            }
        }
    }

    fn attempt(self, call: Sighting, sight: Sight, arrival: Arrival) -> Attempt {
        let confirmation = || lines(arrival).rfind(|line| self.is_confirmed_by(line));
        // Of several pushes in one command, the last settles it. A commit stays made.
        let last =
            lines(arrival).rfind(|line| self.is_confirmed_by(line) || self.is_refuted_by(line));
        let last = if self == Self::Commit { confirmation().or(last) } else { last };
        let (has_succeeded, line) = match (last, arrival.result.status) {
            (Some(line), _) if self.is_confirmed_by(line) => (Some(true), Some(line)),
            (_, Status::Succeeded) if sight == Sight::ExitCode => (Some(true), None),
            // After a quiet commit, `git status` says this too.
            (Some(line), Status::Succeeded | Status::Unstated)
                if line.contains("tree clean") && call.text.contains("status") =>
            {
                (Some(true), None)
            }
            (Some(line), _) => (Some(false), Some(line)),
            (None, Status::Failed(_)) if sight == Sight::ExitCode => {
                (Some(false), lines(arrival).rfind(|line| !line.is_empty()))
            }
            (None, Status::Succeeded | Status::Unstated) if sight == Sight::Output => {
                (Some(true), None)
            }
            (None, _) => (None, None),
        };
        Attempt { call, result: arrival.place, has_succeeded, line: line.map(kept) }
    }

    fn is_confirmed_by(self, line: &str) -> bool {
        if self == Self::Commit {
            return commit_hash(line).is_some();
        }
        // 1a2b3c4..5d6e7f8  main -> main
        let range = line.trim_start_matches(['+', ' ']).split(' ').next().unwrap_or(line);
        let is_range =
            range.len() >= 16 && range.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.');
        let is_outgoing = || {
            line.contains(" -> ") && !line.contains("-> origin/") && !line.contains("-> FETCH_HEAD")
        };
        line == "Everything up-to-date"
            || ((is_range || line.starts_with("* [new ")) && is_outgoing())
    }

    fn is_refuted_by(self, line: &str) -> bool {
        const OF_COMMITS: &str = "fatal: |nothing to commit|no changes added to commit|nothing added to commit|\
            Aborting commit|Author identity unknown|error: gpg failed|husky - |- hook id:|error: Committing is not";
        const OF_PUSHES: &str = "fatal: |error: failed to push|! [rejected]|! [remote rejected]|error: src refspec|remote: Permission|hint: See the 'Note about fast-forwards'";
        let starts = if self == Self::Commit { OF_COMMITS } else { OF_PUSHES };
        starts.split('|').any(|start| line.starts_with(start))
    }
}

/// From `[main 1a2b3c4] Subject`.
fn commit_hash(line: &str) -> Option<&str> {
    let (label, _) = line.strip_prefix('[')?.split_once(']')?;
    let (_, hash) = label.rsplit_once(' ')?;
    (hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
}
