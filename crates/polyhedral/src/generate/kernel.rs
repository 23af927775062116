//! Splits the points of a kernel into steady ranges, in which the main statements fill a whole block and nothing else
//! runs, and the rest. The rest is split again with smaller blocks, and in the end runs in plain loops.

use laminir_presburger::Linear;

use super::panel::Panel;
use super::{Generator, Outcome, Piece, Tile};
use crate::schedule::{Kernel, KernelShape};

/// The statements that fill a block, and where they do.
pub(super) struct Steady<'k> {
    pub main: &'k [usize],
    pub shape: KernelShape,
    /// The bounds of the loop that is left.
    pub rows: Vec<Linear>,
    pub panels: Vec<&'k Panel>,
}

impl Generator<'_, '_> {
    pub(super) fn kernel(&mut self, kernel: &Kernel, pieces: &[Piece]) -> Outcome {
        let (mut shapes, mut shape) = (vec![kernel.shape], kernel.shape);
        if let Some((dimension, columns)) = shape.vector {
            shape.vector = Some((dimension, 1));
            let lanes = [shape.lanes, 4, 1].into_iter().skip(usize::from(columns == 1));
            shapes.extend(
                lanes
                    .filter(|&lanes| lanes > 1 || shape.jam.is_some())
                    .map(|lanes| KernelShape { lanes, ..shape }),
            );
        }
        self.blocks(kernel, &shapes, pieces, None)
    }

    /// The blocks of one row of them. If it has too few rows of points, they are run one by one.
    fn row_of_blocks(
        &mut self,
        kernel: &Kernel,
        shapes: &[KernelShape],
        pieces: &[Piece],
        panels: &[Panel],
    ) -> Outcome {
        let whole = |this: &mut Self| this.block(kernel, &kernel.mains, shapes, pieces, panels);
        let (Some((jam, 2..)), Some((vector, _))) = (shapes[0].jam, shapes[0].vector) else {
            return whole(self);
        };
        let limits_rows_only = |row: &&Linear| {
            [vector, kernel.shape.along].iter().all(|&own| row.coefficient(self.variable(own)) == 0)
                && pieces.iter().all(|piece| piece.rows.contains(row))
        };
        let rows =
            pieces[0].rows.iter().filter(limits_rows_only).map(|row| self.at_worst(row, self.tile_of(jam)));
        let single = [KernelShape { jam: Some((jam, 1)), vector: Some((vector, 1)), ..shapes[0] }];
        match self.guarded(&self.gist(rows.collect(), &[])?, Vec::new(), whole)? {
            Some(otherwise) => self.fill(otherwise, &[], |this, _| {
                this.blocks(kernel, &single, pieces, Some(panels)).map(|()| Vec::new())
            }),
            None => Ok(()),
        }
    }

    /// `panels` are `None` if they are yet to be packed.
    fn blocks(
        &mut self,
        kernel: &Kernel,
        shapes: &[KernelShape],
        pieces: &[Piece],
        panels: Option<&[Panel]>,
    ) -> Outcome {
        let Some(shape) = shapes.first() else { return self.node(&kernel.plain(), pieces) };
        let mut rows = |this: &mut Self, pieces: &[Piece]| {
            let packed = if panels.is_none() { this.pack(kernel, pieces)? } else { Vec::new() };
            let mut block = |this: &mut Self, pieces: &[Piece]| {
                this.row_of_blocks(kernel, shapes, pieces, panels.unwrap_or(&packed))
            };
            match shape.jam {
                Some(tile) => this.scan_tiles(tile, false, pieces, &mut block),
                None => block(this, pieces),
            }
        };
        match shape.vector {
            Some((dimension, columns)) => {
                self.scan_tiles((dimension, columns * shape.lanes), false, pieces, &mut rows)
            }
            None => rows(self, pieces),
        }
    }

    /// What `row` must be for it to hold all over the current tile.
    pub(super) fn at_worst(&self, row: &Linear, tile: Tile) -> Linear {
        let (variable, factor) =
            (self.variable(tile.dimension), row.coefficient(self.variable(tile.dimension)));
        row.without(variable) + (tile.start() + if factor < 0 { tile.size - 1 } else { 0 }) * factor
    }

    /// One block, for whichever of `mains` fills it.
    fn block(
        &mut self,
        kernel: &Kernel,
        mains: &[Vec<usize>],
        shapes: &[KernelShape],
        pieces: &[Piece],
        panels: &[Panel],
    ) -> Outcome {
        let Some((main, others)) = mains.split_first() else {
            return self.blocks(kernel, &shapes[1..], pieces, Some(panels));
        };
        let (shape, along) = (shapes[0], self.variable(shapes[0].along));
        let own_panels: Vec<&Panel> = panels.iter().filter(|panel| main.contains(&panel.statement)).collect();
        let (own, foreign): (Vec<&Piece>, Vec<&Piece>) =
            pieces.iter().partition(|piece| main.contains(&piece.statement));
        let tiles: Vec<Tile> =
            shape.dimensions()[1..].iter().map(|&dimension| self.tile_of(dimension)).collect();
        let needed =
            own.iter().flat_map(|piece| &piece.rows).chain(own_panels.iter().flat_map(|panel| &panel.limits));
        let rows: Vec<Linear> = needed
            .map(|row| tiles.iter().fold(row.clone(), |row, &tile| self.at_worst(&row, tile)))
            .collect();
        let mut is_possible = own.len() == main.len()
            && rows.iter().all(|row| row.coefficient(along).abs() <= 1)
            && !self.is_empty(&rows)?;
        for piece in foreign {
            is_possible = is_possible && self.is_empty(&piece.with(&rows).rows)?;
        }
        if !is_possible {
            return self.block(kernel, others, shapes, pieces, panels);
        }
        let (bounds, conditions): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| row.coefficient(along) != 0);
        let whole = |this: &mut Self| {
            let steady = Steady { main, shape, rows: this.gist(bounds, &[])?, panels: own_panels };
            let (lower, upper): (Vec<_>, Vec<_>) =
                steady.rows.iter().cloned().partition(|row| row.coefficient(along) > 0);
            let outside = |this: &mut Self, held: &[Linear], broken: &Linear| {
                let rest: Vec<Piece> =
                    pieces.iter().map(|piece| piece.with(held).with(&[-broken - 1])).collect();
                // These ranges are short, so only the next smaller block pays, and only if it is narrower.
                this.blocks(
                    kernel,
                    &shapes[1..][..usize::from(shape.vector.is_some_and(|own| own.1 > 1))],
                    &rest,
                    Some(&[]),
                )
            };
            (0..lower.len()).try_for_each(|at| outside(this, &lower[..at], &lower[at]))?;
            this.steady(&steady)?;
            (0..upper.len())
                .rev()
                .try_for_each(|at| outside(this, &[&lower, &upper[..at]].concat(), &upper[at]))
        };
        match self.guarded(&self.gist(conditions, &[])?, Vec::new(), whole)? {
            Some(otherwise) => self.fill(otherwise, &[], |this, _| {
                this.block(kernel, others, shapes, pieces, panels).map(|()| Vec::new())
            }),
            None => Ok(()),
        }
    }
}
