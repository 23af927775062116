//! The innermost loops that count up to a bound, in the form that `scf.for` lowers to:
//!
//! ```text
//! preheader:             ...;  jump header(start, inits)
//! header(i, carried):    brif i < bound, body, exit
//! body:                  ...;  jump header(i + step, next)
//! ```

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, Function, Inst, InstBuilder, InstructionData, Opcode, Type, Value, ValueDef,
};
use cranelift_codegen::loop_analysis::Loop;

use super::edit::{
    Values, arguments, binary, block_arguments, constant, defining_block, definition, destination,
    edges, edit_edges, instructions, terminator,
};
use super::flow::Flow;

#[derive(Clone, Copy)]
pub struct CountedLoop {
    pub preheader: Block,
    pub header: Block,
    pub body: Block,
    pub counter: Value,
    /// Which of the header's parameters the counter is.
    pub counter_index: usize,
    pub bound: Value,
    pub step: i64,
}

impl CountedLoop {
    pub fn all(function: &Function, flow: &Flow) -> Vec<CountedLoop> {
        let loops = flow.loops.loops();
        loops
            .filter_map(|natural| CountedLoop::recognize(function, flow, natural))
            .collect()
    }

    fn recognize(function: &Function, flow: &Flow, natural: Loop) -> Option<CountedLoop> {
        let header = flow.loops.loop_header(natural);
        let preheader = flow.preheader(natural);
        let [test, branch] = instructions(function, header)[..] else {
            return None;
        };
        let InstructionData::Brif {
            arg: condition,
            blocks,
            ..
        } = function.dfg.insts[branch]
        else {
            return None;
        };
        let InstructionData::IntCompare {
            cond: IntCC::SignedLessThan,
            args: [counter, bound],
            ..
        } = definition(function, condition)?
        else {
            return None;
        };
        let ValueDef::Param(counter_block, counter_index) = function.dfg.value_def(counter) else {
            return None;
        };

        let body = destination(function, blocks[0]);
        let jumps_to_header = |block| matches!(edges(function, terminator(function, block)), [edge] if destination(function, *edge) == header);
        let has_the_form = function.dfg.value_def(condition).inst() == Some(test)
            && counter_block == header
            && function.dfg.value_type(counter) == I64
            && defining_block(function, bound) != header
            && function.dfg.num_block_params(body) == 0
            && destination(function, blocks[1]) != body
            && flow.only_predecessor(body).is_some()
            && flow.graph.pred_iter(header).count() == 2
            && [preheader, body].into_iter().all(jumps_to_header);
        if !has_the_form || uses(function, body, condition) {
            return None;
        }

        let mut counted = CountedLoop {
            preheader,
            header,
            body,
            counter,
            counter_index,
            bound,
            step: 0,
        };
        let [incremented, step] = binary(
            function,
            counted.next_values(function)[counter_index],
            Opcode::Iadd,
        )?;
        counted.step = constant(function, step)?;
        (incremented == counter && counted.step > 0).then_some(counted)
    }

    pub fn parameters(&self, function: &Function) -> Values {
        Values::from_slice(function.dfg.block_params(self.header))
    }

    /// What the parameters are in the first iteration.
    pub fn initial_values(&self, function: &Function) -> Values {
        arguments(
            function,
            edges(function, terminator(function, self.preheader))[0],
        )
    }

    /// What the parameters are in the next iteration.
    pub fn next_values(&self, function: &Function) -> Values {
        arguments(
            function,
            edges(function, terminator(function, self.body))[0],
        )
    }

    /// The instructions of the body, without its jump.
    pub fn work(&self, function: &Function) -> Vec<Inst> {
        let mut work = instructions(function, self.body);
        work.pop();
        work
    }

    pub fn is_invariant(&self, function: &Function, value: Value) -> bool {
        ![self.header, self.body].contains(&defining_block(function, value))
    }

    /// Adds a parameter, which must then be [passed](Self::pass_parameter).
    pub fn add_parameter(&self, function: &mut Function, ty: Type) -> Value {
        function.dfg.append_block_param(self.header, ty)
    }

    /// Gives the last parameter its first value, and the one for the next iteration.
    pub fn pass_parameter(&self, function: &mut Function, initial: Value, next: Value) {
        for (block, value) in [(self.preheader, initial), (self.body, next)] {
            let jump = terminator(function, block);
            edit_edges(function, jump, self.header, |edge, pool| {
                edge.append_argument(value, pool)
            });
        }
    }

    /// Builds another counted loop in front of this one, which gets a new preheader. Its parameters
    /// start as `initial`, with the counter first. `fill` builds the body from the parameters, and
    /// returns the next values of all but the counter. Returns the parameters, which hold the results.
    pub fn prepend_loop(
        &mut self,
        function: &mut Function,
        initial: &[Value],
        bound: Value,
        step: i64,
        fill: impl FnOnce(&mut FuncCursor, &[Value]) -> Values,
    ) -> Values {
        let [header, body, exit] = [(); 3].map(|()| {
            let block = function.dfg.make_block();
            function.layout.insert_block(block, self.header);
            block
        });
        let entry = terminator(function, self.preheader);
        function.layout.remove_inst(entry);
        function.layout.append_inst(entry, exit);
        let mut parameters = Values::new();
        for &value in initial {
            let ty = function.dfg.value_type(value);
            parameters.push(function.dfg.append_block_param(header, ty));
        }

        let mut cursor = FuncCursor::new(function).at_bottom(self.preheader);
        let step = cursor.ins().iconst(I64, step);
        cursor.ins().jump(header, &block_arguments(initial));

        cursor.goto_bottom(header);
        let continues = cursor
            .ins()
            .icmp(IntCC::SignedLessThan, parameters[0], bound);
        cursor.ins().brif(continues, body, &[], exit, &[]);

        cursor.goto_bottom(body);
        let mut next = fill(&mut cursor, &parameters);
        next.insert(0, cursor.ins().iadd(parameters[0], step));
        cursor.ins().jump(header, &block_arguments(&next));

        self.preheader = exit;
        parameters
    }
}

fn uses(function: &Function, block: Block, value: Value) -> bool {
    let mut insts = function.layout.block_insts(block);
    insts.any(|inst| {
        function
            .dfg
            .inst_values(inst)
            .any(|operand| operand == value)
    })
}
