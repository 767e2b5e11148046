//! Single values, each checked as it is read.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use jiff::civil::Date;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use vouchsafe_core::policy::{OwnRule, glob_weight};
use vouchsafe_core::rule::Rule;

use crate::error::unknown;

/// Text that is not blank.
pub struct Text(pub String);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Glob(pub String);

/// A regular expression.
pub struct Pattern(pub String);

/// In small letters.
pub struct Domain(pub String);

/// Of a built-in rule, or with the form of a policy's own.
pub struct RuleId(pub String);

/// What follows `custom.` in an id.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleName(pub String);

/// A date, as a string or in TOML's own form.
pub struct Day(pub Date);

pub struct Score(pub u8);

pub enum Limit {
    AtMost(u32),
    Unlimited,
}

pub trait Scalar: Sized {
    const EXPECTED: &str;
    /// Whether the parser is to choose the type. If not, YAML's bare `no` and `12` are text.
    const UNTYPED: bool = false;

    fn from_text(text: &str) -> Result<Self, String> {
        Err(format!("expected {}, not the string `{text}`", Self::EXPECTED))
    }

    fn from_number(_: u64) -> Option<Self> {
        None
    }
}

impl Scalar for Text {
    const EXPECTED: &str = "a string";

    fn from_text(text: &str) -> Result<Self, String> {
        match text.trim() {
            "" => Err("this cannot be empty".into()),
            text => Ok(Self(text.into())),
        }
    }
}

impl Scalar for Glob {
    const EXPECTED: &str = "a pattern";

    fn from_text(text: &str) -> Result<Self, String> {
        let Text(glob) = Text::from_text(text)?;
        glob_weight(&glob)?;
        Ok(Self(glob))
    }
}

impl Scalar for Pattern {
    const EXPECTED: &str = "a regular expression";

    fn from_text(pattern: &str) -> Result<Self, String> {
        vouchsafe_secrets::check_pattern(pattern)
            .map(|()| Self(pattern.into()))
            .map_err(|cause| format!("invalid regular expression: {cause}"))
    }
}

impl Scalar for Domain {
    const EXPECTED: &str = "a host or a domain, such as git.acme.io";

    fn from_text(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase();
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let is_domain = name.split('.').all(is_label);
        is_domain.then_some(Self(name)).ok_or_else(|| format!("`{text}` is not {}", Self::EXPECTED))
    }
}

impl Scalar for RuleId {
    const EXPECTED: &str = "a rule id";

    fn from_text(id: &str) -> Result<Self, String> {
        match id.strip_prefix(OwnRule::PREFIX) {
            Some(name) => drop(RuleName::from_text(name)?),
            None => drop(Rule::from_id(id).ok_or_else(|| unknown("rule", id, rule_ids()))?),
        }
        Ok(Self(id.into()))
    }
}

impl RuleName {
    pub const FORM: &str = "[a-z0-9][a-z0-9_-]{0,63}";

    pub fn id(&self) -> String {
        format!("{}{}", OwnRule::PREFIX, self.0)
    }
}

impl Scalar for RuleName {
    const EXPECTED: &str = "a name of up to 64 small letters, digits, `-` and `_`";

    fn from_text(name: &str) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let has_form = name.starts_with(is_plain)
            && name.len() <= 64
            && name.chars().all(|c| is_plain(c) || c == '-' || c == '_');
        if Rule::Own.id().strip_prefix(OwnRule::PREFIX) == Some(name) {
            return Err(format!(
                "`{}` stands for no rule; use your rule's own name",
                Rule::Own.id()
            ));
        }
        has_form
            .then(|| Self(name.into()))
            .ok_or_else(|| format!("`{name}` is not {}", Self::EXPECTED))
    }
}

impl Scalar for Day {
    const EXPECTED: &str = "a date such as 2027-03-31";
    const UNTYPED: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        // A time of day is refused, since it would be ignored.
        let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text);
        date.map(Self).ok_or_else(|| format!("`{text}` is not {}", Self::EXPECTED))
    }
}

impl Scalar for Score {
    const EXPECTED: &str = "a whole number from 0 to 100";
    const UNTYPED: bool = true;

    fn from_number(number: u64) -> Option<Self> {
        u8::try_from(number).ok().filter(|&score| score <= 100).map(Self)
    }
}

impl Scalar for Limit {
    const EXPECTED: &str = "a count or \"unlimited\"";
    const UNTYPED: bool = true;

    fn from_text(text: &str) -> Result<Self, String> {
        match text {
            "unlimited" => Ok(Self::Unlimited),
            _ => Err(format!("expected {}, not the string `{text}`", Self::EXPECTED)),
        }
    }

    fn from_number(number: u64) -> Option<Self> {
        u32::try_from(number).ok().map(Self::AtMost)
    }
}

pub fn rule_ids() -> impl Iterator<Item = &'static str> {
    Rule::ALL.iter().filter(|rule| **rule != Rule::Own).map(|rule| rule.id())
}

struct ScalarVisitor<T>(PhantomData<T>);

impl<'de, T: Scalar> Visitor<'de> for ScalarVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        T::from_number(number)
            .ok_or_else(|| E::custom(format!("`{number}` is not {}", T::EXPECTED)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        match u64::try_from(number) {
            Ok(number) => self.visit_u64(number),
            Err(_) => Err(E::custom(format!("`{number}` is not {}", T::EXPECTED))),
        }
    }

    /// The TOML parser hands a date over as a map.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        match toml::value::Datetime::deserialize(MapAccessDeserializer::new(map)) {
            Ok(date) => self.visit_str(&date.to_string()),
            Err(_) => Err(de::Error::invalid_type(Unexpected::Other("table"), &self)),
        }
    }
}

macro_rules! scalars {
    ($($type:ident: $schema:tt,)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if Self::UNTYPED {
                    deserializer.deserialize_any(ScalarVisitor(PhantomData))
                } else {
                    deserializer.deserialize_string(ScalarVisitor(PhantomData))
                }
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

scalars! {
    Text: {"type": "string", "pattern": "\\S"},
    Glob: {"type": "string", "pattern": "^\\s*[^!\\s]"},
    Pattern: {"type": "string", "minLength": 1},
    Domain: {"type": "string", "format": "hostname"},
    RuleId: {"type": "string", "anyOf": [
        {"enum": rule_ids().collect::<Vec<_>>()},
        {"pattern": format!("^custom\\.{}$", RuleName::FORM)},
    ]},
    RuleName: {"type": "string", "pattern": format!("^{}$", RuleName::FORM)},
    Day: {"type": "string", "format": "date"},
    Score: {"type": "integer", "minimum": 0, "maximum": 100},
    Limit: {"anyOf": [{"type": "integer", "minimum": 0}, {"const": "unlimited"}]},
}
