llvm.func @laminir.c.sysconf(i32) -> i64

func.func private @laminir.core_count() -> i64 {
  %online = arith.constant $SC_NPROCESSORS_ONLN : i32
  %count = llvm.call @laminir.c.sysconf(%online) : (i32) -> i64
  return %count : i64
}
