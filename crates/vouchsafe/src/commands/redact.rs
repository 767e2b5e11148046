use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use vouchsafe_secrets::Detector;

use crate::exit::Exit;
use crate::files::{self, Access};
use crate::original::Original;
use crate::output::{self, shown};
use crate::terms::Terms;
use crate::{policies, transcripts};

#[derive(clap::Args)]
pub struct Arguments {
    /// A transcript or other text, a folder of them, or `-` for standard input
    path: PathBuf,
    /// Where to write the copy [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    policy: policies::Choice,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (path, out) = (&arguments.path, arguments.out.as_deref().filter(|out| *out != "-"));
    let policy = arguments.policy.in_force()?;
    let originals = originals(path, out)?;
    let detector =
        originals.iter().try_fold(arguments.terms.detector(&policy)?, |detector, original| {
            original.study(detector, &policy).with_context(|| cannot_read(&original.path))
        })?;

    let mut hidden = 0;
    for original in &originals {
        let mut write = |to: &mut dyn Write| {
            original.write_redacted(&detector, to).map(|count| hidden += count)
        };
        let Some(out) = out else {
            output::stream(write)?;
            continue;
        };
        let target = copy_of(&original.path, path, out, &detector)?;
        files::replace_with(&target, Access::Usual, |file| {
            transcripts::compressed_as(&target, file, &mut write)
        })
        .with_context(|| files::cannot_write(&target))?;
    }
    let place = out.map(|out| format!("; the copy is in `{}`", shown(out))).unwrap_or_default();
    output::note(&format!(
        "redacted in {hidden} {}{place}",
        if hidden == 1 { "place" } else { "places" }
    ));
    if let Some(subagents) =
        Some(transcripts::subagents_folder(path)).filter(|folder| folder.is_dir())
    {
        output::note(&format!(
            "this session's subagents are in `{}`, which was not copied",
            shown(&subagents)
        ));
    }
    Ok(Exit::Pass)
}

fn originals(path: &Path, out: Option<&Path>) -> anyhow::Result<Vec<Original>> {
    let is_inside = |out: &Path| files::resolved(out).starts_with(files::resolved(path));
    ensure!(!out.is_some_and(is_inside), "the copy cannot go over or inside its original");
    if !path.is_dir() {
        out.map(files::check_writable).transpose()?;
        let only =
            text_at(path)?.with_context(|| format!("{}: it is not text", cannot_read(path)))?;
        return Ok(vec![only]);
    }
    let out = out.context("the copy of a folder needs `--out FOLDER`")?;
    output::check_vacant(out)?;
    let mut originals = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        let entry = entry.with_context(|| cannot_read(path))?;
        match entry.file_type().is_file().then(|| text_at(entry.path())).transpose()?.flatten() {
            Some(original) => originals.push(original),
            None if entry.file_type().is_dir() => {}
            None => output::note(&format!(
                "left out `{}`, which is not a text file",
                shown(entry.path())
            )),
        }
    }
    ensure!(!originals.is_empty(), "there is no text file in `{}`", path.display());
    Ok(originals)
}

fn text_at(path: &Path) -> anyhow::Result<Option<Original>> {
    let opened = Original::open(path).and_then(|it| Ok(it.is_text()?.then_some(it)));
    opened.with_context(|| cannot_read(path))
}

/// Where the copy of `file` goes, which is or lies in `source`. Its name can hold a private term.
fn copy_of(file: &Path, source: &Path, out: &Path, detector: &Detector) -> anyhow::Result<PathBuf> {
    let Some(inner) = file.strip_prefix(source).ok().filter(|_| file != source) else {
        return Ok(out.into());
    };
    let target = out.join(&*detector.redact(&inner.to_string_lossy()));
    ensure!(!target.exists(), "two files would both be copied to `{}`", target.display());
    fs::create_dir_all(files::folder_of(&target)).with_context(|| files::cannot_write(&target))?;
    Ok(target)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot redact `{}`", path.display())
}
