//! Calls into compiled code that may fail, and the functions of the host that it calls back.
//!
//! Compiled code cannot unwind, so each call into it is made after a `_setjmp`, and a failure jumps
//! back there. The only frames of Rust that a jump leaves are those of this file, once they own nothing.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use laminir::Context;
use rayon::prelude::*;

use super::heap::Heap;
use crate::runtime::{CHUNK_COUNT, CHUNKS_PER_THREAD, PARALLEL, STOP};

/// `(function, words, count)`: calls a [`HostCall`] on a list of words.
pub(super) const CALL_HOST: &str = "laminir.call_host";

pub(super) type HostCall = Box<dyn Fn(&mut [u64]) + Send + Sync>;
pub(super) type Task = unsafe extern "C" fn(frame: *mut c_void, chunk: i64);
pub(super) type Guarded = unsafe extern "C" fn(*mut JumpBuffer, Task, *mut c_void, i64) -> c_int;

/// Larger than any system's `jmp_buf`.
#[repr(C, align(16))]
pub(super) struct JumpBuffer([u64; 128]);

unsafe extern "C" {
    fn _longjmp(buffer: *mut JumpBuffer, status: c_int) -> !;
}

pub(super) enum Failure {
    /// The code has stopped with this text.
    Stopped(Vec<u8>),
    /// A function of the host has panicked.
    Panicked(Box<dyn Any + Send>),
}

/// What a call of a function shares with the chunks of its parallel loops.
pub(super) struct Gate<'a> {
    pub guarded: Guarded,
    /// Its threads run the parallel loops.
    pub context: &'a Context,
    pub heap: &'a Heap,
}

/// One call into compiled code.
struct Call<'a> {
    gate: &'a Gate<'a>,
    is_chunk: bool,
    buffer: JumpBuffer,
    failure: Option<Failure>,
}

thread_local! {
    /// The innermost call on this thread.
    static CURRENT: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
}

impl Gate<'_> {
    /// Calls `task(frame, chunk)`, which must be defined for those. A whole function has no chunk.
    pub unsafe fn enter(
        &self,
        task: Task,
        frame: *mut c_void,
        chunk: Option<i64>,
    ) -> Result<(), Failure> {
        let mut call = Call {
            gate: self,
            is_chunk: chunk.is_some(),
            buffer: JumpBuffer([0; _]),
            failure: None,
        };
        let pointer = &raw mut call;
        let outer = CURRENT.replace(pointer.cast());
        // SAFETY: the caller vouches for the task, and `call` outlives all that it does.
        unsafe { (self.guarded)(&raw mut (*pointer).buffer, task, frame, chunk.unwrap_or(0)) };
        CURRENT.set(outer);
        call.failure.map_or(Ok(()), Err)
    }
}

/// The address of a function of this file that compiled code imports.
pub(super) fn import(name: &str) -> Option<*const c_void> {
    match name {
        STOP => Some(stop as _),
        CALL_HOST => Some(call_host as _),
        CHUNK_COUNT => Some(chunk_count as _),
        PARALLEL => Some(parallel as _),
        "malloc" => Some(malloc as _),
        "aligned_alloc" => Some(aligned_alloc as _),
        "free" => Some(free as _),
        _ => None,
    }
}

/// The call that the compiled code on this thread runs in. There is none on a thread that the code
/// has started itself, and the process then aborts.
fn current<'a>() -> *mut Call<'a> {
    let call = CURRENT.get();
    assert!(
        !call.is_null(),
        "compiled code needs its host on a thread that the host did not call it on"
    );
    call.cast()
}

/// Ends the current call. The Rust frames between here and the compiled code must own nothing.
unsafe fn fail(failure: Failure) -> ! {
    let call = current();
    // SAFETY: the call is alive, and its buffer was filled before its code ran.
    unsafe {
        (*call).failure = Some(failure);
        _longjmp(&raw mut (*call).buffer, 1)
    }
}

unsafe extern "C" fn stop(text: *const u8, length: usize) -> ! {
    // SAFETY: the code passes one of its constants.
    unsafe {
        fail(Failure::Stopped(
            slice::from_raw_parts(text, length).to_vec(),
        ))
    }
}

unsafe extern "C" fn call_host(function: &HostCall, words: *mut u64, count: usize) {
    // SAFETY: the code passes a list on its stack, which it has filled.
    let words = unsafe { slice::from_raw_parts_mut(words, count) };
    if let Err(payload) = catch_unwind(AssertUnwindSafe(|| function(words))) {
        // SAFETY: the payload is moved out, and nothing else is left.
        unsafe { fail(Failure::Panicked(payload)) }
    }
}

extern "C" fn chunk_count(worthwhile: f64) -> i64 {
    // SAFETY: the call is alive.
    let (gate, is_chunk) = unsafe { ((*current()).gate, (*current()).is_chunk) };
    if is_chunk || worthwhile.is_nan() || worthwhile < 2.0 {
        return 1;
    }
    match gate.context.run(rayon::current_num_threads) {
        1 => 1,
        threads => (worthwhile as i64).min((threads * CHUNKS_PER_THREAD) as i64),
    }
}

unsafe extern "C" fn parallel(task: Task, frame: *mut c_void, count: i64) {
    // SAFETY: the call is alive.
    let gate = unsafe { (*current()).gate };
    let frame = frame.expose_provenance();
    // SAFETY: the code passes a task that may run for all its chunks at once.
    let run =
        |chunk| unsafe { gate.enter(task, ptr::with_exposed_provenance_mut(frame), Some(chunk)) };
    let failure = gate.context.run(|| {
        (0..count)
            .into_par_iter()
            .find_map_first(|chunk| run(chunk).err())
    });
    if let Some(failure) = failure {
        // SAFETY: the failure is moved out, and nothing else is left.
        unsafe { fail(failure) }
    }
}

/// That of the current call. A thread that the code has started itself has none.
fn heap<'a>() -> Option<&'a Heap> {
    // SAFETY: the call is alive, if there is one.
    unsafe { Some(CURRENT.get().cast::<Call>().as_ref()?.gate.heap) }
}

fn noted(buffer: *mut c_void) -> *mut c_void {
    heap().inspect(|heap| heap.add(buffer));
    buffer
}

extern "C" fn malloc(bytes: usize) -> *mut c_void {
    // SAFETY: any size may be asked for.
    noted(unsafe { libc::malloc(bytes) })
}

unsafe extern "C" fn aligned_alloc(alignment: usize, bytes: usize) -> *mut c_void {
    // SAFETY: the code owes this what it owes C's.
    noted(unsafe { libc::aligned_alloc(alignment, bytes) })
}

unsafe extern "C" fn free(buffer: *mut c_void) {
    heap().inspect(|heap| _ = heap.remove(buffer));
    // SAFETY: the code owes this what it owes C's.
    unsafe { libc::free(buffer) }
}
