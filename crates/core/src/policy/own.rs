//! The rules that a policy's author writes.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

use crate::finding::{OwnDefinition, Severity};
use crate::gate::Gate;
use crate::run::Event;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OwnRule {
    #[serde(flatten, serialize_with = "shared")]
    pub definition: Arc<OwnDefinition>,
    pub when: Condition,
    /// They change no finding, so they are no part of the policy's digest.
    #[serde(skip)]
    pub examples: Vec<Example>,
}

/// CEL that is true of a call which breaks the rule. Its copies share one compiled form.
#[derive(Clone, Debug)]
pub struct Condition(Arc<(String, OnceLock<Box<dyn Any + Send + Sync>>)>);

/// A short run, whose last call the rule must match or must not.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub must_match: bool,
    /// How messages name it.
    pub label: String,
    pub events: Vec<Event>,
}

impl OwnRule {
    pub const PREFIX: &str = "custom.";

    pub fn severity_under(&self, gate: &Gate) -> Severity {
        gate.severity.get(&self.definition.id).copied().unwrap_or(self.definition.severity)
    }
}

impl Condition {
    pub fn new(source: &str) -> Self {
        Self(Arc::new((source.into(), OnceLock::new())))
    }

    pub fn source(&self) -> &str {
        &self.0.0
    }

    /// What `compile` made of it the first time. The language belongs to a crate above this one.
    pub fn compiled<T: Any + Send + Sync>(&self, compile: impl FnOnce(&str) -> T) -> Option<&T> {
        self.0.1.get_or_init(|| Box::new(compile(self.source()))).downcast_ref()
    }
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Serialize for Condition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.source())
    }
}

fn shared<S: Serializer>(it: &Arc<OwnDefinition>, serializer: S) -> Result<S::Ok, S::Error> {
    it.as_ref().serialize(serializer)
}
