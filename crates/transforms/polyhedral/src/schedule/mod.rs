//! The order in which the statements of a model run.

mod band;
mod check;
mod cost;
mod graph;
mod placement;
mod rectangle;
mod search;
mod sizes;
mod stencil;
mod text;
mod tiling;

pub(crate) use check::{is_legal, mark_parallel};
pub(crate) use cost::is_panel;
use laminir_presburger::Linear;
pub(crate) use placement::Placement;
pub(crate) use rectangle::{Home, Input, Rectangle};
pub(crate) use search::search;

use crate::model::Description;

/// Each statement is placed in a space of dimensions, and a tree of loops runs through that.
pub(crate) struct Schedule {
    /// For each statement, each dimension as a function of its parameters and counters.
    pub rows: Vec<Vec<Linear>>,
    pub root: Node,
    /// What is expected to make it faster than the source.
    pub gains: Vec<String>,
    /// The sizes from which on it is.
    pub thresholds: Vec<Threshold>,
}

/// That a parameter is at least `least`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Threshold {
    pub parameter: usize,
    pub least: i64,
}

#[derive(Clone)]
pub(crate) enum Node {
    Statement(usize),
    Sequence(Vec<Node>),
    Loop(Loop),
    Kernel(Kernel),
    Rectangle(Box<Rectangle>),
    Wavefront(Wavefront),
}

/// The tiles of two dimensions in which no dependence goes back, in the order of the sum of their
/// numbers. Those with one sum run in parallel.
#[derive(Clone)]
pub(crate) struct Wavefront {
    /// Each as a dimension and a size.
    pub tiles: [(usize, i64); 2],
    pub body: Box<Node>,
}

#[derive(Clone)]
pub(crate) struct Loop {
    pub dimension: usize,
    /// How many values of the dimension one iteration covers.
    pub tile: i64,
    pub is_parallel: bool,
    pub body: Box<Node>,
}

/// Up to three dimensions in which no dependence goes back, run in blocks that fit the registers.
/// Within a block the loop `along` is left, and the other two are unrolled.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub shape: KernelShape,
    /// All the statements, in the order that they have at one point.
    pub order: Vec<usize>,
    /// The sets of statements that can have a whole block to themselves.
    pub main_groups: Vec<Vec<usize>>,
    /// How many values of `along` a tile around it has, if operands are to be packed.
    pub packed: Option<i64>,
}

#[derive(Clone, Copy)]
pub(crate) struct KernelShape {
    pub along: usize,
    /// A dimension, and how many copies it gives.
    pub jam: Option<(usize, i64)>,
    /// A dimension, and how many vectors it gives.
    pub vector: Option<(usize, i64)>,
    pub lanes: i64,
}

impl KernelShape {
    /// In the order of the loops over a block that is not whole.
    pub fn dimensions(&self) -> Vec<usize> {
        [self.along]
            .into_iter()
            .chain(
                self.jam
                    .into_iter()
                    .chain(self.vector)
                    .map(|unrolled| unrolled.0),
            )
            .collect()
    }
}

impl Node {
    pub fn around(dimension: usize, tile: i64, body: Node) -> Self {
        Self::Loop(Loop {
            dimension,
            tile,
            is_parallel: false,
            body: Box::new(body),
        })
    }

    pub fn parallel(dimension: usize, body: Node) -> Self {
        Self::Loop(Loop {
            dimension,
            tile: 1,
            is_parallel: true,
            body: Box::new(body),
        })
    }

    pub fn sequence(mut children: Vec<Node>) -> Self {
        if children.len() == 1 {
            children.remove(0)
        } else {
            Self::Sequence(children)
        }
    }

    pub fn statements(&self) -> Vec<usize> {
        match self {
            Self::Statement(statement) => vec![*statement],
            Self::Sequence(children) => children.iter().flat_map(Self::statements).collect(),
            Self::Loop(looping) => looping.body.statements(),
            Self::Wavefront(wavefront) => wavefront.body.statements(),
            Self::Rectangle(rectangle) => rectangle.statements.clone(),
            Self::Kernel(kernel) => kernel.order.clone(),
        }
    }

    /// The statements of all kernels.
    pub fn in_kernels(&self) -> Vec<usize> {
        match self {
            Self::Statement(_) => Vec::new(),
            Self::Sequence(children) => children.iter().flat_map(Self::in_kernels).collect(),
            Self::Loop(looping) => looping.body.in_kernels(),
            Self::Wavefront(wavefront) => wavefront.body.in_kernels(),
            Self::Rectangle(rectangle) => rectangle.statements.clone(),
            Self::Kernel(kernel) => kernel.order.clone(),
        }
    }
}

impl Kernel {
    /// The plain loops over one block.
    pub fn plain(&self) -> Node {
        let body = Node::sequence(
            self.order
                .iter()
                .map(|&member| Node::Statement(member))
                .collect(),
        );
        self.shape
            .dimensions()
            .into_iter()
            .rfold(body, |body, dimension| Node::around(dimension, 1, body))
    }
}

impl Schedule {
    /// The order of the source.
    pub fn original(model: &Description) -> Self {
        let all: Vec<usize> = (0..model.statements.len()).collect();
        let rows = all.iter().map(|&member| identity(model, member)).collect();
        Self {
            rows,
            root: source_order(model, &all, 0),
            gains: Vec::new(),
            thresholds: Vec::new(),
        }
    }
}

fn identity(model: &Description, statement: usize) -> Vec<Linear> {
    (0..model.statements[statement].loops.len())
        .map(|level| Linear::variable(model.parameters.len() + level))
        .collect()
}

fn source_order(model: &Description, statements: &[usize], level: usize) -> Node {
    let loop_of = |statement: &usize| model.statements[*statement].loops.get(level);
    let child = |group: &[usize]| match loop_of(&group[0]) {
        None => Node::Statement(group[0]),
        Some(op) => {
            let body = Box::new(source_order(model, group, level + 1));
            Node::Loop(Loop {
                dimension: level,
                tile: 1,
                is_parallel: model.parallel.contains(op),
                body,
            })
        }
    };
    Node::sequence(
        statements
            .chunk_by(|a, b| loop_of(a).is_some() && loop_of(a) == loop_of(b))
            .map(child)
            .collect(),
    )
}
