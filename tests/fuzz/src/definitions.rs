//! The targets `irdl` and `pdl`. An input is pieces with `// -----` between them: dialects in IRDL,
//! patterns in PDL, and modules that are read with the dialects and rewritten with the patterns.

use std::io;
use std::path::PathBuf;

use laminir::driver::check_round_trip;
use laminir::{Body, Context, Diagnostic, Driver, Greedy, Patterns, PrintOptions, irdl, pdl};

use crate::Outcome::{Checked, Refused};
use crate::running::describe;
use crate::{Verdict, samples};

const SEPARATOR: &str = "// -----\n";
const DIALECT: &str = "irdl.dialect";
const PATTERN: &str = "pdl.pattern";

/// The dialects of each file, alone and with each function that uses one.
pub fn dialect_samples(context: &Context, paths: &[PathBuf]) -> io::Result<Vec<String>> {
    let mut all = Vec::new();
    for file in samples::files(paths)? {
        let pieces = samples::pieces_with_named_files(&file)?;
        for dialects in pieces.iter().filter(|piece| piece.contains(DIALECT)) {
            let is_defined = |op: &str| {
                let (dialect, _) = op.split_once('.').unwrap_or_default();
                dialects.contains(&format!("{DIALECT} @{dialect}"))
            };
            let users = modules(&pieces).filter(|module| quoted_ops(module).any(is_defined));
            all.extend(users.map(|module| format!("{dialects}{SEPARATOR}{module}")));
            all.push(dialects.clone());
        }
    }
    Ok(accepted(context, all))
}

/// Each pattern of each file, alone and with each function that has an op of its.
pub fn pattern_samples(context: &Context, paths: &[PathBuf]) -> io::Result<Vec<String>> {
    let mut all = Vec::new();
    for file in samples::files(paths)? {
        let pieces = samples::pieces_with_named_files(&file)?;
        let dialects = pieces.iter().find(|piece| piece.contains(DIALECT));
        let dialects = dialects.map_or(String::new(), |text| format!("{text}{SEPARATOR}"));
        for pattern in pieces.iter().flat_map(|piece| piece.split(PATTERN).skip(1)) {
            let rules = format!("{dialects}{PATTERN}{pattern}");
            let may_match = |module: &String| quoted_ops(pattern).any(|op| module.contains(op));
            let users = modules(&pieces).filter(may_match);
            all.extend(users.map(|module| format!("{rules}{SEPARATOR}{module}")));
            all.push(rules);
        }
    }
    Ok(accepted(context, all))
}

/// Nearly all mutants of a sample that is refused would be refused as early.
fn accepted(context: &Context, all: Vec<String>) -> Vec<String> {
    let mut kept = samples::small(all);
    kept.retain(|sample| check(context, sample) != Ok(Refused));
    kept
}

fn modules(pieces: &[String]) -> impl Iterator<Item = String> {
    let is_module = |piece: &&String| !piece.contains(DIALECT) && !piece.contains(PATTERN);
    pieces
        .iter()
        .filter(is_module)
        .flat_map(|it| samples::parts(it))
}

fn quoted_ops(text: &str) -> impl Iterator<Item = &str> {
    let strings = text.split('"').skip(1).step_by(2);
    strings.filter(|string| string.contains('.'))
}

pub fn check(standard: &Context, input: &str) -> Verdict {
    let mut context = standard.clone();
    let mut patterns = None;
    let mut outcome = Refused;
    for piece in input.split(SEPARATOR) {
        let reader = if piece.contains(DIALECT) {
            standard
        } else {
            &context
        }
        .clone();
        let step = reader.run(|| {
            let module = reader.parse("input", piece)?;
            if piece.contains(DIALECT) {
                context = with_dialects(irdl::load(&module)?);
                Ok(check_export(&context, standard))
            } else if piece.contains(PATTERN) {
                patterns = Some(pdl::import(&module)?);
                Ok(Ok(Checked))
            } else {
                Ok::<_, Diagnostic>(check_module(module, patterns.as_ref()))
            }
        });
        outcome = match step {
            Ok(verdict) => verdict?,
            Err(error) if reader.render(&error, false).starts_with("input:") => return Ok(Refused),
            // The module around the input, and an op with `loc(unknown)`, have no place.
            Err(_) if piece.contains("loc") => return Ok(Refused),
            Err(error) => return Err(describe("an error has no place", &error, &reader)),
        };
    }
    Ok(outcome)
}

fn with_dialects(loaded: irdl::Loaded) -> Context {
    let builder = Driver::standard().context().threads(1);
    loaded.register(builder.allow_unregistered(true)).build()
}

/// What has been loaded into `context` is written as IRDL that can be loaded too.
fn check_export(context: &Context, standard: &Context) -> Verdict {
    let loaded = context
        .dialects()
        .filter(|name| !standard.has_dialect(name));
    let text = irdl::export(context, &loaded.collect::<Vec<_>>());
    let again = standard.parse("export", text.as_str());
    match again.and_then(|module| irdl::load(&module)) {
        Ok(_) => Ok(Checked),
        Err(error) => Err(describe("exported IRDL is refused", &error, standard) + &text),
    }
}

/// Patterns may be wrong or never end. That must be an error, and leave IR that can be shown.
fn check_module(mut module: Body, patterns: Option<&Patterns>) -> Verdict {
    let context = module.context().clone();
    check_round_trip(&module, PrintOptions::default())
        .map_err(|error| describe("a round trip fails", &error, &context))?;
    let Some(patterns) = patterns else {
        return Ok(Checked);
    };

    let outcome = Greedy::new(patterns.clone()).apply(&mut module, None);
    let errors = module.verify(None).err().unwrap_or_default();
    for diagnostic in outcome.diagnostics.iter().chain(&errors) {
        context.render(diagnostic, true);
    }
    let mut options = PrintOptions::default();
    options.generic = !errors.is_empty();
    module.to_text(options);
    Ok(Checked)
}
