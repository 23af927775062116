// RUN: laminir-opt %s --lower-vector-mask | FileCheck %s --check-prefix=MASK
// RUN: laminir-opt %s --lower-vector-multi-reduction | FileCheck %s --check-prefix=MULTI
// RUN: laminir-opt %s --convert-vector-to-llvm=reassociate-fp-reductions | FileCheck %s --check-prefix=ANY-ORDER
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --lower-vector-mask | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-vector-multi-reduction | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-vector-mask --lower-vector-multi-reduction=lowering-strategy=inner-parallel --convert-vector-to-scf='full-unroll target-rank=1' --convert-vector-to-llvm='reassociate-fp-reductions force-32bit-vector-indices=0' --convert-to-llvm | laminir run | FileCheck %s

// MASK-LABEL: func @accesses
// MASK-NOT: vector.mask
// MASK: vector.transfer_read {{.*}}, %arg1 :
// MASK-NEXT: arith.select %arg1
// MASK-NOT: vector.mask
// MASK: %[[BOTH:.*]] = arith.andi %arg1
// MASK-NEXT: vector.gather {{.*}}, %[[BOTH]],
// MASK-NOT: vector.mask
// MASK: vector.transfer_write {{.*}}, %arg1 :
// MULTI-LABEL: func @accesses
// MULTI-COUNT-3: vector.mask
func.func @accesses(%m: memref<4xi32>, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %nines = arith.constant dense<9> : vector<4xi32>
  %read = vector.mask %mask, %nines { vector.transfer_read %m[%c1], %pad : memref<4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %read : vector<4xi32>
  %offsets = arith.constant dense<[3, 2, 1, 0]> : vector<4xindex>
  %own = arith.constant dense<[true, true, true, false]> : vector<4xi1>
  %gathered = vector.mask %mask { vector.gather %m[%c0] [%offsets], %own, %nines : memref<4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %gathered : vector<4xi32>
  vector.mask %mask { vector.transfer_write %nines, %m[%c0] : vector<4xi32>, memref<4xi32> } : vector<4xi1>
  %all = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

// The mask is in the order of the buffer, and the pass-through value is not.
// MASK-LABEL: func @transposed
// MASK: vector.mask
func.func @transposed(%flat: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %m = memref.expand_shape %flat [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
  %mask = arith.constant dense<[[true, true], [false, true]]> : vector<2x2xi1>
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %read = vector.mask %mask, %zeros { vector.transfer_read %m[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xi32>, vector<2x2xi32> } : vector<2x2xi1> -> vector<2x2xi32>
  vector.print %read : vector<2x2xi32>
  return
}

// MASK-LABEL: func @reductions
// MASK: vector.mask {{.*}} vector.multi_reduction
// MULTI-LABEL: func @reductions
// MULTI-NOT: vector.multi_reduction
// MULTI: vector.reduction <add>
// ANY-ORDER-LABEL: func @reductions
// ANY-ORDER: llvm.intr.vector.reduce.fadd{{.*}}reassoc
func.func @reductions(%v: vector<2x2xf32>, %mask: vector<2x2xi1>, %zeros: vector<2xf32>) {
  %sums = vector.mask %mask { vector.multi_reduction <add>, %v, %zeros [1] : vector<2x2xf32> to vector<2xf32> } : vector<2x2xi1> -> vector<2xf32>
  vector.print %sums : vector<2xf32>
  %zero = vector.reduction <add>, %zeros : vector<2xf32> into f32
  vector.print %zero : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<4xi32>
  %numbers = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %numbers, %m[%c0] : memref<4xi32>, vector<4xi32>
  // CHECK: ( ( 1, 0 ), ( 2, 4 ) )
  call @transposed(%m) : (memref<4xi32>) -> ()
  // CHECK-NEXT: ( 2, 9, 4, -1 )
  // CHECK-NEXT: ( 4, 9, 2, 9 )
  // CHECK-NEXT: ( 9, 2, 9, 9 )
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  call @accesses(%m, %mask) : (memref<4xi32>, vector<4xi1>) -> ()
  // CHECK-NEXT: ( 1, 7 )
  // CHECK-NEXT: -0
  %v = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %square = vector.shape_cast %mask : vector<4xi1> to vector<2x2xi1>
  %zeros = arith.constant dense<-0.0> : vector<2xf32>
  call @reductions(%v, %square, %zeros) : (vector<2x2xf32>, vector<2x2xi1>, vector<2xf32>) -> ()
  return
}
