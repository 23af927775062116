//! Decides which tensors are stored, and makes a loop nest for each of those.
//!
//! Tensors are visited from the last to the first, so all that the nests want of one is known by
//! then. It is either stored by a nest of its own, or computed in each place that wants it. Both ask
//! for elements of earlier tensors in turn. A product that is computed in the nest of its reader
//! thus gets that as its epilogue, and a transpose or a broadcast becomes mere subscripts.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_kernels::{Loop, Polynomial};

use crate::draft::{Draft, Home, Kernel, Place, Storage, Wanted};
use crate::graph::{Graph, Source, TensorId};
use crate::{constants, payload, subscripts};

/// Past this many nodes, a nest takes no more operations in.
const MAX_NODES: usize = 400;
/// A tensor with more readers is stored, unless it only moves elements.
const MAX_REPEATS: f64 = 2.0;
const MAX_REPEATED_OPS: usize = 2;

/// The kernels that compute the tensors `outputs`, in the order in which they run, and their storage.
pub fn fuse(
    graph: &Graph,
    outputs: &HashSet<TensorId>,
    body: &Body,
) -> (Vec<Kernel>, Vec<Storage>) {
    let mut fusion = Fusion {
        graph,
        body,
        drafts: Vec::new(),
        storage: Vec::new(),
        placed: HashSet::default(),
        wanted: vec![Vec::new(); graph.tensors.len()],
    };
    for tensor in (0..graph.tensors.len()).rev() {
        fusion.visit(tensor, outputs);
    }
    let kernels = fusion
        .drafts
        .into_iter()
        .rev()
        .map(|draft| draft.finish(&fusion.storage));
    (kernels.collect(), fusion.storage)
}

struct Fusion<'a> {
    graph: &'a Graph,
    body: &'a Body,
    drafts: Vec<Draft>,
    storage: Vec<Storage>,
    /// The tensors that have storage.
    placed: HashSet<TensorId>,
    /// For each tensor, the drafts that want an element of it.
    wanted: Vec<Vec<(usize, Wanted)>>,
}

impl Fusion<'_> {
    fn visit(&mut self, id: TensorId, outputs: &HashSet<TensorId>) {
        let tensor = &self.graph.tensors[id];
        let is_output = outputs.contains(&id) && !self.placed.contains(&id);
        if self.wanted[id].is_empty() && !is_output {
            return;
        }
        match &tensor.source {
            Source::Outside => _ = self.place(id, Home::Input(tensor.value)),
            Source::Constant(elements) => _ = self.place(id, Home::Constant(elements.clone())),
            _ if !is_output
                && let Some(elements) = constants::evaluate(self.graph, id, self.body) =>
            {
                self.place(id, Home::Constant(elements));
            }
            _ if !is_output && self.is_best_inlined(id) => self.inline(id),
            _ => self.store(id, outputs),
        }
    }

    /// Gives a tensor its storage, and makes all that want it read from there.
    fn place(&mut self, id: TensorId, mut home: Home) -> usize {
        let tensor = &self.graph.tensors[id];
        // Booleans of our own are bytes, of which vectors can be loaded.
        let mut element = tensor.element;
        if element == Type::I1 && matches!(home, Home::Arena | Home::Constant(_)) {
            element = Type::I8;
        }
        if let Home::Constant(elements) = &mut home {
            *elements = elements.reshaped(TensorType::new([elements.len() as i64], element).into());
        }

        self.placed.insert(id);
        let storage = self.storage.len();
        self.storage.push(Storage {
            element,
            length: tensor.count(),
            home,
        });
        for (draft, wanted) in std::mem::take(&mut self.wanted[id]) {
            self.drafts[draft].load(&wanted, storage, element);
        }
        storage
    }

    fn store(&mut self, id: TensorId, outputs: &HashSet<TensorId>) {
        let graph = self.graph;
        let home = |id| {
            if outputs.contains(&id) {
                Home::Output(id)
            } else {
                Home::Arena
            }
        };
        match &graph.tensors[id].source {
            Source::Assembled(parts) => {
                let storage = self.place(id, home(id));
                for part in parts {
                    let (draft, counters) = self.start(part.tensor, id);
                    let moved: Vec<Polynomial> = counters
                        .iter()
                        .zip(&part.offsets)
                        .map(|(it, offset)| it + offset)
                        .collect();
                    let position = subscripts::flatten(&moved, &graph.tensors[id].shape);
                    self.copy(draft, part.tensor, counters, storage, position);
                }
            }
            Source::Computed {
                computation,
                result,
            } if !graph.computations[*computation].reductions.is_empty() => {
                // This is the last of the results that is needed, and they are computed together.
                let computation = &graph.computations[*computation];
                let (draft, counters) = self.start(id, id);
                let (totals, loops) = payload::reduce(
                    graph,
                    computation,
                    *result,
                    &counters,
                    &mut self.drafts[draft],
                    self.body,
                );
                for (number, total) in totals.into_iter().enumerate() {
                    let id = computation.first_result + number;
                    if !self.wanted[id].is_empty() || outputs.contains(&id) {
                        let storage = self.place(id, home(id));
                        let of_init =
                            &computation.operands[computation.structure.inputs.len() + number].1;
                        let at: Vec<Polynomial> = of_init
                            .iter()
                            .map(|it| it.at(|position| loops[position].clone()))
                            .collect();
                        let position = subscripts::flatten(&at, &graph.tensors[id].shape);
                        self.drafts[draft].store(
                            total,
                            storage,
                            self.storage[storage].element,
                            position,
                        );
                    }
                }
                self.collect(draft);
            }
            Source::Reshaped(_) => {
                // Its source has loops that need no division.
                let mut base = id;
                while let Source::Reshaped(source) = graph.tensors[base].source {
                    base = source;
                }
                let storage = self.place(id, home(id));
                let (draft, counters) = self.start(base, id);
                let position = subscripts::flatten(&counters, &graph.tensors[base].shape);
                self.copy(draft, base, counters, storage, position);
            }
            _ => {
                let storage = self.place(id, home(id));
                let (draft, counters) = self.start(id, id);
                let position = subscripts::flatten(&counters, &graph.tensors[id].shape);
                let value = self.compute(id, draft, &counters);
                self.drafts[draft].store(value, storage, self.storage[storage].element, position);
            }
        }
    }

    /// A new draft with a loop for each dimension of `shaped`, and their counters.
    fn start(&mut self, shaped: TensorId, stored: TensorId) -> (usize, Vec<Polynomial>) {
        let mut draft = Draft::new(self.body.value_location(self.graph.tensors[stored].value));
        let sizes = self.graph.tensors[shaped].shape.iter();
        let counters = sizes.map(|size| draft.add_loop(size, false)).collect();
        self.drafts.push(draft);
        (self.drafts.len() - 1, counters)
    }

    fn copy(
        &mut self,
        draft: usize,
        source: TensorId,
        subscripts: Vec<Polynomial>,
        storage: usize,
        position: Polynomial,
    ) {
        let value = self.drafts[draft].element(self.graph, source, Place::At(subscripts));
        self.drafts[draft].store(value, storage, self.storage[storage].element, position);
        self.collect(draft);
    }

    /// Notes what a draft has newly asked for.
    fn collect(&mut self, draft: usize) {
        for wanted in self.drafts[draft].take_wanted() {
            self.wanted[wanted.tensor].push((draft, wanted));
        }
    }

    fn inline(&mut self, id: TensorId) {
        for (draft, wanted) in std::mem::take(&mut self.wanted[id]) {
            let value = match self.graph.tensors[id].source {
                Source::Reshaped(source) => {
                    let place = Place::Flat(wanted.position.clone(), wanted.offset);
                    let value = self.drafts[draft].element(self.graph, source, place);
                    self.collect(draft);
                    value
                }
                _ => {
                    let subscripts = self.subscripts(draft, &wanted).expect("that was checked");
                    self.compute(id, draft, &subscripts)
                }
            };
            self.drafts[draft].resolve(&wanted, value);
        }
    }

    /// Adds the nodes for one element of a slice or of the result of a structured op.
    fn compute(&mut self, id: TensorId, draft: usize, at: &[Polynomial]) -> usize {
        let graph = self.graph;
        let into = &mut self.drafts[draft];
        let value = match &graph.tensors[id].source {
            Source::Slice(source, subscripts) => {
                let moved = subscripts
                    .iter()
                    .map(|it| it.at(|dimension| at[dimension].clone()));
                into.element(graph, *source, Place::At(moved.collect()))
            }
            Source::Computed {
                computation,
                result,
            } => {
                let computation = &graph.computations[*computation];
                if computation.reductions.is_empty() {
                    payload::map(graph, computation, *result, at, into, self.body)
                } else {
                    payload::reduce(graph, computation, *result, at, into, self.body).0[*result]
                }
            }
            _ => unreachable!("the others are never computed by element"),
        };
        self.collect(draft);
        value
    }

    fn subscripts(&self, draft: usize, wanted: &Wanted) -> Option<Vec<Polynomial>> {
        require(wanted.offset.is_none())?;
        let shape = &self.graph.tensors[wanted.tensor].shape;
        let loops: &[Loop] = self.drafts[draft].loops();
        wanted
            .subscripts
            .clone()
            .or_else(|| subscripts::unflatten(&wanted.position, shape, loops))
    }

    fn is_best_inlined(&self, id: TensorId) -> bool {
        let tensor = &self.graph.tensors[id];
        let wanted = &self.wanted[id];
        let has_subscripts = || {
            wanted
                .iter()
                .all(|(draft, it)| self.subscripts(*draft, it).is_some())
        };
        let computation = match tensor.source {
            Source::Reshaped(_) => return true,
            Source::Slice(..) => return has_subscripts(),
            Source::Computed { computation, .. } => &self.graph.computations[computation],
            _ => return false,
        };

        let ops = computation.structure.payload(self.body);
        let evaluations: f64 = wanted
            .iter()
            .map(|(draft, it)| self.drafts[*draft].evaluations(it))
            .sum();
        let repeats = evaluations / tensor.count().estimate().max(1.0);
        let has_room = wanted
            .iter()
            .all(|(draft, _)| self.drafts[*draft].size() < MAX_NODES);
        let is_worthwhile = if !computation.reductions.is_empty() {
            let is_alone = self.body.results(computation.structure.op).len() == 1;
            matches!(wanted[..], [(draft, _)] if !self.drafts[draft].has_reduction())
                && is_alone
                && repeats <= 1.0
                && has_room
        } else if ops.is_empty() {
            true
        } else {
            let is_quick = |&op: &Op| !self.body.kind(op).has(Trait::Expensive);
            let is_cheap = ops.len() <= MAX_REPEATED_OPS && ops.iter().all(is_quick);
            has_room
                && (repeats <= 1.0
                    || repeats <= MAX_REPEATS && is_cheap && self.reads_one_stored_tensor(id))
        };
        is_worthwhile && has_subscripts()
    }

    /// Whether reading its operands again moves no more data than reading it would.
    fn reads_one_stored_tensor(&self, id: TensorId) -> bool {
        let tensors = &self.graph.tensors;
        let Source::Computed { computation, .. } = tensors[id].source else {
            return false;
        };
        let computation = &self.graph.computations[computation];
        let inputs = &computation.operands[..computation.structure.inputs.len()];
        let mut large = inputs
            .iter()
            .map(|it| it.0)
            .filter(|&it| !self.is_broadcast(it, id));
        match (large.next(), large.next()) {
            (Some(only), None) => {
                tensors[only].readers > 1 || matches!(tensors[only].source, Source::Outside)
            }
            (first, _) => first.is_none(),
        }
    }

    /// Whether `operand` has fewer elements of its own than `reader`.
    fn is_broadcast(&self, operand: TensorId, reader: TensorId) -> bool {
        let tensors = &self.graph.tensors;
        let is_smaller =
            |it: TensorId| tensors[it].count().estimate() < tensors[reader].count().estimate();
        match tensors[operand].source {
            Source::Splat(_) => true,
            Source::Computed { computation, .. } if !is_smaller(operand) => {
                let computation = &self.graph.computations[computation];
                let inputs = &computation.operands[..computation.structure.inputs.len()];
                computation.structure.payload(self.body).is_empty()
                    && inputs.iter().all(|it| is_smaller(it.0))
            }
            _ => is_smaller(operand),
        }
    }
}
