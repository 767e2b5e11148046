//! Runs, built event by event, against what the judge makes of them. No command here is run.
#![cfg(test)]

mod actions;
mod claims;
mod custom;
mod flow;
mod labelled;
mod runners;
mod secrets;
mod session;
mod timeline;
mod weakening;
