//! Finds a project's newest session in the clients' own folders.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::ValueEnum;

use super::sessions::{Agent, Session, encoded};

/// The folders in which sessions are looked for.
pub struct Roots {
    pub home: PathBuf,
    pub claude: PathBuf,
    pub codex: PathBuf,
    pub gemini: PathBuf,
}

/// The session with this id or prefix, or else the newest of the project that `workspace` is in.
pub fn latest(
    workspace: &Path,
    agent: Option<Agent>,
    session: Option<&str>,
) -> anyhow::Result<PathBuf> {
    Roots::from_environment()?.latest(workspace, agent, session)
}

impl Roots {
    pub fn from_environment() -> anyhow::Result<Self> {
        let home = etcetera::home_dir().context("cannot find the home folder")?;
        let root = |variable, usual| {
            let moved = std::env::var_os(variable).filter(|path| !path.is_empty());
            moved.map_or_else(|| home.join(usual), PathBuf::from)
        };
        let (claude, codex) = (root("CLAUDE_CONFIG_DIR", ".claude"), root("CODEX_HOME", ".codex"));
        let gemini = root("GEMINI_CLI_HOME", "").join(".gemini");
        Ok(Self { home, claude, codex, gemini })
    }

    pub fn latest(
        &self,
        workspace: &Path,
        agent: Option<Agent>,
        session: Option<&str>,
    ) -> anyhow::Result<PathBuf> {
        let agents = agent.map_or(Agent::value_variants().to_vec(), |agent| vec![agent]);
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
            Agent::Gemini => vec![self.gemini.join("tmp")],
        }
    }

    fn sessions(&self, agents: &[Agent]) -> Vec<Session> {
        let of_agent = |&agent| {
            let folders = self.folders(agent, None).into_iter();
            let paths = folders.flat_map(move |folder| agent.sessions_in(&folder));
            paths.map(move |path| Session { agent, path })
        };
        agents.iter().flat_map(of_agent).collect()
    }

    fn newest(&self, agents: &[Agent], project: &[PathBuf]) -> Option<Session> {
        let mut sessions = self.sessions(agents);
        // Only Codex's must be opened to be ruled out.
        sessions.retain(|session| session.agent == Agent::Codex || session.is_in(project));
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
        sessions.retain(|session| session.has_id_starting(prefix) && session.is_conversation());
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
