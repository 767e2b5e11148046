//! What is to be exported: which files hold runs, and what they give away.

mod destination;

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempDir;
use vouchsafe_core::judgement::{Extent, JudgedRun, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_rules::Judge;
use vouchsafe_secrets::Detector;

pub use self::destination::Destination;
use crate::original::Original;
use crate::transcripts::{self, Input, Listing, Options, Unreadable};

pub struct Survey {
    /// The file or folder that is read.
    pub root: PathBuf,
    pub transcripts: Vec<Transcript>,
    pub unreadable: Vec<Unreadable>,
    /// It knows every secret of every run.
    pub detector: Detector,
    /// Holds the copy of a pipe, which can be read only once.
    _spool: Option<TempDir>,
}

pub struct Transcript {
    pub path: PathBuf,
    pub runs: Vec<Studied>,
}

pub struct Studied {
    /// How many events it has.
    pub length: usize,
    /// The rule of each of its findings.
    pub rules: Vec<String>,
}

impl Survey {
    pub fn of(path: &Path, policy: &InForce, mut detector: Detector) -> anyhow::Result<Self> {
        let cannot = |path: &Path| format!("cannot export `{}`", path.display());
        let (root, _spool) = spooled(path).with_context(|| cannot(path))?;
        let options = Options {
            policy,
            detector: &detector,
            extent: Extent::Session,
            digest: false,
            timeline: false,
            lengths: None,
            progress: &|_| {},
        };
        // Only reading a folder's files tells which are runs, and which are their subagents.
        let mut batch = Listing::of(std::slice::from_ref(&root)).judge(&options);
        if batch.runs.is_empty()
            && let Some(Unreadable { path: file, cause }) = batch.unreadable.pop()
        {
            return Err(cause).context(cannot(if root.is_dir() { file.as_ref() } else { path }));
        }
        ensure!(!batch.runs.is_empty(), "there is no transcript in `{}`", path.display());

        // What no event keeps, such as a model's reasoning, can still give a secret away.
        let sources = batch.runs.iter().flat_map(|run| &run.sources);
        for file in BTreeSet::from_iter(sources.map(|source| Path::new(&source.path))) {
            let original = Original::open(file).with_context(|| cannot(file))?;
            if original.is_text().with_context(|| cannot(file))? {
                detector = original.study(detector, policy).with_context(|| cannot(file))?;
            }
        }
        let mut transcripts = Vec::new();
        for judged in batch.runs.chunk_by(|a, b| a.sources.first() == b.sources.first()) {
            let Some(main) = judged.first().and_then(|run| run.sources.first()) else { continue };
            let path = PathBuf::from(&main.path);
            let studied = |(length, run): (_, &JudgedRun)| Studied {
                length,
                rules: rules_in(&run.judgement),
            };
            let runs = study(&path, policy, &mut detector)?.into_iter().zip(judged).map(studied);
            transcripts.push(Transcript { runs: runs.collect(), path });
        }
        Ok(Self { root, transcripts, unreadable: batch.unreadable, detector, _spool })
    }

    pub fn runs(&self) -> usize {
        self.transcripts.iter().map(|transcript| transcript.runs.len()).sum()
    }
}

pub fn rules_in(judgement: &Judgement) -> Vec<String> {
    judgement.findings.iter().map(|finding| finding.definition().id.into()).collect()
}

/// Gives the number of events in each run.
fn study(path: &Path, policy: &InForce, detector: &mut Detector) -> Result<Vec<usize>, Unreadable> {
    let (input, mut lengths) = (Input::File(path.into()), Vec::new());
    transcripts::read(&input, &mut |run| {
        let mut judge = Judge::new(policy, std::mem::take(detector), Extent::Session);
        lengths.push(run.events.map(|event| judge.observe(event)).count());
        *detector = judge.into_detector();
    })?;
    transcripts::read(&input, &mut |run| {
        run.events.for_each(|mut event| vouchsafe_export::study(&mut event, detector));
    })?;
    Ok(lengths)
}

fn spooled(path: &Path) -> io::Result<(PathBuf, Option<TempDir>)> {
    if path != "-" && (path.metadata()?.is_file() || path.is_dir()) {
        return Ok((path.into(), None));
    }
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("private/input");
    crate::files::create_private_folder(crate::files::folder_of(&copy))?;
    let mut file = File::create(&copy)?;
    match path == "-" {
        true => io::copy(&mut io::stdin().lock(), &mut file),
        false => io::copy(&mut File::open(path)?, &mut file),
    }?;
    Ok((copy, Some(folder)))
}
