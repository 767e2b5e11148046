//! Text to the `cel` crate's tree, and its expanded macros back to what was written.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, operators};
use cel::parser::PrattParser;

use crate::Mistake;

/// The parser counts only brackets against its depth, and copies its tree at each method call.
/// Chains of operators are held to a harmless length by this.
const MAX_BYTES: usize = 4096;
pub const MAX_DEPTH: u16 = 48;

pub enum Macro<'a> {
    Exists(&'a IdedExpr),
    All(&'a IdedExpr),
    ExistsOne(&'a IdedExpr),
    /// `filter` has the first, and `map` the second or both.
    Collect(Option<&'a IdedExpr>, Option<&'a IdedExpr>),
}

pub fn parse(source: &str) -> Result<IdedExpr, Mistake> {
    if source.len() > MAX_BYTES {
        return Err(Mistake::new(format!("the expression is longer than {MAX_BYTES} bytes")));
    }
    let parser = PrattParser::new().max_recursion_depth(MAX_DEPTH);
    parser.parse(source).map_err(|failure| {
        let Some(first) = failure.errors.first() else { return Mistake::new("invalid CEL") };
        let message = first.msg.trim_start_matches("Syntax error: ");
        let line = usize::try_from(first.pos.0 - 1).ok().and_then(|at| source.lines().nth(at));
        let mistake = Mistake::new(format!("invalid CEL: {message}"));
        let mistake = Mistake { word: line.map(|line| line.trim().into()), ..mistake };
        match ["'and'", "'or'", "'='"].iter().any(|word| message.contains(word)) {
            true => mistake.helping("CEL has `&&`, `||`, `!` and `==`"),
            false => mistake,
        }
    })
}

pub fn macro_of(expanded: &ComprehensionExpr) -> Option<Macro<'_>> {
    let is_item =
        |kept: &IdedExpr| matches!(&kept.expr, Expr::Ident(it) if *it == expanded.iter_var);
    match operation(&expanded.loop_step)? {
        (operators::LOGICAL_OR, [_, test]) => Some(Macro::Exists(test)),
        (operators::LOGICAL_AND, [_, test]) => Some(Macro::All(test)),
        (operators::CONDITIONAL, [test, step, _]) => Some(match appended(step) {
            Some(kept) => Macro::Collect(Some(test), Some(kept).filter(|kept| !is_item(kept))),
            None => Macro::ExistsOne(test),
        }),
        _ => Some(Macro::Collect(None, Some(appended(&expanded.loop_step)?))),
    }
}

fn operation(expression: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    let Expr::Call(CallExpr { func_name, args, .. }) = &expression.expr else { return None };
    Some((func_name, args))
}

fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    match operation(step)? {
        (operators::ADD, [_, IdedExpr { expr: Expr::List(list), .. }]) => list.elements.first(),
        _ => None,
    }
}
