//! The parts of the types' text that a format cannot say. Inside one of these types, another leaves
//! out its `!llvm.`.

use std::cell::RefCell;

use laminir::prelude::*;

use super::PpcFp128Type;

fn parse_inner(p: &mut Parser) -> Result<Type> {
    p.short_type("llvm")
}

fn print_inner(p: &mut Printer, ty: Type) {
    match ty.get::<PpcFp128Type>() {
        Some(_) => p.ty(ty),
        None => p.short_type(ty, "llvm"),
    }
}

/// `<3>`, or nothing for 0.
pub struct AddressSpace;

impl AddressSpace {
    pub fn parse(p: &mut Parser) -> Result<u32> {
        if !p.eat("<") {
            return Ok(0);
        }
        let space = p.integer()?;
        p.expect(">").map(|()| space)
    }

    pub fn print(p: &mut Printer, &space: &u32) {
        if space != 0 {
            write!(p, "<{space}>");
        }
    }
}

/// `x element`.
pub struct ArrayElement;

impl ArrayElement {
    pub fn parse(p: &mut Parser) -> Result<Type> {
        p.expect("x")?;
        parse_inner(p)
    }

    pub fn print(p: &mut Printer, &element: &Type) {
        p.text("x ");
        print_inner(p, element);
    }
}

/// `"name", packed (fields)`, `(fields)`, `"name", opaque`, or inside that struct `"name"`.
pub struct StructBody;

thread_local! {
    /// The names of the structs whose fields are being read.
    static OPEN_STRUCTS: RefCell<Vec<Option<Ident>>> = RefCell::default();
}

impl StructBody {
    #[allow(clippy::type_complexity)]
    pub fn parse(p: &mut Parser) -> Result<(Option<Ident>, bool, bool, Option<Vec<Type>>)> {
        let mut name = None;
        if p.is_at_string() {
            name = Some(p.name()?);
            if p.is_at(">") && OPEN_STRUCTS.with_borrow(|open| open.contains(&name)) {
                return Ok((name, false, false, None));
            }
            p.expect(",")?;
            if p.eat("opaque") {
                return Ok((name, false, true, None));
            }
        }
        let is_packed = p.eat("packed");

        OPEN_STRUCTS.with_borrow_mut(|open| open.push(name));
        let fields = p.list("(", ")", parse_inner);
        OPEN_STRUCTS.with_borrow_mut(Vec::pop);
        Ok((name, is_packed, false, Some(fields?)))
    }

    pub fn print(
        p: &mut Printer,
        name: &Option<Ident>,
        &is_packed: &bool,
        &is_opaque: &bool,
        fields: &Option<Vec<Type>>,
    ) {
        if let Some(name) = name {
            p.string(name.as_str());
            if is_opaque {
                p.text(", opaque");
            } else if fields.is_some() {
                p.text(", ");
            }
        }
        if let Some(fields) = fields {
            let open = if is_packed { "packed (" } else { "(" };
            p.list(open, ")", fields.iter().copied(), print_inner);
        }
    }
}

/// `result (parameters, ...)`.
pub struct Signature;

impl Signature {
    pub fn parse(p: &mut Parser) -> Result<(Type, Vec<Type>, bool)> {
        let result = parse_inner(p)?;
        let mut parameters = Vec::new();
        let mut is_variadic = false;
        p.list("(", ")", |p| {
            if is_variadic {
                return Err(p.error("nothing can follow '...'"));
            }
            is_variadic = p.eat("...");
            if !is_variadic {
                parameters.push(parse_inner(p)?);
            }
            Ok(())
        })?;
        Ok((result, parameters, is_variadic))
    }

    pub fn print(p: &mut Printer, &result: &Type, parameters: &[Type], &is_variadic: &bool) {
        print_inner(p, result);
        p.text(" (");
        p.separated(parameters.iter().copied(), print_inner);
        if is_variadic {
            p.text(if parameters.is_empty() {
                "..."
            } else {
                ", ..."
            });
        }
        p.text(")");
    }
}

/// `, types, integers`.
pub struct TargetParameters;

impl TargetParameters {
    pub fn parse(p: &mut Parser) -> Result<(Vec<Type>, Vec<u32>)> {
        let mut types = Vec::new();
        let mut integers = Vec::new();
        while p.eat(",") {
            if p.is_at_number() || !integers.is_empty() {
                integers.push(p.integer()?);
            } else {
                types.push(parse_inner(p)?);
            }
        }
        Ok((types, integers))
    }

    pub fn print(p: &mut Printer, types: &[Type], integers: &[u32]) {
        for &ty in types {
            p.text(", ");
            p.ty(ty);
        }
        for integer in integers {
            write!(p, ", {integer}");
        }
    }
}
