//! Crossing as bytecode, which is faster than text but cannot hold every module.
//!
//! Only a side that knows an op can read its properties. And upstream takes each distinct attribute
//! in the text of another attribute for a new one, which would part alias scopes from their domain.

use laminir::__private::storage;
use laminir::{Body, Context, bytecode, require};
use melior::StringRef;
use melior::ir::Module;
use mlir_sys::{
    MlirStringRef, mlirContextGetOrLoadDialect, mlirModuleCreateParse, mlirOperationWriteBytecode,
};

use crate::text;

/// `module` as one of `context`, unless bytecode would lose something or upstream refuses it.
pub(crate) fn export<'a>(module: &Body, context: &'a melior::Context) -> Option<Module<'a>> {
    require(storage::external_resources(module).groups.is_empty())?;
    module.verify(None).ok()?;
    let encoded = bytecode::encode(module, &Default::default()).ok()?;
    let is_shared = |name: &&str| module.context().has_dialect(name) && has_dialect(context, name);
    require(encoded.dialects().iter().all(is_shared))?;

    // Upstream looks for aligned data by its address.
    let mut buffer = Vec::<u8>::with_capacity(encoded.size() + encoded.alignment());
    let address = buffer.as_ptr().addr();
    let start = address.next_multiple_of(encoded.alignment()) - address;
    buffer.resize(start, 0);
    encoded.write_to(&mut buffer).ok()?;
    let bytes = &buffer[start..];
    require(!may_have_distinct_in_text(bytes))?;

    let source = MlirStringRef {
        data: bytes.as_ptr().cast(),
        length: bytes.len(),
    };
    // SAFETY: the bytes outlive the call, which copies what it keeps. The module is ours to destroy.
    unsafe { Module::from_option_raw(mlirModuleCreateParse(context.to_raw(), source)) }
}

/// A verified copy of `module`, unless bytecode would lose something or `context` refuses it.
pub(crate) fn import(module: &Module, context: &Context) -> Option<Body> {
    // SAFETY: the module outlives the call.
    let ((), bytes) = text::written(|callback, data| unsafe {
        mlirOperationWriteBytecode(module.as_operation().to_raw(), callback, data)
    });
    require(!may_have_distinct_in_text(&bytes))?;
    bytecode::read(context, "<from upstream>", bytes).ok()
}

fn may_have_distinct_in_text(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"distinct[").is_some()
}

fn has_dialect(context: &melior::Context, name: &str) -> bool {
    // SAFETY: the context and the name outlive the call.
    let dialect =
        unsafe { mlirContextGetOrLoadDialect(context.to_raw(), StringRef::new(name).to_raw()) };
    !dialect.ptr.is_null()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bridge;

    fn module(text: &str) -> Body {
        let context = Context::builder().allow_unregistered(true).build();
        context.parse("in.mlir", text).unwrap()
    }

    #[test]
    fn a_module_with_aligned_weights_crosses_both_ways() {
        let ours = module(
            r#"module @m attributes {a.w = dense_resource<w> : tensor<2xi8>, a.d = distinct[0]<>} {}
            {-# dialect_resources: { builtin: { w: "0x001000000102" } } #-}"#,
        );
        let bridge = Bridge::new();
        let theirs = export(&ours, bridge.context()).unwrap();
        let back = import(&theirs, ours.context()).unwrap();
        assert_eq!(back.to_string(), ours.to_string());
    }

    #[test]
    fn what_only_one_side_knows_does_not() {
        let bridge = Bridge::new();
        let text = r#"%0 = "index.constant"() <{value = 1 : index}> : () -> index"#;
        let ours = module(text);
        assert!(export(&ours, bridge.context()).is_none());
        let theirs = bridge.export(&ours).unwrap();
        assert!(import(&theirs, ours.context()).is_none());
        let back = bridge.import(&theirs, ours.context()).unwrap();
        assert_eq!(back.to_string(), ours.to_string());
    }
}
