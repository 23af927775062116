// RUN: laminir-opt %s --convert-math-to-libm | FileCheck %s --check-prefix=LIBM
// RUN: laminir-opt %s --convert-math-to-funcs | FileCheck %s --check-prefix=FUNCS
// RUN: laminir-opt %s --math-uplift-to-fma | FileCheck %s --check-prefix=FMA
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-math-to-libm | laminir run | FileCheck %s
// RUN: laminir-opt %s --convert-math-to-funcs | laminir run | FileCheck %s
// RUN: laminir-opt %s --math-uplift-to-fma | laminir run | FileCheck %s
// RUN: laminir-opt %s --convert-math-to-libm --convert-math-to-funcs --test-lower-to-llvm | laminir run | FileCheck %s

// LIBM-LABEL: func @functions
// LIBM: llvm.call @tanhf(
// LIBM-COUNT-2: llvm.call @atan2(
// LIBM: math.ipowi
// LIBM: math.exp {{.*}} tensor<1xf32>
// FUNCS-LABEL: func @functions
// FUNCS: math.tanh
// FUNCS-NOT: math.ipowi
// FUNCS: llvm.call @laminir.power
func.func @functions(%x: f32, %v: vector<2xf64>, %n: i32) {
  %tanh = math.tanh %x : f32
  vector.print %tanh : f32
  %angles = math.atan2 %v, %v : vector<2xf64>
  vector.print %angles : vector<2xf64>
  %power = math.ipowi %n, %n : i32
  vector.print %power : i32
  %t = tensor.from_elements %x : tensor<1xf32>
  %e = math.exp %t : tensor<1xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %e[%c0] : tensor<1xf32>
  vector.print %first : f32
  return
}

// FMA-LABEL: func @sums
// FMA-NEXT: math.fma %arg0, %arg0, %arg1 fastmath<contract> : f32
// FMA-NOT: math.fma
func.func @sums(%x: f32, %y: f32) {
  %loose = arith.mulf %x, %x fastmath<contract, nnan> : f32
  %fused = arith.addf %y, %loose fastmath<contract> : f32
  %strict = arith.mulf %fused, %y : f32
  %a = arith.addf %strict, %y fastmath<contract> : f32
  %other = arith.mulf %a, %y fastmath<contract> : f32
  %b = arith.addf %other, %y : f32
  vector.print %b : f32
  return
}

func.func @main() {
  %half = arith.constant 0.5 : f32
  %two = arith.constant 2.0 : f32
  %v = arith.constant dense<[1.0, -1.0]> : vector<2xf64>
  %n = arith.constant 3 : i32
  // CHECK: 0.462117
  // CHECK-NEXT: ( 0.785398, -2.35619 )
  // CHECK-NEXT: 27
  // CHECK-NEXT: 1.64872
  call @functions(%half, %v, %n) : (f32, vector<2xf64>, i32) -> ()
  // CHECK-NEXT: 15
  call @sums(%half, %two) : (f32, f32) -> ()
  return
}
