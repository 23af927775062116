//! Which dynamic sizes of a function's arguments must agree, for a host to check before it calls.
//!
//! An op whose operands disagree has undefined behaviour. So each op that runs in every call says that
//! some sizes are equal, and the classes of equal sizes are gathered by union and find.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_memref as memref;
use laminir_tensor as tensor;

use crate::Structure;

/// Sizes that are equal in every call that has no undefined behaviour.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct EqualSizes {
    /// Each as the position of an argument, and one of its dynamic dimensions.
    pub dimensions: Vec<(usize, usize)>,
    /// What they all are, if the code fixes that.
    pub size: Option<i64>,
}

/// What the ops directly in the entry block of `function` demand. There may be more that they do not show.
pub fn equal_argument_sizes(function: &Body) -> Vec<EqualSizes> {
    let code = function.regions(function.root()).first();
    let Some(entry) = code.and_then(|&region| function.entry(region)) else {
        return Vec::new();
    };
    let mut classes = Classes {
        body: function,
        parents: HashMap::new(),
    };
    function.ops(entry).for_each(|op| classes.learn(op));

    let mut found: Vec<EqualSizes> = Vec::new();
    let mut positions = HashMap::new();
    for (position, &argument) in function.arguments(entry).iter().enumerate() {
        for (dimension, size) in classes.sizes(argument).into_iter().enumerate() {
            if matches!(size, Size::Fixed(_)) {
                continue;
            }
            let leader = classes.leader(size);
            let class = *positions.entry(leader).or_insert(found.len());
            if class == found.len() {
                found.push(EqualSizes {
                    dimensions: Vec::new(),
                    size: leader.fixed(),
                });
            }
            found[class].dimensions.push((position, dimension));
        }
    }
    found.retain(|class| class.dimensions.len() > 1 || class.size.is_some());
    found
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Size {
    Fixed(i64),
    /// That of one dimension of a tensor or memref.
    Of(Value, usize),
    /// What an `index` holds.
    Held(Value),
}

impl Size {
    fn fixed(self) -> Option<i64> {
        match self {
            Self::Fixed(size) => Some(size),
            _ => None,
        }
    }
}

struct Classes<'a> {
    body: &'a Body,
    /// A leader has no entry. A fixed size leads its class.
    parents: HashMap<Size, Size>,
}

impl Classes<'_> {
    fn sizes(&self, value: Value) -> Vec<Size> {
        let shape = self.body.type_of(value).shape().unwrap_or_default();
        let size = |(dimension, &size)| match size {
            DYNAMIC => Size::Of(value, dimension),
            fixed => Size::Fixed(fixed),
        };
        shape.iter().enumerate().map(size).collect()
    }

    fn leader(&mut self, mut size: Size) -> Size {
        while let Some(&parent) = self.parents.get(&size) {
            let grandparent = *self.parents.get(&parent).unwrap_or(&parent);
            self.parents.insert(size, grandparent);
            size = grandparent;
        }
        size
    }

    fn join(&mut self, first: Size, second: Size) {
        let first = self.leader(first);
        let second = self.leader(second);
        match (first, second) {
            (Size::Fixed(_), Size::Fixed(_)) => {}
            _ if first == second => {}
            (leader @ Size::Fixed(_), other) | (other, leader) => {
                _ = self.parents.insert(other, leader)
            }
        }
    }

    fn join_shapes(&mut self, first: Value, second: Value) {
        for (first, second) in self.sizes(first).into_iter().zip(self.sizes(second)) {
            self.join(first, second);
        }
    }

    fn learn(&mut self, op: Op) {
        let body = self.body;
        let kind = body.kind(op);
        let keeps_shape = kind.has(Trait::Elementwise)
            || body.is::<tensor::Cast>(op)
            || body.is::<memref::Cast>(op)
            || body.is::<memref::MemCopy>(op);
        if let Some(structure) = Structure::of(op, body) {
            self.learn_loops(&structure);
        } else if keeps_shape {
            let values = body.operands(op).iter().chain(body.results(op)).copied();
            let ranked: Vec<Value> = values
                .filter(|&it| body.type_of(it).rank().is_some())
                .collect();
            ranked
                .windows(2)
                .for_each(|pair| self.join_shapes(pair[0], pair[1]));
        } else if body.is::<tensor::Empty>(op) || body.is::<memref::Alloc>(op) {
            let sizes = self.sizes(body.result(op)).into_iter();
            let dynamic = sizes.filter(|size| size.fixed().is_none());
            dynamic
                .zip(body.operands(op))
                .for_each(|(size, &held)| self.join(size, Size::Held(held)));
        } else if body.is::<tensor::Dim>(op) || body.is::<memref::Dim>(op) {
            self.learn_query(op);
        }
    }

    /// The dimensions that one loop subscripts alone have its size. A result has the shape of its init.
    fn learn_loops(&mut self, op: &Structure) {
        let mut of_loops = HashMap::new();
        for (operand, map) in op.operands().into_iter().zip(&op.maps) {
            for (size, subscript) in self.sizes(operand).into_iter().zip(map.results()) {
                if let Some(position) = subscript.as_dim() {
                    let first = *of_loops.entry(position).or_insert(size);
                    self.join(first, size);
                }
            }
        }

        let body = self.body;
        let tensors = op
            .inits
            .iter()
            .filter(|&&init| body.type_of(init).is_tensor());
        for (&init, &result) in tensors.zip(body.results(op.op)) {
            self.join_shapes(init, result);
        }
    }

    fn learn_query(&mut self, op: Op) -> Option<()> {
        let &[source, dimension] = self.body.operands(op) else {
            return None;
        };
        let dimension = usize::try_from(self.body.constant_int(dimension)?).ok()?;
        self.join(
            *self.sizes(source).get(dimension)?,
            Size::Held(self.body.result(op)),
        );
        Some(())
    }
}
