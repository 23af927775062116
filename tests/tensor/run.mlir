// What each op gives, on tensors and once they are buffers.

// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --inline --canonicalize --check-rewrites | laminir run | FileCheck %s
// RUN: laminir-opt %s --tensors-to-buffers | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline | laminir run --check-leaks | FileCheck %s
// RUN: laminir-opt %s --one-shot-bufferize=copy-before-write | laminir run | FileCheck %s

!grid = tensor<?x?xi32>

// Prints the sizes, and then the elements on one line.
func.func private @show(%t: !grid) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : !grid
  %columns = tensor.dim %t, %c1 : !grid
  vector.print %rows : index punctuation <comma>
  vector.print %columns : index punctuation <open>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = tensor.extract %t[%i, %j] : !grid
      vector.print %x : i32 punctuation <comma>
    }
  }
  vector.print punctuation <newline>
  return
}

func.func private @counting(%rows: index, %columns: index) -> !grid {
  %t = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %start = arith.muli %i, %columns : index
    %k = arith.addi %start, %j : index
    %x = arith.index_cast %k : index to i32
    tensor.yield %x : i32
  } : !grid
  return %t : !grid
}

func.func private @rank(%t: tensor<*xi32>) -> (index, tensor<*xi32>) {
  %rank = tensor.rank %t : tensor<*xi32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<*xi32>
  return %rank, %copy : index, tensor<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %seven = arith.constant 7 : i32

  // CHECK: 2, 3( 0, 1, 2, 3, 4, 5,
  %t = call @counting(%c2, %c3) : (index, index) -> !grid
  call @show(%t) : (!grid) -> ()
  // CHECK-NEXT: 0, 3(
  %none = call @counting(%c0, %c3) : (index, index) -> !grid
  call @show(%none) : (!grid) -> ()
  // CHECK-NEXT: 1, 2( 9, 9,
  %splat = tensor.splat %nine[%c1, %c2] : !grid
  call @show(%splat) : (!grid) -> ()
  // CHECK-NEXT: 2, 2( 9, 7, 7, 7,
  %listed = tensor.from_elements %nine, %seven, %seven, %seven : tensor<2x2xi32>
  %any_listed = tensor.cast %listed : tensor<2x2xi32> to !grid
  call @show(%any_listed) : (!grid) -> ()
  // CHECK-NEXT: 2, 3( 0, 1, 2, 9, 4, 5,
  %inserted = tensor.insert %nine into %t[%c1, %c0] : !grid
  call @show(%inserted) : (!grid) -> ()

  // CHECK-NEXT: 2, 2( 2, 0, 5, 3,
  %reversed = tensor.extract_slice %t[0, 2] [%c2, %c2] [1, -2] : !grid to !grid
  call @show(%reversed) : (!grid) -> ()
  // CHECK-NEXT: 2, 3( 0, 1, 3, 3, 4, 4,
  %row = tensor.extract_slice %t[1, 0] [1, 2] [1, 1] : !grid to tensor<2xi32>
  %as_column = tensor.insert_slice %row into %t[0, 2] [2, 1] [1, 1] : tensor<2xi32> into !grid
  call @show(%as_column) : (!grid) -> ()
  // Each iteration sees the shared tensor as it was before the loop.
  // CHECK-NEXT: 2, 3( 3, 4, 5, 0, 1, 2,
  %swapped = scf.forall (%i) in (2) shared_outs(%s = %t) -> !grid {
    %other = arith.subi %c1, %i : index
    %part = tensor.extract_slice %s[%other, 0] [1, 3] [1, 1] : !grid to tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %s[%i, 0] [1, 3] [1, 1] : tensor<3xi32> into !grid
    }
  }
  call @show(%swapped) : (!grid) -> ()

  // CHECK-NEXT: 2, 3( 7, 7, 7, 9, 9, 7,
  %padded = tensor.pad %splat low[%c1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %seven : i32
  } : !grid to !grid
  call @show(%padded) : (!grid) -> ()
  // The region would divide by zero at the first element, which is the source's.
  // CHECK-NEXT: 1, 4( 9, 9, 4, 3,
  %computed = tensor.pad %splat low[0, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %divisor = arith.index_cast %j : index to i32
    %x = arith.divui %nine, %divisor : i32
    tensor.yield %x : i32
  } : !grid to !grid
  call @show(%computed) : (!grid) -> ()
  // CHECK-NEXT: 2, 5( 0, 1, 2, 9, 7, 3, 4, 5, 7, 7,
  %joined = tensor.concat dim(1) %t, %listed : (!grid, tensor<2x2xi32>) -> !grid
  call @show(%joined) : (!grid) -> ()

  // CHECK-NEXT: 1, 4( 2, 0, 5, 3,
  %line = tensor.collapse_shape %reversed [[0, 1]] : !grid into tensor<?xi32>
  %c4 = arith.constant 4 : index
  %wide = tensor.expand_shape %line [[0, 1]] output_shape [%c1, %c4] : tensor<?xi32> into !grid
  call @show(%wide) : (!grid) -> ()
  // CHECK-NEXT: 4, 1( 2, 0, 5, 3,
  %shape = tensor.from_elements %c4, %c1 : tensor<2xindex>
  %tall = tensor.reshape %reversed(%shape) : (!grid, tensor<2xindex>) -> !grid
  call @show(%tall) : (!grid) -> ()
  // CHECK-NEXT: 1, 1( 1065353216,
  %one = arith.constant dense<1.0> : tensor<1x1xf32>
  %bits = tensor.bitcast %one : tensor<1x1xf32> to !grid
  call @show(%bits) : (!grid) -> ()
  // CHECK-NEXT: 2
  // CHECK-NEXT: 2, 2( 2, 0, 5, 3,
  %unranked = tensor.cast %reversed : !grid to tensor<*xi32>
  %rank, %copy = call @rank(%unranked) : (tensor<*xi32>) -> (index, tensor<*xi32>)
  vector.print %rank : index
  %ranked = tensor.cast %copy : tensor<*xi32> to !grid
  call @show(%ranked) : (!grid) -> ()

  // CHECK-NEXT: 4, 1( 2, 0, 5, 3,
  %any_tall = tensor.reshape %unranked(%shape) : (tensor<*xi32>, tensor<2xindex>) -> !grid
  call @show(%any_tall) : (!grid) -> ()

  // CHECK-NEXT: 2, 2( 2, 5, 0, 3,
  %listed_at = arith.constant dense<[[2], [0]]> : tensor<2x1xi8>
  %at = tensor.cast %listed_at : tensor<2x1xi8> to tensor<?x1xi8>
  %columns = tensor.gather %t[%at] gather_dims([1]) : (!grid, tensor<?x1xi8>) -> !grid
  call @show(%columns) : (!grid) -> ()
  // CHECK-NEXT: 2, 3( 7, 1, 9, 7, 4, 7,
  %scattered = tensor.scatter %any_listed into %t[%at] scatter_dims([1]) unique : (!grid, !grid, tensor<?x1xi8>) -> !grid
  call @show(%scattered) : (!grid) -> ()

  // Nothing has changed the first tensor.
  // CHECK-NEXT: 2, 3( 0, 1, 2, 3, 4, 5,
  call @show(%t) : (!grid) -> ()
  return
}
