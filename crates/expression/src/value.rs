//! What expressions work on. Copies share their content, so whatever walks one pays as it goes.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use crate::fuel::{Fault, Fuel};

/// Past this, a double cannot hold every whole number.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Also what a map gives for a key that it lacks.
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(Arc<str>),
    List(Arc<[Value]>),
    /// Sorted by key.
    Map(Arc<[(Arc<str>, Value)]>),
    /// The fields of a [`Shape`](crate::Shape), in its order.
    Record(Arc<[Value]>),
    /// A record's field that is only parsed when something reads it.
    Json(Arc<Json>),
}

#[derive(Debug, PartialEq)]
pub struct Json {
    text: String,
    parsed: OnceLock<Option<Value>>,
}

impl Value {
    pub fn json(text: String) -> Self {
        Self::Json(Arc::new(Json { text, parsed: OnceLock::new() }))
    }

    pub fn record<const N: usize>(fields: [Self; N]) -> Self {
        Self::Record(fields.into())
    }

    pub fn map(entries: impl IntoIterator<Item = (Arc<str>, Self)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        Self::Map(entries.into())
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list, or the fields of a record.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) | Self::Record(items) = self { items } else { &[] }
    }

    pub(crate) fn parsed(&self) -> Result<Self, Fault> {
        let Self::Json(json) = self else { return Ok(self.clone()) };
        let parse = || serde_json::from_str(&json.text).ok().map(Self::from_json);
        json.parsed
            .get_or_init(parse)
            .clone()
            .ok_or_else(|| Fault::new("what it reads is damaged or not on record"))
    }

    /// As in CEL, a number is a double, unless that would change it.
    fn from_json(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => truth.into(),
            Json::Number(number) => match (number.as_i64(), number.as_f64().unwrap_or(f64::NAN)) {
                (Some(whole), near) if near.abs() >= LARGEST_EXACT => Self::Int(whole),
                (_, near) => Self::Double(near),
            },
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.into_iter().map(Self::from_json).collect(),
            Json::Object(entries) => {
                Self::map(entries.into_iter().map(|(key, it)| (key.into(), Self::from_json(it))))
            }
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        let index = entries.binary_search_by(|(known, _)| (**known).cmp(key)).ok()?;
        entries.get(index).map(|(_, value)| value)
    }

    pub(crate) fn as_double(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn as_whole(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Double(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    pub(crate) fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            _ => match self.as_whole().zip(other.as_whole()) {
                Some((a, b)) => Some(a.cmp(&b)),
                None => self.as_double()?.partial_cmp(&other.as_double()?),
            },
        }
    }

    pub(crate) fn equals(&self, other: &Self, fuel: &mut Fuel) -> Result<bool, Fault> {
        fuel.spend_on_text(self.text_bytes().min(other.text_bytes()))?;
        match (self, other) {
            (Self::Null, Self::Null) => Ok(true),
            (Self::Json(_), _) | (_, Self::Json(_)) => {
                self.parsed()?.equals(&other.parsed()?, fuel)
            }
            (Self::List(a), Self::List(b)) | (Self::Record(a), Self::Record(b))
                if a.len() == b.len() =>
            {
                let mut answers = a.iter().zip(b.iter()).map(|(a, b)| a.equals(b, fuel));
                answers.find(|answer| *answer != Ok(true)).unwrap_or(Ok(true))
            }
            (Self::Map(a), Self::Map(b)) if a.len() == b.len() => {
                let mut answers = a.iter().zip(b.iter()).map(|((key, a), (other_key, b))| {
                    fuel.spend_on_text(key.len())?;
                    Ok(key == other_key && a.equals(b, fuel)?)
                });
                answers.find(|answer| *answer != Ok(true)).unwrap_or(Ok(true))
            }
            _ => Ok(self.order(other) == Some(Ordering::Equal)),
        }
    }

    /// Shows `visit` this value and then each one inside it, with its key if it has one.
    pub(crate) fn walk(
        &self,
        key: &str,
        fuel: &mut Fuel,
        visit: &mut impl FnMut(&str, &Self),
    ) -> Result<(), Fault> {
        if let Self::Json(_) = self {
            return self.parsed()?.walk(key, fuel, visit);
        }
        fuel.spend_on_text(key.len() + self.text_bytes())?;
        visit(key, self);
        match self {
            Self::Map(entries) => {
                entries.iter().try_for_each(|(key, it)| it.walk(key, fuel, visit))
            }
            _ => self.items().iter().try_for_each(|item| item.walk("", fuel, visit)),
        }
    }

    pub(crate) fn text_bytes(&self) -> usize {
        self.as_text().map_or(0, str::len)
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Double(_) => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Json(_) => "a map",
            Self::Record(_) => "a record",
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Int(number.try_into().unwrap_or(i64::MAX))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
