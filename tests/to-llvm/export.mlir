// RUN: laminir-opt %s --convert-to-llvm --llvm-legalize-for-export | FileCheck %s --check-prefix=IR
// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --convert-to-llvm --llvm-legalize-for-export | laminir run | FileCheck %s

// IR-LABEL: func @choose
// IR-NEXT: llvm.cond_br %arg0, ^bb1(%arg1 : i32), ^bb3(%arg2 : i32)
// IR: llvm.cond_br %arg0, ^bb2, ^bb2
// IR: ^bb3(%[[X:.*]]: i32)
// IR-NEXT: llvm.br ^bb1(%[[X]] : i32)
func.func @choose(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^chosen(%a : i32), ^chosen(%b : i32)
^chosen(%x: i32):
  cf.cond_br %c, ^end, ^end
^end:
  return %x : i32
}

func.func @main() {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %x = call @choose(%false, %one, %two) : (i1, i32, i32) -> i32
  // CHECK: 2
  vector.print %x : i32
  return
}
