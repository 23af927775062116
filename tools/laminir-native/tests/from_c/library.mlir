func.func @dot(%a: memref<?xf64>, %b: memref<?xf64>) -> f64 attributes {llvm.emit_c_interface} {
  %first = arith.constant 0 : index
  %count = memref.dim %a, %first : memref<?xf64>
  %zero = arith.constant 0.0 : f64
  %dot = affine.for %i = 0 to %count iter_args(%sum = %zero) -> f64 {
    %x = affine.load %a[%i] : memref<?xf64>
    %y = affine.load %b[%i] : memref<?xf64>
    %product = arith.mulf %x, %y : f64
    %next = arith.addf %sum, %product : f64
    affine.yield %next : f64
  }
  return %dot : f64
}

func.func @is_odd(%x: i32) -> i1 {
  %odd = arith.trunci %x : i32 to i1
  return %odd : i1
}

func.func private @defined_in_c(index) -> f64

func.func @iota(%count: index) -> memref<?xf64> attributes {llvm.emit_c_interface} {
  vector.print str "from the module\n"
  %numbers = memref.alloc(%count) : memref<?xf64>
  affine.parallel (%i) = (0) to (symbol(%count)) {
    %integer = arith.index_cast %i : index to i64
    %real = arith.sitofp %integer : i64 to f64
    affine.store %real, %numbers[%i] : memref<?xf64>
  }
  %first = arith.constant 0 : index
  %ten = call @defined_in_c(%first) : (index) -> f64
  memref.store %ten, %numbers[%first] : memref<?xf64>
  return %numbers : memref<?xf64>
}
