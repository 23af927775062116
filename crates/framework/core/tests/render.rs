//! The text of diagnostics.

use laminir_core::{Attribute, Context, Diagnostic, Location, LocationKind};

/// The error "bad" at the first `@` of `text`.
fn render_at_mark(text: &str) -> String {
    let context = Context::default();
    let source = context.add_source("a.mlir", text).unwrap();
    let location = source.location(text.find('@').unwrap());
    context.render(&Diagnostic::error(location, "bad"), false)
}

fn file(name: &str, line: u32, column: u32) -> LocationKind {
    LocationKind::File {
        file: name.into(),
        start: (line, column),
        end: (line, column),
    }
}

fn render_at(kind: LocationKind) -> String {
    let context = Context::default();
    let _source = context.add_source("a.mlir", "oné\ntwo\n").unwrap();
    context.render(&Diagnostic::error(kind.into(), "bad"), false)
}

#[test]
fn the_caret_lines_up_by_characters() {
    assert_eq!(
        render_at_mark("x\r\nab @c\r\n"),
        "a.mlir:2:4: error: bad\nab @c\n   ^\n"
    );
    assert_eq!(
        render_at_mark("\té漢e\u{301}@"),
        "a.mlir:1:10: error: bad\n\té漢e\u{301}@\n\t    ^\n"
    );
    assert_eq!(
        render_at_mark("\x1b@"),
        "a.mlir:1:2: error: bad\n\u{fffd}@\n ^\n"
    );
}

#[test]
fn a_long_line_is_cut_around_the_caret() {
    for (before, after) in [(0, 100_000), (100_000, 100_000), (100_000, 0), (60, 60)] {
        let text = render_at_mark(&format!("{}@{}", "é".repeat(before), "é".repeat(after)));
        let [_, line, caret] = text.lines().collect::<Vec<_>>()[..] else {
            panic!("{text}")
        };
        assert!(line.len() < 220);
        assert_eq!(line.chars().nth(caret.len() - 1), Some('@'));
        assert_eq!(
            (line.starts_with("..."), line.ends_with("...")),
            (before > 0, after > 0)
        );
    }
}

#[test]
fn notes_follow_and_colour_is_optional() {
    let context = Context::default();
    let source = context.add_source("a.mlir", "ab").unwrap();
    let error = Diagnostic::error(Location::UNKNOWN, "bad").note(source.location(2), "end");
    assert_eq!(
        context.render(&error, false),
        "<unknown>:0:0: error: bad\na.mlir:1:3: note: end\nab\n  ^\n"
    );
    assert!(
        context
            .render(&error, true)
            .contains("\x1b[1;31merror: \x1b[0m")
    );
}

#[test]
fn a_written_location_may_point_anywhere() {
    assert_eq!(render_at(file("b.c", 1, 2)), "b.c:1:2: error: bad\n");
    assert_eq!(render_at(file("a.mlir", 0, 0)), "a.mlir:0:0: error: bad\n");
    assert_eq!(render_at(file("a.mlir", 9, 1)), "a.mlir:9:1: error: bad\n");
    assert_eq!(
        render_at(file("a.mlir", 1, 4)),
        "a.mlir:1:4: error: bad\noné\n  ^\n"
    );
    assert_eq!(
        render_at(file("a.mlir", 2, 99)),
        "a.mlir:2:99: error: bad\ntwo\n   ^\n"
    );
}

#[test]
fn nested_locations_show_their_first_file_and_its_callers() {
    let parts = [
        LocationKind::Unknown,
        file("a.mlir", 2, 1),
        file("other", 1, 1),
    ]
    .map(Attribute::from);
    let callee = LocationKind::Name(
        "f".into(),
        Some(LocationKind::Fused(parts.into(), None).into()),
    );
    let callers = LocationKind::CallSite(file("b.c", 3, 4).into(), file("c.c", 5, 6).into());
    assert_eq!(
        render_at(LocationKind::CallSite(callee.into(), callers.into())),
        "a.mlir:2:1: error: bad\ntwo\n^\nb.c:3:4: note: called from\nc.c:5:6: note: called from\n"
    );
}

#[test]
fn shared_locations_are_not_expanded() {
    let doubled = |leaf| {
        (0..100).fold(leaf, |half: LocationKind, _| {
            LocationKind::CallSite(half.clone().into(), half.into())
        })
    };
    assert_eq!(
        render_at(doubled(LocationKind::Unknown)),
        "<unknown>:0:0: error: bad\n"
    );
    assert_eq!(
        render_at(doubled(file("b.c", 1, 1)))
            .matches("called from")
            .count(),
        10
    );
}
