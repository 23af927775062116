//! The ops that are constraints. Each is also a variable: within one op, type or attribute, all
//! that it constrains must be equal.

use laminir::*;

use super::sort_of;
use crate::{ConstraintHandle, Definition, OperationOp, RegionHandle};

/// Admits any type or attribute.
#[derive(Op)]
#[op(name = "irdl.any", format = "attr-dict", parent(Definition))]
pub struct Any {
    /// The constraint.
    pub output: Output<ConstraintHandle>,
}

/// Admits one type or attribute.
#[derive(Op)]
#[op(name = "irdl.is", format = "$expected ` ` attr-dict")]
#[op(traits(Pure), parent(Definition))]
pub struct Is {
    /// What it admits.
    pub expected: Prop<Attribute>,
    /// The constraint.
    pub output: Output<ConstraintHandle>,
}

/// Admits the types or attributes of one base, whatever their parameters.
#[derive(Op)]
#[op(
    name = "irdl.base",
    format = "($base_ref^)? ($base_name^)? ` ` attr-dict"
)]
#[op(parent(Definition), verify = verify_base)]
pub struct Base {
    /// A definition in IRDL, as `@dialect::@name`.
    pub base_ref: Option<Prop<SymbolPath>>,
    /// Or the full name of a registered base, as `"!builtin.integer"` or `"#builtin.string"`.
    pub base_name: Option<Prop<str>>,
    /// The constraint.
    pub output: Output<ConstraintHandle>,
}

fn verify_base(op: &View<Base>, v: &Verifier) -> Result {
    match (op.base_ref, op.base_name) {
        (Some(path), None) => verify_reference(path, v),
        (None, Some(name)) => {
            let has_sigil = name.starts_with(['!', '#']);
            ensure!(
                v,
                has_sigil,
                "needs the name of its base to start with '!' or '#'"
            );
            Ok(())
        }
        _ => Err(v.error("needs either a reference to its base or the name of it")),
    }
}

/// Admits the types or attributes of one definition whose parameters fit the operands.
#[derive(Op)]
#[op(
    name = "irdl.parametric",
    format = "$base `<` $parameters `>` ` ` attr-dict"
)]
#[op(traits(Pure), parent(Definition), verify = |op, v| verify_reference(op.base, v))]
pub struct ParametricOp {
    /// The definition, as `@dialect::@name`.
    #[op(name = "base_type")]
    pub base: Prop<SymbolPath>,
    /// A constraint for each parameter.
    pub parameters: Vec<Operand<ConstraintHandle>>,
    /// The constraint.
    pub output: Output<ConstraintHandle>,
}

/// A reference starts in the symbol table around the dialect, so that it names the dialect first.
fn verify_reference(path: SymbolPath, v: &Verifier) -> Result {
    let found = match (path.names(), v.enclosing()) {
        ([dialect, name], _) if v.symbol_name(v.root()) == Some(dialect.as_str()) => {
            v.symbol(*name)
        }
        (names, Some(&Enclosing { body, op, outer })) => {
            let resolve = |names| body.resolve_symbol(body.parent_op(op)?, names, outer);
            // While a pass has the body of another dialect, only its name can be seen.
            let is_away =
                |(body, op): (&Body, Op)| body.kind(op).has_own_body() && body.nested(op).is_none();
            if names.len() > 1 && resolve(&names[..1]).is_some_and(is_away) {
                return Ok(());
            }
            resolve(names)
        }
        (_, None) => None,
    };
    let Some((body, op)) = found else {
        let hint = match path.names() {
            [_] => "; a reference names the dialect first, as in @dialect::@name",
            _ => "",
        };
        return Err(v.error(format_args!("refers to {path}, which is not defined{hint}")));
    };
    let kind = body.kind(op);
    ensure!(
        v,
        sort_of(body, op).is_some(),
        "needs {path} to define a type or an attribute, but that is an '{kind}'"
    );
    Ok(())
}

/// A constraint that combines others.
#[derive(Op)]
#[op(format = "`(` $parts `)` ` ` attr-dict", parent(Definition), verify = verify_combination)]
#[op(members(
    /// Admits what at least one of its operands admits.
    AnyOf(name = "irdl.any_of"),
    /// Admits what all of its operands admit.
    AllOf(name = "irdl.all_of"),
))]
pub struct Combination {
    /// At least one constraint.
    pub parts: Vec<Operand<ConstraintHandle>>,
    /// The combined constraint.
    pub output: Output<ConstraintHandle>,
}

fn verify_combination(op: &View<Combination>, v: &Verifier) -> Result {
    ensure!(v, !op.parts.is_empty(), "needs at least one operand");
    Ok(())
}

/// Admits what passes a test in C++. It is for generating C++, so a dialect that depends on it
/// cannot be loaded.
#[derive(Op)]
#[op(name = "irdl.c_pred", format = "$pred ` ` attr-dict")]
pub struct CPred {
    /// The text of the test.
    pub pred: Prop<[u8]>,
    /// The constraint.
    pub output: Output<ConstraintHandle>,
}

/// A constraint on a region.
#[derive(Op)]
#[op(name = "irdl.region", parent(OperationOp), verify = verify_region)]
#[op(format = "`` (`(` $arguments $has_arguments^ `)`)?
               `` (` ` `with` `size` $blocks^)? attr-dict")]
pub struct RegionOp {
    /// The type of each argument of the entry block.
    pub arguments: Vec<Operand<ConstraintHandle>>,
    /// The number of blocks, unless it is free.
    #[op(name = "numberOfBlocks")]
    pub blocks: Option<Prop<i32>>,
    /// Whether `arguments` applies. If not, the entry block may have any.
    #[op(name = "constrainedArguments")]
    pub has_arguments: Flag,
    /// The constraint.
    pub output: Output<RegionHandle>,
}

fn verify_region(op: &View<RegionOp>, v: &Verifier) -> Result {
    let blocks = op.blocks.unwrap_or(1);
    ensure!(v, blocks >= 1, "needs a size of at least 1, not {blocks}");
    Ok(())
}
