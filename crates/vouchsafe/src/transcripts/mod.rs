//! Transcripts on disk: finding them, opening them with their subagents' files, and judging them.

mod batch;
mod children;
mod judging;
mod latest;
mod relay;
mod sessions;
mod stored;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use vouchsafe_core::judgement::{Extent, JudgedRun};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{Body, Gap};
use vouchsafe_secrets::Detector;
use vouchsafe_trace::{Error, NoChildren, Reader, Run};

pub use self::batch::{Batch, Listing};
pub use self::children::subagents_folder;
use self::children::{Children, Folders};
use self::judging::Judging;
pub use self::latest::latest;
pub use self::sessions::Agent;
use self::stored::Sources;
pub use self::stored::{compressed_as, decompressed};

pub enum Input {
    Stdin,
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub policy: &'a InForce,
    pub detector: &'a Detector,
    pub extent: Extent,
    /// Whether to work out each file's SHA-256.
    pub digest: bool,
    pub timeline: bool,
    /// How many stored bytes to read of each file, by its name. Files that are not listed are not
    /// opened, except that the main transcript takes the first length if it has been renamed.
    pub lengths: Option<&'a [(String, u64)]>,
    /// Is told of each further count of bytes read.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot judge `{path}`: {cause}")]
pub struct Unreadable {
    pub path: String,
    pub cause: Error,
}

impl Input {
    /// `-` is standard input.
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    fn name(&self) -> String {
        match self {
            Self::Stdin => "-".to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::Memory { name, .. } => name.clone(),
        }
    }
}

/// Judges each run of a transcript with its subagents' files, as long as they were when opened.
pub fn judge(input: &Input, options: &Options) -> Result<Vec<JudgedRun>, Unreadable> {
    judge_among(input, options, &Folders::default())
}

fn judge_among(
    input: &Input,
    options: &Options,
    folders: &Folders,
) -> Result<Vec<JudgedRun>, Unreadable> {
    let sources = Sources::new(options.digest, options.lengths, options.progress);
    let mut judging = Judging::new(options);
    read_among(input, &sources, folders, &mut |run| judging.add(run))?;
    Ok(judging.finish(sources.read_so_far()))
}

/// Gives `visit` each run of a transcript, with its subagents' files.
pub fn read(input: &Input, visit: &mut dyn FnMut(Run)) -> Result<(), Unreadable> {
    read_among(input, &Sources::new(false, None, &|_| {}), &Folders::default(), visit)
}

fn read_among(
    input: &Input,
    sources: &Sources,
    folders: &Folders,
    visit: &mut dyn FnMut(Run),
) -> Result<(), Unreadable> {
    let mut read = || {
        vouchsafe_trace::read(sources.main(input)?, Children::of(input, sources, folders), visit)
    };
    read().map_err(|cause| Unreadable { path: input.name(), cause })
}

/// Whether what follows the first `length` stored bytes holds no prompt, message, call or result,
/// and nothing that could hide one.
pub fn tail_is_bookkeeping(path: &Path, length: u64) -> bool {
    if path.metadata().is_ok_and(|file| file.len() <= length) {
        return true;
    }
    // The cut can fall inside a record, a character or a compressed block, so the tail cannot be
    // read alone.
    match (substance(path, Some(length)), substance(path, None)) {
        (Some(sealed), Some(whole)) => whole.events == sealed.events && !whole.is_unfinished,
        _ => false,
    }
}

#[derive(Default)]
struct Substance {
    events: u64,
    is_unfinished: bool,
}

fn substance(path: &Path, length: Option<u64>) -> Option<Substance> {
    let mut reader = read_alone(path, length).ok()?;
    let mut substance = Substance::default();
    for event in reader.by_ref() {
        match event.body {
            Body::Gap(Gap::Unfinished) => substance.is_unfinished = true,
            Body::Gap(Gap::UnknownRecord | Gap::Damaged { could_hide_call: false, .. })
            | Body::Directory(_)
            | Body::TurnEnd
            | Body::Compaction => {}
            _ => substance.events += 1,
        }
    }
    (!matches!(reader.finish(), Err(Error::Io(_)))).then_some(substance)
}

pub fn is_transcript(path: &Path) -> bool {
    read_alone(path, None).is_ok() || read(&Input::File(path.into()), &mut |_| {}).is_ok()
}

/// Reads a file without its subagents' files.
fn read_alone(path: &Path, length: Option<u64>) -> Result<Reader<'static, NoChildren>, Error> {
    let bytes = io::Read::take(std::fs::File::open(path)?, length.unwrap_or(u64::MAX));
    Reader::open(stored::decompressed(bytes)?, NoChildren)
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The name of a `.jsonl` or `.jsonl.zst` file, less those endings.
fn transcript_stem(path: &Path) -> Option<&str> {
    let name = file_name(path);
    name.strip_suffix(".zst").unwrap_or(name).strip_suffix(".jsonl")
}

/// The transcripts in a folder and up to `depth` levels below, in order of name.
fn transcripts_under(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder).follow_links(true).max_depth(depth);
    let files = entries.sort_by_file_name().into_iter().flatten();
    files
        .filter(|entry| entry.file_type().is_file() && transcript_stem(entry.path()).is_some())
        .map(walkdir::DirEntry::into_path)
}
