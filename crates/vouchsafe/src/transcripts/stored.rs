//! A run's files as stored: read up to a fixed length, counted, digested and decompressed.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use vouchsafe_core::judgement::Source;

use super::{Input, file_name};

/// The files of one run, in the order in which they were opened.
pub struct Sources<'a> {
    digest: bool,
    lengths: Option<&'a [(String, u64)]>,
    progress: &'a (dyn Fn(u64) + Sync),
    tallies: RefCell<Vec<Tally>>,
}

struct Tally {
    path: String,
    length: u64,
    hasher: Option<Sha256>,
}

type Bytes<'a> = Box<dyn Read + 'a>;

impl<'a> Sources<'a> {
    pub fn new(
        digest: bool,
        lengths: Option<&'a [(String, u64)]>,
        progress: &'a (dyn Fn(u64) + Sync),
    ) -> Self {
        Self { digest, lengths, progress, tallies: RefCell::default() }
    }

    pub fn main<'s>(&'s self, input: &'s Input) -> io::Result<Bytes<'s>> {
        let bytes: Bytes = match input {
            Input::Stdin => Box::new(io::stdin()),
            Input::Memory { bytes, .. } => Box::new(bytes.as_slice()),
            Input::File(path) => {
                let file = File::open(path)?;
                let facts = file.metadata()?;
                // A pipe has no length.
                Box::new(file.take(if facts.is_file() { facts.len() } else { u64::MAX }))
            }
        };
        let name = input.name();
        let first = self.lengths.and_then(<[_]>::first).map(|(_, length)| *length);
        let limit = self.listed_length(Path::new(&name)).or(first).unwrap_or(u64::MAX);
        self.tally(name, bytes.take(limit))
    }

    /// `None` for a file that is not there, or is not to be read.
    pub fn child(&self, path: &Path) -> Option<Bytes<'_>> {
        let limit = if self.lengths.is_some() { self.listed_length(path)? } else { u64::MAX };
        let length = path.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
        let bytes = Reopening { path: path.to_owned(), offset: 0 }.take(limit.min(length));
        let opened = self.tally(path.display().to_string(), bytes);
        Some(opened.unwrap_or_else(|error| Box::new(Failed(error.kind()))))
    }

    pub fn read_so_far(&self) -> Vec<Source> {
        let source = |Tally { path, length, hasher }| Source {
            path,
            length,
            sha256: hasher.map(|hasher: Sha256| hasher.finalize().into()),
        };
        self.tallies.take().into_iter().map(source).collect()
    }

    fn listed_length(&self, path: &Path) -> Option<u64> {
        self.lengths?.iter().find(|(name, _)| name == file_name(path)).map(|(_, length)| *length)
    }

    fn tally<'s>(&'s self, path: String, bytes: impl Read + 's) -> io::Result<Bytes<'s>> {
        let index = self.tallies.borrow().len();
        let hasher = self.digest.then(Sha256::new);
        self.tallies.borrow_mut().push(Tally { path, length: 0, hasher });
        decompressed(Tallied { bytes, sources: self, index })
    }
}

pub fn decompressed<'a>(mut bytes: impl Read + 'a) -> io::Result<Bytes<'a>> {
    let magic = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
    let mut start = Vec::new();
    bytes.by_ref().take(magic.len() as u64).read_to_end(&mut start)?;
    let (is_zstd, is_gzip) = (start == magic, start.starts_with(&[0x1f, 0x8b]));
    let whole = Cursor::new(start).chain(bytes);
    Ok(match (is_zstd, is_gzip) {
        (true, _) => Box::new(zstd::Decoder::new(whole)?),
        (_, true) => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        _ => Box::new(whole),
    })
}

/// Lets `write` fill `file`, compressed if its `name` says so.
pub fn compressed_as(
    name: &Path,
    file: &mut dyn Write,
    write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match name.extension().and_then(|ending| ending.to_str()) {
        Some("zst") => {
            let mut compressed = zstd::Encoder::new(file, 0)?;
            write(&mut compressed).and_then(|()| compressed.finish().map(drop))
        }
        Some("gz") => {
            let mut compressed =
                flate2::write::GzEncoder::new(file, flate2::Compression::default());
            write(&mut compressed).and_then(|()| compressed.try_finish())
        }
        _ => write(file),
    }
}

struct Tallied<'s, 'a, R> {
    bytes: R,
    sources: &'s Sources<'a>,
    index: usize,
}

impl<R: Read> Read for Tallied<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if let Some(tally) = self.sources.tallies.borrow_mut().get_mut(self.index) {
            tally.length += count as u64;
            if let Some(hasher) = &mut tally.hasher {
                hasher.update(buffer.get(..count).unwrap_or_default());
            }
        }
        (self.sources.progress)(count as u64);
        Ok(count)
    }
}

/// Holds no descriptor between reads: a run can have more subagents than a process may have files.
struct Reopening {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// A subagent's file that cannot be opened, which the run reports as damage.
struct Failed(io::ErrorKind);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.into())
    }
}
