//! Credentials that are known by what comes before them.

use std::ops::Range;

const SECRET_ENDINGS: &str = "password passwd pwd passphrase secret token apikey api_key api-key \
    secret_key secretkey access_key private_key credential credentials _pass _auth _key cookie";

/// The one-letter options with which programs take a password.
#[rustfmt::skip]
const SHORT_OPTIONS: [(&str, &str); 9] = [
    ("-p", "mysql"), ("-p", "mariadb"), ("-p", "sshpass"), ("-p", " login"), ("-p", "mongo"),
    ("-p", "twine"), ("-a", "redis-cli"), ("-P", "sqlcmd"), ("-k", "nuget"),
];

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
        "--otp" | "--body" if name == "--otp" || is_after(text, &word, "secret set") => {
            return value(rest.strip_prefix([' ', '='])?);
        }
        "services" if previous == "com" && is_after(text, &word, "hooks.") => {
            return value(rest.strip_prefix('/')?);
        }
        "echo" if bounded(rest).split('\n').next()?.contains("sudo -S") => {
            return value(rest.strip_prefix(' ')?);
        }
        _ => {}
    }
    if SHORT_OPTIONS
        .iter()
        .any(|(option, program)| name.starts_with(option) && is_after(text, &word, program))
    {
        return value(text.get(word.start + 2..)?.trim_start_matches(' '));
    }

    let after_name = rest.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
    let assigned = after_name.strip_prefix(['=', ':']).filter(|rest| !rest.starts_with(':'));
    // In prose a space follows any word, so there the name or the value must look like code.
    let is_code = |value: &&str| {
        name.starts_with("--")
            || previous == "set"
            || name.starts_with('_')
            || (value.starts_with('\'') && name == "PASSWORD")
    };
    let given = assigned.or_else(|| rest.strip_prefix(' ').filter(is_code))?;
    is_secret_name(name).then(|| value(given.trim_start_matches([' ', '=', '>', '\\'])))?
}

/// Whether `program` stands shortly before `word`.
fn is_after(text: &str, word: &Range<usize>, program: &str) -> bool {
    let start = text.floor_char_boundary(word.start.saturating_sub(200));
    text.get(start..word.start).is_some_and(|nearby| nearby.contains(program))
}

fn url_password(text: &str, rest: &str) -> Option<Range<usize>> {
    let start = text.len() - rest.len();
    let authority = bounded(rest).split(['/', ' ', '\n', '"']).next()?;
    let (user_info, _) = authority.rsplit_once('@')?;
    // A long name with no password is a token.
    let user = user_info
        .split_once(':')
        .map(|(user, _)| user.len() + 1)
        .or((user_info.len() >= 16).then_some(0))?;
    Some(start + user..start + user_info.len())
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
