//! How each client files its sessions, and which project and id a session has.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use vouchsafe_core::run::{Author, Body};
use vouchsafe_evidence::Digest;
use walkdir::WalkDir;

use super::{Input, file_name, read, read_alone, transcript_stem, transcripts_under};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
}

pub struct Session {
    pub agent: Agent,
    pub path: PathBuf,
}

impl Agent {
    pub fn sessions_in(self, folder: &Path) -> Vec<PathBuf> {
        match self {
            // `<project>/<file>`
            Self::Claude => transcripts_under(folder, 2)
                .filter(|path| !file_name(path).starts_with("agent-"))
                .collect(),
            // `<year>/<month>/<day>/<file>`
            Self::Codex => transcripts_under(folder, 4).collect(),
            // `<project>/chats/<file>`
            Self::Gemini => {
                let entries = WalkDir::new(folder).follow_links(true).min_depth(3).max_depth(3);
                let paths = entries.into_iter().flatten().map(walkdir::DirEntry::into_path);
                paths.filter(|it| file_name(it).starts_with("session-") && it.is_file()).collect()
            }
        }
    }
}

impl Session {
    /// As far as the file's name has it.
    pub fn id(&self) -> &str {
        if self.agent == Agent::Gemini {
            return file_name(&self.path).rsplit(['-', '.']).nth(1).unwrap_or_default();
        }
        let stem = transcript_stem(&self.path).unwrap_or_default();
        let dated = stem.strip_prefix("rollout-");
        dated.and_then(|rest| rest.get("YYYY-MM-DDThh-mm-ss-".len()..)).or(dated).unwrap_or(stem)
    }

    pub fn has_id_starting(&self, prefix: &str) -> bool {
        // Gemini CLI names a file for the start of its id, and its header has the rest.
        let is_in_header = || {
            let mut header = Vec::new();
            let read = File::open(&self.path).and_then(|it| it.take(512).read_to_end(&mut header));
            read.is_ok() && String::from_utf8_lossy(&header).contains(&format!("\"{prefix}"))
        };
        self.id().starts_with(prefix)
            || (self.agent == Agent::Gemini && prefix.starts_with(self.id()) && is_in_header())
    }

    pub fn is_in(&self, folders: &[PathBuf]) -> bool {
        match self.agent {
            Agent::Claude => {
                // Claude Code cuts a longer name here, and adds a hash.
                const LONGEST: usize = 200;
                let name = self.path.parent().map_or("", file_name);
                folders.iter().map(|folder| encoded(folder)).any(|full| {
                    name == full
                        || (full.len() > LONGEST && name.get(..LONGEST) == full.get(..LONGEST))
                })
            }
            Agent::Codex => {
                let first = read_alone(&self.path, None).ok().and_then(|mut reader| reader.next());
                first.is_some_and(|event| {
                    matches!(event.body, Body::Directory(path) if folders.contains(&PathBuf::from(&path)))
                })
            }
            // Older versions name the project's folder for its hash, and newer ones mark it.
            Agent::Gemini => self.path.ancestors().nth(2).is_some_and(|project| {
                let marked = fs::read_to_string(project.join(".project_root")).unwrap_or_default();
                folders.iter().any(|folder| {
                    let hash = Digest::of_bytes(folder.as_os_str().as_encoded_bytes());
                    folder == Path::new(marked.trim()) || file_name(project) == hash.to_string()
                })
            }),
        }
    }

    /// Whether an agent that is nobody's subagent did anything in it.
    pub fn is_conversation(&self) -> bool {
        if self.agent == Agent::Gemini {
            // The older form is one document. Subagents' files are in a folder of their own.
            let mut has_acted = false;
            let read = read(&Input::File(self.path.clone()), &mut |mut run| {
                has_acted |= run.events.any(|event| event.author == Author::Agent);
            });
            return read.is_ok() && has_acted;
        }
        read_alone(&self.path, None).is_ok_and(|mut reader| {
            // A session can open with an inline subagent's records.
            let mut acts =
                std::iter::from_fn(|| Some((reader.next()?.author, reader.is_subagent())));
            acts.any(|act| act == (Author::Agent, false))
        })
    }
}

/// The name of the folder in which Claude Code keeps a directory's sessions.
pub fn encoded(directory: &Path) -> String {
    let path = directory.to_string_lossy();
    let units = path.trim_start_matches(r"\\?\").encode_utf16();
    let letter = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    units.map(|unit| letter(unit).map_or('-', char::from)).collect()
}
