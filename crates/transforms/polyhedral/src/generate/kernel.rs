//! Splits the points of a kernel into steady ranges, in which the main statements fill a whole
//! block and nothing else runs, and the rest. The rest is split again with smaller blocks, and in
//! the end runs in plain loops.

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
        let mut shapes = vec![kernel.shape];
        let mut shape = kernel.shape;
        if let Some((dimension, columns)) = shape.vector {
            shape.vector = Some((dimension, 1));
            let lanes = [shape.lanes]
                .into_iter()
                .chain(
                    [4, 1]
                        .into_iter()
                        .filter(|&narrower| narrower < shape.lanes),
                )
                .skip(usize::from(columns == 1));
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
        let whole =
            |this: &mut Self| this.block(kernel, &kernel.main_groups, shapes, pieces, panels);
        let (Some((jam, 2..)), Some((vector, _))) = (shapes[0].jam, shapes[0].vector) else {
            return whole(self);
        };
        let limits_rows_only = |row: &&Linear| {
            [vector, kernel.shape.along]
                .iter()
                .all(|&dimension| row.coefficient(self.variable(dimension)) == 0)
                && pieces.iter().all(|piece| piece.rows.contains(row))
        };
        let rows = pieces[0]
            .rows
            .iter()
            .filter(limits_rows_only)
            .map(|row| self.at_worst(row, self.tile_of(jam)));
        let single = [KernelShape {
            jam: Some((jam, 1)),
            vector: Some((vector, 1)),
            ..shapes[0]
        }];
        match self.guarded(&self.gist(rows.collect(), &[])?, Vec::new(), whole)? {
            Some(otherwise) => self.fill(otherwise, &[], |this, _| {
                this.blocks(kernel, &single, pieces, Some(panels))
                    .map(|()| Vec::new())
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
        let Some(shape) = shapes.first() else {
            return self.node(&kernel.plain(), pieces);
        };
        let mut rows = |this: &mut Self, pieces: &[Piece]| {
            let packed = if panels.is_none() {
                this.pack(kernel, pieces)?
            } else {
                Vec::new()
            };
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
        let variable = self.variable(tile.dimension);
        let factor = row.coefficient(self.variable(tile.dimension));
        row.without(variable) + (tile.start() + if factor < 0 { tile.size - 1 } else { 0 }) * factor
    }

    /// One block. Each of `candidates` lists statements that could fill it, and the first for which
    /// the bounds allow that is taken. If none does, the next smaller shape is tried.
    fn block(
        &mut self,
        kernel: &Kernel,
        candidates: &[Vec<usize>],
        shapes: &[KernelShape],
        pieces: &[Piece],
        panels: &[Panel],
    ) -> Outcome {
        let Some((main, other_candidates)) = candidates.split_first() else {
            return self.blocks(kernel, &shapes[1..], pieces, Some(panels));
        };
        let shape = shapes[0];
        let main_panels: Vec<&Panel> = panels
            .iter()
            .filter(|panel| main.contains(&panel.statement))
            .collect();
        let Some(rows) = self.where_filled(main, shape, pieces, &main_panels)? else {
            return self.block(kernel, other_candidates, shapes, pieces, panels);
        };

        let along = self.variable(shape.along);
        let (bounds, conditions): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .partition(|row| row.coefficient(along) != 0);
        let filled = |this: &mut Self| {
            let steady = Steady {
                main,
                shape,
                rows: this.gist(bounds, &[])?,
                panels: main_panels,
            };
            this.steady_with_ends(kernel, &steady, shapes, pieces)
        };
        match self.guarded(&self.gist(conditions, &[])?, Vec::new(), filled)? {
            Some(otherwise) => self.fill(otherwise, &[], |this, _| {
                this.block(kernel, other_candidates, shapes, pieces, panels)
                    .map(|()| Vec::new())
            }),
            None => Ok(()),
        }
    }

    /// The rows that hold where the statements `main` run at every point of a block, and no other
    /// runs at any. `None` if that is nowhere, or no loop can scan it.
    fn where_filled(
        &self,
        main: &[usize],
        shape: KernelShape,
        pieces: &[Piece],
        panels: &[&Panel],
    ) -> Outcome<Option<Vec<Linear>>> {
        let (main_pieces, other_pieces): (Vec<&Piece>, Vec<&Piece>) = pieces
            .iter()
            .partition(|piece| main.contains(&piece.statement));
        let tiles: Vec<Tile> = shape.dimensions()[1..]
            .iter()
            .map(|&dimension| self.tile_of(dimension))
            .collect();
        let all_over_block = |row: &Linear| {
            tiles
                .iter()
                .fold(row.clone(), |row, &tile| self.at_worst(&row, tile))
        };

        let of_statements = main_pieces.iter().flat_map(|piece| &piece.rows);
        let of_panels = panels.iter().flat_map(|panel| &panel.limits);
        let rows: Vec<Linear> = of_statements.chain(of_panels).map(all_over_block).collect();

        let along = self.variable(shape.along);
        let has_plain_bounds = rows.iter().all(|row| row.coefficient(along).abs() <= 1);
        if main_pieces.len() != main.len() || !has_plain_bounds || self.is_empty(&rows)? {
            return Ok(None);
        }
        for piece in other_pieces {
            if !self.is_empty(&piece.with(&rows).rows)? {
                return Ok(None);
            }
        }
        Ok(Some(rows))
    }

    /// The points before `steady`, then its loop, and then the points after it.
    fn steady_with_ends(
        &mut self,
        kernel: &Kernel,
        steady: &Steady,
        shapes: &[KernelShape],
        pieces: &[Piece],
    ) -> Outcome {
        let along = self.variable(steady.shape.along);
        let (lower, upper): (Vec<_>, Vec<_>) = steady
            .rows
            .iter()
            .cloned()
            .partition(|row| row.coefficient(along) > 0);

        // The ends are short, so only the next smaller block pays, and only if it is narrower.
        let has_several_columns = steady.shape.vector.is_some_and(|(_, columns)| columns > 1);
        let end_shapes = if has_several_columns {
            &shapes[1..2]
        } else {
            &[]
        };
        let beyond = |this: &mut Self, held: &[Linear], broken: &Linear| {
            let rest: Vec<Piece> = pieces
                .iter()
                .map(|piece| piece.with(held).with(&[-broken - 1]))
                .collect();
            this.blocks(kernel, end_shapes, &rest, Some(&[]))
        };

        for at in 0..lower.len() {
            beyond(self, &lower[..at], &lower[at])?;
        }
        self.steady(steady)?;
        for at in (0..upper.len()).rev() {
            beyond(self, &[&lower, &upper[..at]].concat(), &upper[at])?;
        }
        Ok(())
    }
}
