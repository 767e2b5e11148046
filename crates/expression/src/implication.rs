//! Whether one condition implies another by its form alone. It may miss, and is never wrong.
//!
//! With false < failed < true, `&&` is the least and `||` the greatest, so the usual laws of order
//! hold for expressions that can fail too.

use crate::function::Function;
use crate::tree::{Loop, Node};
use crate::value::Value;

/// Nested alternatives can be paired in exponentially many ways.
const MAX_STEPS: usize = 100_000;

pub fn holds(narrow: &Node, wide: &Node) -> bool {
    Prover { steps: 0 }.implies(narrow, wide)
}

struct Prover {
    steps: usize,
}

impl Prover {
    fn implies(&mut self, narrow: &Node, wide: &Node) -> bool {
        self.steps += 1;
        match (narrow, wide) {
            _ if self.steps > MAX_STEPS => false,
            _ if narrow == wide => true,
            (Node::Literal(Value::Bool(false)), _) | (_, Node::Literal(Value::Bool(true))) => true,
            (Node::Or(parts), _) => parts.iter().all(|part| self.implies(part, wide)),
            (_, Node::And(parts)) => parts.iter().all(|part| self.implies(narrow, part)),
            (Node::And(parts), _) if parts.iter().any(|part| self.implies(part, wide)) => true,
            (_, Node::Or(parts)) => parts.iter().any(|part| self.implies(narrow, part)),
            (Node::Not(narrow), Node::Not(wide)) => self.implies(wide, narrow),
            (Node::Loop(Loop::Exists, narrow), Node::Loop(Loop::Exists, wide)) => {
                let ([list, narrow], [other_list, wide]) = (&**narrow, &**wide);
                list == other_list && self.implies(narrow, wide)
            }
            (Node::Matches(subject, narrow), Node::Matches(other, wide)) => {
                subject == other && narrow.is_among(wide)
            }
            _ => has_fewer_choices(narrow, wide) || has_tighter_bound(narrow, wide),
        }
    }
}

/// As `x == "a"` has than `x in ["a", "b"]`.
fn has_fewer_choices(narrow: &Node, wide: &Node) -> bool {
    fn choices(node: &Node) -> Option<(&Node, &[Value])> {
        let Node::Apply(function, operands) = node else { return None };
        match (function, operands.as_slice()) {
            (Function::Equal, [it, Node::Literal(value)] | [Node::Literal(value), it]) => {
                Some((it, std::slice::from_ref(value)))
            }
            (Function::In, [it, Node::Literal(Value::List(values))]) => Some((it, values)),
            _ => None,
        }
    }
    choices(narrow).zip(choices(wide)).is_some_and(|((subject, few), (other, many))| {
        subject == other && few.iter().all(|value| many.contains(value))
    })
}

/// As `x > 5` has than `x > 3`.
fn has_tighter_bound(narrow: &Node, wide: &Node) -> bool {
    use Function::{AtMost, Less};
    let (Node::Apply(strict @ (Less | AtMost), narrow), Node::Apply(loose @ (Less | AtMost), wide)) =
        (narrow, wide)
    else {
        return false;
    };
    let order = match (narrow.as_slice(), wide.as_slice()) {
        ([x, Node::Literal(low)], [y, Node::Literal(high)]) if x == y => low.order(high),
        ([Node::Literal(high), x], [Node::Literal(low), y]) if x == y => low.order(high),
        _ => None,
    };
    order.is_some_and(|order| {
        order.is_lt() || (order.is_eq() && (*strict, *loose) != (AtMost, Less))
    })
}
