//! `--linalg-fuse-elementwise-ops`: a `linalg.generic` computes the elements that it reads of an
//! elementwise one, so that the tensor between them is never stored.
//!
//! ```mlir
//! %e = linalg.generic ins(%x) outs(%empty) { math.exp }
//! %s = linalg.generic ins(%e) outs(%zero) { arith.addf }      // a reduction
//! ```
//! becomes
//! ```mlir
//! %s = linalg.generic ins(%x) outs(%zero) { math.exp, arith.addf }
//! ```
//!
//! The consumer's loops stay. If the producer writes its result through the permutation `R`, and the
//! consumer reads it through `C`, then the producer's iteration for a consumer's is `inverse(R) ∘ C`.

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::edit::{filled_with, retained, subscripts};
use crate::{CANONICALIZE, Generic, LoopIndex, Outline, Structure};

/// Fuses elementwise `linalg.generic` ops into their consumers.
pub struct FuseElementwiseOps(Greedy);

impl Default for FuseElementwiseOps {
    fn default() -> Self {
        let mut driver = Greedy::new(Patterns::from(&FUSE).with(&CANONICALIZE));
        driver.top_down = false;
        Self(driver)
    }
}

impl Pass for FuseElementwiseOps {
    const NAME: &str = "linalg-fuse-elementwise-ops";
    const SUMMARY: &str = "Fuse elementwise linalg.generic ops on tensors into their consumers";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.0)
    }
}

patterns! {
    /// The patterns of `--linalg-fuse-elementwise-ops`, without the canonicalizations.
    pub FUSE;
    /// Inputs that are unused, repeated or the same everywhere go.
    remove_needless_inputs;
    /// A result that nothing uses goes, with its init.
    remove_unused_results;
    /// An init that is overwritten need not be computed.
    forget_overwritten_inits;
    /// An input is computed where it is read.
    fuse_input;
}

fn on_tensors(op: Op, body: &Body) -> Option<Structure> {
    require(body.is::<Generic>(op))?;
    Structure::of(op, body).filter(|op| op.is_on_tensors(body))
}

/// Where the elements of an input can be had without it.
#[derive(Clone, Copy)]
enum Substitute {
    /// They are not used.
    Nothing,
    /// From the input at this earlier position.
    Input(usize),
    Everywhere(Fold),
}

fn remove_needless_inputs(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let op = on_tensors(op.id, rw)?;
    let mut rest = op.outline.clone();
    let mut substitutes = vec![None; op.inputs.len()];
    for position in (0..op.inputs.len()).rev() {
        let Some(substitute) = substitute_for(&op, position, rw) else {
            continue;
        };
        // An input may be all that gives the size of a loop.
        let mut fewer = rest.clone();
        fewer.inputs.remove(position);
        fewer.maps.remove(position);
        if fewer.is_consistent(rw) {
            rest = fewer;
            substitutes[position] = Some(substitute);
        }
    }
    let removed: Vec<usize> = (0..substitutes.len())
        .filter(|&it| substitutes[it].is_some())
        .collect();

    let types = op.argument_types(rw);
    op.remove_inputs(rw, &removed, |rw, position, earlier| {
        match substitutes[position] {
            Some(Substitute::Input(other)) => earlier[other],
            Some(Substitute::Everywhere(fold)) => rw
                .materialize(fold, types[position])
                .expect("it is a number"),
            Some(Substitute::Nothing) | None => op.inputs[position],
        }
    })
}

fn substitute_for(op: &Structure, position: usize, body: &Body) -> Option<Substitute> {
    let input = op.inputs[position];
    if !op.reads(position, body) {
        return Some(Substitute::Nothing);
    }
    if !body.type_of(input).is_tensor() {
        return Some(Substitute::Everywhere(input.into()));
    }
    let splat = body
        .constant(input)
        .and_then(Attribute::as_dense)
        .filter(|dense| dense.is_splat());
    let number = splat
        .and_then(|splat| splat.element(0))
        .filter(|element| element.ty().is_some());
    let is_number = |element: &Attribute| {
        body.context()
            .constant_op(*element, body.type_of(input).element(), None)
            .is_some()
    };
    if let Some(fold) = number
        .filter(is_number)
        .map(Fold::from)
        .or(filled_with(input, body).map(Fold::from))
    {
        return Some(Substitute::Everywhere(fold));
    }
    let is_same = |&other: &usize| {
        op.inputs[other] == input && op.maps[other] == op.maps[position] && op.reads(other, body)
    };
    (0..position).find(is_same).map(Substitute::Input)
}

fn remove_unused_results(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let results = op.results.clone();
    require(results.len() > 1)?;
    let op = on_tensors(op.id, rw)?;
    let inputs = op.inputs.len();
    let is_needed = |init: usize| !rw.is_unused(results[init]) || op.reads(inputs + init, rw);
    let is_kept: Vec<bool> = (0..results.len()).map(is_needed).collect();
    require(is_kept.contains(&false) && is_kept.contains(&true))?;

    let is_operand_kept = [vec![true; inputs], is_kept.clone()].concat();
    let outline = Outline {
        inits: retained(&op.inits, &is_kept),
        maps: retained(&op.maps, &is_operand_kept),
        ..op.outline.clone()
    };
    require(outline.is_consistent(rw))?;

    op.retain_yielded(rw, &is_kept);
    let new = op.move_to_generic(rw, &outline, |_, kept| {
        let mut next = kept.iter().copied();
        let argument =
            |&is_kept: &bool| if is_kept { next.next() } else { None }.unwrap_or(kept[0]);
        is_operand_kept.iter().map(argument).collect()
    });
    for (old, new) in retained(&results, &is_kept)
        .into_iter()
        .zip(rw.results(new).to_vec())
    {
        rw.replace_uses(old, new);
    }
    rw.erase(op.op)
}

fn forget_overwritten_inits(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let op = on_tensors(op.id, rw)?;
    let (number, &init) = op.inits.iter().enumerate().find(|&(number, &init)| {
        let is_computed = rw
            .defining_op(init)
            .is_some_and(|it| Structure::of(it, rw).is_some());
        is_computed && op.overwrites(number, rw)
    })?;

    // Its sizes are those of the init that it was computed from.
    let origin = std::iter::successors(Some(init), |&it| tensor::tied_init(it, rw))
        .take(MAX_CHAIN)
        .last()?;
    let ty = rw.type_of(init);
    let empty = if rw.producer::<tensor::Empty>(origin).is_some() {
        origin
    } else {
        let sizes = tensor::sizes_of(rw, origin);
        let sizes = tensor::dynamic_sizes(rw, &sizes, ty.shape()?);
        rw.value(tensor::Empty::new(&sizes, ty))
    };
    rw.set_operand(op.op, op.inputs.len() + number, empty)
}

/// How far the inits of inits are followed.
const MAX_CHAIN: usize = 16;

fn fuse_input(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let consumer = on_tensors(op.id, rw)?;
    let fusion = consumer
        .inputs
        .iter()
        .find_map(|&input| Fusion::plan(&consumer, rw.defining_op(input)?, rw))?;
    fusion.apply(&consumer, rw)
}

struct Fusion {
    producer: Structure,
    /// From the loops of the consumer to those of the producer.
    loops: AffineMap,
    /// For each input of the consumer, the number of the producer's result that it is.
    results: Vec<Option<usize>>,
    /// The positions of the producer's operands that the fused op takes, as its first inputs.
    taken: Vec<usize>,
    outline: Outline,
}

impl Fusion {
    fn plan(consumer: &Structure, producer: Op, body: &Body) -> Option<Self> {
        let producer = on_tensors(producer, body)?;
        require(
            producer.is_parallel() && producer.init_maps().iter().all(AffineMap::is_permutation),
        )?;
        require(
            body.block_of(producer.op) == body.block_of(consumer.op)
                && producer.has_pure_body(body),
        )?;

        // Nothing is to be computed in two places, so the consumer must be all that reads the results.
        let produced = body.results(producer.op);
        let is_read = |it: Use| it.op == consumer.op && it.index < consumer.inputs.len();
        require(
            produced
                .iter()
                .all(|&result| body.uses(result).all(is_read)),
        )?;
        let number = |input: &Value| produced.iter().position(|result| result == input);
        let results: Vec<Option<usize>> = consumer.inputs.iter().map(number).collect();

        let mut iterations = results
            .iter()
            .zip(&consumer.maps)
            .filter_map(|(&result, map)| {
                Some(
                    producer.init_maps()[result?]
                        .inverse_permutation()?
                        .compose(map),
                )
            });
        let loops = iterations.next()?;
        require(iterations.all(|other| other == loops))?;
        require(!is_repeated(&loops, consumer, body) || !is_costly(&producer, body))?;

        let operands = producer.operands();
        let is_kept: Vec<bool> = results
            .iter()
            .map(Option::is_none)
            .chain(consumer.inits.iter().map(|_| true))
            .collect();
        let outline_with = |taken: &[usize]| {
            let inputs = taken
                .iter()
                .map(|&it| operands[it])
                .chain(retained(&consumer.inputs, &is_kept));
            let maps = taken
                .iter()
                .map(|&it| producer.maps[it].compose(&loops))
                .chain(retained(&consumer.maps, &is_kept));
            Outline {
                inputs: inputs.collect(),
                maps: maps.collect(),
                ..consumer.outline.clone()
            }
        };

        // The operands that are not read are taken only if they alone give the size of a loop.
        let all: Vec<usize> = (0..operands.len()).collect();
        let read = all
            .iter()
            .copied()
            .filter(|&it| producer.reads(it, body))
            .collect();
        let (outline, taken) = [read, all]
            .into_iter()
            .map(|it| (outline_with(&it), it))
            .find(|(it, _)| it.is_consistent(body))?;
        Some(Self {
            producer,
            loops,
            results,
            taken,
            outline,
        })
    }

    fn apply(self, consumer: &Structure, rw: &mut Rewriter) -> Option<()> {
        let Self {
            producer, loops, ..
        } = &self;
        let fused = consumer.move_to_generic(rw, &self.outline, |rw, arguments| {
            let (taken, kept) = arguments.split_at(self.taken.len());
            let mut elements = producer.operands();
            for (&position, &argument) in self.taken.iter().zip(taken) {
                elements[position] = argument;
            }
            let counters = if producer.indices(rw).is_empty() {
                Vec::new()
            } else {
                build_counters(loops, rw)
            };
            let produced = producer.copy_body(rw, &elements, &counters);

            let mut kept = kept.iter().copied();
            let inputs = self
                .results
                .iter()
                .filter_map(|result| result.map(|it| produced[it]).or_else(|| kept.next()));
            let inputs: Vec<Value> = inputs.collect();
            inputs.into_iter().chain(kept).collect()
        });
        rw.replace(consumer.op, fused)?;
        rw.erase(producer.op)
    }
}

/// Builds the counters of the producer's loops, in the body of the fused op.
fn build_counters(loops: &AffineMap, rw: &mut Rewriter) -> Vec<Value> {
    let index = |position| Mixed::from(rw.value(LoopIndex::new(i64::from(position))));
    let outer: Vec<Mixed> = (0..loops.num_dims()).map(index).collect();
    subscripts(rw, loops, &outer)
}

/// Whether the consumer may read an element of the producer more than once.
fn is_repeated(loops: &AffineMap, consumer: &Structure, body: &Body) -> bool {
    let mut sizes = (0..).zip(consumer.static_sizes(body));
    sizes.any(|(position, size)| size != 1 && !loops.results().contains(&AffineExpr::dim(position)))
}

/// Whether an element takes much longer to compute than to load.
fn is_costly(producer: &Structure, body: &Body) -> bool {
    body.ops(producer.block).any(|op| {
        let kind = body.kind(op);
        kind.has(Trait::Expensive) || kind.has(Trait::LibraryCall) || !body.regions(op).is_empty()
    })
}
