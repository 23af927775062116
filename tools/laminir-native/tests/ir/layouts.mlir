// RUN: laminir opt %s --polyhedral-optimize --cpu=skylake-avx512 --remarks -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir run %t --native | FileCheck %s --check-prefix=OUT

// The operand that is only read is transposed, and no check refuses that.
// WHY:         optimized: {{.*}}with operands packed
// CHECK-LABEL: @product(
// CHECK-NOT:     arith.cmpi sge, %strides
// CHECK:         affine.if
func.func @product(%a: memref<64x64xi32>, %b: memref<64x64xi32, strided<[?, ?]>>, %c: memref<64x64xi32>) {
  affine.for %i = 0 to 64 {
    affine.for %k = 0 to 64 {
      affine.for %j = 0 to 64 {
        %x = affine.load %a[%i, %k] : memref<64x64xi32>
        %y = affine.load %b[%k, %j] : memref<64x64xi32, strided<[?, ?]>>
        %old = affine.load %c[%i, %j] : memref<64x64xi32>
        %term = arith.muli %x, %y : i32
        %new = arith.addi %old, %term : i32
        affine.store %new, %c[%i, %j] : memref<64x64xi32>
      }
    }
  }
  return
}

// Nothing passes from row to row, so the rows stay in their order.
// WHY:         optimized: made parallel
// CHECK-LABEL: @add_bias(
// CHECK-NOT:     vector
// CHECK:         return
func.func @add_bias(%m: memref<1000x1000xf32>, %bias: memref<1000xf32>) {
  affine.for %i = 0 to 1000 {
    affine.for %j = 0 to 1000 {
      %x = affine.load %m[%i, %j] : memref<1000x1000xf32>
      %y = affine.load %bias[%j] : memref<1000xf32>
      %sum = arith.addf %x, %y : f32
      affine.store %sum, %m[%i, %j] : memref<1000x1000xf32>
    }
  }
  return
}

// With a[i, j] = i + 2j, the element (1, 2) of a times its transpose is the sum of (1 + 2k)(2 + 2k).
// OUT: 353600
func.func @main() {
  %a = memref.alloc() : memref<64x64xi32>
  %c = memref.alloc() : memref<64x64xi32>
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      %place = affine.apply affine_map<(i, j) -> (i + 2 * j)>(%i, %j)
      %x = arith.index_cast %place : index to i32
      affine.store %x, %a[%i, %j] : memref<64x64xi32>
      affine.store %zero, %c[%i, %j] : memref<64x64xi32>
    }
  }
  %transposed = memref.transpose %a (i, j) -> (j, i) : memref<64x64xi32> to memref<64x64xi32, strided<[1, 64]>>
  %b = memref.cast %transposed : memref<64x64xi32, strided<[1, 64]>> to memref<64x64xi32, strided<[?, ?]>>
  call @product(%a, %b, %c) : (memref<64x64xi32>, memref<64x64xi32, strided<[?, ?]>>, memref<64x64xi32>) -> ()
  %result = affine.load %c[1, 2] : memref<64x64xi32>
  vector.print %result : i32
  return
}
