// RUN: laminir build %s -o - | FileCheck %s
// RUN: laminir build %s -o - --cpu generic | FileCheck %s --check-prefix=GENERIC
// RUN: not laminir build %s -o - --cpu no-such-processor 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: not laminir build %s -o %t.o --entry sum 2>&1 | FileCheck %s --check-prefix=ENTRY

// GENERIC: "target-cpu"="generic"
// CPU: error: LLVM knows no processor 'no-such-processor'
// ENTRY: error: only an executable has an --entry

// CHECK-LABEL: define {{.*}}@unfused(
// CHECK-NEXT:  b0:
// CHECK-NEXT:    fmul double
// CHECK-NEXT:    fadd double
func.func @unfused(%a: f64, %b: f64, %c: f64) -> f64 {
  %product = arith.mulf %a, %b : f64
  %sum = arith.addf %product, %c : f64
  return %sum : f64
}

// CHECK-LABEL: define {{.*}}@fusable(
// CHECK-NEXT:  b0:
// CHECK-NEXT:    fmul contract double
// CHECK-NEXT:    fadd contract double
func.func @fusable(%a: f64, %b: f64, %c: f64) -> f64 {
  %product = arith.mulf %a, %b fastmath<contract> : f64
  %sum = arith.addf %product, %c fastmath<contract> : f64
  return %sum : f64
}

// CHECK-LABEL: define {{.*}}@double_each(
// CHECK:         fmul <{{[0-9]+}} x float>
func.func @double_each(%m: memref<1024xf32>) {
  %two = arith.constant 2.0 : f32
  affine.for %i = 0 to 1024 {
    %x = affine.load %m[%i] : memref<1024xf32>
    %y = arith.mulf %x, %two : f32
    affine.store %y, %m[%i] : memref<1024xf32>
  }
  return
}

// Too little work for threads.
// CHECK-LABEL: define {{.*}}@small_loop(
// CHECK-NOT:     @laminir.parallel
func.func @small_loop(%m: memref<64xf32>, %x: f32) {
  affine.parallel (%i) = (0) to (64) {
    affine.store %x, %m[%i] : memref<64xf32>
  }
  return
}

// CHECK-LABEL: define {{.*}}@large_loop(
// CHECK:         call {{.*}}@laminir.parallel
func.func @large_loop(%m: memref<1000000xf32>, %x: f32) {
  affine.parallel (%i) = (0) to (1000000) {
    affine.store %x, %m[%i] : memref<1000000xf32>
  }
  return
}
