//! The `severity` table.
//!
//! TOML reads an unquoted `claim.stale = "low"` as a table `claim` that holds `stale`, so a
//! family of rules may be a table of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};
use vouchsafe_core::finding::Severity;

use super::values::{RuleId, RuleName, Scalar, rule_ids};

#[derive(Default)]
pub struct Severities(pub BTreeMap<String, Severity>);

impl<'de> Deserialize<'de> for Severities {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut found = BTreeMap::new();
        deserializer.deserialize_map(Entry { id: None, found: &mut found })?;
        Ok(Self(found))
    }
}

/// The value under the keys that spell `id`: a severity, or a table of further keys.
struct Entry<'a> {
    id: Option<String>,
    found: &'a mut BTreeMap<String, Severity>,
}

impl<'de> DeserializeSeed<'de> for Entry<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Entry<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.id.is_some() { "a severity" } else { "a table of rule ids" })
    }

    fn visit_str<E: de::Error>(self, severity: &str) -> Result<(), E> {
        let Some(id) = &self.id else {
            return Err(E::invalid_type(de::Unexpected::Str(severity), &self));
        };
        let RuleId(rule) = RuleId::from_text(id).map_err(E::custom)?;
        match self.found.insert(rule, Severity::deserialize(severity.into_deserializer())?) {
            Some(_) => Err(E::custom(format!("duplicate key `{id}`"))),
            None => Ok(()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let id = self.id.as_ref().map(|family| format!("{family}.{key}")).unwrap_or(key);
            map.next_value_seed(Entry { id: Some(id), found: self.found })?;
        }
        Ok(())
    }
}

impl JsonSchema for Severities {
    fn schema_name() -> Cow<'static, str> {
        "Severities".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let closed =
            |keys| json!({"type": "object", "properties": keys, "additionalProperties": false});
        let severity = generator.subschema_for::<Severity>().to_value();
        let mut keys = Map::new();
        let mut families: BTreeMap<&str, Map<String, Value>> = BTreeMap::new();
        for id in rule_ids() {
            keys.insert(id.into(), severity.clone());
            if let Some((family, name)) = id.split_once('.') {
                families.entry(family).or_default().insert(name.into(), severity.clone());
            }
        }
        keys.extend(families.into_iter().map(|(family, names)| (family.into(), closed(names))));
        let own = |prefix: &str| json!({format!("^{prefix}{}$", RuleName::FORM): severity});
        let names =
            json!({"type": "object", "patternProperties": own(""), "additionalProperties": false});
        keys.insert("custom".into(), names);
        json_schema!({
            "type": "object",
            "properties": keys,
            "patternProperties": own("custom\\."),
            "additionalProperties": false,
        })
    }
}
