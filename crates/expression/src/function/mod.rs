//! Operators and functions: their names, and the types that they take and give.

mod apply;
mod emails;

use cel::common::ast::operators;

use crate::vocabulary::Type;

macro_rules! functions {
    ($($variant:ident = $name:expr,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Function {
            $($variant,)*
        }

        impl Function {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn parsed_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

functions! {
    Equal = operators::EQUALS,
    Less = operators::LESS,
    AtMost = operators::LESS_EQUALS,
    In = operators::IN,
    Add = operators::ADD,
    Subtract = operators::SUBSTRACT,
    Multiply = operators::MULTIPLY,
    Divide = operators::DIVIDE,
    Remainder = operators::MODULO,
    Index = operators::INDEX,
    Size = "size",
    Contains = "contains",
    StartsWith = "startsWith",
    EndsWith = "endsWith",
    LowerAscii = "lowerAscii",
    UpperAscii = "upperAscii",
    Trim = "trim",
    Split = "split",
    Join = "join",
    Int = "int",
    Double = "double",
    String = "string",
    Sum = "sum",
    Strings = "strings",
    Emails = "emails",
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.parsed_name() == name)
    }

    /// Those that are not operators.
    pub fn words() -> impl Iterator<Item = &'static str> {
        let names = Self::ALL.iter().map(|function| function.parsed_name());
        names.filter(|name| name.starts_with(char::is_alphabetic))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Index => "[]",
            Self::Less | Self::AtMost => "<` or `>",
            _ => self.parsed_name().trim_matches(['_', '@']),
        }
    }

    /// `None` if it cannot take such operands.
    pub fn result(self, operands: &[Type]) -> Option<Type> {
        const TEXTS: Type = Type::TEXT.list();
        let is_among = |it: Type, types: &[Type]| types.iter().any(|known| it.fits(*known));
        let taking = |wanted: &[Type], result| {
            let fit = operands.iter().zip(wanted).all(|(given, wanted)| given.fits(*wanted));
            (fit && operands.len() == wanted.len()).then_some(result)
        };
        match (self, operands) {
            (Self::Equal, &[a, b]) => a.fits(b).then_some(Type::BOOL),
            (Self::Less | Self::AtMost, _) => [Type::NUMBER, Type::TEXT, Type::BOOL]
                .into_iter()
                .find_map(|each| taking(&[each, each], Type::BOOL)),
            (Self::In, &[item, list]) => list.item()?.fits(item).then_some(Type::BOOL),
            (Self::Add, &[a, b]) => [Type::NUMBER, Type::TEXT, Type::ANY.list()]
                .into_iter()
                .find_map(|each| taking(&[each, each], a.or(b))),
            (Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder, _) => {
                taking(&[Type::NUMBER; 2], Type::NUMBER)
            }
            (Self::Index, &[list, index]) if list.depth > 0 => {
                list.item().filter(|_| index.fits(Type::NUMBER))
            }
            (Self::Index, &[any, _]) if any.is_any() => Some(Type::ANY),
            (Self::Index, _) => taking(&[Type::MAP, Type::TEXT], Type::ANY),
            (Self::Size, &[it]) => {
                (it.fits(Type::TEXT) || it.item().is_some()).then_some(Type::NUMBER)
            }
            (Self::Contains | Self::StartsWith | Self::EndsWith, _) => {
                taking(&[Type::TEXT; 2], Type::BOOL)
            }
            (Self::LowerAscii | Self::UpperAscii | Self::Trim, _) => {
                taking(&[Type::TEXT], Type::TEXT)
            }
            (Self::Split, _) => taking(&[Type::TEXT; 2], TEXTS),
            (Self::Join, _) => {
                taking(&[TEXTS, Type::TEXT], Type::TEXT).or(taking(&[TEXTS], Type::TEXT))
            }
            (Self::Int | Self::Double, &[it]) => {
                is_among(it, &[Type::NUMBER, Type::TEXT]).then_some(Type::NUMBER)
            }
            (Self::String, &[it]) => {
                is_among(it, &[Type::NUMBER, Type::TEXT, Type::BOOL]).then_some(Type::TEXT)
            }
            (Self::Sum, _) => taking(&[Type::NUMBER.list()], Type::NUMBER),
            (Self::Strings | Self::Emails, [_]) => Some(TEXTS),
            _ => None,
        }
    }

    /// Even on operands of the right types.
    pub fn can_fail(self) -> bool {
        use Function::*;
        matches!(self, Add | Subtract | Multiply | Divide | Remainder | Int | Double | Sum | Join)
    }
}
