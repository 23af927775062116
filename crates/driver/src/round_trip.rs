//! `--verify-roundtrip`.

use laminir_analysis::AffineOperands;
use laminir_core::__private::Presence;
use laminir_core::{Body, ParseOptions, PrintOptions, Result};

/// Checks that a verified `body`, printed with `options`, reads back as the same IR.
///
/// Locations are compared only in the generic form. A custom form has no place for those of loop
/// counters and implied terminators. Nor does `%m[%i + symbol(%n)]` say how its map numbers those
/// values, so they come back in the order of the text, once each, and only if they are used.
pub fn check_round_trip(body: &Body, options: PrintOptions) -> Result {
    let context = body.context();
    let form = if options.generic { "generic" } else { "custom" };
    let mut exact = PrintOptions::default();
    exact.generic = true;
    exact.locations = options.generic && options.locations;
    // Once an alias is written out in the text of an unregistered attribute, it stays that way.
    exact.local_scope = options.local_scope;
    let failure = |problem| {
        body.error_at(
            body.root(),
            format_args!("has a {form} form that {problem}"),
        )
    };

    let mut one_op = ParseOptions::default();
    one_op.no_implicit_module = true;
    let copy = context.parse_source(
        &*context.add_source(&format!("<{form} form>"), body.to_text(options))?,
        &one_op,
    );
    let copy =
        copy.map_err(|cause| failure("cannot be read").note(cause.location(), cause.message()))?;
    if body.to_text(exact) == copy.to_text(exact) {
        return Ok(());
    }

    let [mut old, mut new] = [body.clone(), copy];
    if !options.generic {
        drop_implied_properties(&mut old);
        drop_implied_properties(&mut new);
    }
    let [expected, actual] = [&old, &new].map(|it| it.to_text(exact));
    // Without aliases, a change shows in the line of its op.
    exact.local_scope = true;
    let inline = [&old, &new].map(|it| it.to_text(exact));
    let [expected, actual] = if inline[0] == inline[1] {
        [expected, actual]
    } else {
        inline
    };

    let may_renumber = |name: &str| {
        !options.generic
            && context
                .op_kind(name)
                .is_some_and(|kind| context.kind_implements::<dyn AffineOperands>(kind))
    };
    let Some((old, new)) = first_change(&expected, &actual, may_renumber) else {
        return Ok(());
    };
    let change = format_args!("`{}` became `{}`", old.trim(), new.trim());
    Err(failure("reads back as other IR").note(body.location(body.root()), change))
}

/// Removes the properties that say what a missing one would, as a custom form does.
fn drop_implied_properties(body: &mut Body) {
    for op in body.walk(body.root()).collect::<Vec<_>>() {
        if body.edit_nested(op, drop_implied_properties).is_some() {
            continue;
        }
        for field in body.kind(op).0.declared_properties() {
            if let Presence::Implied(value) = field.presence
                && body.attribute(op, field.name) == Some(value())
            {
                body.update(op, body.blueprint(op).without_attribute(field.name));
            }
        }
    }
}

/// The first lines that differ in two generic texts, apart from those of ops that came back with
/// other operands and `may_renumber` them.
fn first_change<'a>(
    old: &'a str,
    new: &'a str,
    may_renumber: impl Fn(&str) -> bool,
) -> Option<(&'a str, &'a str)> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    // The indents of such ops whose regions are open. Their types follow those.
    let mut open = Vec::new();
    old.lines()
        .chain([""])
        .zip(new.lines().chain([""]))
        .find(|&(old, new)| {
            if old.trim_start().starts_with("})") && open.pop_if(|it| *it == indent(old)).is_some()
            {
                return false;
            }
            let heads = [old, new].map(|line| {
                line.split_once("\"(")
                    .map(|(op, rest)| (op, rest.split(')').next()))
            });
            let [Some((op, operands)), Some((new_op, new_operands))] = heads else {
                return old != new;
            };
            let is_renumbered = op == new_op
                && operands != new_operands
                && op.rsplit('"').next().is_some_and(&may_renumber);
            open.extend((is_renumbered && old.ends_with("({")).then(|| indent(old)));
            old != new && !is_renumbered
        })
}

#[test]
fn only_renumbering_is_overlooked() {
    let old = "\"a.b\"(%0, %1) <{m = 1}> ({\n  \"c.d\"(%0) : i8\n}) : (index, index)";
    let change =
        |from, to| first_change(old, &old.replace(from, to), |name| name == "a.b").is_some();
    assert!(!change("(%0, %1) <{m = 1}>", "(%1, %0) <{m = 2}>"));
    assert!(
        change("m = 1", "m = 2")
            && change("(%0) :", "(%1) :")
            && change("(index, index)", "(index)")
    );
    assert!(change("index)", "index)\nmore") && change("\"a.b\"(%0, %1)", "\"a.c\"(%1)"));
}
