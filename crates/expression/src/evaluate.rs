//! A checked expression to its value.

use std::sync::Arc;

use crate::fuel::{Fault, Fuel};
use crate::memory::Past;
use crate::tree::{Loop, Node};
use crate::value::Value;

pub struct Evaluator<'a> {
    variables: &'a [Value],
    locals: Vec<Value>,
    fuel: &'a mut Fuel,
    past: Option<Past<'a>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a [Value], fuel: &'a mut Fuel) -> Self {
        Self { variables, locals: Vec::new(), fuel, past: None }
    }

    pub fn recalling(self, past: Past<'a>) -> Self {
        Self { past: Some(past), ..self }
    }

    /// For a part that stands in this many loops, and needs none of their items.
    pub fn inside(self, loops: usize) -> Self {
        Self { locals: vec![Value::Null; loops], ..self }
    }

    pub fn with<T>(&mut self, item: &Value, body: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push(item.clone());
        let result = body(self);
        self.locals.pop();
        result
    }

    pub fn truth(&mut self, node: &Node) -> Result<bool, Fault> {
        match self.value(node)? {
            Value::Bool(truth) => Ok(truth),
            Value::Null => Ok(false),
            other => Err(Fault::new(format!("it takes {} for true or false", other.kind()))),
        }
    }

    pub fn value(&mut self, node: &Node) -> Result<Value, Fault> {
        self.fuel.spend(1)?;
        Ok(match node {
            Node::Literal(value) => value.clone(),
            Node::Variable(index) => self.variables.get(*index).cloned().unwrap_or_default(),
            Node::Local(level) => self.locals.get(*level).cloned().unwrap_or_default(),
            Node::Field(record, index) => {
                self.value(record)?.items().get(*index).map_or(Ok(Value::Null), Value::parsed)?
            }
            Node::List(items) => Value::List(self.values(items)?.into()),
            Node::Map(entries) => {
                let entry = |(key, node): &(Arc<str>, Node)| Ok((key.clone(), self.value(node)?));
                Value::Map(entries.iter().map(entry).collect::<Result<_, Fault>>()?)
            }
            Node::Not(inner) => (!self.truth(inner)?).into(),
            Node::And(parts) => (!any(parts.iter().map(|it| Ok(!self.truth(it)?)))?).into(),
            Node::Or(parts) => any(parts.iter().map(|it| self.truth(it)))?.into(),
            Node::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            Node::Apply(function, operands) => match operands.as_slice() {
                [a, b] => function.apply(&[self.value(a)?, self.value(b)?], self.fuel)?,
                _ => function.apply(&self.values(operands)?, self.fuel)?,
            },
            Node::Matches(subject, patterns) => {
                patterns.matches(&self.value(subject)?, self.fuel)?.into()
            }
            Node::Loop(kind, parts) => self.repeat(*kind, parts)?,
            Node::Recall(total, query, probes) => {
                // They were written inside the query's loop.
                let keys = self.with(&Value::Null, |it| it.values(probes))?;
                let past = self.past.as_mut().ok_or_else(|| Fault::new("it has no history"))?;
                past.recall(*total, query, &keys, self.fuel)?
            }
            Node::Unchecked(inner) => self.value(inner)?,
        })
    }

    fn values(&mut self, nodes: &[Node]) -> Result<Vec<Value>, Fault> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn repeat(&mut self, kind: Loop, [list, body]: &[Node; 2]) -> Result<Value, Fault> {
        let items: Arc<[Value]> = match self.value(list)? {
            Value::List(items) => items,
            Value::Null => Arc::default(),
            Value::Map(entries) => {
                self.fuel.spend(entries.len())?;
                entries.iter().map(|(key, _)| Value::Text(key.clone())).collect()
            }
            other => return Err(Fault::new(format!("it loops over {}", other.kind()))),
        };
        let items = items.iter();
        match kind {
            Loop::Exists => {
                any(items.map(|item| self.with(item, |it| it.truth(body)))).map(Into::into)
            }
            Loop::Map => items.map(|item| self.with(item, |it| it.value(body))).collect(),
            Loop::Filter => {
                let kept = |item: &Value| {
                    let is_kept = self.with(item, |it| it.truth(body));
                    is_kept.map(|is_kept| is_kept.then(|| item.clone())).transpose()
                };
                items.filter_map(kept).collect()
            }
        }
    }
}

/// As in CEL, one that is true decides, whatever failed before it.
fn any(answers: impl Iterator<Item = Result<bool, Fault>>) -> Result<bool, Fault> {
    let mut outcome = Ok(false);
    for answer in answers {
        match answer {
            Ok(true) | Err(Fault::Exhausted) => return answer,
            Ok(false) => {}
            Err(_) => outcome = outcome.and(answer),
        }
    }
    outcome
}
