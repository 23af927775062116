//! Fusing one producer into its consumer.
//!
//! The consumer's loops stay. If the producer writes its result through the permutation `R`, and the
//! consumer reads it through `C`, then the producer's iteration for a consumer's is `inverse(R) ∘ C`.

use laminir::prelude::*;

use super::on_tensors;
use crate::edit::{retained, subscripts};
use crate::outline::claims_more;
use crate::{Generic, LoopIndex, Outline, Structure};

patterns! {
    pub PATTERNS;
    /// An input is computed where it is read.
    fuse_input;
}

fn fuse_input(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let consumer = on_tensors(op.id, rw)?;
    let fusion = consumer
        .inputs
        .iter()
        .find_map(|&input| Fusion::plan(&consumer, rw.defining_op(input)?, rw))?;
    fusion.apply(&consumer, rw)
}

/// The most operands, and ops in its body, that a fused op gets. Each fusion rebuilds the consumer, so
/// without a limit a long chain would take quadratic time.
const MAX_OPERANDS: usize = 32;
const MAX_OPS: usize = 256;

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

        let ops = body.ops(producer.block).chain(body.ops(consumer.block));
        require(ops.take(MAX_OPS + 1).count() <= MAX_OPS)?;
        require(producer.maps.len() + consumer.maps.len() <= MAX_OPERANDS)?;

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

        let sizes = consumer.static_sizes(body);
        let subscripts = producer.maps.iter().flat_map(AffineMap::results);
        require(
            !subscripts
                .zip(producer.shapes(body).concat())
                .any(|(old, size)| {
                    claims_more(old, &old.replace(loops.results(), &[]), size, &sizes)
                }),
        )?;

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
