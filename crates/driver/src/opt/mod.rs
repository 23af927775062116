//! `opt`: read, verify, run passes, write.

mod flags;
pub mod inspect;
mod reproducer;
mod upstream;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
pub(crate) use flags::SPLIT_MARKER;
use flags::{Checked, Flags, Request};
use inspect::Inspector;
use laminir_core::{Body, Context, ContextBuilder, Diagnostic, PrintOptions};
use laminir_passes::{FoundElsewhere, PassInfo, Pipeline, PipelineError, PipelineOptions};

use crate::command::{conclude, show, tell};
use crate::files::{self, Input, Output};
use crate::{Command, Strictness, check_expected, check_round_trip};

/// The status of a Rust program that panics.
const PANIC_STATUS: u8 = 101;
/// On less input than this, a thread costs more to start than it saves.
const BYTES_PER_THREAD: usize = 8 << 10;

/// Reads MLIR, runs passes on it and writes it, with the flags of `mlir-opt`.
pub const OPT: Command = Command {
    name: "opt",
    summary: "Read MLIR, run passes on it, and write it",
    flags: Flags::with_passes,
    run,
};

fn run(mut builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    let flags = match Flags::read(name, arguments, &builder.clone().build())? {
        Request::Run(flags) => *flags,
        Request::Print(text) => return print(&text),
    };

    if flags.mlir_disable_threading {
        builder = builder.threads(1);
    }
    builder = builder.assume_distinct_arguments(flags.assume_distinct_arguments);
    if let Some(cpu) = &flags.cpu {
        builder = builder.provide(laminir_passes::Target::named(cpu).map_err(anyhow::Error::msg)?);
    }
    let Some(builder) = flags.irdl.load(builder, Some(&flags.input))? else {
        return Ok(ExitCode::FAILURE);
    };
    let (builder, inspector) = Inspector::install(&flags.inspect, builder);
    let context = &builder
        .allow_unregistered(flags.allow_unregistered_dialect)
        .remarks(flags.remarks)
        .provide(FoundElsewhere(upstream::about_pass))
        .build();
    let passes = PassInfo::all(context);

    if flags.show_dialects {
        let mut names: Vec<_> = context.dialects().collect();
        names.sort_unstable();
        return print(&format!("Available Dialects: {}\n", names.join(",")));
    }
    if flags.list_passes {
        return print(&flags::describe_passes(&passes));
    }

    let pipeline = match flags.pipeline(context) {
        Ok(pipeline) => pipeline,
        Err(error) => {
            return Ok(conclude(
                context,
                &[error.downcast::<PipelineError>()?.to_diagnostic(context)],
            ));
        }
    };

    flags.check_output_format()?;
    flags.check_outputs(context)?;
    let options = flags.run_options(&passes)?;
    let input = &match files::read(context, &flags.input)? {
        Ok(input) => input,
        Err(error) => {
            show(context, &[error]);
            return Ok(ExitCode::FAILURE);
        }
    };

    ensure!(
        flags.verify_diagnostics.is_none() || matches!(input, Input::Text(_)),
        "'--verify-diagnostics' needs comments, and {} is bytecode",
        input.name()
    );
    ensure!(
        !flags.emit_bytecode || input.pieces(flags.split_input_file.as_deref()).len() == 1,
        "a file of bytecode holds one module, so '--emit-bytecode' cannot write several pieces"
    );

    ensure!(
        flags.mlir_generate_reproducer.is_none()
            || input.pieces(flags.split_input_file.as_deref()).len() == 1,
        "a reproducer holds one module, so '--mlir-generate-reproducer' cannot take several pieces"
    );

    let mut job = Job {
        context,
        input,
        flags: &flags,
        pipeline,
        options,
        times: Default::default(),
        failed: Default::default(),
        panicked: Default::default(),
    };
    let written = context.run_sized(input.size().div_ceil(BYTES_PER_THREAD), || job.all_pieces());
    if flags.mlir_timing {
        job.report_times();
    }
    inspector
        .iter()
        .try_for_each(|it| it.conclude(context, input.name(), flags.mlir_timing))?;
    if job.panicked {
        return Ok(PANIC_STATUS.into());
    }
    if job.failed {
        return Ok(ExitCode::FAILURE);
    }
    written.with_context(|| match flags.output.to_str() {
        Some("-") => "cannot write the output".into(),
        _ => format!("cannot write {}", flags.output.display()),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn print(text: &str) -> Result<ExitCode> {
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// How a piece failed.
enum Stage {
    Input,
    Passes,
    Panic,
}

/// The work on one input.
struct Job<'a> {
    context: &'a Context,
    input: &'a Input,
    flags: &'a Flags,
    pipeline: Pipeline,
    options: PipelineOptions,
    times: Vec<(&'static str, Duration)>,
    failed: bool,
    panicked: bool,
}

impl Job<'_> {
    fn all_pieces(&mut self) -> Result<()> {
        let pieces = self.input.pieces(self.flags.split_input_file.as_deref());
        let mut first = self.piece(pieces[0].clone());
        let mut output = Output::open(&self.flags.output)?;
        for (index, range) in pieces.iter().enumerate() {
            if index > 0 {
                writeln!(output.writer, "{}", self.flags.output_split_marker)?;
            }
            let body = if index == 0 {
                first.take()
            } else {
                self.piece(range.clone())
            };
            let Some(body) = body else { continue };
            if self.flags.emit_bytecode {
                let written = self.timed("printer", |job| {
                    job.write_bytecode(&body, &mut output.writer)
                })?;
                if let Err(errors) = written {
                    show(self.context, &errors);
                    self.failed = true;
                }
            } else {
                self.timed("printer", |job| job.write(&body, &mut output.writer))?;
            }
            if index + 1 == pieces.len() {
                // The process is about to end, which frees it faster.
                std::mem::forget(body);
            }
        }
        if !self.failed {
            output.commit(self.flags.write_if_changed)?;
        }
        Ok(())
    }

    /// Compiles one piece, and shows or checks its diagnostics.
    fn piece(&mut self, range: Range<usize>) -> Option<Body> {
        let mut diagnostics = Vec::new();
        let compiled = self.compile(range.clone(), &mut diagnostics);
        let needs_reproducer = matches!(compiled, Err(Stage::Panic))
            || matches!(compiled, Err(Stage::Passes))
                && self.flags.mlir_pass_pipeline_crash_reproducer.is_some();
        self.panicked |= matches!(compiled, Err(Stage::Panic));
        self.failed |= self.panicked;
        let body = compiled.ok();
        if let Some(checked) = self.flags.verify_diagnostics
            && let Input::Text(source) = self.input
        {
            let strictness = match checked {
                Checked::All => Strictness::All,
                Checked::OnlyExpected => Strictness::OnlyExpected,
            };
            diagnostics = check_expected(
                self.context,
                source,
                range.clone(),
                &diagnostics,
                strictness,
            );
            self.failed |= !diagnostics.is_empty();
        } else {
            self.failed |= body.is_none();
        }
        show(self.context, &diagnostics);
        // The input of `--run-reproducer` is one already, so another is written only on request.
        let is_requested = self.flags.mlir_pass_pipeline_crash_reproducer.is_some();
        if needs_reproducer && (is_requested || !self.flags.run_reproducer) {
            tell(
                &self
                    .save_reproducer(range)
                    .unwrap_or_else(|error| format!("error: {error:#}\n")),
            );
        }
        body
    }

    /// Reads the piece again, which spares every run that succeeds a copy of it. Returns what to
    /// tell the user.
    fn save_reproducer(&self, range: Range<usize>) -> Result<String> {
        let input = self.parse(range)?;
        let path = &self.flags.mlir_pass_pipeline_crash_reproducer;
        let path = reproducer::save(input, &self.pipeline, &self.options, path.as_deref())?;
        let flags = [
            (
                self.flags.allow_unregistered_dialect,
                " --allow-unregistered-dialect",
            ),
            (self.flags.no_implicit_module, " --no-implicit-module"),
            (
                self.flags.assume_distinct_arguments,
                " --assume-distinct-arguments",
            ),
        ];
        let mut flags: String = flags
            .iter()
            .filter(|flag| flag.0)
            .map(|flag| flag.1)
            .collect();
        if let Some(cpu) = &self.flags.cpu {
            flags += &format!(" --cpu={cpu}");
        }
        for path in &self.flags.irdl.paths {
            flags += &format!(" --irdl-file={}", path.display());
        }
        Ok(format!(
            "note: to see this again, pass the arguments: {} --run-reproducer{flags}\n",
            path.display()
        ))
    }

    fn read(&mut self, range: Range<usize>) -> Result<Body, Vec<Diagnostic>> {
        let mut body = self
            .timed("parser", |job| job.parse(range))
            .map_err(|error| [error])?;
        self.timed("verifier", |_| body.verify(None))?;
        if self.flags.verify_roundtrip {
            for is_generic in [false, true] {
                let mut options = PrintOptions::default();
                options.generic = is_generic;
                options.locations = is_generic;
                check_round_trip(&body, options).map_err(|error| [error])?;
            }
        }
        if self.flags.run_reproducer {
            self.pipeline =
                reproducer::load(&mut body, &mut self.options).map_err(|error| [error])?;
        }
        Ok(body)
    }

    fn compile(
        &mut self,
        range: Range<usize>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Body, Stage> {
        let mut body = self.read(range).map_err(|errors| {
            diagnostics.extend(errors);
            Stage::Input
        })?;
        if self.flags.dump_pass_pipeline {
            tell(&(self.pipeline.to_text(body.kind(body.root())) + "\n"));
        }
        if let Some(path) = &self.flags.mlir_generate_reproducer
            && let Err(error) =
                reproducer::save(body.clone(), &self.pipeline, &self.options, Some(path))
        {
            tell(&format!("error: {error:#}\n"));
            self.failed = true;
        }
        let mut report = self.pipeline.run_with(&mut body, &self.options);
        tell(&report.dumps);
        diagnostics.append(&mut report.diagnostics);
        for &(name, time) in report.times.iter() {
            self.add_time(name, time);
        }
        match (report.panicked(), report.failed()) {
            (true, _) => Err(Stage::Panic),
            (_, true) => Err(Stage::Passes),
            _ => Ok(body),
        }
    }

    fn parse(&self, range: Range<usize>) -> laminir_core::Result<Body> {
        (self.input).parse(self.context, range, self.flags.no_implicit_module)
    }

    fn write(&self, body: &Body, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let mut print = self.options.print;
        print.generic |= self.options.skip_verification && body.verify(None).is_err();
        body.write(print, out)?;
        if print.local_scope {
            Ok(())
        } else {
            out.write_all(b"\n")
        }
    }

    /// The inner errors say why bytecode cannot hold `body`.
    fn write_bytecode(
        &self,
        body: &Body,
        out: &mut dyn Write,
    ) -> io::Result<Result<(), Vec<Diagnostic>>> {
        if self.options.skip_verification
            && let Err(errors) = body.verify(None)
        {
            return Ok(Err(errors));
        }
        match laminir_bytecode::encode(body, &self.flags.bytecode_options()) {
            Ok(encoded) => encoded.write_to(out).map(Ok),
            Err(error) => Ok(Err(vec![error])),
        }
    }

    fn timed<R>(&mut self, name: &'static str, work: impl FnOnce(&Self) -> R) -> R {
        let start = Instant::now();
        let result = work(self);
        self.add_time(name, start.elapsed());
        result
    }

    fn add_time(&mut self, name: &'static str, time: Duration) {
        match self.times.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += time,
            None => self.times.push((name, time)),
        }
    }

    fn report_times(&self) {
        let total: Duration = self.times.iter().map(|entry| entry.1).sum();
        tell("Time in seconds (that of passes is added over all threads)\n");
        for (name, time) in self.times.iter().chain([&("total", total)]) {
            let share = 100.0 * time.div_duration_f64(total);
            tell(&format!(
                "{:10.4} {share:5.1}%  {name}\n",
                time.as_secs_f64()
            ));
        }
    }
}
