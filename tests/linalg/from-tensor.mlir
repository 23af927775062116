// RUN: laminir-opt %s --convert-tensor-to-linalg | FileCheck %s --check-prefix=IR
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-tensor-to-linalg | laminir run | FileCheck %s

func.func @show(%t: tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 99 : index
  %v = vector.transfer_read %t[%c0], %pad : tensor<?xindex>, vector<6xindex>
  vector.print %v : vector<6xindex>
  return
}

// IR-LABEL: func @pads
// IR: %[[FILLED:.*]] = linalg.fill ins(%arg1
// IR-NEXT: tensor.insert_slice %arg0 into %[[FILLED]][%arg1]
// IR: tensor.pad
// IR-NEXT: ^bb0
// IR-NEXT: arith.divui
func.func @pads(%t: tensor<?xindex>, %n: index) {
  %plain = tensor.pad %t low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %n : index
  } : tensor<?xindex> to tensor<?xindex>
  call @show(%plain) : (tensor<?xindex>) -> ()

  // The region would divide by zero at the first element of the source.
  %computed = tensor.pad %t low[0] high[1] {
  ^bb0(%i: index):
    %x = arith.divui %n, %i : index
    tensor.yield %x : index
  } : tensor<?xindex> to tensor<?xindex>
  call @show(%computed) : (tensor<?xindex>) -> ()
  return
}

func.func @main() {
  %numbers = arith.constant dense<[7, 8]> : tensor<2xindex>
  %t = tensor.cast %numbers : tensor<2xindex> to tensor<?xindex>
  %two = arith.constant 2 : index
  // CHECK: ( 2, 2, 7, 8, 2, 99 )
  // CHECK-NEXT: ( 7, 8, 1, 99, 99, 99 )
  call @pads(%t, %two) : (tensor<?xindex>, index) -> ()
  return
}
