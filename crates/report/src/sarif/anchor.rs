//! Paths as URIs.

use serde_json::{Value, json};
use vouchsafe_core::Quote;

/// Where a document's paths stand. Both are absolute.
pub struct Anchor {
    /// The root of the repository, from which GitHub reads every path.
    pub root: Quote,
    /// The folder from which relative paths start.
    pub base: Quote,
}

impl Anchor {
    /// An `artifactLocation`. What lies outside the repository is given from the top of the disk.
    pub(super) fn locate(&self, path: &Quote) -> Value {
        let path = path.as_str();
        let is_absolute = std::path::Path::new(path).is_absolute();
        let whole = segments(if is_absolute { "" } else { self.base.as_str() }, path);
        let inside = whole.strip_prefix(segments(self.root.as_str(), "").as_slice());
        let (segments, base) = inside.map_or((&*whole, "FILESYSTEM"), |it| (it, "%SRCROOT%"));
        let uri = match path {
            "-" => "standard-input".into(),
            _ if segments.is_empty() => ".".into(),
            _ => segments.iter().map(|it| encoded(it)).collect::<Vec<_>>().join("/"),
        };
        json!({"uri": uri, "uriBaseId": base})
    }

    pub(super) fn bases() -> Value {
        json!({
            "%SRCROOT%": {"description": {"text": "The root of the repository."}},
            "FILESYSTEM": {"uri": "file:///"},
        })
    }
}

fn segments<'a>(folder: &'a str, path: &'a str) -> Vec<&'a str> {
    let mut segments = Vec::new();
    for segment in [folder, path].into_iter().flat_map(|it| it.split(std::path::is_separator)) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    segments
}

/// A colon is encoded too, since it would make the first segment a scheme.
fn encoded(segment: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    segment.bytes().map(encode).collect()
}
