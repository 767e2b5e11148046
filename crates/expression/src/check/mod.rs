//! Resolves names and types, so that a misspelling is an error on load and not a rule that sleeps.

mod calls;
mod loops;

use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::{EntryExpr, Expr, LiteralValue, MapExpr, SelectExpr};

use crate::function::Function;
use crate::query::{Plan, Query};
use crate::syntax::MAX_DEPTH;
use crate::tree::Node;
use crate::value::Value;
use crate::vocabulary::{Field, Shape, Type, Vocabulary, named, names};
use crate::{Mistake, Program};

/// The histories without the current call, and with it.
const EARLIER: &str = "earlier";
const RUN: &str = "run";

struct Checker {
    vocabulary: &'static Vocabulary,
    locals: Vec<(String, Type)>,
    depth: u16,
    queries: Vec<Arc<Query>>,
    fields: Vec<&'static str>,
    regexes: usize,
}

struct Typed(Node, Type);

enum Checked {
    Value(Typed),
    /// With the type of its items. It cannot be held, only asked about.
    History(Plan, Type),
}

pub fn program(
    source: &str,
    tree: &IdedExpr,
    vocabulary: &'static Vocabulary,
) -> Result<Program, Mistake> {
    let (locals, queries, fields) = Default::default();
    let mut checker = Checker { vocabulary, locals, depth: 0, queries, fields, regexes: 0 };
    let root = checker.condition(tree)?;
    let Checker { queries, fields, regexes, .. } = checker;
    Ok(Program { source: source.into(), root, queries, fields, regexes })
}

impl Checker {
    fn condition(&mut self, expression: &IdedExpr) -> Result<Node, Mistake> {
        match self.value(expression)? {
            Typed(_, found) if !found.fits(Type::BOOL) => {
                Err(Mistake::new(format!("expected true or false, not {found}")))
            }
            typed => Ok(typed.operand()),
        }
    }

    fn value(&mut self, expression: &IdedExpr) -> Result<Typed, Mistake> {
        self.check(expression)?.into_value()
    }

    fn check(&mut self, expression: &IdedExpr) -> Result<Checked, Mistake> {
        if self.depth >= MAX_DEPTH {
            return Err(Mistake::new(format!("the expression goes more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let checked = match &expression.expr {
            Expr::Select(selection) => self.selection(selection),
            Expr::Comprehension(expanded) => self.comprehension(expanded),
            Expr::Call(call) => self.call(call).map(Checked::Value),
            Expr::Ident(name) => self.variable(name).map(Checked::Value),
            Expr::Literal(value) => literal(value).map(Checked::Value),
            Expr::List(list) => self.list(&list.elements).map(Checked::Value),
            Expr::Map(map) => self.map(map).map(Checked::Value),
            Expr::Struct(_) | Expr::Unspecified => Err(Mistake::new("messages are not supported")),
        };
        self.depth -= 1;
        checked
    }

    fn local(&self, name: &str) -> Option<Typed> {
        let (level, (_, found)) = self.locals.iter().enumerate().rfind(|(_, it)| it.0 == name)?;
        Some(Typed(Node::Local(level), *found))
    }

    fn variable(&self, name: &str) -> Result<Typed, Mistake> {
        let Vocabulary { variables, histories, .. } = self.vocabulary;
        let global = || named(variables, name).map(|(at, it)| Typed(Node::Variable(at), it.1));
        self.local(name).or_else(global).ok_or_else(|| {
            let unknown =
                Mistake::unknown("variable", name, names(variables).chain([EARLIER, RUN]));
            let holds_it =
                |Field(_, it): &&Field| it.shape().is_some_and(|it| it.field(name).is_some());
            match variables.iter().find(holds_it) {
                Some(Field(holder, _)) => {
                    unknown.helping(format!("did you mean `{holder}.{name}`?"))
                }
                None if [EARLIER, RUN].contains(&name) => {
                    let lists = names(histories).collect::<Vec<_>>().join("`, `");
                    Mistake::new(format!("`{name}` needs one of `{lists}` after it")).near(name)
                }
                None => unknown,
            }
        })
    }

    fn selection(&mut self, selection: &SelectExpr) -> Result<Checked, Mistake> {
        let SelectExpr { operand, field, test: is_has } = selection;
        if let Expr::Ident(name) = &operand.expr
            && [EARLIER, RUN].contains(&name.as_str())
            && self.local(name).is_none()
            && !is_has
        {
            let histories = self.vocabulary.histories;
            let (history, Field(_, item)) = named(histories, field)
                .ok_or_else(|| Mistake::unknown("list", field, names(histories)))?;
            return Ok(Checked::History(Plan::new(history, name == RUN, self.locals.len()), item));
        }
        let holder = self.value(operand)?;
        let key = Typed(Node::Literal(field.as_str().into()), Type::TEXT);
        Ok(Checked::Value(match holder.1.shape() {
            Some(shape) => match self.field(holder.0, shape, field)? {
                _ if *is_has => {
                    let message = format!("{} always has `{field}`", shape.name);
                    return Err(Mistake::new(message)
                        .near(field)
                        .helping("`has` is for arguments"));
                }
                found => found,
            },
            None if !holder.1.fits(Type::MAP) => {
                let mistake = Mistake::new(format!("{} has no field `{field}`", holder.1));
                return Err(match holder.1.depth {
                    0 => mistake.near(field),
                    _ => mistake
                        .near(field)
                        .helping(format!("ask of its items: `.exists(x, x.{field} …)`")),
                });
            }
            None if *is_has => calls::apply(Function::In, vec![key, holder])?,
            None => calls::apply(Function::Index, vec![holder, key])?,
        }))
    }

    fn field(&mut self, record: Node, shape: &'static Shape, name: &str) -> Result<Typed, Mistake> {
        let (index, Field(name, found)) = shape.field(name).ok_or_else(|| Mistake {
            message: format!("{} has no field `{name}`", shape.name),
            ..Mistake::unknown("field", name, names(shape.fields))
        })?;
        self.fields.push(name);
        let node = Node::Field(record.into(), index);
        // A map is outside data, which may not even parse.
        Ok(Typed(if found.fits(Type::MAP) { Node::Unchecked(node.into()) } else { node }, found))
    }

    fn list(&mut self, elements: &[IdedExpr]) -> Result<Typed, Mistake> {
        let items: Vec<Typed> =
            elements.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?;
        let item = items.iter().map(|item| item.1).reduce(Type::or).unwrap_or(Type::ANY);
        let constants: Option<Value> = items.iter().map(|item| item.constant().cloned()).collect();
        let built = || Node::List(items.into_iter().map(Typed::operand).collect());
        Ok(Typed(constants.map_or_else(built, Node::Literal), item.list()))
    }

    fn map(&mut self, map: &MapExpr) -> Result<Typed, Mistake> {
        let unfit = || Mistake::new("the keys of a map must be strings, each written once");
        let mut entries = std::collections::BTreeMap::new();
        for entry in &map.entries {
            let EntryExpr::MapEntry(entry) = &entry.expr else { return Err(unfit()) };
            let Node::Literal(Value::Text(key)) = self.value(&entry.key)?.0 else {
                return Err(unfit());
            };
            if entries.insert(key, self.value(&entry.value)?.0).is_some() {
                return Err(unfit());
            }
        }
        Ok(Typed(Node::Map(entries.into_iter().collect()), Type::MAP))
    }
}

fn literal(literal: &LiteralValue) -> Result<Typed, Mistake> {
    let (value, found) = match literal {
        LiteralValue::Null => (Value::Null, Type::ANY),
        LiteralValue::Boolean(truth) => (Value::Bool(**truth), Type::BOOL),
        LiteralValue::Int(number) => (Value::Int(**number), Type::NUMBER),
        LiteralValue::Double(number) => (Value::Double(**number), Type::NUMBER),
        LiteralValue::String(text) => (text.inner().into(), Type::TEXT),
        LiteralValue::UInt(_) | LiteralValue::Bytes(_) => {
            return Err(Mistake::new("bytes and unsigned numbers are not supported"));
        }
    };
    Ok(Typed(Node::Literal(value), found))
}

impl Typed {
    fn constant(&self) -> Option<&Value> {
        if let Node::Literal(value) = &self.0 { Some(value) } else { None }
    }

    fn operand(self) -> Node {
        match self {
            Self(node @ (Node::Literal(_) | Node::Unchecked(_)), _) => node,
            Self(node, found) if found.is_any() => Node::Unchecked(node.into()),
            Self(node, _) => node,
        }
    }
}

impl Checked {
    fn into_value(self) -> Result<Typed, Mistake> {
        match self {
            Self::Value(typed) => Ok(typed),
            Self::History(..) => Err(Mistake::new("earlier events cannot be used as a plain list")
                .helping("end with `exists`, `all`, `size`, `sum` or `latest`, or use `in`")),
        }
    }
}
