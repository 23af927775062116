//! Ops that access a memref at affine subscripts.

use laminir::prelude::*;

use super::verify_input_count;
use crate::roles::verify_roles;

/// A place in a memref: `%memref[%i + 1, symbol(%n)]`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Access<'a> {
    /// The buffer.
    pub memref: Value,
    /// One result for each subscript.
    pub map: &'a AffineMap,
    /// The map's dimensions, then its symbols.
    pub operands: &'a [Value],
}

impl Access<'_> {
    fn element(self) -> Footprint {
        Footprint::affine(self.memref, self.map, self.operands)
    }

    pub(super) fn print(self, p: &mut OpPrinter) {
        p.value(self.memref);
        p.text("[");
        p.affine_items(self.map, self.operands);
        p.text("]");
    }

    /// The first `dims` operands may be dimensions.
    fn verify(self, dims: u32, v: &Verifier) -> Result {
        let rank = v.type_of(self.memref).rank().unwrap_or(0);
        let count = self.map.results().len();
        ensure!(
            v,
            count == rank,
            "needs {rank} subscripts for {}, but has {count}",
            v.type_of(self.memref)
        );
        verify_input_count(v, "subscripts", self.map.num_inputs(), self.operands)?;
        verify_roles(v, self.operands, dims)
    }
}

/// An [`Access`] in the text, before the type of its memref is known.
pub(super) struct ParsedAccess {
    pub memref: ValueUse,
    pub map: AffineMap,
    pub operands: Vec<Value>,
}

impl ParsedAccess {
    pub fn parse(p: &mut OpParser) -> Result<Self> {
        let memref = p.value()?;
        let (map, operands) = p.affine_list("[", "]")?;
        Ok(Self {
            memref,
            map,
            operands,
        })
    }

    /// Takes `attr-dict : type`, and returns the attributes, the memref and the type of its
    /// elements.
    fn finish(&self, p: &mut OpParser) -> Result<(Vec<NamedAttribute>, Value, Type)> {
        let attributes = p.attributes()?;
        let location = p.location();
        let ty = p.colon_type()?;
        let wrong = || {
            Diagnostic::error(
                location,
                format_args!("expected a ranked memref type, but found {ty}"),
            )
        };
        let element = ty.as_memref().ok_or_else(wrong)?.element;
        Ok((attributes, p.resolve(self.memref, ty)?, element))
    }
}

/// Declares ops with an optional operand before the access, and further fields after it.
macro_rules! access_ops {
    ($($(#[$meta:meta])* $name:ident { $($before:tt)* } $($effect:ident)? { $($after:tt)* })*) => {$(
        #[derive(Op)]
        $(#[$meta])*
        #[op(syntax, traits(AffineOperands))]
        pub struct $name {
            $($before)*
            /// The buffer.
            $(#[op($effect)])?
            pub memref: Operand<RankedMemRef>,
            /// One result for each subscript.
            pub map: Prop<AffineMap>,
            /// The map's dimensions, then its symbols.
            pub operands: Vec<Operand<Index>>,
            $($after)*
        }

        impl $name {
            /// The place that it accesses.
            pub fn access(&self) -> Access<'_> {
                Access { memref: self.memref, map: self.map, operands: &self.operands }
            }
        }
    )*};
}

access_ops! {
    /// Reads an element.
    #[op(name = "affine.load", verify = |op, v| op.access().verify(op.map.num_dims(), v))]
    #[op(implements(Semantics, MemoryAccess))]
    Load {} reads {
        /// The element.
        #[op(ty = element(memref))]
        pub result: Output,
    }

    /// Writes an element.
    #[op(name = "affine.store", verify = |op, v| op.access().verify(op.map.num_dims(), v))]
    #[op(implements(Semantics, MemoryAccess))]
    Store {
        /// The element.
        #[op(ty = element(memref))]
        pub value: Operand,
    } writes {}

    /// Reads a block of elements that starts at the subscripts.
    #[op(name = "affine.vector_load", verify = |op, v| verify_vector(op.access(), op.result, v))]
    #[op(implements(Semantics, MemoryAccess))]
    VectorLoad {} reads {
        /// The elements.
        pub result: Output<AnyVector>,
    }

    /// Writes a block of elements that starts at the subscripts.
    #[op(name = "affine.vector_store", verify = |op, v| verify_vector(op.access(), op.value, v))]
    #[op(implements(Semantics, MemoryAccess))]
    VectorStore {
        /// The elements.
        pub value: Operand<AnyVector>,
    } writes {}

    /// Hints that an element will soon be used.
    #[op(name = "affine.prefetch", verify = verify_prefetch, implements(Semantics))]
    Prefetch {} {
        /// Whether it will be written, rather than read.
        #[op(name = "isWrite")]
        pub is_write: Prop<bool>,
        /// How long to keep it in the cache, from 0 for not at all to 3.
        #[op(name = "localityHint")]
        pub locality: Prop<i32>,
        /// Whether it is data, rather than code.
        #[op(name = "isDataCache")]
        pub is_data: Prop<bool>,
    }
}

impl MemoryAccess for Load {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(self.access().element().loaded())
    }
}

impl MemoryAccess for Store {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(self.access().element().stored(self.value))
    }
}

impl MemoryAccess for VectorLoad {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(
            self.access()
                .element()
                .of_vector(body, body.type_of(self.result)),
        )
    }
}

impl MemoryAccess for VectorStore {
    fn footprint(&self, body: &Body, _: Value) -> Option<Footprint> {
        Some(
            self.access()
                .element()
                .of_vector(body, body.type_of(self.value)),
        )
    }
}

fn element(memref: Type) -> Type {
    memref.element()
}

fn verify_vector(access: Access, vector: Value, v: &Verifier) -> Result {
    let vector = v.type_of(vector);
    let memref = v.type_of(access.memref);
    ensure!(
        v,
        vector.rank() != Some(0),
        "needs a vector of at least one dimension"
    );
    ensure!(
        v,
        vector.element() == memref.element(),
        "needs one element type in {vector} and {memref}"
    );
    access.verify(access.map.num_dims(), v)
}

fn verify_prefetch(op: &View<Prefetch>, v: &Verifier) -> Result {
    ensure!(
        v,
        (0..=3).contains(&op.locality),
        "needs a locality from 0 to 3, not {}",
        op.locality
    );
    op.access().verify(op.map.num_inputs(), v)
}

/// Takes `%value, %memref[...]`.
fn parse_stored(p: &mut OpParser) -> Result<(ValueUse, ParsedAccess)> {
    let value = p.value()?;
    p.expect(",")?;
    Ok((value, ParsedAccess::parse(p)?))
}

/// Writes `%stored, %memref[...] attr-dict : type, vector`, without the parts that are `None`.
fn print_access(
    op: Op,
    stored: Option<Value>,
    access: Access,
    vector: Option<Value>,
    p: &mut OpPrinter,
) {
    p.text(" ");
    if let Some(value) = stored {
        p.value(value);
        p.text(", ");
    }
    access.print(p);
    p.attributes(op, &["map"]);
    p.colon_type_of(access.memref);
    if let Some(vector) = vector {
        p.text(", ");
        p.type_of(vector);
    }
}

impl Syntax for Load {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let access = ParsedAccess::parse(p)?;
        let (attributes, memref, _) = access.finish(p)?;
        Ok(Self::new(memref, &access.map, &access.operands).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_access(op.id, None, op.access(), None, p);
    }
}

impl Syntax for Store {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let (value, access) = parse_stored(p)?;
        let (attributes, memref, element) = access.finish(p)?;
        let value = p.resolve(value, element)?;
        Ok(Self::new(value, memref, &access.map, &access.operands).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_access(op.id, Some(op.value), op.access(), None, p);
    }
}

impl Syntax for VectorLoad {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let access = ParsedAccess::parse(p)?;
        let (attributes, memref, _) = access.finish(p)?;
        p.expect(",")?;
        Ok(Self::new(memref, &access.map, &access.operands, p.ty()?).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_access(op.id, None, op.access(), Some(op.result), p);
    }
}

impl Syntax for VectorStore {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let (value, access) = parse_stored(p)?;
        let (attributes, memref, _) = access.finish(p)?;
        p.expect(",")?;
        let vector = p.ty()?;
        let value = p.resolve(value, vector)?;
        Ok(Self::new(value, memref, &access.map, &access.operands).with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_access(op.id, Some(op.value), op.access(), Some(op.value), p);
    }
}

/// Takes a comma and one of two keywords, and returns whether it was `yes`.
fn parse_either(p: &mut OpParser, yes: &str, no: &str) -> Result<bool> {
    p.expect(",")?;
    let is_yes = p.eat(yes);
    if is_yes || p.eat(no) {
        Ok(is_yes)
    } else {
        Err(p.expected(format_args!("'{yes}' or '{no}'")))
    }
}

impl Syntax for Prefetch {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let access = ParsedAccess::parse(p)?;
        let is_write = parse_either(p, "write", "read")?;
        [",", "locality", "<"]
            .into_iter()
            .try_for_each(|token| p.expect(token))?;
        let locality = p.integer()?;
        p.expect(">")?;
        let is_data = parse_either(p, "data", "instr")?;
        let (attributes, memref, _) = access.finish(p)?;
        let op = Self::new(
            memref,
            &access.map,
            &access.operands,
            is_write,
            locality,
            is_data,
        );
        Ok(op.with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        op.access().print(p);
        let purpose = if op.is_write { "write" } else { "read" };
        write!(
            p,
            ", {purpose}, locality<{}>, {}",
            op.locality,
            if op.is_data { "data" } else { "instr" }
        );
        p.attributes(op, &["map", "isWrite", "localityHint", "isDataCache"]);
        p.colon_type_of(op.memref);
    }
}
