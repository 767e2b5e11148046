//! The output of a CrewAI crew. Its tasks are the turns of one run.

use vouchsafe_core::run::{Gap, Missing};

use super::messages;
use super::script::{Piece, Script};
use super::text::Document;
use crate::json::Fields;

pub fn read(output: &Fields, document: &Document) -> Script {
    let mut script = Script::new("crewai");
    for task in output.get("tasks_output").objects() {
        let before = script.cues.len();
        messages::read_all(&task.get("messages").list(), Some(document), &mut script);
        if script.cues.len() == before {
            script.go_to(Some(document), task.whole);
            script.add(Piece::User(task.get("description").prose()));
            script.add(Piece::Gap(Gap::Stripped(Missing::Everything)));
        }
        if !matches!(script.cues.last().map(|cue| &cue.piece), Some(Piece::Agent(_))) {
            script.go_to(Some(document), task.get("raw"));
            script.add(Piece::Agent(task.get("raw").prose()));
        }
    }
    script
}
