//! Finds a project's newest session in the clients' own folders.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use vouchsafe_core::run::{Author, Body};

use super::{file_name, read_alone, transcript_stem, transcripts_under};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
}

/// The folders in which sessions are looked for.
pub struct Roots {
    pub home: PathBuf,
    pub claude: PathBuf,
    pub codex: PathBuf,
}

/// The session with this id or prefix, or else the newest of the project that `workspace` is in.
pub fn latest(
    workspace: &Path,
    agent: Option<Agent>,
    session: Option<&str>,
) -> anyhow::Result<PathBuf> {
    Roots::from_environment()?.latest(workspace, agent, session)
}

struct Session {
    agent: Agent,
    path: PathBuf,
}

impl Roots {
    pub fn from_environment() -> anyhow::Result<Self> {
        let home = etcetera::home_dir().context("cannot find the home folder")?;
        let root = |variable, usual| {
            let moved = std::env::var_os(variable).filter(|path| !path.is_empty());
            moved.map_or_else(|| home.join(usual), PathBuf::from)
        };
        let (claude, codex) = (root("CLAUDE_CONFIG_DIR", ".claude"), root("CODEX_HOME", ".codex"));
        Ok(Self { home, claude, codex })
    }

    pub fn latest(
        &self,
        workspace: &Path,
        agent: Option<Agent>,
        session: Option<&str>,
    ) -> anyhow::Result<PathBuf> {
        let agents = agent.map_or(vec![Agent::Claude, Agent::Codex], |agent| vec![agent]);
        let project = self.project_folders(workspace)?;
        let found = match session {
            Some(prefix) => self.by_id(&agents, prefix, &project)?,
            None => self.newest(&agents, &project),
        };
        found.map(|session| session.path).with_context(|| {
            let wanted = match session {
                Some(prefix) => format!("whose id starts with `{prefix}`"),
                None => format!("for `{}`", project.first().map_or(workspace, |it| it).display()),
            };
            let own_folder = project.first().filter(|_| session.is_none()).map(|it| encoded(it));
            let places =
                agents.iter().flat_map(|&agent| self.folders(agent, own_folder.as_deref()));
            let places: String = places.map(|path| format!("\n  {}", path.display())).collect();
            format!("found no session {wanted}; name a transcript, or check these folders:{places}")
        })
    }

    /// The workspace and the folders above it, up to the root of its repository. Outside a
    /// repository they stop short of the home folder, whose sessions belong to no project.
    fn project_folders(&self, workspace: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let real = (workspace.canonicalize())
            .with_context(|| format!("cannot open the workspace `{}`", workspace.display()))?;
        let home = self.home.canonicalize().unwrap_or_else(|_| self.home.clone());
        let mut folders = Vec::new();
        // Clients record a path as they were given it, which may be through a link.
        for start in [real, std::path::absolute(workspace)?.components().collect()] {
            for folder in start.ancestors().filter(|folder| !folder.ends_with("..")) {
                let is_too_wide = home.starts_with(folder) || self.home.starts_with(folder);
                if folder != start && is_too_wide {
                    break;
                }
                folders.push(folder.to_owned());
                if folder.join(".git").exists() {
                    break;
                }
            }
        }
        Ok(folders)
    }

    fn folders(&self, agent: Agent, project: Option<&str>) -> Vec<PathBuf> {
        match agent {
            Agent::Claude => vec![self.claude.join("projects").join(project.unwrap_or_default())],
            Agent::Codex => vec![self.codex.join("sessions"), self.codex.join("archived_sessions")],
        }
    }

    fn sessions(&self, agents: &[Agent]) -> Vec<Session> {
        let of_agent = |&agent| {
            // `<project>/<file>`, and `<year>/<month>/<day>/<file>`.
            let depth = if agent == Agent::Claude { 2 } else { 4 };
            let folders = self.folders(agent, None).into_iter();
            let paths = folders.flat_map(move |folder| transcripts_under(&folder, depth));
            let paths = paths.filter(|path| !file_name(path).starts_with("agent-"));
            paths.map(move |path| Session { agent, path })
        };
        agents.iter().flat_map(of_agent).collect()
    }

    fn newest(&self, agents: &[Agent], project: &[PathBuf]) -> Option<Session> {
        let mut sessions = self.sessions(agents);
        // Claude Code's can be ruled out without being opened.
        sessions.retain(|session| session.agent != Agent::Claude || session.is_in(project));
        sessions.sort_by_cached_key(|session| {
            Reverse((
                session.path.metadata().and_then(|it| it.modified()).ok(),
                session.path.clone(),
            ))
        });
        // A repository is one project. Without one, the nearest folder that has a session is.
        let is_repository = project.iter().any(|folder| folder.join(".git").exists());
        let mut scopes = project.chunks(if is_repository { project.len() } else { 1 });
        let index = scopes.find_map(|scope| {
            sessions.iter().position(|session| session.is_in(scope) && session.is_conversation())
        })?;
        Some(sessions.swap_remove(index))
    }

    fn by_id(
        &self,
        agents: &[Agent],
        prefix: &str,
        project: &[PathBuf],
    ) -> anyhow::Result<Option<Session>> {
        let mut sessions = self.sessions(agents);
        sessions.retain(|session| session.id().starts_with(prefix) && session.is_conversation());
        if sessions.iter().any(|session| session.id() == prefix) {
            sessions.retain(|session| session.id() == prefix);
        }
        if sessions.iter().any(|session| session.is_in(project)) {
            sessions.retain(|session| session.is_in(project));
        }
        if let [first, second, ..] = sessions.as_slice() {
            let (count, first, second) =
                (sessions.len(), first.path.display(), second.path.display());
            bail!(
                "the ids of {count} sessions start with `{prefix}`; give more of the id, or a path \
                 such as:\n  {first}\n  {second}"
            );
        }
        Ok(sessions.pop())
    }
}

impl Session {
    fn id(&self) -> &str {
        let stem = transcript_stem(&self.path).unwrap_or_default();
        let dated = stem.strip_prefix("rollout-");
        dated.and_then(|rest| rest.get("YYYY-MM-DDThh-mm-ss-".len()..)).or(dated).unwrap_or(stem)
    }

    fn is_in(&self, folders: &[PathBuf]) -> bool {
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
        }
    }

    /// Whether an agent that is nobody's subagent did anything in it.
    fn is_conversation(&self) -> bool {
        read_alone(&self.path, None).is_ok_and(|mut reader| {
            // A session can open with an inline subagent's records.
            let mut acts =
                std::iter::from_fn(|| Some((reader.next()?.author, reader.is_subagent())));
            acts.any(|act| act == (Author::Agent, false))
        })
    }
}

/// The name of the folder in which Claude Code keeps a directory's sessions.
fn encoded(directory: &Path) -> String {
    let path = directory.to_string_lossy();
    let units = path.trim_start_matches(r"\\?\").encode_utf16();
    let letter = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    units.map(|unit| letter(unit).map_or('-', char::from)).collect()
}
