//! The loops of a structured op, and how they index its operands.

use laminir::Bounds;
use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::IteratorType;

/// All of a structured op but its body.
///
/// Each loop counts from 0 to the size of a dimension that it alone indexes. All such dimensions must
/// have that size, and every other subscript must stay in bounds.
#[derive(Clone, PartialEq, Debug)]
pub struct Outline {
    /// What is read: tensors, memrefs, or scalars, which have a rank of 0.
    pub inputs: Vec<Value>,
    /// The tensors that the results start as, or the memrefs that are written.
    pub inits: Vec<Value>,
    /// For each input and then each init, the map from the loops to its subscripts.
    pub maps: Vec<AffineMap>,
    /// One for each loop, the outermost first.
    pub iterators: Vec<IteratorType>,
}

/// The shape that a structured op sees in an operand. A vector counts as a scalar.
pub(crate) fn operand_shape(ty: Type) -> &'static [i64] {
    ty.shape()
        .filter(|_| ty.is_tensor() || ty.is_memref())
        .unwrap_or_default()
}

/// The type of the block argument that stands for an operand.
pub(crate) fn argument_type(ty: Type) -> Type {
    if ty.is_tensor() || ty.is_memref() {
        ty.element()
    } else {
        ty
    }
}

/// The map from `count` loops to those at `positions`.
pub(crate) fn projection(count: usize, positions: impl IntoIterator<Item = usize>) -> AffineMap {
    let results = positions
        .into_iter()
        .map(|position| AffineExpr::dim(position as u32));
    AffineMap::new(count as u32, 0, results)
}

/// The loop that each result of `map` is, if each is a different one.
pub(crate) fn projected_loops(map: &AffineMap) -> Option<Vec<usize>> {
    require(map.is_projected_permutation(false))?;
    map.results()
        .iter()
        .map(|result| Some(result.as_dim()? as usize))
        .collect()
}

/// Whether it would claim more of a dimension of this `size` to replace its subscript `old` by `new`,
/// over loops of these static sizes. A subscript that is one loop needs the dimension to be as long as
/// the loop, where any other only needs it to be long enough.
pub(crate) fn claims_more(
    old: &AffineExpr,
    new: &AffineExpr,
    size: i64,
    loop_sizes: &[i64],
) -> bool {
    let is_unproven = |position: u32| size == DYNAMIC || loop_sizes[position as usize] != size;
    old.as_dim().is_none() && new.as_dim().is_some_and(is_unproven)
}

impl Outline {
    /// One whose reductions are the loops that the last map does not use.
    pub fn new(inputs: &[Value], inits: &[Value], maps: Vec<AffineMap>) -> Self {
        let iterator = |map: &AffineMap, position| {
            if map.results().iter().any(|result| result.uses_dim(position)) {
                IteratorType::Parallel
            } else {
                IteratorType::Reduction
            }
        };
        let iterators = maps.last().map_or(Vec::new(), |last| {
            (0..last.num_dims())
                .map(|position| iterator(last, position))
                .collect()
        });
        Self {
            inputs: inputs.to_vec(),
            inits: inits.to_vec(),
            maps,
            iterators,
        }
    }

    /// One with a parallel loop for each dimension of the first init. Each operand has those
    /// dimensions, or has a rank of 0. `None` if there is no init.
    pub fn elementwise(inputs: &[Value], inits: &[Value], body: &Body) -> Option<Self> {
        let rank = operand_shape(body.type_of(*inits.first()?)).len();
        let map = |&operand: &Value| {
            let is_scalar = operand_shape(body.type_of(operand)).is_empty();
            projection(rank, 0..if is_scalar { 0 } else { rank })
        };
        Some(Self::new(
            inputs,
            inits,
            inputs.iter().chain(inits).map(map).collect(),
        ))
    }

    /// The inputs, and then the inits.
    pub fn operands(&self) -> Vec<Value> {
        [&self.inputs[..], &self.inits].concat()
    }

    /// The maps of the inits.
    pub fn init_maps(&self) -> &[AffineMap] {
        &self.maps[self.inputs.len()..]
    }

    /// The types of the arguments of its body.
    pub fn argument_types(&self, body: &Body) -> Vec<Type> {
        body.types_of(&self.operands())
            .into_iter()
            .map(argument_type)
            .collect()
    }

    /// The types of its results: those of the inits that are tensors.
    pub fn result_types(&self, body: &Body) -> Vec<Type> {
        let mut types = body.types_of(&self.inits);
        types.retain(|ty| ty.is_tensor());
        types
    }

    /// Whether no operand is a memref.
    pub fn is_on_tensors(&self, body: &Body) -> bool {
        !self
            .inputs
            .iter()
            .chain(&self.inits)
            .any(|&operand| body.type_of(operand).is_memref())
    }

    /// Whether no loop is a reduction.
    pub fn is_parallel(&self) -> bool {
        !self.iterators.contains(&IteratorType::Reduction)
    }

    /// Whether the iterations of a loop are declared parallel, and plainly write different elements.
    pub fn is_independent(&self, position: usize) -> bool {
        let subscript = AffineExpr::dim(position as u32);
        self.iterators[position] == IteratorType::Parallel
            && self
                .init_maps()
                .iter()
                .all(|map| map.results().contains(&subscript))
    }

    /// The dimensions that one loop alone indexes, each as the number of an operand and of a dimension.
    pub fn dimensions_of(&self, position: usize) -> impl Iterator<Item = (usize, usize)> {
        self.maps
            .iter()
            .enumerate()
            .flat_map(move |(operand, map)| {
                let results = map.results().iter().enumerate();
                results
                    .filter(move |(_, result)| result.as_dim() == Some(position as u32))
                    .map(move |(dimension, _)| (operand, dimension))
            })
    }

    /// The shape of each operand.
    pub fn shapes(&self, body: &Body) -> Vec<&'static [i64]> {
        body.types_of(&self.operands())
            .into_iter()
            .map(operand_shape)
            .collect()
    }

    /// The size of each loop, or [`DYNAMIC`] if no operand's type tells it.
    pub fn static_sizes(&self, body: &Body) -> Vec<i64> {
        let shapes = self.shapes(body);
        let size = |position| {
            let mut sizes = self
                .dimensions_of(position)
                .map(|(operand, at)| shapes[operand][at]);
            sizes.find(|&size| size != DYNAMIC).unwrap_or(DYNAMIC)
        };
        (0..self.iterators.len()).map(size).collect()
    }

    /// The size of the first dimension that each loop indexes, for operands of these shapes.
    pub(crate) fn first_sizes(&self, shapes: &[&[i64]]) -> Vec<i64> {
        let first =
            (0..self.iterators.len()).filter_map(|position| self.dimensions_of(position).next());
        first.map(|(operand, at)| shapes[operand][at]).collect()
    }

    /// Builds the size of each loop.
    pub fn sizes(&self, rw: &mut Rewriter) -> Vec<Mixed> {
        let operands = self.operands();
        let mut sizes = Vec::new();
        for (position, size) in self.static_sizes(rw).into_iter().enumerate() {
            sizes.push(match self.dimensions_of(position).next() {
                Some((operand, at)) if size == DYNAMIC => {
                    tensor::size_of(rw, operands[operand], at)
                }
                _ => Mixed::Static(size),
            });
        }
        sizes
    }

    /// Checks the maps against the operands and loops. An error follows the name of an op.
    pub fn check_maps(&self, body: &Body) -> Result<(), String> {
        let types = body.types_of(&self.operands());
        let loops = self.iterators.len();
        if types.iter().any(|ty| ty.is_tensor()) && types.iter().any(|ty| ty.is_memref()) {
            return Err("cannot mix tensors and memrefs".into());
        }
        if self.maps.len() != types.len() {
            return Err(format!(
                "needs {} indexing maps, but has {}",
                types.len(),
                self.maps.len()
            ));
        }
        for (number, (map, &ty)) in self.maps.iter().zip(&types).enumerate() {
            if ty.is_shaped() && ty.rank().is_none() {
                return Err(format!("needs operand {number} to have a rank"));
            }
            if map.num_symbols() != 0 || map.num_dims() as usize != loops {
                return Err(format!(
                    "needs map {number} to take {loops} dimensions and no symbols"
                ));
            }
            if map.results().len() != operand_shape(ty).len() {
                let count = map.results().len();
                return Err(format!(
                    "has {count} subscripts for operand {number}, which is {ty}"
                ));
            }
        }
        match (0..loops).find(|&position| self.dimensions_of(position).next().is_none()) {
            Some(position) => Err(format!(
                "has no dimension that gives the size of loop {position}"
            )),
            None => Ok(()),
        }
    }

    /// Checks that operands of these shapes fit loops of these sizes, as far as both are static. The
    /// subscripts that are not linear are left out.
    pub(crate) fn check_shapes(&self, shapes: &[&[i64]], sizes: &[i64]) -> Result<(), String> {
        let ranges: Vec<_> = sizes
            .iter()
            .map(|&size| Bounds::new(0, (size > 0).then(|| size - 1)))
            .collect();
        let runs = sizes.iter().all(|&size| size > 0);
        for (operand, (map, shape)) in self.maps.iter().zip(shapes).enumerate() {
            for (dimension, (subscript, &actual)) in map.results().iter().zip(*shape).enumerate() {
                let place = || format!("dimension {dimension} of operand {operand}");
                if actual == DYNAMIC {
                    continue;
                }
                if let Some(position) = subscript.as_dim() {
                    let size = sizes[position as usize];
                    if size != DYNAMIC && size != actual {
                        return Err(format!(
                            "needs {} to have the size {size}, not {actual}",
                            place()
                        ));
                    }
                } else if runs && subscript.linear_form(map.num_dims(), 0).is_some() {
                    let reached = subscript.simplify(map.num_dims(), 0).bounds(&ranges, &[]);
                    if reached.lower.is_none_or(|lower| lower < 0)
                        || reached.upper.is_none_or(|upper| upper >= actual)
                    {
                        return Err(format!(
                            "leaves the bounds of {}, whose size is {actual}",
                            place()
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// Checks what a verifier does. As in MLIR, the shapes are compared only if the first dimension
    /// of each loop is static, and a size of 0 fits any loop.
    pub(crate) fn verify(&self, body: &Body) -> Result<(), String> {
        self.check_maps(body)?;
        let shapes = self.shapes(body);
        let sizes = self.first_sizes(&shapes);
        if sizes.contains(&DYNAMIC) {
            return Ok(());
        }
        let without_zeros = |shape: &&[i64]| {
            shape
                .iter()
                .map(|&size| if size == 0 { DYNAMIC } else { size })
                .collect()
        };
        let shapes: Vec<Vec<i64>> = shapes.iter().map(without_zeros).collect();
        self.check_shapes(
            &shapes.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &sizes,
        )
    }

    /// Whether a `linalg.generic` with this outline would be valid, and no static sizes disagree.
    pub fn is_consistent(&self, body: &Body) -> bool {
        self.check_maps(body).is_ok()
            && self
                .check_shapes(&self.shapes(body), &self.static_sizes(body))
                .is_ok()
    }
}
