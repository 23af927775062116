// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-vector-to-scf --convert-scf-to-cf --expand-strided-metadata --convert-vector-to-llvm --finalize-memref-to-llvm --convert-math-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | laminir run | FileCheck %s
// RUN: laminir-opt %s --lower-affine --convert-scf-to-cf --convert-cf-to-llvm --convert-func-to-llvm --convert-arith-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm --convert-vector-to-llvm | laminir run | FileCheck %s

func.func @of_length(%buffer: memref<9xi8>, %length: index) -> memref<*xi8> {
  %part = memref.subview %buffer[0] [%length] [1] : memref<9xi8> to memref<?xi8, strided<[1]>>
  %unranked = memref.cast %part : memref<?xi8, strided<[1]>> to memref<*xi8>
  return %unranked : memref<*xi8>
}

func.func @show(%memref: memref<*xi8>) {
  %c0 = arith.constant 0 : index
  %length = memref.dim %memref, %c0 : memref<*xi8>
  vector.print %length : index
  return
}

// Values from earlier iterations stay as they were, also when they trade places.
// CHECK:      5
// CHECK-NEXT: 4
// CHECK-NEXT: 2
// CHECK-NEXT: 1
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %buffer = memref.alloca() : memref<9xi8>
  %one = call @of_length(%buffer, %c1) : (memref<9xi8>, index) -> memref<*xi8>
  %two = call @of_length(%buffer, %c2) : (memref<9xi8>, index) -> memref<*xi8>
  %end:4 = scf.for %i = %c3 to %c6 step %c1 iter_args(%last = %one, %earlier = %one, %a = %one, %b = %two)
      -> (memref<*xi8>, memref<*xi8>, memref<*xi8>, memref<*xi8>) {
    %new = func.call @of_length(%buffer, %i) : (memref<9xi8>, index) -> memref<*xi8>
    scf.yield %new, %last, %b, %a : memref<*xi8>, memref<*xi8>, memref<*xi8>, memref<*xi8>
  }
  call @show(%end#0) : (memref<*xi8>) -> ()
  call @show(%end#1) : (memref<*xi8>) -> ()
  call @show(%end#2) : (memref<*xi8>) -> ()
  call @show(%end#3) : (memref<*xi8>) -> ()
  return
}
