//! Aliases and resources, on files whose "ops" are bare attributes and trailing locations.

use std::borrow::Cow;

use super::{Aliases, Definitions};
use crate::text::holes::{Form, Visit};
use crate::{Context, Location, Parser, Printer, Result};

/// Reads definitions, attributes after `use`, and trailing locations; prints the last two a line
/// each.
fn reprint(text: &str) -> Result<String> {
    let context = Context::default();
    let source = context.add_source("file", text)?;
    let mut parser = Parser::new(
        &context,
        &source,
        0..text.len(),
        Cow::Owned(Definitions::default()),
    );
    let mut items = Vec::new();
    while !parser.is_at_end() {
        if parser.eat("use") {
            items.push((parser.attribute()?, Form::Full));
        } else if !parser.definition()? {
            items.push((
                context.location_attribute(parser.trailing_location()?),
                Form::Trailing,
            ));
        }
    }
    let forward = parser.resolve_forward_locations()?;
    for (item, _) in &mut items {
        *item = forward
            .get(&Location::from_attribute(*item))
            .map_or(*item, |&at| context.location_attribute(at));
    }
    let visits = items.iter().map(|&(item, form)| Visit {
        entity: item.into(),
        may_follow: form == Form::Trailing,
    });
    let mut aliases = Aliases::new(visits);
    aliases.external_resources = parser.definitions.external_resources.clone();
    let leading = aliases.leading_definitions();
    let mut printer = Printer::direct(&mut aliases);
    for (item, form) in items {
        printer.write_entity(item.into(), form);
        printer.text("\n");
    }
    let mut all = (leading + &printer.out).into_bytes();
    aliases.write_trailing(&mut all).unwrap();
    Ok(String::from_utf8(all).unwrap())
}

#[test]
fn aliases_are_ordered_by_depth_and_name_and_follow_only_if_they_can() {
    let wide = format!("tuple<{}>", ["i1"; 17].join(", "));
    let text = format!(
        r#"#shift = affine_map<(i) -> (i + 1)>
        loc(#later) loc("c")
        use distinct[9]<[#shift]> use distinct[4]<> use affine_set<() : ()> use {wide} use loc("a")
        #later = loc(callsite("a" at "b"))"#
    );
    let expected = format!(
        r#"!tuple = {wide}
#loc = loc("a")
#map = affine_map<(d0) -> (d0 + 1)>
#set = affine_set<() : (0 == 0)>
#distinct = distinct[0]<[#map]>
loc(#loc3)
loc(#loc2)
#distinct
distinct[1]<>
#set
!tuple
#loc
#loc1 = loc("b")
#loc2 = loc("c")
#loc3 = loc(callsite(#loc at #loc1))
"#
    );
    assert_eq!(reprint(&text).unwrap(), expected);
}

#[test]
fn used_and_external_resources_are_kept() {
    let text = r#"use dense_resource<b> : tensor<1xi8> use dense_resource<absent> : tensor<1xi8>
        {-# external_resources: {x: {on: true, "a b": "c"}, y: {data: "0x01000000ab"}},
            dialect_resources: {builtin: {unused: "0x0100000001", b: "0x08000000ff"}} #-}"#;
    let expected = r#"dense_resource<b> : tensor<1xi8>
dense_resource<absent> : tensor<1xi8>

{-#
  dialect_resources: {
    builtin: {
      b: "0x08000000FF"
    }
  },
  external_resources: {
    x: {
      on: true,
      "a b": "c"
    },
    y: {
      data: "0x01000000AB"
    }
  }
#-}
"#;
    assert_eq!(reprint(text).unwrap(), expected);
}

#[test]
fn bad_definitions_are_refused() {
    let chain = |links: usize, uses: usize| {
        let link = |n: usize| {
            format!(
                "#a{} = [{}]\n",
                n + 1,
                vec![format!("#a{n}"); uses].join(", ")
            )
        };
        format!("#a0 = 1\n{}", (0..links).map(link).collect::<String>())
    };
    for (text, part) in [
        ("#a = 1 #a = 2", "twice"),
        ("!a.b = i32", "'.'"),
        ("#size = 1 use #sise", "did you mean '#size'"),
        ("loc(#a)", "never defined"),
        ("loc(#a) #a = 1", "not a location"),
        ("{-# other: {} #-}", "no section"),
        (
            r#"{-# dialect_resources: {builtin: {a: "0x03000000"}} #-}"#,
            "power of two",
        ),
        (&chain(2000, 1), "nest deeper"),
        (&chain(64, 2), "expand"),
    ] {
        let error = reprint(text).unwrap_err();
        assert!(error.message().contains(part), "{part}: {error}");
    }
}
