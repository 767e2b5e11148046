#![cfg(test)]

mod hostile;
mod mistakes;
mod oracle;
mod semantics;

use vouchsafe_expression::{Base, Fault, Field, Memory, Program, Shape, Type, Value, Vocabulary};

static EVENT: Shape = Shape {
    name: "an event",
    fields: &[
        Field("n", Type::NUMBER),
        Field("s", Type::TEXT),
        Field("colour", Type::of(Base::Choice(|| vec!["red", "green"]))),
        Field("args", Type::MAP),
    ],
};

static VOCABULARY: Vocabulary = Vocabulary {
    variables: &[Field("now", Type::of(Base::Record(&EVENT)))],
    histories: &[Field("events", Type::of(Base::Record(&EVENT)))],
    matchers: &[],
};

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

fn event(n: i64, s: &str, arguments: &str) -> Value {
    Value::record([Value::Int(n), s.into(), "red".into(), Value::json(arguments.into())])
}

#[track_caller]
fn compile(source: &str) -> Program {
    Program::compile(source, &VOCABULARY).unwrap_or_else(|it| panic!("{source}: {it:?}"))
}

fn answer(program: &Program, now: &Value, memory: &mut Memory) -> Result<bool, Fault> {
    program.evaluate(std::slice::from_ref(now), 0, memory).map(|found| found.is_some())
}

#[track_caller]
fn on(arguments: &str, source: &str) -> Result<bool, Fault> {
    let program = compile(source);
    answer(&program, &event(1, "a", arguments), &mut Memory::new(&program, 100))
}
