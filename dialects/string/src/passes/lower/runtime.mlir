// A buffer is 16 bytes of header and then text. The header holds the number of owners, which is negative
// for a constant, and the length of the text. A string is a buffer. A builder is a cell that holds one.
// A result is owned by the caller; an argument is only borrowed.
!str = memref<?xi8>
!builder = memref<memref<?xi8>>

func.func private @putchar(i32) -> i32

func.func private @string.header(%buffer: !str) -> memref<2xi64> {
  %c0 = arith.constant 0 : index
  %header = memref.view %buffer[%c0][] : !str to memref<2xi64>
  return %header : memref<2xi64>
}

func.func private @string.length(%buffer: !str) -> index {
  %c1 = arith.constant 1 : index
  %header = call @string.header(%buffer) : (!str) -> memref<2xi64>
  %bits = memref.load %header[%c1] : memref<2xi64>
  %length = arith.index_cast %bits : i64 to index
  return %length : index
}

// The `count` bytes of text from position `start` on.
func.func private @string.text(%buffer: !str, %start: index, %count: index) -> memref<?xi8> {
  %c16 = arith.constant 16 : index
  %offset = arith.addi %start, %c16 : index
  %text = memref.view %buffer[%offset][%count] : !str to memref<?xi8>
  return %text : memref<?xi8>
}

// An empty buffer with room for `capacity` bytes.
func.func private @string.allocate(%capacity: index) -> !str {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %size = arith.addi %capacity, %c16 : index
  %buffer = memref.alloc(%size) : !str
  %header = call @string.header(%buffer) : (!str) -> memref<2xi64>
  memref.store %one, %header[%c0] : memref<2xi64>
  memref.store %zero, %header[%c1] : memref<2xi64>
  return %buffer : !str
}

// Lengthens a buffer that has the room, and returns the bytes to be filled.
func.func private @string.extend(%buffer: !str, %count: index) -> memref<?xi8> {
  %c1 = arith.constant 1 : index
  %start = call @string.length(%buffer) : (!str) -> index
  %end = arith.addi %start, %count : index
  %bits = arith.index_cast %end : index to i64
  %header = call @string.header(%buffer) : (!str) -> memref<2xi64>
  memref.store %bits, %header[%c1] : memref<2xi64>
  %added = call @string.text(%buffer, %start, %count) : (!str, index, index) -> memref<?xi8>
  return %added : memref<?xi8>
}

func.func private @string.contents(%buffer: !str) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %length = call @string.length(%buffer) : (!str) -> index
  %text = call @string.text(%buffer, %c0, %length) : (!str, index, index) -> memref<?xi8>
  return %text : memref<?xi8>
}

func.func private @string.put(%buffer: !str, %piece: !str) {
  %count = call @string.length(%piece) : (!str) -> index
  %from = call @string.contents(%piece) : (!str) -> memref<?xi8>
  %to = call @string.extend(%buffer, %count) : (!str, index) -> memref<?xi8>
  memref.copy %from, %to : memref<?xi8> to memref<?xi8>
  return
}

func.func private @string.copy(%buffer: !str) -> !str {
  %length = call @string.length(%buffer) : (!str) -> index
  %copy = call @string.allocate(%length) : (index) -> !str
  call @string.put(%copy, %buffer) : (!str, !str) -> ()
  return %copy : !str
}

// Adds to the number of owners, and tells whether none is left.
func.func private @string.count(%buffer: !str, %change: i64) -> i1 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %header = call @string.header(%buffer) : (!str) -> memref<2xi64>
  %owners = memref.load %header[%c0] : memref<2xi64>
  %is_constant = arith.cmpi slt, %owners, %zero : i64
  %now = scf.if %is_constant -> i64 {
    scf.yield %owners : i64
  } else {
    %before = memref.atomic_rmw addi %change, %header[%c0] : (i64, memref<2xi64>) -> i64
    %after = arith.addi %before, %change : i64
    scf.yield %after : i64
  }
  %is_unowned = arith.cmpi eq, %now, %zero : i64
  return %is_unowned : i1
}

func.func private @string.str.count(%string: !str, %change: i64) {
  %is_unowned = call @string.count(%string, %change) : (!str, i64) -> i1
  scf.if %is_unowned {
    memref.dealloc %string : !str
  }
  return
}

func.func private @string.builder.count(%builder: !builder, %change: i64) {
  %buffer = memref.load %builder[] : !builder
  %is_unowned = call @string.count(%buffer, %change) : (!str, i64) -> i1
  scf.if %is_unowned {
    memref.dealloc %buffer : !str
    memref.dealloc %builder : !builder
  }
  return
}

func.func private @string.builder(%initial: !str) -> !builder {
  %buffer = call @string.copy(%initial) : (!str) -> !str
  %builder = memref.alloc() : !builder
  memref.store %buffer, %builder[] : !builder
  return %builder : !builder
}

func.func private @string.append(%builder: !builder, %piece: !str) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %old = memref.load %builder[] : !builder
  %length = call @string.length(%old) : (!str) -> index
  %count = call @string.length(%piece) : (!str) -> index
  %total = arith.addi %length, %count : index
  %needed = arith.addi %total, %c16 : index
  %size = memref.dim %old, %c0 : !str
  %is_full = arith.cmpi ugt, %needed, %size : index
  scf.if %is_full {
    %capacity = arith.addi %needed, %total : index
    %new = func.call @string.allocate(%capacity) : (index) -> !str
    func.call @string.put(%new, %old) : (!str, !str) -> ()
    %from = func.call @string.header(%old) : (!str) -> memref<2xi64>
    %to = func.call @string.header(%new) : (!str) -> memref<2xi64>
    memref.copy %from, %to : memref<2xi64> to memref<2xi64>
    memref.store %new, %builder[] : !builder
    memref.dealloc %old : !str
  }
  %buffer = memref.load %builder[] : !builder
  call @string.put(%buffer, %piece) : (!str, !str) -> ()
  return
}

func.func private @string.to_string(%builder: !builder) -> !str {
  %buffer = memref.load %builder[] : !builder
  %copy = call @string.copy(%buffer) : (!str) -> !str
  return %copy : !str
}

func.func private @string.equal(%lhs: !str, %rhs: !str) -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %length = call @string.length(%lhs) : (!str) -> index
  %other = call @string.length(%rhs) : (!str) -> index
  %left = call @string.contents(%lhs) : (!str) -> memref<?xi8>
  %right = call @string.contents(%rhs) : (!str) -> memref<?xi8>
  %is_as_long = arith.cmpi eq, %length, %other : index
  cf.cond_br %is_as_long, ^from(%c0 : index), ^done(%false : i1)
^from(%at: index):
  %is_at_end = arith.cmpi eq, %at, %length : index
  cf.cond_br %is_at_end, ^done(%is_at_end : i1), ^compare
^compare:
  %a = memref.load %left[%at] : memref<?xi8>
  %b = memref.load %right[%at] : memref<?xi8>
  %is_same = arith.cmpi eq, %a, %b : i8
  %next = arith.addi %at, %c1 : index
  cf.cond_br %is_same, ^from(%next : index), ^done(%false : i1)
^done(%is_equal: i1):
  return %is_equal : i1
}

func.func private @string.print(%string: !str) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %newline = arith.constant 10 : i32
  %length = call @string.length(%string) : (!str) -> index
  %text = call @string.contents(%string) : (!str) -> memref<?xi8>
  scf.for %at = %c0 to %length step %c1 {
    %byte = memref.load %text[%at] : memref<?xi8>
    %character = arith.extui %byte : i8 to i32
    %0 = func.call @putchar(%character) : (i32) -> i32
  }
  %1 = func.call @putchar(%newline) : (i32) -> i32
  return
}
