//! The macros that loop, over a list or over a history.

use std::sync::Arc;

use cel::IdedExpr;
use cel::common::ast::ComprehensionExpr;

use super::{Checked, Checker, Typed, calls};
use crate::Mistake;
use crate::function::Function;
use crate::query::Plan;
use crate::syntax::{Macro, macro_of};
use crate::tree::{Loop, Node, Total};
use crate::value::Value;
use crate::vocabulary::Type;

const MAX_QUERIES: usize = 8;

impl Checker {
    pub(super) fn comprehension(
        &mut self,
        expanded: &ComprehensionExpr,
    ) -> Result<Checked, Mistake> {
        let written = macro_of(expanded).ok_or_else(|| Mistake::new("unsupported macro"))?;
        let (name, mut list) = (expanded.iter_var.as_str(), self.check(&expanded.iter_range)?);
        let item = match &list {
            Checked::History(_, item) => *item,
            Checked::Value(Typed(_, found)) => {
                found.item().ok_or_else(|| Mistake::new(format!("cannot loop over {found}")))?
            }
        };
        let mut test = |body: &IdedExpr| self.within(name, item, |it| it.condition(body));
        let truth = match written {
            Macro::Exists(body) => {
                let body = test(body)?;
                self.exists(list, body)?
            }
            Macro::All(body) => {
                let body = test(body)?.negated();
                self.exists(list, body)?.negated()
            }
            Macro::ExistsOne(body) => {
                let count = match filtered(list, test(body)?, item)? {
                    Checked::Value(kept) => calls::apply(Function::Size, vec![kept])?,
                    Checked::History(plan, _) => self.recall(Total::Count, plan)?,
                };
                Node::Apply(Function::Equal, vec![count.0, Node::Literal(Value::Int(1))])
            }
            Macro::Collect(keep, transform) => {
                if let Some(keep) = keep {
                    list = filtered(list, test(keep)?, item)?;
                }
                let Some(transform) = transform else { return Ok(list) };
                return mapped(list, self.within(name, item, |it| it.value(transform))?);
            }
        };
        Ok(Checked::Value(Typed(truth, Type::BOOL)))
    }

    pub(super) fn within<T>(
        &mut self,
        name: &str,
        item: Type,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.locals.push((name.into(), item));
        let result = body(self);
        self.locals.pop();
        result
    }

    pub(super) fn recall(&mut self, total: Total, plan: Plan) -> Result<Typed, Mistake> {
        let known = self.queries.iter().find(|known| ***known == plan.query).cloned();
        let query = known.unwrap_or_else(|| {
            let query = Arc::new(plan.query);
            self.queries.push(Arc::clone(&query));
            query
        });
        if self.queries.len() > MAX_QUERIES {
            let message = format!("it asks more than {MAX_QUERIES} things of earlier events");
            return Err(Mistake::new(message));
        }
        let result = if total == Total::Exists { Type::BOOL } else { Type::NUMBER };
        Ok(Typed(Node::Recall(total, query, plan.probes), result))
    }

    fn exists(&mut self, list: Checked, body: Node) -> Result<Node, Mistake> {
        Ok(match list {
            Checked::Value(list) => Node::Loop(Loop::Exists, [list.operand(), body].into()),
            Checked::History(plan, _) => self.recall(Total::Exists, plan.filter(body)?)?.0,
        })
    }
}

fn filtered(list: Checked, body: Node, item: Type) -> Result<Checked, Mistake> {
    Ok(match list {
        Checked::Value(list) => Checked::Value(Typed(
            Node::Loop(Loop::Filter, [list.operand(), body].into()),
            item.list(),
        )),
        Checked::History(plan, _) => Checked::History(plan.filter(body)?, item),
    })
}

fn mapped(list: Checked, Typed(body, item): Typed) -> Result<Checked, Mistake> {
    Ok(match list {
        Checked::Value(list) => {
            Checked::Value(Typed(Node::Loop(Loop::Map, [list.operand(), body].into()), item.list()))
        }
        Checked::History(plan, _) => Checked::History(plan.map(body)?, item),
    })
}
