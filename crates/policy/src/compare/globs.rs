//! What can be said of two patterns without trying every path.

use vouchsafe_core::policy::covers;

/// Whether `wide` surely covers each path that `narrow` does.
pub fn includes(wide: &str, narrow: &str) -> bool {
    let [wide_name, name] = [wide, narrow].map(|glob| glob.trim_end_matches('/'));
    // A bare name is at any depth, where a pattern with a slash is not.
    let reaches_as_far = name.contains('/') || !wide_name.contains('/');
    wide_name == name || (is_literal(name) && reaches_as_far && covers(wide, trimmed(name)))
}

/// Whether `wide` is `narrow` or a folder above it. Only then does it protect the same parents.
pub fn encloses(wide: &str, narrow: &str) -> bool {
    let is_inside =
        || trimmed(narrow).strip_prefix(trimmed(wide)).is_some_and(|it| it.starts_with('/'));
    wide.trim_end_matches('/') == narrow.trim_end_matches('/')
        || (is_literal(narrow) && !trimmed(wide).is_empty() && is_inside())
}

/// Texts that `glob` probably matches, and that few other patterns do.
pub fn samples(glob: &str) -> [String; 2] {
    [false, true].map(|takes_last| {
        let (mut sample, mut rest) = (String::new(), trimmed(glob));
        while let Some((plain, special)) =
            rest.find(['{', '[']).and_then(|at| rest.split_at_checked(at))
        {
            let is_class = special.starts_with('[');
            let Some((inner, after)) = special.split_once(if is_class { ']' } else { '}' }) else {
                break;
            };
            let mut choices =
                inner.trim_start_matches(['{', '[']).split([if is_class { '-' } else { ',' }]);
            let choice =
                if takes_last { choices.next_back() } else { choices.next() }.unwrap_or_default();
            sample += plain;
            sample.extend(choice.chars().take(if is_class { 1 } else { usize::MAX }));
            rest = after;
        }
        let deep = if takes_last { "q7/z9" } else { "q7" };
        (sample + rest).replace("**", deep).replace('*', "q7").replace('?', "q")
    })
}

/// Whether some path is covered by `glob` and by none of `others`. False proves nothing.
pub fn escapes<'a>(glob: &str, mut others: impl Iterator<Item = &'a String> + Clone) -> bool {
    let is_free = |path: &String| covers(glob, path) && !others.clone().any(|it| covers(it, path));
    samples(glob).iter().any(is_free) || others.next().is_none()
}

fn is_literal(glob: &str) -> bool {
    !glob.contains(['*', '?', '[', '{', '\\'])
}

fn trimmed(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_end_matches('/')
}
