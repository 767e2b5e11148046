//! Paths as text. A transcript may come from any machine, so the local file system has no say.

use crate::text::is_mark;

/// `path` made absolute and free of `.` and `..`. One that starts with an unknown part stays so.
pub fn resolve(directory: &str, path: &str) -> String {
    let portable;
    let path = if let Some((drive, rest)) = windows_drive(path) {
        portable = format!("/{}/{}", drive.to_ascii_lowercase(), rest.replace('\\', "/"));
        &portable
    } else {
        path
    };
    let is_anchored = path.starts_with('/') || path.starts_with(is_mark);
    if path == "." && directory.starts_with('/') && is_normal(directory) {
        return directory.to_owned();
    }
    if path.starts_with('/') && is_normal(path) {
        return path.to_owned();
    }
    let base = if is_anchored { "" } else { directory };
    let is_rooted = if is_anchored { path } else { base }.starts_with('/');

    let mut resolved = String::with_capacity(base.len() + path.len() + 1);
    for name in base.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(resolved.len())),
            _ => {
                if is_rooted || !resolved.is_empty() {
                    resolved.push('/');
                }
                resolved.push_str(name);
            }
        }
    }
    // macOS shows these folders under both names.
    if ["/private/tmp", "/private/var", "/private/etc"]
        .iter()
        .any(|d| within(&resolved, d).is_some())
    {
        resolved.drain(.."/private".len());
    }
    if resolved.is_empty() { "/".into() } else { resolved }
}

/// Whether an absolute path needs no more work, as nearly all do not.
fn is_normal(path: &str) -> bool {
    let is_odd = |pair: &[u8; 2]| matches!(pair, [b'/', b'/' | b'.']);
    !path.ends_with('/')
        && !path.starts_with("/private/")
        && !path.as_bytes().array_windows().any(is_odd)
}

fn windows_drive(path: &str) -> Option<(&str, &str)> {
    let (drive, rest) = path.split_at_checked(1)?;
    let rest = rest.strip_prefix(':').filter(|rest| rest.starts_with(['\\', '/']))?;
    drive.chars().all(|letter| letter.is_ascii_alphabetic()).then_some((drive, rest))
}

/// The rest of `path` below `folder`, which is empty for the folder itself.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(parent, _)| parent)
}

pub fn extension(path: &str) -> &str {
    split_at_last(file_name(path), b'.').map_or("", |(_, extension)| extension)
}

/// On text as short as a path, a plain loop is much quicker than `rsplit_once`.
fn split_at_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    text.get(..at).zip(text.get(at + 1..))
}

pub fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_agree() {
        for spelling in ["../b/./c/", "/a//b/c", "/../a/b/c", "x/../../b/c"] {
            assert_eq!(resolve("/a/z", spelling), "/a/b/c");
        }
        assert_eq!(resolve("/", "C:\\Users\\me"), "/c/Users/me");
        assert_eq!(resolve("/", "/private/tmp/x"), "/tmp/x");
    }
}
