//! What a compiled program needs beyond the runtime of the lowering: a start, threads, and a way to
//! stop. It is written in MLIR, and each `$NAME` there is a fact about this system's C library.

use std::mem::offset_of;

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::backend::{self, Failures, Lowerer, top_block};

/// `() -> ()`: the program, which the runtime calls.
pub(crate) const ENTRY: &str = "laminir.entry";
/// `() -> i32`: runs the program, and returns its status.
pub(crate) const START: &str = "laminir.start";
/// `(text, length)`: ends the program with an error.
pub(crate) const STOP: &str = "laminir.stop";
/// `(f64) -> i64`: how many chunks to cut a loop into, if it has the work for so many.
pub(crate) const CHUNK_COUNT: &str = "laminir.chunk_count";
/// `(task, frame, count)`: calls `task(frame, chunk)` for each chunk below `count`.
pub(crate) const PARALLEL: &str = "laminir.parallel";
/// `(buffer, task, frame, chunk) -> i32`: calls `task(frame, chunk)` after a `_setjmp(buffer)`.
pub(crate) const GUARDED: &str = "laminir.guarded";
const STOP_POOL: &str = "laminir.stop_pool";

/// More chunks than threads even out iterations of unequal cost.
pub(crate) const CHUNKS_PER_THREAD: usize = 8;

/// Starts the text of each error that has no place in the module.
const CRASH_PREFIX: &str = "error: the program crashed: ";

/// Whose threads run parallel loops.
#[derive(Clone, Copy)]
pub(crate) enum Pool {
    /// The code starts its own. Without a number it asks the environment when it runs.
    Own { threads: Option<usize> },
    /// The host defines [`CHUNK_COUNT`] and [`PARALLEL`].
    Host,
}

pub(crate) fn text(pool: Pool) -> String {
    let Pool::Own { threads } = pool else {
        return include_str!("hosted.mlir").to_owned();
    };
    let cores = if cfg!(target_os = "linux") {
        include_str!("cores_linux.mlir")
    } else {
        include_str!("cores.mlir")
    };
    let text = [
        include_str!("stacks.mlir"),
        include_str!("start.mlir"),
        include_str!("pool.mlir"),
        cores,
    ]
    .concat();
    let text = text.replace(
        "$STDOUT",
        if cfg!(target_os = "linux") {
            "stdout"
        } else {
            "__stdoutp"
        },
    );
    let own = [
        ("$FIXED_THREADS", threads.unwrap_or(0) as i64),
        ("$CHUNKS_PER_THREAD", CHUNKS_PER_THREAD as i64),
    ];
    system_facts()
        .chain(own)
        .fold(text, |text, (name, number)| {
            text.replace(name, &number.to_string())
        })
}

fn system_facts() -> impl Iterator<Item = (&'static str, i64)> {
    let sizes = [
        ("$MUTEX_BYTES", size_of::<libc::pthread_mutex_t>()),
        ("$CONDITION_BYTES", size_of::<libc::pthread_cond_t>()),
        (
            "$THREAD_ATTRIBUTES_BYTES",
            size_of::<libc::pthread_attr_t>(),
        ),
        ("$ACTION_BYTES", size_of::<libc::sigaction>()),
        (
            "$ACTION_HANDLER_AT",
            offset_of!(libc::sigaction, sa_sigaction),
        ),
        ("$ACTION_FLAGS_AT", offset_of!(libc::sigaction, sa_flags)),
        ("$STACK_BYTES", size_of::<libc::stack_t>()),
        ("$STACK_START_AT", offset_of!(libc::stack_t, ss_sp)),
        ("$STACK_SIZE_AT", offset_of!(libc::stack_t, ss_size)),
        ("$STACK_FLAGS_AT", offset_of!(libc::stack_t, ss_flags)),
        // It is in a union of `siginfo_t`, which `libc` hides.
        (
            "$FAULT_ADDRESS_AT",
            if cfg!(target_os = "linux") { 16 } else { 24 },
        ),
    ];
    let numbers = [
        ("$SIGSEGV", libc::SIGSEGV),
        ("$SIGBUS", libc::SIGBUS),
        ("$SIGFPE", libc::SIGFPE),
        ("$SIGABRT", libc::SIGABRT),
        ("$SIGILL", libc::SIGILL),
        ("$SIGTRAP", libc::SIGTRAP),
        ("$HANDLER_FLAGS", libc::SA_SIGINFO | libc::SA_ONSTACK),
        ("$SS_DISABLE", libc::SS_DISABLE),
        ("$RLIMIT_DATA", libc::RLIMIT_DATA as _),
        ("$RLIMIT_AS", libc::RLIMIT_AS as _),
        ("$SC_NPROCESSORS_ONLN", libc::_SC_NPROCESSORS_ONLN),
    ];
    let sizes = sizes.into_iter().map(|(name, size)| (name, size as i64));
    sizes.chain(numbers.map(|(name, number)| (name, number.into())))
}

/// Leaves [`STOP`] to the host, also where the module was lowered before and has its own.
pub(crate) fn import_stop(module: &mut Body) {
    if let Some(own) = module.symbol_in(module.root(), STOP) {
        module.erase_op(own);
    }
    let passthrough = ["cold", "noreturn"].map(Attribute::string);
    let declaration = backend::function(
        STOP,
        &[llvm::ptr(), Type::I64],
        None,
        llvm::Linkage::External,
    )
    .with_attributes(&[("passthrough".into(), Attribute::array(passthrough))]);
    let declaration = module.adopt(Body::new(module.context(), declaration));
    module.move_op(declaration, InsertPoint::End(top_block(module)));
}

/// The error that code means when it stops with `text`. One with no place of its own is at `location`.
pub(crate) fn error_for(text: &[u8], failures: &Failures, location: Location) -> Diagnostic {
    failures.find(text).unwrap_or_else(|| {
        let text = String::from_utf8_lossy(text);
        match text.trim_end().strip_prefix(CRASH_PREFIX) {
            Some(cause) => {
                Diagnostic::error(location, format_args!("the native code crashed: {cause}")).note(
                    Location::UNKNOWN,
                    "the interpreter can find the op at fault: run without --native",
                )
            }
            None => Diagnostic::error(
                location,
                format_args!("the native code failed: {}", text.trim_end()),
            ),
        }
    })
}

/// The threads of the pool run the library's code, so they must end before `dlclose` takes that away.
pub(crate) fn stop_pool_when_unloaded(module: &mut Body, lowerer: &Lowerer, text: &str) -> Result {
    if module.symbol_in(module.root(), PARALLEL).is_none() {
        return Ok(());
    }
    lowerer.link(module, None, text, &[STOP_POOL])?;
    let destructors = module.create(llvm::GlobalDtors::of(STOP_POOL));
    module.move_op(destructors, InsertPoint::End(top_block(module)));
    Ok(())
}

/// Erases the module's lists of constructors and of destructors, and returns each in the order of
/// its calls.
pub(crate) fn take_hooks(module: &mut Body) -> [Vec<Ident>; 2] {
    let mut constructors = Vec::new();
    let mut destructors = Vec::new();
    for op in module.ops(top_block(module)).collect::<Vec<_>>() {
        if let Some(list) = module.cast::<llvm::GlobalCtors>(op) {
            constructors.extend(
                list.priorities
                    .iter()
                    .map(|it| it.as_i64())
                    .zip(list.functions.iter().copied()),
            );
        } else if let Some(list) = module.cast::<llvm::GlobalDtors>(op) {
            destructors.extend(
                list.priorities
                    .iter()
                    .map(|it| it.as_i64())
                    .zip(list.functions.iter().copied()),
            );
        } else {
            continue;
        }
        module.erase_op(op);
    }
    constructors.sort_by_key(|&(priority, _)| priority);
    destructors.sort_by_key(|&(priority, _)| priority);
    destructors.reverse();
    [constructors, destructors]
        .map(|hooks| hooks.into_iter().map(|(_, function)| function).collect())
}
