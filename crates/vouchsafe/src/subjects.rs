//! Compares transcripts on disk with sealed runs, and judges the sealed bytes again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempPath;
use vouchsafe_core::judgement::{Extent, JudgedRun};
use vouchsafe_core::policy::InForce;
use vouchsafe_evidence::Digest;
use vouchsafe_evidence::runs::{Comparison, Record, SealedRun, SealedSource, SubjectFile};
use walkdir::WalkDir;

use crate::transcripts::{self, Input, Options};

#[derive(Default)]
pub struct Examined {
    pub files: Vec<SubjectFile>,
    /// Each with its index in the record.
    pub runs: Vec<(usize, JudgedRun)>,
    /// Why a run whose bytes match could not be judged.
    pub problems: Vec<String>,
    judged: HashMap<Reading, Vec<JudgedRun>>,
}

/// A file, the lengths to which it and its subagents' files are read, and how much is judged.
type Reading = (PathBuf, Option<Vec<(String, u64)>>, Extent);

/// A file that may start with the bytes of a sealed one.
struct Candidate {
    name: String,
    path: PathBuf,
    length: u64,
    /// Its digest at each sealed length.
    prefixes: HashMap<u64, Digest>,
    /// Keeps what came through a pipe, which is read more than once.
    _spool: Option<TempPath>,
}

pub fn examine(record: &Record, paths: &[PathBuf], policy: &InForce) -> anyhow::Result<Examined> {
    let sealed: Vec<&SealedSource> = record.sources().collect();
    let named: Vec<Candidate> =
        paths.iter().map(|path| Candidate::open(path, &sealed)).collect::<Result<_, _>>()?;
    let mut examined = Examined::default();
    examined.files.extend(named.iter().map(|file| file.compare(&sealed)));

    for (index, run) in record.runs.iter().enumerate() {
        // One sealed session can be the start of another, and a file stands for the longer.
        let is_main = |file: &&Candidate| {
            run.sources.first().is_some_and(|main| {
                file.starts_with(main) && file.sealed_length(&sealed) == Some(main.length)
            })
        };
        if let Some(main) = named.iter().find(is_main) {
            examined.add_run(index, run, main, &named, policy)?;
        }
    }
    Ok(examined)
}

impl Examined {
    fn add_run(
        &mut self,
        index: usize,
        run: &SealedRun,
        main: &Candidate,
        named: &[Candidate],
        policy: &InForce,
    ) -> anyhow::Result<()> {
        let detector = &policy.detector()?;
        let options = Options {
            policy,
            detector,
            extent: run.extent,
            digest: true,
            timeline: false,
            lengths: None,
            progress: &|_| {},
        };
        let present = self.judge(&main.path, run, &options).ok();
        let children: Vec<&SealedSource> = run.sources.iter().skip(1).collect();
        let nearby: Vec<Candidate> = subagent_paths(run, &main.path, present.as_ref())
            .iter()
            .map(|path| Candidate::open(path, &children))
            .collect::<Result<_, _>>()?;

        let Some(children) = self.find_children(&children, named, &nearby) else { return Ok(()) };
        let judged = match present.filter(|present| run.has_sources_of(present)) {
            Some(present) => Ok(present),
            None => self.judge_sealed_bytes(run, &main.path, &children, &options),
        };
        match judged {
            Ok(judged) => self.runs.push((index, judged)),
            Err(cause) => self.problems.push(format!("{}: {cause:#}", run.name())),
        }
        Ok(())
    }

    /// For files that have grown, or are not where their client keeps them.
    fn judge_sealed_bytes(
        &mut self,
        run: &SealedRun,
        main: &Path,
        children: &[&Path],
        options: &Options<'_>,
    ) -> anyhow::Result<JudgedRun> {
        let lengths: Vec<_> =
            run.sources.iter().map(|file| (file.name.clone(), file.length)).collect();
        let options = Options { lengths: Some(&lengths), ..*options };
        let in_place = self.judge(main, run, &options)?;
        if run.has_sources_of(&in_place) {
            return Ok(in_place);
        }

        ensure!(run.sources.iter().all(|file| is_plain(&file.name)), "a sealed name is a path");
        let folder = tempfile::tempdir()?;
        let staged = folder.path().join(run.name());
        let subagents = transcripts::subagents_folder(&staged);
        fs::copy(main, &staged)?;
        fs::create_dir_all(&subagents)?;
        for (SealedSource { name, .. }, path) in run.sources.iter().skip(1).zip(children) {
            // Codex keeps a subagent's file beside its parent's.
            let place = if name.starts_with("agent-") { &subagents } else { folder.path() };
            fs::copy(path, place.join(name))?;
        }
        let judged = self.judge(&staged, run, &options)?;
        ensure!(
            run.has_sources_of(&judged),
            "its files cannot be put together as they were sealed"
        );
        Ok(judged)
    }

    /// The sealed run among those of `file`, which is judged only once for all of them.
    fn judge(
        &mut self,
        file: &Path,
        run: &SealedRun,
        options: &Options,
    ) -> anyhow::Result<JudgedRun> {
        let key = (file.to_owned(), options.lengths.map(<[_]>::to_vec), options.extent);
        let runs = match self.judged.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                free.insert(transcripts::judge(&Input::File(file.into()), options)?)
            }
        };
        let index = usize::try_from(run.part.unwrap_or(1).saturating_sub(1))?;
        runs.get(index).cloned().context("the file no longer holds this run")
    }

    /// Reports on the subagents' files that were not named. `None` unless all are here.
    fn find_children<'a>(
        &mut self,
        sealed: &[&SealedSource],
        named: &'a [Candidate],
        nearby: &'a [Candidate],
    ) -> Option<Vec<&'a Path>> {
        for file in nearby {
            let mut compared = file.compare(sealed);
            if compared.comparison == Comparison::Unrelated {
                compared.comparison = Comparison::Added;
            }
            if !self.files.contains(&compared) {
                self.files.push(compared);
            }
        }
        let at_hand = || named.iter().chain(nearby);
        let mut paths = Vec::new();
        for source in sealed {
            paths.push(at_hand().find(|file| file.starts_with(source)).map(|file| &*file.path));
            if !at_hand().any(|file| file.starts_with(source) || file.name == source.name) {
                let name = source.name.clone();
                self.files.push(SubjectFile { name, comparison: Comparison::Missing });
            }
        }
        paths.into_iter().collect()
    }
}

impl Candidate {
    fn open(path: &Path, sealed: &[&SealedSource]) -> anyhow::Result<Self> {
        let open = || {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let spool = match path {
                path if path == "-" => Some(spool(io::stdin())?),
                path if path.is_file() => None,
                path => Some(spool(File::open(path)?)?),
            };
            let path = spool.as_deref().unwrap_or(path).to_owned();
            let file = File::open(&path)?;
            let length = file.metadata()?.len();
            let prefixes = Digest::of_prefixes(file, sealed.iter().map(|source| source.length))?;
            let prefixes = prefixes.into_iter().collect();
            io::Result::Ok(Self { name, path, length, prefixes, _spool: spool })
        };
        open().with_context(|| format!("cannot read `{}`", path.display()))
    }

    fn starts_with(&self, source: &SealedSource) -> bool {
        // Every file starts with an empty one.
        let is_distinctive = source.length > 0 || source.name == self.name;
        is_distinctive && self.prefixes.get(&source.length) == Some(&source.sha256)
    }

    /// Of the longest sealed file that it starts with.
    fn sealed_length(&self, sealed: &[&SealedSource]) -> Option<u64> {
        sealed.iter().filter(|source| self.starts_with(source)).map(|source| source.length).max()
    }

    fn compare(&self, sealed: &[&SealedSource]) -> SubjectFile {
        let comparison = match self.sealed_length(sealed) {
            Some(length) if length == self.length => Comparison::Same,
            Some(length) if transcripts::tail_is_bookkeeping(&self.path, length) => {
                Comparison::GrownByBookkeeping
            }
            Some(_) => Comparison::Grown,
            None if sealed.iter().any(|source| source.name == self.name) => Comparison::Edited,
            None => Comparison::Unrelated,
        };
        SubjectFile { name: self.name.clone(), comparison }
    }
}

fn spool(mut pipe: impl Read) -> io::Result<TempPath> {
    let mut file = tempfile::NamedTempFile::new()?;
    io::copy(&mut pipe, &mut file)?;
    Ok(file.into_temp_path())
}

/// The files that `main` leads to now, and sealed ones in the folder that bears its sealed name.
fn subagent_paths(run: &SealedRun, main: &Path, present: Option<&JudgedRun>) -> Vec<PathBuf> {
    let found = present.into_iter().flat_map(|present| present.sources.iter().skip(1));
    let mut paths: Vec<PathBuf> = found.map(|source| source.path.clone().into()).collect();
    let lacking: Vec<&SealedSource> = (run.sources.iter().skip(1))
        .filter(|source| !paths.iter().any(|path| path.ends_with(&source.name)))
        .collect();
    if !lacking.is_empty() && is_plain(run.name()) {
        let folder = transcripts::subagents_folder(&main.with_file_name(run.name()));
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let is_lacking = |path: &PathBuf| {
            path.is_file() && lacking.iter().any(|source| path.ends_with(&source.name))
        };
        paths.extend(entries.map(walkdir::DirEntry::into_path).filter(is_lacking));
    }
    paths
}

/// Whether a name from the evidence stays in the folder that it is joined to.
fn is_plain(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}
