//! Loops and conditions that visit the points of some pieces.

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_presburger::{Linear, Optimum, Polyhedron};

use super::{Failure, Generator, Outcome, Piece, Tile};
use crate::synthesis::parallel_loop;

/// What generates the code inside a loop.
pub(super) type Inside<'c, 'a, 'b> = &'c mut dyn FnMut(&mut Generator<'a, 'b>, &[Piece]) -> Outcome;

impl Piece {
    pub fn with(&self, rows: &[Linear]) -> Self {
        Self { statement: self.statement, rows: [&self.rows, rows].concat() }
    }
}

impl<'a, 'b> Generator<'a, 'b> {
    fn set<'r>(&self, rows: impl IntoIterator<Item = &'r Linear>) -> Polyhedron {
        rows.into_iter().cloned().fold(Polyhedron::universe(self.values.len()), Polyhedron::with_non_negative)
    }

    /// Whether `rows` are seen never to hold together here. The test is over the rationals, which is quicker.
    pub(super) fn is_empty(&self, rows: &[Linear]) -> Outcome<bool> {
        Ok(self.set(self.known.iter().chain(rows)).rearranged(0, |_| None).relaxed(self.budget)?.is_none())
    }

    pub(super) fn implies(&self, rows: &[Linear], row: &Linear) -> Outcome<bool> {
        let is_stronger =
            |other: &Linear| other.coefficients() == row.coefficients() && other.constant() <= row.constant();
        Ok(self.known.iter().chain(rows).any(is_stronger) || self.is_empty(&[rows, &[-row - 1]].concat())?)
    }

    /// `rows` without those that the others, `given` and the context imply. Earlier ones go first.
    pub(super) fn gist(&self, mut rows: Vec<Linear>, given: &[Linear]) -> Outcome<Vec<Linear>> {
        let mut at = 0;
        while at < rows.len() {
            if self.implies(&[&rows[..at], &rows[at + 1..], given].concat(), &rows[at])? {
                rows.remove(at);
            } else {
                at += 1;
            }
        }
        Ok(rows)
    }

    /// What `rows` say of the variables that are fixed, and of `kept`. `None` if they never hold.
    pub(super) fn shadow(&self, rows: &[Linear], kept: &[usize]) -> Outcome<Option<Vec<Linear>>> {
        let is_kept =
            |at: &usize| *at < self.model.parameters.len() || self.values[*at].is_some() || kept.contains(at);
        let shadow = self
            .set(rows)
            .rearranged(self.values.len(), |at| Some(at).filter(is_kept))
            .relaxed(self.budget)?;
        Ok(shadow.map(|shadow| shadow.half_spaces().collect()))
    }

    /// Rows that hold in all of `shadows`. A bound on `variable` is loosened until it does.
    fn hull(&self, shadows: &[Vec<Linear>], variable: usize) -> Outcome<Vec<Linear>> {
        let mut hull = Vec::<Linear>::new();
        'rows: for (own, row) in
            shadows.iter().enumerate().flat_map(|(own, rows)| rows.iter().map(move |row| (own, row)))
        {
            let mut row = row.clone();
            for (_, other) in shadows.iter().enumerate().filter(|other| other.0 != own) {
                if hull.contains(&row) || self.implies(other, &row)? {
                    continue;
                }
                let least = (row.coefficient(variable) != 0)
                    .then(|| self.set(self.known.iter().chain(other)).minimum(&row, self.budget));
                let Some(Optimum::Reached(least)) = least.transpose()? else { continue 'rows };
                row = row - least.min(0);
            }
            hull.extend(Some(row).filter(|row| !hull.contains(row)));
        }
        Ok(hull)
    }

    /// `row`, all of whose variables are fixed.
    pub(super) fn expr(&mut self, row: &Linear) -> AffineExpr {
        let mut sum = AffineExpr::constant(row.constant());
        for (variable, factor) in row.terms() {
            let value = match self.model.parameters.get(variable) {
                Some(parameter) => self.synthesis.expr(self.rw, parameter),
                None => self.values[variable].clone().expect("the variable is fixed"),
            };
            sum = value * factor + sum;
        }
        sum
    }

    pub(super) fn assuming<T>(&mut self, rows: &[Linear], inside: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.known.len();
        self.known.extend_from_slice(rows);
        let result = inside(self);
        self.known.truncate(before);
        result
    }

    pub(super) fn fixing<T>(
        &mut self,
        variable: usize,
        value: AffineExpr,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.values[variable].replace(value);
        let result = inside(self);
        self.values[variable] = before;
        result
    }

    /// Gives `region` a block, which yields what `inside` returns.
    pub(super) fn fill(
        &mut self,
        region: Region,
        types: &[Type],
        inside: impl FnOnce(&mut Self, &[Value]) -> Outcome<Vec<Value>>,
    ) -> Outcome {
        let (block, before) = (self.rw.create_block(region, None, types), self.rw.insertion_point());
        self.rw.go_to(InsertPoint::End(block));
        let arguments = self.rw.arguments(block).to_vec();
        let values = inside(self, &arguments)?;
        self.rw.build(affine::Yield::new(&values));
        self.rw.go_to(before);
        Ok(())
    }

    /// Generates `inside` for where `rows` and `tests` hold. Returns the region for where they do not, if that can be.
    pub(super) fn guarded(
        &mut self,
        rows: &[Linear],
        mut tests: Vec<Constraint>,
        inside: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Region>> {
        tests.extend(rows.iter().map(|row| Constraint { expr: self.expr(row), is_equality: false }));
        if tests.is_empty() {
            return inside(self).map(|()| None);
        }
        let branch = self.synthesis.branch(self.rw, &tests, &[]);
        self.fill(self.rw.regions(branch)[0], &[], |this, _| {
            this.assuming(rows, inside).map(|()| Vec::new())
        })?;
        Ok(Some(self.rw.regions(branch)[1]))
    }

    /// The lower and the upper bounds that `rows` put on `variable`.
    pub(super) fn bounds(&mut self, variable: usize, rows: &[Linear]) -> Outcome<[affine::Applied; 2]> {
        let mut sides = [Vec::new(), Vec::new()];
        for row in rows {
            match (row.coefficient(variable), row.without(variable)) {
                (factor @ 1.., rest) => sides[0].push(self.expr(&-rest).ceil_div(factor)),
                (factor, rest) => sides[1].push(self.expr(&rest).floor_div(-factor) + 1),
            }
        }
        if sides.iter().any(Vec::is_empty) {
            return Err(Failure("statements that share a loop have no bound in common".into()));
        }
        Ok(sides.map(|side| self.synthesis.applied(&side)))
    }

    /// A loop over the values that `variable` has in any of `pieces`.
    pub(super) fn scan(
        &mut self,
        variable: usize,
        is_parallel: bool,
        pieces: &[Piece],
        inside: Inside<'_, 'a, 'b>,
    ) -> Outcome {
        let (mut live, mut shadows) = (Vec::new(), Vec::new());
        for piece in pieces {
            if let Some(shadow) = self.shadow(&piece.rows, &[variable])?
                && !self.is_empty(&shadow)?
            {
                live.push(piece.clone());
                shadows.push(shadow);
            }
        }
        if live.is_empty() {
            return Ok(());
        }
        let mut rows = self.hull(&shadows, variable)?;
        let only = rows.iter().find(|row| row.coefficient(variable) == 1 && rows.contains(&-*row)).cloned();
        if let Some(only) = only {
            let (value, equation) = (self.expr(&-only.without(variable)), [-&only, only]);
            let rows = self.gist(rows, &equation)?;
            let inside =
                |this: &mut Self| this.guarded(&rows, Vec::new(), |this| inside(this, &live)).map(drop);
            return self.fixing(variable, value, |this| this.assuming(&equation, inside));
        }
        // A condition that only says that the loop is not empty goes first.
        rows.sort_by_key(|row| (row.coefficient(variable) != 0, std::cmp::Reverse(row.terms().count())));
        let (bounds, guards): (Vec<_>, Vec<_>) =
            self.gist(rows, &[])?.into_iter().partition(|row| row.coefficient(variable) != 0);
        let looped = |this: &mut Self| {
            let [lower, upper] = this.bounds(variable, &bounds)?;
            let groups = [&lower, &upper].map(|side| vec![side.map.results().len()]);
            let op = match is_parallel {
                true => this.rw.build(parallel_loop([lower, upper], groups, vec![1])),
                false => this.rw.build(affine::For::new(
                    &lower.map,
                    &lower.operands,
                    &upper.map,
                    &upper.operands,
                    1,
                    &[],
                    &[],
                )),
            };
            this.fill(this.rw.regions(op)[0], &[Type::INDEX], |this, counter| {
                let value = this.synthesis.dimension(counter[0]);
                this.fixing(variable, value, |this| this.assuming(&bounds, |this| inside(this, &live)))
                    .map(|()| Vec::new())
            })
        };
        self.guarded(&guards, Vec::new(), looped).map(drop)
    }

    /// A loop over the tiles of a dimension that any of `pieces` reaches into.
    pub(super) fn scan_tiles(
        &mut self,
        (dimension, size): (usize, i64),
        is_parallel: bool,
        pieces: &[Piece],
        inside: Inside<'_, 'a, 'b>,
    ) -> Outcome {
        let tile = Tile { dimension, size, variable: self.first_tile + self.tiles.len() };
        if tile.variable + 3 >= self.values.len() {
            return Err(Failure("it needs too many loops".into()));
        }
        let rows = self.within(tile);
        self.tiles.push(tile);
        let result = self.scan(
            tile.variable,
            is_parallel,
            &pieces.iter().map(|piece| piece.with(&rows)).collect::<Vec<_>>(),
            inside,
        );
        self.tiles.pop();
        result
    }

    /// The rows that keep a dimension within the current one of its tiles.
    pub(super) fn within(&self, tile: Tile) -> [Linear; 2] {
        let offset = Linear::variable(self.variable(tile.dimension)) - tile.start();
        [-&offset + (tile.size - 1), offset]
    }

    /// The innermost tile of `dimension`.
    pub(super) fn tile_of(&self, dimension: usize) -> Tile {
        *self.tiles.iter().rfind(|tile| tile.dimension == dimension).expect("the dimension is tiled")
    }
}

impl Tile {
    pub fn start(&self) -> Linear {
        Linear::variable(self.variable) * self.size
    }
}
