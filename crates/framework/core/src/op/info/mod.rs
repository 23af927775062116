//! The static description of a kind of op: the tables that `#[derive(Op)]` emits.
//!
//! Cloning, comparing, verifying and the generic form all run on these tables, with no code per op.

mod fields;
mod format;
mod segments;
mod type_rule;

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

pub use fields::{
    Arity, FieldConstraint, Presence, PropertyField, RegionField, Stored, ValueField,
};
pub use format::{Clause, Element, Format, Values};
pub use segments::Segments;
pub use type_rule::{Assumes, TypeRule, TypeSource, Types};

use crate::interface::Implementation;
use crate::lazy_index::LazyIndex;
use crate::{
    Attribute, Bindings, Body, ConstraintTree, Effect, Folder, Folds, NewOp, Op, OpKind, OpParser,
    OpPrinter, Result, ResultNamer, Traits, Type, Verifier,
};

pub type InferHook = fn(&NewOp, &Body) -> Option<Vec<Type>>;
type EffectsHook = fn(&Body, Op) -> Option<Vec<Effect>>;

pub struct OpInfo {
    pub name: &'static str,
    pub docs: &'static str,
    pub traits: Traits,
    pub operands: &'static [ValueField],
    pub results: &'static [ValueField],
    pub properties: &'static [PropertyField],
    pub regions: &'static [RegionField],
    pub successors: &'static [(&'static str, Arity)],
    /// The properties that hold the length of each operand field, and of each result field.
    pub operand_segments: Option<u8>,
    pub result_segments: Option<u8>,
    /// What the verifier checks.
    pub rules: &'static [TypeRule],
    /// The result types that builders work out.
    pub inferred: &'static [TypeRule],
    pub infer: Option<InferHook>,
    pub parents: &'static [OpKind],
    pub terminator: Option<fn() -> OpKind>,
    pub default_dialect: Option<&'static str>,
    pub syntax: SyntaxInfo,
    /// The declarative format as it was written, if there is one.
    pub format: &'static str,
    /// Its arithmetic as it was written, if that is an expression.
    pub computes: &'static str,
    /// The names of the traits and interfaces that were declared.
    pub declared: &'static [&'static str],
    /// The name in Rust, the name in text and the doc comment of each field.
    pub field_docs: &'static [(&'static str, &'static str, &'static str)],
    pub verify: Option<fn(&Verifier) -> Result>,
    pub fold: Option<fn(&Folder, Op) -> Option<Folds>>,
    pub names: Option<fn(&mut ResultNamer, Op)>,
    pub argument_names: Option<fn(&mut ResultNamer, Op)>,
    pub effects: Option<EffectsHook>,
    pub speculatable: Option<fn(&Body, Op) -> bool>,
    pub interfaces: &'static [Implementation],
    /// What only an op that was loaded at run time has.
    pub loaded: Option<&'static LoadedOp>,
    /// See `trees_with_variables`. A constant cannot have a destructor.
    pub trees: ManuallyDrop<OnceLock<Option<FieldTrees>>>,
    /// See [`OpKind::index`].
    pub index: LazyIndex,
}

impl OpInfo {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            docs: "",
            traits: Traits::of(&[]),
            operands: &[],
            results: &[],
            properties: &[],
            regions: &[],
            successors: &[],
            operand_segments: None,
            result_segments: None,
            rules: &[],
            inferred: &[],
            infer: None,
            parents: &[],
            terminator: None,
            default_dialect: None,
            syntax: SyntaxInfo::Generic,
            format: "",
            computes: "",
            declared: &[],
            field_docs: &[],
            verify: None,
            fold: None,
            names: None,
            argument_names: None,
            effects: None,
            speculatable: None,
            interfaces: &[],
            loaded: None,
            trees: ManuallyDrop::new(OnceLock::new()),
            index: LazyIndex::undrawn(),
        }
    }

    /// Operand fields are numbered first, then result fields.
    pub(crate) fn value_field(&self, field: u8) -> &'static ValueField {
        let field = usize::from(field);
        self.operands
            .get(field)
            .unwrap_or_else(|| &self.results[field - self.operands.len()])
    }

    pub fn slot_named(&self, name: &str) -> Option<usize> {
        self.properties
            .iter()
            .position(|property| property.name == name)
    }

    /// The properties that were declared, without those that hold the lengths of lists.
    pub fn declared_properties(&self) -> impl Iterator<Item = &PropertyField> {
        let slots = self.properties.iter().enumerate();
        slots.filter_map(|(slot, field)| (!self.is_segment_slot(slot)).then_some(field))
    }

    /// The names of the ops that it may be directly inside. With none, it may be anywhere.
    pub fn parent_names(&self) -> impl Iterator<Item = &'static str> {
        let loaded = self.loaded.iter().flat_map(|loaded| &loaded.parents);
        let derived = self.parents.iter().map(|parent| parent.name());
        derived.chain(loaded.copied())
    }

    /// The name of the op that its regions end in.
    pub fn terminator_name(&self) -> Option<&'static str> {
        let derived = self.terminator.map(|terminator| terminator().name());
        derived.or_else(|| self.loaded?.terminator)
    }

    /// The trees of its fields, unless each field can be checked on its own by straight code.
    #[inline]
    pub(crate) fn trees_with_variables(&self) -> Option<&FieldTrees> {
        let build = || {
            let values = || {
                self.operands
                    .iter()
                    .chain(self.results)
                    .map(|it| &it.constraint)
            };
            let properties = || self.properties.iter().map(|it| &it.constraint);
            let is_needed = self.loaded.is_some()
                || values().any(FieldConstraint::has_variables)
                || properties().any(FieldConstraint::has_variables);
            is_needed.then(|| FieldTrees {
                values: values().map(FieldConstraint::tree).collect(),
                properties: properties().map(FieldConstraint::tree).collect(),
            })
        };
        let trees = self
            .trees
            .get_or_init(|| crate::with_kept_attributes(build));
        trees.as_ref()
    }

    /// The only type that the field `target` can have, given the properties and the types of the
    /// fields that are known.
    #[inline]
    fn only_type(
        &self,
        target: u8,
        properties: &[Option<Attribute>],
        first_type_of: impl Fn(u8) -> Option<Type>,
    ) -> Option<Type> {
        let Some(trees) = self.trees_with_variables() else {
            return (self.value_field(target).exact)();
        };
        // What does not fit binds nothing, and is left for the verifier to report.
        let mut bindings = Bindings::default();
        for (tree, property) in trees.properties.iter().zip(properties) {
            property.map(|value| tree.admits(value, &mut bindings));
        }
        for (field, tree) in (0..).zip(&trees.values) {
            first_type_of(field).map(|ty| tree.admits(ty, &mut bindings));
        }
        trees.values[usize::from(target)]
            .only_member(&bindings)?
            .as_type()
    }

    pub fn is_segment_slot(&self, slot: usize) -> bool {
        [self.operand_segments, self.result_segments].contains(&Some(slot as u8))
    }
}

/// The part of a loaded op's definition that the derives have no table for, or name by function.
#[derive(Default)]
pub struct LoadedOp {
    /// Whether the generic form has its properties in `<{...}>`. In MLIR, a loaded op keeps them
    /// among its attributes.
    pub has_properties: bool,
    pub parents: Vec<&'static str>,
    pub terminator: Option<&'static str>,
    /// One for each region.
    pub regions: Vec<RegionConstraint>,
}

/// What a region must be like. `None` leaves it free.
#[derive(Clone, Default)]
pub struct RegionConstraint {
    /// The type of each argument of the entry block.
    pub arguments: Option<Vec<ConstraintTree>>,
    pub blocks: Option<usize>,
}

/// The constraints of an op's fields, which may share variables.
pub struct FieldTrees {
    /// Of the operands, then the results.
    pub(crate) values: Vec<Cow<'static, ConstraintTree>>,
    pub(crate) properties: Vec<Cow<'static, ConstraintTree>>,
}

pub enum SyntaxInfo {
    Generic,
    Format(&'static Format),
    Custom {
        parse: fn(&mut OpParser) -> Result<NewOp>,
        print: fn(&mut OpPrinter, Op) -> Option<()>,
    },
}
