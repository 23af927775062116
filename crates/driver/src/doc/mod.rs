//! `doc`: the reference of dialects, patterns and passes, from their declarations.

pub(crate) mod markdown;
pub(crate) mod markup;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::{CommandFactory, Parser};
use laminir_core::__private::DialectTables;
use laminir_core::{Context, ContextBuilder, OpKind, did_you_mean};
use laminir_passes::PassInfo;
use laminir_rewrite::Patterns;

use crate::command::with_flags;
use crate::irdl_files::IrdlFiles;
use crate::{Command, files, overwrite};

/// Writes the reference of a tool's dialects, patterns and passes, or exports dialects as IRDL and
/// their rules as PDL.
pub const DOC: Command = Command {
    name: "doc",
    summary: "Write the reference of dialects and passes, or IRDL or PDL",
    flags: |_| Flags::command(),
    run,
};

const PASSES: &str = "passes";

/// Writes the reference of dialects, patterns and passes as Markdown.
#[derive(Parser)]
struct Flags {
    /// Dialects, ops, passes, or the word 'passes' [default: every dialect, and the passes]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Write NAME.md for each name, and an index, into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["irdl", "pdl"])]
    folder: Option<PathBuf>,
    /// The file to write
    #[arg(
        short,
        value_name = "FILE",
        default_value = "-",
        conflicts_with = "folder"
    )]
    output: PathBuf,
    /// Export the named dialects as IRDL, for mlir-opt --irdl-file
    #[arg(long, requires = "names")]
    irdl: bool,
    /// Export the dialects' rules that have no Rust in them as PDL, for opt --apply-rules
    #[arg(long, conflicts_with = "irdl")]
    pdl: bool,
    #[command(flatten)]
    loaded: IrdlFiles,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        overwrite::keep_apart(&[("-o", &flags.output)])?;
        flags.loaded.spare(&[("-o", &flags.output)])?;
        let Some(builder) = flags.loaded.load(builder, None)? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = &builder.build();

        let mut names: Vec<&str> = flags.names.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(context.dialect_tables().map(|dialect| dialect.name));
            names.sort_unstable();
            names.extend((!flags.pdl).then_some(PASSES));
        }
        let pages = || {
            names
                .iter()
                .map(|name| page(context, name))
                .collect::<Result<Vec<_>>>()
        };

        if flags.irdl {
            check_dialects(context, &names)?;
            files::write(&flags.output, laminir_irdl::export(context, &names))?;
        } else if flags.pdl {
            check_dialects(context, &names)?;
            let rules = Patterns::of_dialects(context, &names);
            files::write(&flags.output, &pdl_text(&rules)?)?;
        } else if let Some(folder) = &flags.folder {
            let pages = pages()?;
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            for (name, page) in names.iter().zip(pages) {
                files::write(&folder.join(file_name(name)), &page)?;
            }
            let links: String = names
                .iter()
                .map(|name| format!("- [{name}]({})\n", file_name(name)))
                .collect();
            files::write(&folder.join("index.md"), format!("# Reference\n\n{links}"))?;
        } else {
            files::write(&flags.output, pages()?.concat())?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// `index.md` is the list of pages, so the dialect of that name gets another.
fn file_name(page: &str) -> String {
    match page {
        "index" => "index-dialect.md".into(),
        _ => format!("{page}.md"),
    }
}

#[cfg(feature = "pdl")]
fn pdl_text(rules: &Patterns) -> Result<String> {
    Ok(laminir_pdl::export(rules.declarations()))
}

#[cfg(not(feature = "pdl"))]
fn pdl_text(_: &Patterns) -> Result<String> {
    bail!("'--pdl' needs a tool that is built with the feature 'pdl' of laminir")
}

fn check_dialects(context: &Context, names: &[&str]) -> Result<()> {
    if let Some(name) = names.iter().find(|name| !context.has_dialect(name)) {
        let hint = did_you_mean(name, context.dialects());
        bail!("there is no dialect '{name}'{hint}");
    }
    Ok(())
}

fn dialect<'a>(context: &'a Context, name: &str) -> Option<&'a DialectTables> {
    context
        .dialect_tables()
        .find(|dialect| dialect.name == name)
}

fn page(context: &Context, name: &str) -> Result<String> {
    let passes = PassInfo::all(context);
    if let Some(dialect) = dialect(context, name) {
        Ok(markdown::dialect(context, dialect))
    } else if let Some(kind) = context.op_kind(name) {
        Ok(markdown::op_with_patterns(context, kind))
    } else if let Some(pass) = passes.iter().find(|pass| pass.name() == name) {
        Ok(markdown::pass(pass))
    } else if name == PASSES {
        Ok(passes.iter().fold("# Passes\n\n".into(), |text, pass| {
            text + &markdown::pass(pass)
        }))
    } else {
        let known = context
            .dialects()
            .chain(context.op_kinds().map(OpKind::name))
            .chain(passes.iter().map(PassInfo::name));
        bail!(
            "there is no dialect, op or pass '{name}'{}",
            did_you_mean(name, known.chain([PASSES]))
        )
    }
}
