//! The facts about a machine that give a path its meaning.

use std::collections::VecDeque;

use vouchsafe_core::Words;
use vouchsafe_core::effect::Zone;

use crate::path::{resolve, within};
use crate::step::Step;
use crate::text::is_mark;

const SCRATCH: Words = Words::new("/tmp /var/tmp /var/folders /dev/shm /run/user");
/// Caches, and the clients' own plan and memory folders.
const HOME_SCRATCH: Words = Words::new(
    ".cache Library/Caches AppData/Local/Temp Library/Developer/Xcode/DerivedData .npm/_cacache \
     .npm/_npx .gradle/caches .m2/repository .cargo/registry go/pkg/mod .claude/plans .claude/todos \
     .claude/tasks .claude/agent-memory .claude/shell-snapshots .codex/memories .codex/plans \
     .codex/tmp .gemini/tmp",
);
const SYSTEM: Words = Words::new(
    "bin boot dev etc lib lib32 lib64 opt proc root run sbin sys usr var System Library Applications",
);
const HOME_PARENTS: Words = Words::new("/home /Users /var/home /c/Users /mnt/c/Users");

/// Stand-ins for what a record does not name.
const UNNAMED_WORKSPACE: &str = "/(workspace)";
const UNNAMED_HOME: &str = "/home/(user)";

const MAX_ROOTS: usize = 64;
const MAX_SCRIPTS: usize = 64;
const MAX_SCRIPT_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug)]
pub struct Site {
    workspace: String,
    /// Other folders that the client was working in, such as worktrees.
    roots: Vec<String>,
    home: String,
    guarded: Vec<String>,
    /// Paths and contents, from the newest to the oldest.
    scripts: VecDeque<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub absolute: String,
    pub zone: Zone,
    /// Relative in the workspace, from `~` in the home folder, and absolute elsewhere.
    pub short: String,
}

impl Default for Site {
    /// For a record that names no directory.
    fn default() -> Self {
        Self::new(UNNAMED_WORKSPACE)
    }
}

impl Site {
    /// Takes the home folder to be the one that `workspace` lies in.
    pub fn new(workspace: &str) -> Self {
        let workspace = resolve("/", workspace);
        let home = home_around(&workspace).unwrap_or(UNNAMED_HOME).to_owned();
        Self { workspace, roots: Vec::new(), home, guarded: Vec::new(), scripts: VecDeque::new() }
    }

    pub fn with_home(self, home: &str) -> Self {
        Self { home: resolve("/", home), ..self }
    }

    /// Names a folder that holds Vouchsafe's own state, besides the usual ones.
    pub fn guarding(mut self, folder: &str) -> Self {
        self.guarded.push(resolve("/", folder));
        self
    }

    pub fn workspace(&self) -> &str {
        &self.workspace
    }

    pub fn home(&self) -> &str {
        &self.home
    }

    /// Counts `directory` as part of the workspace, if it can be a project's folder.
    pub fn admit(&mut self, directory: &str) {
        let location = self.locate("/", directory);
        let is_project = matches!(location.zone, Zone::Home | Zone::System)
            && within(&self.workspace, &location.absolute).is_none()
            && self.could_be_project(&location.absolute);
        if is_project && self.roots.len() < MAX_ROOTS {
            self.roots.push(location.absolute);
        }
    }

    /// Takes in the scripts that `steps` wrote, so that running one is judged by its content.
    pub fn learn(&mut self, steps: &[Step]) {
        for (path, content) in steps.iter().flat_map(|step| &step.scripts) {
            self.scripts.retain(|(known, _)| known != path);
            if let Some(content) =
                content.as_ref().filter(|content| content.len() <= MAX_SCRIPT_BYTES)
            {
                self.scripts.truncate(MAX_SCRIPTS - 1);
                self.scripts.push_front((path.clone(), content.clone()));
            }
        }
    }

    pub fn script(&self, absolute: &str) -> Option<&str> {
        self.scripts.iter().find(|(path, _)| path == absolute).map(|(_, content)| content.as_str())
    }

    pub fn locate(&self, directory: &str, path: &str) -> Location {
        let absolute = match within(path, "~") {
            Some(rest) => resolve(&self.home, rest),
            None => resolve(directory, path),
        };
        let (zone, short) = self.place(&absolute);
        Location { absolute, zone, short }
    }

    fn place(&self, path: &str) -> (Zone, String) {
        if path.starts_with(is_mark) {
            return (Zone::Unknown, path.into());
        }
        let in_home = self.in_home(path);
        let in_workspace = std::iter::once(&self.workspace)
            .chain(&self.roots)
            .filter(|root| *root != "/")
            .find_map(|root| within(path, root))
            // Working in the home folder itself does not make its settings a project's files.
            .filter(|&rest| !(rest.starts_with('.') && in_home == Some(rest)));
        if let Some(rest) = in_workspace {
            return (Zone::Workspace, if rest.is_empty() { "." } else { rest }.into());
        }
        // A home folder can lie in a temporary one, as it does in many sandboxes.
        let is_in_home = in_home.is_some() && !SCRATCH.has(&self.home);
        if !is_in_home && SCRATCH.iter().any(|folder| within(path, folder).is_some()) {
            return (Zone::Scratch, path.into());
        }
        let is_guessing = self.workspace == UNNAMED_WORKSPACE || self.workspace == "/";
        match in_home {
            _ if is_guessing && self.could_be_project(path) => (Zone::Workspace, path.into()),
            Some("") => (Zone::Home, "~".into()),
            Some(rest) if is_home_scratch(rest) => (Zone::Scratch, format!("~/{rest}")),
            Some(rest) => (Zone::Home, format!("~/{rest}")),
            None => (Zone::System, path.into()),
        }
    }

    /// The rest of `path` below the home folder, or below anyone's if ours is not known.
    pub(crate) fn in_home<'a>(&self, path: &'a str) -> Option<&'a str> {
        within(path, &self.home)
            .or_else(|| within(path, home_around(path).filter(|_| self.home == UNNAMED_HOME)?))
    }

    fn could_be_project(&self, path: &str) -> bool {
        match self.in_home(path) {
            Some(rest) if rest.starts_with('.') => rest.contains("worktrees/"),
            Some(rest) => rest.contains('/') && !rest.starts_with("Library/"),
            None => {
                path.matches('/').count() > 1 && !is_system(path) && home_around(path).is_none()
            }
        }
    }

    pub(crate) fn is_guarded(&self, path: &str) -> bool {
        const USUAL: Words =
            Words::new(".config .local/share .local/state AppData/Roaming .cargo/bin");
        let is_usual = |rest: &str| {
            let mut inside =
                USUAL.iter().chain(["Library/Application Support"]).filter_map(|f| within(rest, f));
            inside.any(|rest| within(rest, "vouchsafe").is_some())
        };
        self.guarded.iter().any(|folder| within(path, folder).is_some())
            || self.in_home(path).is_some_and(is_usual)
    }
}

fn is_home_scratch(rest: &str) -> bool {
    HOME_SCRATCH.iter().any(|folder| within(rest, folder).is_some())
        || within(rest, ".claude/projects")
            .is_some_and(|rest| rest.split('/').nth(1) == Some("memory"))
}

pub(crate) fn is_system(path: &str) -> bool {
    path.split('/').nth(1).is_some_and(|top| SYSTEM.has(top))
}

/// The home folder that `path` lies in, going by where systems keep them.
pub(crate) fn home_around(path: &str) -> Option<&str> {
    if within(path, "/root").is_some() {
        return Some("/root");
    }
    let rest =
        HOME_PARENTS.iter().find_map(|parent| within(path, parent)).filter(|r| !r.is_empty())?;
    let below = rest.find('/').map_or(0, |at| rest.len() - at);
    path.get(..path.len() - below)
}
