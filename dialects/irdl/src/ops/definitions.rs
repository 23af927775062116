//! The ops that define a dialect, and its types, attributes and operations.

use laminir::*;

use crate::{Attributes, OperandsOp, Parameters, Regions, ResultsOp, ValueList, names};

/// Defines a dialect. Its region holds the definitions.
#[derive(Op)]
#[op(name = "irdl.dialect", verify = verify_dialect)]
#[op(format = "$name attr-dict-with-keyword custom<OptionalBlock>($content)")]
#[op(traits(IsolatedFromAbove, NoTerminator, SingleBlock, Symbol, SymbolTable))]
pub struct DialectOp {
    /// The prefix of all that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    #[op(needs_block)]
    content: Region,
}

fn verify_dialect(op: &View<DialectOp>, v: &Verifier) -> Result {
    match names::dialect_fault(op.name) {
        Some(fault) => Err(v.error(format_args!("has the name '{}', which {fault}", op.name))),
        None => Ok(()),
    }
}

/// The definition of a type, an attribute or an operation.
#[derive(Op)]
#[op(format = "$name attr-dict-with-keyword custom<OptionalBlock>($content)")]
#[op(
    traits(NoTerminator, NoRegionArguments, SingleBlock, Symbol),
    parent(DialectOp)
)]
#[op(verify = verify_definition)]
#[op(members(
    /// Defines a type, which is written `!dialect.name<parameters>`.
    TypeOp(name = "irdl.type"),
    /// Defines an attribute, which is written `#dialect.name<parameters>`.
    AttributeOp(name = "irdl.attribute"),
    /// Defines an operation, which is written in the generic form.
    OperationOp(name = "irdl.operation", verify = verify_field_names),
))]
pub struct Definition {
    /// Its name, without the dialect.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// The constraints, and at most one list of each kind.
    #[op(needs_block)]
    pub content: Region,
}

impl Definition {
    /// The ops in its region.
    pub fn ops<'a>(&self, body: &'a Body) -> impl Iterator<Item = Op> + use<'a> {
        let block = body.entry(self.content);
        block.into_iter().flat_map(|block| body.ops(block))
    }

    /// Its list of the kind `T`, if it has one.
    pub fn list<T: OpFamily>(&self, body: &Body) -> Option<View<T>> {
        self.ops(body).find_map(|op| body.cast(op))
    }
}

/// Whether `op` defines a type or an attribute.
pub(crate) fn sort_of(body: &Body, op: Op) -> Option<Sort> {
    if body.is::<TypeOp>(op) {
        Some(Sort::Type)
    } else if body.is::<AttributeOp>(op) {
        Some(Sort::Attribute)
    } else {
        None
    }
}

/// The name that `op` defines. That of a type or attribute may be written with its sigil, to keep
/// it apart from an operation's.
pub(crate) fn short_name(body: &Body, op: Op) -> &'static str {
    let name = body.symbol_name(op).unwrap_or_default();
    let stripped = sort_of(body, op).and_then(|sort| name.strip_prefix(sort.sigil()));
    stripped.unwrap_or(name)
}

fn verify_definition(op: &View<Definition>, v: &Verifier) -> Result {
    if let Some(fault) = names::fault(short_name(v, op.id)) {
        return Err(v.error(format_args!("has the name '{}', which {fault}", op.name)));
    }

    let is_list = |&child: &Op| {
        v.is::<Parameters>(child)
            || v.is::<ValueList>(child)
            || v.is::<Attributes>(child)
            || v.is::<Regions>(child)
    };
    let mut seen = Vec::new();
    for list in op.ops(v).filter(is_list) {
        let kind = v.kind(list);
        if seen.contains(&kind) {
            let error = v.error(format_args!("has more than one '{kind}'"));
            return Err(error.note(v.location(list), "this is the second"));
        }
        seen.push(kind);
    }
    Ok(())
}

fn verify_field_names(op: &View<OperationOp>, v: &Verifier) -> Result {
    let op = Definition::from(&**op);
    let lists = [
        (
            "an operand",
            op.list::<OperandsOp>(v).map(|it| it.into_fields().names),
        ),
        (
            "a result",
            op.list::<ResultsOp>(v).map(|it| it.into_fields().names),
        ),
        (
            "a region",
            op.list::<Regions>(v).map(|it| it.into_fields().names),
        ),
    ];
    let mut roles = std::collections::HashMap::new();
    for (role, names) in lists {
        for name in names.unwrap_or_default() {
            if let Some(earlier) = roles.insert(name, role) {
                return Err(v.error(format_args!("calls both {earlier} and {role} '{name}'")));
            }
        }
    }
    Ok(())
}

/// A region of one block, which text leaves out if it is empty.
struct OptionalBlock;

impl OptionalBlock {
    fn parse(p: &mut OpParser) -> Result<Region> {
        let location = p.location();
        let region = if p.is_at("{") {
            p.region(Vec::new())?
        } else {
            p.body().create_region()
        };
        if p.body().entry(region).is_none() {
            p.body().append_block(region, &[], location);
        }
        Ok(region)
    }

    fn print(p: &mut OpPrinter, region: Region) {
        let body = p.body();
        let has_content =
            |block| body.last_op(block).is_some() || !body.arguments(block).is_empty();
        if body.entry(region).is_some_and(has_content) {
            p.region(region, RegionStyle::Labelled);
        }
    }
}
