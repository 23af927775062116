//! Pipelines: passes in order, some of them nested under the ops that they run on.

mod error;
mod parse;
mod run;

pub use error::PipelineError;
use laminir_core::{Body, Context, OpKind, did_you_mean};
pub use run::{PassFilter, PipelineOptions, PipelineReport};

use crate::options::OptionError;
use crate::pass::{Instance, Loaded};
use crate::{FoundElsewhere, PassFn, PassInfo, Scope};

/// Passes to run in order. The default one is empty, and runs on any op.
#[derive(Default)]
pub struct Pipeline {
    /// The op that it runs on, or `None` for any.
    anchor: Option<OpKind>,
    steps: Vec<Step>,
}

enum Step {
    Pass(Instance),
    /// Each child goes through those of these pipelines that fit it, so it is visited once.
    Nested(Vec<Pipeline>),
    /// A pass for one kind of op, which is the op at hand or else its children.
    Implicit(Pipeline),
}

impl Pipeline {
    /// Reads a pipeline such as `builtin.module(func.func(cse,canonicalize{top-down=false}))`.
    pub fn parse(context: &Context, text: &str) -> Result<Self, PipelineError> {
        parse::pipeline(context, text)
    }

    /// Appends a pass as its flag does: one that needs a certain op runs on each such child, unless
    /// the root is that op. `options` is as in `top-down=false max-iterations=3`.
    pub fn add(
        &mut self,
        context: &Context,
        name: &str,
        options: &str,
    ) -> Result<(), PipelineError> {
        let info = find_pass(context, name).map_err(PipelineError::new)?;
        let pass = create_pass(context, info, options).map_err(|error| {
            let flag = format!("--{name}=");
            PipelineError::at(
                "<flag>",
                &format!("{flag}{options}"),
                flag.len() + error.offset,
                error.message,
            )
            .or_in_file(error.in_file)
        })?;
        self.push(context, pass)
    }

    /// As [`add`](Self::add), with default options, for a pass that the context need not know.
    pub fn add_pass(&mut self, context: &Context, pass: &PassInfo) -> Result<(), PipelineError> {
        self.push(
            context,
            (pass.create)(context, "")
                .map_err(|error| PipelineError::new(error.message).or_in_file(error.in_file))?,
        )
    }

    /// As [`add`](Self::add), for each item of a list such as `canonicalize,func.func(cse)`.
    pub fn add_list(&mut self, context: &Context, text: &str) -> Result<(), PipelineError> {
        parse::list(context, text, self)
    }

    /// As [`add`](Self::add), for a function. Messages and traces call it `name`.
    pub fn add_fn(
        &mut self,
        context: &Context,
        name: &'static str,
        scope: Scope,
        work: PassFn,
    ) -> Result<(), PipelineError> {
        let pass = Instance {
            name,
            options: String::new(),
            scope,
            pass: Box::new(Loaded(work)),
        };
        self.push(context, pass)
    }

    fn push(&mut self, context: &Context, pass: Instance) -> Result<(), PipelineError> {
        let Scope::Op(anchor) = pass.scope else {
            self.steps.push(Step::Pass(pass));
            return Ok(());
        };
        let anchor = Some(find_anchor(context, anchor).map_err(PipelineError::new)?);
        match self.steps.last_mut() {
            Some(Step::Implicit(last)) if last.anchor == anchor => {
                last.steps.push(Step::Pass(pass))
            }
            _ => self.steps.push(Step::Implicit(Self {
                anchor,
                steps: vec![Step::Pass(pass)],
            })),
        }
        Ok(())
    }

    /// Runs the passes on `body`, which must be valid, and verifies after each one.
    pub fn run(&self, body: &mut Body) -> PipelineReport {
        self.run_with(body, &PipelineOptions::default())
    }

    /// The text that [`parse`](Self::parse) reads as this pipeline, when that runs on an op of kind
    /// `root`.
    pub fn to_text(&self, root: OpKind) -> String {
        self.nest_text(Some(root))
    }

    fn nest_text(&self, kind: Option<OpKind>) -> String {
        let kind = self.anchor.or(kind);
        format!(
            "{}({})",
            kind.map_or("any", OpKind::name),
            self.steps_text(kind)
        )
    }

    fn steps_text(&self, kind: Option<OpKind>) -> String {
        let steps = self.steps.iter().map(|step| match step {
            Step::Pass(Instance { name, options, .. })
                if options.is_empty() || options.starts_with('{') =>
            {
                format!("{name}{options}")
            }
            Step::Pass(Instance { name, options, .. }) => format!("{name}{{{options}}}"),
            Step::Nested(all) => all
                .iter()
                .map(|it| it.nest_text(None))
                .collect::<Vec<_>>()
                .join(","),
            Step::Implicit(inner) if inner.anchor == kind => inner.steps_text(kind),
            Step::Implicit(inner) => inner.nest_text(None),
        });
        steps.collect::<Vec<_>>().join(",")
    }

    fn nest(&mut self, nested: Self) {
        match self.steps.last_mut() {
            Some(Step::Nested(siblings)) => siblings.push(nested),
            _ => self.steps.push(Step::Nested(vec![nested])),
        }
    }

    /// The op that the anchor or a pass needs, if that is not `kind`.
    fn other_op_needed(&self, kind: OpKind) -> Option<&'static str> {
        let of_passes = self.steps.iter().filter_map(|step| match step {
            Step::Pass(Instance {
                scope: Scope::Op(name),
                ..
            }) => Some(*name),
            _ => None,
        });
        self.anchor
            .map(OpKind::name)
            .into_iter()
            .chain(of_passes)
            .find(|&name| name != kind.name())
    }
}

fn find_pass<'a>(context: &'a Context, name: &str) -> Result<&'a PassInfo, String> {
    let all = || context.provided::<PassInfo>();
    let found = all().filter(|pass| pass.name() == name).last();
    found.ok_or_else(|| {
        let hint = FoundElsewhere::hint(context, name, None)
            .unwrap_or_else(|| did_you_mean(name, all().map(PassInfo::name)));
        format!("there is no pass '{name}'{hint}")
    })
}

fn create_pass(context: &Context, info: &PassInfo, options: &str) -> Result<Instance, OptionError> {
    (info.create)(context, options).map_err(|error| OptionError {
        message: format!("for the pass '{}', {}", info.name(), error.message),
        ..error
    })
}

fn find_anchor(context: &Context, name: &str) -> Result<OpKind, String> {
    let is_unknown_dialect = name
        .split_once('.')
        .is_some_and(|(dialect, _)| !context.has_dialect(dialect));
    match context.op_kind(name) {
        Some(kind) if kind.has_own_body() => Ok(kind),
        Some(_) => Err(format!(
            "passes cannot run on '{name}': it is not isolated as a function or module is"
        )),
        None if is_unknown_dialect && context.allows_unregistered() => {
            Ok(OpKind::unregistered(name))
        }
        None => {
            let anchors = context
                .op_kinds()
                .filter(|kind| kind.has_own_body())
                .map(OpKind::name);
            Err(format!(
                "there is no op '{name}' to run passes on{}",
                did_you_mean(name, anchors.chain(["any"]))
            ))
        }
    }
}
