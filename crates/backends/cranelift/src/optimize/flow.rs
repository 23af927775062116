//! The control flow of a function: predecessors, dominators and natural loops.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, Function, Inst, InstBuilder, Opcode};
use cranelift_codegen::loop_analysis::{Loop, LoopAnalysis};

use super::edit::{Values, block_arguments, edit_edges};

/// Holds until a pass adds or removes a block or an edge.
pub struct Flow {
    pub graph: ControlFlowGraph,
    pub dominators: DominatorTree,
    pub loops: LoopAnalysis,
}

impl Flow {
    pub fn new(function: &Function) -> Flow {
        let graph = ControlFlowGraph::with_function(function);
        let dominators = DominatorTree::with_function(function, &graph);
        let mut loops = LoopAnalysis::new();
        loops.compute(function, &graph, &dominators);
        Flow {
            graph,
            dominators,
            loops,
        }
    }

    /// First gives each loop a preheader: a block that ends in a `jump`, and is its only way in.
    pub fn with_preheaders(function: &mut Function) -> Flow {
        let flow = Flow::new(function);
        let mut has_changed = false;
        for natural in flow.loops.loops() {
            let header = flow.loops.loop_header(natural);
            let entries: Vec<Inst> = (flow.graph.pred_iter(header))
                .filter(|from| !flow.dominators.block_dominates(header, from.block))
                .map(|from| from.inst)
                .collect();
            if !matches!(entries[..], [only] if function.dfg.insts[only].opcode() == Opcode::Jump) {
                add_preheader(function, header, &entries);
                has_changed = true;
            }
        }
        if has_changed {
            Flow::new(function)
        } else {
            flow
        }
    }

    pub fn has_loops(&self) -> bool {
        self.loops.loops().len() > 0
    }

    /// The last block that control passes before it enters `natural`.
    pub fn preheader(&self, natural: Loop) -> Block {
        let header = self.loops.loop_header(natural);
        self.dominators
            .idom(header)
            .expect("nothing branches to the entry")
    }

    /// How many loops are around `block`.
    pub fn depth(&self, block: Block) -> usize {
        self.loops.loop_level(block).level()
    }

    pub fn only_predecessor(&self, block: Block) -> Option<Block> {
        let mut predecessors = self.graph.pred_iter(block);
        let first = predecessors.next()?;
        predecessors.next().is_none().then_some(first.block)
    }

    /// For each block, the first blocks that it leads to and does not strictly dominate.
    pub fn dominance_frontiers(&self) -> SecondaryMap<Block, Vec<Block>> {
        let mut frontiers: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for &join in self.dominators.cfg_postorder() {
            for predecessor in self.graph.pred_iter(join) {
                let dominators = std::iter::successors(Some(predecessor.block), |&block| {
                    self.dominators.idom(block)
                });
                for block in
                    dominators.take_while(|&block| Some(block) != self.dominators.idom(join))
                {
                    if frontiers[block].last() == Some(&join) {
                        break;
                    }
                    frontiers[block].push(join);
                }
            }
        }
        frontiers
    }

    /// The reachable blocks, each directly followed by all that it dominates.
    pub fn dominator_order(&self, function: &Function) -> Vec<Block> {
        let mut order = Vec::new();
        let mut pending = Vec::from_iter(function.layout.entry_block());
        while let Some(block) = pending.pop() {
            order.push(block);
            pending.extend(self.dominators.children(block));
        }
        order
    }
}

fn add_preheader(function: &mut Function, header: Block, entries: &[Inst]) {
    let preheader = function.dfg.make_block();
    function.layout.insert_block(preheader, header);
    let types: Vec<_> = function.dfg.block_param_types(header).collect();
    let parameters: Values = (types.into_iter())
        .map(|ty| function.dfg.append_block_param(preheader, ty))
        .collect();
    let mut cursor = FuncCursor::new(function).at_bottom(preheader);
    cursor.ins().jump(header, &block_arguments(&parameters));

    for &entry in entries {
        edit_edges(function, entry, header, |edge, pool| {
            edge.set_block(preheader, pool)
        });
    }
}
