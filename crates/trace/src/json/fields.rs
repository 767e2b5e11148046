//! An object's members by name, for formats whose shape is only known once it is seen.

use serde::{Deserialize, Deserializer};

use super::{Entries, Lazy};

#[derive(Clone, Default)]
pub struct Fields<'a> {
    /// The object itself.
    pub whole: Lazy<'a>,
    members: Vec<(&'a str, Lazy<'a>)>,
}

impl<'a> Lazy<'a> {
    /// Empty for anything but an object.
    pub fn fields(self) -> Fields<'a> {
        Fields { whole: self, ..Fields::of(self.entries()) }
    }

    /// The objects of a list.
    pub fn objects(self) -> impl Iterator<Item = Fields<'a>> {
        self.list().into_iter().filter(|item| item.is_object()).map(Lazy::fields)
    }

    pub fn is_object(self) -> bool {
        self.raw().starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.raw().starts_with('[')
    }

    /// A string's value, or any other value's JSON.
    pub fn text_or_json(self) -> String {
        self.string().unwrap_or_else(|| self.json())
    }

    /// Whether both stand at the same place in the text.
    pub fn is_same(self, other: Self) -> bool {
        std::ptr::eq(self.raw(), other.raw())
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }
}

/// Leaves `whole` empty.
impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Entries::deserialize(deserializer).map(|entries| Self::of(entries.0))
    }
}

impl<'a> Fields<'a> {
    fn of(entries: Vec<(Lazy<'a>, Lazy<'a>)>) -> Self {
        let members = entries.into_iter().map(|(key, value)| (key.word(), value)).collect();
        Self { whole: Lazy::default(), members }
    }

    /// Of a repeated name, the last, as most writers' own parsers have it.
    pub fn get(&self, name: &str) -> Lazy<'a> {
        self.members
            .iter()
            .rfind(|(key, _)| *key == name)
            .map(|(_, value)| *value)
            .unwrap_or_default()
    }

    /// The first of these that is not null.
    pub fn any(&self, names: &[&str]) -> Lazy<'a> {
        names.iter().map(|name| self.get(name)).find(|value| value.is_present()).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.iter().any(|(key, _)| *key == name)
    }

    pub fn word(&self, name: &str) -> &'a str {
        self.get(name).word()
    }

    pub fn inner(&self, name: &str) -> Self {
        self.get(name).fields()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Lazy<'a>)> {
        self.members.iter().copied()
    }
}

/// Reads JSON that was held in a string. `None` if it is no object or list.
pub fn with_embedded<T>(json: &str, read: impl FnOnce(Lazy) -> T) -> Option<T> {
    let json = Some(json.trim()).filter(|json| json.starts_with(['{', '[']))?;
    let mut mask = super::Mask::default();
    let masked = mask.apply(json.as_bytes());
    serde_json::from_str(&masked).ok().map(read)
}
