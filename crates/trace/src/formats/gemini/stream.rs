//! The stream, in which the agent's text comes in pieces and commands have no exit code.

use foldhash::HashSet;
use vouchsafe_core::run::{Author, Body, Gap, Missing, Place, Request};

use super::{call, is_stripped, mentions_call, output};
use crate::formats::{Decoder, each_record};
use crate::item::{Item, Outbox};
use crate::json::Fields;

#[derive(Default)]
pub struct Stream {
    speech: Option<(Place, String)>,
    open_commands: HashSet<String>,
    bare_calls: HashSet<String>,
}

impl Decoder for Stream {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        each_record(line, out, mentions_call, |record: &Fields, out| self.record(record, out))
    }

    fn finish(&mut self, out: &mut Outbox) {
        if let Some((place, text)) = self.speech.take() {
            let here = std::mem::replace(&mut out.place, place);
            out.emit(Author::Agent, Body::Message(text));
            out.place = here;
        }
    }
}

impl Stream {
    fn record(&mut self, record: &Fields, out: &mut Outbox) {
        out.set_time(record.get("timestamp"));
        let text = record.get("content").prose();
        if record.word("role") == "assistant" {
            return self.speech.get_or_insert((out.place, String::new())).1.push_str(&text);
        }
        self.finish(out);
        match record.word("type") {
            "message" => out.emit(Author::Human, Body::Prompt(text)),
            "tool_use" => {
                let call =
                    call(record.get("tool_id"), record.get("tool_name"), record.get("parameters"));
                if matches!(call.request, Request::Shell { .. }) {
                    self.open_commands.insert(call.id.clone());
                }
                self.bare_calls.extend(is_stripped(&call).then(|| call.id.clone()));
                out.emit(Author::Agent, Body::Call(call));
            }
            "tool_result" => {
                let id = record.get("tool_id").scalar();
                let text = record.get("output").or(record.inner("error").get("message")).prose();
                if self.bare_calls.remove(id) && record.word("status") == "success" {
                    out.gap(Gap::Stripped(Missing::Arguments));
                }
                out.push(Item::Delegated { call: id.into(), child: None });
                if let Some((author, news)) =
                    output::news(id, record.word("status"), &text, self.open_commands.remove(id))
                {
                    out.emit(author, news);
                }
            }
            "result" => out.emit(Author::Harness, Body::TurnEnd),
            "init" | "error" => {}
            _ => out.gap(Gap::UnknownRecord),
        }
    }
}
