// For code that is called in its host's process. The host runs parallel loops, and leaves a failed call by `_longjmp`.

llvm.func @laminir.chunk_count(f64) -> i64
llvm.func @laminir.parallel(!llvm.ptr, !llvm.ptr, i64)
llvm.func @laminir.c._setjmp(!llvm.ptr) -> i32 attributes {passthrough = ["returns_twice"]}

// Returns 0 if the task returns. No value is used after a jump, so a code generator need not know of that.
llvm.func @laminir.guarded(%buffer: !llvm.ptr, %task: !llvm.ptr, %frame: !llvm.ptr, %chunk: i64) -> i32 attributes {no_inline} {
  %status = llvm.call @laminir.c._setjmp(%buffer) : (!llvm.ptr) -> i32
  cf.switch %status : i32, [default: ^jumped, 0: ^run]
^run:
  llvm.call %task(%frame, %chunk) : !llvm.ptr, (!llvm.ptr, i64) -> ()
  %zero = arith.constant 0 : i32
  llvm.return %zero : i32
^jumped:
  llvm.return %status : i32
}
