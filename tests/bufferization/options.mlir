// RUN: laminir-opt %s --one-shot-bufferize | FileCheck %s --check-prefix=INSIDE
// RUN: laminir-opt %s --one-shot-bufferize='unknown-type-conversion=identity-layout-map buffer-alignment=0' | FileCheck %s --check-prefix=PLAIN
// RUN: laminir-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s --check-prefix=INFER
// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=fully-dynamic-layout-map' | FileCheck %s --check-prefix=DYNAMIC
// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries copy-before-write' | FileCheck %s --check-prefix=COPIES
// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries no-analysis-func-filter=f' | FileCheck %s --check-prefix=COPIES
// RUN: laminir-opt %s --one-shot-bufferize=dialect-filter=linalg | FileCheck %s --check-prefix=FILTER
// RUN: laminir-opt %s --one-shot-bufferize='bufferize-function-boundaries test-analysis-only' | FileCheck %s --check-prefix=MARKS
// RUN: laminir-opt %s --one-shot-bufferize='print-conflicts analysis-heuristic=top-down check-parallel-regions' -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: laminir-opt %s --tensors-to-buffers | FileCheck %s --check-prefix=WHOLE
// RUN: not laminir-opt %s --one-shot-bufferize=buffer-alignment=3 2>&1 | FileCheck %s --check-prefix=ODD

// WHY: remark: {{.*}} needs a copy of

// INSIDE: func @f(%arg0: tensor<4xi32>,
// INSIDE-NEXT: bufferization.to_buffer %arg0 read_only : tensor<4xi32> to memref<4xi32, strided<[?], offset: ?>>
// INSIDE: memref.copy
// INSIDE: bufferization.to_tensor {{.*}} restrict

// PLAIN: bufferization.to_buffer %arg0 read_only : tensor<4xi32> to memref<4xi32>{{$}}
// PLAIN: memref.alloc() : memref<4xi32>

// INFER: func @f(%arg0: memref<4xi32, strided<[?], offset: ?>>, {{.*}} -> (memref<4xi32, strided<[?], offset: ?>>, memref<4xi32>)
// INFER-NOT: memref.copy

// DYNAMIC: -> (memref<4xi32, strided<[?], offset: ?>>, memref<4xi32, strided<[?], offset: ?>>)

// COPIES: memref.copy %arg0

// FILTER: tensor.insert
// FILTER: linalg.fill {{.*}} memref<4xi32>

// MARKS: tensor.insert {{.*}} {__inplace_operands_attr__ = ["none", "true", "none"]}
// MARKS: linalg.fill {__inplace_operands_attr__ = ["none", "false"]}

// WHOLE: func @f(%arg0: memref<4xi32>, {{.*}} -> (memref<4xi32>, memref<4xi32>)
// WHOLE: memref.copy %arg0

// ODD: 'buffer-alignment' must be 0 or a power of two

func.func @f(%t: tensor<4xi32>, %x: i32, %i: index) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = tensor.insert %x into %t[%i] : tensor<4xi32>
  %1 = linalg.fill ins(%x : i32) outs(%0 : tensor<4xi32>) -> tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}
