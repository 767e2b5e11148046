//! How a policy's patterns match paths and commands.

use fast_glob::glob_match;

use crate::effect::{Action, Effect, Hazard};

/// How many times the usual effort `glob` can take on a short name, or why it cannot be used.
///
/// The matcher tries every combination of `{…}` groups, and tries them again at each place where a
/// `*` before them could end.
pub fn glob_weight(glob: &str) -> Result<usize, String> {
    const MAX_COMBINATIONS: usize = 1024;
    const MAX_GROUPS_AFTER_STARS: usize = 2;
    // It would match everything else, where a reader of `.gitignore` expects an exception.
    if glob.starts_with('!') {
        return Err(format!("the pattern `{glob}` cannot start with `!`"));
    }
    fast_glob::validate(glob).map_err(|cause| format!("invalid pattern `{glob}`: {cause}"))?;
    let groups = || glob.split('{').skip(1);
    let sizes = groups().map(|group| 1 + group.matches(',').count());
    let combinations = sizes.fold(1, usize::saturating_mul);
    let befores = glob.split('{').zip(groups());
    let after_stars = befores.filter(|(before, _)| before.contains('*')).count();
    if combinations > MAX_COMBINATIONS || after_stars > MAX_GROUPS_AFTER_STARS {
        return Err(format!("the pattern `{glob}` has too many alternatives; write it as several"));
    }
    Ok(combinations * 64_usize.pow(after_stars as u32))
}

/// Whether `words` is the command `globs`, whatever the program's folder and the options in between.
pub fn spells(globs: &[&str], words: &[impl AsRef<str>]) -> bool {
    let (Some((name, mut wanted)), Some((program, arguments))) =
        (globs.split_first(), words.split_first())
    else {
        return false;
    };
    let mut may_be_value = false;
    for word in arguments.iter().map(AsRef::as_ref) {
        match wanted.split_first() {
            Some((next, rest)) if glob_match(next, word) => wanted = rest,
            Some((next, _)) if word.starts_with('-') || may_be_value || next.starts_with('-') => {}
            _ => break,
        }
        may_be_value = word.starts_with('-') && !word.contains('=');
    }
    let program = program.as_ref();
    wanted.is_empty() && glob_match(name, program.rsplit('/').next().unwrap_or(program))
}

/// Matches as `.gitignore` does: a folder covers what is in it, and a bare name is at any depth.
pub fn covers(glob: &str, path: &str) -> bool {
    let glob = glob.trim_end_matches('/');
    if glob.contains('/') {
        let glob = glob.trim_start_matches("./");
        ancestry(path).any(|ancestor| glob_match(glob, ancestor))
    } else {
        path.split('/').any(|name| glob_match(glob, name))
    }
}

/// Whether `effect` can reach what `glob` protects, also through a parent folder or a wildcard.
pub fn endangers(effect: &Effect, glob: &str) -> bool {
    let protected = glob.trim_start_matches("./").trim_end_matches('/');
    let takes_parent = || {
        (effect.target == "." && !protected.starts_with(['/', '~']))
            || ancestry(protected).any(|parent| glob_match(&effect.target, parent))
    };
    let sweeps = effect.action == Action::Delete
        || effect.target.contains('*')
        || effect.hazard == Some(Hazard::DiscardsWork);
    let reaches_inside =
        || ancestry(&effect.target).skip(1).any(|folder| glob_match(folder, protected));
    covers(glob, &effect.target) || (sweeps && takes_parent()) || reaches_inside()
}

/// `path` and each folder above it.
fn ancestry(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| path.rsplit_once('/').map(|(parent, _)| parent))
}
