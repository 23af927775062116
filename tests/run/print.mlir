// RUN: laminir run %s | FileCheck %s

func.func private @printI64(i64)
func.func private @printF64(f64)
func.func private @printNewline()

// CHECK:      ( ( 1, -2 ), ( 3, 4 ) )
// CHECK-NEXT: ( 0.1, 100000, 1e+06, 1.5e-05, -0, inf, nan )
// CHECK-NEXT: ( 1, 0 )
// CHECK-NEXT: 18446744073709551615
// CHECK-NEXT: ( 2, -2 )
// CHECK-NEXT: -30.333333
func.func @main() {
  %rows = arith.constant dense<[[1, -2], [3, 4]]> : vector<2x2xi8>
  vector.print %rows : vector<2x2xi8>
  %floats = arith.constant dense<[0.1, 1.0e5, 1.0e6, 1.5e-5, -0.0, 0x7F800000, 0x7FC00000]> : vector<7xf32>
  vector.print %floats : vector<7xf32>
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  vector.print %mask : vector<2xi1>
  %index = arith.constant -1 : index
  vector.print %index : index
  %pair = arith.constant dense<[1, -2]> : vector<2xi32>
  %twice = arith.addi %pair, %pair : vector<2xi32>
  %chosen = arith.select %mask, %twice, %pair : vector<2xi1>, vector<2xi32>
  vector.print %chosen : vector<2xi32>
  %whole = arith.constant -3 : i64
  %third = arith.constant 0.33333333333 : f64
  call @printI64(%whole) : (i64) -> ()
  call @printF64(%third) : (f64) -> ()
  call @printNewline() : () -> ()
  return
}
