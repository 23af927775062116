// RUN: laminir run %s | FileCheck %s
// RUN: laminir opt %s --canonicalize | laminir run - | FileCheck %s
// RUN: laminir opt %s --vector-fix-scale --vector-lower-shift --vector-legalize | laminir run - | FileCheck %s

memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @slide(%v: vector<5xi8>, %k: i64) {
  %0 = vector.shift %v, %k : vector<5xi8>, i64
  %1 = vector.rotate %v, %k : vector<5xi8>, i64
  %2 = vector.shuffle %0, %1 [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] : vector<5xi8>, vector<5xi8>
  vector.print %2 : vector<10xi8>
  return
}

func.func @shifts() {
  %v = arith.constant dense<[1, 2, 3, 4, 5]> : vector<5xi8>
  %two = arith.constant 2 : i64
  %back = arith.constant -1 : i64
  %far = arith.constant 0x100000000 : i64
  // CHECK: ( 3, 4, 5, 0, 0, 3, 4, 5, 1, 2 )
  call @slide(%v, %two) : (vector<5xi8>, i64) -> ()
  // CHECK-NEXT: ( 0, 1, 2, 3, 4, 5, 1, 2, 3, 4 )
  call @slide(%v, %back) : (vector<5xi8>, i64) -> ()
  // CHECK-NEXT: ( 0, 0, 0, 0, 0, 2, 3, 4, 5, 1 )
  call @slide(%v, %far) : (vector<5xi8>, i64) -> ()
  return
}

func.func @moves(%pair: vector<2xi32>, %row: vector<6xi32>, %one: index) {
  // CHECK-NEXT: ( ( 7, 8, 7 ), ( 8, 7, 8 ) )
  %0 = vector.broadcast %pair : vector<2xi32> to vector<3x2xi32>
  %1 = vector.shape_cast %0 : vector<3x2xi32> to vector<2x3xi32>
  vector.print %1 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )
  %2 = vector.shape_cast %row : vector<6xi32> to vector<2x3xi32>
  %3 = vector.transpose %2, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  vector.print %3 : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 4 ), ( 7, 8 ), ( 3, 6 ) )
  %4 = vector.insert %pair, %3 [%one] : vector<2xi32> into vector<3x2xi32>
  vector.print %4 : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 7, 8 ) )
  %5 = vector.insert_strided_slice %pair, %2 {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  vector.print %5 : vector<2x3xi32>
  // CHECK-NEXT: ( 2, 1, 4, 3, 6, 5 )
  %even, %odd = vector.deinterleave %row : vector<6xi32> -> vector<3xi32>
  %6 = vector.interleave %odd, %even : vector<3xi32> -> vector<6xi32>
  vector.print %6 : vector<6xi32>
  // CHECK-NEXT: ( 7, 0, 8, 0 )
  %7 = vector.bitcast %pair : vector<2xi32> to vector<4xi16>
  vector.print %7 : vector<4xi16>
  // CHECK-NEXT: ( 33554433, 196608, 1024 )
  %triples = arith.constant dense<[1, 2, 3, 4]> : vector<4xi24>
  %8 = vector.bitcast %triples : vector<4xi24> to vector<3xi32>
  vector.print %8 : vector<3xi32>
  return
}

func.func @arithmetic(%a: vector<2x3xi32>, %pair: vector<2xi32>, %two: index) {
  %mask = vector.create_mask %two, %two : vector<2x3xi1>
  // CHECK-NEXT: ( 10, 17 )
  %0 = vector.mask %mask { vector.multi_reduction <add>, %a, %pair [1] : vector<2x3xi32> to vector<2xi32> }
    : vector<2x3xi1> -> vector<2xi32>
  vector.print %0 : vector<2xi32>
  // CHECK-NEXT: ( ( 7, 7, 14 ), ( 8, 32, 160 ) )
  // CHECK-NEXT: ( 14, 160 )
  %1:2 = vector.scan <mul>, %a, %pair {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %1#0 : vector<2x3xi32>
  vector.print %1#1 : vector<2xi32>
  // CHECK-NEXT: ( ( 63, 88 ), ( 88, 141 ) )
  %2 = vector.outerproduct %pair, %pair : vector<2xi32>, vector<2xi32>
  %3 = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %a, %2 : vector<2x3xi32>, vector<2x3xi32> into vector<2x2xi32>
  vector.print %3 : vector<2x2xi32>
  return
}

// Floats are combined in order, and a sum does not start from +0.
func.func @floats(%uneven: vector<4xf32>, %zeros: vector<2xf32>) {
  // CHECK-NEXT: {{^1$}}
  %0 = vector.reduction <add>, %uneven : vector<4xf32> into f32
  vector.print %0 : f32
  // CHECK-NEXT: -0
  %1 = vector.reduction <add>, %zeros : vector<2xf32> into f32
  vector.print %1 : f32
  return
}

func.func @memory(%grid: memref<?x?xi32>, %c1: index, %c2: index) {
  %pad = arith.constant -1 : i32
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %pads = arith.constant dense<-1> : vector<3xi32>
  // CHECK-NEXT: ( ( 12, 22, -1 ), ( 13, 23, -1 ) )
  %0 = vector.transfer_read %grid[%c1, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<?x?xi32>, vector<2x3xi32>
  vector.print %0 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 11, 11 ), ( -1, -1 ), ( 13, 13 ) )
  %1 = vector.transfer_read %grid[%c1, %c1], %pad, %mask
    {permutation_map = affine_map<(i, j) -> (j, 0)>, in_bounds = [true, true]} : memref<?x?xi32>, vector<3x2xi32>
  vector.print %1 : vector<3x2xi32>
  // CHECK-NEXT: ( 21, -1, 22 )
  %2 = vector.expandload %grid[%c2, %c1], %mask, %pads : memref<?x?xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %2 : vector<3xi32>
  // CHECK-NEXT: ( 13, -1, 10 )
  %offsets = arith.constant dense<[1, 100, -2]> : vector<3xi8>
  %3 = vector.gather %grid[%c1, %c2][%offsets], %mask, %pads
    : memref<?x?xi32>, vector<3xi8>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %3 : vector<3xi32>
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 10, 21, 22, 13 ), ( 20, 21, 13, -1 ) )
  vector.compressstore %grid[%c1, %c1], %mask, %2 : memref<?x?xi32>, vector<3xi1>, vector<3xi32>
  vector.transfer_write %3, %grid[%c2, %c2] : vector<3xi32>, memref<?x?xi32>
  %4 = affine.vector_load %grid[0, 0] : memref<?x?xi32>, vector<3x4xi32>
  vector.print %4 : vector<3x4xi32>
  return
}

// Rows of three lanes are padded in a register, but not in the buffer.
func.func @vector_elements(%a: vector<2x3xi32>, %c1: index) {
  %scalars = memref.alloca() : memref<2x3xi32>
  %whole = vector.type_cast %scalars : memref<2x3xi32> to memref<vector<2x3xi32>>
  memref.store %a, %whole[] : memref<vector<2x3xi32>>
  // CHECK-NEXT: {{^5$}}
  %0 = memref.load %scalars[%c1, %c1] : memref<2x3xi32>
  vector.print %0 : i32
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( -1, -1, -1 ) )
  %rows = memref.alloca() : memref<2xvector<3xi32>>
  %pads = arith.constant dense<-1> : vector<3xi32>
  vector.transfer_write %a, %rows[%c1] : vector<2x3xi32>, memref<2xvector<3xi32>>
  %1 = vector.transfer_read %rows[%c1], %pads : memref<2xvector<3xi32>>, vector<2x3xi32>
  vector.print %1 : vector<2x3xi32>
  // CHECK-NEXT: ( 1, 2, 3 )
  %2 = vector.load %rows[%c1] : memref<2xvector<3xi32>>, vector<3xi32>
  vector.print %2 : vector<3xi32>
  return
}

// Each `i1` has a byte in a buffer, but a bit in a register.
func.func @flags(%c1: index) {
  %flags = memref.alloca() : memref<4xi1>
  %set = arith.constant dense<[false, true, true, false]> : vector<4xi1>
  affine.vector_store %set, %flags[0] : memref<4xi1>, vector<4xi1>
  // CHECK-NEXT: {{^1$}}
  %0 = memref.load %flags[%c1] : memref<4xi1>
  vector.print %0 : i1
  return
}

func.func @scalable() -> vector<[3]xindex> {
  %scale = vector.vscale
  %steps = vector.step : vector<[3]xindex>
  %scales = vector.broadcast %scale : index to vector<[3]xindex>
  %sum = arith.addi %steps, %scales : vector<[3]xindex>
  return %sum : vector<[3]xindex>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  %row = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %uneven = arith.constant dense<[1.0e9, 1.0, -1.0e9, 1.0]> : vector<4xf32>
  %zeros = arith.constant dense<-0.0> : vector<2xf32>
  %global = memref.get_global @grid : memref<3x4xi32>
  %grid = memref.cast %global : memref<3x4xi32> to memref<?x?xi32>
  call @shifts() : () -> ()
  call @moves(%pair, %row, %c1) : (vector<2xi32>, vector<6xi32>, index) -> ()
  call @arithmetic(%a, %pair, %c2) : (vector<2x3xi32>, vector<2xi32>, index) -> ()
  call @floats(%uneven, %zeros) : (vector<4xf32>, vector<2xf32>) -> ()
  call @memory(%grid, %c1, %c2) : (memref<?x?xi32>, index, index) -> ()
  call @vector_elements(%a, %c1) : (vector<2x3xi32>, index) -> ()
  call @flags(%c1) : (index) -> ()
  // CHECK-NEXT: ( 1, 2, 3 )
  %sum = call @scalable() : () -> vector<[3]xindex>
  vector.print %sum : vector<[3]xindex>
  return
}
