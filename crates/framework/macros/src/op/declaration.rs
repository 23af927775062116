//! What a struct with `#[derive(Op)]` says.

use laminir_format::slip_for;
use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Data, DeriveInput, Error, Expr, Ident, LitStr, Path, Result};

use super::field::{Arity, Field, Role};
use crate::keys::{extend, for_each_key, set};
use crate::suggest::unknown;

/// The cases of `Trait`. Any other name in `traits(...)` is that of an open trait.
const TRAITS: &[&str] = &[
    "Pure",
    "NoEffects",
    "RecursiveEffects",
    "RecursivelySpeculatable",
    "Commutative",
    "Idempotent",
    "Involution",
    "SameType",
    "SameOperandType",
    "SameShape",
    "SameElementType",
    "Elementwise",
    "ConstantLike",
    "Terminator",
    "ReturnLike",
    "IsolatedFromAbove",
    "Symbol",
    "SymbolTable",
    "NoTerminator",
    "SingleBlock",
    "NoRegionArguments",
    "GraphRegions",
    "AllocationScope",
    "Predicating",
    "BoundToParent",
    "StackAllocation",
    "ShapeQuery",
    "Prints",
    "Expensive",
    "LibraryCall",
];

/// The keys that an op, a family and a member of one all take.
pub const KEYS: [&str; 16] = [
    "name",
    "format",
    "syntax",
    "traits",
    "implements",
    "parent",
    "terminator",
    "default_dialect",
    "verify",
    "fold",
    "names",
    "argument_names",
    "effects",
    "speculatable",
    "infer",
    "computes",
];

/// A member of a family: `Add(name = "poly.add", ...)`, with its doc comment.
pub struct Member {
    pub attributes: Vec<Attribute>,
    pub class: Ident,
    pub keys: TokenStream,
}

impl Parse for Member {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let class = input.parse()?;
        let keys;
        syn::parenthesized!(keys in input);
        Ok(Self {
            attributes,
            class,
            keys: keys.parse()?,
        })
    }
}

/// The code that is written against one struct: that of the op, or that of its family.
#[derive(Clone, Default)]
pub struct Hooks {
    pub implements: Vec<Path>,
    pub verify: Option<Expr>,
    pub fold: Option<Expr>,
    pub names: Option<Expr>,
    pub argument_names: Option<Expr>,
    pub effects: Option<Expr>,
    pub speculatable: Option<Expr>,
}

#[derive(Clone, Default)]
pub struct Declaration {
    pub name: Option<Expr>,
    pub format: Option<LitStr>,
    pub has_syntax: bool,
    /// The type whose functions read and write it, if not its own `impl Syntax`.
    pub shared_syntax: Option<Path>,
    pub traits: Vec<Ident>,
    /// Interfaces with no methods, which the derive implements.
    pub open_traits: Vec<Path>,
    pub parents: Vec<Path>,
    pub terminator: Option<Path>,
    pub default_dialect: Option<LitStr>,
    pub infer: Option<Expr>,
    pub computes: Option<Expr>,
    pub hooks: Hooks,
    /// For a member of a family: the family's struct and hooks.
    pub family: Option<(Ident, Hooks)>,
    pub fields: Vec<Field>,
}

impl Declaration {
    /// The declaration of an op, or else of a family, with its members.
    pub fn parse(input: &DeriveInput) -> Result<(Self, Vec<Member>)> {
        let (Data::Struct(data), true) = (&input.data, input.generics.params.is_empty()) else {
            return Err(Error::new(
                input.ident.span(),
                "an op is a struct with no generic parameters",
            ));
        };
        let mut op = Self {
            fields: data
                .fields
                .iter()
                .map(Field::parse)
                .collect::<Result<_>>()?,
            ..Self::default()
        };
        let mut members = Vec::new();
        let keys = [&KEYS[..], &["members"]].concat();
        for_each_key(&input.attrs, "op", &keys, |key, meta| match key {
            "members" => extend(&mut members, &meta),
            _ => op.read_key(key, &meta),
        })?;
        op.number_fields(input)?;
        Ok((op, members))
    }

    /// Reads one of the [`KEYS`].
    pub fn read_key(&mut self, key: &str, meta: &ParseNestedMeta) -> Result<()> {
        match key {
            "name" => set(&mut self.name, meta),
            "format" => set(&mut self.format, meta),
            "traits" => self.read_traits(meta),
            "implements" => extend(&mut self.hooks.implements, meta),
            "parent" => extend(&mut self.parents, meta),
            "terminator" => set(&mut self.terminator, meta),
            "default_dialect" => set(&mut self.default_dialect, meta),
            "verify" => set(&mut self.hooks.verify, meta),
            "fold" => set(&mut self.hooks.fold, meta),
            "names" => set(&mut self.hooks.names, meta),
            "argument_names" => set(&mut self.hooks.argument_names, meta),
            "effects" => set(&mut self.hooks.effects, meta),
            "speculatable" => set(&mut self.hooks.speculatable, meta),
            "infer" => set(&mut self.infer, meta),
            "computes" => set(&mut self.computes, meta),
            _ => {
                self.has_syntax = true;
                if meta.input.peek(syn::Token![=]) {
                    set(&mut self.shared_syntax, meta)?;
                }
                Ok(())
            }
        }
    }

    fn read_traits(&mut self, meta: &ParseNestedMeta) -> Result<()> {
        let mut paths = Vec::<Path>::new();
        extend(&mut paths, meta)?;
        for path in paths {
            match path.get_ident() {
                Some(name) if TRAITS.iter().any(|known| name == known) => {
                    self.traits.push(name.clone());
                }
                Some(name) if let Some(meant) = slip_for(&name.to_string(), TRAITS) => {
                    let message = format!(
                        "unknown trait `{name}`; did you mean `{meant}`? \
                         For an open trait of this name, write `self::{name}`"
                    );
                    return Err(Error::new(name.span(), message));
                }
                _ => self.open_traits.push(path),
            }
        }
        Ok(())
    }

    fn number_fields(&mut self, input: &DeriveInput) -> Result<()> {
        if self.fields.len() > 60 {
            return Err(Error::new(
                input.ident.span(),
                "an op has at most 60 fields",
            ));
        }
        let mut next = [0, self.of(Role::Operand).count() as u8, 0, 0, 0];
        for (position, field) in self.fields.iter_mut().enumerate() {
            field.position = position;
            field.index = next[field.role as usize];
            next[field.role as usize] += 1;
        }
        Ok(())
    }

    pub fn check(&self, input: &DeriveInput) -> Result<()> {
        match &self.name {
            None => {
                return Err(Error::new(
                    input.ident.span(),
                    r#"an op needs `#[op(name = "dialect.op")]`"#,
                ));
            }
            Some(Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(name),
                ..
            })) if !name.value().contains('.') => {
                return Err(Error::new(
                    name.span(),
                    "the name of an op starts with its dialect and a dot",
                ));
            }
            Some(_) => {}
        }

        if let Some(format) = &self.format
            && self.has_syntax
        {
            return Err(Error::new(
                format.span(),
                "an op has either a `format` or its own `syntax`",
            ));
        }

        for role in [Role::Region, Role::Successor] {
            if let Some(field) = self
                .of(role)
                .rev()
                .skip(1)
                .find(|field| field.arity == Arity::Many)
            {
                return Err(Error::new(
                    field.ident.span(),
                    "only the last of the regions, or of the successors, can be a `Vec`",
                ));
            }
        }

        match self.marker("ConstantLike") {
            Some(marker) if self.of(Role::Property).next().is_none() => Err(Error::new(
                marker.span(),
                "a constant keeps its value in its first property, but this op has none",
            )),
            _ => Ok(()),
        }
    }

    pub fn of(&self, role: Role) -> impl DoubleEndedIterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// Operands, then results.
    pub fn values(&self) -> impl Iterator<Item = &Field> + Clone {
        self.of(Role::Operand).chain(self.of(Role::Output))
    }

    pub fn marker(&self, name: &str) -> Option<&Ident> {
        self.traits.iter().find(|marker| *marker == name)
    }

    pub fn field(&self, name: &str, span: proc_macro2::Span) -> Result<&Field> {
        let names = || self.fields.iter().map(Field::rust_name).collect::<Vec<_>>();
        self.fields
            .iter()
            .find(|field| field.rust_name() == name)
            .ok_or_else(|| unknown(span, "field", name, &names()))
    }

    /// Whether a property must record how many values each field of this role has. With `infer`,
    /// the variadic results are all equally long instead.
    pub fn needs_segments(&self, role: Role) -> bool {
        self.of(role)
            .filter(|field| field.arity != Arity::One)
            .count()
            > 1
            && (role == Role::Operand || self.infer.is_none())
    }
}
