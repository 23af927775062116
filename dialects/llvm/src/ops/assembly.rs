//! `llvm.inline_asm`.

use laminir::prelude::*;

use crate::{AsmDialect, Compatible, TailCallKind};

/// Instructions of the target, as text.
#[derive(Op)]
#[op(name = "llvm.inline_asm", verify = verify)]
#[op(
    format = "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
               (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
               (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints $arguments
               `:` functional-type($arguments, $result)"
)]
pub struct InlineAsm {
    /// What the text calls `$0`, `$1` and so on, after the results.
    pub arguments: Vec<Operand<Compatible>>,
    /// The text.
    pub asm_string: Prop<[u8]>,
    /// Where each result and argument must be, and what the text overwrites.
    pub constraints: Prop<[u8]>,
    /// Whether it does more than the constraints say.
    pub has_side_effects: Flag,
    /// Whether it needs an aligned stack.
    pub is_align_stack: Flag,
    /// Whether it may reuse the frame of its function.
    #[op(default)]
    pub tail_call_kind: Prop<TailCallKind>,
    /// The syntax of the text.
    pub asm_dialect: Option<Prop<AsmDialect>>,
    /// The attributes of each argument, such as `elementtype`.
    pub operand_attrs: Option<Prop<[Attribute]>>,
    /// What it gives; several values as a struct.
    pub result: Option<Output<Compatible>>,
}

fn verify(op: &View<InlineAsm>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.tail_call_kind != TailCallKind::MustTail,
        "cannot be a 'musttail' call"
    );
    Ok(())
}
