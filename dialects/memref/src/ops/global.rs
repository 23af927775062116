//! Buffers that live as long as the program.

use laminir::prelude::*;

use super::Alignment;

/// Defines or declares a named buffer.
#[derive(Op)]
#[op(name = "memref.global", traits(Symbol), verify = verify_global)]
#[op(format = "($visibility^)? (`constant` $constant^)? $name `:`
               custom<Contents>($ty, $initial_value) attr-dict")]
#[op(implements(interpreter::GlobalBuffer))]
pub struct Global {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// `public`, `private` or `nested`.
    #[op(name = "sym_visibility")]
    pub visibility: Option<Prop<str>>,
    /// Its type.
    #[op(name = "type")]
    pub ty: Prop<TypeOf<StaticMemRef>>,
    /// Its elements, or `unit` if they start uninitialized. Without either it is defined elsewhere.
    pub initial_value: Option<Prop<Attribute>>,
    /// Whether writing to it is undefined.
    pub constant: Flag,
    /// What its address is a multiple of.
    pub alignment: Option<Prop<Alignment>>,
}

/// `type`, `type = uninitialized` or `type = dense<...>`.
struct Contents;

impl Contents {
    fn parse(p: &mut OpParser) -> Result<(Attribute, Option<Attribute>)> {
        let location = p.location();
        let ty = p.ty()?;
        let shape = ty.shape().filter(|_| StaticMemRef::admits(ty));
        let shape = shape.ok_or_else(|| {
            Diagnostic::error(
                location,
                format_args!("a global is a memref of static shape, not {ty}"),
            )
        })?;
        let initial = match p.eat("=") {
            true if p.eat("uninitialized") => Some(Attribute::unit()),
            true => Some(p.attribute_of_type(TensorType::new(shape, ty.element()).into())?),
            false => None,
        };
        Ok((ty.into(), initial))
    }

    fn print(p: &mut OpPrinter, ty: Type, initial: Option<Attribute>) {
        p.ty(ty);
        match initial {
            Some(initial) if initial == Attribute::unit() => p.text(" = uninitialized"),
            Some(initial) => {
                p.text(" = ");
                p.untyped_attribute(initial);
            }
            None => {}
        }
    }
}

fn verify_global(op: &View<Global>, v: &Verifier) -> Result {
    let Some(initial) = op
        .initial_value
        .filter(|&initial| initial != Attribute::unit())
    else {
        return Ok(());
    };
    let fits =
        |ty: Type| ty.is_tensor() && ty.shape() == op.ty.shape() && ty.element() == op.ty.element();
    let is_elements = initial.as_bytes().is_none() && initial.ty().is_some_and(fits);
    ensure!(
        v,
        is_elements,
        "needs its initial value to be a tensor of the elements of {}",
        op.ty
    );
    Ok(())
}

/// The buffer of a `memref.global`.
#[derive(Op)]
#[op(name = "memref.get_global")]
#[op(format = "$name `:` type($result) attr-dict", traits(Pure))]
#[op(verify = verify_get_global)]
#[op(implements(Semantics))]
#[op(implements(GlobalReference))]
pub struct GetGlobal {
    /// Its name.
    pub name: Prop<SymbolRef>,
    /// The buffer.
    pub result: Output<StaticMemRef>,
}

impl GlobalReference for GetGlobal {
    fn global(&self) -> Ident {
        self.name
    }
}

fn verify_get_global(op: &View<GetGlobal>, v: &Verifier) -> Result {
    let global = v
        .symbol(op.name)
        .and_then(|(body, found)| body.cast::<Global>(found));
    let global = global.ok_or_else(|| {
        v.error(format_args!(
            "refers to @{}, which is no 'memref.global'",
            op.name
        ))
    })?;
    v.expect_types("its result", &[op.result], &[global.ty])
}
