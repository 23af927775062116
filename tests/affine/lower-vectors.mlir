// RUN: laminir-opt %s --lower-affine | FileCheck %s
// RUN: laminir run %s | FileCheck %s --check-prefix=OUT
// RUN: laminir-opt %s --lower-affine | laminir run - | FileCheck %s --check-prefix=OUT

memref.global @numbers : memref<8xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

func.func @main() {
  %m = memref.get_global @numbers : memref<8xi32>
  // CHECK: scf.for
  // CHECK:   vector.load
  // CHECK:   vector.store
  affine.for %i = 0 to 2 {
    %pair = affine.vector_load %m[%i * 2 + 4] : memref<8xi32>, vector<2xi32>
    affine.vector_store %pair, %m[2 - %i * 2] : memref<8xi32>, vector<2xi32>
  }
  // A vector of more dimensions than the buffer.
  // CHECK: vector.load {{.*}} vector<8xi32>
  // CHECK: vector.shape_cast
  // OUT: ( ( 6, 7, 4, 5 ), ( 4, 5, 6, 7 ) )
  %all = affine.vector_load %m[0] : memref<8xi32>, vector<2x4xi32>
  vector.print %all : vector<2x4xi32>
  // A stride that `vector.load` does not take.
  // CHECK: vector.transfer_read
  // CHECK: vector.transfer_write
  // OUT-NEXT: ( 6, 7, 4, 5, 6, 5, 4, 7 )
  %even = memref.subview %m[0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  %two = affine.vector_load %even[0] : memref<4xi32, strided<[2]>>, vector<2xi32>
  affine.vector_store %two, %even[2] : memref<4xi32, strided<[2]>>, vector<2xi32>
  %row = affine.vector_load %m[0] : memref<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}

// CHECK-LABEL: @known_to_divide
// CHECK-NOT: arith.{{select|remsi}}
// CHECK: arith.divsi {{.*}} exact
// CHECK-NOT: arith.{{select|remsi}}
// CHECK: return
func.func @known_to_divide(%n: index) {
  affine.for %i = -12 to %n step 6 {
    %third = affine.apply affine_map<(i) -> (i ceildiv 3 + i mod 6)>(%i)
    vector.print %third : index
  }
  return
}
