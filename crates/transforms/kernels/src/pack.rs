//! Copies of operands, in the order in which the blocks read them.
//!
//! ```text
//! B[k][n]   ==>   P[n / width][k][n % width]
//! ```

use crate::nest::{Access, Buffer, Loop, Nest, Node, NodeId, Panels};
use crate::{Plan, Polynomial, Variable};

/// A copy that must be made before a nest runs.
pub struct Packing {
    /// The buffer of that nest that is copied.
    pub source: usize,
    /// What makes the copy. It reads its first buffer, and writes its second.
    pub nest: Nest,
    /// Whether [`apply`](Self::apply) can make it ahead of time.
    pub is_constant: bool,
}

impl Nest {
    /// Whether the elements that the load `node` reads do not depend on any parameter.
    pub(crate) fn is_known_ahead(&self, node: NodeId) -> bool {
        let Node::Load(access) = &self.nodes[node].0 else {
            return false;
        };
        let is_fixed = |variable| match variable {
            Variable::Loop(position) => self.loops[position].size.as_constant().is_some(),
            Variable::Parameter(_) => false,
        };
        self.buffers[access.buffer].is_constant && access.subscripts[0].variables().all(is_fixed)
    }
}

impl Plan {
    /// Makes `nest` read new buffers where that pays, and returns how to fill each. They are its
    /// last buffers, in that order.
    pub fn pack(&mut self, nest: &mut Nest) -> Vec<Packing> {
        let width = self.width();
        let along = self.shape.column_loop.unwrap_or_default();
        let packed = std::mem::take(&mut self.packed).into_iter();
        packed.map(|node| pack(nest, node, along, width)).collect()
    }
}

fn pack(nest: &mut Nest, node: NodeId, along: usize, width: i64) -> Packing {
    let is_constant = nest.is_known_ahead(node);
    let loops = nest.dependences()[node];
    let (Node::Load(source), ty) = nest.nodes[node].clone() else {
        unreachable!("only loads are packed");
    };

    // From the inside out: the lanes, the reduction loops, the panels, and the other loops.
    let mut subscript = Polynomial::default();
    let mut length = Polynomial::from(width);
    let mut lay_out = |is_reduction: bool, length: &mut Polynomial| {
        for position in nest.loops_where(is_reduction).into_iter().rev() {
            if position != along && loops >> position & 1 == 1 {
                subscript = &subscript + &(&*length * &Polynomial::counter(position));
                *length = &*length * &nest.loops[position].size;
            }
        }
    };
    lay_out(true, &mut length);
    let stride = length.clone();
    let columns = &nest.loops[along].size;
    length = match columns.as_constant() {
        Some(columns) => &length * &((columns + width - 1) / width).into(),
        // There is no quotient, so there is room for a whole panel more.
        None => {
            let depth = length
                .divided(&width.into())
                .expect("it is a product with the width");
            &depth * &(columns + &width.into())
        }
    };
    lay_out(false, &mut length);

    let buffer = Buffer {
        element: ty,
        length: Some(length),
        is_constant: false,
    };
    let in_copy = |buffer| Access {
        panels: Some(Panels {
            along,
            width,
            stride: stride.clone(),
        }),
        ..Access::new(buffer, vec![subscript.clone()])
    };
    let copied_loop = |(position, it): (usize, &Loop)| Loop {
        size: if loops >> position & 1 == 1 {
            it.size.clone()
        } else {
            1.into()
        },
        is_reduction: false,
    };
    let copy = Nest {
        loops: nest.loops.iter().enumerate().map(copied_loop).collect(),
        buffers: vec![nest.buffers[source.buffer].clone(), buffer.clone()],
        nodes: vec![(Node::Load(Access::new(0, source.subscripts)), ty)],
        accumulators: Vec::new(),
        stores: vec![(in_copy(1), 0)],
    };

    let target = nest.buffers.len();
    nest.buffers.push(buffer);
    nest.nodes[node].0 = Node::Load(in_copy(target));
    Packing {
        source: source.buffer,
        nest: copy,
        is_constant,
    }
}

impl Packing {
    /// The number of elements of the copy.
    pub fn length(&self) -> &Polynomial {
        self.nest.buffers[1]
            .length
            .as_ref()
            .expect("a copy has a length")
    }

    /// The bytes of a [constant](Self::is_constant) copy, given those of its source. `None` if the
    /// nest reads outside that.
    pub fn apply(&self, source: &[u8]) -> Option<Vec<u8>> {
        let (Node::Load(from), ty) = &self.nest.nodes[0] else {
            return None;
        };
        let to = &self.nest.stores[0].0;
        let panels = to.panels.as_ref()?;
        let size = ty.element_bytes()? as usize;
        let step = |access: &Access, position| access.subscripts[0].step(position).as_constant();
        let trips = |position: usize| self.nest.loops[position].size.as_constant();

        // Where each row of columns starts, in the source and in the copy.
        let mut starts = vec![(from.subscripts[0].at(|_| 0.into()).as_constant()?, 0)];
        for position in (0..self.nest.loops.len()).filter(|&it| it != panels.along) {
            let count = trips(position)?;
            let steps = (step(from, position)?, step(to, position)?);
            let iterations = |(from, to): (i64, i64)| {
                (0..count).map(move |it| (from + it * steps.0, to + it * steps.1))
            };
            starts = starts.into_iter().flat_map(iterations).collect();
        }

        let mut copy = vec![0; self.length().as_constant()? as usize * size];
        let columns = trips(panels.along)?;
        let column_step = step(from, panels.along)?;
        let panel_step = panels.stride.as_constant()?;
        // Consecutive elements are copied together.
        let run = if column_step == 1 { panels.width } else { 1 };
        for (from, to) in starts {
            for column in (0..columns).step_by(run as usize) {
                let from = usize::try_from(from + column * column_step).ok()?;
                let to = (to + column / panels.width * panel_step + column % panels.width) as usize;
                let bytes = run.min(columns - column) as usize * size;
                copy[to * size..][..bytes]
                    .copy_from_slice(source.get(from * size..)?.get(..bytes)?);
            }
        }
        Some(copy)
    }
}
