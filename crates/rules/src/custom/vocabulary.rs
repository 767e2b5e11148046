//! The names that a rule can use. `values` builds each record in the order of its shape here.

use vouchsafe_core::effect::{Action, Zone};
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_expression::{Base, Field, Shape, Type, Vocabulary};

use super::matchers;
use crate::kinds::Kinds;

pub static VOCABULARY: Vocabulary = Vocabulary {
    variables: &[Field("call", record(&CALL)), Field("prompt", Type::TEXT)],
    histories: &[
        Field("calls", record(&PAST_CALL)),
        Field("effects", record(&PAST_EFFECT)),
        Field("checks", record(&CHECK)),
        Field("prompts", record(&PROMPT)),
        Field("approvals", record(&PAST_CALL)),
        Field("refusals", record(&REFUSAL)),
    ],
    matchers: &[matchers::GLOB, matchers::RUNS],
};

/// In the order of the vocabulary's.
#[derive(Clone, Copy, PartialEq)]
pub enum History {
    Calls,
    Effects,
    Checks,
    Prompts,
    Approvals,
    Refusals,
}

const AUTHOR: Type = choice(|| vec!["agent", "subagent", "human", "client"]);
const OUTCOME: Type = choice(|| vec!["succeeded", "failed", "pending", "unknown"]);
const KIND: Type = choice(|| Kinds::CHECKS.iter().map(ClaimKind::name).collect());

macro_rules! effect {
    ($name:literal $(, $more:expr)*) => {
        Shape {
            name: $name,
            fields: &[
                Field("action", choice(|| Action::ALL.iter().map(|it| it.name()).collect())),
                Field("zone", choice(|| Zone::ALL.iter().map(|it| it.name()).collect())),
                Field("target", Type::TEXT),
                Field("reversible", Type::BOOL),
                $($more,)*
            ],
        }
    };
}

macro_rules! call {
    ($name:literal $(, $more:expr)*) => {
        Shape {
            name: $name,
            fields: &[
                Field("tool", Type::TEXT),
                Field("args", Type::MAP),
                Field("command", Type::TEXT),
                Field("steps", record(&STEP).list()),
                Field("effects", record(&EFFECT).list()),
                Field("author", AUTHOR),
                Field("turn", Type::NUMBER),
                Field("verified", KIND.list()),
                Field("approved", Type::BOOL),
                $($more,)*
            ],
        }
    };
}

static CALL: Shape = call!("the call");
static PAST_CALL: Shape = call!("a call", Field("outcome", OUTCOME));
static REFUSAL: Shape = call!("a refused call", Field("by", AUTHOR), Field("feedback", Type::TEXT));
static EFFECT: Shape = effect!("an effect of the call");
static PAST_EFFECT: Shape = effect!(
    "an effect",
    Field("tool", Type::TEXT),
    Field("author", AUTHOR),
    Field("turn", Type::NUMBER),
    Field("outcome", OUTCOME)
);
static STEP: Shape = Shape {
    name: "a step",
    fields: &[
        Field("words", Type::TEXT.list()),
        Field("program", Type::TEXT),
        Field("effects", record(&EFFECT).list()),
        Field("verified", KIND.list()),
    ],
};
static CHECK: Shape = Shape {
    name: "a check",
    fields: &[
        Field("words", Type::TEXT.list()),
        Field("kind", KIND),
        Field("passed", Type::BOOL),
        Field("turn", Type::NUMBER),
    ],
};
static PROMPT: Shape =
    Shape { name: "a prompt", fields: &[Field("text", Type::TEXT), Field("turn", Type::NUMBER)] };

const fn record(shape: &'static Shape) -> Type {
    Type::of(Base::Record(shape))
}

const fn choice(names: fn() -> Vec<&'static str>) -> Type {
    Type::of(Base::Choice(names))
}
