//! The function that calls an entry with data, times it, and sends its results to the host.
//!
//! ```mlir
//! %buffer = memref.alloc()
//! scf.for %i = 0 to REPETITIONS {
//!   call @laminir.receive(%buffer, ADDRESS, BYTES)
//!   call @laminir.start_clock()
//!   %result = call @main(%buffer)
//!   call @laminir.stop_clock()
//!   scf.if IS_LAST { call @laminir.send(...) }
//!   memref.dealloc %result
//! }
//! ```
//!
//! Numbers and vectors pass through buffers too, so that the code is not specialized for them. A result
//! is sent as its rank, its sizes and its elements.

use laminir::backend::Invocation;
use laminir::interpreter::{find_function, fits_parameter};
use laminir::prelude::*;
use laminir_arith::{CmpI, IntPredicate, MulI};
use laminir_func::{Call, Func};
use laminir_llvm as llvm;
use laminir_memref::{
    Alloc, Cast, Dealloc, Dim, ExtractAlignedPointer, Load, MemCopy, MemorySpaceCast, Rank, Store,
};
use laminir_scf::{For, If};
use laminir_to_llvm::backend::top_block;
use laminir_to_llvm::{Build, type_converter};
use laminir_vector::{TransferRead, TransferWrite};

/// `() -> ()`: the harness.
pub(super) const CALL: &str = "laminir.call";
/// `(to, from, bytes)`: copies memory.
pub(crate) const RECEIVE: &str = "laminir.receive";
/// `(from, bytes)`: hands memory to the host.
pub(crate) const SEND: &str = "laminir.send";
/// `(word)`: hands a number to the host.
pub(crate) const SEND_WORD: &str = "laminir.send_word";
pub(crate) const START_CLOCK: &str = "laminir.start_clock";
pub(crate) const STOP_CLOCK: &str = "laminir.stop_clock";

pub(crate) struct Harness {
    entry: Ident,
    /// The type of each, and its elements as they lie in memory. The code holds their addresses.
    arguments: Vec<(Type, Vec<u8>)>,
    /// As the source has them.
    result_types: Vec<Type>,
    wants_results: bool,
    repetitions: u32,
}

impl Harness {
    /// `None` if the entry can simply be called.
    pub fn new(module: &Body, call: Invocation) -> Result<Option<Self>> {
        let (function, signature) = find_function(module, call.entry)?;
        let given: Vec<DenseElements> = call
            .arguments
            .iter()
            .filter_map(|it| it.as_dense())
            .collect();
        let fits = |(tensor, &ty): (&DenseElements, &Type)| fits_parameter(tensor.ty(), ty);
        if given.len() != signature.inputs.len() || !given.iter().zip(&signature.inputs).all(fits) {
            let given: Vec<_> = call.arguments.iter().filter_map(|it| it.ty()).collect();
            let message = format_args!(
                "@{} takes {:?}, but is run with {given:?}",
                call.entry, signature.inputs
            );
            return Err(Diagnostic::error(module.location(function), message));
        }
        if given.is_empty() && !call.wants_results && call.repetitions.is_none() {
            return Ok(None);
        }
        let is_unranked_memref = |ty: &Type| ty.is_memref() && ty.rank().is_none();
        if call.wants_results && signature.results.iter().any(is_unranked_memref) {
            return Err(module.error_at(
                function,
                "returns a memref with no rank, which a native run cannot read",
            ));
        }

        Ok(Some(Self {
            entry: Ident::new(call.entry),
            arguments: given.iter().map(|it| (it.ty(), in_memory(it))).collect(),
            result_types: signature.results.clone(),
            wants_results: call.wants_results,
            repetitions: call.repetitions.unwrap_or(1),
        }))
    }

    /// Runs the lowerings of the dialects, and adds [`CALL`].
    pub(super) fn lower_and_add(&self, module: &mut Body) -> Result {
        Lowering::apply_all(module)?;

        let (function, signature) = find_function(module, self.entry.as_str())?;
        let is_llvm = module.is::<llvm::Func>(function);
        if !is_llvm && !module.is::<Func>(function) {
            return Err(module.error_at(
                function,
                "cannot be run natively with data: it must be lowered to func.func first",
            ));
        }
        let location = module.location(function);
        let end = InsertPoint::End(top_block(module));
        let mut rw = Rewriter::new(module, None);
        rw.go_to(end);
        rw.locate(location);
        for (name, count) in [
            (RECEIVE, 3),
            (SEND, 2),
            (SEND_WORD, 1),
            (START_CLOCK, 0),
            (STOP_CLOCK, 0),
        ] {
            rw.build(Func::private(
                name,
                Type::function(vec![Type::INDEX; count], []),
            ));
        }
        let head = Func::private(CALL, Type::function([], []));
        Func::build(&mut rw, head, |rw, _| self.build(signature, is_llvm, rw));
        drop(rw);
        Lowering::apply_all(module)
    }

    fn build(&self, signature: &FunctionType, is_llvm: bool, rw: &mut Rewriter) {
        let buffers: Vec<Value> = self
            .arguments
            .iter()
            .map(|&(ty, _)| allocate(ty, &[], rw))
            .collect();
        let last = rw.index(i64::from(self.repetitions) - 1);
        For::build(
            rw,
            0..i64::from(self.repetitions),
            (),
            |rw, repetition, ()| {
                for (&buffer, (_, bytes)) in buffers.iter().zip(&self.arguments) {
                    let to = rw.value(ExtractAlignedPointer::new(buffer));
                    let from = rw.index(bytes.as_ptr().expose_provenance() as i64);
                    let length = rw.index(bytes.len() as i64);
                    call_host(RECEIVE, &[to, from, length], rw);
                }

                call_host(START_CLOCK, &[], rw);
                let typed = buffers.iter().zip(&signature.inputs);
                let arguments: Vec<Value> = typed
                    .map(|(&buffer, &ty)| as_argument(buffer, ty, rw))
                    .collect();
                let results = if is_llvm {
                    Vec::from_iter(rw.call(
                        self.entry,
                        &arguments,
                        signature.results.first().copied(),
                    ))
                } else {
                    let call = rw.build(Call::new(self.entry, &arguments, &signature.results));
                    rw.results(call).to_vec()
                };
                call_host(STOP_CLOCK, &[], rw);
                if !self.wants_results {
                    return;
                }

                let is_last = rw.value(CmpI::new(IntPredicate::Eq, repetition, last));
                If::build_then(rw, is_last, |rw| {
                    results.iter().for_each(|&result| send(result, rw))
                });
                for (&result, ty) in results.iter().zip(&self.result_types) {
                    if ty.is_tensor() {
                        rw.build(Dealloc::new(result));
                    }
                }
            },
        );
    }

    /// The results in what the code has `sent`. There are none if it has called `exit`.
    pub fn results(&self, mut sent: &[u8]) -> Vec<OwnedAttribute> {
        let types = self.result_types.iter().filter(|_| self.wants_results);
        types
            .map_while(|ty| take_tensor(&mut sent, ty.element()))
            .collect()
    }
}

fn call_host(name: &str, arguments: &[Value], rw: &mut Rewriter) {
    rw.build(Call::new(Ident::new(name), arguments, &[]));
}

/// A buffer with the shape and the elements of `ty`, which may be a number.
fn allocate(ty: Type, dynamic_sizes: &[Value], rw: &mut Rewriter) -> Value {
    let buffer = MemRefType::new(ty.shape().unwrap_or_default(), ty.element());
    rw.value(Alloc::new(dynamic_sizes, &[], buffer.into()))
}

/// The map, the indices and the promises of a transfer of all of a buffer of this rank.
fn whole_transfer(rank: usize, rw: &mut Rewriter) -> (AffineMap, Vec<Value>, Vec<bool>) {
    (
        AffineMap::identity(rank as u32),
        vec![rw.index(0); rank],
        vec![true; rank],
    )
}

/// What `buffer` holds, as a `ty`.
fn as_argument(mut buffer: Value, ty: Type, rw: &mut Rewriter) -> Value {
    if let Some(vector) = ty.as_vector() {
        let (map, indices, in_bounds) = whole_transfer(vector.shape.len(), rw);
        let padding = rw.zero(vector.element).expect("the lanes are numbers");
        return rw.value(TransferRead::new(
            buffer, &indices, &map, padding, None, in_bounds, ty,
        ));
    }
    if !ty.is_memref() {
        return rw.value(Load::new(buffer, &[]));
    }
    if let Some(space) = ty.memory_space() {
        let mut moved = rw
            .type_of(buffer)
            .as_memref()
            .expect("it has a rank")
            .clone();
        moved.space = Some(space);
        buffer = rw.value(MemorySpaceCast::new(buffer, moved.into()));
    }
    rw.folded(Cast::new(buffer, ty))
}

/// A buffer with no gaps that holds `value`.
fn as_buffer(value: Value, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(value);
    if ty.is_memref() && ty.as_memref().is_none_or(|memref| memref.layout.is_none()) {
        return value;
    }
    let mut dynamic_sizes = Vec::new();
    for (dimension, &size) in ty.shape().unwrap_or_default().iter().enumerate() {
        if size == DYNAMIC {
            let dimension = rw.index(dimension as i64);
            dynamic_sizes.push(rw.value(Dim::new(value, dimension)));
        }
    }

    let buffer = allocate(ty, &dynamic_sizes, rw);
    if ty.is_memref() {
        rw.build(MemCopy::new(value, buffer));
    } else if let Some(rank) = ty.rank() {
        let (map, indices, in_bounds) = whole_transfer(rank, rw);
        rw.build(TransferWrite::new(
            value, buffer, &indices, &map, None, in_bounds, None,
        ));
    } else {
        rw.build(Store::new(value, buffer, &[]));
    }
    buffer
}

fn send(result: Value, rw: &mut Rewriter) {
    let buffer = as_buffer(result, rw);
    let rank = rw.value(Rank::new(buffer));
    call_host(SEND_WORD, &[rank], rw);

    let ty = rw.type_of(buffer);
    let mut bytes = rw.index(Packing::of(ty.element()).element_bytes() as i64);
    if ty.rank() != Some(0) {
        let first = rw.index(0);
        bytes = For::build(rw, first..rank, bytes, |rw, dimension, bytes| {
            let size = rw.value(Dim::new(buffer, dimension));
            call_host(SEND_WORD, &[size], rw);
            rw.value(MulI::new(bytes, size))
        });
    }
    let address = rw.value(ExtractAlignedPointer::new(buffer));
    call_host(SEND, &[address, bytes], rw);
}

/// The bytes that one number of an element takes.
struct Packing {
    in_constant: usize,
    in_memory: usize,
    /// Two for a complex element.
    numbers: usize,
}

impl Packing {
    fn of(element: Type) -> Self {
        let (number, numbers) = match *element.kind() {
            TypeKind::Complex(part) => (part, 2),
            _ => (element, 1),
        };
        let layout = llvm::Layout::of(type_converter().convert(number));
        Self {
            in_constant: number.width().unwrap_or(0).div_ceil(8).max(1) as usize,
            in_memory: layout.map_or(1, |layout| layout.size as usize),
            numbers,
        }
    }

    fn element_bytes(&self) -> usize {
        self.in_memory * self.numbers
    }
}

/// Numbers of `from` bytes each, padded or cut to `to` bytes.
fn repacked(bytes: &[u8], from: usize, to: usize) -> Vec<u8> {
    if from == to {
        return bytes.to_vec();
    }
    let resized = |number: &'_ [u8]| {
        number
            .iter()
            .copied()
            .chain([0].into_iter().cycle())
            .take(to)
            .collect::<Vec<_>>()
    };
    bytes.chunks(from).flat_map(resized).collect()
}

fn in_memory(tensor: &DenseElements) -> Vec<u8> {
    let packing = Packing::of(tensor.ty().element());
    let stored = repacked(tensor.bytes(), packing.in_constant, packing.in_memory);
    if tensor.is_splat() {
        stored.repeat(tensor.len())
    } else {
        stored
    }
}

fn take_word(sent: &mut &[u8]) -> Option<i64> {
    Some(i64::from_ne_bytes(sent.split_off(..8)?.try_into().ok()?))
}

fn take_tensor(sent: &mut &[u8], element: Type) -> Option<OwnedAttribute> {
    let rank = take_word(sent)?;
    let shape: Vec<i64> = (0..rank)
        .map(|_| take_word(sent).filter(|&size| size >= 0))
        .collect::<Option<_>>()?;
    let ty = Type::from(TensorType::new(shape, element));
    let packing = Packing::of(element);
    let length = (ty.element_count()? as usize).checked_mul(packing.element_bytes())?;
    let bytes = repacked(
        sent.split_off(..length)?,
        packing.in_memory,
        packing.in_constant,
    );
    DenseElements::from_le_bytes(ty, bytes).map(OwnedAttribute::from)
}
