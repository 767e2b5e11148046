//! The grammar inside a word: quotes, escapes, variables and substitutions.

use super::cursor::{Parser, Result, SyntaxError, ends_word, is_name_character};
use super::{List, Modifier, Part, Word};

/// How far to look for the end of `((`, which may also open two subshells.
const MAX_ARITHMETIC_BYTES: usize = 4096;

impl Parser<'_> {
    pub fn word(&mut self) -> Result<Option<Word>> {
        self.skip_blanks();
        Ok(Some(self.word_here()?).filter(|word| !word.is_empty()))
    }

    pub fn required_word(&mut self) -> Result<Word> {
        self.word()?.ok_or(SyntaxError)
    }

    /// The word that starts at this very position, which may be empty.
    pub fn word_here(&mut self) -> Result<Word> {
        let mut word = Word::new();
        loop {
            self.unquoted(&mut word, ends_word)?;
            let last = match word.last() {
                Some(Part::Bare(text)) => text.chars().next_back(),
                _ => None,
            };
            let reads = self.eat(">(");
            if reads || self.eat("<(") {
                word.push(Part::Process { list: self.bracketed_list()?, reads });
            } else if last == Some('=') && self.eat("(") {
                word.push(self.array()?);
            } else if matches!(last, Some('?' | '*' | '+' | '@' | '!')) && self.eat("(") {
                // An extended glob matches no more than `*` does.
                let mut alternatives = Word::new();
                self.unquoted(&mut alternatives, |character| character == ')')?;
                self.expect(")")?;
                if let Some(Part::Bare(text)) = word.last_mut() {
                    text.pop();
                    text.push('*');
                }
                if !matches!(alternatives.as_slice(), [Part::Bare(_)]) {
                    word.push(Part::Computed(alternatives));
                }
            } else {
                return Ok(word);
            }
        }
    }

    fn unquoted(&mut self, word: &mut Word, ends: fn(char) -> bool) -> Result<()> {
        loop {
            let bare = self.take_while(|c| !ends(c) && !matches!(c, '\'' | '"' | '\\' | '$' | '`'));
            if !bare.is_empty() {
                word.push(Part::Bare(bare.to_owned()));
            }
            if self.peek().is_none_or(ends) {
                return Ok(());
            }
            if self.eat("'") {
                word.push(Part::Quoted(self.take_while(|c| c != '\'').to_owned()));
                self.expect("'")?;
            } else if self.eat("$'") {
                word.push(Part::Quoted(self.escaped_string()?));
            } else if self.eat("\"") || self.eat("$\"") {
                word.append(&mut self.quoted_text(Some('"'))?);
            } else if self.eat("\\") {
                word.extend(self.advance().filter(|&c| c != '\n').map(|c| Part::Quoted(c.into())));
            } else {
                word.push(self.nested(|parser| parser.expansion(false))?);
            }
        }
    }

    /// Text between double quotes, or with no `closer` the body of a here-document.
    pub fn quoted_text(&mut self, closer: Option<char>) -> Result<Word> {
        let (mut word, mut text) = (Word::new(), String::new());
        loop {
            text.push_str(self.take_while(|c| !matches!(c, '\\' | '$' | '`') && Some(c) != closer));
            if self.peek() == closer {
                self.advance();
                if !text.is_empty() || word.is_empty() {
                    word.push(Part::Quoted(text));
                }
                return Ok(word);
            }
            if !self.eat("\\") {
                if !text.is_empty() {
                    word.push(Part::Quoted(std::mem::take(&mut text)));
                }
                word.push(self.nested(|parser| parser.expansion(true))?);
                continue;
            }
            match self.advance() {
                Some('\n') | None => {}
                Some(c) if matches!(c, '\\' | '$' | '`') || Some(c) == closer => text.push(c),
                Some(other) => text.extend(['\\', other]),
            }
        }
    }

    fn expansion(&mut self, is_quoted: bool) -> Result<Part> {
        if self.eat("`") {
            return Ok(Part::Substitution { list: self.backquoted()?, is_quoted });
        }
        self.expect("$")?;
        if let Some(arithmetic) = self.arithmetic()? {
            return Ok(Part::Computed(arithmetic));
        }
        if self.eat("(") {
            return Ok(Part::Substitution { list: self.bracketed_list()?, is_quoted });
        }
        let is_braced = self.eat("{");
        let name = match self.peek() {
            Some(c) if "@*#?$!-".contains(c) || (c.is_ascii_digit() && !is_braced) => {
                self.advance().into_iter().collect()
            }
            _ => self.take_while(is_name_character).to_owned(),
        };
        let modifier = if is_braced { self.modifier()? } else { Modifier::None };
        if name.is_empty() && !is_braced {
            return Ok(Part::Quoted("$".into()));
        }
        Ok(Part::Variable { name, modifier, is_quoted })
    }

    fn modifier(&mut self) -> Result<Modifier> {
        if self.eat("}") {
            return Ok(Modifier::None);
        }
        if self.eat("[@]}") || self.eat("[*]}") {
            return Ok(Modifier::Elements);
        }
        let operator = [":-", ":=", "-", "=", ":?", "?"].into_iter().find(|token| self.eat(token));
        let mut word = Word::new();
        self.unquoted(&mut word, |character| character == '}')?;
        self.expect("}")?;
        let is_plain = word.iter().all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_)));
        Ok(match operator {
            Some(":?" | "?") if is_plain => Modifier::None,
            Some(":?" | "?") | None => Modifier::Other(word),
            Some(_) => Modifier::Default(word),
        })
    }

    fn bracketed_list(&mut self) -> Result<List> {
        let list = self.nested(Self::list)?;
        self.expect(")")?;
        Ok(list)
    }

    fn backquoted(&mut self) -> Result<List> {
        let mut text = String::new();
        loop {
            match self.advance().ok_or(SyntaxError)? {
                '`' => break,
                '\\' if self.rest.starts_with(['`', '\\', '$']) => text.extend(self.advance()),
                other => text.push(other),
            }
        }
        let mut list = List::new();
        Parser::new(&text, self.depth).script(&mut list)?;
        Ok(list)
    }

    /// Parses `((…))`, unless the brackets turn out to close one at a time.
    pub fn arithmetic(&mut self) -> Result<Option<Word>> {
        let Some(inside) = self.rest.strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let end = inside.bytes().take(MAX_ARITHMETIC_BYTES).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        let Some((expression, after)) = end.map(|end| inside.split_at(end)) else {
            return Ok(None);
        };
        let Some(rest) = after.strip_prefix("))") else { return Ok(None) };
        self.rest = rest;
        Parser::new(expression, self.depth).quoted_text(None).map(Some)
    }

    pub fn array(&mut self) -> Result<Part> {
        let mut elements = Vec::new();
        self.skip_lines();
        while !self.eat(")") {
            elements.push(self.nested(Self::required_word)?);
            self.skip_lines();
        }
        Ok(Part::Array(elements))
    }

    fn escaped_string(&mut self) -> Result<String> {
        let mut escaped = String::new();
        loop {
            match self.advance().ok_or(SyntaxError)? {
                '\'' => return Ok(crate::text::unescape(&escaped)),
                '\\' => escaped.extend(['\\'].into_iter().chain(self.advance())),
                other => escaped.push(other),
            }
        }
    }
}
