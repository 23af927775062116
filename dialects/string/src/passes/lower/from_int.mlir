// INT is an integer type of at least 64 bits.
func.func private @string.from_INT(%value: INT) -> !str {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : INT
  %ten = arith.constant 10 : INT
  %minus = arith.constant 45 : i8
  %digit_zero = arith.constant 48 : i8
  %is_negative = arith.cmpi slt, %value, %zero : INT
  %negated = arith.subi %zero, %value : INT
  %magnitude = arith.select %is_negative, %negated, %value : INT
  %first = arith.select %is_negative, %c1, %c0 : index
  cf.br ^count(%magnitude, %first : INT, index)
^count(%uncounted: INT, %counted: index):
  %length = arith.addi %counted, %c1 : index
  %tenth = arith.divui %uncounted, %ten : INT
  %has_more = arith.cmpi ne, %tenth, %zero : INT
  cf.cond_br %has_more, ^count(%tenth, %length : INT, index), ^write
^write:
  %string = call @string.allocate(%length) : (index) -> !str
  %text = call @string.extend(%string, %length) : (!str, index) -> memref<?xi8>
  memref.store %minus, %text[%c0] : memref<?xi8>
  %0 = scf.for %written = %first to %length step %c1 iter_args(%rest = %magnitude) -> INT {
    %digit = arith.remui %rest, %ten : INT
    %small = arith.trunci %digit : INT to i8
    %character = arith.addi %small, %digit_zero : i8
    %from_end = arith.subi %written, %first : index
    %at = arith.subi %counted, %from_end : index
    memref.store %character, %text[%at] : memref<?xi8>
    %higher = arith.divui %rest, %ten : INT
    scf.yield %higher : INT
  }
  return %string : !str
}
