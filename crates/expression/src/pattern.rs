//! Regular expressions and the vocabulary's matchers. They are prepared once, on load.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::Mistake;
use crate::fuel::{Fault, Fuel};
use crate::value::Value;
use crate::vocabulary::Matcher;

const MAX_REGEX_BYTES: usize = 1 << 20;
const REGEX_CACHE_BYTES: usize = 256 << 10;
const MAX_MATCHER_BYTES: usize = 4096;

/// Matches if any of them does.
#[derive(Clone)]
pub struct Patterns {
    sources: Vec<String>,
    engine: Engine,
    /// What each unit of effort on the subject costs, in steps.
    weight: usize,
}

#[derive(Clone)]
enum Engine {
    Regex(Regex),
    Matcher(&'static Matcher),
}

impl Patterns {
    pub fn regex(source: &str) -> Result<Self, Mistake> {
        let invalid = |message: String| {
            let cause = message.rsplit("error: ").next().unwrap_or_default();
            Mistake::new(format!("invalid regular expression: {cause}"))
        };
        let parsed = regex_syntax::parse(source).map_err(|error| invalid(error.to_string()))?;
        let mut builder = RegexBuilder::new(source);
        let built = builder.size_limit(MAX_REGEX_BYTES).dfa_size_limit(REGEX_CACHE_BYTES).build();
        let engine = Engine::Regex(built.map_err(|_| invalid("it is too large".into()))?);
        Ok(Self { sources: vec![source.into()], engine, weight: 1 + width(&parsed) / 4 })
    }

    pub fn of(matcher: &'static Matcher, written: &[&str]) -> Result<Self, Mistake> {
        let mut sources = Vec::new();
        for pattern in written {
            sources
                .extend((matcher.prepare)(pattern).map_err(|it| Mistake::new(it).near(pattern))?);
            if sources.iter().map(|it| it.len() + 1).sum::<usize>() > MAX_MATCHER_BYTES {
                return Err(Mistake::new("these patterns have too many alternatives").near(pattern));
            }
        }
        let weight = sources.iter().map(|source| 1 + source.len() / 16).sum();
        Ok(Self { sources, engine: Engine::Matcher(matcher), weight })
    }

    pub fn matches(&self, subject: &Value, fuel: &mut Fuel) -> Result<bool, Fault> {
        let effort = |text: &str| match self.engine {
            Engine::Regex(_) => 1 + text.len() / 16,
            Engine::Matcher(matcher) => (matcher.effort)(text),
        };
        let mut units = 1_usize;
        subject.walk("", fuel, &mut |_, part| {
            units = units.saturating_add(part.as_text().map_or(0, effort));
        })?;
        fuel.spend(units.saturating_mul(self.weight))?;
        match (&self.engine, subject) {
            (_, Value::Null) => Ok(false),
            (Engine::Regex(regex), Value::Text(text)) => Ok(regex.is_match(text)),
            (Engine::Matcher(matcher), _)
                if subject.as_text().is_some() || !matcher.fields.is_empty() =>
            {
                Ok(self.sources.iter().any(|pattern| (matcher.test)(pattern, subject)))
            }
            _ => Err(Fault::new(format!("`{}` does not apply to {}", self.name(), subject.kind()))),
        }
    }

    pub fn is_among(&self, others: &Self) -> bool {
        self.name() == others.name() && self.sources.iter().all(|it| others.sources.contains(it))
    }

    fn name(&self) -> &'static str {
        match self.engine {
            Engine::Regex(_) => "matches",
            Engine::Matcher(matcher) => matcher.name,
        }
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.is_among(other) && other.is_among(self)
    }
}

/// How many partial matches a search may have to follow at once.
fn width(regex: &Hir) -> usize {
    match regex.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(_) => 1,
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Capture(group) => width(&group.sub),
        HirKind::Repetition(it) => {
            width(&it.sub).saturating_mul(it.max.unwrap_or(it.min).max(1) as usize)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(width).fold(0, usize::saturating_add)
        }
    }
}
