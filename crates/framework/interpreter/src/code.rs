//! Decoded regions, and the loop that runs them.

use std::sync::Arc;

use laminir_core::{Location, OpKind};

use crate::{Datum, Fault, Machine, Slot};

type Action = dyn Fn(&mut Machine) -> Result<(), Fault>;

/// What an op does each time that it runs.
pub struct Step(Box<Action>);

impl Step {
    /// A step that runs `action`.
    pub fn new(action: impl Fn(&mut Machine) -> Result<(), Fault> + 'static) -> Self {
        Self(Box::new(action))
    }

    /// A step that fills `slot` with what `compute` gives.
    pub fn set<T: Into<Datum>>(
        slot: Slot,
        compute: impl Fn(&mut Machine) -> Result<T, Fault> + 'static,
    ) -> Self {
        Self::new(move |m| compute(m).map(|datum| m.set(slot, datum)))
    }

    /// A step that does nothing.
    pub fn nothing() -> Self {
        Self::new(|_| Ok(()))
    }

    /// A step that fails with this message.
    pub fn fail(message: impl ToString) -> Self {
        let message = message.to_string();
        Self::new(move |_| Err(Fault::new(&message)))
    }

    /// A step that fails although the program may be right, since the op cannot be interpreted.
    pub fn unsupported(message: impl ToString) -> Self {
        let message = message.to_string();
        Self::new(move |_| Err(Fault::undecided(&message)))
    }
}

/// A decoded region, for [`Machine::run`]. Like the region, it may be empty.
pub struct Code {
    pub(crate) blocks: Vec<BlockCode>,
    pub(crate) frees_stack: bool,
}

pub(crate) struct BlockCode {
    pub arguments: Vec<Slot>,
    pub steps: Vec<(Step, (OpKind, Location))>,
    /// The last op, or the region's own if there is none.
    pub end: (OpKind, Location),
    /// For each successor, its number and what is passed to it.
    pub edges: Vec<(usize, Vec<Slot>)>,
    /// The operands of a terminator that has no successors.
    pub yielded: Vec<Slot>,
}

/// What a function that is only declared does.
pub type External = dyn Fn(&mut Machine, &[Datum]) -> Result<Vec<Datum>, Fault> + Send + Sync;

pub(crate) struct Function {
    pub name: &'static str,
    pub location: Location,
    pub implementation: Implementation,
}

pub(crate) enum Implementation {
    /// With the size of its frame.
    Code(Code, usize),
    External(Arc<External>),
}

impl Code {
    /// The arguments of the entry block, to be filled before it runs.
    pub fn arguments(&self) -> &[Slot] {
        self.blocks.first().map_or(&[], |entry| &entry.arguments)
    }

    /// Leaves the stack buffers that it makes for its op to [free](Machine::free_stack).
    pub fn keep_stack(&mut self) {
        self.frees_stack = false;
    }
}

impl Machine<'_> {
    /// Runs a region until a terminator leaves it, and returns the operands of that terminator.
    #[inline]
    pub fn run<'c>(&mut self, code: &'c Code) -> Result<&'c [Slot], Fault> {
        let (Some(mut block), stack_mark) = (code.blocks.first(), self.stack_buffers.len()) else {
            return Ok(&[]);
        };
        loop {
            // Each block counts at least once, so that an empty loop is bounded too.
            self.steps_left = match self.steps_left.checked_sub(block.steps.len() as u64 + 1) {
                Some(left) => left,
                None => {
                    self.steps_left = 0;
                    return Err(Fault::undecided(format_args!(
                        "is not reached within the limit of {} steps",
                        self.max_steps
                    ))
                    .at(block.end));
                }
            };
            if self.interrupt.is_raised() {
                return Err(
                    Fault::undecided("is not reached, since the run was interrupted").at(block.end),
                );
            }
            for (step, op) in &block.steps {
                step.0(self).map_err(|fault| fault.at(*op))?;
            }
            let Some((target, passed)) = block.edges.get(std::mem::take(&mut self.successor))
            else {
                break;
            };
            block = &code.blocks[*target];
            self.copy(passed, &block.arguments);
        }
        if code.frees_stack && self.stack_buffers.len() > stack_mark {
            self.free_stack(stack_mark, block.end.1);
        }
        Ok(&block.yielded)
    }
}
