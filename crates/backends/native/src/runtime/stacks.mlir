// Threads with large stacks, on which a crash is reported. Only what is touched of a stack is committed, but a cap on
// memory counts all of it.

llvm.func @laminir.c.pthread_attr_init(!llvm.ptr) -> i32
llvm.func @laminir.c.pthread_attr_setstacksize(!llvm.ptr, i64) -> i32
llvm.func @laminir.c.pthread_attr_setguardsize(!llvm.ptr, i64) -> i32
llvm.func @laminir.c.pthread_attr_destroy(!llvm.ptr) -> i32
llvm.func @laminir.c.pthread_create(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.pthread_join(i64, !llvm.ptr) -> i32
llvm.func @laminir.c.sigaltstack(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.getrlimit(i32, !llvm.ptr) -> i32

// That of each thread that the runtime starts. It is 0 until the first has started.
llvm.mlir.global private @laminir.stack_bytes(0 : i64) : i64
llvm.mlir.global private constant @laminir.guard_bytes(0x100000 : i64) : i64

// Runs `work`, with a stack for signals at the top of the thread's own.
llvm.func internal @laminir.with_signal_stack(%work: !llvm.ptr) -> !llvm.ptr {
  %size = arith.constant 0x10000 : i64
  %description_bytes = arith.constant $STACK_BYTES : i64
  %enabled = arith.constant 0 : i32
  %disabled = arith.constant $SS_DISABLE : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %stack = llvm.alloca %size x i8 {alignment = 16} : (i64) -> !llvm.ptr
  %description = llvm.alloca %description_bytes x i8 {alignment = 8} : (i64) -> !llvm.ptr
  %start_at = llvm.getelementptr %description[$STACK_START_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  %size_at = llvm.getelementptr %description[$STACK_SIZE_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  %flags_at = llvm.getelementptr %description[$STACK_FLAGS_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %stack, %start_at : !llvm.ptr, !llvm.ptr
  llvm.store %size, %size_at : i64, !llvm.ptr
  llvm.store %enabled, %flags_at : i32, !llvm.ptr
  llvm.call @laminir.c.sigaltstack(%description, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.call %work() : !llvm.ptr, () -> ()
  llvm.store %disabled, %flags_at : i32, !llvm.ptr
  llvm.call @laminir.c.sigaltstack(%description, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.return %null : !llvm.ptr
}

func.func private @laminir.start_with_stack(%thread: !llvm.ptr, %work: !llvm.ptr, %bytes: i64) -> i1 {
  %success = arith.constant 0 : i32
  %attributes_bytes = arith.constant $THREAD_ATTRIBUTES_BYTES : i64
  %attributes = llvm.alloca %attributes_bytes x i8 {alignment = 16} : (i64) -> !llvm.ptr
  %guard_at = llvm.mlir.addressof @laminir.guard_bytes : !llvm.ptr
  %guard = llvm.load %guard_at : !llvm.ptr -> i64
  %routine = llvm.mlir.addressof @laminir.with_signal_stack : !llvm.ptr
  llvm.call @laminir.c.pthread_attr_init(%attributes) : (!llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_attr_setstacksize(%attributes, %bytes) : (!llvm.ptr, i64) -> i32
  llvm.call @laminir.c.pthread_attr_setguardsize(%attributes, %guard) : (!llvm.ptr, i64) -> i32
  %status = llvm.call @laminir.c.pthread_create(%thread, %attributes, %routine, %work) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
  llvm.call @laminir.c.pthread_attr_destroy(%attributes) : (!llvm.ptr) -> i32
  %has_started = arith.cmpi eq, %status, %success : i32
  return %has_started : i1
}

func.func private @laminir.limit(%resource: i32) -> i64 {
  %two = arith.constant 2 : i64
  %none = arith.constant -1 : i64
  %limits = llvm.alloca %two x i64 : (i64) -> !llvm.ptr
  llvm.store %none, %limits : i64, !llvm.ptr
  llvm.call @laminir.c.getrlimit(%resource, %limits) : (i32, !llvm.ptr) -> i32
  %soft = llvm.load %limits : !llvm.ptr -> i64
  return %soft : i64
}

// The first thread settles the size of all stacks: 512 MiB, or a sixteenth of any cap, or less if that cannot be had.
func.func private @laminir.start_thread(%thread: !llvm.ptr, %work: !llvm.ptr) -> i1 {
  %zero = arith.constant 0 : i64
  %two = arith.constant 2 : i64
  %sixteen = arith.constant 16 : i64
  %most = arith.constant 0x20000000 : i64
  %least = arith.constant 0x400000 : i64
  %settled_at = llvm.mlir.addressof @laminir.stack_bytes : !llvm.ptr
  %settled = llvm.load %settled_at : !llvm.ptr -> i64
  cf.switch %settled : i64, [default: ^again, 0: ^first]
^again:
  %has_started_again = call @laminir.start_with_stack(%thread, %work, %settled) : (!llvm.ptr, !llvm.ptr, i64) -> i1
  return %has_started_again : i1
^first:
  %data = arith.constant $RLIMIT_DATA : i32
  %addresses = arith.constant $RLIMIT_AS : i32
  %data_cap = call @laminir.limit(%data) : (i32) -> i64
  %address_cap = call @laminir.limit(%addresses) : (i32) -> i64
  %cap = arith.minui %data_cap, %address_cap : i64
  %share = arith.divui %cap, %sixteen : i64
  %affordable = arith.maxui %share, %least : i64
  cf.br ^consider(%most : i64)
^consider(%bytes: i64):
  %is_affordable = arith.cmpi ule, %bytes, %affordable : i64
  cf.cond_br %is_affordable, ^try, ^halve
^try:
  llvm.store %bytes, %settled_at : i64, !llvm.ptr
  %has_started = call @laminir.start_with_stack(%thread, %work, %bytes) : (!llvm.ptr, !llvm.ptr, i64) -> i1
  cf.cond_br %has_started, ^started, ^halve
^started:
  return %has_started : i1
^halve:
  %half = arith.divui %bytes, %two : i64
  %is_enough = arith.cmpi uge, %half, %least : i64
  cf.cond_br %is_enough, ^consider(%half : i64), ^give_up
^give_up:
  llvm.store %zero, %settled_at : i64, !llvm.ptr
  return %is_enough : i1
}

func.func private @laminir.join(%thread_at: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %thread = llvm.load %thread_at : !llvm.ptr -> i64
  llvm.call @laminir.c.pthread_join(%thread, %null) : (i64, !llvm.ptr) -> i32
  return
}
