//! Splits a loop that carries more accumulators than there are registers.
//!
//! A block of 4 x 32 doubles is 16 registers with AVX-512, but 64 of Cranelift's. If the loop only
//! reads memory, and no accumulator depends on another, it can run once for each group of them:
//!
//! ```text
//! for k { c0 += a[k] * b0[k]; c1 += a[k] * b1[k] }
//! ```
//!
//! becomes
//!
//! ```text
//! for k { c0 += a[k] * b0[k] }
//! for k { c1 += a[k] * b1[k] }
//! ```
//!
//! What groups share is computed again in each, so the groups are tiles that share the least.

use cranelift_codegen::ir::{Function, Inst, InstructionData, Opcode, Value};
use foldhash::HashMap;

use super::counted::CountedLoop;
use super::edit::{Access, Values, at_end, copy, edges, instructions, only_reads, terminator};

/// The search for a tile takes time in proportion to this times the number of accumulators.
const LONGEST_BODY: usize = 4096;

/// A set of the body's instructions, by their position.
#[derive(Clone)]
struct Slice(Vec<u64>);

impl Slice {
    fn empty(length: usize) -> Slice {
        Slice(vec![0; length.div_ceil(64)])
    }

    fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    fn union(slices: &[Slice], members: &[usize]) -> Slice {
        let mut union = slices[members[0]].clone();
        for &member in &members[1..] {
            union
                .0
                .iter_mut()
                .zip(&slices[member].0)
                .for_each(|(word, other)| *word |= other);
        }
        union
    }

    fn common(&self, other: &Slice) -> u32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(word, other)| (word & other).count_ones())
            .sum()
    }

    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }
}

/// The instructions that take time. Those on scalar integers are mostly part of an address.
struct Costs {
    loads: Slice,
    arithmetic: Slice,
}

impl Costs {
    fn of(function: &Function, work: &[Inst]) -> Costs {
        let mut costs = Costs {
            loads: Slice::empty(work.len()),
            arithmetic: Slice::empty(work.len()),
        };
        for (position, &inst) in work.iter().enumerate() {
            if Access::of(function, inst).is_some() {
                costs.loads.insert(position);
            } else if !function
                .dfg
                .value_type(function.dfg.first_result(inst))
                .is_int()
            {
                costs.arithmetic.insert(position);
            }
        }
        costs
    }

    /// A processor loads about half as many vectors in a cycle as it computes.
    fn of_slice(&self, slice: &Slice) -> u32 {
        2 * slice.common(&self.loads) + slice.common(&self.arithmetic)
    }
}

/// Returns whether it replaced the loop.
pub fn split(function: &mut Function, mut counted: CountedLoop, registers: usize) -> bool {
    let parameters = counted.parameters(function);
    let accumulators: Vec<usize> = (0..parameters.len())
        .filter(|&index| index != counted.counter_index)
        .collect();
    let work = counted.work(function);
    let is_candidate = accumulators.len() > registers * 3 / 4
        && work.len() <= LONGEST_BODY
        && work.iter().all(|&inst| only_reads(function, inst));
    if !is_candidate {
        return false;
    }
    let Some(slices) = slices(function, &counted, &work, &accumulators) else {
        return false;
    };

    let initial = counted.initial_values(function);
    let next = counted.next_values(function);
    let repeatable = last_loads(function, &counted);
    let mut results = parameters.clone();
    for group in best_groups(&slices, &Costs::of(function, &work), registers / 2) {
        let slice = Slice::union(&slices, &group);
        let mut indices = vec![counted.counter_index];
        indices.extend(group.iter().map(|&member| accumulators[member]));

        // An initial value that is loaded just before its own loop needs no register until then.
        let mut reloaded = HashMap::default();
        for &index in &indices {
            if let Some(&load) = repeatable.get(&initial[index]) {
                copy(
                    &mut at_end(function, counted.preheader),
                    load,
                    &mut reloaded,
                );
            }
        }
        let pick =
            |values: &[Value], indices: &[usize], copies: &HashMap<Value, Value>| -> Values {
                let picked = indices.iter().map(|&index| values[index]);
                picked
                    .map(|value| copies.get(&value).copied().unwrap_or(value))
                    .collect()
            };

        let starts = pick(&initial, &indices, &reloaded);
        let ends = counted.prepend_loop(
            function,
            &starts,
            counted.bound,
            counted.step,
            |cursor, carried| {
                let originals = indices.iter().map(|&index| parameters[index]);
                let mut copies = originals.zip(carried.iter().copied()).collect();
                for (_, &inst) in work
                    .iter()
                    .enumerate()
                    .filter(|&(position, _)| slice.contains(position))
                {
                    copy(cursor, inst, &mut copies);
                }
                pick(&next, &indices[1..], &copies)
            },
        );
        for (&index, end) in indices.iter().zip(ends) {
            results[index] = end;
        }
    }
    bypass(function, &counted, &results);
    true
}

/// The instructions that each accumulator needs, unless one needs another accumulator.
fn slices(
    function: &Function,
    counted: &CountedLoop,
    work: &[Inst],
    accumulators: &[usize],
) -> Option<Vec<Slice>> {
    let parameters = counted.parameters(function);
    let next = counted.next_values(function);
    let positions: HashMap<Value, usize> = (work.iter().enumerate())
        .map(|(position, &inst)| (function.dfg.first_result(inst), position))
        .collect();

    let mut slices = Vec::new();
    for &index in accumulators {
        let mut slice = Slice::empty(work.len());
        let mut pending = vec![next[index]];
        while let Some(value) = pending.pop() {
            match positions.get(&value) {
                Some(&position) if slice.contains(position) => {}
                Some(&position) => {
                    slice.insert(position);
                    pending.extend(function.dfg.inst_args(work[position]));
                }
                None if value == counted.counter || value == parameters[index] => {}
                None if counted.is_invariant(function, value) => {}
                None => return None,
            }
        }
        slices.push(slice);
    }
    Some(slices)
}

/// Reads the accumulators as a matrix in row-major order, and tries each shape of that and of a tile.
fn best_groups(slices: &[Slice], costs: &Costs, group_size: usize) -> Vec<Vec<usize>> {
    let count = slices.len();
    let mut candidates = Vec::new();
    // Among equals the widest wins, as it touches the fewest cache lines.
    for tile_width in (0..=group_size.ilog2()).rev().map(|log| 1 << log) {
        for row_length in (1..=count)
            .rev()
            .filter(|length| count.is_multiple_of(*length))
        {
            let tile_height = group_size / tile_width;
            let mut order: Vec<usize> = (0..count).collect();
            order.sort_by_key(|index| {
                (
                    index % row_length / tile_width,
                    index / row_length / tile_height,
                )
            });
            candidates.push(order.chunks(group_size).map(<[usize]>::to_vec).collect());
        }
    }
    let cost = |groups: &Vec<Vec<usize>>| -> u32 {
        groups
            .iter()
            .map(|group| costs.of_slice(&Slice::union(slices, group)))
            .sum()
    };
    candidates.into_iter().min_by_key(cost).unwrap_or_default()
}

/// The loads of the preheader after which memory does not change, by their result.
fn last_loads(function: &Function, counted: &CountedLoop) -> HashMap<Value, Inst> {
    let backward = instructions(function, counted.preheader)
        .into_iter()
        .rev()
        .skip(1);
    backward
        .take_while(|&inst| only_reads(function, inst))
        .filter_map(|inst| Some((Access::of(function, inst)?.value, inst)))
        .collect()
}

/// Removes the body, and has the header pass `results` on to the exit.
fn bypass(function: &mut Function, counted: &CountedLoop, results: &[Value]) {
    let branch = terminator(function, counted.header);
    let exit = edges(function, branch)[1];
    function.dfg.insts[branch] = InstructionData::Jump {
        opcode: Opcode::Jump,
        destination: exit,
    };
    function.layout.remove_block_and_insts(counted.body);

    let entry = terminator(function, counted.preheader);
    let destination = function.dfg.block_call(counted.header, &[]);
    function.dfg.insts[entry] = InstructionData::Jump {
        opcode: Opcode::Jump,
        destination,
    };
    let parameters = counted.parameters(function);
    function.dfg.detach_block_params(counted.header);
    for (parameter, &result) in parameters.into_iter().zip(results) {
        function.dfg.change_to_alias(parameter, result);
    }
}
