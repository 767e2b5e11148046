//! Small helpers for the text that clients wrap around prompts and output.

use std::borrow::Cow;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is several times faster, and nearly always passes.
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// The first line, and the rest.
pub fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// What the first `<name>` holds, up to the first `</name>`.
pub fn tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = text.split_once(&format!("<{name}>"))?.1;
    Some(rest.split_once(&format!("</{name}>"))?.0.trim())
}

/// Like [`tag`], but up to the last `</name>`, for content that could hold the tag itself.
pub fn outer_tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = text.split_once(&format!("<{name}>"))?.1;
    Some(rest.rsplit_once(&format!("</{name}>"))?.0.trim_matches('\n'))
}

/// The exit code with which `text` starts.
pub fn leading_code(text: &str) -> Option<i32> {
    let digits = text.split(|c: char| !c.is_ascii_digit() && c != '-').next()?;
    // Windows reports a crash as an unsigned code, which wraps to its usual signed form.
    digits.parse::<i64>().ok().map(|code| code as i32)
}
