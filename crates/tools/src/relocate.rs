//! Requests that were made somewhere other than the main agent's directory.

use vouchsafe_core::run::Request;

/// Makes a request that was made in `base` mean the same in the main agent's directory.
pub fn relocate(request: &mut Request, base: &str) {
    let anchor = |path: &mut String| {
        let is_absolute = path.starts_with(['/', '\\', '~']) || path.get(1..2) == Some(":");
        if !is_absolute {
            *path = format!("{}/{path}", base.trim_end_matches('/'));
        }
    };
    match request {
        Request::Shell { directory: Some(path), .. } | Request::Read(path) => anchor(path),
        Request::Shell { directory, .. } => *directory = Some(base.to_owned()),
        Request::Edit(edits) => edits.iter_mut().for_each(|edit| anchor(&mut edit.path)),
        _ => {}
    }
}
