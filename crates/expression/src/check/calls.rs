//! Operators, functions and matchers.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, operators};

use super::{Checked, Checker, Typed};
use crate::Mistake;
use crate::function::Function;
use crate::pattern::Patterns;
use crate::tree::{Node, Total};
use crate::value::Value;
use crate::vocabulary::{Base, Matcher, Type};

const MAX_REGEXES: usize = 16;
const MACROS: [&str; 6] = ["exists", "all", "exists_one", "filter", "map", "has"];

impl Checker {
    /// `x.f(y)` and `f(x, y)` are the same.
    pub(super) fn call(&mut self, call: &CallExpr) -> Result<Typed, Mistake> {
        let name = call.func_name.as_str();
        let operands: Vec<&IdedExpr> =
            call.target.as_deref().into_iter().chain(&call.args).collect();
        let truth = |node| Ok(Typed(node, Type::BOOL));
        match (name, operands.as_slice()) {
            (operators::LOGICAL_NOT, [it]) => truth(self.condition(it)?.negated()),
            (operators::LOGICAL_AND, _) => truth(Node::And(self.joined(&operands, true)?)),
            (operators::LOGICAL_OR, _) => truth(Node::Or(self.joined(&operands, false)?)),
            (operators::CONDITIONAL, [test, then, otherwise]) => {
                let (test, then, otherwise) =
                    (self.condition(test)?, self.value(then)?, self.value(otherwise)?);
                Ok(Typed(Node::If([test, then.0, otherwise.0].into()), then.1.or(otherwise.1)))
            }
            (operators::NOT_EQUALS, _) => {
                truth(self.apply(Function::Equal, &operands)?.0.negated())
            }
            (operators::GREATER, &[a, b]) => self.apply(Function::Less, &[b, a]),
            (operators::GREATER_EQUALS, &[a, b]) => self.apply(Function::AtMost, &[b, a]),
            (operators::NEGATE, [it]) => {
                let zero = Typed(Node::Literal(Value::Int(0)), Type::NUMBER);
                apply(Function::Subtract, vec![zero, self.value(it)?])
            }
            (operators::IN, [item, list]) => self.membership(item, list),
            ("size" | "sum" | "latest", [list]) => self.total(name, list),
            ("matches", [text, pattern]) => self.regex(text, pattern),
            _ => {
                let matchers = self.vocabulary.matchers;
                match (Function::named(name), matchers.iter().find(|it| it.name == name)) {
                    (Some(function), _) => self.apply(function, &operands),
                    (_, Some(matcher)) => self.matcher(matcher, &operands),
                    _ => Err(self.unknown_function(name)),
                }
            }
        }
    }

    fn unknown_function(&self, name: &str) -> Mistake {
        let matchers = self.vocabulary.matchers.iter().map(|matcher| matcher.name);
        let known = Function::words().chain(matchers).chain(MACROS).chain(["matches", "latest"]);
        match Mistake::unknown("function", name, known) {
            mistake if mistake.known.contains(&name) => {
                Mistake::new(format!("`{name}` has the wrong number of arguments")).near(name)
            }
            mistake => mistake,
        }
    }

    /// The operands of `&&` or of `||`, however they were bracketed.
    fn joined(&mut self, operands: &[&IdedExpr], is_and: bool) -> Result<Vec<Node>, Mistake> {
        let mut parts = Vec::new();
        for operand in operands {
            match (self.condition(operand)?, is_and) {
                (Node::And(inner), true) | (Node::Or(inner), false) => parts.extend(inner),
                (part, _) => parts.push(part),
            }
        }
        Ok(parts)
    }

    fn apply(&mut self, function: Function, operands: &[&IdedExpr]) -> Result<Typed, Mistake> {
        apply(function, operands.iter().map(|it| self.value(it)).collect::<Result<_, _>>()?)
    }

    fn membership(&mut self, item: &IdedExpr, list: &IdedExpr) -> Result<Typed, Mistake> {
        match self.check(list)? {
            Checked::Value(list) => apply(Function::In, vec![self.value(item)?, list]),
            Checked::History(plan, found) => {
                let probe = self.within("", found, |it| it.value(item))?;
                let key = Typed(Node::Local(plan.query.level), found);
                check_operands(Function::Equal, &[&key, &probe])?;
                self.recall(Total::Exists, plan.keyed(key.0, probe.0))
            }
        }
    }

    fn total(&mut self, name: &str, list: &IdedExpr) -> Result<Typed, Mistake> {
        match (name, self.check(list)?) {
            ("size", Checked::Value(list)) => apply(Function::Size, vec![list]),
            ("sum", Checked::Value(list)) => apply(Function::Sum, vec![list]),
            (_, Checked::Value(_)) => {
                Err(Mistake::new("`latest` applies only to lists under `earlier` or `run`")
                    .near(name))
            }
            ("size", Checked::History(plan, _)) => self.recall(Total::Count, plan),
            ("latest", Checked::History(plan, _)) => self.recall(Total::Latest, plan),
            (_, Checked::History(mut plan, item)) => {
                check_operands(Function::Sum, &[&Typed(Node::List(Vec::new()), item.list())])?;
                plan.query.is_summed = true;
                self.recall(Total::Sum, plan)
            }
        }
    }

    fn regex(&mut self, text: &IdedExpr, pattern: &IdedExpr) -> Result<Typed, Mistake> {
        let mistake = |message: &str| Mistake::new(message).near("matches");
        let (text, pattern) = (self.value(text)?, self.value(pattern)?);
        let Some(Value::Text(pattern)) = pattern.constant() else {
            return Err(mistake("`matches` needs a string that is written out"));
        };
        self.regexes += 1;
        if self.regexes > MAX_REGEXES {
            return Err(mistake(&format!("it has more than {MAX_REGEXES} regular expressions")));
        }
        if !text.1.fits(Type::TEXT) {
            return Err(mistake(&format!("`matches` does not apply to {}", text.1)));
        }
        let patterns = Patterns::regex(pattern).map_err(|mistake| mistake.near("matches"))?;
        Ok(Typed(Node::Matches(text.operand().into(), patterns), Type::BOOL))
    }

    fn matcher(
        &mut self,
        matcher: &'static Matcher,
        operands: &[&IdedExpr],
    ) -> Result<Typed, Mistake> {
        let name = matcher.name;
        let mistake = |problem: &str| Mistake::new(format!("`{name}` {problem}")).near(name);
        let [subject, patterns] = operands else { return Err(self.unknown_function(name)) };
        let (subject, patterns) = (self.value(subject)?, self.value(patterns)?);
        let through = subject.1.shape().and_then(|shape| {
            Some((shape, matcher.fields.iter().find(|field| shape.field(field).is_some())?))
        });
        let subject = match through {
            Some((shape, field)) => self.field(subject.0, shape, field)?,
            None if matcher.fields.is_empty() && subject.1.fits(Type::TEXT) => subject,
            None => return Err(mistake(&format!("does not apply to {}", subject.1))),
        };
        let written: Option<Vec<&str>> = patterns
            .constant()
            .and_then(|given| choices(given).iter().map(Value::as_text).collect());
        let written = written.ok_or_else(|| mistake("needs strings that are written out"))?;
        let patterns = Patterns::of(matcher, &written)?;
        Ok(Typed(Node::Matches(subject.operand().into(), patterns), Type::BOOL))
    }
}

pub(super) fn apply(function: Function, operands: Vec<Typed>) -> Result<Typed, Mistake> {
    let result = check_operands(function, &operands.iter().collect::<Vec<_>>())?;
    Ok(Typed(Node::Apply(function, operands.into_iter().map(Typed::operand).collect()), result))
}

fn check_operands(function: Function, operands: &[&Typed]) -> Result<Type, Mistake> {
    if let (Function::Equal | Function::In, &[a, b]) = (function, operands) {
        check_choice(a, b).and(check_choice(b, a))?;
    }
    let types: Vec<Type> = operands.iter().map(|operand| operand.1).collect();
    function.result(&types).ok_or_else(|| {
        let (name, given) =
            (function.name(), types.iter().map(Type::to_string).collect::<Vec<_>>());
        let given = if given.is_empty() { "nothing".into() } else { given.join(" and ") };
        let mistake = Mistake::new(format!("`{name}` does not apply to {given}")).near(name);
        match (function, types.first()) {
            (Function::Contains, Some(list)) if list.depth > 0 => {
                mistake.helping("use `x in list`")
            }
            _ => mistake,
        }
    })
}

/// `action == "wirte"` would be false forever.
fn check_choice(subject: &Typed, other: &Typed) -> Result<(), Mistake> {
    let (Base::Choice(known), Some(given)) = (subject.1.base, other.constant()) else {
        return Ok(());
    };
    let known = known();
    match choices(given).iter().filter_map(Value::as_text).find(|word| !known.contains(word)) {
        Some(stray) => Err(Mistake::unknown("value", stray, known)),
        None => Ok(()),
    }
}

fn choices(given: &Value) -> &[Value] {
    if let Value::List(items) = given { items } else { std::slice::from_ref(given) }
}
