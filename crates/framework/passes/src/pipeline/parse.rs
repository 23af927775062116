//! The text of a pipeline: `nest = name "(" [item {"," item}] ")"`,
//! `item = nest | name ["{" options "}"]`.

use laminir_core::{Context, MAX_NESTING};

use super::{Pipeline, PipelineError, Step, create_pass, find_anchor, find_pass};
use crate::Scope;
use crate::options::{group_length, offset_in};
use crate::pass::Instance;

type Result<T> = std::result::Result<T, PipelineError>;

pub(super) fn pipeline(context: &Context, text: &str) -> Result<Pipeline> {
    let mut reader = Reader {
        context,
        text,
        rest: text,
    };
    let anchor = reader.name()?;
    if !reader.eat('(') {
        let message = format!(
            "a pipeline starts with the op that it runs on, as in 'builtin.module({text})'"
        );
        return Err(reader.error(anchor, message));
    }
    let pipeline = context.run(|| reader.nest(anchor, 1))?;
    if reader.rest.trim().is_empty() {
        Ok(pipeline)
    } else {
        Err(reader.expected("the end"))
    }
}

/// Appends the items of `text` to `pipeline`, as flags would.
pub(super) fn list(context: &Context, text: &str, pipeline: &mut Pipeline) -> Result<()> {
    let mut reader = Reader {
        context,
        text,
        rest: text,
    };
    let mut is_first = true;
    while !reader.rest.trim().is_empty() {
        if !std::mem::take(&mut is_first) && !reader.eat(',') {
            return Err(reader.expected("','"));
        }
        let name = reader.name()?;
        if reader.eat('(') {
            let nested = context.run(|| reader.nest(name, 1))?;
            pipeline.steps.push(Step::Implicit(nested));
        } else {
            pipeline.push(context, reader.pass(name)?)?;
        }
    }
    Ok(())
}

struct Reader<'a> {
    context: &'a Context,
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// An error at the start of `place`, which is a slice of the text.
    fn error(&self, place: &str, message: String) -> PipelineError {
        PipelineError::at(
            "<pipeline>",
            self.text,
            offset_in(self.text, place),
            message,
        )
    }

    fn expected(&self, what: &str) -> PipelineError {
        let place = self.rest.trim_start();
        let message = match place.trim_end() {
            "" => format!("the pipeline ends where it needs {what}"),
            rest => format!("the pipeline needs {what} before '{rest:.40}'"),
        };
        self.error(place, message)
    }

    fn eat(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn name(&mut self) -> Result<&'a str> {
        let text = self.rest.trim_start();
        let end = text
            .find(|c: char| c.is_whitespace() || "(){},".contains(c))
            .unwrap_or(text.len());
        self.rest = text[end..].trim_start();
        if end == 0 {
            Err(self.expected("the name of a pass or an op"))
        } else {
            Ok(&text[..end])
        }
    }

    fn options(&mut self) -> Result<&'a str> {
        let length = if self.rest.starts_with('{') {
            group_length(self.rest)
        } else {
            Some(0)
        };
        let length = length
            .ok_or_else(|| self.error(self.rest, "a { in the pipeline is not closed".into()))?;
        let (options, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(options)
    }

    /// Reads the options of the pass `name`, and creates that.
    fn pass(&mut self, name: &str) -> Result<Instance> {
        let info = find_pass(self.context, name).map_err(|message| self.error(name, message))?;
        let options = self.options()?;
        create_pass(self.context, info, options).map_err(|error| {
            self.error(
                if error.offset == 0 {
                    name
                } else {
                    &options[error.offset..]
                },
                error.message,
            )
            .or_in_file(error.in_file)
        })
    }

    /// Reads what follows `anchor(`.
    fn nest(&mut self, anchor: &str, depth: usize) -> Result<Pipeline> {
        if depth > MAX_NESTING {
            let message = format!("the pipeline nests more deeply than the limit of {MAX_NESTING}");
            return Err(self.error(anchor, message));
        }
        let kind = (anchor != "any")
            .then(|| find_anchor(self.context, anchor))
            .transpose();
        let kind = kind.map_err(|message| self.error(anchor, message))?;
        let mut pipeline = Pipeline {
            anchor: kind,
            steps: Vec::new(),
        };
        while !self.eat(')') {
            if !pipeline.steps.is_empty() && !self.eat(',') {
                return Err(self.expected("',' or ')'"));
            }
            let name = self.name()?;
            if self.eat('(') {
                pipeline.nest(self.nest(name, depth + 1)?);
                continue;
            }

            let pass = self.pass(name)?;
            if let Scope::Op(needed) = pass.scope
                && kind.is_some_and(|kind| kind.name() != needed)
            {
                let message =
                    format!("the pass '{name}' cannot run on '{anchor}'; write '{needed}({name})'");
                return Err(self.error(name, message));
            }
            pipeline.steps.push(Step::Pass(pass));
        }
        Ok(pipeline)
    }
}
