// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --inline --sroa --mem2reg --sccp --canonicalize --cse --check-rewrites | laminir run | FileCheck %s

!node = !llvm.struct<"node", (i8, ptr, f64)>
!printf = !llvm.func<i32 (ptr, ...)>

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @strlen(!llvm.ptr) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @exit(i32)

llvm.mlir.global private constant @start("start\00")
llvm.mlir.global private constant @end("end\00")
llvm.mlir.global private constant @integers("[%d|%5u|%-4x|%#o|%+.3d|%lld|%hhd|%*d|%c|%.2s|%%]\0A\00")
llvm.mlir.global private constant @floats("[%f|%08.2f|%.1e|%g|%g|%#.0f|%5G|%.*f]\0A\00")

// A ring of one node.
llvm.mlir.global internal @ring() : !node {
  %none = llvm.mlir.zero : !node
  %itself = llvm.mlir.addressof @ring : !llvm.ptr
  %tag = llvm.mlir.constant(7 : i8) : i8
  %linked = llvm.insertvalue %itself, %none[1] : !node
  %whole = llvm.insertvalue %tag, %linked[0] : !node
  llvm.return %whole : !node
}

llvm.mlir.global_ctors ctors = [@before], priorities = [1 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@after], priorities = [1 : i32], data = [#llvm.zero]

// CHECK: start
llvm.func @before() {
  %text = llvm.mlir.addressof @start : !llvm.ptr
  llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @show(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

llvm.func @formats() {
  %integers = llvm.mlir.addressof @integers : !llvm.ptr
  %floats = llvm.mlir.addressof @floats : !llvm.ptr
  %text = llvm.mlir.addressof @start : !llvm.ptr
  %minus = llvm.mlir.constant(-3 : i32) : i32
  %small = llvm.mlir.constant(65 : i32) : i32
  %byte = llvm.mlir.constant(255 : i32) : i32
  %long = llvm.mlir.constant(-5000000000) : i64
  // CHECK-NEXT: [-3|   65|ff  |0101|+065|-5000000000|-1|65 |A|st|%]
  llvm.call @printf(%integers, %minus, %small, %byte, %small, %small, %long, %byte, %minus, %small, %small, %text) vararg(!printf)
      : (!llvm.ptr, i32, i32, i32, i32, i32, i64, i32, i32, i32, i32, !llvm.ptr) -> i32
  %x = llvm.mlir.constant(-2.5) : f64
  %tiny = llvm.mlir.constant(1.25e-7) : f64
  %infinite = llvm.mlir.constant(0x7FF0000000000000 : f64) : f64
  %one = llvm.mlir.constant(1 : i32) : i32
  // CHECK-NEXT: [-2.500000|-0002.50|-2.5e+00|-2.5|1.25e-07|-2.|  INF|-2.5]
  llvm.call @printf(%floats, %x, %x, %x, %x, %tiny, %x, %infinite, %one, %x) vararg(!printf)
      : (!llvm.ptr, f64, f64, f64, f64, f64, f64, f64, i32, f64) -> i32
  // CHECK-NEXT: start5
  %all_streams = llvm.mlir.zero : !llvm.ptr
  llvm.call @fflush(%all_streams) : (!llvm.ptr) -> i32
  %length = llvm.call @strlen(%text) : (!llvm.ptr) -> i64
  %written = llvm.call @write(%one, %text, %length) : (i32, !llvm.ptr, i64) -> i64
  llvm.call @show(%written) : (i64) -> ()
  llvm.return
}

llvm.func @pointers() {
  // CHECK-NEXT: {{^}}7{{$}}
  %ring = llvm.mlir.addressof @ring : !llvm.ptr
  %first = llvm.load %ring : !llvm.ptr -> !node
  %next = llvm.extractvalue %first[1] : !node
  %tag = llvm.load %next : !llvm.ptr -> i8
  %wide = llvm.sext %tag : i8 to i64
  %show = llvm.mlir.addressof @show : !llvm.ptr
  llvm.call %show(%wide) : !llvm.ptr, (i64) -> ()

  // The size of a type, by way of null.
  // CHECK-NEXT: {{^}}24{{$}}
  %null = llvm.mlir.zero : !llvm.ptr
  %past = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !node
  %size = llvm.ptrtoint %past : !llvm.ptr to i64
  llvm.call @show(%size) : (i64) -> ()

  // A pointer is aligned as an integer, goes far away, and comes back.
  // CHECK-NEXT: {{^}}0{{$}}
  %small = llvm.call @calloc(%size, %size) : (i64, i64) -> !llvm.ptr
  %more = llvm.mlir.constant(1000) : i64
  %heap = llvm.call @realloc(%small, %more) : (!llvm.ptr, i64) -> !llvm.ptr
  %address = llvm.ptrtoint %heap : !llvm.ptr to i64
  %low = llvm.mlir.constant(63) : i64
  %high = llvm.mlir.constant(-64) : i64
  %raised = llvm.add %address, %low : i64
  %rounded = llvm.and %raised, %high : i64
  %aligned = llvm.inttoptr %rounded : i64 to !llvm.ptr
  %away = llvm.getelementptr %aligned[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<1000000000000 x i8>
  %back = llvm.getelementptr %away[-1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<1000000000000 x i8>
  %zero = llvm.load %back {alignment = 64} : !llvm.ptr -> i64
  llvm.call @show(%zero) : (i64) -> ()

  // Lanes of one bit are packed, and a masked store leaves the others alone.
  // CHECK-NEXT: {{^}}5{{$}}
  // CHECK-NEXT: {{^}}1125899906842629{{$}}
  %mask = llvm.mlir.constant(dense<[true, false, true, false]> : vector<4xi1>) : vector<4xi1>
  llvm.store %mask, %back : vector<4xi1>, !llvm.ptr
  %bits = llvm.load %back : !llvm.ptr -> i64
  llvm.call @show(%bits) : (i64) -> ()
  %lanes = llvm.mlir.constant(dense<[1, 2, 3, 4]> : vector<4xi16>) : vector<4xi16>
  %last = llvm.mlir.constant(dense<[false, false, false, true]> : vector<4xi1>) : vector<4xi1>
  llvm.intr.masked.store %lanes, %back, %last {alignment = 2 : i32} : vector<4xi16>, vector<4xi1> into !llvm.ptr
  %old = llvm.atomicrmw add %back, %size monotonic : !llvm.ptr, i64
  llvm.call @show(%old) : (i64) -> ()

  // CHECK-NEXT: {{^}}1125899906842653{{$}}
  %exchanged = llvm.cmpxchg %back, %old, %zero monotonic monotonic : !llvm.ptr, i64
  %kept = llvm.load %back : !llvm.ptr -> i64
  llvm.call @show(%kept) : (i64) -> ()
  llvm.call @free(%heap) : (!llvm.ptr) -> ()
  llvm.return
}

// The interpreter's memrefs have addresses too.
func.func @shared_with_memref() {
  // CHECK-NEXT: {{^}}9{{$}}
  %buffer = memref.alloca() : memref<i64>
  %nine = arith.constant 9 : i64
  memref.store %nine, %buffer[] : memref<i64>
  %index = memref.extract_aligned_pointer_as_index %buffer : memref<i64> -> index
  %address = arith.index_cast %index : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %value = llvm.load %pointer : !llvm.ptr -> i64
  llvm.call @show(%value) : (i64) -> ()
  return
}

func.func @main() {
  llvm.call @formats() : () -> ()
  llvm.call @pointers() : () -> ()
  call @shared_with_memref() : () -> ()
  %well = arith.constant 0 : i32
  llvm.call @exit(%well) : (i32) -> ()
  llvm.call @before() : () -> ()
  return
}

// CHECK-NEXT: end
// CHECK-NOT:  start
llvm.func @after() {
  %text = llvm.mlir.addressof @end : !llvm.ptr
  llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return
}
