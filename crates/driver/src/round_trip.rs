//! `--verify-roundtrip`.

use laminir_core::{Body, ParseOptions, PrintOptions, Result};

/// Checks that a verified `body`, printed with `options`, reads back as the same IR.
///
/// Locations are compared only in the generic form. A custom form has no place for those of loop counters and
/// implied terminators.
pub fn check_round_trip(body: &Body, options: PrintOptions) -> Result {
    let (context, form) = (body.context(), if options.generic { "generic" } else { "custom" });
    let mut exact = PrintOptions::default();
    (exact.generic, exact.locations) = (true, options.generic && options.locations);
    let failure = |problem| body.error_at(body.root(), format_args!("has a {form} form that {problem}"));
    let mut one_op = ParseOptions::default();
    one_op.no_implicit_module = true;
    let copy =
        context.parse_source(context.add_source(&format!("<{form} form>"), body.to_text(options))?, &one_op);
    let copy = copy.map_err(|cause| failure("cannot be read").note(cause.location(), cause.message()))?;
    let (expected, actual) = (body.to_text(exact), copy.to_text(exact));
    if actual == expected {
        return Ok(());
    }
    let (old, new) = expected.lines().zip(actual.lines()).find(|(a, b)| a != b).unwrap_or_default();
    let change = format_args!("`{}` became `{}`", old.trim(), new.trim());
    Err(failure("reads back as other IR").note(body.location(body.root()), change))
}
