//! What a debugger is told of variables and labels.

use laminir::prelude::*;

use crate::metadata::{DiExpression, DiLabel, DiLocalVariable};
use crate::{Compatible, PointerType};

/// Says where in memory a variable of the source is.
#[derive(Op)]
#[op(name = "llvm.intr.dbg.declare")]
#[op(format = "custom<Variable>($variable, $expression) `=` $address `:` type($address) attr-dict")]
pub struct DbgDeclare {
    /// Where it is.
    pub address: Operand<PointerType>,
    /// The variable.
    #[op(name = "varInfo")]
    pub variable: Prop<DiLocalVariable>,
    /// How its address follows from the operand.
    #[op(name = "locationExpr", default = DiExpression::empty())]
    pub expression: Prop<DiExpression>,
}

/// Says what a variable of the source is from here on.
#[derive(Op)]
#[op(name = "llvm.intr.dbg.value")]
#[op(format = "custom<Variable>($variable, $expression) `=` $value `:` type($value) attr-dict")]
pub struct DbgValue {
    /// What it is.
    pub value: Operand<Compatible>,
    /// The variable.
    #[op(name = "varInfo")]
    pub variable: Prop<DiLocalVariable>,
    /// How it follows from the operand.
    #[op(name = "locationExpr", default = DiExpression::empty())]
    pub expression: Prop<DiExpression>,
}

/// `#variable #llvm.di_expression<...>`, without the expression if that is empty.
struct Variable;

impl Variable {
    fn parse(p: &mut OpParser) -> Result<(Attribute, Attribute)> {
        let variable = DiLocalVariable::parse(p)?;
        let expression = DiExpression::is_next(p)
            .then(|| DiExpression::parse(p))
            .transpose()?;
        Ok((variable, expression.unwrap_or_else(DiExpression::empty)))
    }

    fn print(p: &mut OpPrinter, variable: Attribute, expression: Attribute) {
        p.attribute(variable);
        if expression != DiExpression::empty() {
            p.text(" ");
            p.attribute(expression);
        }
    }
}

/// Says where a label of the source is.
#[derive(Op)]
#[op(name = "llvm.intr.dbg.label", format = "$label attr-dict")]
pub struct DbgLabel {
    /// The label.
    pub label: Prop<DiLabel>,
}
