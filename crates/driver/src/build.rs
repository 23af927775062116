//! `build`: read, verify, and compile to a file.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser, ValueEnum};
use laminir_core::ContextBuilder;
use laminir_passes::Target;
use laminir_passes::backend::Product;

use crate::command::{conclude, with_flags};
use crate::files::{self, Output};
use crate::irdl_files::IrdlFiles;
use crate::native::{BackendFlag, FastMathFlag};
use crate::{Command, overwrite};

/// Compiles a module to LLVM IR, assembly, an object file or an executable.
pub const BUILD: Command = Command {
    name: "build",
    summary: "Compile a module to native code",
    flags: |_| Flags::command(),
    run,
};

/// Compiles a module with LLVM at -O3, or with Cranelift.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// The file to write, or - for the standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Leave the output file alone if it would stay the same
    #[arg(long)]
    write_if_changed: bool,
    /// What to write [default: llvm for - and .ll, assembly for .s, object for .o, else executable]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// The function that an executable runs [default: main]
    #[arg(long, short, value_name = "NAME")]
    entry: Option<String>,
    /// The processor, by LLVM's name such as x86-64-v3 [default: this one]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    #[command(flatten)]
    backend: BackendFlag,
    #[command(flatten)]
    fast_math: FastMathFlag,
    #[command(flatten)]
    irdl: IrdlFiles,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    Llvm,
    Assembly,
    Object,
    Executable,
}

impl Emit {
    fn suggested_by(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("ll") => Self::Llvm,
            Some("s") => Self::Assembly,
            Some("o") => Self::Object,
            _ if files::is_standard(path) => Self::Llvm,
            _ => Self::Executable,
        }
    }
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let emit = flags
            .emit
            .unwrap_or_else(|| Emit::suggested_by(&flags.output));
        ensure!(
            flags.entry.is_none() || emit == Emit::Executable,
            "only an executable has an --entry"
        );
        let product = match emit {
            Emit::Llvm => Product::LlvmIr,
            Emit::Assembly => Product::Assembly,
            Emit::Object => Product::Object,
            Emit::Executable => Product::Executable(
                flags
                    .entry
                    .as_deref()
                    .unwrap_or("main")
                    .trim_start_matches('@'),
            ),
        };
        let outputs = [("-o", &*flags.output)];
        overwrite::spare_input(&flags.input, &outputs)?;
        overwrite::keep_apart(&outputs)?;
        flags.irdl.spare(&outputs)?;

        let Some(builder) = flags.irdl.load(builder, Some(&flags.input))? else {
            return Ok(ExitCode::FAILURE);
        };
        // The backend knows more processors, and refuses a name that is none.
        let target = Target::named(flags.cpu.as_deref().unwrap_or("native"));
        let builder = flags
            .backend
            .configure(builder, target.unwrap_or(Target::baseline()))?;
        let context = &flags.fast_math.configure(builder).build();
        let backend = flags.backend.choose(context)?;
        let built = files::load(context, &flags.input)?.and_then(|module| {
            backend
                .build(
                    flags.fast_math.apply(module)?,
                    product,
                    flags.cpu.as_deref(),
                )
                .map_err(|it| vec![it])
        });
        if let Ok(bytes) = &built {
            write(&flags, bytes, emit == Emit::Executable)
                .with_context(|| format!("cannot write {}", flags.output.display()))?;
        }
        Ok(conclude(context, &built.err().unwrap_or_default()))
    })
}

fn write(flags: &Flags, bytes: &[u8], is_executable: bool) -> Result<()> {
    let mut output = Output::open(&flags.output)?;
    output.writer.write_all(bytes)?;
    if is_executable {
        output.make_executable()?;
    }
    Ok(output.commit(flags.write_if_changed)?)
}
