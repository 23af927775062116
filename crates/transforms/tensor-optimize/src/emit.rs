//! Replaces the ops of a graph by calls of kernels.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir::{Severity, Target};
use laminir_bufferization::{ToBuffer, ToTensor};
use laminir_func::{Call, Func};
use laminir_kernels::{Bindings, Nest, Plan, generate};
use laminir_memref::{Alloc, ByteView, Dealloc, ReinterpretCast};

use crate::arena::{self, Arena};
use crate::draft::{Home, Kernel, Storage};
use crate::fuse::fuse;
use crate::graph::{Graph, TensorId};

pub struct Emitter<'a> {
    target: &'a Target,
    /// The function of each kernel, with the types of its parameters. Layers often repeat.
    functions: HashMap<(Nest, Plan, Vec<Type>), Ident>,
}

fn flat_type(element: Type) -> Type {
    MemRefType::new([DYNAMIC], element).into()
}

impl<'a> Emitter<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self {
            target,
            functions: HashMap::default(),
        }
    }

    /// Builds where `rw` is, which is after the ops of `graph` and before all their other users.
    pub fn replace(&mut self, rw: &mut Rewriter, graph: Graph) {
        // Bufferization makes views of slices and reshapes, which is better than a copy.
        if graph.computations.is_empty() {
            return;
        }
        let (kernels, mut storage) = fuse(&graph, &outputs(&graph, rw), rw);
        let mut planned = Vec::new();
        for kernel in kernels {
            self.plan(kernel, &mut storage, &mut planned);
        }

        let uses: Vec<&[usize]> = planned.iter().map(|it| &it.0.storage[..]).collect();
        let arena = arena::allocate(rw, &storage, &uses, &graph.bindings);
        let mut buffers = HashMap::default();
        let mut results = Vec::new();
        for (kernel, plan) in &planned {
            rw.locate(kernel.location);
            let mut arguments = Vec::new();
            for &number in &kernel.storage {
                let make = || {
                    make_buffer(
                        rw,
                        &graph,
                        &storage[number],
                        number,
                        arena.as_ref(),
                        &mut results,
                    )
                };
                arguments.push(*buffers.entry(number).or_insert_with(make));
            }
            self.call(rw, kernel, plan, arguments, &graph);
        }
        if let Some(arena) = arena {
            rw.build(Dealloc::new(arena.buffer));
        }

        for (old, buffer) in results {
            let tensor = ToTensor::new(buffer, rw.type_of(old)).with(ToTensor::RESTRICT, true);
            let new = rw.value(tensor.with(ToTensor::WRITABLE, true));
            rw.replace_uses(old, new);
        }
        rw.erase_all(&graph.ops);
        for tensor in graph.tensors.iter().filter(|it| !graph.computes(it.value)) {
            let op = rw
                .contains_value(tensor.value)
                .then(|| rw.defining_op(tensor.value));
            if let Some(op) = op.flatten().filter(|&op| {
                rw.type_of(tensor.value).is_tensor() && rw.regions(op).is_empty() && rw.is_dead(op)
            }) {
                rw.erase(op);
            }
        }
    }

    /// Adds `kernel` to `planned`, after the kernels that pack its operands. Constants are packed now.
    fn plan(
        &self,
        mut kernel: Kernel,
        storage: &mut Vec<Storage>,
        planned: &mut Vec<(Kernel, Plan)>,
    ) {
        let mut plan = Plan::choose(&kernel.nest, self.target);
        for packing in plan.pack(&mut kernel.nest) {
            let source = kernel.storage[packing.source];
            let element = storage[source].element;
            let packed = match (&storage[source].home, packing.length().as_constant()) {
                (Home::Constant(elements), Some(length))
                    if packing.is_constant && !elements.is_splat() =>
                {
                    let ty = TensorType::new([length], element).into();
                    packing
                        .apply(elements.bytes())
                        .and_then(|bytes| DenseElements::from_le_bytes(ty, bytes))
                }
                _ => None,
            };

            let target = storage.len();
            kernel.storage.push(target);
            let is_copied_later = packed.is_none();
            storage.push(Storage {
                element,
                length: packing.length().clone(),
                home: packed.map_or(Home::Arena, Home::Constant),
            });
            if is_copied_later {
                let plan = Plan::choose(&packing.nest, self.target);
                let copy = Kernel {
                    nest: packing.nest,
                    storage: vec![source, target],
                    location: kernel.location,
                };
                planned.push((copy, plan));
            }
        }
        let kept = kernel.nest.prune();
        kernel.storage = kept.into_iter().map(|it| kernel.storage[it]).collect();
        planned.push((kernel, plan));
    }

    fn call(
        &mut self,
        rw: &mut Rewriter,
        kernel: &Kernel,
        plan: &Plan,
        mut arguments: Vec<Value>,
        graph: &Graph,
    ) {
        let parameters = kernel.nest.parameters();
        arguments.extend(
            parameters
                .iter()
                .map(|number| graph.bindings.parameters[number]),
        );
        let types = rw.types_of(&arguments);
        let key = (kernel.nest.clone(), plan.clone(), types.clone());
        let hint = format!(
            "{}_kernel{}",
            rw.symbol_name(rw.root()).unwrap_or_default(),
            self.functions.len()
        );

        let name = *self.functions.entry(key).or_insert_with(|| {
            let head = Func::private(&hint, Type::function(types, [])).with(Func::NO_INLINE, true);
            let defined = rw.define(rw.root(), head, |rw, _| {
                Func::fill(rw, |rw, arguments| {
                    let (buffers, scalars) = arguments.split_at(kernel.storage.len());
                    let bindings = Bindings {
                        buffers: buffers.to_vec(),
                        parameters: parameters
                            .iter()
                            .copied()
                            .zip(scalars.iter().copied())
                            .collect(),
                    };
                    generate(rw, &kernel.nest, plan, self.target, &bindings);
                });
            });
            defined.expect("the function is in a module")
        });
        rw.build(Call::new(name, &arguments, &[]));
        if rw.context().wants_remarks() {
            let message = format_args!("stored by @{name}, in {plan}");
            rw.emit(Diagnostic::new(Severity::Remark, kernel.location, message));
        }
    }
}

/// The tensors that ops outside the graph use.
fn outputs(graph: &Graph, body: &Body) -> HashSet<TensorId> {
    let inside: HashSet<Op> = graph.ops.iter().flat_map(|&op| body.walk(op)).collect();
    let results = graph.ops.iter().flat_map(|&op| body.results(op));
    let used = results.filter(|&&it| body.users(it).any(|user| !inside.contains(&user)));
    used.map(|value| graph.by_value[value]).collect()
}

/// A memref of one dimension. A new buffer is added to `results`, with the tensor that it replaces.
fn make_buffer(
    rw: &mut Rewriter,
    graph: &Graph,
    storage: &Storage,
    number: usize,
    arena: Option<&Arena>,
    results: &mut Vec<(Value, Value)>,
) -> Value {
    let flat = flat_type(storage.element);
    let length = graph.bindings.value(rw, &storage.length);
    let buffer_type =
        |tensor: Type| MemRefType::new(tensor.shape().unwrap_or_default(), tensor.element()).into();
    let read = |rw: &mut Rewriter, tensor: Value| {
        let buffer = ToBuffer::new(tensor, buffer_type(rw.type_of(tensor)));
        rw.value(buffer.with(ToBuffer::READ_ONLY, true))
    };
    let shaped = match &storage.home {
        Home::Arena => {
            let arena = arena.expect("there is a temporary");
            let offset = arena.offsets[number].expect("a kernel uses it");
            return rw.value(ByteView::new(arena.buffer, offset, &[length], flat));
        }
        Home::Input(tensor) => read(rw, *tensor),
        Home::Constant(elements) => {
            let constant = rw.literal(elements.clone().into());
            read(rw, constant)
        }
        Home::Output(id) => {
            let tensor = &graph.tensors[*id];
            let ty = rw.type_of(tensor.value);
            let sizes = ty.shape().unwrap_or_default().iter().zip(&tensor.shape);
            let dynamic = sizes
                .filter(|it| *it.0 == DYNAMIC)
                .map(|it| graph.bindings.value(rw, it.1));
            let allocation = Alloc::new(&dynamic.collect::<Vec<_>>(), &[], buffer_type(ty));
            let buffer = rw.value(allocation.with(Alloc::ALIGNMENT, Some(arena::ALIGNMENT as u64)));
            results.push((tensor.value, buffer));
            buffer
        }
    };
    rw.value(ReinterpretCast::new(
        shaped,
        &[],
        &[length],
        &[],
        &[0],
        &[DYNAMIC],
        &[1],
        flat,
    ))
}
