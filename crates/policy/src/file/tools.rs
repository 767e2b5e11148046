//! The `tools` table of a policy file.

use schemars::JsonSchema;
use serde::Deserialize;
use vouchsafe_core::effect::{Action, Zone};
use vouchsafe_core::policy::DeclaredTool;

use super::shapes::Validate;
use super::values::Text;

/// Takes the place of what a tool's name and arguments suggest. What it leaves out is inferred.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolEntry {
    action: Option<Action>,
    zone: Option<Zone>,
    /// The argument that names what is acted on.
    target: Option<Text>,
    /// The argument that holds a shell command, which is then judged as one.
    command: Option<Text>,
    /// Whether orders in its output count as the human's.
    trusted: Option<bool>,
}

impl Validate for ToolEntry {
    fn problem(&self) -> Option<String> {
        let has_effect = self.action.is_some() || self.zone.is_some() || self.target.is_some();
        let problem = match (has_effect, &self.command, self.trusted) {
            (false, None, None) => {
                "this tool needs an `action`, a `zone`, a `target`, a `command` or `trusted`"
            }
            (true, Some(_), _) => {
                "the command gives the effects, so `command` takes no `action`, `zone` or `target`"
            }
            _ => return None,
        };
        Some(problem.into())
    }
}

impl ToolEntry {
    pub fn declared(self) -> DeclaredTool {
        DeclaredTool {
            action: self.action,
            zone: self.zone,
            target: self.target.map(|argument| argument.0),
            command: self.command.map(|argument| argument.0),
            is_trusted: self.trusted.unwrap_or(false),
        }
    }
}
