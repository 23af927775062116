//! The static description of a kind of op: the tables that `#[derive(Op)]` emits.
//!
//! Cloning, comparing, verifying and the generic form all run on these tables, with no code per op.

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::OnceLock;

use crate::interface::Implementation;
use crate::lazy_index::LazyIndex;
use crate::text::{Format, OpParser, OpPrinter};
use crate::{
    Attribute, Bindings, Body, ConstraintTree, Effect, EffectKind, Entity, Folder, Folds, NewOp,
    Op, OpKind, Parser, Printer, Property, Result, ResultNamer, Traits, Type, TypeConstraint,
    Verifier,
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
    pub parents: &'static [fn() -> OpKind],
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
    pub effects: Option<EffectsHook>,
    pub speculatable: Option<fn(&Body, Op) -> bool>,
    pub interfaces: &'static [Implementation],
    /// What only an op that was loaded at run time has.
    pub loaded: Option<&'static LoadedOp>,
    /// See [`OpInfo::trees_with_variables`]. A constant cannot have a destructor.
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

    pub(crate) fn slot_named(&self, name: &str) -> Option<usize> {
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
        let derived = self.parents.iter().map(|parent| parent().name());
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
        self.trees.get_or_init(build).as_ref()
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

    pub(crate) fn is_segment_slot(&self, slot: usize) -> bool {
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

/// What the type of a value (`T` is [`Type`]) or a property must be.
pub enum FieldConstraint<T> {
    Derived {
        tree: fn() -> ConstraintTree,
        /// The tree as straight code, with every variable free.
        admits: fn(T) -> bool,
        has_variables: bool,
    },
    Loaded(&'static ConstraintTree),
}

impl<T: Into<Entity>> FieldConstraint<T> {
    pub fn tree(&self) -> Cow<'static, ConstraintTree> {
        match *self {
            Self::Derived { tree, .. } => Cow::Owned(tree()),
            Self::Loaded(tree) => Cow::Borrowed(tree),
        }
    }

    /// Whether `value` fits, whatever the other fields hold.
    #[inline]
    pub fn admits(&self, value: T) -> bool {
        match self {
            Self::Derived { admits, .. } => admits(value),
            Self::Loaded(tree) => tree.admits(value, &mut Bindings::default()),
        }
    }

    fn has_variables(&self) -> bool {
        matches!(
            self,
            Self::Derived {
                has_variables: true,
                ..
            }
        )
    }
}

pub enum SyntaxInfo {
    Generic,
    Format(&'static Format),
    Custom {
        parse: fn(&mut OpParser) -> Result<NewOp>,
        print: fn(&mut OpPrinter, Op) -> Option<()>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

pub struct ValueField {
    pub name: &'static str,
    pub arity: Arity,
    pub constraint: FieldConstraint<Type>,
    /// The only member of the constraint, as straight code.
    pub exact: fn() -> Option<Type>,
    pub effects: &'static [EffectKind],
    /// What the printer calls a result.
    pub printed_as: Option<&'static str>,
}

impl ValueField {
    pub const fn new<C: TypeConstraint>(
        name: &'static str,
        arity: Arity,
        effects: &'static [EffectKind],
        printed_as: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            arity,
            constraint: FieldConstraint::Derived {
                tree: C::tree,
                admits: C::admits,
                has_variables: C::HAS_VARIABLES,
            },
            exact: C::exact,
            effects,
            printed_as,
        }
    }

    pub fn loaded(name: &'static str, arity: Arity, tree: &'static ConstraintTree) -> Self {
        Self {
            name,
            arity,
            constraint: FieldConstraint::Loaded(tree),
            exact: || None,
            effects: &[],
            printed_as: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Presence {
    Required,
    Optional,
    /// A missing one is filled in with this.
    Default(fn() -> Attribute),
    /// A missing one reads as this, and stays missing.
    Implied(fn() -> Attribute),
}

pub struct PropertyField {
    pub name: &'static str,
    pub presence: Presence,
    pub constraint: FieldConstraint<Attribute>,
    pub is_next: fn(&Parser) -> bool,
    pub parse: fn(&mut Parser) -> Result<Attribute>,
    pub print: fn(&mut Printer, Attribute),
}

impl PropertyField {
    pub const fn new<P: Property + ?Sized>(name: &'static str, presence: Presence) -> Self {
        Self {
            name,
            presence,
            constraint: FieldConstraint::Derived {
                tree: P::tree,
                admits: |attribute| P::decode(attribute).is_some(),
                has_variables: P::HAS_VARIABLES,
            },
            is_next: P::is_next,
            parse: P::parse,
            print: P::print,
        }
    }

    pub fn loaded(name: &'static str, presence: Presence, tree: &'static ConstraintTree) -> Self {
        Self {
            constraint: FieldConstraint::Loaded(tree),
            ..Self::new::<Attribute>(name, presence)
        }
    }

    /// What a slot that holds `stored` reads as.
    #[inline]
    pub fn read(&self, stored: Option<Attribute>) -> Option<Attribute> {
        match (stored, self.presence) {
            (None, Presence::Default(default) | Presence::Implied(default)) => Some(default()),
            _ => stored,
        }
    }

    /// Whether custom syntax leaves `attribute` out.
    pub(crate) fn is_default(&self, attribute: Attribute) -> bool {
        matches!(self.presence, Presence::Default(default) | Presence::Implied(default) if default() == attribute)
    }
}

pub struct RegionField {
    pub name: &'static str,
    pub arity: Arity,
    pub needs_block: bool,
}

/// "The type of field `target` is `transform` of the type of `source`."
pub struct TypeRule {
    pub target: u8,
    pub source: TypeSource,
    pub transform: Option<fn(Type) -> Types>,
}

#[derive(Clone, Copy)]
pub enum TypeSource {
    /// The first value of a field.
    Field(u8),
    Property(u8),
    /// The one type that the target's constraint admits, once the other fields bind its variables.
    Exact,
}

/// What a [`TypeRule`] demands of a field.
pub enum Types {
    Each(Type),
    List(Vec<Type>),
    /// The source's type is not one that the rule works on.
    Unknown,
}

impl From<Type> for Types {
    fn from(ty: Type) -> Self {
        Self::Each(ty)
    }
}

impl From<Vec<Type>> for Types {
    fn from(types: Vec<Type>) -> Self {
        Self::List(types)
    }
}

impl<T: Into<Types>> From<Option<T>> for Types {
    fn from(types: Option<T>) -> Self {
        types.map_or(Self::Unknown, Into::into)
    }
}

impl TypeRule {
    #[inline]
    pub(crate) fn apply(
        &self,
        info: &OpInfo,
        properties: &[Option<Attribute>],
        first_type_of: impl Fn(u8) -> Option<Type>,
    ) -> Types {
        let source = match self.source {
            TypeSource::Field(field) => first_type_of(field),
            TypeSource::Property(slot) => properties[usize::from(slot)].and_then(Attribute::ty),
            TypeSource::Exact => info.only_type(self.target, properties, first_type_of),
        };
        match (source, self.transform) {
            (Some(ty), Some(transform)) => transform(ty),
            (source, _) => source.into(),
        }
    }
}

/// Cuts a flat list of operands or results into the fields that an op declares.
#[derive(Clone, Copy)]
pub struct Segments {
    fields: &'static [ValueField],
    /// The length of every field, where a property gives them.
    sizes: Option<&'static [i32]>,
    /// Otherwise, the length of each field that is optional or variadic.
    shared_size: usize,
}

impl Segments {
    /// `None` if `count` values cannot fill the fields. `sizes` is the property, if the op has one.
    #[inline]
    pub(crate) fn new(
        fields: &'static [ValueField],
        count: usize,
        sizes: Option<Option<Attribute>>,
    ) -> Option<Self> {
        let fixed = fields
            .iter()
            .take_while(|field| field.arity == Arity::One)
            .count();
        match &fields[fixed..] {
            [] => (count == fixed).then_some(Self {
                fields,
                sizes: None,
                shared_size: 1,
            }),
            [last] if last.arity == Arity::Many && sizes.is_none() => Some(Self {
                fields,
                sizes: None,
                shared_size: count.checked_sub(fixed)?,
            }),
            _ => Self::variable(fields, count, sizes),
        }
    }

    fn variable(
        fields: &'static [ValueField],
        count: usize,
        sizes: Option<Option<Attribute>>,
    ) -> Option<Self> {
        let mut segments = Self {
            fields,
            sizes: None,
            shared_size: 0,
        };
        let variable = fields
            .iter()
            .filter(|field| field.arity != Arity::One)
            .count();
        match sizes {
            Some(sizes) => {
                let sizes = <[i32]>::decode(sizes?)?;
                let is_well_formed =
                    sizes.len() == fields.len() && sizes.iter().all(|&size| size >= 0);
                segments.sizes = Some(is_well_formed.then_some(sizes)?);
            }
            None if variable == 1 => {
                segments.shared_size = (count + 1).checked_sub(fields.len())?
            }
            None => segments.shared_size = (count + variable).checked_sub(fields.len())? / variable,
        }
        let mut total = 0;
        for (index, field) in fields.iter().enumerate() {
            let size = segments.size(index);
            total += size;
            if field.arity != Arity::Many && size > 1 || field.arity == Arity::One && size == 0 {
                return None;
            }
        }
        (total == count).then_some(segments)
    }

    #[inline]
    pub(crate) fn size(self, field: usize) -> usize {
        match self.sizes {
            Some(sizes) => sizes[field] as usize,
            None if self.fields[field].arity == Arity::One => 1,
            None => self.shared_size,
        }
    }

    #[inline]
    pub fn range(self, field: usize) -> Range<usize> {
        if self.sizes.is_none() && self.shared_size == 1 {
            return field..field + 1;
        }
        let start = (0..field).map(|before| self.size(before)).sum();
        start..start + self.size(field)
    }
}
