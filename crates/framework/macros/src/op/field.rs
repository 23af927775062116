//! One field of an op: an operand, result, property, region or successor.

pub use laminir_format::{Arity, Role};
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, GenericArgument, Ident, LitStr, PathArguments, Result, Type,
    parse_quote_spanned,
};

use crate::keys::{for_each_key, set};
use crate::suggest::unknown;

#[derive(Clone)]
pub struct Field {
    pub ident: Ident,
    pub vis: syn::Visibility,
    pub declared_type: Type,
    pub role: Role,
    pub arity: Arity,
    /// The type constraint, or the class of the property.
    pub class: Type,
    pub is_flag: bool,
    /// Its position among all the fields.
    pub position: usize,
    /// Its position among the fields of its role; results are numbered after operands.
    pub index: u8,
    pub name: Option<LitStr>,
    pub default: Option<Expr>,
    pub implied: Option<Expr>,
    /// How bytecode stores a property, if not as its presence suggests.
    pub bytecode: Option<Ident>,
    pub ty: Option<Expr>,
    pub effects: Vec<Ident>,
    pub needs_block: bool,
}

impl Field {
    pub fn rust_name(&self) -> String {
        syn::ext::IdentExt::unraw(&self.ident).to_string()
    }

    /// Whether a property may be left out, of text and of `new`.
    pub fn is_omissible(&self) -> bool {
        self.arity != Arity::One || self.default.is_some() || self.implied.is_some()
    }

    pub fn parse(field: &syn::Field) -> Result<Self> {
        let ident = field
            .ident
            .clone()
            .ok_or_else(|| Error::new(field.span(), "the fields of an op have names"))?;
        let (arity, inner) = match head(&field.ty)? {
            (name, Some(inner)) if name == "Option" => (Arity::Optional, inner),
            (name, Some(inner)) if name == "Vec" => (Arity::Many, inner),
            _ => (Arity::One, &field.ty),
        };
        let (head, class) = head(inner)?;
        let (role, allowed) = match head.to_string().as_str() {
            "Operand" => (Role::Operand, true),
            "Output" => (Role::Output, true),
            "Prop" => (Role::Property, arity != Arity::Many),
            "Flag" => (Role::Property, arity == Arity::One),
            "Region" => (Role::Region, arity != Arity::Optional),
            "Block" => (Role::Successor, arity != Arity::Optional),
            other => {
                let known = ["Operand", "Output", "Prop", "Flag", "Region", "Block"];
                return Err(unknown(head.span(), "kind of field", other, &known));
            }
        };
        if !allowed {
            return Err(Error::new(
                field.ty.span(),
                format!("a `{head}` cannot be in this container"),
            ));
        }

        let is_flag = head == "Flag";
        let unconstrained = if is_flag {
            syn::parse_quote!(::laminir::Unit)
        } else {
            syn::parse_quote!(::laminir::AnyType)
        };
        let mut parsed = Self {
            ident,
            vis: field.vis.clone(),
            declared_type: field.ty.clone(),
            role,
            arity: if is_flag { Arity::Optional } else { arity },
            class: class.cloned().unwrap_or(unconstrained),
            is_flag,
            position: 0,
            index: 0,
            name: None,
            default: None,
            implied: None,
            bytecode: None,
            ty: None,
            effects: Vec::new(),
            needs_block: false,
        };
        parsed.read_keys(&field.attrs)?;
        Ok(parsed)
    }

    fn read_keys(&mut self, attributes: &[Attribute]) -> Result<()> {
        let keys: &[&str] = match self.role {
            Role::Operand => &["ty", "reads", "writes", "frees"],
            Role::Output => &["ty", "name", "allocates", "writes"],
            Role::Property if self.arity == Arity::One => {
                &["name", "default", "implied", "bytecode"]
            }
            Role::Property => &["name", "bytecode"],
            Role::Region => &["needs_block"],
            Role::Successor => &[],
        };
        for_each_key(attributes, "op", keys, |key, meta| {
            let span = meta.path.span();
            let mut effect = |kind| self.effects.push(Ident::new(kind, span));
            match key {
                "reads" => effect("Read"),
                "writes" => effect("Write"),
                "allocates" => effect("Allocate"),
                "frees" => effect("Free"),
                "needs_block" => self.needs_block = true,
                "name" => set(&mut self.name, &meta)?,
                "ty" => set(&mut self.ty, &meta)?,
                "bytecode" => set(&mut self.bytecode, &meta)?,
                "implied" => set(&mut self.implied, &meta)?,
                _ if meta.input.peek(syn::Token![=]) => set(&mut self.default, &meta)?,
                _ => {
                    self.default =
                        Some(parse_quote_spanned!(span=> ::std::default::Default::default()))
                }
            }
            Ok(())
        })
    }
}

/// `Name` and `Argument` of a type `path::Name<Argument>`.
pub fn head(ty: &Type) -> Result<(&Ident, Option<&Type>)> {
    match ty {
        Type::Group(group) => head(&group.elem),
        Type::Path(path) if let Some(last) = path.path.segments.last() => match &last.arguments {
            PathArguments::AngleBracketed(list)
                if let Some(GenericArgument::Type(first)) = list.args.first() =>
            {
                Ok((&last.ident, Some(first)))
            }
            _ => Ok((&last.ident, None)),
        },
        _ => Err(Error::new(
            ty.span(),
            "expected `Operand`, `Output`, `Prop`, `Flag`, `Region` or `Block`",
        )),
    }
}
