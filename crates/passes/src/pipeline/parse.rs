//! The text of a pipeline: `nest = name "(" [item {"," item}] ")"`, `item = nest | name ["{" options "}"]`.

use laminir_core::{Context, MAX_NESTING};

use super::{Pipeline, Step, create_pass, find_anchor};
use crate::Scope;
use crate::options::group_length;

pub(super) fn pipeline(context: &Context, text: &str) -> Result<Pipeline, String> {
    let mut reader = Reader { context, rest: text };
    let anchor = reader.name()?;
    if !reader.eat('(') {
        return Err(format!("a pipeline starts with the op that it runs on, as in 'builtin.module({text})'"));
    }
    let pipeline = context.run(|| reader.nest(anchor, 1))?;
    if reader.rest.trim().is_empty() { Ok(pipeline) } else { Err(reader.expected("the end")) }
}

struct Reader<'a> {
    context: &'a Context,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("the pipeline ends where it needs {what}"),
            rest => format!("the pipeline needs {what} before '{rest:.40}'"),
        }
    }

    fn eat(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Result<&'a str, String> {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| c.is_whitespace() || "(){},".contains(c)).unwrap_or(text.len());
        self.rest = text[end..].trim_start();
        if end == 0 { Err(self.expected("the name of a pass or an op")) } else { Ok(&text[..end]) }
    }

    fn options(&mut self) -> Result<&'a str, String> {
        let length = if self.rest.starts_with('{') { group_length(self.rest) } else { Some(0) };
        let (options, rest) = self.rest.split_at(length.ok_or("a { in the pipeline is not closed")?);
        self.rest = rest;
        Ok(options)
    }

    /// Reads what follows `anchor(`.
    fn nest(&mut self, anchor: &str, depth: usize) -> Result<Pipeline, String> {
        if depth > MAX_NESTING {
            return Err(format!("the pipeline nests more deeply than the limit of {MAX_NESTING}"));
        }
        let kind = (anchor != "any").then(|| find_anchor(self.context, anchor)).transpose()?;
        let mut pipeline = Pipeline { anchor: kind, steps: Vec::new() };
        while !self.eat(')') {
            if !pipeline.steps.is_empty() && !self.eat(',') {
                return Err(self.expected("',' or ')'"));
            }
            let name = self.name()?;
            if self.eat('(') {
                pipeline.nest(self.nest(name, depth + 1)?);
                continue;
            }
            let pass = create_pass(self.context, name, self.options()?)?;
            if let Scope::Op(needed) = pass.scope
                && kind.is_some_and(|kind| kind.name() != needed)
            {
                return Err(format!("the pass '{name}' cannot run on '{anchor}'; write '{needed}({name})'"));
            }
            pipeline.steps.push(Step::Pass(pass));
        }
        Ok(pipeline)
    }
}
