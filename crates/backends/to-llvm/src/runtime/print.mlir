// Output, through the C library's buffer so that it keeps its order with that of a C caller.

llvm.func @laminir.c.printf(!llvm.ptr, ...) -> i32
llvm.func @laminir.c.putchar(i32) -> i32

llvm.mlir.global private constant @laminir.signed_format("%lld\00")
llvm.mlir.global private constant @laminir.unsigned_format("%llu\00")
llvm.mlir.global private constant @laminir.nine_digits_format("%09llu\00")
llvm.mlir.global private constant @laminir.float_format("%g\00")
llvm.mlir.global private constant @laminir.opening("( ")
llvm.mlir.global private constant @laminir.comma(", ")
llvm.mlir.global private constant @laminir.closing(" )")

func.func private @laminir.print_text(%text: !llvm.ptr, %length: i64) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %zero to %length step %one : i64 {
    %address = llvm.getelementptr %text[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %byte = llvm.load %address : !llvm.ptr -> i8
    %character = arith.extui %byte : i8 to i32
    llvm.call @laminir.c.putchar(%character) : (i32) -> i32
  }
  return
}

func.func private @laminir.print_signed(%x: i64) attributes {no_inline} {
  %format = llvm.mlir.addressof @laminir.signed_format : !llvm.ptr
  llvm.call @laminir.c.printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}

func.func private @laminir.print_unsigned(%x: i64) attributes {no_inline} {
  %format = llvm.mlir.addressof @laminir.unsigned_format : !llvm.ptr
  llvm.call @laminir.c.printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}

func.func private @laminir.print_float(%x: f64) attributes {no_inline} {
  %format = llvm.mlir.addressof @laminir.float_format : !llvm.ptr
  llvm.call @laminir.c.printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  return
}

// The next three print the number at an address. An integer has `words` words, least significant first, and may be overwritten.

func.func private @laminir.print_float_at(%number: !llvm.ptr, %words: i64) {
  %x = llvm.load %number : !llvm.ptr -> f64
  call @laminir.print_float(%x) : (f64) -> ()
  return
}

func.func private @laminir.print_signed_at(%number: !llvm.ptr, %words: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ones = arith.constant -1 : i64
  %last = arith.subi %words, %one : i64
  %top_at = llvm.getelementptr %number[%last] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %top = llvm.load %top_at : !llvm.ptr -> i64
  %is_negative = arith.cmpi slt, %top, %zero : i64
  scf.if %is_negative {
    %minus = arith.constant 45 : i32
    llvm.call @laminir.c.putchar(%minus) : (i32) -> i32
    scf.for %i = %zero to %words step %one iter_args(%carry = %one) -> i64 : i64 {
      %address = llvm.getelementptr %number[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      %word = llvm.load %address : !llvm.ptr -> i64
      %inverted = arith.xori %word, %ones : i64
      %negated, %has_carry = arith.addui_extended %inverted, %carry : i64, i1
      llvm.store %negated, %address : i64, !llvm.ptr
      %next = arith.extui %has_carry : i1 to i64
      scf.yield %next : i64
    }
  }
  call @laminir.print_unsigned_at(%number, %words) : (!llvm.ptr, i64) -> ()
  return
}

// Divides by 10^9, half a word at a time, prints the quotient, and then the nine digits of the remainder.
func.func private @laminir.print_unsigned_at(%number: !llvm.ptr, %words: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %half_width = arith.constant 32 : i64
  %billion = arith.constant 1000000000 : i64
  %halves = arith.addi %words, %words : i64
  %last = arith.subi %halves, %one : i64
  %remainder, %all_bits = scf.for %from_top = %zero to %halves step %one iter_args(%rest = %zero, %bits = %zero) -> (i64, i64) : i64 {
    %i = arith.subi %last, %from_top : i64
    %address = llvm.getelementptr %number[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %half = llvm.load %address : !llvm.ptr -> i32
    %low = arith.extui %half : i32 to i64
    %high = arith.shli %rest, %half_width : i64
    %dividend = arith.ori %high, %low : i64
    %quotient = arith.divui %dividend, %billion : i64
    %next_rest = arith.remui %dividend, %billion : i64
    %narrow = arith.trunci %quotient : i64 to i32
    llvm.store %narrow, %address : i32, !llvm.ptr
    %next_bits = arith.ori %bits, %quotient : i64
    scf.yield %next_rest, %next_bits : i64, i64
  }
  %has_more = arith.cmpi ne, %all_bits, %zero : i64
  scf.if %has_more {
    func.call @laminir.print_unsigned_at(%number, %words) : (!llvm.ptr, i64) -> ()
    %format = llvm.mlir.addressof @laminir.nine_digits_format : !llvm.ptr
    llvm.call @laminir.c.printf(%format, %remainder) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  } else {
    func.call @laminir.print_unsigned(%remainder) : (i64) -> ()
  }
  return
}

// Prints a vector of this shape, with `print` for each lane, and returns the address after its lanes.
func.func private @laminir.print_lanes(%lanes: !llvm.ptr, %words: i64, %print: !llvm.ptr, %rank: i64, %shape: !llvm.ptr) -> !llvm.ptr attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %is_lane = arith.cmpi eq, %rank, %zero : i64
  cf.cond_br %is_lane, ^lane, ^list
^lane:
  llvm.call %print(%lanes, %words) : !llvm.ptr, (!llvm.ptr, i64) -> ()
  %after_lane = llvm.getelementptr %lanes[%words] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  return %after_lane : !llvm.ptr
^list:
  %opening = llvm.mlir.addressof @laminir.opening : !llvm.ptr
  %comma = llvm.mlir.addressof @laminir.comma : !llvm.ptr
  %closing = llvm.mlir.addressof @laminir.closing : !llvm.ptr
  %count, %inner_shape = call @laminir.take(%shape) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %inner_rank = arith.subi %rank, %one : i64
  %after_list = scf.for %i = %zero to %count step %one iter_args(%item = %lanes) -> !llvm.ptr : i64 {
    %is_first = arith.cmpi eq, %i, %zero : i64
    %before = arith.select %is_first, %opening, %comma : !llvm.ptr
    func.call @laminir.print_text(%before, %two) : (!llvm.ptr, i64) -> ()
    %next = func.call @laminir.print_lanes(%item, %words, %print, %inner_rank, %inner_shape) : (!llvm.ptr, i64, !llvm.ptr, i64, !llvm.ptr) -> !llvm.ptr
    scf.yield %next : !llvm.ptr
  }
  call @laminir.print_text(%closing, %two) : (!llvm.ptr, i64) -> ()
  return %after_list : !llvm.ptr
}
