//! What operators and functions do. Of null, a test is false, a list is empty, and the rest is null.

use std::cmp::Ordering;

use super::{Function, emails};
use crate::fuel::{Fault, Fuel};
use crate::value::Value::{self, Double, Int, List, Map, Null, Text};

impl Function {
    pub fn apply(self, operands: &[Value], fuel: &mut Fuel) -> Result<Value, Fault> {
        match (self, operands) {
            (Self::Equal, [a, b]) => a.equals(b, fuel).map(Value::from),
            (Self::In, [item, List(items)]) => {
                let mut answers = items.iter().map(|other| item.equals(other, fuel));
                answers.find(|answer| *answer != Ok(false)).unwrap_or(Ok(false)).map(Value::from)
            }
            (Self::Add, [List(a), List(b)]) => {
                fuel.spend(a.len() + b.len())?;
                Ok(a.iter().chain(b.iter()).cloned().collect())
            }
            (Self::Sum, [List(items)]) => {
                fuel.spend(items.len())?;
                let mut present = items.iter().filter(|item| **item != Null);
                present.try_fold(Int(0), |sum, item| Self::Add.on_numbers(&sum, item))
            }
            (Self::Join, [List(items), separator @ ..]) => join(items, separator.first(), fuel),
            (Self::Strings | Self::Emails, [value]) => self.gather(value, fuel),
            _ => {
                fuel.spend_on_text(operands.iter().map(Value::text_bytes).sum())?;
                self.on_flat(operands, fuel)
            }
        }
    }

    /// Takes no longer than reading the operands that are strings.
    fn on_flat(self, operands: &[Value], fuel: &mut Fuel) -> Result<Value, Fault> {
        let count = |length: usize| Value::from(length as u64);
        Ok(match (self, operands) {
            (Self::Index, [List(items), index]) if index.as_double().is_some() => {
                let index = index.as_whole().and_then(|index| usize::try_from(index).ok());
                index.and_then(|index| items.get(index)).cloned().unwrap_or_default()
            }
            (Self::Index, [map @ Map(_), Text(key)]) => map.get(key).cloned().unwrap_or_default(),
            (Self::In, [Text(key), map @ Map(_)]) => map.get(key).is_some().into(),
            (Self::In, [_, Map(_)]) => false.into(),
            (Self::Size, [Text(text)]) => count(text.chars().count()),
            (Self::Size, [List(items)]) => count(items.len()),
            (Self::Size, [Map(entries)]) => count(entries.len()),
            (Self::Contains, [Text(text), Text(part)]) => text.contains(&**part).into(),
            (Self::StartsWith, [Text(text), Text(part)]) => text.starts_with(&**part).into(),
            (Self::EndsWith, [Text(text), Text(part)]) => text.ends_with(&**part).into(),
            (Self::LowerAscii, [Text(text)]) => Text(text.to_ascii_lowercase().into()),
            (Self::UpperAscii, [Text(text)]) => Text(text.to_ascii_uppercase().into()),
            (Self::Trim, [Text(text)]) => text.trim().into(),
            (Self::Split, [Text(text), Text(separator)]) => {
                let parts = || {
                    text.split(&**separator).filter(|it| !it.is_empty() || !separator.is_empty())
                };
                fuel.spend(parts().count())?;
                parts().collect()
            }
            (Self::Add, [Text(a), Text(b)]) => Text([&**a, b].concat().into()),
            (Self::Size | Self::Sum, [Null]) => Int(0),
            _ if operands.contains(&Null) => match self {
                Self::Less | Self::AtMost | Self::In => false.into(),
                Self::Contains | Self::StartsWith | Self::EndsWith => false.into(),
                _ => Null,
            },
            (Self::Less | Self::AtMost, [a, b]) => match a.order(b) {
                Some(Ordering::Equal) => (self == Self::AtMost).into(),
                Some(order) => order.is_lt().into(),
                None => return Err(self.misapplied(operands)),
            },
            (Self::Int | Self::Double | Self::String, [value]) => {
                self.convert(value).ok_or_else(|| {
                    Fault::new(format!("`{}` cannot convert {}", self.name(), value.kind()))
                })?
            }
            (_, [a, b]) => return self.on_numbers(a, b),
            _ => return Err(self.misapplied(operands)),
        })
    }

    pub fn on_numbers(self, a: &Value, b: &Value) -> Result<Value, Fault> {
        let misapplied = || self.misapplied(&[a.clone(), b.clone()]);
        let (x, y) = a.as_double().zip(b.as_double()).ok_or_else(misapplied)?;
        let (m, n) = (a.as_whole().unwrap_or(0), b.as_whole().unwrap_or(0));
        let (whole, double) = match self {
            Self::Add => (m.checked_add(n), x + y),
            Self::Subtract => (m.checked_sub(n), x - y),
            Self::Multiply => (m.checked_mul(n), x * y),
            Self::Divide => (m.checked_div(n), x / y),
            Self::Remainder => (m.checked_rem(n), x % y),
            _ => return Err(misapplied()),
        };
        // What is not finite would compare as false, and pass in silence.
        let result = match (a, b) {
            (Int(_), Int(_)) => whole.map(Int),
            _ => double.is_finite().then_some(Double(double)),
        };
        result.ok_or_else(|| Fault::new(format!("`{}` overflows or divides by zero", self.name())))
    }

    fn convert(self, value: &Value) -> Option<Value> {
        Some(match (self, value) {
            (Self::Int, Text(text)) => Int(text.parse().ok()?),
            (Self::Int, Double(number)) => Int(Double(number.trunc()).as_whole()?),
            (Self::Double, Text(text)) => {
                Double(text.parse().ok().filter(|it| f64::is_finite(*it))?)
            }
            (Self::Double, _) => Double(value.as_double()?),
            (Self::Int, Int(_)) | (Self::String, Text(_)) => value.clone(),
            (Self::String, Int(number)) => Text(number.to_string().into()),
            (Self::String, Double(number)) => Text(number.to_string().into()),
            (Self::String, Value::Bool(truth)) => Text(truth.to_string().into()),
            _ => return None,
        })
    }

    fn gather(self, value: &Value, fuel: &mut Fuel) -> Result<Value, Fault> {
        let mut found = Vec::new();
        value.walk("", fuel, &mut |_, part| match (self, part) {
            (Self::Emails, Text(text)) => found.extend(emails::within(text)),
            (_, Text(_)) => found.push(part.clone()),
            _ => {}
        })?;
        fuel.spend(found.len())?;
        Ok(List(found.into()))
    }

    fn misapplied(self, operands: &[Value]) -> Fault {
        let kinds: Vec<_> = operands.iter().map(Value::kind).collect();
        Fault::new(format!("`{}` does not apply to {}", self.name(), kinds.join(" and ")))
    }
}

fn join(items: &[Value], separator: Option<&Value>, fuel: &mut Fuel) -> Result<Value, Fault> {
    let misapplied = || Fault::new("`join` applies only to strings");
    if separator == Some(&Null) {
        return Ok(Null);
    }
    let separator = separator.map_or(Some(""), Value::as_text).ok_or_else(misapplied)?;
    let mut parts = Vec::new();
    for item in items {
        fuel.spend_on_text(item.text_bytes() + separator.len())?;
        if *item != Null {
            parts.push(item.as_text().ok_or_else(misapplied)?);
        }
    }
    Ok(Text(parts.join(separator).into()))
}
