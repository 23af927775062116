func.func @mix(%bit: i1, %byte: i8, %real: f32) -> (i1, i8, f32) {
  %not = arith.xori %bit, %bit : i1
  %twice = arith.addi %byte, %byte : i8
  %negated = arith.negf %real : f32
  return %not, %twice, %negated : i1, i8, f32
}

func.func @sum(%row: memref<?xf64>) -> f64 {
  %first = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %count = memref.dim %row, %first : memref<?xf64>
  %sum = affine.for %i = 0 to %count iter_args(%before = %zero) -> f64 {
    %x = affine.load %row[%i] : memref<?xf64>
    %after = arith.addf %before, %x : f64
    affine.yield %after : f64
  }
  return %sum : f64
}

func.func @clear_column(%matrix: memref<?x?xf32>, %column: index) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %matrix, %first : memref<?x?xf32>
  affine.for %i = 0 to %rows {
    affine.store %zero, %matrix[%i, symbol(%column)] : memref<?x?xf32>
  }
  return
}

func.func private @note(i64) -> f64

func.func @note_twice(%x: i64) -> f64 {
  %first = call @note(%x) : (i64) -> f64
  %second = call @note(%x) : (i64) -> f64
  return %second : f64
}

func.func @double_all(%numbers: memref<?xi32>) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %count = memref.dim %numbers, %first : memref<?xi32>
  affine.parallel (%i) = (0) to (symbol(%count)) {
    %x = affine.load %numbers[%i] : memref<?xi32>
    %is_allowed = arith.cmpi sge, %x, %zero : i32
    cf.assert %is_allowed, "a number is negative"
    %twice = arith.addi %x, %x : i32
    affine.store %twice, %numbers[%i] : memref<?xi32>
  }
  return
}
