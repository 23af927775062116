//! Carries out a plan.
//!
//! The ops on tensors stay, with their types, until all the ops on memrefs are built beside them. A
//! block argument or result that is to become a memref has a cast for a stand-in until then.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_bufferization::{
    Bufferizable, Buffers, ToBuffer, ToTensor, allocate, before_casts, cast_buffer, duplicate,
};
use laminir_scf::InParallel;
use laminir_tensor::sizes_of;

use super::OneShotBufferize;
use super::boundary::{Boundaries, Boundary};
use super::order::Event;
use super::plan::Plan;
use super::usage::Role;
use crate::flow::used;
use crate::functions::{entry, set_signature};

pub fn carry_out(
    plan: &Plan,
    options: &OneShotBufferize,
    callees: &Boundaries,
    boundary: Option<&Boundary>,
    buffers: &mut Buffers,
    rw: &mut Rewriter,
) -> Result {
    let events = || plan.order.events.iter().map(|&(_, event)| event);
    let ops = || {
        events().filter_map(|event| {
            if let Event::Op(op) = event {
                Some(op)
            } else {
                None
            }
        })
    };
    if options.explains_copies || rw.context().wants_remarks() {
        for (operand, _) in ops().flat_map(|op| plan.usages.of_op(op)) {
            if let Some(copy) = plan.decisions.copy_for(operand).filter(|new| new.is_copy()) {
                rw.emit(copy.reason.remark(operand, rw));
            }
        }
    }
    if options.analysis_only {
        ops().for_each(|op| mark(op, plan, rw));
        return Ok(());
    }

    let mut rewriting = Rewriting {
        plan,
        callees,
        boundary,
        buffers,
        converted: HashMap::default(),
        kept: HashSet::default(),
        sent: HashMap::default(),
        retyped: Vec::new(),
        redundant: Vec::new(),
        shared: Vec::new(),
        replaced: Vec::new(),
    };
    for event in events() {
        match event {
            // The region of a replaced op may be gone, if its block had no tensors.
            Event::Enter(block) if !rw.contains_block(block) => {}
            Event::Enter(block) => {
                rewriting.receive(rw.arguments(block).to_vec(), InsertPoint::Start(block), rw)
            }
            Event::Op(op) if plan.usages.role(op) != Role::Bystander => {
                rewriting.rewrite(op, rw)?
            }
            Event::Leave(op) if plan.usages.role(op) == Role::Kept => {
                rewriting.receive(rw.results(op).to_vec(), InsertPoint::After(op), rw)
            }
            _ => {}
        }
    }
    rewriting.finish(rw);
    match boundary {
        Some(boundary) => set_signature(
            rw,
            &boundary.input_types(),
            &boundary.result_types(),
            |function| function,
        ),
        None => Ok(()),
    }
}

/// Says on `op` which of its operands stay in their buffers, as MLIR does.
fn mark(op: Op, plan: &Plan, rw: &mut Rewriter) {
    let mut marks = vec!["none"; rw.operands(op).len()];
    for (operand, _) in plan.usages.of_op(op) {
        marks[operand.index] = if plan.decisions.copy_for(operand).is_some() {
            "false"
        } else {
            "true"
        };
    }
    if marks.iter().any(|&mark| mark != "none") {
        let marks = Attribute::array(marks.into_iter().map(Attribute::string));
        rw.update(
            op,
            rw.blueprint(op)
                .with_attributes(&[("__inplace_operands_attr__".into(), marks)]),
        );
    }
}

struct Rewriting<'a> {
    plan: &'a Plan,
    callees: &'a Boundaries,
    boundary: Option<&'a Boundary>,
    buffers: &'a mut Buffers,
    /// The buffer of each tensor.
    converted: HashMap<Value, Value>,
    /// The tensors that stay, since a kept op gives them.
    kept: HashSet<Value>,
    /// The buffers that have been sent to blocks and results.
    sent: HashMap<(Op, usize), Value>,
    /// The arguments and results that become memrefs, each with its stand-in if it has one.
    retyped: Vec<(Value, Option<Op>)>,
    /// Those of them that are a buffer from outside their op, and so can go.
    redundant: Vec<Value>,
    /// The arguments that stand for an operand of their op.
    shared: Vec<Value>,
    replaced: Vec<Op>,
}

/// Where the ops go that prepare for `op`. Some regions have no room for them.
fn before(op: Op, body: &Body) -> Op {
    let is_narrow =
        |&parent: &Op| body.is::<InParallel>(parent) || body.kind(parent).has(Trait::Predicating);
    body.parent_op(op).filter(is_narrow).unwrap_or(op)
}

impl Rewriting<'_> {
    /// The buffer that the op gets for this operand, which is built if it is a new one.
    fn buffer_for(&self, operand: Use, rw: &mut Rewriter) -> Value {
        let own = self.converted[&used(operand, rw)];
        match self.plan.decisions.copy_for(operand) {
            None => own,
            Some(new) if new.is_copy() || new.ty().rank().is_none() => {
                duplicate(rw, own, new.ty(), self.buffers.alignment)
            }
            Some(new) => {
                let sizes = sizes_of(rw, own);
                allocate(rw, new.ty(), &sizes, self.buffers.alignment)
            }
        }
    }

    fn rewrite(&mut self, op: Op, rw: &mut Rewriter) -> Result {
        let plan = self.plan;
        rw.focus(op);
        rw.go_to(InsertPoint::Before(before(op, rw)));
        let mut operands = rw.operands(op).to_vec();
        for (operand, usage) in plan.usages.of_op(op) {
            let buffer = self.buffer_for(operand, rw);
            operands[operand.index] = buffer;
            if let Some(argument) = usage.argument {
                self.converted.insert(argument, buffer);
                self.shared.push(argument);
            }
        }

        let results = match plan.usages.role(op) {
            Role::Own if plan.decisions.idle.contains(&op) => {
                let written = plan
                    .usages
                    .of_op(op)
                    .filter(|(_, usage)| usage.result.is_some());
                written
                    .map(|(operand, _)| operands[operand.index])
                    .collect()
            }
            Role::Own => self.build_own(op, operands, rw)?,
            Role::Call(name) => self.build_call(op, name, &operands, rw),
            Role::Return => {
                self.give_back(op, &operands, rw);
                return Ok(());
            }
            _ => {
                self.keep(op, &operands, rw);
                return Ok(());
            }
        };
        for (old, new) in rw.results(op).to_vec().into_iter().zip(results) {
            if rw.type_of(old).is_tensor() {
                self.converted.insert(old, new);
            } else {
                rw.replace_uses(old, new);
            }
        }
        self.replaced.push(op);
        Ok(())
    }

    fn build_own(&mut self, op: Op, operands: Vec<Value>, rw: &mut Rewriter) -> Result<Vec<Value>> {
        let planned = |&result: &Value| match rw.type_of(result) {
            ty if ty.is_tensor() => self.plan.decisions.buffer_type(result),
            ty => ty,
        };
        self.buffers.result_types = rw.results(op).iter().map(planned).collect();
        self.buffers.operands = operands;
        rw.focus(op);
        let own = rw
            .interface::<dyn Bufferizable>(op)
            .expect("the op has the interface");
        let results = own.bufferize(op, self.buffers, rw);
        let results = results.ok_or_else(|| rw.error_at(op, "cannot be bufferized"))?;
        let types = rw.types_of(&results);
        if types != self.buffers.result_types {
            let expected = &self.buffers.result_types;
            return Err(rw.error_at(
                op,
                format_args!(
                    "was bufferized to values of the types {types:?}, and not {expected:?}"
                ),
            ));
        }
        Ok(results)
    }

    fn build_call(&self, op: Op, name: Ident, operands: &[Value], rw: &mut Rewriter) -> Vec<Value> {
        let callee = &self.callees[&name];
        let mut passed = operands.to_vec();
        for (operand, usage) in self.plan.usages.of_op(op) {
            let ty = usage.required.expect("a callee states its types");
            passed[operand.index] = cast_buffer(rw, operands[operand.index], ty);
        }
        let call = rw.build(
            rw.blueprint(op)
                .with_operands(&passed)
                .with_result_types(&callee.result_types()),
        );
        let arguments = &operands[operands.len() - callee.arguments.len()..];
        let results = rw.results(call).iter().zip(&callee.same_as);
        results
            .map(|(&result, same)| same.map_or(result, |position| arguments[position]))
            .collect()
    }

    fn give_back(&self, exit: Op, buffers: &[Value], rw: &mut Rewriter) {
        let (Some(boundary), Some(entry)) = (self.boundary, entry(rw)) else {
            return;
        };
        for (Use { index, .. }, _) in self.plan.usages.of_op(exit) {
            // An argument is returned as itself, whatever views and loops it went through.
            let argument = boundary.same_as[index]
                .map(|position| self.converted[&rw.arguments(entry)[position]]);
            let cast = cast_buffer(
                rw,
                argument.unwrap_or(buffers[index]),
                boundary.result_type(index),
            );
            rw.set_operand(exit, index, cast);
        }
    }

    /// Gives an op that stays its `buffers`, or tensors again where it does not send them on.
    fn keep(&mut self, op: Op, buffers: &[Value], rw: &mut Rewriter) {
        let plan = self.plan;
        let mut operands = buffers.to_vec();
        for (operand, usage) in plan.usages.of_op(op) {
            let tensor = used(operand, rw);
            let mut buffer = buffers[operand.index];
            operands[operand.index] = if let Some(&receiver) = usage.receivers.first() {
                // What goes back to an unchanged argument is that, whatever views it went through.
                let mut unchanged = usage
                    .receivers
                    .iter()
                    .filter(|it| plan.decisions.unchanged.contains_key(it));
                if let Some(&same) = unchanged.find_map(|argument| self.converted.get(argument)) {
                    buffer = same;
                }
                self.sent.insert((op, operand.index), buffer);
                cast_buffer(rw, buffer, plan.decisions.buffer_type(receiver))
            } else if self.kept.contains(&tensor) {
                tensor
            } else {
                rw.value(ToTensor::new(buffer, rw.type_of(tensor)).with(ToTensor::RESTRICT, true))
            };
        }
        rw.update(op, rw.blueprint(op).with_operands(&operands));
        if rw.regions(op).is_empty() {
            self.receive(rw.results(op).to_vec(), InsertPoint::After(op), rw);
        }
    }

    /// The one buffer from outside its op that `receiver` is, whoever sends it.
    fn only_buffer(&self, receiver: Value, body: &Body) -> Option<Value> {
        let sent = |operand: Use| self.sent.get(&(operand.op, operand.index)).copied();
        if let Some(&first) = self.plan.decisions.unchanged.get(&receiver) {
            return sent(first);
        }
        let owner = match body.definition(receiver) {
            Definition::Result(op, _) => op,
            Definition::Argument(block, _) => body
                .block_owner(block)
                .filter(|_| body.previous_block(block).is_none())?,
        };
        let mut buffers = self
            .plan
            .usages
            .senders(receiver)
            .iter()
            .map(|it| Some(before_casts(sent(it.operand)?, body)));
        let first = buffers.next()??;
        require(
            buffers.all(|other| other == Some(first)) && !body.is_defined_inside(first, owner),
        )?;
        Some(first)
    }

    /// Finds buffers for the arguments of a block, or the results of an op that stays.
    fn receive(&mut self, mut values: Vec<Value>, point: InsertPoint, rw: &mut Rewriter) {
        values
            .retain(|value| rw.type_of(*value).is_tensor() && !self.converted.contains_key(value));
        if values.is_empty() {
            return;
        }
        let are_parameters =
            self.boundary.is_some() && entry(rw).map(InsertPoint::Start) == Some(point);
        rw.go_to(point);
        for value in values {
            rw.locate(rw.value_location(value));
            let ty = self.plan.decisions.buffer_type(value);
            let buffer = if let Some(buffer) = self.only_buffer(value, rw) {
                self.retyped.push((value, None));
                self.redundant.push(value);
                cast_buffer(rw, buffer, ty)
            } else if are_parameters || !self.plan.usages.senders(value).is_empty() {
                let stand_in = rw.build(UnrealizedCast::new(&[value], &[ty]));
                self.retyped.push((value, Some(stand_in)));
                rw.result(stand_in)
            } else {
                self.kept.insert(value);
                rw.value(ToBuffer::new(value, ty).with(ToBuffer::READ_ONLY, true))
            };
            self.converted.insert(value, buffer);
        }
    }

    fn finish(self, rw: &mut Rewriter) {
        for &op in self.replaced.iter().rev() {
            rw.erase(op);
        }
        for (value, stand_in) in self.retyped {
            rw.set_type(value, self.plan.decisions.buffer_type(value));
            if let Some(stand_in) = stand_in {
                rw.replace(stand_in, value);
            }
        }
        for argument in self.shared.into_iter().rev() {
            remove_shared(argument, rw);
        }

        let is_masked = |&value: &Value| {
            rw.defining_op(value)
                .is_some_and(|op| rw.kind(op).has(Trait::Predicating))
        };
        let (masked, others): (Vec<Value>, Vec<Value>) =
            self.redundant.into_iter().partition(is_masked);
        for result in masked {
            let operand = self.plan.usages.senders(result)[0].operand;
            rw.erase_operands([operand]);
            rw.retain_results(rw.defining_op(result).expect("it is a result"), |number| {
                number != operand.index
            });
        }
        rw.erase_received(&others);

        // New buffers, views and sizes that turned out not to be needed.
        let is_new = |op: Op| {
            self.plan.order.of(op) == 0
                || rw.results(op).iter().any(|&it| rw.type_of(it).is_memref())
        };
        let ops: Vec<Op> = rw
            .walk(rw.root())
            .skip(1)
            .filter(|&op| rw.regions(op).is_empty() && is_new(op))
            .collect();
        for op in ops.into_iter().rev() {
            if !rw.results(op).is_empty() && rw.is_dead(op) {
                rw.erase(op);
            }
        }
    }
}

/// Removes an argument that is a buffer from outside now. The copies in the terminator of an
/// `scf.forall` then end its body.
fn remove_shared(argument: Value, rw: &mut Rewriter) {
    let Definition::Argument(block, position) = rw.definition(argument) else {
        return;
    };
    rw.retain_arguments(block, |other| other != position);
    let Some(end) = rw
        .last_op(block)
        .and_then(|last| rw.cast::<InParallel>(last))
    else {
        return;
    };
    let updates: Vec<Op> = rw
        .blocks(end.updates)
        .flat_map(|inner| rw.ops(inner))
        .collect();
    for op in updates {
        rw.move_op(op, InsertPoint::Before(end.id));
    }
}
