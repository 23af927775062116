// Buffers, and the descriptors of unranked memrefs. A descriptor is two pointers, the offset, the sizes and the strides.

llvm.func @laminir.c.malloc(i64) -> !llvm.ptr
llvm.func @laminir.c.aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @laminir.c.free(!llvm.ptr)

llvm.mlir.global private constant @laminir.out_of_memory("error: the program crashed: out of memory\0A\00")
llvm.mlir.global private constant @laminir.rank_too_high("error: the program crashed: an unranked memref has too many dimensions\0A\00")

// The unsigned product, or the largest number if that overflows. No allocation has that size.
llvm.func internal @laminir.multiply_sizes(%a: i64, %b: i64) -> i64 attributes {always_inline} {
  %zero = arith.constant 0 : i64
  %largest = arith.constant -1 : i64
  %low, %high = arith.mului_extended %a, %b : i64
  %fits = arith.cmpi eq, %high, %zero : i64
  %product = arith.select %fits, %low, %largest : i64
  llvm.return %product : i64
}

// A large buffer starts a cache line, so that its widest vectors do not straddle two. C may `free` either kind.
llvm.func internal @laminir.allocate(%bytes: i64, %alignment: i64) -> !llvm.ptr attributes {always_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %alignment_of_malloc = arith.constant 16 : i64
  %cache_line = arith.constant 64 : i64
  %large = arith.constant 1024 : i64
  %some_bytes = arith.maxui %bytes, %one : i64
  %is_small = arith.cmpi ult, %bytes, %large : i64
  %is_aligned_enough = arith.cmpi ule, %alignment, %alignment_of_malloc : i64
  %is_plain = arith.andi %is_small, %is_aligned_enough : i1
  %buffer = scf.if %is_plain -> !llvm.ptr {
    %plain = llvm.call @laminir.c.malloc(%some_bytes) : (i64) -> !llvm.ptr
    scf.yield %plain : !llvm.ptr
  } else {
    // The size must be a multiple of the alignment. One that wraps when it is rounded up stays huge.
    %wide = arith.maxui %alignment, %cache_line : i64
    %low_bits = arith.subi %wide, %one : i64
    %last = arith.subi %some_bytes, %one : i64
    %last_of_multiple = arith.ori %last, %low_bits : i64
    %multiple = arith.addi %last_of_multiple, %one : i64
    %size = arith.maxui %multiple, %some_bytes : i64
    // Before glibc 2.38, only `malloc` finds an aligned buffer that was freed. Without this try, a loop that
    // allocates and frees one buffer holds many times its size.
    %tried = llvm.call @laminir.c.malloc(%size) : (i64) -> !llvm.ptr
    %address = llvm.ptrtoint %tried : !llvm.ptr to i64
    %excess = arith.andi %address, %low_bits : i64
    %is_aligned = arith.cmpi eq, %excess, %zero : i64
    %aligned = scf.if %is_aligned -> !llvm.ptr {
      scf.yield %tried : !llvm.ptr
    } else {
      llvm.call @laminir.c.free(%tried) : (!llvm.ptr) -> ()
      %new = llvm.call @laminir.c.aligned_alloc(%wide, %size) : (i64, i64) -> !llvm.ptr
      scf.yield %new : !llvm.ptr
    }
    scf.yield %aligned : !llvm.ptr
  }
  %null = llvm.mlir.zero : !llvm.ptr
  %has_failed = llvm.icmp "eq" %buffer, %null : !llvm.ptr
  cf.cond_br %has_failed, ^fail, ^done
^fail:
  %text = llvm.mlir.addressof @laminir.out_of_memory : !llvm.ptr
  llvm.call @laminir.crash(%text) : (!llvm.ptr) -> ()
  llvm.unreachable
^done:
  llvm.return %buffer : !llvm.ptr
}

llvm.func internal @laminir.check_rank(%rank: i64, %most: i64) {
  %is_too_high = arith.cmpi ugt, %rank, %most : i64
  scf.if %is_too_high {
    %text = llvm.mlir.addressof @laminir.rank_too_high : !llvm.ptr
    llvm.call @laminir.crash(%text) : (!llvm.ptr) -> ()
  }
  llvm.return
}

llvm.func internal @laminir.descriptor_bytes(%rank: i64) -> i64 {
  %fixed = arith.constant 24 : i64
  %for_each_dimension = arith.constant 16 : i64
  %for_dimensions = arith.muli %rank, %for_each_dimension : i64
  %bytes = arith.addi %fixed, %for_dimensions : i64
  llvm.return %bytes : i64
}

llvm.func internal @laminir.copy_descriptor(%rank: i64, %from: !llvm.ptr, %to: !llvm.ptr) {
  %bytes = llvm.call @laminir.descriptor_bytes(%rank) : (i64) -> i64
  "llvm.intr.memmove"(%to, %from, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

// A copy on the heap.
llvm.func internal @laminir.keep_descriptor(%rank: i64, %descriptor: !llvm.ptr) -> !llvm.ptr {
  %word = arith.constant 8 : i64
  %bytes = llvm.call @laminir.descriptor_bytes(%rank) : (i64) -> i64
  %copy = llvm.call @laminir.allocate(%bytes, %word) : (i64, i64) -> !llvm.ptr
  llvm.call @laminir.copy_descriptor(%rank, %descriptor, %copy) : (i64, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return %copy : !llvm.ptr
}

// The address of the first element of a memref, and those of its lists of sizes and strides.
func.func private @laminir.open_descriptor(%descriptor: !llvm.ptr, %rank: i64, %element_bytes: i64) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr) {
  %aligned_at = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %offset_at = llvm.getelementptr %descriptor[2] : (!llvm.ptr) -> !llvm.ptr, i64
  %sizes = llvm.getelementptr %descriptor[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %strides = llvm.getelementptr %sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %aligned = llvm.load %aligned_at : !llvm.ptr -> !llvm.ptr
  %offset = llvm.load %offset_at : !llvm.ptr -> i64
  %first = call @laminir.skip(%aligned, %offset, %element_bytes) : (!llvm.ptr, i64, i64) -> !llvm.ptr
  return %first, %sizes, %strides : !llvm.ptr, !llvm.ptr, !llvm.ptr
}

// The address `count` items of `bytes` each after `start`.
func.func private @laminir.skip(%start: !llvm.ptr, %count: i64, %bytes: i64) -> !llvm.ptr attributes {always_inline} {
  %distance = arith.muli %count, %bytes : i64
  %address = llvm.getelementptr %start[%distance] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  return %address : !llvm.ptr
}

// The first number of a list, and the address of the rest.
func.func private @laminir.take(%list: !llvm.ptr) -> (i64, !llvm.ptr) attributes {always_inline} {
  %first = llvm.load %list : !llvm.ptr -> i64
  %rest = llvm.getelementptr %list[1] : (!llvm.ptr) -> !llvm.ptr, i64
  return %first, %rest : i64, !llvm.ptr
}

// Copies between two memrefs of one shape, with any strides.
func.func private @laminir.copy(%rank: i64, %element_bytes: i64, %source: !llvm.ptr, %target: !llvm.ptr) {
  %from, %sizes, %from_strides = call @laminir.open_descriptor(%source, %rank, %element_bytes) : (!llvm.ptr, i64, i64) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr)
  %to, %same_sizes, %to_strides = call @laminir.open_descriptor(%target, %rank, %element_bytes) : (!llvm.ptr, i64, i64) -> (!llvm.ptr, !llvm.ptr, !llvm.ptr)
  call @laminir.copy_rows(%rank, %element_bytes, %sizes, %from, %from_strides, %to, %to_strides)
    : (i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  return
}

func.func private @laminir.copy_rows(%rank: i64, %element_bytes: i64, %sizes: !llvm.ptr,
                                     %from: !llvm.ptr, %from_strides: !llvm.ptr, %to: !llvm.ptr, %to_strides: !llvm.ptr) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_element = arith.cmpi eq, %rank, %zero : i64
  cf.cond_br %is_element, ^at_once(%element_bytes : i64), ^dimension
^dimension:
  %size, %inner_sizes = call @laminir.take(%sizes) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %from_stride, %inner_from_strides = call @laminir.take(%from_strides) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %to_stride, %inner_to_strides = call @laminir.take(%to_strides) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %is_last = arith.cmpi eq, %rank, %one : i64
  %is_source_dense = arith.cmpi eq, %from_stride, %one : i64
  %is_target_dense = arith.cmpi eq, %to_stride, %one : i64
  %is_dense = arith.andi %is_source_dense, %is_target_dense : i1
  %is_dense_row = arith.andi %is_last, %is_dense : i1
  %row_bytes = arith.muli %size, %element_bytes : i64
  cf.cond_br %is_dense_row, ^at_once(%row_bytes : i64), ^one_by_one
^at_once(%bytes: i64):
  "llvm.intr.memmove"(%to, %from, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  return
^one_by_one:
  %inner_rank = arith.subi %rank, %one : i64
  %from_step = arith.muli %from_stride, %element_bytes : i64
  %to_step = arith.muli %to_stride, %element_bytes : i64
  scf.for %i = %zero to %size step %one : i64 {
    %from_item = func.call @laminir.skip(%from, %i, %from_step) : (!llvm.ptr, i64, i64) -> !llvm.ptr
    %to_item = func.call @laminir.skip(%to, %i, %to_step) : (!llvm.ptr, i64, i64) -> !llvm.ptr
    func.call @laminir.copy_rows(%inner_rank, %element_bytes, %inner_sizes, %from_item, %inner_from_strides, %to_item, %inner_to_strides)
      : (i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  }
  return
}

// Copies `count` elements. On each side they lie in runs of a length, which start a stride apart.
func.func private @laminir.transfer(%count: i64, %element_bytes: i64, %from: !llvm.ptr, %from_stride: i64, %from_run: i64,
                                    %to: !llvm.ptr, %to_stride: i64, %to_run: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %zero to %count step %one : i64 {
    %from_position = func.call @laminir.position_in_runs(%i, %from_stride, %from_run) : (i64, i64, i64) -> i64
    %to_position = func.call @laminir.position_in_runs(%i, %to_stride, %to_run) : (i64, i64, i64) -> i64
    %from_item = func.call @laminir.skip(%from, %from_position, %element_bytes) : (!llvm.ptr, i64, i64) -> !llvm.ptr
    %to_item = func.call @laminir.skip(%to, %to_position, %element_bytes) : (!llvm.ptr, i64, i64) -> !llvm.ptr
    "llvm.intr.memmove"(%to_item, %from_item, %element_bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  }
  return
}

func.func private @laminir.position_in_runs(%i: i64, %stride: i64, %run: i64) -> i64 attributes {always_inline} {
  %runs = arith.divui %i, %run : i64
  %rest = arith.remui %i, %run : i64
  %skipped = arith.muli %runs, %stride : i64
  %position = arith.addi %skipped, %rest : i64
  return %position : i64
}

// Gives the descriptor the row-major strides for the sizes that it has.
func.func private @laminir.fill_strides(%descriptor: !llvm.ptr, %rank: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %last = arith.subi %rank, %one : i64
  %sizes = llvm.getelementptr %descriptor[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %strides = llvm.getelementptr %sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  scf.for %from_end = %zero to %rank step %one iter_args(%stride = %one) -> i64 : i64 {
    %dimension = arith.subi %last, %from_end : i64
    %size_at = llvm.getelementptr %sizes[%dimension] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %stride_at = llvm.getelementptr %strides[%dimension] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    llvm.store %stride, %stride_at : i64, !llvm.ptr
    %size = llvm.load %size_at : !llvm.ptr -> i64
    %outer = arith.muli %stride, %size : i64
    scf.yield %outer : i64
  }
  return
}
