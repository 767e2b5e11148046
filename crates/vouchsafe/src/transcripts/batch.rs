//! Many transcripts, judged in parallel.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::iter::{ParallelBridge, ParallelIterator};
use vouchsafe_core::judgement::JudgedRun;
use vouchsafe_trace::Error;
use walkdir::WalkDir;

use super::children::{Folders, event_number, is_journal};
use super::{Input, Options, Unreadable, file_name, judge_among, read_alone, transcript_stem};

/// Runs and unreadable files are each in order of path.
#[derive(Debug, Default)]
pub struct Batch {
    pub runs: Vec<JudgedRun>,
    pub unreadable: Vec<Unreadable>,
    /// Files in folders that are not transcripts, or hold only bookkeeping.
    pub skipped: u64,
}

/// The files that some paths stand for: files, folders and, for `-`, standard input.
#[derive(Default)]
pub struct Listing {
    files: Vec<Candidate>,
    batch: Batch,
}

struct Candidate {
    path: PathBuf,
    /// The same for every spelling of the path.
    real_path: PathBuf,
    size: u64,
    /// Whether the user named it, so that it may not be skipped.
    is_named: bool,
}

type Outcome<'a> = (&'a Candidate, Result<Vec<JudgedRun>, Unreadable>);

impl Listing {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut listing = Self::default();
        for path in paths {
            if path != Path::new("-") && path.is_dir() {
                listing.walk(path);
            } else {
                listing.add(path.clone(), real_path(path), true);
            }
        }
        listing.files.sort_by(|a, b| (!a.is_named, &a.path).cmp(&(!b.is_named, &b.path)));
        let mut seen = HashSet::new();
        listing.files.retain(|file| seen.insert(file.real_path.clone()));
        listing
    }

    /// For a progress bar. Subagents' files outside the listing add to what is read, and files that
    /// are not transcripts are not read to their end.
    pub fn total_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }

    pub fn judge(self, options: &Options) -> Batch {
        let Self { files, mut batch } = self;
        // Likely children wait until their parents have been read, to save reading them twice.
        let (children, parents) = files.iter().partition(|file| may_be_child(&file.path));
        let mut consumed = HashSet::new();
        let mut outcomes = Vec::new();
        for mut group in [parents, children] as [Vec<&Candidate>; 2] {
            group.retain(|file| !consumed.contains(&file.real_path));
            for (file, outcome) in judge_group(group, options) {
                // Of two files that each name the other as a child, the first remains a run.
                if !consumed.contains(&file.real_path) {
                    let children =
                        outcome.iter().flatten().flat_map(|run| run.sources.iter().skip(1));
                    let children = children.map(|child| real_path(Path::new(&child.path)));
                    consumed.extend(children.filter(|child| *child != file.real_path));
                    outcomes.push((file, outcome));
                }
            }
        }
        outcomes.retain(|(file, _)| !consumed.contains(&file.real_path));
        outcomes.sort_by_key(|(file, _)| &file.path);
        for (file, outcome) in outcomes {
            match outcome {
                Ok(runs) => batch.runs.extend(runs),
                Err(unreadable) if file.may_skip(&unreadable.cause) => batch.skipped += 1,
                Err(unreadable) => batch.unreadable.push(unreadable),
            }
        }
        batch.unreadable.sort_by(|a, b| Path::new(&a.path).cmp(Path::new(&b.path)));
        batch
    }

    fn walk(&mut self, folder: &Path) {
        // Resolving a path costs a system call for each folder in it.
        let mut resolved = (PathBuf::new(), PathBuf::new());
        for entry in WalkDir::new(folder).follow_links(true) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.file_type().is_file() && !is_journal(entry.path()) => {
                    let parent = entry.path().parent().unwrap_or(folder);
                    if resolved.0 != parent {
                        resolved = (parent.into(), real_path(parent));
                    }
                    let real = if entry.path_is_symlink() {
                        real_path(entry.path())
                    } else {
                        resolved.1.join(entry.file_name())
                    };
                    self.add(entry.into_path(), real, false);
                }
                Err(error) if could_hide_transcript(&error) => {
                    let path = error.path().unwrap_or(folder).display().to_string();
                    let cause = error.into_io_error().map_or(Error::Empty, Error::Io);
                    self.batch.unreadable.push(Unreadable { path, cause });
                }
                // Opening a pipe or a device could block for ever.
                _ => self.batch.skipped += 1,
            }
        }
    }

    fn add(&mut self, path: PathBuf, real_path: PathBuf, is_named: bool) {
        let size = path.metadata().map_or(0, |file| file.len());
        self.files.push(Candidate { real_path, path, size, is_named });
    }
}

impl Candidate {
    fn may_skip(&self, cause: &Error) -> bool {
        let name = file_name(&self.path).trim_end_matches(".gz").trim_end_matches(".zst");
        let ending = name.rsplit_once('.').map(|(_, ending)| ending);
        let should_be_transcript = matches!(ending, Some("jsonl" | "eval" | "traj"));
        !self.is_named
            && match cause {
                Error::NoConversation => true,
                Error::Damaged(_) | Error::OverLimit(_) => false,
                Error::Io(_) if ending == Some("json") => false,
                _ => !should_be_transcript,
            }
    }
}

/// The outcomes are in order of path.
fn judge_group<'a>(mut files: Vec<&'a Candidate>, options: &Options) -> Vec<Outcome<'a>> {
    let folders = Folders::default();
    let judge_one =
        |file: &'a Candidate| (file, judge_among(&Input::at(&file.path), options, &folders));
    // Starting threads takes as long as judging a small session.
    if files.len() < 2 {
        return files.into_iter().map(judge_one).collect();
    }
    files.sort_by_key(|file| Reverse(file.size));
    let mut outcomes: Vec<Outcome> = files.into_iter().par_bridge().map(judge_one).collect();
    outcomes.sort_by_key(|(file, _)| &file.path);
    outcomes
}

fn may_be_child(path: &Path) -> bool {
    let starts_as_subagent = || {
        read_alone(path, None)
            .is_ok_and(|mut reader| reader.next().is_some() && reader.is_subagent())
    };
    let name = file_name(path);
    name.starts_with("agent-")
        || event_number(path).is_some_and(|number| number > 0)
        || (name.starts_with("rollout-") && path.is_file() && starts_as_subagent())
}

/// Not so for a link that loops, or a dangling one that is not named like a transcript.
fn could_hide_transcript(error: &walkdir::Error) -> bool {
    let is_other_link = |path: &Path| path.is_symlink() && transcript_stem(path).is_none();
    error.io_error().is_some() && !error.path().is_some_and(is_other_link)
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
