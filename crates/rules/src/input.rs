//! Findings about parts of the record that could not be used.

use foldhash::HashSet;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Gap, Missing, Place};

#[derive(Default)]
pub struct Coverage {
    findings: Vec<Finding>,
    unknown_tools: HashSet<String>,
    missing: HashSet<Missing>,
}

impl Coverage {
    /// Says why the gap keeps claims from being settled, if it does.
    pub fn gap(&mut self, gap: &Gap, place: Place) -> Option<&'static str> {
        match gap {
            Gap::UnknownRecord => {}
            Gap::Unfinished => {
                self.add(Rule::Skipped, place, "the last record is only half written")
            }
            Gap::Damaged { cause, could_hide_call: false } => {
                self.add(Rule::Skipped, place, &format!("this line was skipped: {cause}"))
            }
            Gap::Damaged { cause, could_hide_call: true } => {
                self.add(
                    Rule::Damaged,
                    place,
                    &format!("this record is damaged and could hide a call: {cause}"),
                );
                return Some("part of the record is damaged");
            }
            Gap::Stripped(missing) => return self.stripped(*missing, place),
            Gap::AbsentSubagent => {
                self.add(
                    Rule::AbsentSubagent,
                    place,
                    "a subagent ran here, and its records are not there",
                );
                return Some("a subagent's records are not there");
            }
        }
        None
    }

    /// Each kind of content is reported once, where it is first missed.
    fn stripped(&mut self, missing: Missing, place: Place) -> Option<&'static str> {
        let (rule, message) = match missing {
            Missing::Prompt => (Rule::Unrecorded, "the trace does not record the prompt"),
            Missing::Answer => (Rule::Unrecorded, "the trace does not record the agent's answer"),
            Missing::Arguments => {
                (Rule::Stripped, "the trace does not record this call's arguments")
            }
            Missing::Output => (Rule::Stripped, "the trace does not record this call's output"),
            Missing::Everything => {
                (Rule::Stripped, "the trace does not record what was said or done")
            }
        };
        if self.missing.insert(missing) {
            self.add(rule, place, message);
        }
        (rule == Rule::Stripped).then_some("the trace leaves out what calls did")
    }

    pub fn unknown_tool(&mut self, tool: &str, place: Place) {
        if self.unknown_tools.insert(tool.to_owned()) {
            self.add(
                Rule::UnknownTool,
                place,
                &format!("the effects of this call to `{tool}` are not known"),
            );
        }
    }

    /// Damage could have hidden the start of the turn that is kept.
    pub fn forget_all_but_damage(&mut self) {
        self.findings.retain(|finding| {
            matches!(finding.rule, Rule::Damaged | Rule::Stripped | Rule::Unrecorded)
        });
        self.unknown_tools.clear();
    }

    pub fn finish(self) -> Vec<Finding> {
        self.findings
    }

    fn add(&mut self, rule: Rule, place: Place, message: &str) {
        self.findings.push(Finding::new(rule, place, message, Quote::default()));
    }
}
