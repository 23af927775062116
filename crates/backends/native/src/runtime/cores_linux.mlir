llvm.func @laminir.c.sysconf(i32) -> i64
llvm.func @laminir.c.sched_getaffinity(i32, i64, !llvm.ptr) -> i32

// The cores that this thread may run on, or else all that there are.
func.func private @laminir.core_count() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %words = arith.constant 16 : i64
  %bytes = arith.constant 128 : i64
  %this_thread = arith.constant 0 : i32
  %allowed = llvm.alloca %words x i64 : (i64) -> !llvm.ptr
  %status = llvm.call @laminir.c.sched_getaffinity(%this_thread, %bytes, %allowed) : (i32, i64, !llvm.ptr) -> i32
  cf.switch %status : i32, [default: ^all, 0: ^count]
^count:
  %count = scf.for %i = %zero to %words step %one iter_args(%before = %zero) -> i64 : i64 {
    %address = llvm.getelementptr %allowed[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %word = llvm.load %address : !llvm.ptr -> i64
    %set = math.ctpop %word : i64
    %after = arith.addi %before, %set : i64
    scf.yield %after : i64
  }
  return %count : i64
^all:
  %online = arith.constant $SC_NPROCESSORS_ONLN : i32
  %all = llvm.call @laminir.c.sysconf(%online) : (i32) -> i64
  return %all : i64
}
