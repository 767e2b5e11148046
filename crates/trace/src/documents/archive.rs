//! Inspect's `.eval` logs: a ZIP with a file for each sample. Nothing is written to disk.

use std::io::{Cursor, Read};

use vouchsafe_core::run::Place;
use zip::ZipArchive;

use super::script::Script;
use super::text::Document;
use super::{LIMIT_MIB, Stage, inspect};
use crate::Error;

const MAX_FILES: usize = 200_000;
const MAX_TOTAL_GIB: u128 = 16;

/// Other archives, which start with some other file, are not read to their end.
pub fn may_start(head: &[u8]) -> bool {
    let first_name = head.get(30..).unwrap_or_default();
    head.starts_with(b"PK\x03\x04")
        && ["_journal/", "samples/", "header.json", "summaries.json", "reductions.json"]
            .iter()
            .any(|name| first_name.starts_with(name.as_bytes()))
}

pub fn read(bytes: &[u8], stage: &mut Stage) -> Result<(), Error> {
    let damaged = |error: zip::result::ZipError| Error::Damaged(error.to_string());
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MAX_FILES {
        return Err(Error::OverLimit(format!("holds more than {MAX_FILES} files")));
    }
    let (mut samples, mut total) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if name.starts_with("samples/") && name.ends_with(".json") {
            if file.size() > (LIMIT_MIB as u64) << 20 {
                return Err(Error::OverLimit(format!("holds a sample of over {LIMIT_MIB} MiB")));
            }
            total += u128::from(file.size());
            samples.push((index, name, file.size()));
        }
    }
    if total > MAX_TOTAL_GIB << 30 {
        return Err(Error::OverLimit(format!("expands to over {MAX_TOTAL_GIB} GiB")));
    }
    stage.has_seen_script = true;
    for (index, name, size) in samples {
        let mut content = Vec::new();
        // The stated size may be a lie. One byte more lets the checksum be reached.
        let read = archive
            .by_index(index)
            .and_then(|file| Ok(file.take(size + 1).read_to_end(&mut content)?));
        let document = Document::new(content, 0);
        let values = read.ok().and_then(|_| document.values().ok());
        stage.perform(match values.as_ref().map(|values| values.found.as_slice()) {
            Some([sample]) => inspect::sample(&sample.fields(), &document),
            _ => {
                let mut lost = Script { name, ..Script::new("inspect") };
                lost.damaged(
                    Place { source: 0, line: 1 },
                    "the sample cannot be read from the archive",
                );
                lost
            }
        });
    }
    Ok(())
}
