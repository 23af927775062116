//! The `builtin` dialect's ops.

use crate::*;

/// The module, and the cast that stands between two type systems during a conversion.
#[derive(Dialect)]
#[dialect(
    name = "builtin",
    ops(Module, UnrealizedCast),
    implements(HasResources)
)]
pub struct BuiltinDialect;

impl HasResources for BuiltinDialect {}

/// A symbol table that holds other ops, in any order.
#[derive(Op)]
#[op(name = "builtin.module", default_dialect = "builtin", verify = verify_module)]
#[op(format = "($name^)? attr-dict-with-keyword $content")]
#[op(traits(
    IsolatedFromAbove,
    Symbol,
    SymbolTable,
    GraphRegions,
    NoTerminator,
    NoRegionArguments
))]
pub struct Module {
    /// Its name, if it is a symbol itself.
    #[op(name = "sym_name")]
    pub name: Option<Prop<SymbolName>>,
    /// `public`, `private` or `nested`.
    #[op(name = "sym_visibility")]
    pub visibility: Option<Prop<str>>,
    #[op(needs_block)]
    content: Region,
}

fn verify_module(op: &View<Module>, v: &Verifier) -> Result {
    for (name, _) in v.attributes(op.id) {
        ensure!(
            v,
            name.as_str().contains('.'),
            "has the attribute '{name}', which needs a dialect prefix"
        );
    }
    Ok(())
}

impl Body {
    /// An empty module, and its block.
    pub fn module(context: &Context) -> (Body, Block) {
        let mut body = Body::new(context, Module::new());
        let block = body.append_block(body.regions(body.root())[0], &[], Location::UNKNOWN);
        (body, block)
    }
}

/// Passes values off as values of other types, until a conversion makes both sides agree.
#[derive(Op)]
#[op(name = "builtin.unrealized_conversion_cast", traits(Pure), verify = verify_cast, fold = fold_cast)]
#[op(format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict")]
pub struct UnrealizedCast {
    /// The values as they are.
    pub inputs: Vec<Operand>,
    /// The same information, in the other types.
    pub outputs: Vec<Output>,
}

fn verify_cast(op: &View<UnrealizedCast>, v: &Verifier) -> Result {
    ensure!(v, !op.outputs.is_empty(), "needs at least one result");
    Ok(())
}

fn fold_cast(op: &View<UnrealizedCast>, f: &Folder) -> Option<Vec<Value>> {
    let types = f.types_of(&op.outputs);
    if f.types_of(&op.inputs) == types {
        return Some(op.inputs.clone());
    }
    let inner = f
        .producer::<UnrealizedCast>(*op.inputs.first()?)?
        .into_fields();
    (inner.outputs == op.inputs && f.types_of(&inner.inputs) == types).then_some(inner.inputs)
}
