//! MLIR's text for expressions, maps and sets.

use std::fmt;

use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};

struct Printer<'a> {
    out: &'a mut String,
    leaf: &'a mut dyn FnMut(&mut String, AffineExprKind<'_>),
}

impl Printer<'_> {
    fn expr(&mut self, expr: &AffineExpr) {
        match expr.kind() {
            leaf @ (AffineExprKind::Dim(_) | AffineExprKind::Symbol(_)) => {
                (self.leaf)(self.out, leaf)
            }
            AffineExprKind::Constant(value) => write_number(self.out, "", value),
            AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
                self.out.push('-');
                self.operand(lhs);
            }
            AffineExprKind::Binary(op, lhs, rhs) => {
                let spelling = match op {
                    AffineOp::Add => return self.sum(lhs, rhs),
                    AffineOp::Mul => " * ",
                    AffineOp::Mod => " mod ",
                    AffineOp::FloorDiv => " floordiv ",
                    AffineOp::CeilDiv => " ceildiv ",
                };
                self.operand(lhs);
                self.out.push_str(spelling);
                self.operand(rhs);
            }
        }
    }

    /// Anything but a leaf goes in parentheses.
    fn operand(&mut self, expr: &AffineExpr) {
        if expr.depth() == 1 {
            return self.expr(expr);
        }
        self.out.push('(');
        self.expr(expr);
        self.out.push(')');
    }

    /// Adding something negative reads as a subtraction, unless its negation would overflow.
    fn sum(&mut self, lhs: &AffineExpr, rhs: &AffineExpr) {
        let negative = -i64::MAX..0;
        self.expr(lhs);
        if let Some(value) = rhs.as_constant().filter(|value| negative.contains(value)) {
            return write_number(self.out, " - ", -value);
        }
        let (term, coefficient) = rhs.split_coefficient();
        if !negative.contains(&coefficient) {
            self.out.push_str(" + ");
            return self.expr(rhs);
        }
        self.out.push_str(" - ");
        if coefficient != -1 {
            self.operand(term);
            write_number(self.out, " * ", -coefficient);
        } else if term.as_binary(AffineOp::Add).is_some() {
            self.operand(term);
        } else {
            self.expr(term);
        }
    }
}

fn write_number(out: &mut String, prefix: &str, number: impl itoa::Integer) {
    out.push_str(prefix);
    out.push_str(itoa::Buffer::new().format(number));
}

fn write_list<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write(out, item);
    }
}

/// `(d0, d1)[s0]`
fn write_inputs(out: &mut String, num_dims: u32, num_symbols: u32) {
    out.push('(');
    write_list(out, 0..num_dims, |out, position| {
        write_number(out, "d", position)
    });
    out.push(')');
    if num_symbols > 0 {
        out.push('[');
        write_list(out, 0..num_symbols, |out, position| {
            write_number(out, "s", position)
        });
        out.push(']');
    }
}

impl AffineExpr {
    /// Appends the text to `out`, calling `leaf` to write each dimension and symbol.
    pub fn write_with(
        &self,
        out: &mut String,
        leaf: &mut dyn FnMut(&mut String, AffineExprKind<'_>),
    ) {
        Printer { out, leaf }.expr(self);
    }

    fn write(&self, out: &mut String) {
        self.write_with(out, &mut |out, leaf| match leaf {
            AffineExprKind::Dim(position) => write_number(out, "d", position),
            AffineExprKind::Symbol(position) => write_number(out, "s", position),
            _ => unreachable!("only dimensions and symbols have names"),
        });
    }
}

impl AffineMap {
    fn write(&self, out: &mut String) {
        write_inputs(out, self.num_dims(), self.num_symbols());
        out.push_str(" -> (");
        write_list(out, self.results(), |out, result| result.write(out));
        out.push(')');
    }
}

impl IntegerSet {
    fn write(&self, out: &mut String) {
        write_inputs(out, self.num_dims(), self.num_symbols());
        out.push_str(" : (");
        write_list(out, self.constraints(), |out, constraint| {
            constraint.expr.write(out);
            out.push_str(if constraint.is_equality {
                " == 0"
            } else {
                " >= 0"
            });
        });
        out.push(')');
    }
}

macro_rules! format_as_text {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut text = String::with_capacity(64);
                self.write(&mut text);
                f.pad(&text)
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

format_as_text!(AffineExpr, AffineMap, IntegerSet);
