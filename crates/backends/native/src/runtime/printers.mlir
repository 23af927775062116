// The library's functions for one type of number.

func.func private @laminir.library.print$NAME(%x: $TYPE) {
  vector.print %x : $TYPE punctuation <no_punctuation>
  return
}

llvm.func internal @laminir.library.print_element$NAME(%address: !llvm.ptr) {
  %stored = llvm.load %address : !llvm.ptr -> $STORED
  %x = builtin.unrealized_conversion_cast %stored : $STORED to $TYPE
  func.call @laminir.library.$PRINT_ELEMENT(%x) : ($TYPE) -> ()
  llvm.return
}

func.func private @laminir.library.printMemref$NAME(%rank: i64, %descriptor: !llvm.ptr) {
  %bytes = arith.constant $BYTES : i64
  %print = llvm.mlir.addressof @laminir.library.print_element$NAME : !llvm.ptr
  call @laminir.library.print_memref(%rank, %descriptor, %bytes, %print) : (i64, !llvm.ptr, i64, !llvm.ptr) -> ()
  return
}

func.func private @laminir.library._mlir_ciface_printMemref$NAME(%unranked: !llvm.ptr) {
  %rank, %descriptor = call @laminir.library.open_unranked(%unranked) : (!llvm.ptr) -> (i64, !llvm.ptr)
  call @laminir.library.printMemref$NAME(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  return
}
