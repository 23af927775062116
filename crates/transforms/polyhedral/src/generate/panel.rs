//! Copies what all the blocks of one column read into a small buffer, in the order that they read
//! it.

use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};
use laminir_memref as memref;
use laminir_presburger::Linear;

use super::copy::Copies;
use super::{Generator, Outcome, Piece};
use crate::model::Reference;
use crate::schedule::{Kernel, is_panel};

/// The most panels of one kernel, which are all on the stack.
const MAX_PANELS: usize = 4;

/// A new relation for a read.
pub(super) struct Panel {
    pub statement: usize,
    pub op: Op,
    pub buffer: Value,
    pub subscripts: [Linear; 2],
    /// The buffer has the elements of the iterations where these are at least zero.
    pub limits: Vec<Linear>,
}

impl Generator<'_, '_> {
    pub(super) fn pack(&mut self, kernel: &Kernel, pieces: &[Piece]) -> Outcome<Vec<Panel>> {
        let mut panels = Vec::new();
        let main_pieces = pieces.iter().filter(|piece| {
            kernel.packed.is_some() && kernel.main_groups.concat().contains(&piece.statement)
        });
        for (piece, reference) in main_pieces.flat_map(|piece| {
            self.model.statements[piece.statement]
                .references
                .iter()
                .map(move |access| (piece, access))
        }) {
            if panels.len() < MAX_PANELS
                && is_panel(reference, &self.placements[piece.statement], &kernel.shape)
            {
                panels.extend(self.panel(kernel, piece, reference, pieces)?);
            }
        }
        Ok(panels)
    }

    /// Copies what `reference` reads in one tile to a buffer of its own, if no piece writes that.
    fn panel(
        &mut self,
        kernel: &Kernel,
        piece: &Piece,
        reference: &Reference,
        pieces: &[Piece],
    ) -> Outcome<Option<Panel>> {
        let (&[along, jam, vector], Some(address)) =
            (&kernel.shape.dimensions()[..], &reference.address)
        else {
            return Ok(None);
        };
        let [depth, width] = [along, vector].map(|dimension| self.tile_of(dimension));
        let [k, u, v] = [along, jam, vector].map(|dimension| self.variable(dimension));

        let ties_column_to_depth = |row: &&Linear| {
            row.coefficient(k) != 0 && row.coefficient(v) != 0 && row.coefficient(u) == 0
        };
        let limits: Vec<Linear> = piece
            .rows
            .iter()
            .filter(ties_column_to_depth)
            .map(|row| self.at_worst(row, width))
            .collect();
        // Only an exact shadow is sure to hold no element that the program does not read.
        let is_exact = piece.rows.iter().all(|row| row.coefficient(u).abs() <= 1);
        let Some(rows) = self
            .shadow(&piece.with(&limits).rows, &[k, v])?
            .filter(|_| is_exact)
        else {
            return Ok(None);
        };

        for other in pieces {
            let references = &self.model.statements[other.statement].references;
            let is_rival = |rival: &&Reference| rival.is_write && rival.array == reference.array;
            for write in references.iter().filter(is_rival) {
                if self.may_coincide(
                    [k, u, v],
                    (piece.statement, reference, &rows),
                    (other.statement, write, &other.rows),
                    &[],
                )? {
                    return Ok(None);
                }
            }
        }

        let ty = MemRefType::new(
            [depth.size, width.size],
            self.rw.type_of(self.rw.result(reference.op)),
        );
        let buffer = self.rw.value(
            memref::Alloca::new(&[], &[], ty.into()).with(memref::Alloca::ALIGNMENT, Some(64)),
        );
        let subscripts = [
            Linear::variable(k) - depth.start(),
            Linear::variable(v) - width.start(),
        ];
        let panel = Panel {
            statement: piece.statement,
            op: reference.op,
            buffer,
            subscripts,
            limits,
        };

        let copy_element = |this: &mut Self| {
            this.fixing(u, 0.into(), |this| this.bind(piece.statement));
            let statement = &this.model.statements[piece.statement];
            let value = this.access(statement, address, None, &mut Copies::default());
            let Applied { map, operands } = this.in_panel(&panel);
            if let Some(value) = value {
                this.rw
                    .build(affine::Store::new(value, buffer, &map, &operands));
            }
            Ok(())
        };
        let mut element = |this: &mut Self, pieces: &[Piece]| {
            let guards = this.gist(pieces[0].rows.clone(), &[])?;
            this.guarded(&guards, Vec::new(), copy_element).map(drop)
        };

        // The inner loop of the copy reads consecutive elements.
        let is_by_rows = self.placements[piece.statement].step(reference, vector) == Some(1);
        let [outer, inner] = if is_by_rows { [k, v] } else { [v, k] };
        let copied = [Piece {
            statement: piece.statement,
            rows,
        }];
        self.scan(outer, false, &[], &copied, &mut |this, pieces| {
            this.scan(inner, false, &[], pieces, &mut element)
        })?;
        Ok(Some(panel))
    }

    /// The subscripts of the current point in `panel`.
    pub(super) fn in_panel(&mut self, panel: &Panel) -> Applied {
        let subscripts = panel.subscripts.each_ref().map(|row| self.expr(row));
        self.synthesis.applied(&subscripts)
    }

    /// Whether two references may name one element, each at a point of `free` where its rows hold.
    /// `also` must hold too, in which the variables of the first point are [`twin`](Self::twin)s.
    pub(super) fn may_coincide(
        &self,
        free: impl AsRef<[usize]>,
        first: (usize, &Reference, &[Linear]),
        second: (usize, &Reference, &[Linear]),
        also: &[Linear],
    ) -> Outcome<bool> {
        let twinned = |row: &Linear| {
            row.renamed(|at| {
                free.as_ref()
                    .iter()
                    .position(|&variable| variable == at)
                    .map_or(at, |at| self.twin(at))
            })
        };
        let (Some(first_place), Some(theirs)) = (&first.1.place, &second.1.place) else {
            return Ok(true);
        };
        let gaps = first_place.iter().zip(theirs).map(|(a, b)| {
            twinned(&self.placements[first.0].of(a)) - self.placements[second.0].of(b)
        });
        let rows = gaps
            .flat_map(|gap| [-&gap, gap])
            .chain(first.2.iter().map(twinned))
            .chain(second.2.iter().chain(also).cloned());
        Ok(!self.is_empty(&rows.collect::<Vec<_>>())?)
    }

    /// One of the three variables that are kept spare.
    pub(super) fn twin(&self, number: usize) -> usize {
        self.values.len() - 1 - number
    }
}
