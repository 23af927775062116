//! `vector.print`, which writes a value, a string or punctuation.

use laminir::prelude::*;

/// What `vector.print` writes last.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "vector.punctuation")]
pub enum Punctuation {
    /// Nothing.
    NoPunctuation,
    /// A line break.
    Newline,
    /// `, `
    Comma,
    /// `( `
    Open,
    /// ` )`
    Close,
}

constraint! {
    pub Printable = "a number or a vector of numbers",
        |ty| !ty.is_tensor() && !ty.is_memref() && ty.element().width().is_some();
}

/// Writes a number, a vector, a string or just punctuation to standard output.
#[derive(Op)]
#[op(name = "vector.print", verify = verify)]
#[op(effects = |_, _| vec![Effect::new(EffectKind::Write, None)])]
#[op(
    format = "($source^ `:` type($source))? (`str` $text^)? (`punctuation` $punctuation^)?
               attr-dict"
)]
#[op(traits(Prints), implements(Semantics))]
pub struct Print {
    /// The value.
    pub source: Option<Operand<Printable>>,
    /// What follows it.
    #[op(default = Punctuation::Newline)]
    pub punctuation: Prop<Punctuation>,
    /// A string to write instead, with nothing after it.
    #[op(name = "stringLiteral")]
    pub text: Option<Prop<[u8]>>,
}

fn verify(op: &View<Print>, v: &Verifier) -> Result {
    let is_alone = op.source.is_none() && op.punctuation == Punctuation::Newline;
    ensure!(
        v,
        op.text.is_none() || is_alone,
        "prints a string, so it takes no value and no punctuation"
    );
    Ok(())
}
