//! Questions about history, in a form that can be answered without keeping it.
//!
//! A loop over a history is taken apart. What concerns only the earlier item is worked out once,
//! when that item arrives. Each `==` between the item and the present becomes a key to look up.

use crate::Mistake;
use crate::function::Function;
use crate::tree::Node;
use crate::value::Value;

#[derive(Clone, PartialEq)]
pub struct Query {
    pub history: usize,
    /// Whether the items of the current entry count, as under `run` and not under `earlier`.
    pub includes_current: bool,
    /// How many loops are around it, which is also the number of its item.
    pub level: usize,
    pub stages: Vec<Stage>,
    pub is_summed: bool,
}

#[derive(Clone, PartialEq)]
pub enum Stage {
    Keep(Node),
    Key(Node),
    Map(Node),
}

/// A query that is still being added to, with what its keys are to equal.
pub struct Plan {
    pub query: Query,
    pub probes: Vec<Node>,
}

impl Plan {
    pub fn new(history: usize, includes_current: bool, level: usize) -> Self {
        let query = Query { history, includes_current, level, stages: vec![], is_summed: false };
        Self { query, probes: Vec::new() }
    }

    pub fn filter(mut self, condition: Node) -> Result<Self, Mistake> {
        let (own, others): (Vec<_>, Vec<_>) =
            condition.conjuncts().into_iter().partition(|part| !self.needs_present(part));
        self.query.stages.push(Stage::Keep(Node::And(own)));
        for part in others {
            let (key, probe) = match &part {
                _ if !self.needs_item(&part) => {
                    (Node::Literal(Value::Bool(true)), Node::And(vec![part]))
                }
                Node::Apply(Function::Equal, sides) => self.key_and_probe(sides)?,
                _ => return Err(too_slow()),
            };
            self = self.keyed(key, probe);
        }
        Ok(self)
    }

    pub fn map(mut self, transform: Node) -> Result<Self, Mistake> {
        if self.needs_present(&transform) {
            return Err(too_slow());
        }
        self.query.stages.push(Stage::Map(transform));
        Ok(self)
    }

    pub fn keyed(mut self, key: Node, probe: Node) -> Self {
        self.query.stages.push(Stage::Key(key));
        self.probes.push(probe);
        self
    }

    fn key_and_probe(&self, sides: &[Node]) -> Result<(Node, Node), Mistake> {
        let key = sides.iter().find(|side| !self.needs_present(side));
        let probe = sides.iter().find(|side| !self.needs_item(side) && self.needs_present(side));
        key.cloned().zip(probe.cloned()).ok_or_else(too_slow)
    }

    fn needs_item(&self, node: &Node) -> bool {
        node.any(&|part| *part == Node::Local(self.query.level))
    }

    fn needs_present(&self, node: &Node) -> bool {
        node.any(&|part| match part {
            Node::Local(level) => *level < self.query.level,
            _ => matches!(part, Node::Variable(_) | Node::Recall(..)),
        })
    }
}

fn too_slow() -> Mistake {
    Mistake::new("this would read the whole run again for each call").helping(
        "compare an earlier item with anything outside it only by `==`, between `&&`s; \
         for what came first, use `latest`",
    )
}
