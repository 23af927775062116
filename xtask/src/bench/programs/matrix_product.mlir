func.func @main() {
  %zero = arith.constant 0.0 : f64
  %a = memref.alloc() : memref<250x250xf64>
  %c = memref.alloc() : memref<250x250xf64>
  affine.for %i = 0 to 250 {
    affine.for %j = 0 to 250 {
      %sum = arith.addi %i, %j : index
      %whole = arith.index_cast %sum : index to i64
      %element = arith.sitofp %whole : i64 to f64
      affine.store %element, %a[%i, %j] : memref<250x250xf64>
      affine.store %zero, %c[%i, %j] : memref<250x250xf64>
    }
  }
  affine.for %i = 0 to 250 {
    affine.for %j = 0 to 250 {
      affine.for %k = 0 to 250 {
        %old = affine.load %c[%i, %j] : memref<250x250xf64>
        %x = affine.load %a[%i, %k] : memref<250x250xf64>
        %y = affine.load %a[%k, %j] : memref<250x250xf64>
        %product = arith.mulf %x, %y : f64
        %new = arith.addf %old, %product : f64
        affine.store %new, %c[%i, %j] : memref<250x250xf64>
      }
    }
  }
  %element = affine.load %c[1, 2] : memref<250x250xf64>
  vector.print %element : f64
  return
}
