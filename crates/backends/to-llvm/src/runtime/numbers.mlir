// Arithmetic that processors and the C library lack.

llvm.func @laminir.c.ilogb(f64) -> i32
llvm.func @laminir.c.scalbn(f64, i32) -> f64

// `x` in the nearest format of this precision and least exponent, as an f64. `mode` is the number of an `arith`
// rounding mode. Beyond `largest` the result is infinite, unless the mode rounds towards zero there.
func.func private @laminir.round(%x: f64, %precision: i64, %least_exponent: i64, %largest: f64, %mode: i64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %is_finite = math.isfinite %x : f64
  %is_not_zero = arith.cmpf one, %x, %zero : f64
  %has_digits = arith.andi %is_finite, %is_not_zero : i1
  cf.cond_br %has_digits, ^scale, ^exact
^exact:
  return %x : f64
^scale:
  // In units of the last place, it is rounded to an integer. One that underflows there must still count.
  %one = arith.constant 1 : i32
  %narrow_precision = arith.trunci %precision : i64 to i32
  %narrow_least = arith.trunci %least_exponent : i64 to i32
  %exponent = llvm.call @laminir.c.ilogb(%x) : (f64) -> i32
  %leading_place = arith.maxsi %exponent, %narrow_least : i32
  %fraction_bits = arith.subi %narrow_precision, %one : i32
  %down = arith.subi %fraction_bits, %leading_place : i32
  %up = arith.subi %leading_place, %fraction_bits : i32
  %scaled = llvm.call @laminir.c.scalbn(%x, %down) : (f64, i32) -> f64
  %little = arith.constant 0.00390625 : f64
  %signed_little = math.copysign %little, %x : f64
  %has_vanished = arith.cmpf oeq, %scaled, %zero : f64
  %units = arith.select %has_vanished, %signed_little, %scaled : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %is_positive = arith.cmpf ogt, %x, %zero : f64
  %true = arith.constant true
  %false = arith.constant false
  cf.switch %mode : i64, [default: ^nearest_even, 1: ^downward, 2: ^upward, 3: ^toward_zero, 4: ^nearest_away]
^nearest_even:
  %even = math.roundeven %units : f64
  cf.br ^limit(%even, %false : f64, i1)
^downward:
  %floor = math.floor %units : f64
  cf.br ^limit(%floor, %is_positive : f64, i1)
^upward:
  %ceiling = math.ceil %units : f64
  cf.br ^limit(%ceiling, %is_negative : f64, i1)
^toward_zero:
  %truncated = math.trunc %units : f64
  cf.br ^limit(%truncated, %true : f64, i1)
^nearest_away:
  %away = math.round %units : f64
  cf.br ^limit(%away, %false : f64, i1)
^limit(%whole: f64, %stays_finite: i1):
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %rounded = llvm.call @laminir.c.scalbn(%whole, %up) : (f64, i32) -> f64
  %magnitude = math.absf %rounded : f64
  %fits = arith.cmpf ole, %magnitude, %largest : f64
  %end = arith.select %stays_finite, %largest, %infinity : f64
  %signed_end = math.copysign %end, %x : f64
  %result = arith.select %fits, %rounded, %signed_end : f64
  return %result : f64
}

// `a * b + c` for numbers whose product is exact. The last bit is set if any was lost, so that a second rounding gives
// what a single one would.
func.func private @laminir.fma_to_odd(%a: f64, %b: f64, %c: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1 : i64
  %product = arith.mulf %a, %b : f64
  %sum = arith.addf %product, %c : f64
  // Knuth's two-sum gives what the addition has lost.
  %kept_of_c = arith.subf %sum, %product : f64
  %kept_of_product = arith.subf %sum, %kept_of_c : f64
  %lost_of_product = arith.subf %product, %kept_of_product : f64
  %lost_of_c = arith.subf %c, %kept_of_c : f64
  %lost = arith.addf %lost_of_product, %lost_of_c : f64

  %bits = arith.bitcast %sum : f64 to i64
  %is_lost_negative = arith.cmpf olt, %lost, %zero : f64
  %is_sum_negative = arith.cmpf olt, %sum, %zero : f64
  %is_too_far = arith.xori %is_lost_negative, %is_sum_negative : i1
  %step_back = arith.extui %is_too_far : i1 to i64
  %truncated = arith.subi %bits, %step_back : i64
  %odd_bits = arith.ori %truncated, %one : i64
  %odd = arith.bitcast %odd_bits : i64 to f64
  %is_finite = math.isfinite %sum : f64
  %has_lost = arith.cmpf une, %lost, %zero : f64
  %is_inexact = arith.andi %is_finite, %has_lost : i1
  %result = arith.select %is_inexact, %odd, %sum : f64
  return %result : f64
}

// The value of a tiny float. The table has an f64 for each bit pattern.
func.func private @laminir.decode(%bits: i64, %table: !llvm.ptr) -> f64 {
  %address = llvm.getelementptr %table[%bits] : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %value = llvm.load %address : !llvm.ptr -> f64
  return %value : f64
}

// The bits of `x` as a tiny float. The table has `count` pairs, in order: the bits of an f64, and the result from there on.
func.func private @laminir.encode(%x: f64, %table: !llvm.ptr, %count: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %bits = arith.bitcast %x : f64 to i64
  cf.br ^search(%table, %count : !llvm.ptr, i64)
^search(%first: !llvm.ptr, %left: i64):
  %half = arith.shrui %left, %one : i64
  %is_found = arith.cmpi eq, %half, %zero : i64
  cf.cond_br %is_found, ^found, ^halve
^halve:
  %middle = llvm.getelementptr %first[%half] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i64>
  %start = llvm.load %middle : !llvm.ptr -> i64
  %is_later = arith.cmpi ule, %start, %bits : i64
  %next = arith.select %is_later, %middle, %first : !llvm.ptr
  %fewer = arith.subi %left, %half : i64
  cf.br ^search(%next, %fewer : !llvm.ptr, i64)
^found:
  %result_at = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %result = llvm.load %result_at : !llvm.ptr -> i64
  return %result : i64
}

// LLVM's code for bf16 calls these two, and the libraries of most systems do not have them yet.
llvm.func weak @__truncsfbf2(%x: f32) -> bf16 {
  %one = arith.constant 1 : i32
  %half_width = arith.constant 16 : i32
  %under_half = arith.constant 0x7FFF : i32
  %quiet = arith.constant 0x400000 : i32
  %bits = arith.bitcast %x : f32 to i32
  %kept = arith.shrui %bits, %half_width : i32
  %is_odd = arith.andi %kept, %one : i32
  %bias = arith.addi %under_half, %is_odd : i32
  %rounded = arith.addi %bits, %bias : i32
  %nan = arith.ori %bits, %quiet : i32
  %is_nan = math.isnan %x : f32
  %chosen = arith.select %is_nan, %nan, %rounded : i32
  %high = arith.shrui %chosen, %half_width : i32
  %narrow = arith.trunci %high : i32 to i16
  %result = arith.bitcast %narrow : i16 to bf16
  llvm.return %result : bf16
}

llvm.func weak @__truncdfbf2(%x: f64) -> bf16 {
  %precision = arith.constant 8 : i64
  %least_exponent = arith.constant -126 : i64
  %largest = arith.constant 0x47EFE00000000000 : f64
  %nearest_even = arith.constant 0 : i64
  %rounded = func.call @laminir.round(%x, %precision, %least_exponent, %largest, %nearest_even) : (f64, i64, i64, f64, i64) -> f64
  %exact = arith.truncf %rounded : f64 to f32
  %result = llvm.call @__truncsfbf2(%exact) : (f32) -> bf16
  llvm.return %result : bf16
}
