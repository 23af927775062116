//! Passes that are Python functions.

use std::sync::Arc;

use laminir::{Body, Diagnostic, OptionValue, PassContext, PassFn, PassInfo, PassOptions, Scope};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::lasting;
use crate::callback::call_python;
use crate::contexts;
use crate::errors::InternalError;
use crate::ir::{Home, OpHandle};

/// The value of an option. Its default says which type it has.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum Setting {
    Truth(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

struct Number(f64);

impl OptionValue for Number {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| "a number".to_owned())
    }

    fn show(&self) -> String {
        self.0.to_string()
    }
}

impl Setting {
    fn declare(&mut self, name: &'static str, options: &mut PassOptions) {
        match self {
            Self::Truth(value) => options.add(name, "", value),
            Self::Integer(value) => options.add(name, "", value),
            Self::Text(value) => options.add(name, "", value),
            Self::Float(value) => {
                let mut number = Number(*value);
                options.add(name, "", &mut number);
                *value = number.0;
            }
        }
    }
}

/// Makes `function` known to pipelines. Each of `defaults` is a keyword of it, and an option of the pass.
#[pyfunction]
pub fn declare_pass(
    name: &str,
    summary: &str,
    function: Py<PyAny>,
    defaults: Vec<(String, Setting)>,
) {
    let function = Arc::new(function);
    let configure = move |options: &mut PassOptions| {
        let mut settings = defaults.clone();
        for (keyword, setting) in &mut settings {
            setting.declare(lasting(&keyword.replace('_', "-")), options);
        }
        python_pass(function.clone(), settings)
    };
    let scope = Scope::Op("builtin.module");
    contexts::add_pass(PassInfo::loaded(
        lasting(name),
        lasting(summary),
        scope,
        configure,
    ));
}

/// Calls `function` with the module, and with `settings` as keywords.
pub fn python_pass(function: Arc<Py<PyAny>>, settings: Vec<(String, Setting)>) -> PassFn {
    Box::new(move |cx: &mut PassContext| {
        let context = cx.context().clone();
        let location = cx.location(cx.root());
        // Python owns the module meanwhile, so that the pass can do with it all that other code can.
        let (placeholder, _) = Body::module(&context);
        let home = Home::owning(std::mem::replace(cx.body_mut(), placeholder), false);

        let outcome = call_python(&context, |py| {
            let keywords = settings.clone().into_py_dict(py)?;
            function
                .call(py, (OpHandle::root(py, &home)?,), Some(&keywords))
                .map(drop)
        });
        let module = home.module().expect("it is owned");
        let outcome = match module.take("the module that a pass is given lasts only for that call")
        {
            Some(mut body) => {
                body.set_context(&context);
                *cx.body_mut() = body;
                outcome
            }
            None => outcome.and(Err(InternalError::new_err("the module was lost"))),
        };
        outcome.map_err(|cause| {
            let name = cx.editor().unwrap_or_default();
            Diagnostic::error(location, format_args!("the pass '{name}' failed: {cause}"))
                .caused_by(cause)
        })
    })
}
