//! A file that is to be copied with its secrets hidden.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::InForce;
use vouchsafe_rules::Judge;
use vouchsafe_secrets::Detector;
use vouchsafe_trace::{NoChildren, Run};

use crate::files::{self, MEBIBYTE};
use crate::transcripts;

/// Of a line of JSON, or of other text as a whole, since a key in it can span lines.
const LIMIT: u64 = 256 * MEBIBYTE;

/// It is read twice, since a password can be quoted before the line that gives it away.
pub struct Original {
    pub path: PathBuf,
    /// Of a pipe, which can be read only once.
    copy: Option<File>,
    /// A live session grows, and what was not studied must not be copied.
    length: u64,
}

impl Original {
    pub fn open(path: &Path) -> io::Result<Self> {
        if path != "-" && path.metadata()?.is_file() {
            return Ok(Self { path: path.into(), copy: None, length: path.metadata()?.len() });
        }
        let mut pipe: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut copy = tempfile::tempfile()?;
        let length = io::copy(&mut pipe, &mut copy)?;
        Ok(Self { path: path.into(), copy: Some(copy), length })
    }

    fn bytes(&self) -> io::Result<impl Read> {
        let mut file =
            self.copy.as_ref().map_or_else(|| File::open(&self.path), File::try_clone)?;
        file.rewind()?;
        transcripts::decompressed(file.take(self.length))
    }

    /// Secrets cannot be found in an archive or a picture, and a mask would break protobuf.
    pub fn is_text(&self) -> io::Result<bool> {
        let mut head = Vec::new();
        let is_sound = files::decoded(self.bytes()?).take(1024).read_to_end(&mut head).is_ok();
        Ok(is_sound && !head.contains(&0) && !vouchsafe_trace::is_binary(&head))
    }

    /// Gives `detector` back, knowing all that this file gives away.
    pub fn study(&self, mut detector: Detector, policy: &InForce) -> io::Result<Detector> {
        // Only as a run does it show that an output answers `echo $PASSWORD`.
        let mut learn = |run: Run| {
            let mut judge = Judge::new(policy, std::mem::take(&mut detector), Extent::Session);
            run.events.for_each(|event| judge.observe(event));
            detector = judge.into_detector();
        };
        // Text that is no transcript is copied all the same.
        let _ = vouchsafe_trace::read(self.bytes()?, NoChildren, &mut learn);
        self.each_part(|part, is_json| {
            if is_json {
                detector.study_json(part)
            } else {
                detector.study(part)
            }
            Ok(())
        })?;
        Ok(detector)
    }

    /// Calls `visit` with each line or document of JSON, and with each stretch of other text.
    fn each_part(&self, mut visit: impl FnMut(&[u8], bool) -> io::Result<()>) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(64 << 10, files::decoded(self.bytes()?));
        let (mut text, mut line) = (Vec::new(), Vec::new());
        let mut is_document = false;
        while reader.by_ref().take(LIMIT + 1).read_until(b'\n', &mut line)? > 0 {
            if (text.len() + line.len()) as u64 > LIMIT {
                return Err(io::Error::other(format!(
                    "a line of JSON, or other text, is over {} MiB",
                    LIMIT / MEBIBYTE
                )));
            }
            let content = line.trim_ascii();
            is_document |= matches!(content, b"{" | b"[") && text.trim_ascii().is_empty();
            if !is_document && (content.starts_with(b"{\"") || content.starts_with(b"[{")) {
                visit(&std::mem::take(&mut text), false)?;
                visit(&line, true)?;
            } else {
                text.append(&mut line);
            }
            line.clear();
        }
        visit(&text, is_document)
    }

    /// Gives how many places were redacted.
    pub fn write_redacted(&self, detector: &Detector, to: &mut dyn Write) -> io::Result<usize> {
        let (mut to, mut hidden) = (BufWriter::with_capacity(64 << 10, to), 0);
        self.each_part(|part, is_json| {
            let redacted =
                if is_json { detector.redact_json(part) } else { detector.redact_bytes(part) };
            if *redacted != *part {
                hidden += vouchsafe_secrets::masks_in(&redacted)
                    .saturating_sub(vouchsafe_secrets::masks_in(part));
            }
            to.write_all(&redacted)
        })?;
        to.flush().map(|()| hidden)
    }
}
