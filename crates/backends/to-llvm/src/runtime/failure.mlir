// Ending a program with an error, and keeping what it has printed.

llvm.func @laminir.c.fflush(!llvm.ptr) -> i32
llvm.func @laminir.c.write(i32, !llvm.ptr, i64) -> i64
llvm.func @laminir.c.sched_yield() -> i32
llvm.func @laminir.c._exit(i32)

llvm.mlir.global private @laminir.is_stopping(0 : i32) : i32

// Writes the text to the standard error, and ends with status 1. A thread that fails after another just waits.
llvm.func internal @laminir.stop(%text: !llvm.ptr, %length: i64) attributes {no_inline, passthrough = ["cold", "noreturn"]} {
  %one = arith.constant 1 : i32
  %flag = llvm.mlir.addressof @laminir.is_stopping : !llvm.ptr
  %was_set = llvm.atomicrmw xchg %flag, %one seq_cst : !llvm.ptr, i32
  %is_later = arith.cmpi eq, %was_set, %one : i32
  cf.cond_br %is_later, ^wait, ^report
^wait:
  llvm.call @laminir.c.sched_yield() : () -> i32
  cf.br ^wait
^report:
  %all_streams = llvm.mlir.zero : !llvm.ptr
  %standard_error = arith.constant 2 : i32
  llvm.call @laminir.c.fflush(%all_streams) : (!llvm.ptr) -> i32
  llvm.call @laminir.c.write(%standard_error, %text, %length) : (i32, !llvm.ptr, i64) -> i64
  llvm.call @laminir.c._exit(%one) : (i32) -> ()
  llvm.unreachable
}

llvm.func internal @laminir.check(%holds: i1, %text: !llvm.ptr, %length: i64) attributes {always_inline} {
  cf.cond_br %holds, ^go_on, ^fail
^go_on:
  llvm.return
^fail:
  llvm.call @laminir.stop(%text, %length) : (!llvm.ptr, i64) -> ()
  llvm.unreachable
}

llvm.func @laminir.c.strlen(!llvm.ptr) -> i64

// As `stop`, for a text that ends with a zero.
llvm.func internal @laminir.crash(%text: !llvm.ptr) attributes {no_inline, passthrough = ["cold", "noreturn"]} {
  %length = llvm.call @laminir.c.strlen(%text) : (!llvm.ptr) -> i64
  llvm.call @laminir.stop(%text, %length) : (!llvm.ptr, i64) -> ()
  llvm.unreachable
}
