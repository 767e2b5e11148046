//! Where the clients keep subagents' transcripts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use vouchsafe_trace::{Child, Locator, Wanted};

use super::stored::Sources;
use super::{Input, file_name, transcript_stem, transcripts_under};

/// Reaches `subagents/workflows/<workflow>/<file>`, with room to spare.
const SUBAGENT_DEPTH: usize = 6;

pub struct Children<'a> {
    /// `None` for a transcript that is not in a folder.
    main: Option<&'a Path>,
    sources: &'a Sources<'a>,
    opened: HashSet<PathBuf>,
    folders: &'a Folders,
}

/// The transcripts' names in each folder that has been searched, shared by the runs of a batch.
#[derive(Default)]
pub struct Folders(Mutex<HashMap<PathBuf, Arc<[String]>>>);

impl Folders {
    fn names_in(&self, folder: &Path) -> Arc<[String]> {
        let walkable = if folder == Path::new("") { Path::new(".") } else { folder };
        let list =
            || transcripts_under(walkable, 1).map(|path| file_name(&path).to_owned()).collect();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry(folder.to_owned()).or_insert_with(list))
    }
}

impl<'a> Locator<'a> for Children<'a> {
    fn find(&mut self, wanted: &Wanted) -> Vec<Child<'a>> {
        let Some(main) = self.main else { return Vec::new() };
        let folder = main.parent().unwrap_or(Path::new(""));
        let found = match wanted {
            Wanted::ClaudeSession => session_files(main),
            Wanted::ClaudeAgent { session, agent } => {
                let file = agent_file(folder, session.as_deref(), agent);
                Vec::from_iter(file.map(|path| (agent.clone(), path)))
            }
            Wanted::CodexThread { thread, started } => {
                let file = self.rollout(folder, thread, *started);
                Vec::from_iter(file.map(|path| (thread.clone(), path)))
            }
            Wanted::GeminiSession { session } => {
                let files = is_plain_id(session)
                    .then(|| transcripts_under(&folder.join(session), SUBAGENT_DEPTH));
                files
                    .into_iter()
                    .flatten()
                    .map(|path| (file_name(&path).to_owned(), path))
                    .collect()
            }
            Wanted::LaterEvents => later_events(main),
        };
        let fresh = found.into_iter().filter(|(_, path)| self.opened.insert(path.clone()));
        fresh
            .filter_map(|(id, path)| Some(Child { id, bytes: self.sources.child(&path)? }))
            .collect()
    }
}

impl<'a> Children<'a> {
    pub fn of(input: &'a Input, sources: &'a Sources<'a>, folders: &'a Folders) -> Self {
        let main = if let Input::File(path) = input { Some(path.as_path()) } else { None };
        let opened = main.map(Path::to_owned).into_iter().collect();
        Self { main, sources, opened, folders }
    }

    fn rollout(&self, folder: &Path, thread: &str, started: Option<Timestamp>) -> Option<PathBuf> {
        let is_thread = |name: &&String| {
            let stem = name.strip_suffix(".zst").unwrap_or(name);
            let stem = stem.strip_suffix(".jsonl").unwrap_or(stem);
            stem.strip_suffix(thread)
                .is_some_and(|before| before.is_empty() || before.ends_with(['-', '_']))
        };
        let folders = std::iter::once(folder.to_owned()).chain(day_folders(folder, started));
        let mut folders = folders.filter(|_| is_plain_id(thread));
        folders.find_map(|folder| {
            self.folders.names_in(&folder).iter().find(is_thread).map(|name| folder.join(name))
        })
    }
}

/// The other `YYYY/MM/DD` folders in which a child could be. They go by local time.
fn day_folders(folder: &Path, started: Option<Timestamp>) -> Vec<PathBuf> {
    let absolute = std::path::absolute(folder.join(".")).unwrap_or_default();
    let names: Vec<&str> = absolute.ancestors().take(3).map(file_name).collect();
    let [day, month, year] = names.as_slice() else { return Vec::new() };
    let Ok(own_day) = format!("{year}-{month}-{day}").parse::<Date>() else { return Vec::new() };
    let is_spelled_out = folder.ends_with(Path::new(year).join(month).join(day));
    let dated = if is_spelled_out { folder } else { &absolute };
    let Some(root) = dated.ancestors().nth(3) else { return Vec::new() };

    let utc_day = started.map(|time| Offset::UTC.to_datetime(time).date());
    let around = utc_day.into_iter().flat_map(|day| [Ok(day), day.tomorrow(), day.yesterday()]);
    let days = std::iter::once(own_day.tomorrow()).chain(around).flatten();
    days.map(|day| root.join(day.strftime("%Y/%m/%d").to_string())).collect()
}

/// Where Claude Code keeps the subagents' files of the session in `main`.
pub fn subagents_folder(main: &Path) -> PathBuf {
    let session =
        transcript_stem(main).map_or(main.with_extension(""), |it| main.with_file_name(it));
    session.join("subagents")
}

/// Every subagent's file in `<session>/subagents`, with the id by which the session knows it.
fn session_files(main: &Path) -> Vec<(String, PathBuf)> {
    let with_id = |path: PathBuf| {
        let stem = transcript_stem(&path)?;
        let workflow = path.parent().filter(|it| it.parent().map(file_name) == Some("workflows"));
        let id = workflow.map_or(stem.strip_prefix("agent-").unwrap_or(stem), file_name);
        Some((id.to_owned(), path))
    };
    let files = transcripts_under(&subagents_folder(main), SUBAGENT_DEPTH);
    files.filter(|path| !is_journal(path)).filter_map(with_id).collect()
}

/// OpenHands keeps a conversation as `events/<n>.json`, or `events/event-<n>-<id>.json`.
pub fn event_number(path: &Path) -> Option<u64> {
    let stem = file_name(path).strip_suffix(".json")?;
    let number = stem.strip_prefix("event-").map_or(Some(stem), |rest| rest.split('-').next());
    number?.parse().ok()
}

fn later_events(first: &Path) -> Vec<(String, PathBuf)> {
    let folder = (event_number(first) == Some(0)).then(|| crate::files::folder_of(first));
    let entries = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let paths = entries.map(|entry| first.with_file_name(entry.file_name()));
    let mut numbered: Vec<_> =
        paths.filter_map(|path| Some((event_number(&path)?, path))).collect();
    numbered.sort();
    numbered.into_iter().map(|(number, path)| (number.to_string(), path)).collect()
}

/// A workflow's log of its agents, which is no transcript.
pub fn is_journal(path: &Path) -> bool {
    file_name(path) == "journal.jsonl" && path.iter().any(|folder| folder == "subagents")
}

fn agent_file(folder: &Path, session: Option<&str>, agent: &str) -> Option<PathBuf> {
    let name = is_plain_id(agent).then(|| format!("agent-{agent}.jsonl"))?;
    // The session's own id still finds its folder when the main file has been renamed.
    let filed = session.filter(|id| is_plain_id(id)).map(|id| folder.join(id).join("subagents"));
    let folders = filed.into_iter().chain([folder.to_owned()]);
    folders.map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// Whether an id from a transcript is safe in a path.
fn is_plain_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
