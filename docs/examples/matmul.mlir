// Multiplies two small matrices, and prints one element of the product: 20.
func.func @matmul(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %sum = affine.for %k = 0 to 4 iter_args(%partial = %zero) -> f32 {
        %x = affine.load %a[%i, %k] : memref<4x4xf32>
        %y = affine.load %b[%k, %j] : memref<4x4xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %partial, %product : f32
        affine.yield %next : f32
      }
      affine.store %sum, %c[%i, %j] : memref<4x4xf32>
    }
  }
  return
}

func.func @main() {
  %a = memref.alloc() : memref<4x4xf32>
  %c = memref.alloc() : memref<4x4xf32>
  affine.for %n = 0 to 16 {
    %i = affine.apply affine_map<(n) -> (n floordiv 4)>(%n)
    %j = affine.apply affine_map<(n) -> (n mod 4)>(%n)
    %sum = arith.addi %i, %j : index
    %whole = arith.index_cast %sum : index to i32
    %element = arith.sitofp %whole : i32 to f32
    affine.store %element, %a[%i, %j] : memref<4x4xf32>
  }
  call @matmul(%a, %a, %c) : (memref<4x4xf32>, memref<4x4xf32>, memref<4x4xf32>) -> ()
  %element = affine.load %c[0, 1] : memref<4x4xf32>
  vector.print %element : f32
  memref.dealloc %a : memref<4x4xf32>
  memref.dealloc %c : memref<4x4xf32>
  return
}
