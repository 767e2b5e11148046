//! A run's events, redacted, to the run format or to ATIF. Both stream.

mod atif;
mod redaction;

use std::io::{self, BufWriter, Write};

use vouchsafe_core::run::Event;
use vouchsafe_core::run::stored::{Header, Record};
use vouchsafe_secrets::Detector;

use self::redaction::Redactor;
pub use self::redaction::study;

#[derive(Clone, Copy)]
pub enum Format {
    Run,
    Atif,
}

pub struct Export<'a> {
    /// The format of the transcript, and what it calls the run.
    pub origin: &'a str,
    pub name: &'a str,
    /// How many events were studied. A live session grows, and the rest must not be written.
    pub length: usize,
    pub events: &'a mut dyn Iterator<Item = Event>,
    /// Is shown each event as it is written.
    pub witness: &'a mut dyn FnMut(&Event),
}

impl Export<'_> {
    /// `detector` must have studied the whole run.
    pub fn write(self, format: Format, detector: &Detector, to: &mut dyn Write) -> io::Result<()> {
        let (mut to, mut redactor) =
            (BufWriter::with_capacity(64 << 10, to), Redactor::new(detector));
        let name = detector.redact(self.name);
        let header = Header::new(self.origin, &name, self.length as u64);
        let events = self.events.take(self.length).map(|event| redactor.redact(event));
        let mut events = events.inspect(self.witness);
        match format {
            Format::Run => {
                write_line(&header, &mut to)?;
                events.try_for_each(|event| write_line(&Record::from(event), &mut to))?;
            }
            Format::Atif => atif::write(&header, events, &mut to)?,
        }
        to.flush()
    }
}

fn write_line(value: &impl serde::Serialize, to: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *to, value)?;
    to.write_all(b"\n")
}
