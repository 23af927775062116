//! Loops and conditions that visit the points of some pieces.

use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_presburger::{Linear, Polyhedron, Relaxation};

use super::{Failure, Generator, Outcome, Piece, Tile};
use crate::synthesis::{parallel_loop, set_attributes};

/// What generates the code inside a loop.
pub(super) type Inside<'c, 'a, 'b> = &'c mut dyn FnMut(&mut Generator<'a, 'b>, &[Piece]) -> Outcome;

impl Piece {
    pub fn with(&self, rows: &[Linear]) -> Self {
        Self {
            statement: self.statement,
            rows: [&self.rows, rows].concat(),
        }
    }
}

impl<'a, 'b> Generator<'a, 'b> {
    fn set<'r>(&self, rows: impl IntoIterator<Item = &'r Linear>) -> Polyhedron {
        rows.into_iter().cloned().fold(
            Polyhedron::universe(self.values.len()),
            Polyhedron::with_non_negative,
        )
    }

    /// The context with `rows` added, unless that is seen to be empty.
    fn narrowed(&self, context: &Relaxation, rows: &[Linear]) -> Outcome<Option<Relaxation>> {
        let mut context = context.clone();
        for row in rows {
            if !context.require_non_negative(row, self.budget)? {
                return Ok(None);
            }
        }
        Ok(Some(context))
    }

    /// Whether `rows` are seen never to hold together here.
    pub(super) fn is_empty(&self, rows: &[Linear]) -> Outcome<bool> {
        Ok(self.narrowed(&self.context, rows)?.is_none())
    }

    fn implies(&self, context: &Relaxation, row: &Linear) -> Outcome<bool> {
        Ok(self.narrowed(context, &[-row - 1])?.is_none())
    }

    /// `rows` without those that the others, `given` and the context imply. Later ones are the
    /// first to go.
    pub(super) fn gist(&self, rows: Vec<Linear>, given: &[Linear]) -> Outcome<Vec<Linear>> {
        let Some(mut context) = self.narrowed(&self.context, given)? else {
            return Ok(rows);
        };
        // Each row that is kept, with the context of those before it.
        let mut kept = Vec::<(Linear, Relaxation)>::new();
        for row in rows {
            if !self.implies(&context, &row)? {
                let before = context.clone();
                context.require_non_negative(&row, self.budget)?;
                kept.push((row, before));
            }
        }
        let mut later = Vec::from_iter(kept.pop().map(|last| last.0));
        for (row, before) in kept.into_iter().rev() {
            if !self
                .narrowed(&before, &later)?
                .map_or(Ok(true), |others| self.implies(&others, &row))?
            {
                later.insert(0, row);
            }
        }
        Ok(later)
    }

    /// What `rows` say of the variables that are fixed, and of `kept`. `None` if they never hold.
    pub(super) fn shadow(&self, rows: &[Linear], kept: &[usize]) -> Outcome<Option<Vec<Linear>>> {
        let is_kept = |at: &usize| {
            *at < self.model.parameters.len() || self.values[*at].is_some() || kept.contains(at)
        };
        let shadow = self
            .set(rows)
            .rearranged(self.values.len(), |at| Some(at).filter(is_kept))
            .relaxed(self.budget)?;
        Ok(shadow.map(|shadow| shadow.half_spaces().collect()))
    }

    /// Rows that hold in all of `shadows`. A bound on `variable` is loosened until it does.
    fn hull(&self, shadows: &[Vec<Linear>], variable: usize) -> Outcome<Vec<Linear>> {
        let mut hull = Vec::<Linear>::new();
        let contexts = shadows
            .iter()
            .map(|rows| self.narrowed(&self.context, rows))
            .collect::<Outcome<Vec<_>>>()?;
        'rows: for (source, row) in shadows
            .iter()
            .enumerate()
            .flat_map(|(source, rows)| rows.iter().map(move |row| (source, row)))
        {
            let mut row = row.clone();
            for (at, other) in shadows.iter().enumerate().filter(|other| other.0 != source) {
                if hull.contains(&row)
                    || contexts[at]
                        .as_ref()
                        .map_or(Ok(true), |context| self.implies(context, &row))?
                {
                    continue;
                }
                let is_parallel = |candidate: &&Linear| {
                    row.coefficient(variable) != 0 && candidate.coefficients() == row.coefficients()
                };
                let Some(looser) = other.iter().find(is_parallel) else {
                    continue 'rows;
                };
                row = looser.clone();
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
                None => self.values[variable]
                    .clone()
                    .expect("the variable is fixed"),
            };
            sum = value * factor + sum;
        }
        sum
    }

    /// Generates `inside` with `rows` in the context, unless they never hold.
    pub(super) fn assuming(
        &mut self,
        rows: &[Linear],
        inside: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let Some(narrower) = self.narrowed(&self.context, rows)? else {
            return Ok(());
        };
        let before = std::mem::replace(&mut self.context, narrower);
        let result = inside(self);
        self.context = before;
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
        let block = self.rw.create_block(region, None, types);
        let before = self.rw.insertion_point();
        self.rw.go_to(InsertPoint::End(block));
        let arguments = self.rw.arguments(block).to_vec();
        let values = inside(self, &arguments)?;
        self.rw.build(affine::Yield::new(&values));
        self.rw.go_to(before);
        Ok(())
    }

    /// Generates `inside` for where `rows` and `tests` hold. Returns the region for where they do
    /// not, if that can be.
    pub(super) fn guarded(
        &mut self,
        rows: &[Linear],
        mut tests: Vec<Constraint>,
        inside: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Region>> {
        tests.extend(rows.iter().map(|row| Constraint {
            expr: self.expr(row),
            is_equality: false,
        }));
        if tests.is_empty() {
            return inside(self).map(|()| None);
        }
        let branch = self.synthesis.branch(self.rw, &tests, &[]);
        self.controls.push(branch);
        self.fill(self.rw.regions(branch)[0], &[], |this, _| {
            this.assuming(rows, inside).map(|()| Vec::new())
        })?;
        Ok(Some(self.rw.regions(branch)[1]))
    }

    /// The lower and the upper bounds that `rows` put on `variable`. A side that has none gets one
    /// from `pieces`.
    pub(super) fn bounds(
        &mut self,
        variable: usize,
        rows: &[Linear],
        pieces: &[Piece],
    ) -> Outcome<[affine::Applied; 2]> {
        let mut sides = [Vec::new(), Vec::new()];
        for row in rows.iter() {
            sides[usize::from(row.coefficient(variable) < 0)].push(self.bound(variable, row));
        }
        for (side, sign) in sides
            .iter_mut()
            .zip([1, -1])
            .filter(|entry| entry.0.is_empty())
        {
            side.push(self.widest(variable, sign, pieces)?);
        }
        Ok(sides.map(|side| self.synthesis.applied(&side)))
    }

    fn bound(&mut self, variable: usize, row: &Linear) -> AffineExpr {
        match (row.coefficient(variable), row.without(variable)) {
            (factor @ 1.., rest) => self.expr(&-rest).ceil_div(factor),
            (factor, rest) => self.expr(&rest).floor_div(-factor) + 1,
        }
    }

    /// A symbol that is the least lower bound of any of `pieces`, or with a negative `sign` the
    /// greatest upper one.
    fn widest(&mut self, variable: usize, sign: i64, pieces: &[Piece]) -> Outcome<AffineExpr> {
        let failure = || Failure("statements that share a loop have no bound in common".into());
        let mut all = Vec::new();
        for piece in pieces {
            let kept = |at| (at < self.model.parameters.len() || at == variable).then_some(at);
            let Some(shadow) = self
                .set(&piece.rows)
                .rearranged(self.values.len(), kept)
                .relaxed(self.budget)?
            else {
                continue;
            };
            let row = shadow
                .half_spaces()
                .find(|row| row.coefficient(variable).signum() == sign)
                .ok_or_else(failure)?;
            all.push(self.bound(variable, &row));
        }
        let affine::Applied { map, operands } = self.synthesis.applied(&all);
        if map.num_dims() > 0 || all.is_empty() {
            return Err(failure());
        }
        let widest = if sign > 0 {
            affine::Min::new(&map, &operands).untyped()
        } else {
            affine::Max::new(&map, &operands).untyped()
        };
        let widest = self
            .rw
            .at(InsertPoint::Before(self.synthesis.anchor), |rw| {
                rw.value(widest)
            });
        self.controls.extend(self.rw.defining_op(widest));
        Ok(self.synthesis.symbol(widest))
    }

    /// A loop over the values that `variable` has in any of `pieces`.
    pub(super) fn scan(
        &mut self,
        variable: usize,
        is_parallel: bool,
        attributes: &[NamedAttribute],
        pieces: &[Piece],
        inside: Inside<'_, 'a, 'b>,
    ) -> Outcome {
        let mut live = Vec::new();
        let mut shadows = Vec::new();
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

        let shadows = shadows
            .into_iter()
            .map(|rows| self.gist(simplest_first(rows, variable), &[]))
            .collect::<Outcome<Vec<_>>>()?;
        let mut rows = self.hull(&shadows, variable)?;

        // A variable with one value needs no loop.
        let only = rows
            .iter()
            .find(|row| row.coefficient(variable) == 1 && rows.contains(&-*row))
            .cloned();
        if let Some(only) = only {
            let value = self.expr(&-only.without(variable));
            let equation = [-&only, only];
            let rows = self.gist(rows, &equation)?;
            let inside = |this: &mut Self| {
                this.guarded(&rows, Vec::new(), |this| inside(this, &live))
                    .map(drop)
            };
            return self.fixing(variable, value, |this| this.assuming(&equation, inside));
        }

        if shadows.len() > 1 {
            rows = self.gist(simplest_first(rows, variable), &[])?;
        }
        let (bounds, guards): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .partition(|row| row.coefficient(variable) != 0);

        let looped = |this: &mut Self| {
            let [lower, upper] = this.bounds(variable, &bounds, &live)?;
            let groups = [&lower, &upper].map(|side| vec![side.map.results().len()]);
            let op = if is_parallel {
                this.rw
                    .build(parallel_loop([lower, upper], groups, vec![1]))
            } else {
                this.rw.build(affine::For::new(
                    &lower.map,
                    &lower.operands,
                    &upper.map,
                    &upper.operands,
                    1,
                    &[],
                    &[],
                ))
            };
            set_attributes(this.rw, op, attributes);
            this.controls.push(op);

            this.fill(this.rw.regions(op)[0], &[Type::INDEX], |this, counter| {
                let value = this.synthesis.dimension(counter[0]);
                this.fixing(variable, value, |this| {
                    this.assuming(&bounds, |this| inside(this, &live))
                })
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
        let attributes = self.inherited(dimension, pieces.iter().map(|piece| piece.statement));
        let tile = self.open_tile((dimension, size))?;
        let rows = self.within(tile);
        let result = self.scan(
            tile.variable,
            is_parallel,
            &attributes,
            &pieces
                .iter()
                .map(|piece| piece.with(&rows))
                .collect::<Vec<_>>(),
            inside,
        );
        self.tiles.pop();
        result
    }

    /// Adds a loop over tiles to those around the insertion point. The caller builds it, and takes it
    /// out again.
    pub(super) fn open_tile(&mut self, (dimension, size): (usize, i64)) -> Outcome<Tile> {
        let tile = Tile {
            dimension,
            size,
            variable: self.first_tile + self.tiles.len(),
        };
        if tile.variable + 3 >= self.values.len() {
            return Err(Failure("it needs too many loops".into()));
        }
        self.tiles.push(tile);
        Ok(tile)
    }

    /// The rows that keep a dimension within the current one of its tiles.
    pub(super) fn within(&self, tile: Tile) -> [Linear; 2] {
        let offset = Linear::variable(self.variable(tile.dimension)) - tile.start();
        [-&offset + (tile.size - 1), offset]
    }

    /// The innermost tile of `dimension`.
    pub(super) fn tile_of(&self, dimension: usize) -> Tile {
        *self
            .tiles
            .iter()
            .rfind(|tile| tile.dimension == dimension)
            .expect("the dimension is tiled")
    }
}

impl Tile {
    pub fn start(&self) -> Linear {
        Linear::variable(self.variable) * self.size
    }
}

/// Bounds on `variable` come before conditions, which may only say that its loop is not empty.
fn simplest_first(mut rows: Vec<Linear>, variable: usize) -> Vec<Linear> {
    rows.sort_by_key(|row| (row.coefficient(variable) == 0, row.terms().count()));
    rows
}
