//! The names that an expression may use, and their types.

use std::fmt;

use crate::value::Value;

pub struct Vocabulary {
    pub variables: &'static [Field],
    /// The lists under `earlier` and `run`, each with the type of its items.
    pub histories: &'static [Field],
    pub matchers: &'static [Matcher],
}

#[derive(Clone, Copy)]
pub struct Field(pub &'static str, pub Type);

/// A kind of record.
pub struct Shape {
    /// With its article, for messages.
    pub name: &'static str,
    pub fields: &'static [Field],
}

/// A method that tests its receiver against patterns that are written out.
pub struct Matcher {
    pub name: &'static str,
    /// It applies to a record, through the first of these fields that it has, or else to a string.
    pub fields: &'static [&'static str],
    /// The plain patterns that a written one stands for, or what is wrong with it.
    pub prepare: fn(&str) -> Result<Vec<String>, String>,
    /// The most steps that a short pattern can take on this string.
    pub effort: fn(&str) -> usize,
    pub test: fn(&str, &Value) -> bool,
}

#[derive(Clone, Copy)]
pub struct Type {
    pub(crate) base: Base,
    /// How many lists are around `base`.
    pub(crate) depth: u8,
}

#[derive(Clone, Copy)]
pub enum Base {
    /// Only known when the expression runs.
    Any,
    Bool,
    Number,
    Text,
    /// A string that is one of these.
    Choice(fn() -> Vec<&'static str>),
    Map,
    Record(&'static Shape),
}

impl Type {
    pub const ANY: Self = Self::of(Base::Any);
    pub const BOOL: Self = Self::of(Base::Bool);
    pub const NUMBER: Self = Self::of(Base::Number);
    pub const TEXT: Self = Self::of(Base::Text);
    pub const MAP: Self = Self::of(Base::Map);

    pub const fn of(base: Base) -> Self {
        Self { base, depth: 0 }
    }

    pub const fn list(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }

    pub(crate) fn is_any(self) -> bool {
        matches!(self, Self { base: Base::Any, depth: 0 })
    }

    /// What a loop over it is given.
    pub(crate) fn item(self) -> Option<Self> {
        match (self.base, self.depth.checked_sub(1)) {
            (_, Some(depth)) => Some(Self { depth, ..self }),
            (Base::Any, None) => Some(self),
            (Base::Map, None) => Some(Self::TEXT),
            _ => None,
        }
    }

    pub(crate) fn shape(self) -> Option<&'static Shape> {
        if let Self { base: Base::Record(shape), depth: 0 } = self { Some(shape) } else { None }
    }

    /// Whether a value could be of both types.
    pub(crate) fn fits(self, other: Self) -> bool {
        match (self.base, other.base) {
            (Base::Any, _) if self.depth <= other.depth => true,
            (_, Base::Any) => other.depth <= self.depth,
            _ if self.depth != other.depth => false,
            (Base::Text | Base::Choice(_), Base::Text | Base::Choice(_)) => true,
            (Base::Record(a), Base::Record(b)) => std::ptr::eq(a, b),
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        }
    }

    /// The type of a value that is of one or the other.
    pub(crate) fn or(self, other: Self) -> Self {
        match (self.base, other.base) {
            (Base::Any, _) | (_, Base::Any) => Self::ANY,
            _ if !self.fits(other) => Self::ANY,
            (Base::Choice(_), _) => Self { base: Base::Text, ..self },
            _ => self,
        }
    }
}

impl Shape {
    pub(crate) fn field(&self, name: &str) -> Option<(usize, Field)> {
        named(self.fields, name)
    }
}

pub fn named(fields: &[Field], name: &str) -> Option<(usize, Field)> {
    fields.iter().copied().enumerate().find(|(_, field)| field.0 == name)
}

pub fn names(fields: &'static [Field]) -> impl Iterator<Item = &'static str> {
    fields.iter().map(|field| field.0)
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.base {
            Base::Text | Base::Choice(_) if self.depth == 1 => "a list of strings",
            _ if self.depth > 0 => "a list",
            Base::Any => "a value",
            Base::Bool => "a boolean",
            Base::Number => "a number",
            Base::Text | Base::Choice(_) => "a string",
            Base::Map => "a map",
            Base::Record(shape) => shape.name,
        })
    }
}
