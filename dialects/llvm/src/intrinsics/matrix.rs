//! Matrices that are held in vectors, column by column.

use laminir::prelude::*;

use crate::{LlvmVector, PointerType};

/// Reads a matrix.
#[derive(Op)]
#[op(name = "llvm.intr.matrix.column.major.load")]
#[op(format = "$address `,` `<` `stride` `=` $stride `>` attr-dict
               `:` type($result) `from` type($address) `stride` type($stride)")]
pub struct MatrixLoad {
    /// Where the first column is.
    pub address: Operand<PointerType>,
    /// The elements from one column to the next.
    pub stride: Operand<Signless>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The number of rows.
    pub rows: Prop<i32>,
    /// The number of columns.
    pub columns: Prop<i32>,
    /// The matrix.
    pub result: Output<LlvmVector>,
}

/// Writes a matrix.
#[derive(Op)]
#[op(name = "llvm.intr.matrix.column.major.store")]
#[op(
    format = "$matrix `,` $address `,` `<` `stride` `=` $stride `>` attr-dict
               `:` type($matrix) `to` type($address) `stride` type($stride)"
)]
pub struct MatrixStore {
    /// The matrix.
    pub matrix: Operand<LlvmVector>,
    /// Where the first column goes.
    pub address: Operand<PointerType>,
    /// The elements from one column to the next.
    pub stride: Operand<Signless>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The number of rows.
    pub rows: Prop<i32>,
    /// The number of columns.
    pub columns: Prop<i32>,
}

/// The product of two matrices.
#[derive(Op)]
#[op(name = "llvm.intr.matrix.multiply", traits(Pure))]
#[op(format = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)")]
pub struct MatrixMultiply {
    /// The left factor.
    pub lhs: Operand<LlvmVector>,
    /// The right factor.
    pub rhs: Operand<LlvmVector>,
    /// The rows of the left one.
    pub lhs_rows: Prop<i32>,
    /// The columns of the left one.
    pub lhs_columns: Prop<i32>,
    /// The columns of the right one.
    pub rhs_columns: Prop<i32>,
    /// The product.
    pub result: Output<LlvmVector>,
}

/// A matrix with its rows as columns.
#[derive(Op)]
#[op(name = "llvm.intr.matrix.transpose", traits(Pure))]
#[op(format = "$matrix attr-dict `:` type($matrix) `into` type($result)")]
pub struct MatrixTranspose {
    /// The matrix.
    pub matrix: Operand<LlvmVector>,
    /// The number of its rows.
    pub rows: Prop<i32>,
    /// The number of its columns.
    pub columns: Prop<i32>,
    /// The transposed matrix.
    pub result: Output<LlvmVector>,
}
