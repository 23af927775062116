// Each function is caught doing what is undefined.
// RUN: not laminir run %s --entry past_the_end 2>&1 | FileCheck %s --check-prefix=PAST_THE_END
// RUN: not laminir run %s --entry not_inbounds 2>&1 | FileCheck %s --check-prefix=NOT_INBOUNDS
// RUN: not laminir run %s --entry other_buffer 2>&1 | FileCheck %s --check-prefix=OTHER_BUFFER
// RUN: not laminir run %s --entry after_free 2>&1 | FileCheck %s --check-prefix=AFTER_FREE
// RUN: not laminir run %s --entry double_free 2>&1 | FileCheck %s --check-prefix=DOUBLE_FREE
// RUN: not laminir run %s --entry inner_free 2>&1 | FileCheck %s --check-prefix=INNER_FREE
// RUN: not laminir run %s --entry dangling 2>&1 | FileCheck %s --check-prefix=DANGLING
// RUN: not laminir run %s --entry restored 2>&1 | FileCheck %s --check-prefix=RESTORED
// RUN: not laminir run %s --entry uninitialized 2>&1 | FileCheck %s --check-prefix=UNINITIALIZED
// RUN: not laminir run %s --entry null 2>&1 | FileCheck %s --check-prefix=NULL
// RUN: not laminir run %s --entry misaligned 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// RUN: not laminir run %s --entry constant 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: not laminir run %s --entry no_end 2>&1 | FileCheck %s --check-prefix=NO_END
// RUN: not laminir run %s --entry overlap 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not laminir run %s --entry wrong_type 2>&1 | FileCheck %s --check-prefix=WRONG_TYPE
// RUN: not laminir run %s --entry no_function 2>&1 | FileCheck %s --check-prefix=NO_FUNCTION
// RUN: not laminir run %s --entry wrapped 2>&1 | FileCheck %s --check-prefix=WRAPPED
// RUN: not laminir run %s --entry status 2>&1 | FileCheck %s --check-prefix=STATUS

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @exit(i32)
llvm.mlir.global private constant @unended("ab")

llvm.func @sixteen() -> !llvm.ptr {
  %size = llvm.mlir.constant(16) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

llvm.func @own_frame() -> !llvm.ptr {
  %one = llvm.mlir.constant(1) : i64
  %p = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// PAST_THE_END: is out of bounds: it reaches 8 bytes at offset 12 of a buffer of 16 bytes
llvm.func @past_the_end() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.getelementptr %p[12] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.load %q : !llvm.ptr -> i64
  llvm.return
}

// NOT_INBOUNDS: is 'inbounds', but goes to offset 17 of a buffer of 16 bytes
llvm.func @not_inbounds() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.getelementptr inbounds %p[17] : (!llvm.ptr) -> !llvm.ptr, i8
  %r = llvm.getelementptr %q[-17] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.load %r : !llvm.ptr -> i8
  llvm.return
}

// OTHER_BUFFER: far outside the buffer that it was made from
llvm.func @other_buffer() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.call @sixteen() : () -> !llvm.ptr
  %a = llvm.ptrtoint %p : !llvm.ptr to i64
  %b = llvm.ptrtoint %q : !llvm.ptr to i64
  %gap = llvm.sub %b, %a : i64
  %r = llvm.getelementptr %p[%gap] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.store %gap, %r : i64, !llvm.ptr
  llvm.return
}

// AFTER_FREE: uses a buffer after it was freed
llvm.func @after_free() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.load %p : !llvm.ptr -> i8
  llvm.return
}

// DOUBLE_FREE: frees a buffer twice
llvm.func @double_free() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// INNER_FREE: frees a pointer that is not the start of its buffer
llvm.func @inner_free() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.return
}

// DANGLING: uses a buffer after it was freed
llvm.func @dangling() {
  %q = llvm.call @own_frame() : () -> !llvm.ptr
  llvm.load %q : !llvm.ptr -> i8
  llvm.return
}

// RESTORED: uses a buffer after it was freed
llvm.func @restored() {
  %mark = llvm.intr.stacksave : !llvm.ptr
  %one = llvm.mlir.constant(1) : i64
  %q = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
  llvm.intr.stackrestore %mark : !llvm.ptr
  llvm.load %q : !llvm.ptr -> i8
  llvm.return
}

// UNINITIALIZED: uses uninitialized memory as an address
llvm.func @uninitialized() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.load %p : !llvm.ptr -> !llvm.ptr
  llvm.load %q : !llvm.ptr -> i8
  llvm.return
}

// NULL: uses a null pointer
llvm.func @null() {
  %q = llvm.mlir.zero : !llvm.ptr
  llvm.load %q : !llvm.ptr -> i8
  llvm.return
}

// MISALIGNED: needs an address that is a multiple of 32, but has one that is only a multiple of 16
llvm.func @misaligned() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  llvm.load %p {alignment = 32} : !llvm.ptr -> i8
  llvm.return
}

// CONSTANT: writes to a constant
llvm.func @constant() {
  %q = llvm.mlir.addressof @unended : !llvm.ptr
  %x = llvm.mlir.zero : i8
  llvm.store %x, %q : i8, !llvm.ptr
  llvm.return
}

// NO_END: is out of bounds: it reaches 1 bytes at offset 2
llvm.func @no_end() {
  %q = llvm.mlir.addressof @unended : !llvm.ptr
  llvm.call @puts(%q) : (!llvm.ptr) -> i32
  llvm.return
}

// OVERLAP: copies 4 bytes to a place that overlaps them
llvm.func @overlap() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memcpy.inline"(%p, %q) <{len = 4, isVolatile = false}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// WRONG_TYPE: calls a !llvm.func<i32 (ptr)> as if it were a !llvm.func<void ()>
llvm.func @wrong_type() {
  %q = llvm.mlir.addressof @puts : !llvm.ptr
  llvm.call %q() : !llvm.ptr, () -> ()
  llvm.return
}

// NO_FUNCTION: calls a pointer that is not the address of a function
llvm.func @no_function() {
  %p = llvm.call @sixteen() : () -> !llvm.ptr
  llvm.call %p() : !llvm.ptr, () -> ()
  llvm.return
}

// WRAPPED: uses poison as a condition
llvm.func @wrapped() {
  %x = llvm.mlir.constant(127 : i8) : i8
  %y = llvm.add %x, %x overflow<nsw> : i8
  %c = llvm.trunc %y : i8 to i1
  llvm.intr.assume %c : i1
  llvm.return
}

// STATUS: ends the program with status 3
llvm.func @status() {
  %x = llvm.mlir.constant(3 : i32) : i32
  llvm.call @exit(%x) : (i32) -> ()
  llvm.return
}
