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
use crate::model::{Reference, inputs};
use crate::synthesis::set_attributes;

/// The cells that last as long as the loop, and those that last for an iteration.
struct Registers {
    lasting: Vec<Cell>,
    passing: Vec<Cell>,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn steady(&mut self, steady: &Steady) -> Outcome {
        let along = self.variable(steady.shape.along);
        let Some(runs) = self.shadow(&steady.rows, &[])? else {
            return Ok(());
        };
        self.guarded(&self.gist(runs, &[])?, Vec::new(), |this| {
            let instances = instances(steady);
            let mut lasting = Vec::<Cell>::new();
            let promoted = this.promoted(steady)?;
            for (&instance, &(_, number)) in instances.iter().flat_map(|copy| {
                promoted
                    .iter()
                    .filter(|at| at.0 == copy.statement)
                    .map(move |at| (copy, at))
            }) {
                let key = this.key(steady, (instance, number));
                let is_dirty = this.reference((instance, number)).is_write;
                match lasting.iter_mut().find(|cell| cell.key == key) {
                    Some(cell) => cell.is_dirty |= is_dirty,
                    None => {
                        let value = this.fixing(along, 0.into(), |this| {
                            this.transfer(steady, (instance, number), None)
                        });
                        lasting.extend(value.map(|value| Cell {
                            key,
                            access: (instance, number),
                            value,
                            is_dirty,
                        }));
                    }
                }
            }
            let carried = |cells: &[Cell]| {
                cells
                    .iter()
                    .filter(|cell| cell.is_dirty)
                    .map(|cell| cell.value)
                    .collect::<Vec<_>>()
            };
            let receive = |cells: &mut [Cell], values: &[Value]| {
                cells
                    .iter_mut()
                    .filter(|cell| cell.is_dirty)
                    .zip(values)
                    .for_each(|(cell, &value)| cell.value = value)
            };
            let [lower, upper] = this.bounds(along, &steady.rows, &[])?;
            let inits = carried(&lasting);
            let types = this.rw.types_of(&inits);
            let op = this.rw.build(affine::For::new(
                &lower.map,
                &lower.operands,
                &upper.map,
                &upper.operands,
                1,
                &inits,
                &types,
            ));
            let attributes = this.inherited(steady.shape.along, steady.main.iter().copied());
            set_attributes(this.rw, op, &attributes);
            this.controls.push(op);
            this.fill(
                this.rw.regions(op)[0],
                &[&[Type::INDEX], &types[..]].concat(),
                |this, arguments| {
                    let mut registers = Registers {
                        lasting: lasting.clone(),
                        passing: Vec::new(),
                    };
                    let counter = this.synthesis.dimension(arguments[0]);
                    receive(&mut registers.lasting, &arguments[1..]);
                    this.fixing(along, counter, |this| {
                        instances
                            .iter()
                            .for_each(|&instance| this.instance(steady, instance, &mut registers));
                        this.write_back(steady, &mut registers.passing, |_| true);
                    });
                    Ok(carried(&registers.lasting))
                },
            )?;
            receive(&mut lasting, this.rw.results(op));
            this.fixing(along, 0.into(), |this| {
                this.write_back(steady, &mut lasting, |_| true)
            });
            Ok(())
        })?;
        Ok(())
    }

    fn reference(&self, (instance, number): (Instance, usize)) -> &'a Reference {
        &self.model.statements[instance.statement].references[number]
    }

    /// The references whose elements can stay in registers, each as a statement and a place among
    /// its references.
    fn promoted(&self, steady: &Steady) -> Outcome<Vec<(usize, usize)>> {
        let references = |&statement: &usize| {
            self.model.statements[statement]
                .references
                .iter()
                .enumerate()
                .map(move |(number, reference)| (statement, number, reference))
        };
        let all: Vec<(usize, usize, &Reference)> =
            steady.main.iter().flat_map(references).collect();
        let dimensions = steady.shape.dimensions();
        let mut rows = steady.rows.clone();
        rows.extend(
            dimensions[1..]
                .iter()
                .flat_map(|&dimension| self.within(self.tile_of(dimension))),
        );
        let free: Vec<usize> = dimensions
            .iter()
            .map(|&dimension| self.variable(dimension))
            .collect();
        let place = |statement: usize, reference: &Reference| {
            reference
                .place
                .iter()
                .flatten()
                .map(|row| self.placements[statement].of(row))
                .collect::<Vec<_>>()
        };
        let mut promoted = Vec::new();
        for &(statement, number, reference) in &all {
            let subscripts = place(statement, reference);
            let depends_on =
                |variable: usize| subscripts.iter().any(|row| row.coefficient(variable) != 0);
            let mut is_alone = !depends_on(free[0]);
            for &(theirs, _, other) in all.iter().filter(|other| other.2.array == reference.array) {
                let is_same = subscripts == place(theirs, other);
                let is_written = all.iter().any(|any| {
                    any.2.is_write
                        && any.2.array == reference.array
                        && place(any.0, any.2) == subscripts
                });
                // Two copies with equal subscripts must not reach one element from different
                // points.
                let ahead = (1..free.len())
                    .filter(|&at| depends_on(free[at]))
                    .map(|at| {
                        vec![Linear::variable(self.twin(at)) - Linear::variable(free[at]) - 1]
                    });
                for also in if is_same {
                    ahead.collect()
                } else {
                    vec![Vec::new()]
                } {
                    is_alone = is_alone
                        && !((is_written || other.is_write)
                            && self.may_coincide(
                                &free,
                                (statement, reference, &rows),
                                (theirs, other, &rows),
                                &also,
                            )?);
                }
            }
            promoted.extend(is_alone.then_some((statement, number)));
        }
        Ok(promoted)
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
        point
            .iter()
            .for_each(|(variable, value)| self.values[*variable] = Some(self.expr(value)));
        self.bind(instance.statement);
        let result = inside(self);
        point
            .iter()
            .for_each(|coordinate| self.values[coordinate.0] = None);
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
        let Some((dimension, _)) = steady
            .shape
            .vector
            .filter(|_| self.key(steady, access).is_vector())
        else {
            return element(self, 0, stored);
        };
        let ty = vector_of(
            self.rw.type_of(
                self.stored(reference.op)
                    .unwrap_or_else(|| self.rw.result(reference.op)),
            ),
            lanes,
        );
        let stored = stored.map(|value| self.widened(value, lanes));
        let panel = steady.panels.iter().find(|panel| panel.op == reference.op);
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
            let key = self.key(steady, (instance, number));
            let stored = self
                .stored(op)
                .map(|value| self.operand(steady, instance, value, &mut copies));
            let stored =
                stored.map(|value| self.widened(value, if key.is_vector() { lanes } else { 0 }));
            let value =
                if let Some(cell) = registers.lasting.iter_mut().find(|cell| cell.key == key) {
                    cell.value = stored.unwrap_or(cell.value);
                    Some(cell.value)
                } else if let Some(value) = stored {
                    self.write_back(steady, &mut registers.passing, |other| {
                        *other != key && other.may_overlap(&key)
                    });
                    registers.passing.retain(|cell| !cell.key.may_overlap(&key));
                    registers.passing.push(Cell {
                        key,
                        access,
                        value,
                        is_dirty: true,
                    });
                    None
                } else {
                    registers
                        .passing
                        .iter()
                        .find(|cell| cell.key == key)
                        .map(|cell| cell.value)
                        .or_else(|| {
                            self.write_back(steady, &mut registers.passing, |other| {
                                other.may_overlap(&key)
                            });
                            let value = self.transfer(steady, access, None)?;
                            registers.passing.push(Cell {
                                key,
                                access,
                                value,
                                is_dirty: false,
                            });
                            Some(value)
                        })
                };
            copies.extend(self.rw.results(op).iter().copied().zip(value));
        }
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
        let counters = statement
            .counters
            .iter()
            .zip(&self.placements[instance.statement].counters);
        let moving = counters
            .filter(|counter| counter.1.coefficient(self.variable(dimension)) != 0)
            .map(|counter| &self.model.kinds[counter.0.number()]);
        let (moving, mut pending, mut seen): (Vec<_>, _, _) =
            (moving.collect(), vec![value], foldhash::HashSet::default());
        let mut count = 1;
        while let Some(input) = pending.pop() {
            count = if moving.contains(&&crate::AtomKind::Value(input)) {
                steady.shape.lanes
            } else {
                count
            };
            let source = self
                .rw
                .defining_op(input)
                .filter(|&op| self.old.contains(&op) && seen.insert(op));
            pending.extend(source.into_iter().flat_map(|op| inputs(self.rw, op)));
        }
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
        inputs
            .into_iter()
            .zip(operands)
            .for_each(|(input, operand)| mapping.insert(input, self.widened(operand, lanes)));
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
