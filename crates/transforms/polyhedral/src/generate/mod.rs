//! Turns a model and its schedule back into loops.

mod block;
mod cells;
mod copy;
mod kernel;
mod panel;
mod premises;
mod rectangle;
mod scan;
mod wavefront;

use foldhash::HashSet;
use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};
use laminir_memref as memref;
use laminir_presburger::{Budget, Linear, Relaxation, Unknown};

use crate::model::{Description, Temporary, working_ops};
use crate::schedule::{Node, Placement, Schedule};
use crate::synthesis::{Synthesis, sweep};
use crate::{Model, Obstacle};

/// The iterations of a statement that are yet to be generated: those where all rows are at least
/// zero.
#[derive(Clone)]
struct Piece {
    statement: usize,
    rows: Vec<Linear>,
}

/// A loop over tiles: its variable counts those of `size` values of `dimension`.
#[derive(Clone, Copy)]
struct Tile {
    dimension: usize,
    size: i64,
    variable: usize,
}

/// The variables are the parameters, the dimensions of the schedule, and one for each loop over
/// tiles.
struct Generator<'a, 'b> {
    rw: &'a mut Rewriter<'b>,
    model: &'a Description,
    placements: Vec<Placement>,
    synthesis: Synthesis,
    budget: &'a Budget,
    /// All the ops that are being replaced.
    old: HashSet<Op>,
    temporaries: Vec<Value>,
    /// What each variable is, if a loop around the insertion point has fixed it.
    values: Vec<Option<AffineExpr>>,
    /// What holds there.
    context: Relaxation,
    tiles: Vec<Tile>,
    first_tile: usize,
    /// The new ops that compare numbers: loops, conditions, minima and maxima.
    controls: Vec<Op>,
}

/// Why there is no code.
struct Failure(String);

impl From<Unknown> for Failure {
    fn from(unknown: Unknown) -> Self {
        Self(unknown.to_string())
    }
}

type Outcome<T = ()> = Result<T, Failure>;

/// More than the loops over tiles that can be around a statement, with three variables to spare for
/// questions.
const MAX_TILES: usize = 15;

impl Model {
    /// Generates the loops in the order that they had. Values that follow from counters and
    /// parameters are computed only where something uses them. Parallel loops stay so if all can be
    /// proved to be.
    ///
    /// # Errors
    /// If that takes too much work. The loops are then put back as they were.
    pub fn generate(mut self, rw: &mut Rewriter) -> Result<(), Obstacle> {
        let budget = Budget::new(crate::optimize::BUDGET);
        let mut schedule = Schedule::original(&self.description);
        if !crate::schedule::is_legal(&schedule, &self.description.edges, &budget) {
            self.description.parallel.clear();
            schedule = Schedule::original(&self.description);
        }
        self.contract(&schedule, &budget);
        self.generate_as(rw, &schedule, &budget)
            .map_err(|failure| failure.0)
    }

    /// Leaves one element of each temporary that `schedule` needs no more of.
    pub(crate) fn contract(&mut self, schedule: &Schedule, budget: &Budget) {
        let unrolled = schedule.root.in_kernels();
        for temporary in &mut self.description.temporaries {
            let is_unrolled = temporary
                .if_contracted
                .iter()
                .any(|edge| unrolled.contains(&edge.source));
            temporary.is_contracted |= !is_unrolled
                && crate::schedule::is_legal(schedule, &temporary.if_contracted, budget);
        }
    }

    /// The error comes with the ops that were put back.
    pub(crate) fn generate_as(
        self,
        rw: &mut Rewriter,
        schedule: &Schedule,
        budget: &Budget,
    ) -> Result<(), (Obstacle, Vec<Op>)> {
        let Self {
            area,
            description: model,
        } = &self;
        let old = working_ops(rw, &self.area);
        let location = rw.location(area.start);
        rw.focus(old[0]);
        let generated =
            generate(rw, model, schedule, &old, budget).and_then(|(mut synthesis, controls)| {
                let needs =
                    premises::needs(rw, &self, &mut synthesis, &controls, &schedule.thresholds)?;
                Ok((synthesis, needs))
            });
        let (synthesis, needs) = match generated {
            Ok(generated) => generated,
            Err(Failure(reason)) => {
                return Err((Obstacle { location, reason }, self.area.restore(rw)));
            }
        };

        rw.erase_all(&old);
        for op in area.ops(rw) {
            if !rw.is::<memref::Alloca>(op) {
                continue;
            }
            let entry = rw.parent_region(op).and_then(|region| rw.entry(region));
            if rw.is_dead(op) {
                rw.erase(op);
            } else if let Some(entry) = entry
                && Some(entry) != rw.block_of(op)
            {
                // A block that is not the first may be in a loop that does not free the stack.
                rw.move_op(op, InsertPoint::Start(entry));
            }
        }

        let ops = [vec![area.start], area.ops(rw), vec![area.end]].concat();
        let area = self.area;
        area.fallback
            .install(rw, &synthesis, needs, &ops, &area.results);
        for op in ops.into_iter().rev() {
            if rw.contains(op) {
                sweep(rw, op);
            }
        }
        Ok(())
    }
}

/// Builds the new loops before `old`. Also returns the ops among them that compare numbers.
fn generate(
    rw: &mut Rewriter,
    model: &Description,
    schedule: &Schedule,
    old: &[Op],
    budget: &Budget,
) -> Outcome<(Synthesis, Vec<Op>)> {
    let place = |(statement, rows): (_, &Vec<Linear>)| {
        Placement::new(model.parameters.len(), statement, rows)
    };
    let placements: Option<Vec<_>> = model
        .statements
        .iter()
        .zip(&schedule.rows)
        .map(place)
        .collect();
    let placements = placements.ok_or_else(|| Failure("its schedule leaves gaps".into()))?;
    let piece = |(statement, placement): (usize, &Placement)| Piece {
        statement,
        rows: placement.constraints.clone(),
    };
    let pieces: Vec<Piece> = placements.iter().enumerate().map(piece).collect();

    let first_tile = model.parameters.len() + schedule.rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut generator = Generator {
        old: old.iter().flat_map(|&op| rw.walk(op)).collect(),
        rw,
        model,
        placements,
        synthesis: Synthesis::new(model.kinds.clone(), model.anchor),
        budget,
        temporaries: Vec::new(),
        values: vec![None; first_tile + MAX_TILES],
        context: Relaxation::new(first_tile + MAX_TILES),
        tiles: Vec::new(),
        first_tile,
        controls: Vec::new(),
    };

    generator.temporaries = model
        .temporaries
        .iter()
        .map(|temporary| generator.allocate(temporary))
        .collect();
    generator.assuming(&model.context.half_spaces().collect::<Vec<_>>(), |this| {
        this.node(&schedule.root, &pieces)
    })?;
    for (temporary, &buffer) in model.temporaries.iter().zip(&generator.temporaries) {
        if !temporary.is_contracted {
            generator.rw.build(memref::Dealloc::new(buffer));
        }
    }
    Ok((generator.synthesis, generator.controls))
}

impl Generator<'_, '_> {
    fn allocate(&mut self, temporary: &Temporary) -> Value {
        if temporary.is_contracted {
            return self.rw.value(memref::Alloca::new(
                &[],
                &[],
                MemRefType::new([], temporary.element).into(),
            ));
        }
        let size = |size| {
            let size = self.synthesis.expr(self.rw, size);
            let Applied { map, operands } = self.synthesis.applied(&[size, 0.into()]);
            let size = self.rw.folded(affine::Max::new(&map, &operands));
            self.controls.extend(self.rw.defining_op(size));
            size
        };
        let mut sizes: Vec<Value> = temporary.sizes.iter().map(size).collect();
        sizes[0] = self.zero_unless(&temporary.conditions, sizes[0]);
        self.rw.value(memref::Alloc::new(
            &sizes,
            &[],
            MemRefType::new(vec![DYNAMIC; sizes.len()], temporary.element).into(),
        ))
    }

    /// `size` where all `conditions` are at least zero, and else zero. The sizes of loops that are
    /// never reached may be larger than any memory.
    fn zero_unless(&mut self, conditions: &[Linear], size: Value) -> Value {
        if conditions.is_empty() {
            return size;
        }
        let tests: Vec<_> = conditions
            .iter()
            .map(|row| Constraint {
                expr: self.expr(row),
                is_equality: false,
            })
            .collect();
        let zero = self.rw.index(0);
        let branch = self.synthesis.branch(self.rw, &tests, &[Type::INDEX]);
        self.controls.push(branch);
        for (region, value) in self
            .rw
            .regions(branch)
            .to_vec()
            .into_iter()
            .zip([size, zero])
        {
            self.rw
                .block(region, &[], |rw, _| rw.build(affine::Yield::new(&[value])));
        }
        self.rw.result(branch)
    }

    fn variable(&self, dimension: usize) -> usize {
        self.model.parameters.len() + dimension
    }

    /// The attributes for a new loop over `dimension`. The outermost takes those of the loops that
    /// it stands for: the ones whose counter it is the last to move.
    fn inherited(
        &self,
        dimension: usize,
        statements: impl IntoIterator<Item = usize>,
    ) -> Vec<NamedAttribute> {
        if self.tiles.iter().any(|tile| tile.dimension == dimension) {
            return Vec::new();
        }
        self.loop_attributes(dimension, statements)
    }

    fn loop_attributes(
        &self,
        dimension: usize,
        statements: impl IntoIterator<Item = usize>,
    ) -> Vec<NamedAttribute> {
        let mut attributes = Vec::new();
        for statement in statements {
            for (&op, counter) in self.model.statements[statement]
                .loops
                .iter()
                .zip(&self.placements[statement].counters)
            {
                if counter
                    .terms()
                    .last()
                    .is_some_and(|(variable, _)| variable == self.variable(dimension))
                {
                    attributes.extend(self.rw.attributes(op));
                }
            }
        }
        attributes
    }

    fn node(&mut self, node: &Node, pieces: &[Piece]) -> Outcome {
        match node {
            Node::Sequence(children) => children.iter().try_for_each(|child| {
                let members = child.statements();
                self.node(
                    child,
                    &pieces
                        .iter()
                        .filter(|piece| members.contains(&piece.statement))
                        .cloned()
                        .collect::<Vec<_>>(),
                )
            }),
            Node::Statement(_) => pieces.iter().try_for_each(|piece| self.statement(piece)),
            Node::Loop(looping) if looping.tile == 1 => {
                let attributes = self.inherited(
                    looping.dimension,
                    pieces.iter().map(|piece| piece.statement),
                );
                self.scan(
                    self.variable(looping.dimension),
                    looping.is_parallel,
                    &attributes,
                    pieces,
                    &mut |this, pieces| this.node(&looping.body, pieces),
                )
            }
            Node::Loop(looping) => self.scan_tiles(
                (looping.dimension, looping.tile),
                looping.is_parallel,
                pieces,
                &mut |this, pieces| this.node(&looping.body, pieces),
            ),
            Node::Kernel(kernel) => self.kernel(kernel, pieces),
            Node::Rectangle(rectangle) => self.rectangle(rectangle, &rectangle.tiles, pieces),
            Node::Wavefront(wavefront) => self.wavefront(wavefront, pieces),
        }
    }
}
