//! `Module.run`: pipelines of passes, patterns and functions, with tracing and checking.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use laminir::driver::inspect::{Granularity, Inspector, Options};
use laminir::saturate::Saturation;
use laminir::{
    Context, Conversion, Diagnostic, Greedy, Ident, Location, OpKind, PassFn, Pipeline,
    PipelineError, PipelineOptions, PipelineReport, RewriteDriver, Scope, Severity, Type,
    TypeConverter,
};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::author::{PyPatterns, python_pass};
use crate::callback::call_python;
use crate::contexts::{self, Purpose};
use crate::entities::PyType;
use crate::errors::{InternalError, OrRaise, describe, raise};
use crate::ir::{Kind, OpHandle};
use crate::work;

/// One argument of `Module.run`.
#[pyclass(module = "laminir._core", frozen)]
pub struct Step {
    action: Action,
    /// Whether it calls Python for each op.
    is_serial: bool,
}

enum Action {
    Passes(String),
    /// Makes a pass with this name, for one run.
    Made(&'static str, Scope, Box<dyn Fn() -> PassFn + Send + Sync>),
}

impl Step {
    fn of_driver<D: RewriteDriver + Send + 'static>(
        name: &'static str,
        patterns: &PyPatterns,
        driver: D,
    ) -> Self {
        let driver = Arc::new(driver);
        let make = move || -> PassFn {
            let driver = driver.clone();
            Box::new(move |cx| cx.apply(&*driver))
        };
        Self {
            action: Action::Made(name, Scope::EachBody, Box::new(make)),
            is_serial: patterns.calls_python,
        }
    }

    fn add_to(&self, pipeline: &mut Pipeline, context: &Context) -> Result<(), PipelineError> {
        match &self.action {
            Action::Passes(text) => pipeline.add_list(context, text),
            Action::Made(name, scope, make) => pipeline.add_fn(context, name, *scope, make()),
        }
    }
}

#[pymethods]
impl Step {
    #[staticmethod]
    fn passes(text: String) -> Self {
        Self {
            action: Action::Passes(text),
            is_serial: false,
        }
    }

    #[staticmethod]
    fn function(name: &str, function: Py<PyAny>) -> Self {
        let function = Arc::new(function);
        let make = move || python_pass(function.clone(), Vec::new());
        Self {
            action: Action::Made(Ident::new(name).as_str(), Scope::Whole, Box::new(make)),
            is_serial: false,
        }
    }

    #[staticmethod]
    fn greedy(patterns: &PyPatterns, top_down: bool, fold: bool) -> Self {
        let mut driver = Greedy::new(patterns.patterns.clone());
        driver.top_down = top_down;
        driver.fold = fold;
        Self::of_driver("greedy", patterns, driver)
    }

    #[staticmethod]
    fn saturation(patterns: &PyPatterns) -> Self {
        Self::of_driver(
            "saturate",
            patterns,
            Saturation::new(patterns.patterns.clone()),
        )
    }

    #[staticmethod]
    fn conversion(
        patterns: &PyPatterns,
        dialects: Vec<String>,
        kinds: Vec<PyRef<Kind>>,
        types: Option<Py<PyAny>>,
    ) -> Self {
        let is_serial = patterns.calls_python || types.is_some();
        let plan = Arc::new(ConversionPlan {
            patterns: patterns.patterns.clone(),
            dialects: dialects.iter().map(|it| Ident::new(it).as_str()).collect(),
            kinds: kinds.iter().map(|it| it.kind).collect(),
            types,
        });
        let make = move || plan.clone().pass();
        Self {
            // It may change signatures.
            action: Action::Made("convert", Scope::Whole, Box::new(make)),
            is_serial,
        }
    }
}

struct ConversionPlan {
    patterns: laminir::Patterns,
    /// What must go.
    dialects: Vec<&'static str>,
    kinds: Vec<OpKind>,
    /// From a type to another, or to None.
    types: Option<Py<PyAny>>,
}

impl ConversionPlan {
    fn pass(self: Arc<Self>) -> PassFn {
        Box::new(move |cx| {
            let raised = Arc::new(Mutex::new(None));
            let outcome = cx.apply(&self.driver(cx.context(), &raised));
            match raised.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some(cause) => {
                    let message = format!("the conversion of types failed: {cause}");
                    Err(Diagnostic::error(Location::UNKNOWN, message).caused_by(cause))
                }
                None => outcome,
            }
        })
    }

    /// A converter cannot fail, so what Python raises there is put into `raised`.
    fn driver(
        self: &Arc<Self>,
        context: &Context,
        raised: &Arc<Mutex<Option<PyErr>>>,
    ) -> Conversion {
        let mut driver = Conversion::new(self.patterns.clone());
        for dialect in &self.dialects {
            driver = driver.illegal_dialect(dialect);
        }
        for &kind in &self.kinds {
            driver = driver.illegal_kind(kind);
        }
        if self.types.is_none() {
            return driver;
        }

        let plan = self.clone();
        let context = context.clone();
        let raised = raised.clone();
        let rule =
            move |ty, _: &TypeConverter| match call_python(&context, |py| plan.convert(py, ty)) {
                Ok(converted) => converted,
                Err(error) => {
                    raised
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .get_or_insert(error);
                    None
                }
            };
        driver.types(TypeConverter::default().rule(rule))
    }

    fn convert(&self, py: Python, ty: Type) -> PyResult<Option<Type>> {
        let Some(function) = &self.types else {
            return Ok(None);
        };
        let answer = function.bind(py).call1((PyType::wrap(py, ty)?,))?;
        (!answer.is_none())
            .then(|| PyType::read(&answer))
            .transpose()
    }
}

/// The keywords of `Module.run`.
#[derive(FromPyObject)]
pub struct Inspection {
    check: bool,
    prove: bool,
    count: bool,
    explain: bool,
    remarks: bool,
    trace: Option<PathBuf>,
}

impl Inspection {
    /// The context to run in, and its observer if it needs one.
    fn context(self, purpose: Purpose) -> (Context, Option<Arc<Inspector>>) {
        let mut options = Options::default();
        options.check_rewrites = self.check.then_some(Granularity::All);
        options.prove_rewrites = self.prove;
        options.pattern_statistics = self.count;
        options.explain_patterns = self.explain.then(Vec::new);
        options.trace_html = self.trace;
        if options == Options::default() && !self.remarks {
            return (contexts::current(purpose), None);
        }

        // A trace is in the order of the text.
        let is_serial = purpose.is_serial || options.trace_html.is_some();
        let threads = contexts::current(Purpose {
            is_serial,
            ..purpose
        });
        let builder = contexts::builder(purpose).remarks(self.remarks);
        let (builder, inspector) = Inspector::install(&options, builder);
        (builder.threads_of(&threads).build(), inspector)
    }
}

/// The diagnostics, what passes have printed, how often each pattern has applied, and how many changes
/// were made, tested and proved.
type Findings<'py> = (
    Vec<Bound<'py, PyAny>>,
    String,
    BTreeMap<&'static str, usize>,
    [usize; 3],
);

#[pyfunction]
pub fn run<'py>(
    py: Python<'py>,
    module: &OpHandle,
    steps: Vec<Bound<'py, Step>>,
    inspection: Inspection,
) -> PyResult<Findings<'py>> {
    let module = module.module()?;
    module.verify(py)?;
    let is_serial = steps.iter().any(|step| step.get().is_serial);
    let (context, inspector) = inspection.context(Purpose {
        is_serial,
        ..module.purpose()
    });

    let steps: Vec<&Step> = steps.iter().map(Bound::get).collect();
    let report = module.try_changes(py, |body| {
        body.set_context(&context);
        let report = work::long(py, &context, || apply(&steps, &context, body))?;
        let report = report.or_raise(py, &context)?;
        // The trace of a run that has failed is the most wanted.
        let traced = inspector
            .as_ref()
            .map_or(Ok(()), |it| it.write_traces("<module>"));
        if report.panicked() {
            let errors = report
                .diagnostics
                .iter()
                .filter(|it| it.severity() == Severity::Error);
            return Err(InternalError::new_err(String::from_iter(
                errors.map(|it| context.render(it, false)),
            )));
        }
        if report.failed() {
            return Err(raise(py, &context, &report.diagnostics));
        }
        traced.map_err(|error| PyOSError::new_err(format!("{error:#}")))?;
        Ok(report)
    })?;

    let described = report
        .diagnostics
        .iter()
        .map(|it| describe(py, &context, it));
    let coverage = inspector
        .as_ref()
        .and_then(|it| it.coverage())
        .unwrap_or_default();
    Ok((
        described.collect::<PyResult<_>>()?,
        report.dumps,
        inspector.map(|it| it.applied()).unwrap_or_default(),
        [coverage.rewrites, coverage.compared, coverage.proved],
    ))
}

fn apply(
    steps: &[&Step],
    context: &Context,
    body: &mut laminir::Body,
) -> laminir::Result<PipelineReport> {
    let mut pipeline = Pipeline::default();
    for step in steps {
        let added = step.add_to(&mut pipeline, context);
        added.map_err(|error| error.to_diagnostic(context))?;
    }
    let mut options = PipelineOptions::default();
    options.catch_panics = true;
    Ok(pipeline.run_with(body, &options))
}
