//! A checked expression. Names are gone, so two spellings of one thing are equal.

use std::sync::Arc;

use crate::function::Function;
use crate::pattern::Patterns;
use crate::query::Query;
use crate::value::Value;

#[derive(Clone, PartialEq)]
pub enum Node {
    Literal(Value),
    Variable(usize),
    /// The item of a loop, counted from the outermost.
    Local(usize),
    Field(Box<Node>, usize),
    List(Vec<Node>),
    Map(Vec<(Arc<str>, Node)>),
    Not(Box<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
    If(Box<[Node; 3]>),
    Apply(Function, Vec<Node>),
    Matches(Box<Node>, Patterns),
    /// The list, and the body.
    Loop(Loop, Box<[Node; 2]>),
    /// Looks up the items of a history whose keys are equal to these.
    Recall(Total, Arc<Query>, Vec<Node>),
    /// Its operand's type is only known when it runs, so it may be the wrong one.
    Unchecked(Box<Node>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loop {
    Exists,
    Filter,
    Map,
}

/// What is asked of the items that a query keeps.
#[derive(Clone, Copy, PartialEq)]
pub enum Total {
    Exists,
    Count,
    Sum,
    Latest,
}

impl Node {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) if matches!(*inner, Self::Not(_) | Self::And(_) | Self::Or(_)) => {
                *inner
            }
            Self::Not(inner) if matches!(*inner, Self::Apply(Function::Equal, _)) => *inner,
            other => Self::Not(other.into()),
        }
    }

    /// The conditions that must all hold for it to hold.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::And(parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            Self::Not(inner) => match *inner {
                Self::Or(parts) => {
                    parts.into_iter().flat_map(|it| it.negated().conjuncts()).collect()
                }
                other => vec![Self::Not(other.into())],
            },
            other => vec![other],
        }
    }

    /// Whether `test` holds for this node or for one inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let among = |nodes: &[Self]| nodes.iter().any(|node| node.any(test));
        test(self)
            || match self {
                Self::Literal(_) | Self::Variable(_) | Self::Local(_) => false,
                Self::Field(inner, _)
                | Self::Not(inner)
                | Self::Matches(inner, _)
                | Self::Unchecked(inner) => inner.any(test),
                Self::List(nodes)
                | Self::And(nodes)
                | Self::Or(nodes)
                | Self::Apply(_, nodes)
                | Self::Recall(_, _, nodes) => among(nodes),
                Self::Map(entries) => entries.iter().any(|(_, node)| node.any(test)),
                Self::If(nodes) => among(&**nodes),
                Self::Loop(_, nodes) => among(&**nodes),
            }
    }

    pub fn can_fail(&self) -> bool {
        self.any(&|node| match node {
            Self::Unchecked(_) | Self::Recall(..) => true,
            Self::Apply(function, _) => function.can_fail(),
            _ => false,
        })
    }
}
