// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize | FileCheck %s
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize --remarks --verify-diagnostics -o /dev/null
// RUN: laminir-opt %s --cpu=x86-64-v4 --polyhedral-optimize=print-schedule -o /dev/null 2>&1 | FileCheck %s --check-prefix=PLAN

// Nothing is known of a public function's arguments. A whole block has no test in it.
// CHECK-LABEL: @product
// CHECK: memref.extract_aligned_pointer_as_index
// CHECK: affine.if
// CHECK: %[[PACKED:.*]] = memref.alloc({{.*}}) {alignment = 64 : i64} : memref<?xf64>
// CHECK: scf.parallel
// CHECK: :18 = scf.for {{.*}} iter_args
// CHECK-NOT: .if
// CHECK-NOT: store
// CHECK: scf.yield
// CHECK: memref.dealloc %[[PACKED]]
// PLAN-LABEL: // @product
// PLAN: S0(%i, %j, %k) where 0 <= %i
// PLAN: writes %C[%i][%j]
// PLAN: rectangle from d0, d1 in tiles of {{.*}}, d2 in tiles of 256, {{.*}} vectors of 8
func.func @product(%A: memref<?xf64>, %B: memref<?xf64>, %C: memref<?xf64>, %n: index, %row: index) {
  // expected-remark-re @below {{optimized: in blocks of {{.*}} check of overlap; {{.*}} check of shapes}}
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      affine.for %k = 0 to %n {
        %a = affine.load %A[%i * symbol(%row) + %k] : memref<?xf64>
        %b = affine.load %B[%k * symbol(%row) + %j] : memref<?xf64>
        %c = affine.load %C[%i * symbol(%row) + %j] : memref<?xf64>
        %p = arith.mulf %a, %b : f64
        %s = arith.addf %c, %p : f64
        affine.store %s, %C[%i * symbol(%row) + %j] : memref<?xf64>
      }
    }
  }
  return
}

// PLAN-LABEL: // @stencil
// PLAN: wavefront of d0 and d1 in tiles of
// PLAN: S0 at (%t, 2 * %t + %i)
// PLAN: S1 at (%t, 2 * %t + %i + 1)
func.func @stencil(%A: memref<?xf32>, %B: memref<?xf32>, %steps: index, %n: index) {
  // expected-remark @below {{optimized: skewed; tiled through time, in wavefronts}}
  affine.for %t = 0 to %steps {
    affine.for %i = 1 to %n {
      %left = affine.load %A[%i - 1] : memref<?xf32>
      %right = affine.load %A[%i + 1] : memref<?xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %B[%i] : memref<?xf32>
    }
    affine.for %i = 1 to %n {
      %x = affine.load %B[%i] : memref<?xf32>
      affine.store %x, %A[%i] : memref<?xf32>
    }
  }
  return
}

// The carried sum gets an element for each column, so that the loops can change places.
// CHECK-LABEL: @column_sums
// CHECK: memref.alloc({{.*}}) : memref<?xf64>
// CHECK: affine.vector_load
// CHECK: memref.dealloc
func.func @column_sums(%A: memref<?x?xf64>, %sums: memref<?xf64>, %n: index) {
  %zero = arith.constant 0.0 : f64
  // expected-remark @below {{optimized: vectorized along %j}}
  affine.for %j = 0 to %n {
    %sum = affine.for %i = 0 to %n iter_args(%part = %zero) -> f64 {
      %x = affine.load %A[%i, %j] : memref<?x?xf64>
      %next = arith.addf %part, %x : f64
      affine.yield %next : f64
    }
    affine.store %sum, %sums[%j] : memref<?xf64>
  }
  return
}

// A sum of floats keeps its order.
// CHECK-LABEL: @total
// CHECK-NEXT: arith.constant
// CHECK-NEXT: affine.for {{.*}} iter_args
// CHECK-NEXT: affine.for {{.*}} iter_args
// CHECK-NOT: vector
// CHECK: return
func.func @total(%A: memref<?x?xf64>, %n: index) -> f64 {
  %zero = arith.constant 0.0 : f64
  // expected-remark @below {{left alone}}
  %all = affine.for %i = 0 to %n iter_args(%outer = %zero) -> f64 {
    %row = affine.for %j = 0 to %n iter_args(%part = %outer) -> f64 {
      %x = affine.load %A[%i, %j] : memref<?x?xf64>
      %next = arith.addf %part, %x : f64
      affine.yield %next : f64
    }
    affine.yield %row : f64
  }
  return %all : f64
}

// What prints is no part of a model, but the loops beside it are. Nothing needs the load between them.
// PLAN-LABEL: // @prints
// PLAN: S0 at (%j, %i)
// PLAN-NOT: S1 at (%j, %i)
func.func @prints(%A: memref<?x?xf32>, %x: f32, %n: index) {
  // expected-remark @below {{not modelled, because of 'vector.print'}}
  affine.for %t = 0 to 3 {
    vector.print %t : index
    // expected-remark @below {{optimized: interchanged to put %j innermost}}
    affine.for %j = 0 to %n {
      affine.for %i = 0 to %n {
        affine.store %x, %A[%i, %j] : memref<?x?xf32>
      }
    }
    %unused = affine.load %A[0, 0] : memref<?x?xf32>
    affine.for %i = 0 to %n {
      affine.store %x, %A[%i, 0] : memref<?x?xf32>
    }
  }
  return
}

func.func @no_counter(%A: memref<f32>, %x: f32) {
  // expected-remark @below {{not optimized: it has no counter}}
  affine.parallel () = () to () {
    affine.store %x, %A[] : memref<f32>
  }
  return
}

func.func @passes_a_string(%A: memref<?xi32>, %B: memref<?x?xindex>, %n: index) {
  // expected-remark @below {{not modelled, because of 'builtin.unrealized_conversion_cast'}}
  affine.for %i = 0 to %n {
    %x = affine.load %A[%i] : memref<?xi32>
    %text = builtin.unrealized_conversion_cast %x : i32 to !string.str
    // expected-remark @below {{left alone}}
    affine.for %j = 0 to %n {
      %length = string.length %text
      affine.store %length, %B[%i, %j] : memref<?x?xindex>
    }
  }
  return
}
