//! The constraints that this tool has in Rust, by their words, for `laminir.narrowed` to name.

use std::collections::HashMap;

use laminir::*;

pub struct Catalog(HashMap<String, ConstraintTree>);

impl Catalog {
    /// The framework's own constraints, and all that the dialects of `context` use.
    pub fn new(context: &Context) -> Self {
        let mut catalog = Self(HashMap::new());
        for tree in standard() {
            catalog.add(&tree);
        }
        for base in context.bases() {
            catalog.add(&ConstraintTree::Base(base.sort(), base.name()));
            for tree in base.constraints() {
                catalog.add(&tree);
            }
        }
        for kind in context.op_kinds() {
            for field in kind.0.operands.iter().chain(kind.0.results) {
                catalog.add(&field.constraint.tree());
            }
            for field in kind.0.properties {
                catalog.add(&field.constraint.tree());
            }
        }
        catalog
    }

    /// Adds `tree` and its parts, except those with variables, which mean nothing in another op.
    /// Returns whether `tree` has none.
    fn add(&mut self, tree: &ConstraintTree) -> bool {
        let mut is_closed = !matches!(tree, ConstraintTree::Variable(..));
        for part in tree.parts() {
            is_closed &= self.add(part);
        }
        if is_closed {
            self.0
                .entry(tree.to_string())
                .or_insert_with(|| tree.clone());
        }
        is_closed
    }

    pub fn find(&self, words: &str) -> Option<ConstraintTree> {
        self.0.get(words).cloned()
    }
}

fn standard() -> Vec<ConstraintTree> {
    let mut trees = vec![StaticMemRef::tree()];
    macro_rules! with_shapes {
        ($($constraint:ty),*) => {$(
            trees.push(Like::<$constraint>::tree());
            trees.push(Of::<AnyVector, $constraint>::tree());
            trees.push(Of::<RankedTensor, $constraint>::tree());
            trees.push(Of::<RankedMemRef, $constraint>::tree());
            trees.push(Of::<AnyMemRef, $constraint>::tree());
        )*};
    }
    with_shapes!(
        AnyInteger,
        Signless,
        SignlessOrIndex,
        AnyFloat,
        Index,
        I1,
        I8,
        I32,
        I64,
        F32,
        F64
    );

    macro_rules! properties {
        ($($class:ty),*) => {$(trees.push(<$class as Property>::tree());)*};
    }
    properties!(
        [bool],
        [i32],
        [i64],
        IndexValue,
        TypedAttribute,
        SymbolRef,
        Dictionaries
    );

    macro_rules! with_lists {
        ($($class:ty),*) => {$(
            properties!($class, Vec<$class>);
            trees.push(<Vec<$class>>::constraint());
            trees.push(<$class>::constraint());
        )*};
    }
    with_lists!(
        bool, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, Int, Float, String, Type
    );
    trees
}
