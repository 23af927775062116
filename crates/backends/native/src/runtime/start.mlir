// Running a module's entry function as a whole program.

llvm.func @laminir.entry()
llvm.func @laminir.c.sigaction(i32, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @laminir.c.exit(i32)
llvm.func @laminir.c.ferror(!llvm.ptr) -> i32
llvm.mlir.global external @laminir.c.$STDOUT() : !llvm.ptr

llvm.mlir.global private constant @laminir.stack_overflow("error: the program crashed: stack overflow\0A\00")
llvm.mlir.global private constant @laminir.invalid_access("error: the program crashed: invalid memory access\0A\00")
llvm.mlir.global private constant @laminir.bad_division("error: the program crashed: integer division by zero, or overflow in a division\0A\00")
llvm.mlir.global private constant @laminir.aborted("error: the program crashed: aborted\0A\00")
llvm.mlir.global private constant @laminir.illegal_instruction(
  "error: the program crashed: illegal instruction, as where the program reaches undefined behaviour\0A\00")
llvm.mlir.global private constant @laminir.cannot_write("error: cannot write the output\0A\00")

// The handler's stack is at the top of its thread's own, so an address about one stack below is in that one's guard.
func.func private @laminir.is_stack_overflow(%signal_info: !llvm.ptr) -> i1 {
  %three = arith.constant 3 : i64
  %fault_at = llvm.getelementptr %signal_info[$FAULT_ADDRESS_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  %fault = llvm.load %fault_at : !llvm.ptr -> i64
  %here = llvm.ptrtoint %signal_info : !llvm.ptr to i64
  %stack_at = llvm.mlir.addressof @laminir.stack_bytes : !llvm.ptr
  %guard_at = llvm.mlir.addressof @laminir.guard_bytes : !llvm.ptr
  %stack = llvm.load %stack_at : !llvm.ptr -> i64
  %guard = llvm.load %guard_at : !llvm.ptr -> i64
  %depth = arith.subi %here, %fault : i64
  %near_end = arith.subi %stack, %guard : i64
  %beyond = arith.subi %depth, %near_end : i64
  %margin = arith.muli %guard, %three : i64
  %is_in_guard = arith.cmpi ult, %beyond, %margin : i64
  return %is_in_guard : i1
}

llvm.func internal @laminir.on_signal(%signal: i32, %signal_info: !llvm.ptr, %context: !llvm.ptr) {
  %stack_overflow = llvm.mlir.addressof @laminir.stack_overflow : !llvm.ptr
  %invalid_access = llvm.mlir.addressof @laminir.invalid_access : !llvm.ptr
  %bad_division = llvm.mlir.addressof @laminir.bad_division : !llvm.ptr
  %aborted = llvm.mlir.addressof @laminir.aborted : !llvm.ptr
  %illegal_instruction = llvm.mlir.addressof @laminir.illegal_instruction : !llvm.ptr
  cf.switch %signal : i32, [
    default: ^crash(%illegal_instruction : !llvm.ptr),
    $SIGSEGV: ^access,
    $SIGBUS: ^access,
    $SIGFPE: ^crash(%bad_division : !llvm.ptr),
    $SIGABRT: ^crash(%aborted : !llvm.ptr)
  ]
^access:
  %is_overflow = func.call @laminir.is_stack_overflow(%signal_info) : (!llvm.ptr) -> i1
  %cause = arith.select %is_overflow, %stack_overflow, %invalid_access : !llvm.ptr
  cf.br ^crash(%cause : !llvm.ptr)
^crash(%text: !llvm.ptr):
  llvm.call @laminir.crash(%text) : (!llvm.ptr) -> ()
  llvm.unreachable
}

func.func private @laminir.catch(%signal: i32) {
  %zero = arith.constant 0 : i8
  %bytes = arith.constant $ACTION_BYTES : i64
  %flags = arith.constant $HANDLER_FLAGS : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %handler = llvm.mlir.addressof @laminir.on_signal : !llvm.ptr
  %action = llvm.alloca %bytes x i8 {alignment = 16} : (i64) -> !llvm.ptr
  "llvm.intr.memset"(%action, %zero, %bytes) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %handler_at = llvm.getelementptr %action[$ACTION_HANDLER_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  %flags_at = llvm.getelementptr %action[$ACTION_FLAGS_AT] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %handler, %handler_at : !llvm.ptr, !llvm.ptr
  llvm.store %flags, %flags_at : i32, !llvm.ptr
  llvm.call @laminir.c.sigaction(%signal, %action, %null) : (i32, !llvm.ptr, !llvm.ptr) -> i32
  return
}

func.func private @laminir.catch_crashes() {
  %segmentation = arith.constant $SIGSEGV : i32
  %bus = arith.constant $SIGBUS : i32
  %arithmetic = arith.constant $SIGFPE : i32
  %abort = arith.constant $SIGABRT : i32
  %illegal = arith.constant $SIGILL : i32
  %trap = arith.constant $SIGTRAP : i32
  call @laminir.catch(%segmentation) : (i32) -> ()
  call @laminir.catch(%bus) : (i32) -> ()
  call @laminir.catch(%arithmetic) : (i32) -> ()
  call @laminir.catch(%abort) : (i32) -> ()
  call @laminir.catch(%illegal) : (i32) -> ()
  call @laminir.catch(%trap) : (i32) -> ()
  return
}

// The `main` of an executable.
llvm.func @laminir.start() -> i32 {
  %success = arith.constant 0 : i32
  %one = arith.constant 1 : i64
  %thread = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %entry = llvm.mlir.addressof @laminir.entry : !llvm.ptr
  func.call @laminir.catch_crashes() : () -> ()
  %has_started = func.call @laminir.start_thread(%thread, %entry) : (!llvm.ptr, !llvm.ptr) -> i1
  scf.if %has_started {
    func.call @laminir.join(%thread) : (!llvm.ptr) -> ()
  } else {
    llvm.call @laminir.with_signal_stack(%entry) : (!llvm.ptr) -> !llvm.ptr
  }

  %output_at = llvm.mlir.addressof @laminir.c.$STDOUT : !llvm.ptr
  %output = llvm.load %output_at : !llvm.ptr -> !llvm.ptr
  llvm.call @laminir.c.fflush(%output) : (!llvm.ptr) -> i32
  %error = llvm.call @laminir.c.ferror(%output) : (!llvm.ptr) -> i32
  %has_failed = arith.cmpi ne, %error, %success : i32
  scf.if %has_failed {
    %text = llvm.mlir.addressof @laminir.cannot_write : !llvm.ptr
    llvm.call @laminir.crash(%text) : (!llvm.ptr) -> ()
  }
  llvm.return %success : i32
}
