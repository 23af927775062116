// The functions that programs written for `mlir-runner` declare and expect to find.

llvm.func @laminir.c.clock_gettime(i32, !llvm.ptr) -> i32
llvm.func @laminir.c.dprintf(i32, !llvm.ptr, ...) -> i32

llvm.mlir.global private constant @laminir.library.flops_format("%.6f GFLOPS\0A\00")
llvm.mlir.global private constant @laminir.library.heading_format("Unranked Memref base@ = 0x%llx rank = %lld offset = %lld\00")

func.func private @laminir.library.printNewline() {
  vector.print punctuation <newline>
  return
}

func.func private @laminir.library.printOpen() {
  vector.print punctuation <open>
  return
}

func.func private @laminir.library.printClose() {
  vector.print punctuation <close>
  return
}

func.func private @laminir.library.printComma() {
  vector.print punctuation <comma>
  return
}

func.func private @laminir.library.printString(%text: !llvm.ptr) {
  %length = llvm.call @laminir.c.strlen(%text) : (!llvm.ptr) -> i64
  call @laminir.print_text(%text, %length) : (!llvm.ptr, i64) -> ()
  return
}

func.func private @laminir.library.print_character(%byte: i8) {
  %character = arith.extui %byte : i8 to i32
  llvm.call @laminir.c.putchar(%character) : (i32) -> i32
  return
}

func.func private @laminir.library.printFlops(%flops: f64) {
  %standard_error = arith.constant 2 : i32
  %billion = arith.constant 1.0e9 : f64
  %format = llvm.mlir.addressof @laminir.library.flops_format : !llvm.ptr
  %gigaflops = arith.divf %flops, %billion : f64
  llvm.call @laminir.c.dprintf(%standard_error, %format, %gigaflops) vararg(!llvm.func<i32 (i32, ptr, ...)>) : (i32, !llvm.ptr, f64) -> i32
  return
}

// Seconds and nanoseconds.
func.func private @laminir.library.now() -> (i64, i64) {
  %real_time = arith.constant 0 : i32
  %two = arith.constant 2 : i64
  %time = llvm.alloca %two x i64 : (i64) -> !llvm.ptr
  llvm.call @laminir.c.clock_gettime(%real_time, %time) : (i32, !llvm.ptr) -> i32
  %seconds, %rest = call @laminir.take(%time) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %nanoseconds = llvm.load %rest : !llvm.ptr -> i64
  return %seconds, %nanoseconds : i64, i64
}

func.func private @laminir.library.nanoTime() -> i64 {
  %billion = arith.constant 1000000000 : i64
  %seconds, %nanoseconds = call @laminir.library.now() : () -> (i64, i64)
  %whole = arith.muli %seconds, %billion : i64
  %time = arith.addi %whole, %nanoseconds : i64
  return %time : i64
}

func.func private @laminir.library.rtclock() -> f64 {
  %billion = arith.constant 1.0e9 : f64
  %seconds, %nanoseconds = call @laminir.library.now() : () -> (i64, i64)
  %whole = arith.sitofp %seconds : i64 to f64
  %billionths = arith.sitofp %nanoseconds : i64 to f64
  %fraction = arith.divf %billionths, %billion : f64
  %time = arith.addf %whole, %fraction : f64
  return %time : f64
}

// The rank and the descriptor of the unranked memref at an address.
func.func private @laminir.library.open_unranked(%unranked: !llvm.ptr) -> (i64, !llvm.ptr) {
  %rank, %rest = call @laminir.take(%unranked) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %descriptor = llvm.load %rest : !llvm.ptr -> !llvm.ptr
  return %rank, %descriptor : i64, !llvm.ptr
}

func.func private @laminir.library.memrefCopy(%element_bytes: i64, %source: !llvm.ptr, %target: !llvm.ptr) {
  %rank, %from = call @laminir.library.open_unranked(%source) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %same_rank, %to = call @laminir.library.open_unranked(%target) : (!llvm.ptr) -> (i64, !llvm.ptr)
  call @laminir.copy(%rank, %element_bytes, %from, %to) : (i64, i64, !llvm.ptr, !llvm.ptr) -> ()
  return
}

func.func private @laminir.library.print_list(%list: !llvm.ptr, %count: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %zero to %count step %one : i64 {
    %is_later = arith.cmpi ne, %i, %zero : i64
    scf.if %is_later {
      vector.print punctuation <comma>
    }
    %address = llvm.getelementptr %list[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %number = llvm.load %address : !llvm.ptr -> i64
    func.call @laminir.print_signed(%number) : (i64) -> ()
  }
  return
}

// Prints the elements from `first` on, which have `rank` dimensions left, inside `depth` brackets.
func.func private @laminir.library.print_rows(%first: !llvm.ptr, %bytes: i64, %print: !llvm.ptr,
                                              %depth: i64, %rank: i64, %sizes: !llvm.ptr, %strides: !llvm.ptr) {
  cf.switch %rank : i64, [default: ^list, 0: ^element]
^element:
  llvm.call %print(%first) : !llvm.ptr, (!llvm.ptr) -> ()
  return
^list:
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %size, %inner_sizes = call @laminir.take(%sizes) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %stride, %inner_strides = call @laminir.take(%strides) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %step = arith.muli %stride, %bytes : i64
  %inner_depth = arith.addi %depth, %one : i64
  %inner_rank = arith.subi %rank, %one : i64
  %has_rows = arith.cmpi ne, %inner_rank, %zero : i64
  vector.print str "["
  scf.for %i = %zero to %size step %one : i64 {
    %is_later = arith.cmpi ne, %i, %zero : i64
    scf.if %is_later {
      vector.print punctuation <comma>
      scf.if %has_rows {
        vector.print punctuation <newline>
      }
      scf.for %space = %zero to %inner_depth step %one : i64 {
        vector.print str " "
      }
    }
    %item = func.call @laminir.skip(%first, %i, %step) : (!llvm.ptr, i64, i64) -> !llvm.ptr
    func.call @laminir.library.print_rows(%item, %bytes, %print, %inner_depth, %inner_rank, %inner_sizes, %inner_strides)
      : (!llvm.ptr, i64, !llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) -> ()
  }
  vector.print str "]"
  return
}

func.func private @laminir.library.print_memref(%rank: i64, %descriptor: !llvm.ptr, %bytes: i64, %print: !llvm.ptr) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %heading = llvm.mlir.addressof @laminir.library.heading_format : !llvm.ptr
  %aligned_at = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %aligned, %offset_at = call @laminir.take(%aligned_at) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %offset = llvm.load %offset_at : !llvm.ptr -> i64
  %first, %sizes, %strides = call @laminir.open_descriptor(%descriptor, %rank, %bytes) : (!llvm.ptr, i64, i64) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr)
  llvm.call @laminir.c.printf(%heading, %aligned, %rank, %offset) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64) -> i32
  vector.print str " sizes = ["
  call @laminir.library.print_list(%sizes, %rank) : (!llvm.ptr, i64) -> ()
  vector.print str "] strides = ["
  call @laminir.library.print_list(%strides, %rank) : (!llvm.ptr, i64) -> ()
  vector.print str "] data = \n"

  // A single element has brackets too.
  %is_scalar = arith.cmpi eq, %rank, %zero : i64
  scf.if %is_scalar {
    vector.print str "["
    llvm.call %print(%first) : !llvm.ptr, (!llvm.ptr) -> ()
    vector.print str "]"
  } else {
    func.call @laminir.library.print_rows(%first, %bytes, %print, %zero, %rank, %sizes, %strides)
      : (!llvm.ptr, i64, !llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) -> ()
  }
  vector.print punctuation <newline>
  return
}
