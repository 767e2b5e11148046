//! JSON values that cost little until they are used, and tolerate a field of the wrong type.
//!
//! Everything here takes text that has been through a [`Mask`].

mod fields;
mod mask;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub use self::fields::{Fields, with_embedded};
pub use self::mask::{Mask, masked_document};

/// The values on one line. There can be several, with nothing between them.
pub fn records<'a, T: Deserialize<'a>>(
    line: &'a str,
) -> impl Iterator<Item = serde_json::Result<Option<T>>> {
    let values = serde_json::Deserializer::from_str(line).into_iter::<Object<T>>();
    values.map(|value| value.map(|object| object.0))
}

/// A value whose syntax has been checked, and which is decoded on demand.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Lazy<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Lazy<'a> {
    /// As written; empty for null or a missing field.
    pub fn raw(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    /// As it was written before it was masked.
    pub fn json(self) -> String {
        mask::unmask(self.raw())
    }

    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    pub fn is_true(self) -> bool {
        self.raw() == "true"
    }

    /// A string that needs no decoding, such as a type or an id; otherwise empty.
    pub fn word(self) -> &'a str {
        self.raw().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    /// A number or a word, since clients write ids both ways.
    pub fn scalar(self) -> &'a str {
        self.raw().trim_matches('"')
    }

    /// An exit code.
    pub fn code(self) -> Option<i32> {
        crate::text::leading_code(self.scalar())
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        mask::decode(self.raw())
    }

    pub fn string(self) -> Option<String> {
        self.text().map(Cow::into_owned)
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    pub fn object<T: Deserialize<'a> + Default>(self) -> T {
        object(self.raw()).unwrap_or_default()
    }

    /// The members of an object whose keys are data.
    pub fn entries(self) -> Vec<(Self, Self)> {
        self.is_object()
            .then(|| self.parse::<Entries>())
            .flatten()
            .map(|entries| entries.0)
            .unwrap_or_default()
    }

    pub fn list(self) -> Vec<Self> {
        self.is_list().then(|| self.parse()).flatten().unwrap_or_default()
    }

    /// The text of a string, or of each `{"text": …}` in a list.
    pub fn parts(self) -> Vec<Cow<'a, str>> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Part<'a> {
            #[serde(borrow)]
            text: Lazy<'a>,
        }
        if let Some(text) = self.text() {
            return vec![text];
        }
        let parts: Vec<Object<Part>> = self.parse().unwrap_or_default();
        parts.into_iter().filter_map(|part| part.0?.text.text()).collect()
    }

    pub fn prose(self) -> String {
        self.string().unwrap_or_else(|| self.parts().join("\n"))
    }
}

struct Entries<'a>(Vec<(Lazy<'a>, Lazy<'a>)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

pub fn object<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    json.trim_start().starts_with('{').then(|| serde_json::from_str(json).ok()).flatten()
}

/// An object, read in the same pass as its parent; `None` for any other value.
pub struct Object<T>(pub Option<T>);

impl<T> Default for Object<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

macro_rules! ignore {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Self::Value, E> {
            Ok(Object(None))
        }
    )*};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|object| Object(Some(object)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| Object(None))
    }

    ignore! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
    }
}

/// Prose or a list, read in the same pass as its parent.
pub enum Content<T> {
    Text(String),
    List(Vec<T>),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Content<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Only as bytes will serde_json accept a string with half of a surrogate pair in it.
        deserializer.deserialize_bytes(ContentVisitor(PhantomData))
    }
}

struct ContentVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ContentVisitor<T> {
    type Value = Content<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(mask::unmask_prose(&crate::text::decode(bytes))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::with_capacity(1);
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Content::List(items))
    }
}

/// The `type` of an object that may be cut off, if it comes before any nested object.
pub fn leading_type(json: &str) -> Option<&str> {
    let fields = json.trim_start().strip_prefix('{')?.split('{').next()?;
    let value = fields.split_once("\"type\":")?.1.trim_start().strip_prefix('"')?;
    Some(value.split_once('"')?.0)
}
