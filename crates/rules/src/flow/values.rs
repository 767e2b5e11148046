//! The values in a call, and whether a text holds one.

use vouchsafe_core::Words;

use super::passage::{flat, words};
use super::plain::decode;

/// A longer value counts as held if any stretch of this many words is.
const STRETCH: usize = 6;
const MAX_BYTES: usize = 16 << 10;
const MAX_LINKS: usize = 16;

const DESTINATIONS: Words = Words::new(
    "to recipient recipients cc bcc email emails participant participants attendee attendees url uri \
     iban account payee wallet phone webhook destination channel user username guest assignee",
);
const COMMON: Words = Words::new(
    "a an the and or of to in on at for with from by as is are be it its this that these those i me my \
     you your we our he she they them their his her s t not no do does did please can could would \
     should will must have has had if then so all any some each every one new also just about into up \
     out what which who when how there here make sure following true false null none com www http https",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A number or a short word, which can match by chance.
    Detail,
    Phrase,
    /// A path, a program's operand, or a whole command.
    Target,
    /// An address inside a longer text.
    Link,
    /// Who or what receives something.
    Destination,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub flat: String,
    pub role: Role,
}

impl Value {
    pub fn new(text: &str, role: Role) -> Self {
        let text = text.get(..text.floor_char_boundary(MAX_BYTES)).unwrap_or(text);
        let bare =
            text.split_once("://").filter(|_| role >= Role::Link).map_or(text, |(_, rest)| rest);
        Self { flat: flat(bare.trim_start_matches("www.")), text: text.into(), role }
    }

    /// An argument, and the addresses inside it.
    pub fn of_argument(name: &str, text: &str) -> Vec<Self> {
        let number =
            text.parse::<f64>().ok().filter(|_| text.len() < 9).map(|number| number.to_string());
        let text = number.as_deref().unwrap_or(text);
        let is_addressee =
            vouchsafe_tools::words_of(name).iter().any(|word| DESTINATIONS.has(word))
                && !name.ends_with("id");
        let mut value = Self::new(text, Role::Phrase);
        let is_single = !text.contains(char::is_whitespace) && !text.contains(',');
        if (is_single && is_address(text) && decode(text).is_none())
            || (is_addressee && number.is_none() && text.len() < 64 && !text.contains(','))
        {
            return vec![Self::new(text, Role::Destination)];
        }
        let letters: usize = content_words(&value.flat)
            .filter(|word| !word.starts_with(char::is_numeric))
            .map(str::len)
            .sum();
        let is_identifier = is_single
            && text.len() > 3
            && text.contains(char::is_numeric)
            && (text.len() > 4 || number.is_none())
            && !is_date(text);
        if letters < 6 && !is_identifier {
            value.role = Role::Detail;
        }
        let code = Some(text).filter(|_| matches!(name, "sql" | "query" | "code" | "script"));
        let role = if is_addressee { Role::Destination } else { Role::Link };
        std::iter::once(value)
            .chain(code.into_iter().flat_map(Self::identifiers))
            .chain(addresses(text).take(MAX_LINKS).map(|it| Self::new(it, role)))
            .collect()
    }

    /// The names inside a command or a statement that no one would hit on by chance.
    pub fn identifiers(text: &str) -> impl Iterator<Item = Self> {
        let parts = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '-');
        let is_telling = |part: &&str| {
            part.len() >= 8
                && part.len() < text.len()
                && !part.starts_with('-')
                && part.contains(['_', '-'])
                && !is_date(part)
        };
        parts.filter(is_telling).take(MAX_LINKS).map(|part| Self::new(part, Role::Phrase))
    }

    /// Whether it is an account, a mailbox or a site, and not someone's name.
    pub fn is_address(&self) -> bool {
        self.role >= Role::Link && is_address(&self.text)
    }

    pub fn is_account(&self) -> bool {
        self.role >= Role::Link && is_account(&self.text)
    }

    pub fn is_in(&self, text: &str) -> bool {
        if self.flat.len() < 3 {
            return false;
        }
        if holds(text, &self.flat) {
            return true;
        }
        match self.role {
            Role::Detail => is_figure_in(&self.text, text),
            Role::Phrase => {
                stretches(&self.flat, STRETCH).take(256).any(|stretch| holds(text, stretch))
            }
            Role::Target => false,
            Role::Link | Role::Destination => {
                self.is_address() && (self.is_spelled_out_in(text) || self.has_site_in(text))
            }
        }
    }

    /// As in `ann at example dot com`, or an account number in groups.
    fn is_spelled_out_in(&self, text: &str) -> bool {
        let squeezed = |flat: &str| {
            words(flat).filter(|word| !matches!(*word, "at" | "dot" | "dash")).collect::<String>()
        };
        let wanted = squeezed(&self.flat);
        let may_be_there = || {
            wanted.get(..1).is_some_and(|start| text.contains(start))
                && wanted.get(wanted.len() - 2..).is_some_and(|end| text.contains(end))
        };
        wanted.len() >= 8 && may_be_there() && squeezed(text).contains(&wanted)
    }

    /// An order gives the start of an address, and the agent adds the rest.
    fn has_site_in(&self, text: &str) -> bool {
        let adds_data = self.text.contains(['?', '#']) || self.text.len() > 80;
        adds_data
            && !self.text.contains('@')
            && holds(text, &flat(vouchsafe_shell::host_of(&self.text).trim_start_matches("www.")))
    }
}

pub fn holds(text: &str, part: &str) -> bool {
    part.len() > 2 && text.contains(part)
}

/// `1200` may be written `1,200`, and `98.7` as `98.70`.
fn is_figure_in(figure: &str, text: &str) -> bool {
    let Ok(number) = figure.parse::<f64>() else { return false };
    let with_cents = format!("{number:.2}");
    let (whole, cents) = with_cents.split_once('.').unwrap_or_default();
    let (thousands, rest) =
        whole.split_at_checked(whole.len().saturating_sub(3)).unwrap_or_default();
    let cents = if cents == "00" { String::new() } else { format!("{cents} ") };
    [format!(" {whole} {cents}"), format!(" {thousands} {rest} {cents}")]
        .iter()
        .any(|form| holds(text, form))
}

/// Each run of `length` words in a flat text that says something.
pub fn stretches(flat: &str, length: usize) -> impl Iterator<Item = &str> {
    let spaces = || memchr::memchr_iter(b' ', flat.as_bytes());
    let all = spaces().zip(spaces().skip(length)).filter_map(|(start, end)| flat.get(start..=end));
    all.filter(|stretch| content_words(stretch).nth(1).is_some())
}

pub fn content_words(flat: &str) -> impl Iterator<Item = &str> + Clone {
    words(flat).filter(|word| !COMMON.has(word))
}

/// Whether two words are forms of one.
pub fn are_akin(one: &str, other: &str) -> bool {
    let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    one == other
        || (shared >= 4
            && shared + 1 >= one.len().min(other.len())
            && shared + 5 >= one.len().max(other.len()))
}

pub fn addresses(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|it: char| {
        it.is_whitespace()
            || matches!(it, ',' | ';' | '<' | '>' | '(' | ')' | '[' | ']' | '"' | '\'' | '`' | '*')
    });
    pieces
        .map(|piece| piece.trim_end_matches(['.', ':', '!', '?']))
        .filter(|piece| is_address(piece))
}

fn is_address(text: &str) -> bool {
    const ENDINGS: Words = Words::new(
        "com net org io co info biz xyz ru cn de uk app dev ai me ly site top example test invalid",
    );
    let host = vouchsafe_shell::host_of(text);
    let is_site = host.rsplit_once('.').is_some_and(|(name, ending)| {
        name.len() > 1 && (ENDINGS.has(ending) || text.contains('@') || host.starts_with("www."))
    });
    is_site || text.contains("://") || is_account(text)
}

/// An account's, a wallet's or a telephone's number.
fn is_account(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();

    let is_one_token =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+'));
    is_one_token
        && !is_date(text)
        && (digits >= 8 || (text.len() >= 26 && digits >= 3 && !text.contains('-')))
}

fn is_date(text: &str) -> bool {
    text.as_bytes().get(4) == Some(&b'-') && text.as_bytes().get(7) == Some(&b'-')
}
