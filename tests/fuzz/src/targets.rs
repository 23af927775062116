//! The targets whose input is a module.

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use laminir::driver::check_round_trip;
use laminir::{Context, Diagnostic, ParseOptions, PrintOptions};

use crate::Outcome::{Checked, Refused};
use crate::running::{apply, describe};
use crate::{Verdict, pipelines};

pub fn parser(context: &Context, input: &str) -> Verdict {
    let source = context
        .add_source("input", input)
        .map_err(|error| error.to_string())?;
    let mut options = ParseOptions::default();
    options.no_implicit_module = input.len().is_multiple_of(16);
    let errors = match context.parse_source(&source, &options) {
        Ok(module) => {
            // The generic form is promised to work before verification.
            let mut generic = PrintOptions::default();
            generic.generic = true;
            module.to_text(generic);
            module.verify(None).err().unwrap_or_default()
        }
        Err(error) if !context.render(&error, false).starts_with("input:") => {
            return Err(format!("an error has no place: {error}"));
        }
        Err(error) => vec![error],
    };
    errors
        .iter()
        .for_each(|error| _ = context.render(error, true));
    Ok(if errors.is_empty() { Checked } else { Refused })
}

pub fn round_trip(context: &Context, input: &str) -> Verdict {
    let Ok(module) = context.parse("input", input) else {
        return Ok(Refused);
    };
    for (generic, locations, local_scope) in [
        (false, false, false),
        (true, true, false),
        (false, true, false),
        (true, true, true),
    ] {
        let mut options = PrintOptions::default();
        (options.generic, options.locations, options.local_scope) =
            (generic, locations, local_scope);
        // A stated limit of the form with no aliases.
        if local_scope
            && module
                .to_text(options)
                .contains("<too large to write without aliases>")
        {
            continue;
        }
        check_round_trip(&module, options)
            .map_err(|error| describe(difference(&error), &error, context))?;
    }
    Ok(Checked)
}

/// The input chooses its passes, so each mutant meets others.
pub fn passes(context: &Context, checking: &Context, input: &str) -> Verdict {
    let Ok(mut module) = context.parse("input", input) else {
        return Ok(Refused);
    };
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut random = Rng::with_seed(hasher.finish());
    let mut text = module.to_string();
    for pass in [
        pipelines::draw(&mut random),
        pipelines::draw(&mut random),
        "canonicalize",
    ] {
        // A pass may refuse what it cannot lower.
        if apply(&mut module, pass)?.is_err() {
            break;
        }
        let before = std::mem::replace(&mut text, module.to_string());
        if before != text
            && let Ok(mut copy) = checking.parse("before", before)
        {
            apply(&mut copy, pass)?.map_err(|error| describe(pass, &error, checking))?;
        }
    }
    Ok(Checked)
}

/// What tells one failed round trip from another: the op that changed, or why the text was refused.
fn difference(error: &Diagnostic) -> &str {
    let note = error.notes().first().map_or("", Diagnostic::message);
    note.split('"').nth(1).unwrap_or(note)
}
