//! Where each exported run goes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use vouchsafe_export::{Export, Format};

use super::Survey;
use crate::files::{self, Access};
use crate::{output, transcripts};

pub struct Destination<'a> {
    place: Place<'a>,
    format: Format,
    survey: &'a Survey,
}

enum Place<'a> {
    Stdout,
    File(&'a Path),
    Folder(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn new(out: Option<&'a Path>, format: Format, survey: &'a Survey) -> anyhow::Result<Self> {
        let names_folder =
            |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
        let is_many = survey.root.is_dir() || survey.runs() > 1;
        let place = match out {
            None if survey.root.is_dir() => bail!("the export of a folder needs `--out FOLDER`"),
            None if is_many => bail!("the export of {} runs needs `--out FOLDER`", survey.runs()),
            None => Place::Stdout,
            Some(out) if is_many || names_folder(out) => {
                let is_inside = files::resolved(out).starts_with(files::resolved(&survey.root));
                ensure!(!is_inside, "the export cannot go over or inside its original");
                output::check_vacant(out).map(|()| Place::Folder(out))?
            }
            Some(out) => output::check_replaceable(out).map(|()| Place::File(out))?,
        };
        Ok(Self { place, format, survey })
    }

    /// `part` is the run's number, if `source` holds several.
    pub fn write(&self, export: Export, source: &Path, part: Option<usize>) -> anyhow::Result<()> {
        let mut export = Some(export);
        let mut write = |to: &mut dyn Write| -> io::Result<()> {
            export.take().map_or(Ok(()), |it| it.write(self.format, &self.survey.detector, to))
        };
        let target = match self.place {
            Place::Stdout => return output::stream(write),
            Place::File(file) => file.into(),
            Place::Folder(folder) => self.vacancy(folder, source, part),
        };
        let fill = |file: &mut fs::File| transcripts::compressed_as(&target, file, &mut write);
        fs::create_dir_all(files::folder_of(&target))
            .and_then(|()| files::replace_with(&target, Access::Usual, fill))
            .with_context(|| files::cannot_write(&target))
    }

    /// The path follows the original's, which can hold a private term.
    fn vacancy(&self, folder: &Path, source: &Path, part: Option<usize>) -> PathBuf {
        let root = &self.survey.root;
        let base = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
        let inner = source.strip_prefix(base).unwrap_or(Path::new("run")).to_string_lossy();
        let inner = PathBuf::from(&*self.survey.detector.redact(&inner)).with_extension("");
        let part = part.map(|number| format!(".{number}")).unwrap_or_default();
        let ending = match self.format {
            Format::Run => "run.jsonl",
            Format::Atif => "atif.json",
        };
        let path = |copy: &str| folder.join(format!("{}{part}{copy}.{ending}", inner.display()));
        let (mut free, mut copies) = (path(""), 1);
        while free.exists() {
            copies += 1;
            free = path(&format!("~{copies}"));
        }
        free
    }
}
