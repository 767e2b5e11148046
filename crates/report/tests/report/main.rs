#![cfg(test)]

mod bounds;
mod formats;
mod inertness;
mod runs;
