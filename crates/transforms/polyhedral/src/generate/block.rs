//! The loop over a steady range, whose body is a block unrolled into copies and vectors.
//!
//! An element that stays the same all along the loop, and that nothing else touches, is loaded
//! before it, carried around it and stored after it. Within an iteration, loads are shared and
//! stores are put off.

use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};
use laminir_presburger::Linear;
use laminir_vector as vector;

use super::cells::{Cell, Instance, Key};
use super::copy::Copies;
use super::kernel::Steady;
use super::{Generator, Outcome};
use crate::AtomKind;
use crate::model::{Reference, inputs};
use crate::synthesis::set_attributes;

/// The cells that last as long as the loop, and those that last for an iteration.
struct Registers {
    lasting: Vec<Cell>,
    passing: Vec<Cell>,
}

/// The values of the cells that are written.
fn dirty_values(cells: &[Cell]) -> Vec<Value> {
    cells
        .iter()
        .filter(|cell| cell.is_dirty)
        .map(|cell| cell.value)
        .collect()
}

fn set_dirty_values(cells: &mut [Cell], values: &[Value]) {
    for (cell, &value) in cells.iter_mut().filter(|cell| cell.is_dirty).zip(values) {
        cell.value = value;
    }
}

/// A reference of a statement, with its subscripts in the variables of the schedule.
struct Placed<'a> {
    statement: usize,
    /// Its place among the references of the statement.
    number: usize,
    reference: &'a Reference,
    subscripts: Vec<Linear>,
}

impl Placed<'_> {
    fn depends_on(&self, variable: usize) -> bool {
        self.subscripts
            .iter()
            .any(|row| row.coefficient(variable) != 0)
    }
}

impl<'a> Generator<'a, '_> {
    /// Builds the loop over `steady`, under a test that it runs.
    pub(super) fn steady(&mut self, steady: &Steady) -> Outcome {
        let along = self.variable(steady.shape.along);
        let Some(runs) = self.shadow(&steady.rows, &[])? else {
            return Ok(());
        };
        self.guarded(&self.gist(runs, &[])?, Vec::new(), |this| {
            let instances = instances(steady);
            let mut lasting = this.load_lasting(steady, &instances)?;
            this.build_loop(steady, &instances, &mut lasting)?;
            this.fixing(along, 0.into(), |this| {
                this.write_back(steady, &mut lasting, |_| true)
            });
            Ok(())
        })?;
        Ok(())
    }

    /// Loads the elements that stay in registers all along the loop.
    fn load_lasting(&mut self, steady: &Steady, instances: &[Instance]) -> Outcome<Vec<Cell>> {
        let along = self.variable(steady.shape.along);
        let promoted = self.promoted(steady)?;
        let mut lasting = Vec::<Cell>::new();
        for &instance in instances {
            for &(statement, number) in &promoted {
                if statement != instance.statement {
                    continue;
                }
                let access = (instance, number);
                let key = self.key(steady, access);
                let is_dirty = self.reference(access).is_write;
                if let Some(cell) = lasting.iter_mut().find(|cell| cell.key == key) {
                    cell.is_dirty |= is_dirty;
                    continue;
                }
                let load = |this: &mut Self| this.transfer(steady, access, None);
                if let Some(value) = self.fixing(along, 0.into(), load) {
                    lasting.push(Cell {
                        key,
                        access,
                        value,
                        is_dirty,
                    });
                }
            }
        }
        Ok(lasting)
    }

    /// Builds the loop, which carries those of the `lasting` cells that it writes.
    fn build_loop(
        &mut self,
        steady: &Steady,
        instances: &[Instance],
        lasting: &mut [Cell],
    ) -> Outcome {
        let along = self.variable(steady.shape.along);
        let [lower, upper] = self.bounds(along, &steady.rows, &[])?;
        let inits = dirty_values(lasting);
        let types = self.rw.types_of(&inits);
        let op = self.rw.build(affine::For::new(
            &lower.map,
            &lower.operands,
            &upper.map,
            &upper.operands,
            1,
            &inits,
            &types,
        ));
        let attributes = self.inherited(steady.shape.along, steady.main.iter().copied());
        set_attributes(self.rw, op, &attributes);
        self.controls.push(op);

        let argument_types = [&[Type::INDEX], &types[..]].concat();
        self.fill(
            self.rw.regions(op)[0],
            &argument_types,
            |this, arguments| {
                let mut registers = Registers {
                    lasting: lasting.to_vec(),
                    passing: Vec::new(),
                };
                set_dirty_values(&mut registers.lasting, &arguments[1..]);
                let counter = this.synthesis.dimension(arguments[0]);
                this.fixing(along, counter, |this| {
                    for &instance in instances {
                        this.instance(steady, instance, &mut registers);
                    }
                    this.write_back(steady, &mut registers.passing, |_| true);
                });
                Ok(dirty_values(&registers.lasting))
            },
        )?;
        set_dirty_values(lasting, self.rw.results(op));
        Ok(())
    }

    fn reference(&self, (instance, number): (Instance, usize)) -> &'a Reference {
        &self.model.statements[instance.statement].references[number]
    }

    /// The references whose elements can stay in registers, each as a statement and a place among
    /// its references.
    fn promoted(&self, steady: &Steady) -> Outcome<Vec<(usize, usize)>> {
        let mut all = Vec::new();
        for &statement in steady.main {
            for (number, reference) in self.model.statements[statement]
                .references
                .iter()
                .enumerate()
            {
                let subscripts = self.placements[statement].subscripts(reference);
                all.push(Placed {
                    statement,
                    number,
                    reference,
                    subscripts,
                });
            }
        }

        // The points of one block: all along the loop, and within the tiles of the unrolled ones.
        let dimensions = steady.shape.dimensions();
        let mut rows = steady.rows.clone();
        for &dimension in &dimensions[1..] {
            rows.extend(self.within(self.tile_of(dimension)));
        }
        let free: Vec<usize> = dimensions
            .iter()
            .map(|&dimension| self.variable(dimension))
            .collect();

        let mut promoted = Vec::new();
        for placed in &all {
            if !placed.depends_on(free[0]) && self.is_alone(placed, &all, &free, &rows)? {
                promoted.push((placed.statement, placed.number));
            }
        }
        Ok(promoted)
    }

    /// Whether each element of `placed` is written under no other name, and read under none if it
    /// is written, while the `free` variables range within `rows`.
    fn is_alone(
        &self,
        placed: &Placed,
        all: &[Placed],
        free: &[usize],
        rows: &[Linear],
    ) -> Outcome<bool> {
        let in_array = || {
            all.iter()
                .filter(|other| other.reference.array == placed.reference.array)
        };
        let is_written = in_array()
            .any(|other| other.reference.is_write && other.subscripts == placed.subscripts);

        for other in in_array().filter(|other| is_written || other.reference.is_write) {
            // Two copies with equal subscripts must not reach one element from different points.
            let is_ahead =
                |at: usize| vec![Linear::variable(self.twin(at)) - Linear::variable(free[at]) - 1];
            let cases: Vec<Vec<Linear>> = if other.subscripts == placed.subscripts {
                (1..free.len())
                    .filter(|&at| placed.depends_on(free[at]))
                    .map(is_ahead)
                    .collect()
            } else {
                vec![Vec::new()]
            };
            for case in cases {
                let first = (placed.statement, placed.reference, rows);
                let second = (other.statement, other.reference, rows);
                if self.may_coincide(free, first, second, &case)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The variables that a block is unrolled in, and their values at these offsets.
    fn point(&self, steady: &Steady, offsets: [i64; 2]) -> Vec<(usize, Linear)> {
        let at = |(unrolled, offset): (Option<(usize, i64)>, i64)| {
            Some((
                self.variable(unrolled?.0),
                self.tile_of(unrolled?.0).start() + offset,
            ))
        };
        [steady.shape.jam, steady.shape.vector]
            .into_iter()
            .zip(offsets)
            .filter_map(at)
            .collect()
    }

    fn key(&self, steady: &Steady, access: (Instance, usize)) -> Key {
        let reference = self.reference(access);
        let point = self.point(steady, access.0.offsets);
        let subscript = |row: &Linear| {
            let row = self.placements[access.0.statement].of(row);
            let reach = steady.shape.vector.map_or(0, |unrolled| {
                row.coefficient(self.variable(unrolled.0)) * (steady.shape.lanes - 1)
            });
            (
                row.substituted(|at| {
                    point
                        .iter()
                        .find(|coordinate| coordinate.0 == at)
                        .map_or_else(|| Linear::variable(at), |coordinate| coordinate.1.clone())
                }),
                reach,
            )
        };
        Key {
            array: reference.array,
            place: reference.place.iter().flatten().map(subscript).collect(),
        }
    }

    /// Runs `inside` at one lane of `instance`.
    fn at_lane<T>(
        &mut self,
        steady: &Steady,
        instance: Instance,
        lane: i64,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let point = self.point(steady, [instance.offsets[0], instance.offsets[1] + lane]);
        for (variable, value) in &point {
            self.values[*variable] = Some(self.expr(value));
        }
        self.bind(instance.statement);
        let result = inside(self);
        for &(variable, _) in &point {
            self.values[variable] = None;
        }
        result
    }

    /// Stores a value where an access goes, or else loads one from there.
    fn transfer(
        &mut self,
        steady: &Steady,
        access: (Instance, usize),
        stored: Option<Value>,
    ) -> Option<Value> {
        let instance = access.0;
        let reference = self.reference(access);
        let lanes = steady.shape.lanes;
        let statement = &self.model.statements[instance.statement];
        let address = reference.address.as_ref()?;
        let element = |this: &mut Self, lane, stored| {
            this.at_lane(steady, instance, lane, |this| {
                this.access(statement, address, stored, &mut Copies::default())
            })
        };

        let Some((dimension, _)) = steady.shape.vector else {
            return element(self, 0, stored);
        };
        if !self.key(steady, access).is_vector() {
            return element(self, 0, stored);
        }

        let moved = self
            .stored(reference.op)
            .unwrap_or_else(|| self.rw.result(reference.op));
        let ty = vector_of(self.rw.type_of(moved), lanes);
        let stored = stored.map(|value| self.widened(value, lanes));
        let panel = steady.panels.iter().find(|panel| panel.op == reference.op);

        // Elements that are not next to each other move one by one.
        if panel.is_none()
            && self.placements[instance.statement].step(reference, dimension) != Some(1)
        {
            let lane = |lane| {
                let stored = stored.map(|all| {
                    self.rw
                        .value(vector::Extract::new(all, &[], &[lane], ty.element()))
                });
                element(self, lane, stored)
            };
            let elements: Vec<Value> = (0..lanes).filter_map(lane).collect();
            return stored
                .is_none()
                .then(|| self.rw.value(vector::FromElements::new(&elements, ty)));
        }

        let (memref, Applied { map, operands }) =
            self.at_lane(steady, instance, 0, |this| match panel {
                Some(panel) => (panel.buffer, this.in_panel(panel)),
                None => this.locate(statement, address, &mut Copies::default()),
            });
        let Some(value) = stored else {
            return Some(
                self.rw
                    .value(affine::VectorLoad::new(memref, &map, &operands, ty)),
            );
        };
        self.rw
            .build(affine::VectorStore::new(value, memref, &map, &operands));
        None
    }

    fn write_back(&mut self, steady: &Steady, cells: &mut [Cell], is_due: impl Fn(&Key) -> bool) {
        for cell in cells
            .iter_mut()
            .filter(|cell| cell.is_dirty && is_due(&cell.key))
        {
            self.transfer(steady, cell.access, Some(cell.value));
            cell.is_dirty = false;
        }
    }

    fn widened(&mut self, value: Value, lanes: i64) -> Value {
        let ty = self.rw.type_of(value);
        if lanes == 0 || ty.as_vector().is_some() {
            value
        } else {
            self.rw
                .value(vector::Broadcast::new(value, vector_of(ty, lanes)))
        }
    }

    /// Builds one copy of a statement, with its accesses going through `registers`.
    fn instance(&mut self, steady: &Steady, instance: Instance, registers: &mut Registers) {
        let statement = &self.model.statements[instance.statement];
        let mut copies = Copies::default();
        let lanes = steady.shape.vector.map_or(0, |_| steady.shape.lanes);
        for &op in &statement.ops {
            self.rw.locate(self.rw.location(op));
            let Some(number) = statement
                .references
                .iter()
                .position(|reference| reference.op == op)
            else {
                self.compute(steady, instance, op, &mut copies);
                continue;
            };

            let access = (instance, number);
            let key = self.key(steady, access);
            let stored = self.stored(op).map(|value| {
                let value = self.operand(steady, instance, value, &mut copies);
                self.widened(value, if key.is_vector() { lanes } else { 0 })
            });
            let value = self.through_registers(steady, access, key, stored, registers);
            copies.extend(self.rw.results(op).iter().copied().zip(value));
        }
    }

    /// As [`Self::transfer`], but memory is only touched where the cell `key` cannot stand for it.
    fn through_registers(
        &mut self,
        steady: &Steady,
        access: (Instance, usize),
        key: Key,
        stored: Option<Value>,
        registers: &mut Registers,
    ) -> Option<Value> {
        if let Some(cell) = registers.lasting.iter_mut().find(|cell| cell.key == key) {
            cell.value = stored.unwrap_or(cell.value);
            return Some(cell.value);
        }

        let passing = &mut registers.passing;
        if let Some(value) = stored {
            self.write_back(steady, passing, |other| {
                *other != key && other.may_overlap(&key)
            });
            passing.retain(|cell| !cell.key.may_overlap(&key));
            passing.push(Cell {
                key,
                access,
                value,
                is_dirty: true,
            });
            return None;
        }

        if let Some(cell) = passing.iter().find(|cell| cell.key == key) {
            return Some(cell.value);
        }
        self.write_back(steady, passing, |other| other.may_overlap(&key));
        let value = self.transfer(steady, access, None)?;
        passing.push(Cell {
            key,
            access,
            value,
            is_dirty: false,
        });
        Some(value)
    }

    /// `value` in all lanes: a vector, unless it is the same in each.
    fn operand(
        &mut self,
        steady: &Steady,
        instance: Instance,
        value: Value,
        copies: &mut Copies,
    ) -> Value {
        let statement = &self.model.statements[instance.statement];
        let Some((dimension, _)) = steady.shape.vector.filter(|_| !copies.contains_key(&value))
        else {
            return self.at_lane(steady, instance, 0, |this| {
                this.demand(statement, value, copies)
            });
        };

        let count = if self.varies_along(instance.statement, dimension, value) {
            steady.shape.lanes
        } else {
            1
        };
        let lane = |lane| {
            self.at_lane(steady, instance, lane, |this| {
                this.demand(statement, value, &mut Copies::default())
            })
        };
        let elements: Vec<Value> = (0..count).map(lane).collect();
        let ty = vector_of(self.rw.type_of(value), count);
        let all = if count == 1 {
            elements[0]
        } else {
            self.rw.value(vector::FromElements::new(&elements, ty))
        };
        *copies.entry(value).or_insert(all)
    }

    /// Whether `value` is computed from a counter of `statement` that moves with `dimension`.
    fn varies_along(&self, statement: usize, dimension: usize, value: Value) -> bool {
        let counters = &self.model.statements[statement].counters;
        let moving: Vec<&AtomKind> = counters
            .iter()
            .zip(&self.placements[statement].counters)
            .filter(|(_, row)| row.coefficient(self.variable(dimension)) != 0)
            .map(|(counter, _)| &self.model.kinds[counter.number()])
            .collect();

        let mut pending = vec![value];
        let mut seen = foldhash::HashSet::default();
        while let Some(input) = pending.pop() {
            if moving.contains(&&AtomKind::Value(input)) {
                return true;
            }
            if let Some(op) = self.rw.defining_op(input)
                && self.old.contains(&op)
                && seen.insert(op)
            {
                pending.extend(inputs(self.rw, op));
            }
        }
        false
    }

    fn compute(&mut self, steady: &Steady, instance: Instance, op: Op, copies: &mut Copies) {
        let inputs = inputs(self.rw, op);
        let mut mapping = Mapping::default();
        let operands: Vec<Value> = inputs
            .iter()
            .map(|&input| self.operand(steady, instance, input, copies))
            .collect();
        let is_wide = steady.shape.vector.is_some()
            && operands
                .iter()
                .any(|&operand| self.rw.type_of(operand).as_vector().is_some());
        let lanes = if is_wide { steady.shape.lanes } else { 0 };
        for (input, operand) in inputs.into_iter().zip(operands) {
            mapping.insert(input, self.widened(operand, lanes));
        }
        let new = self.rw.clone_op(None, op, &mut mapping);
        for (old, new) in self
            .rw
            .results(op)
            .to_vec()
            .into_iter()
            .zip(self.rw.results(new).to_vec())
        {
            if is_wide {
                self.rw
                    .set_type(new, vector_of(self.rw.type_of(old), lanes));
            }
            copies.insert(old, new);
        }
    }
}

fn vector_of(element: Type, lanes: i64) -> Type {
    VectorType::new([lanes], element).into()
}

/// In an order that no dependence goes back in.
fn instances(steady: &Steady) -> Vec<Instance> {
    let [copies, columns] = [steady.shape.jam, steady.shape.vector]
        .map(|unrolled| unrolled.map_or(1, |dimension_and_count| dimension_and_count.1));
    let points = (0..copies)
        .flat_map(|copy| (0..columns).map(move |column| [copy, column * steady.shape.lanes]));
    points
        .flat_map(|offsets| {
            steady
                .main
                .iter()
                .map(move |&statement| Instance { statement, offsets })
        })
        .collect()
}
