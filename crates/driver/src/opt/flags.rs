//! The flags of `opt`. Clap reads the fixed ones; those of passes are picked out first, to keep
//! their order.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, ValueEnum};
use laminir_bytecode::{VERSION, WriteOptions};
use laminir_core::{Context, PrintOptions, did_you_mean};
use laminir_passes::{PassFilter, PassInfo, Pipeline, PipelineOptions};

use super::upstream;
use crate::irdl_files::IrdlFiles;
use crate::overwrite;

pub const SPLIT_MARKER: &str = "// -----";

/// Reads MLIR, runs passes on it, and writes the result. A flag takes one dash or two, and @FILE
/// stands for the words of that file.
#[derive(Parser)]
#[command(version, args_override_self = true)]
pub struct Flags {
    /// The file to read, or - for the standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The file to write, which is replaced only on success
    #[arg(short, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Leave the output file alone if it would stay the same
    #[arg(long)]
    pub write_if_changed: bool,
    /// The passes to run, as in 'builtin.module(func.func(cse))'
    #[arg(short, long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Treat the pieces between markers as inputs of their own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = SPLIT_MARKER)]
    pub split_input_file: Option<String>,
    /// The line to write between the outputs of the pieces
    #[arg(long, value_name = "MARKER", default_value = SPLIT_MARKER)]
    pub output_split_marker: String,
    /// Accept ops, types and attributes of unknown dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
    #[command(flatten)]
    pub irdl: IrdlFiles,
    /// Do not put the input in a module; it must be one op
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Compare diagnostics with the expected-error comments and their like
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all")]
    pub verify_diagnostics: Option<Checked>,
    /// Verify after each pass, unless this is =false
    #[arg(long, default_value = "true")]
    verify_each: bool,
    /// Check that the input prints and reads back as the same IR
    #[arg(long)]
    pub verify_roundtrip: bool,
    /// Write bytecode instead of text
    #[arg(long)]
    pub emit_bytecode: bool,
    /// The version of the bytecode to write [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=VERSION))]
    emit_bytecode_version: Option<u64>,
    /// Leave the data of blobs out of the resources of the bytecode
    #[arg(long)]
    elide_resource_data_from_bytecode: bool,
    /// Write dense_resource<__elided__> for a constant of more elements, unless it is a splat
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<usize>,
    /// Leave out each resource whose text has more characters
    #[arg(long, value_name = "N")]
    mlir_elide_resource_strings_if_larger: Option<usize>,
    /// Write a constant of more elements as a hexadecimal string; -1 is never [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(-1..))]
    mlir_print_elementsattrs_with_hex_if_larger: Option<i64>,
    /// Write every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Write locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Write no aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// In the generic form, write properties as attributes, for dialects that mlir-opt loads from
    /// IRDL
    #[arg(long)]
    print_properties_as_attributes: bool,
    /// Dump the IR before these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,
    /// Dump the IR after these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,
    /// Dump the IR before every pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Dump the IR after every pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Dump the IR after a pass only if it changed
    #[arg(long)]
    mlir_print_ir_after_change: bool,
    /// Dump the IR after a pass only if it failed
    #[arg(long, conflicts_with = "mlir_print_ir_after_change")]
    mlir_print_ir_after_failure: bool,
    /// Dump the whole module, also around a pass that is nested in the pipeline
    #[arg(long)]
    mlir_print_ir_module_scope: bool,
    /// Print the pipeline to the standard error before it runs
    #[arg(long)]
    pub dump_pass_pipeline: bool,
    /// Add the op to each diagnostic; it must be =false
    #[arg(long)]
    mlir_print_op_on_diagnostic: bool,
    /// Promise that callers outside the module pass no overlapping memrefs, so that loop passes
    /// need not check
    #[arg(long)]
    pub assume_distinct_arguments: bool,
    /// The processor that passes tune for, by LLVM's name such as x86-64-v3 [default: this one]
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,
    /// Say what passes did, and why they left code alone
    #[arg(long)]
    pub remarks: bool,
    /// Report where the time went
    #[arg(long)]
    pub mlir_timing: bool,
    /// Use one thread; LAMINIR_THREADS sets any other number
    #[arg(long)]
    pub mlir_disable_threading: bool,
    /// List the dialects, and stop
    #[arg(long)]
    pub show_dialects: bool,
    /// List the passes, and stop
    #[arg(long)]
    pub list_passes: bool,
    /// Write a reproducer here if a pass fails; one that panics always leaves one
    #[arg(long, value_name = "FILE")]
    pub mlir_pass_pipeline_crash_reproducer: Option<PathBuf>,
    /// Write a reproducer here, whether or not a pass fails
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "mlir_pass_pipeline_crash_reproducer"
    )]
    pub mlir_generate_reproducer: Option<PathBuf>,
    /// Run the pipeline that the input, a reproducer, holds
    #[arg(long, conflicts_with = "pass_pipeline")]
    pub run_reproducer: bool,
    #[command(flatten)]
    pub inspect: super::inspect::Options,
    /// The name and the options of each pass that was given as a flag.
    #[arg(skip)]
    passes: Vec<(String, String)>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Checked {
    All,
    OnlyExpected,
}

pub enum Request {
    Run(Box<Flags>),
    /// The text for `--help` or `--version`.
    Print(String),
}

impl Flags {
    pub fn read(name: &str, arguments: Vec<OsString>, context: &Context) -> Result<Request> {
        let passes = &PassInfo::all(context);
        let mut command = Self::command()
            .name("laminir")
            .bin_name(name)
            .no_binary_name(true)
            .mut_args(allow_value);
        command.build();

        // Passes keep their order. The other flags go to clap, spelt as it wants them.
        let mut fixed = Vec::new();
        let mut chosen = Vec::new();
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let Some(flag) = argument
                .to_str()
                .and_then(|text| text.strip_prefix('-'))
                .filter(|it| !it.is_empty())
            else {
                fixed.push(argument);
                continue;
            };
            if flag == "-" {
                fixed.extend([argument].into_iter().chain(arguments));
                break;
            }

            let flag = flag.strip_prefix('-').unwrap_or(flag);
            let (key, value) = flag.split_once('=').unwrap_or((flag, ""));
            let is_short = |arg: &Arg| arg.get_short().is_some_and(|short| key.chars().eq([short]));
            if let Some(arg) = command
                .get_arguments()
                .find(|arg| arg.get_long() == Some(key) || is_short(arg))
            {
                fixed.push(format!("{}{flag}", if is_short(arg) { "-" } else { "--" }).into());
            } else if passes.iter().any(|pass| pass.name() == key) {
                chosen.push((key.to_owned(), value.to_owned()));
            } else if let Some(hint) = upstream::about_flag(context, key) {
                bail!("there is no flag or pass '--{key}'; {hint}");
            } else {
                let known = command.get_arguments().filter_map(Arg::get_long);
                let known: Vec<_> = known
                    .chain(passes.iter().map(|it| it.name()))
                    .map(|it| format!("--{it}"))
                    .collect();
                let suggestion =
                    did_you_mean(&format!("--{key}"), known.iter().map(String::as_str));
                bail!("there is no flag or pass '--{key}'{suggestion}");
            }
        }

        match command
            .try_get_matches_from_mut(fixed)
            .and_then(|matches| Self::from_arg_matches(&matches))
        {
            Ok(flags) => Ok(Request::Run(Box::new(Self {
                passes: chosen,
                ..flags
            }))),
            Err(error) if error.use_stderr() => {
                bail!(
                    "{}",
                    error.to_string().trim_start_matches("error: ").trim_end()
                )
            }
            Err(error) if error.kind() == clap::error::ErrorKind::DisplayVersion => {
                Ok(Request::Print(error.to_string()))
            }
            Err(help) => Ok(Request::Print(format!(
                "{help}\n{}",
                describe_passes(passes)
            ))),
        }
    }

    /// Every flag, those of the passes of `context` too.
    pub fn with_passes(context: &Context) -> clap::Command {
        let flag = |pass: &PassInfo| {
            Arg::new(pass.name())
                .long(pass.name())
                .help(pass.summary())
                .action(ArgAction::SetTrue)
        };
        Self::command().args(PassInfo::all(context).iter().map(flag))
    }

    /// Fails if an output would take the place of the input, or of another output.
    pub fn check_outputs(&self, context: &Context) -> Result<()> {
        let reproducer = self.mlir_pass_pipeline_crash_reproducer.as_deref();
        let mut outputs = self.inspect.outputs();
        outputs.extend(reproducer.map(|path| ("--mlir-pass-pipeline-crash-reproducer", path)));
        let reproducer = self.mlir_generate_reproducer.as_deref();
        outputs.extend(reproducer.map(|path| ("--mlir-generate-reproducer", path)));
        overwrite::spare_input(&self.input, &outputs)?;

        // The result may replace the input, unless it lacks the pieces that fail as they are
        // expected to.
        let result = ("-o", &*self.output);
        if self.verify_diagnostics.is_some() {
            overwrite::spare_input(&self.input, &[result])?;
        }
        outputs.push(result);
        self.irdl.spare(&outputs)?;
        // So far the context holds only the files that passes have loaded.
        for name in context.source_names() {
            overwrite::spare_input(name.as_ref(), &outputs)?;
        }
        overwrite::keep_apart(&outputs)
    }

    pub fn pipeline(&self, context: &Context) -> Result<Pipeline> {
        if let Some(text) = &self.pass_pipeline {
            if let Some((name, _)) = self.passes.first() {
                bail!(
                    "'--{name}' cannot be combined with '--pass-pipeline'; put it in the pipeline"
                );
            }
            return Ok(Pipeline::parse(context, text)?);
        }
        if let Some((name, _)) = self.passes.first().filter(|_| self.run_reproducer) {
            bail!("'--{name}' cannot be combined with '--run-reproducer'");
        }
        let mut pipeline = Pipeline::default();
        self.passes
            .iter()
            .try_for_each(|(name, options)| pipeline.add(context, name, options))?;
        Ok(pipeline)
    }

    pub fn run_options(&self, passes: &[PassInfo]) -> Result<PipelineOptions> {
        let known = || passes.iter().map(PassInfo::name);
        let filter = |all: bool, names: &[String]| {
            if let Some(name) = names
                .iter()
                .find(|name| known().all(|known| known != *name))
            {
                bail!("there is no pass '{name}'{}", did_you_mean(name, known()));
            }
            Ok(if all {
                PassFilter::All
            } else {
                PassFilter::Named(names.to_vec())
            })
        };
        ensure!(
            !self.mlir_print_op_on_diagnostic,
            "a diagnostic shows the line of its op and never the op, so '--mlir-print-op-on-diagnostic' must be =false"
        );
        let has_condition = self.mlir_print_ir_after_change || self.mlir_print_ir_after_failure;
        let after_any_pass = has_condition && self.mlir_print_ir_after.is_empty();
        let mut options = PipelineOptions::default();
        options.skip_verification = !self.verify_each;
        options.print_before = filter(self.mlir_print_ir_before_all, &self.mlir_print_ir_before)?;
        options.print_after = filter(
            self.mlir_print_ir_after_all || after_any_pass,
            &self.mlir_print_ir_after,
        )?;
        options.print_only_changes = self.mlir_print_ir_after_change;
        options.print_only_failures = self.mlir_print_ir_after_failure;
        options.print_outermost = self.mlir_print_ir_module_scope;
        options.timing = self.mlir_timing;
        options.catch_panics = true;
        options.print = self.print_options();
        Ok(options)
    }

    fn print_options(&self) -> PrintOptions {
        let mut options = PrintOptions::default();
        options.generic = self.mlir_print_op_generic;
        options.locations = self.mlir_print_debuginfo;
        options.local_scope = self.mlir_print_local_scope;
        options.properties_as_attributes = self.print_properties_as_attributes;
        options.limits.most_elements = self.mlir_elide_elementsattrs_if_larger;
        options.limits.longest_resource = self.mlir_elide_resource_strings_if_larger;
        options.limits.longest_list = (self.mlir_print_elementsattrs_with_hex_if_larger)
            .map(|longest| usize::try_from(longest).unwrap_or(usize::MAX));
        options
    }

    pub fn bytecode_options(&self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.version = self.emit_bytecode_version.unwrap_or(VERSION);
        options.elide_resources = self.elide_resource_data_from_bytecode;
        options
    }

    /// Fails at a flag for bytecode where text is written.
    pub fn check_output_format(&self) -> Result<()> {
        for (is_given, name) in [
            (
                self.emit_bytecode_version.is_some(),
                "emit-bytecode-version",
            ),
            (
                self.elide_resource_data_from_bytecode,
                "elide-resource-data-from-bytecode",
            ),
        ] {
            ensure!(
                !is_given || self.emit_bytecode,
                "'--{name}' needs '--emit-bytecode'"
            );
        }
        Ok(())
    }
}

/// Lets a switch also be written as `--switch=false` or `--switch=1`.
fn allow_value(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    let arg = if arg.get_default_values().is_empty() {
        arg.default_value("false")
    } else {
        arg
    };
    let arg = arg
        .action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true");
    arg.value_parser(BoolishValueParser::new())
        .value_name("BOOL")
        .hide_default_value(true)
        .hide_possible_values(true)
}

pub fn describe_passes(passes: &[PassInfo]) -> String {
    let mut text = String::from("Passes:\n");
    for pass in passes {
        text += &format!("  --{:<36} {}\n", pass.name(), pass.summary());
        for option in pass.options() {
            let default = if option.default.is_empty() {
                String::new()
            } else {
                format!(" [default: {}]", option.default)
            };
            text += &format!("      {:<34} {}{default}\n", option.name, option.help);
        }
    }
    text
}
