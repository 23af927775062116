//! Winograd's transforms as loop nests. The interpreter runs them, and [`decompose`](crate::decompose)
//! builds them, so both add in the same order.

use laminir::prelude::*;

use crate::{WinogradFilter, WinogradInput, WinogradSize};

/// A constant matrix, as the numerators of its entries and one denominator.
#[derive(Clone, Copy)]
pub struct Matrix(&'static [&'static [i16]], i16);

impl Matrix {
    const ONE: Self = Self(&[&[1]], 1);

    pub fn shape(self) -> [i64; 2] {
        [self.0.len() as i64, self.0[0].len() as i64]
    }

    /// In row-major order.
    pub fn entries(self, format: FloatFormat) -> impl Iterator<Item = Float> {
        let numerators = self.0.iter().copied().flatten();
        numerators.map(move |&it| Float::from_f64(format, f64::from(it) / f64::from(self.1)))
    }
}

/// The matrices `G`, `transpose(B)` and `transpose(A)` of the paper, scaled as in MLIR.
#[rustfmt::skip]
fn matrices(size: WinogradSize) -> [Matrix; 3] {
    match size {
        WinogradSize::F2x3 => [
            Matrix(&[&[-2, 0, 0], &[1, -1, 1], &[1, 1, 1], &[0, 0, 2]], 2),
            Matrix(&[&[-1, 0, 1, 0], &[0, -1, 1, 0], &[0, 1, 1, 0], &[0, -1, 0, 1]], 1),
            Matrix(&[&[1, 1, 1, 0], &[0, -1, 1, 1]], 1),
        ],
        WinogradSize::F4x3 => [
            Matrix(&[&[12, 0, 0], &[-4, 4, -4], &[-4, -4, -4], &[1, -2, 4], &[1, 2, 4], &[0, 0, 12]], 12),
            Matrix(&[
                &[4, 0, -5, 0, 1, 0], &[0, 4, -4, -1, 1, 0], &[0, -4, -4, 1, 1, 0],
                &[0, 4, -2, -4, 2, 0], &[0, -4, -2, 4, 2, 0], &[0, 4, 0, -5, 0, 1],
            ], 16),
            Matrix(&[&[4, 8, 8, 4, 4, 0], &[0, -8, 8, -8, 8, 0], &[0, 8, 8, 16, 16, 0], &[0, -8, 8, -32, 32, 16]], 1),
        ],
        WinogradSize::F2x5 => [
            Matrix(&[
                &[60, 0, 0, 0, 0], &[10, -10, 10, -10, 10], &[-10, -10, -10, -10, -10],
                &[-16, 8, -4, 2, -1], &[1, 2, 4, 8, 16], &[0, 0, 0, 0, 60],
            ], 60),
            Matrix(&[
                &[2, 3, -4, -3, 2, 0], &[0, 2, 1, -5, 2, 0], &[0, -2, -5, -1, 2, 0],
                &[0, 4, -2, -4, 2, 0], &[0, -2, -4, 2, 4, 0], &[0, 2, 3, -4, -3, 2],
            ], 16),
            Matrix(&[&[8, 16, 16, 32, 16, 0], &[0, -16, 16, -16, 32, 8]], 1),
        ],
    }
}

/// `init[...] += left[p, i] * input[...] * right[q, j]`, over all loops.
pub struct Transform {
    pub left: Matrix,
    pub right: Matrix,
    /// Those of `left`, the input, `right` and the init.
    pub maps: Vec<AffineMap>,
    /// Whether the sums start from the elements of the init, and not from zero.
    pub accumulates: bool,
}

impl Transform {
    /// That of an op of this kind with operands of these shapes. `None` if they do not tell which
    /// dimensions are transformed.
    pub fn new(kind: OpKind, size: WinogradSize, input: &[i64], init: &[i64]) -> Option<Self> {
        let [filter, forward, backward] = matrices(size);
        let (matrix, tile) = match kind {
            _ if kind == WinogradFilter::kind() => (filter, &input[1..3]),
            _ if kind == WinogradInput::kind() => (forward, &init[..2]),
            _ => (backward, &input[..2]),
        };
        require(!tile.contains(&DYNAMIC))?;
        let [left, right] = [tile[0], tile[1]].map(|it| if it == 1 { Matrix::ONE } else { matrix });
        let [down, across] = [tile[0], tile[1]].map(|it| if it == 1 { 1 } else { size.sizes().0 });

        let [p, q, n, c, i, j, row, column] = [0, 1, 2, 3, 4, 5, 6, 7].map(AffineExpr::dim);
        let mut loops = 8;
        let [input, init]: [Vec<AffineExpr>; 2] = if kind == WinogradFilter::kind() {
            loops = 6;
            [[&n, &i, &j, &c], [&p, &q, &c, &n]].map(|it| it.map(Clone::clone).into())
        } else if kind == WinogradInput::kind() {
            let image = vec![
                n.clone(),
                &row * down + &i,
                &column * across + &j,
                c.clone(),
            ];
            [image, vec![p.clone(), q.clone(), row, column, n, c]]
        } else {
            let image = vec![
                n.clone(),
                &row * down + &p,
                &column * across + &q,
                c.clone(),
            ];
            [vec![i.clone(), j.clone(), row, column, n, c], image]
        };

        // The loops within a tile, `i` and `j`, go innermost.
        let order: Vec<_> = [0, 1, 2, 3, loops - 2, loops - 1, 4, 5]
            .map(AffineExpr::dim)
            .into();
        let map = |subscripts: Vec<AffineExpr>| {
            AffineMap::new(
                loops,
                0,
                subscripts.iter().map(|it| it.replace(&order, &[])),
            )
        };
        let maps = [vec![p, i], input, vec![q, j], init].map(map).into();
        let accumulates = kind != WinogradFilter::kind() && kind != WinogradInput::kind();
        Some(Self {
            left,
            right,
            maps,
            accumulates,
        })
    }
}
