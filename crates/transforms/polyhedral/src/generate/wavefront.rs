//! Runs the tiles of two dimensions diagonal by diagonal.

use laminir_presburger::Linear;

use super::{Generator, Outcome, Piece, Tile};
use crate::schedule::Wavefront;

impl Generator<'_, '_> {
    pub(super) fn wavefront(&mut self, wavefront: &Wavefront, pieces: &[Piece]) -> Outcome {
        let around = self.tiles.len();
        let [first, second] = wavefront.tiles;
        let first = self.open_tile(first)?;
        let second = self.open_tile(second)?;
        // It only reserves a variable, for the sum of the two.
        let wave = self.open_tile((usize::MAX, 1))?.variable;

        let number = |tile: Tile| Linear::variable(tile.variable);
        let gap = Linear::variable(wave) - number(first) - number(second);
        let rows = [self.within(first), self.within(second), [-&gap, gap]].concat();
        let pieces: Vec<Piece> = pieces.iter().map(|piece| piece.with(&rows)).collect();
        let statements = || pieces.iter().map(|piece| piece.statement);
        let attributes = [first, second].map(|it| self.loop_attributes(it.dimension, statements()));

        let result = self.scan(wave, false, &attributes[1], &pieces, &mut |this, pieces| {
            this.scan(
                first.variable,
                true,
                &attributes[0],
                pieces,
                &mut |this, pieces| {
                    this.scan(second.variable, false, &[], pieces, &mut |this, pieces| {
                        this.node(&wavefront.body, pieces)
                    })
                },
            )
        });
        self.tiles.truncate(around);
        result
    }
}
