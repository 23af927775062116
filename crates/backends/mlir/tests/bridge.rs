//! What the bridge must do for itself, because melior and the C API do not.

#![cfg(feature = "mlir")]

use laminir_framework::{Body, Context};
use laminir_mlir::Bridge;
use laminir_mlir::melior::ir::Module;

fn module(text: &str) -> Body {
    Context::builder()
        .allow_unregistered(true)
        .build()
        .parse("in.mlir", text)
        .unwrap()
}

/// Only upstream knows this op, and it wants a result.
fn refusal(bridge: &Bridge, location: &str) -> String {
    let module = module(&format!("\"index.constant\"() : () -> () loc({location})"));
    let error = bridge.export(&module).unwrap_err();
    format!(
        "{} at {}",
        error.message(),
        module.context().location_attribute(error.location())
    )
}

#[test]
fn locations_of_errors_come_back_whatever_their_names() {
    let bridge = Bridge::new();
    for location in [
        r#""""#,
        r#""a\00":4294967295:1"#,
        r#"fused["", "b":3:4 to 5:6]"#,
    ] {
        let refusal = refusal(&bridge, location);
        assert!(
            refusal.ends_with(&format!("requires one result at loc({location})")),
            "{refusal}"
        );
    }
}

#[test]
fn a_message_need_not_be_utf8() {
    let bridge = Bridge::new();
    assert!(
        Module::parse(
            bridge.context(),
            r#""func.call"() <{callee = @"\FF"}> : () -> ()"#
        )
        .is_none()
    );
    let message = bridge.take_diagnostics()[0].message().to_owned();
    assert!(message.contains('\u{fffd}'), "{message}");
}

#[test]
fn a_null_character_is_an_error() {
    let error = Bridge::new()
        .export(&module("\"a.b\"() {c = #d.e<\"\0\">} : () -> ()"))
        .unwrap_err();
    assert!(error.message().contains("null character"), "{error}");
}

#[test]
fn a_warning_does_not_point_into_the_text_that_crossed() {
    let bridge = Bridge::new();
    let module = module("{-# external_resources: { tool: { key: true } } #-}");
    bridge.export(&module).unwrap();
    assert_eq!(
        bridge.take_diagnostics()[0].location(),
        module.location(module.root())
    );
}

#[test]
fn an_error_is_that_of_its_own_call() {
    let bridge = Bridge::new();
    assert!(Module::parse(bridge.context(), "earlier").is_none());
    assert!(refusal(&bridge, "unknown").contains("requires one result"));
    assert_eq!(bridge.take_diagnostics().len(), 1);
}

#[test]
fn a_module_of_another_bridge_is_refused() {
    let one = Bridge::new();
    let other = Bridge::new();
    let error = other
        .run_passes(&mut one.export(&module("")).unwrap(), "cse")
        .unwrap_err();
    assert!(error.message().contains("another context"), "{error}");
}

#[test]
fn bridges_work_side_by_side_and_with_threads_of_their_own() {
    let work = || {
        let bridge = Bridge::new();
        let module = module(&"module { %0 = unrealized_conversion_cast to i8 }".repeat(9));
        bridge.context().enable_multi_threading(true);
        let mut theirs = bridge.export(&module).unwrap();
        bridge
            .run_passes(&mut theirs, "builtin.module(cse)")
            .unwrap();
        assert!(
            !bridge
                .import(&theirs, module.context())
                .unwrap()
                .to_string()
                .contains("cast")
        );
        assert!(refusal(&bridge, "unknown").contains("requires one result"));
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(work)));
}
