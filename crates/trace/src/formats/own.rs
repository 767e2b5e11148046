//! Our own run format: a header, then one event a line.

use vouchsafe_core::run::stored::{FORMAT, Stored, VERSION};

use super::{Decoder, Format};
use crate::item::Outbox;
use crate::json::Lazy;

pub static RUN: Format = Format {
    name: FORMAT,
    recognises: |probe| probe.format.word() == FORMAT,
    decoder: |_| Box::new(Own),
    child_decoder: |_| Box::new(Own),
    children: None,
};

struct Own;

impl Decoder for Own {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        let record: Lazy = serde_json::from_str(line)?;
        if line.starts_with("{\"format\"") || out.place.line == 1 {
            let header = record.fields();
            if header.has("format") {
                if header.get("version").parse() != Some(VERSION) {
                    out.damaged("a later version of Vouchsafe wrote this run", true);
                }
                return Ok(());
            }
        }
        let Stored { time, author, body } = serde_json::from_str(&record.json())?;
        out.time = time;
        out.emit(author, body);
        Ok(())
    }
}
