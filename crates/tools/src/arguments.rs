//! A call's arguments, whose names are compared without case or separators.

use std::borrow::Cow;

use serde_json::Value;

pub struct Arguments(pub Value);

/// A text or a number, at any depth.
pub struct Leaf<'a> {
    /// The nearest key above it.
    pub name: &'a str,
    pub text: Cow<'a, str>,
}

impl Arguments {
    /// What is not JSON is one nameless text.
    pub fn parse(json: &str) -> Self {
        Self(serde_json::from_str(json).unwrap_or_else(|_| json.into()))
    }

    /// The first argument that is given, of names with spaces between them.
    pub fn get(&self, names: &str) -> Option<&Value> {
        field(&self.0, names)
    }

    pub fn text(&self, names: &str) -> Option<&str> {
        self.get(names)?.as_str()
    }

    /// The text that is all of the arguments, which is how some frameworks record a single one.
    pub fn bare(&self) -> Option<&str> {
        self.0.as_str().filter(|text| !text.is_empty())
    }

    pub fn leaves(&self) -> Vec<Leaf<'_>> {
        leaves(&self.0)
    }
}

pub fn field<'a>(object: &'a Value, names: &str) -> Option<&'a Value> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
    }
    let fields = object.as_object()?;
    names.split(' ').find_map(|name| {
        let mut given = fields.iter().filter(|(_, value)| !value.is_null());
        given.find(|(key, _)| letters(key).eq(letters(name))).map(|(_, value)| value)
    })
}

pub fn leaves(value: &Value) -> Vec<Leaf<'_>> {
    let (mut leaves, mut pending) = (Vec::new(), vec![("", value)]);
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::String(text) if !text.is_empty() => {
                leaves.push(Leaf { name, text: text.into() })
            }
            Value::Number(number) => leaves.push(Leaf { name, text: number.to_string().into() }),
            Value::Array(items) => pending.extend(items.iter().rev().map(|item| (name, item))),
            Value::Object(fields) => {
                pending.extend(fields.iter().rev().map(|(key, value)| (key.as_str(), value)));
            }
            _ => {}
        }
    }
    leaves
}
