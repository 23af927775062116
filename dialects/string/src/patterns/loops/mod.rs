//! One builder for a string that a loop extends.

mod accumulator;

use accumulator::{Accumulator, Site};
use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir::{Flow, Point};
use laminir_cf::Br;

use super::safepoints::{reads, unlist};
use crate::*;

/// A string that a loop only ever extends gets one builder, made before the loop and read after it.
/// The builder leaves as many of the loops around as allow it.
pub fn concatenation_loops(_: &WholeBody, rw: &mut Rewriter) -> Option<()> {
    rw.walk(rw.root())
        .find(|&op| rw.is::<Concat>(op) || rw.is::<Snapshot>(op))?;
    let mut analyses = analyze(rw);
    let mut found = accumulators(&analyses, rw);
    found.first()?;
    // Exits get blocks of their own. Those are new followers, and where the next loop is entered
    // from.
    for make_room in [split_exits, add_preheaders] {
        if make_room(&found, &analyses.1, rw) {
            analyses = analyze(rw);
            found = accumulators(&analyses, rw);
        }
    }
    let (flow, loops) = &analyses;
    let mut dead = Vec::new();
    for (index, accumulator) in &found {
        assert!(
            accumulator.exits.is_empty() && accumulator.initial.len() == 1,
            "the loop has got its blocks"
        );
        dead.extend(append_in_place(
            accumulator,
            Site {
                flow,
                loops,
                the_loop: &loops.all()[*index],
            },
            rw,
        ));
    }
    unlist(&dead, rw);
    rw.erase_received(&dead);
    Some(())
}

fn analyze(body: &Body) -> (Flow, Loops) {
    (Flow::new(body), Loops::new(body, &Dominance::new(body)))
}

/// Each accumulator, with the number of the outermost loop that it is one of.
fn accumulators((flow, loops): &(Flow, Loops), rw: &mut Rewriter) -> Vec<(usize, Accumulator)> {
    let mut found = Vec::new();
    let mut taken = HashSet::default();
    for (index, the_loop) in loops.all().iter().enumerate() {
        let first_block = match the_loop.head() {
            LoopHead::Op(op) => rw.regions(op).first().and_then(|&region| rw.entry(region)),
            LoopHead::Block(header) => Some(header),
        };
        for argument in first_block.map_or(Vec::new(), |block| rw.arguments(block).to_vec()) {
            if !Str::admits(rw.type_of(argument)) || taken.contains(&argument) {
                continue;
            }
            match Accumulator::find(
                argument,
                Site {
                    flow,
                    loops,
                    the_loop,
                },
                rw,
            ) {
                Ok(Some(accumulator)) => {
                    taken.extend(accumulator.versions.iter().copied());
                    found.push((index, accumulator));
                }
                Ok(None) => {}
                Err((op, why)) => {
                    _ = rw.decline::<()>(op, format_args!("the loop gets no builder: {why}"))
                }
            }
        }
    }
    found
}

/// Passes the arguments of each exit edge from a new block outside the loop.
fn split_exits(found: &[(usize, Accumulator)], _: &Loops, rw: &mut Rewriter) -> bool {
    let mut seen = HashSet::default();
    for &Use { op, index } in found.iter().flat_map(|(_, accumulator)| &accumulator.exits) {
        if !seen.insert((op, index)) {
            continue;
        }
        let branch = rw.interface::<dyn Branch>(op).expect("it passes a version");
        let target = rw.successors(op)[index];
        let passed = |index| rw.operands(op)[branch.forwarded(index)].to_vec();
        let mut arguments: Vec<Vec<Value>> = (0..rw.successors(op).len()).map(passed).collect();
        rw.focus(op);
        let block = rw.create_block(
            rw.region_of(target).expect("it is in a region"),
            Some(target),
            &[],
        );
        rw.at(InsertPoint::End(block), |rw| {
            rw.build(Br::new(target, &std::mem::take(&mut arguments[index])))
        });
        rw.update(op, branch.with_forwarded(rw, op, &arguments));
        rw.set_successor(op, index, block);
    }
    !seen.is_empty()
}

/// Makes one branch the way into each loop that a builder is made or read before.
fn add_preheaders(found: &[(usize, Accumulator)], loops: &Loops, rw: &mut Rewriter) -> bool {
    let mut seen = HashSet::default();
    let mut headers = Vec::new();
    for (index, accumulator) in found {
        let LoopHead::Block(header) = loops.all()[*index].head() else {
            continue;
        };
        let needs_one = |&block: &Block| {
            seen.insert(block) && loops.is_header(block) && loops.only_entry(rw, block).is_none()
        };
        headers.extend(
            accumulator
                .followers
                .iter()
                .copied()
                .chain([header])
                .filter(needs_one),
        );
    }
    for &header in &headers {
        let entries = loops.entries(rw, header);
        let types = rw.types_of(rw.arguments(header));
        rw.focus(entries[0].op);
        let block = rw.create_block(
            rw.region_of(header).expect("it is in a region"),
            Some(header),
            &types,
        );
        rw.at(InsertPoint::End(block), |rw| {
            rw.build(Br::new(header, rw.arguments(block)))
        });
        for edge in entries {
            rw.set_successor(edge.op, edge.index, block);
        }
    }
    !headers.is_empty()
}

/// Returns the versions that are arguments or results. They are left to be erased all at once, as
/// that renumbers operands.
fn append_in_place(accumulator: &Accumulator, site: Site, rw: &mut Rewriter) -> Vec<Value> {
    let Use { op: entry, index } = accumulator.initial[0];
    rw.focus(entry);
    let initial = Some(rw.operands(entry)[index])
        .filter(|&text| rw.constant(text) != Some(Attribute::string("")));
    let buffer = rw.value(NewBuilder::new(initial));
    read_after_loop(accumulator, buffer, site, rw);

    let (received, made): (Vec<Value>, Vec<Value>) = accumulator
        .versions
        .iter()
        .partition(|&&version| Point::defining(rw, version).is_some());
    unlist(&made, rw);
    let appends: Vec<Op> = accumulator
        .temporaries
        .iter()
        .flat_map(|temporary| temporary.appends())
        .collect();
    for &op in accumulator.concats.iter().chain(&appends) {
        rw.focus(op);
        let pieces = rw.operands(op)[1..].to_vec();
        for piece in pieces {
            rw.build(Append::new(buffer, piece));
        }
    }
    // Until the arguments go, what is sent to them only has to be some string.
    for version in made {
        rw.replace_uses(version, accumulator.versions[0]);
        rw.erase(rw.defining_op(version).expect("it is a result"));
    }
    for temporary in accumulator.temporaries.iter() {
        temporary.builder.erase(rw);
    }
    received
}

fn read_after_loop(accumulator: &Accumulator, buffer: Value, site: Site, rw: &mut Rewriter) {
    let mut snapshots = HashMap::default();
    for &version in &accumulator.versions {
        for read in reads(version, rw)
            .filter(|read| !site.holds(read.op, rw))
            .collect::<Vec<_>>()
        {
            let next = match site.the_loop.head() {
                LoopHead::Op(op) => rw.next_op(op),
                LoopHead::Block(_) => site
                    .loops
                    .follower(rw, site.the_loop, read.op)
                    .and_then(|block| rw.first_op(block)),
            };
            let next = next.expect("the read comes after the loop");
            let text = *snapshots.entry(rw.block_of(next)).or_insert_with(|| {
                rw.focus(next);
                rw.value(Snapshot::new(buffer))
            });
            rw.set_operand(read.op, read.index, text);
        }
    }
}
