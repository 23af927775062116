//! Branches. A switch becomes a binary search, which ends in a jump table where the cases are dense.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, BlockArg, BlockCall, InstBuilder, JumpTableData, Opcode};
use laminir_framework::Op;
use laminir_llvm as llvm;

use super::translator::Translator;
use crate::code::{Code, successor_arguments, view};

/// Fewer cases than this are compared one by one.
const SMALLEST_TABLE: usize = 4;

/// A table may have this many entries for each case.
const SPARSEST_TABLE: u64 = 4;

/// A switch with more edges gets a block for each. A pass that changes the parameters of a block
/// looks at all edges of the branches to it, which would otherwise take quadratic time.
const MOST_DIRECT_EDGES: usize = 64;

struct Edge {
    block: ir::Block,
    arguments: Vec<BlockArg>,
}

impl Edge {
    fn to(block: ir::Block) -> Edge {
        Edge {
            block,
            arguments: Vec::new(),
        }
    }

    fn call(&self, t: &mut Translator) -> BlockCall {
        t.cursor.func.dfg.block_call(self.block, &self.arguments)
    }
}

pub fn translate(t: &mut Translator, op: Op, code: Code) {
    let body = t.body;
    let successors = body
        .successors(op)
        .iter()
        .zip(successor_arguments(body, op));
    let edges: Vec<Edge> = successors
        .map(|(&block, arguments)| Edge {
            block: t.block(block),
            arguments: t.all(&arguments).into_iter().map(BlockArg::from).collect(),
        })
        .collect();
    match code {
        Code::Br => jump(t, &edges[0]),
        Code::CondBr => branch(t, t.get(body.operands(op)[0]), &edges[0], &edges[1]),
        _ if edges.len() <= MOST_DIRECT_EDGES => switch(t, op, &edges),
        _ => {
            let new_edge = |_| Edge::to(t.cursor.func.dfg.make_block());
            let detours: Vec<Edge> = edges.iter().map(new_edge).collect();
            switch(t, op, &detours);
            for (detour, edge) in detours.iter().zip(&edges) {
                t.enter(detour.block);
                jump(t, edge);
            }
        }
    }
}

/// The first of `edges` is the default.
fn switch(t: &mut Translator, op: Op, edges: &[Edge]) {
    let switch = view::<llvm::Switch>(t.body, op);
    let numbers = switch
        .cases()
        .into_iter()
        .map(|(number, ..)| number.zext(64).low_u64());
    let mut cases: Vec<(u64, &Edge)> = numbers.zip(&edges[1..]).collect();
    cases.sort_by_key(|&(number, _)| number);
    cases.dedup_by_key(|&mut (number, _)| number);
    let value = t.resized(switch.value, I64, false);
    search(t, value, &cases, &edges[0]);
}

fn jump(t: &mut Translator, edge: &Edge) {
    t.cursor.ins().jump(edge.block, &edge.arguments);
}

fn branch(t: &mut Translator, condition: ir::Value, yes: &Edge, no: &Edge) {
    let [yes, no] = [yes, no].map(|edge| edge.call(t));
    t.cursor
        .ins()
        .Brif(Opcode::Brif, ir::types::I8, yes, no, condition);
}

fn search(t: &mut Translator, value: ir::Value, cases: &[(u64, &Edge)], default: &Edge) {
    if cases.len() < SMALLEST_TABLE {
        for &(number, edge) in cases {
            let rest = t.cursor.func.dfg.make_block();
            let matches = t
                .cursor
                .ins()
                .icmp_imm_s(IntCC::Equal, value, number as i64);
            branch(t, matches, edge, &Edge::to(rest));
            t.enter(rest);
        }
        return jump(t, default);
    }

    let first = cases[0].0;
    let span = cases[cases.len() - 1].0 - first;
    if span < SPARSEST_TABLE * cases.len() as u64 {
        // One entry past the end stands for all that is out of range.
        let mut entries = vec![default; span as usize + 1];
        for &(number, edge) in cases {
            entries[(number - first) as usize] = edge;
        }
        let entries: Vec<BlockCall> = entries.into_iter().map(|edge| edge.call(t)).collect();
        let table = JumpTableData::new(default.call(t), &entries);
        let table = t.cursor.func.create_jump_table(table);

        let index = t
            .cursor
            .ins()
            .iadd_imm_s(value, first.wrapping_neg() as i64);
        let past_the_end = t.number(I64, entries.len() as u128);
        let index = t.cursor.ins().umin(index, past_the_end);
        let index = t.cursor.ins().ireduce(I32, index);
        t.cursor.ins().br_table(index, table);
        return;
    }

    let (lower, upper) = cases.split_at(cases.len() / 2);
    let blocks = [(); 2].map(|()| t.cursor.func.dfg.make_block());
    let is_lower = t
        .cursor
        .ins()
        .icmp_imm_s(IntCC::UnsignedLessThan, value, upper[0].0 as i64);
    branch(t, is_lower, &Edge::to(blocks[0]), &Edge::to(blocks[1]));
    for (block, half) in blocks.into_iter().zip([lower, upper]) {
        t.enter(block);
        search(t, value, half, default);
    }
}
