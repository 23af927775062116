//! The tensors of a run of ops, each as a function of earlier ones.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_kernels::{Bindings, Node, Polynomial, Variable};
use laminir_linalg::Structure;

/// A position in [`Graph::tensors`].
pub type TensorId = usize;

#[derive(Default)]
pub struct Graph {
    /// Each after those that it is made of.
    pub tensors: Vec<Tensor>,
    pub by_value: HashMap<Value, TensorId>,
    pub computations: Vec<Computation>,
    /// The ops that it stands for, in order.
    pub ops: Vec<Op>,
    /// The scalars from outside that it uses.
    pub bindings: Bindings,
    numbers: HashMap<Value, usize>,
    /// Indices that are known as polynomials in those.
    pub indices: HashMap<Value, Polynomial>,
}

pub struct Tensor {
    pub value: Value,
    pub shape: Vec<Polynomial>,
    pub element: Type,
    pub source: Source,
    /// If it follows from constants alone, what that takes.
    pub evaluation: Option<Evaluation>,
    /// How often other tensors are made of it.
    pub readers: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Evaluation {
    /// How many elements are computed.
    pub work: i64,
    /// The elements of the largest constant that it follows from.
    pub largest_constant: i64,
}

#[derive(Clone)]
pub enum Source {
    /// An op that is not part of the graph.
    Outside,
    Constant(DenseElements),
    /// The same scalar everywhere.
    Splat(Node),
    /// A result of one of [`Graph::computations`].
    Computed {
        computation: usize,
        result: usize,
    },
    /// Elements of another tensor. Its subscripts have a counter for each dimension of this one.
    Slice(TensorId, Vec<Polynomial>),
    /// The elements of another tensor, in the same order.
    Reshaped(TensorId),
    /// Boxes that together cover it.
    Assembled(Vec<Part>),
}

/// A tensor that is placed in another.
#[derive(Clone)]
pub struct Part {
    pub tensor: TensorId,
    pub offsets: Vec<Polynomial>,
}

/// A structured op.
pub struct Computation {
    pub structure: Structure,
    pub sizes: Vec<Polynomial>,
    /// The loops that no result has.
    pub reductions: Vec<usize>,
    /// Each operand, and its subscripts in the counters of the loops.
    pub operands: Vec<(TensorId, Vec<Polynomial>)>,
    /// The first of its results, which follow each other.
    pub first_result: TensorId,
}

impl Tensor {
    pub fn count(&self) -> Polynomial {
        Polynomial::product(&self.shape)
    }
}

impl Graph {
    /// Whether `value` is the result of one of its ops.
    pub fn computes(&self, value: Value) -> bool {
        self.by_value.get(&value).is_some_and(|&id| {
            !matches!(
                self.tensors[id].source,
                Source::Outside | Source::Constant(_) | Source::Splat(_)
            )
        })
    }

    fn parameter(&mut self, value: Value) -> usize {
        let next = self.numbers.len();
        let number = *self.numbers.entry(value).or_insert(next);
        self.bindings.parameters.insert(number, value);
        number
    }

    /// The node for a scalar that is defined outside the graph's ops.
    pub fn scalar(&mut self, value: Value, body: &Body) -> Node {
        match body
            .constant(value)
            .filter(|it| it.as_int().is_some() || it.as_float().is_some())
        {
            Some(constant) => Node::Constant(constant),
            None => Node::Parameter(self.parameter(value)),
        }
    }

    pub fn index(&mut self, index: Mixed, body: &Body) -> Polynomial {
        match index.folded(body) {
            Mixed::Static(number) => number.into(),
            Mixed::Dynamic(value) => match self.indices.get(&value) {
                Some(known) => known.clone(),
                None => Variable::Parameter(self.parameter(value)).into(),
            },
        }
    }

    /// Adds a tensor, which is made of `operands`.
    pub fn add(
        &mut self,
        value: Value,
        shape: Vec<Polynomial>,
        element: Type,
        source: Source,
        operands: &[TensorId],
    ) -> TensorId {
        let count = Polynomial::product(&shape).as_constant();
        let mut evaluation = match &source {
            Source::Outside | Source::Splat(Node::Parameter(_)) => None,
            Source::Constant(_) => count.map(|largest_constant| Evaluation {
                work: 0,
                largest_constant,
            }),
            Source::Computed { computation, .. } => {
                let points = Polynomial::product(&self.computations[*computation].sizes);
                points.as_constant().map(Evaluation::of_work)
            }
            Source::Slice(_, subscripts) if subscripts.iter().any(has_parameters) => None,
            _ => count.map(Evaluation::of_work),
        };
        for &operand in operands {
            self.tensors[operand].readers += 1;
            let of_operand = self.tensors[operand].evaluation;
            evaluation = evaluation.zip(of_operand).map(|(own, other)| Evaluation {
                work: own.work.saturating_add(other.work),
                largest_constant: own.largest_constant.max(other.largest_constant),
            });
        }
        self.tensors.push(Tensor {
            value,
            shape,
            element,
            source,
            evaluation,
            readers: 0,
        });
        self.tensors.len() - 1
    }
}

impl Evaluation {
    fn of_work(work: i64) -> Self {
        Self {
            work,
            largest_constant: 0,
        }
    }
}

fn has_parameters(polynomial: &Polynomial) -> bool {
    polynomial
        .variables()
        .any(|it| matches!(it, Variable::Parameter(_)))
}
