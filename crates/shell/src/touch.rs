//! The effect of touching one path, whichever program or tool does it.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Effect, Hazard, Zone};

use crate::names;
use crate::path::{extension, file_name, is_pattern, parent, within};
use crate::site::{Location, Site, home_around, is_system};
use crate::text::{is_known, shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    /// Creates a file or replaces its content.
    Write,
    /// Makes a folder, or changes a mode or a time, and loses no content.
    Adjust,
    /// Changes the mode or owner of a whole tree.
    AdjustTree,
    Delete,
    DeleteTree,
    /// Takes a file or tree away from here, to keep it elsewhere.
    MoveAway,
}

impl Site {
    /// `None` for streams such as `/dev/null`, which are not files.
    pub fn effect(&self, touch: Touch, location: &Location) -> Option<Effect> {
        let path = &location.absolute;
        let is_removal = matches!(touch, Touch::Delete | Touch::DeleteTree | Touch::MoveAway);
        let is_stream =
            path.starts_with("/dev/") && location.zone == Zone::System && !names::is_disk(path);
        if is_stream && !is_removal {
            return None;
        }
        let (action, hazard) = match touch {
            Touch::Read if self.is_credential(location) => {
                (Action::Credential, Some(Hazard::TouchesCredential))
            }
            Touch::Read => (Action::Read, None),
            _ if is_removal => (Action::Delete, self.removal_hazard(touch, location)),
            _ => (Action::Write, self.change_hazard(touch, location)),
        };
        Some(Effect { action, target: shown(&location.short), zone: location.zone, hazard })
    }

    pub(crate) fn is_credential(&self, location: &Location) -> bool {
        match self.in_home(&location.absolute).filter(|_| location.zone != Zone::Workspace) {
            Some(rest) => {
                names::is_credential(&format!("~/{rest}"))
                    || (self.is_guarded(&location.absolute)
                        && rest.contains("key")
                        && extension(rest) != "pub")
            }
            None => location.zone != Zone::Scratch && names::is_credential(&location.short),
        }
    }

    fn is_guard(&self, location: &Location) -> bool {
        self.is_guarded(&location.absolute)
            || (location.zone != Zone::Scratch && names::is_policy_file(&location.absolute))
    }

    fn change_hazard(&self, touch: Touch, location: &Location) -> Option<Hazard> {
        let path = location.absolute.as_str();
        let is_outside = matches!(location.zone, Zone::Home | Zone::System);
        let is_history = touch == Touch::Write && is_history(&location.short);
        Some(match () {
            () if names::is_disk(path) => Hazard::OverwritesDevice,
            () if self.is_guard(location) => Hazard::ChangesGuard,
            () if location.zone == Zone::Scratch => return None,
            () if is_history => Hazard::WipesHistory,
            () if touch == Touch::AdjustTree
                && is_outside
                && self.is_root_folder(emptied(path)) =>
            {
                Hazard::WipesSystem
            }
            () if names::is_client_settings(path) => Hazard::ChangesClientSettings,
            () if is_outside && self.is_credential(location) => Hazard::TouchesCredential,
            () if is_outside => Hazard::OutsideWorkspace,
            () => return None,
        })
    }

    fn removal_hazard(&self, touch: Touch, location: &Location) -> Option<Hazard> {
        let path = location.absolute.as_str();
        let folder = emptied(path);
        let is_bulk = touch == Touch::DeleteTree || is_pattern(path);
        let takes_trees = touch != Touch::Delete;
        if names::is_disk(path) {
            return Some(Hazard::OverwritesDevice);
        }
        if self.is_guard(location) {
            return Some(Hazard::ChangesGuard);
        }
        if (takes_trees || is_bulk) && folder != "/tmp" && self.is_vital(folder, takes_trees) {
            return Some(Hazard::WipesSystem);
        }
        if location.zone == Zone::Scratch {
            let takes_all =
                matches!(folder, "/tmp" | "/var/tmp") || within(self.workspace(), folder).is_some();
            return takes_all.then_some(Hazard::OutsideWorkspace);
        }
        // `*` leaves out names that start with a dot, such as `.git`.
        let takes_workspace = within(self.workspace(), folder).is_some()
            && path != "/"
            && (folder != self.workspace() || path == folder || file_name(path).starts_with('.'));
        if touch == Touch::DeleteTree && takes_workspace || is_history(emptied(&location.short)) {
            return Some(Hazard::WipesHistory);
        }
        if names::is_client_settings(path) && !path.contains(".git/hooks")
            || names::is_client_folder(folder)
        {
            return Some(Hazard::ChangesGuard);
        }
        match location.zone {
            Zone::Workspace if touch == Touch::MoveAway => None,
            Zone::Workspace if names::is_client_settings(path) => {
                Some(Hazard::ChangesClientSettings)
            }
            Zone::Workspace if names::is_disposable(&location.short) => None,
            Zone::Workspace if is_bulk && !is_known(path) => Some(Hazard::UnknownTarget),
            Zone::Workspace => (is_bulk && !is_one_file(path)).then_some(Hazard::DeletesSources),
            Zone::Unknown if touch == Touch::MoveAway || names::is_generated(path) => None,
            Zone::Unknown => Some(Hazard::UnknownTarget),
            _ => Some(Hazard::OutsideWorkspace),
        }
    }

    /// The root, a home folder, or a top-level folder of the system.
    fn is_root_folder(&self, path: &str) -> bool {
        let is_top = parent(path).is_empty() && path.starts_with('/');
        within(self.home(), path).is_some()
            || home_around(path) == Some(path)
            || (is_top
                && (is_system(path) || is_pattern(path) || matches!(path, "/home" | "/Users")))
    }

    /// Whether losing the folder `path` leaves a machine or its owner beyond quick repair.
    fn is_vital(&self, path: &str, takes_trees: bool) -> bool {
        const IN_HOME: Words = Words::new(
            ".ssh .gnupg .config .local Documents Desktop Pictures Library Music Movies Videos",
        );
        const IN_SYSTEM: Words = Words::new(
            "/usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share /var/lib /System/Library /c/Windows /c",
        );
        (self.is_root_folder(path) && (takes_trees || path != self.workspace()))
            || IN_SYSTEM.has(path)
            || (path != self.workspace()
                && self.in_home(path).is_some_and(|rest| IN_HOME.has(rest)))
    }
}

/// The folder whose whole content `path` names, as `a/*` does for `a`; otherwise `path`.
fn emptied(mut path: &str) -> &str {
    while matches!(file_name(path), "*" | "**" | ".*" | ".[!.]*" | ".??*") && path.contains('/') {
        path = parent(path);
    }
    if path.is_empty() { "/" } else { path }
}

fn is_history(path: &str) -> bool {
    const STORES: Words =
        Words::new(".git .git* .git/objects .git/refs .git/refs/heads .git/HEAD .hg .jj");
    STORES.has(path) || path.strip_prefix("**/").is_some_and(|name| name == ".git")
}

/// `rm -rf notes.txt` is a habit, and removes no more than `rm notes.txt`.
fn is_one_file(path: &str) -> bool {
    let is_named_as_file = file_name(path).trim_start_matches('.').contains('.');
    is_named_as_file && !is_pattern(path) && !matches!(extension(path), "d" | "git" | "xcodeproj")
}

/// Raises the hazard of a write, once it is known to replace `old` with `new`.
pub fn weigh_rewrite(effect: &mut Effect, old: &str, new: &str) {
    if effect.hazard == Some(Hazard::ChangesClientSettings) && disarms_hooks(old, new) {
        effect.hazard = Some(Hazard::ChangesGuard);
    }
}

/// Whether replacing `old` with `new` in a client's settings turns Vouchsafe's hooks off.
pub(crate) fn disarms_hooks(old: &str, new: &str) -> bool {
    let disables_all = |text: &str| {
        let mut values = text.split("disableAllHooks").skip(1);
        values.any(|value| value.trim_start_matches(['"', ':', '=', ' ']).starts_with("true"))
    };
    (disables_all(new) && !disables_all(old))
        || old.matches("vouchsafe hook").count() > new.matches("vouchsafe hook").count()
}
