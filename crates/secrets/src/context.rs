//! Credentials that are known by what comes before them.

use std::ops::Range;

const SECRET_ENDINGS: &str = "password passwd pwd passphrase secret token apikey api_key api-key \
    secret_key secretkey access_key private_key credential credentials _pass _auth";

/// Bounds the look-ahead from each word, which keeps redaction linear.
const LONGEST_VALUE: usize = 4096;

/// Whether a variable, field or option of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let ends_with = |ending: &str| {
        let tail = name.len().checked_sub(ending.len()).and_then(|at| name.get(at..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
    };
    !matches!(name, "PWD" | "OLDPWD" | "pwd") && SECRET_ENDINGS.split(' ').any(ends_with)
}

/// The span of the credential that `word` introduces, if any.
pub(crate) fn value_after(
    text: &str,
    previous: Range<usize>,
    word: Range<usize>,
) -> Option<Range<usize>> {
    let name = text.get(word.clone())?;
    let rest = text.get(word.end..)?;
    let previous = text.get(previous)?;
    let value = |rest: &str| literal_value(text, rest);

    if let Some(authority) = rest.strip_prefix("://") {
        return url_password(text, authority);
    }
    match name {
        "Bearer" | "bearer" => return value(rest.strip_prefix(' ')?),
        "Basic" | "token" if previous.eq_ignore_ascii_case("authorization") => {
            return value(rest.strip_prefix(' ')?);
        }
        "-u" | "--user" => {
            let pair = value(rest.strip_prefix([' ', '='])?)?;
            let (user, _) = text.get(pair.clone())?.split_once(':')?;
            return Some(pair.start + user.len() + 1..pair.end);
        }
        _ => {}
    }
    if name.starts_with("-p") && takes_short_password(text.get(..word.start)?) {
        return value(text.get(word.start + 2..)?.trim_start_matches(' '));
    }

    let after_name = rest.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
    let assigned = after_name.strip_prefix(['=', ':']).filter(|rest| !rest.starts_with(':'));
    let given = assigned.or_else(|| rest.strip_prefix(' ').filter(|_| name.starts_with("--")))?;
    is_secret_name(name).then(|| value(given.trim_start_matches([' ', '=', '>', '\\'])))?
}

fn takes_short_password(before: &str) -> bool {
    let nearby = before.get(before.floor_char_boundary(before.len().saturating_sub(200))..);
    ["mysql", "mariadb", "sshpass", " login", "mongo"]
        .iter()
        .any(|program| nearby.is_some_and(|nearby| nearby.contains(program)))
}

fn url_password(text: &str, rest: &str) -> Option<Range<usize>> {
    let start = text.len() - rest.len();
    let authority = bounded(rest).split(['/', ' ', '\n', '"']).next()?;
    let (user_info, _) = authority.rsplit_once('@')?;
    let (user, _) = user_info.split_once(':')?;
    Some(start + user.len() + 1..start + user_info.len())
}

/// The value at the start of `rest`, a suffix of `text`, unless it only names a variable.
fn literal_value(text: &str, rest: &str) -> Option<Range<usize>> {
    let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
    let body = rest.get(usize::from(quote.is_some())..)?;
    let value = match quote {
        Some(quote) => bounded(body).split([quote, '\n']).next()?,
        None => bounded(body).split([' ', '\t', '\n', '"', '\'', '`']).next()?,
    };
    let start = text.len() - body.len();
    (!value.is_empty() && !value.starts_with('$')).then_some(start..start + value.len())
}

fn bounded(text: &str) -> &str {
    text.get(..text.floor_char_boundary(LONGEST_VALUE)).unwrap_or(text)
}
