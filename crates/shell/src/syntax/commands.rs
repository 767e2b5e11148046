//! The grammar of lists, pipelines, compound commands and redirections.

use std::cell::OnceCell;
use std::rc::Rc;

use vouchsafe_core::Words;

use super::cursor::{HereDocument, Parser, Result, SyntaxError, ends_word, is_name_character};
use super::{Assignment, Chain, Command, Form, List, Part, Pipeline, Redirect, Word};

const CLOSERS: Words = Words::new("then elif else fi do done esac }");

impl Parser<'_> {
    pub fn script(&mut self, list: &mut List) -> Result<()> {
        self.chains(list)?;
        self.rest.is_empty().then_some(()).ok_or(SyntaxError)
    }

    /// Parses up to whatever closes the enclosing construct.
    pub fn list(&mut self) -> Result<List> {
        let mut list = List::new();
        self.chains(&mut list)?;
        Ok(list)
    }

    fn body(&mut self, closer: &str) -> Result<List> {
        let list = self.filled_list()?;
        self.expect_keyword(closer)?;
        Ok(list)
    }

    fn filled_list(&mut self) -> Result<List> {
        Some(self.list()?).filter(|list| !list.is_empty()).ok_or(SyntaxError)
    }

    fn chains(&mut self, list: &mut List) -> Result<()> {
        loop {
            self.skip_lines();
            if self.is_at_closer() {
                return Ok(());
            }
            let pipelines = self.pipelines()?;
            let in_background = self.eat("&");
            list.push(Chain { pipelines, in_background });
            let is_ended = in_background || self.is_at_closer() || self.rest.starts_with('\n');
            if !is_ended {
                self.expect(";")?;
            }
        }
    }

    fn is_at_closer(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|closer| self.rest.starts_with(closer))
            || CLOSERS.has(self.keyword())
    }

    fn pipelines(&mut self) -> Result<Vec<Pipeline>> {
        let mut pipelines = vec![self.pipeline(false)?];
        loop {
            let is_fallback = self.eat("||");
            if !is_fallback && !self.eat("&&") {
                return Ok(pipelines);
            }
            self.skip_lines();
            pipelines.push(self.pipeline(is_fallback)?);
        }
    }

    fn pipeline(&mut self, is_fallback: bool) -> Result<Pipeline> {
        let mut is_negated = false;
        while self.eat_keyword("!") {
            is_negated = !is_negated;
        }
        // Before a simple command, `time` is read as the wrapper that it also is.
        let before = self.rest;
        if self.eat_keyword("time") {
            self.skip_blanks();
            if !self.rest.starts_with('(') && !matches!(self.keyword(), "{" | "for" | "while") {
                self.rest = before;
            }
        }
        let mut commands = vec![self.nested(Self::command)?];
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            commands.push(self.nested(Self::command)?);
        }
        Ok(Pipeline { is_fallback, is_negated, commands })
    }

    fn command(&mut self) -> Result<Command> {
        self.skip_blanks();
        let Some(form) = self.compound()? else { return self.simple() };
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(Command { form, redirects })
    }

    fn compound(&mut self) -> Result<Option<Form>> {
        if let Some(arithmetic) = self.arithmetic()? {
            return Ok(Some(Form::Test(vec![arithmetic])));
        }
        if self.eat("(") {
            let list = self.filled_list()?;
            self.expect(")")?;
            return Ok(Some(Form::Subshell(list)));
        }
        let keyword = self.keyword();
        let parse: fn(&mut Self) -> Result<Form> = match keyword {
            "{" => |parser| parser.body("}").map(Form::Group),
            "if" => Self::conditional,
            "case" => Self::case,
            "for" | "select" => Self::for_loop,
            "while" | "until" => |parser| {
                Ok(Form::While { condition: parser.body("do")?, body: parser.body("done")? })
            },
            "[[" => Self::test,
            "function" => |parser| {
                parser.skip_blanks();
                let name = parser.take_while(|character| !ends_word(character));
                parser.function(name)
            },
            _ if CLOSERS.has(keyword) => return Err(SyntaxError),
            _ => return Ok(None),
        };
        self.eat(keyword);
        parse(self).map(Some)
    }

    fn conditional(&mut self) -> Result<Form> {
        let mut arms = Vec::new();
        loop {
            arms.push(self.body("then")?);
            arms.push(self.filled_list()?);
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            arms.push(self.filled_list()?);
        }
        self.expect_keyword("fi")?;
        Ok(Form::Choice { subject: Vec::new(), arms })
    }

    fn case(&mut self) -> Result<Form> {
        let (mut subject, mut arms) = (vec![self.required_word()?], Vec::new());
        self.skip_lines();
        self.expect_keyword("in")?;
        self.skip_lines();
        while !self.eat_keyword("esac") {
            self.eat("(");
            loop {
                subject.push(self.required_word()?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            arms.push(self.list()?);
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
            self.skip_lines();
        }
        Ok(Form::Choice { subject, arms })
    }

    fn for_loop(&mut self) -> Result<Form> {
        self.skip_blanks();
        let mut items = Vec::from_iter(self.arithmetic()?.map(|word| vec![Part::Computed(word)]));
        let variable = self.take_while(is_name_character).to_owned();
        self.skip_lines();
        if self.eat_keyword("in") {
            while let Some(item) = self.word()? {
                items.push(item);
            }
        }
        self.eat(";");
        self.skip_lines();
        let closer =
            if self.eat_keyword("{") { "}" } else { self.expect_keyword("do").map(|()| "done")? };
        Ok(Form::For { variable, items, body: self.body(closer)? })
    }

    fn test(&mut self) -> Result<Form> {
        let mut words = Vec::new();
        while !self.eat_keyword("]]") {
            match self.word()? {
                Some(word) => words.push(word),
                None => drop(self.advance().ok_or(SyntaxError)?),
            }
        }
        Ok(Form::Test(words))
    }

    fn function(&mut self, name: &str) -> Result<Form> {
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")")?;
        }
        self.skip_lines();
        Ok(Form::Function { name: name.to_owned(), body: Rc::new(self.nested(Self::command)?) })
    }

    fn simple(&mut self) -> Result<Command> {
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if words.is_empty()
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
            } else if let Some(word) = self.word()? {
                words.push(word);
            } else {
                break;
            }
        }
        if let ([word], true) = (words.as_slice(), self.rest.starts_with('('))
            && let [Part::Bare(name)] = word.as_slice()
        {
            return Ok(Command { form: self.function(name)?, redirects });
        }
        if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
            return Err(SyntaxError);
        }
        Ok(Command { form: Form::Simple { assignments, words }, redirects })
    }

    fn assignment(&mut self) -> Result<Option<Assignment>> {
        let before = self.rest;
        let name = self.take_while(is_name_character);
        let appends = self.eat("+");
        if name.is_empty() || !self.eat("=") {
            self.rest = before;
            return Ok(None);
        }
        let value = if self.eat("(") { vec![self.array()?] } else { self.word_here()? };
        Ok(Some(Assignment { name: name.to_owned(), appends, value }))
    }

    fn redirect(&mut self) -> Result<Option<Redirect>> {
        const OPERATORS: [&str; 12] =
            ["<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">|", ">&", ">"];
        self.skip_blanks();
        let before = self.rest;
        let descriptor = self.take_while(|character| character.is_ascii_digit());
        let may_follow = self.rest.starts_with(['<', '>', '&'])
            && !self.rest.starts_with("<(")
            && !self.rest.starts_with(">(");
        let Some(operator) =
            OPERATORS.into_iter().find(|operator| may_follow && self.eat(operator))
        else {
            self.rest = before;
            return Ok(None);
        };

        self.skip_blanks();
        let typed = self.rest;
        let mut word = self.required_word()?;
        let typed = typed.strip_suffix(self.rest).unwrap_or_default();
        let names_descriptor = typed.chars().all(|c| c.is_ascii_digit() || c == '-');
        Ok(Some(match operator {
            "<" => Redirect::Read(word),
            "<<<" => {
                word.push(Part::Quoted("\n".into()));
                Redirect::Text(Rc::new(OnceCell::from(word)))
            }
            "<<" | "<<-" => {
                let body = Rc::<OnceCell<Word>>::default();
                self.awaited.push(HereDocument {
                    delimiter: typed.replace(['\'', '"', '\\'], ""),
                    is_literal: typed.contains(['\'', '"', '\\']),
                    strips_tabs: operator == "<<-",
                    body: Rc::clone(&body),
                });
                Redirect::Text(body)
            }
            "<&" => Redirect::Duplicate,
            ">&" if names_descriptor => Redirect::Duplicate,
            _ => Redirect::Write {
                path: word,
                appends: operator.ends_with(">>") || operator == "<>",
                takes_output: operator != "<>" && matches!(descriptor, "" | "1"),
            },
        }))
    }
}
