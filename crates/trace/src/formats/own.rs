//! Our own run format: a header, then one event a line.

use serde_json::Value;
use vouchsafe_core::run::stored::{FORMAT, Header, Record};

use super::{Decoder, Format};
use crate::item::Outbox;
use crate::json::Lazy;

pub static RUN: Format = Format {
    name: FORMAT,
    recognises: |probe| probe.format.word() == FORMAT,
    decoder: |_| Box::<Own>::default(),
    child_decoder: |_| Box::<Own>::default(),
    children: None,
};

#[derive(Default)]
struct Own {
    /// How many events the header promises, once it has been read.
    promised: Option<u64>,
    found: u64,
    /// What follows could mean something else than it seems to.
    is_refused: bool,
}

impl Decoder for Own {
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()> {
        if self.is_refused {
            return Ok(());
        }
        let value: Value = serde_json::from_str(&serde_json::from_str::<Lazy>(line)?.json())?;
        if value.get("event").is_some() || value.get("format").is_none() {
            self.found += 1;
            let record: Record = serde_json::from_value(value)?;
            out.time = record.time;
            let (author, body) = record.into_deed();
            out.emit(author, body);
            return Ok(());
        }
        match Header::promise(&value) {
            Ok(_) if self.promised.is_some() => out.damaged("another run starts here", true),
            Ok(events) => self.promised = Some(events),
            Err(cause) => {
                self.is_refused = true;
                out.damaged(cause, true);
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Outbox) {
        if let Some(cause) = self.promised.and_then(|events| Header::shortfall(events, self.found))
        {
            out.damaged(cause, true);
        }
    }
}
