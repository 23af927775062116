// Slots, each of which owns one value. KIND is `str` or `builder`.

func.func private @string.KIND.open(%slots: memref<?x!KIND>, %placeholder: !KIND) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %slots, %c0 : memref<?x!KIND>
  %owners = arith.index_cast %count : index to i64
  call @string.KIND.count(%placeholder, %owners) : (!KIND, i64) -> ()
  scf.for %slot = %c0 to %count step %c1 {
    memref.store %placeholder, %slots[%slot] : memref<?x!KIND>
  }
  return
}

func.func private @string.KIND.keep(%slots: memref<?x!KIND>, %slot: index, %owned: !KIND) {
  %fewer = arith.constant -1 : i64
  %old = memref.load %slots[%slot] : memref<?x!KIND>
  memref.store %owned, %slots[%slot] : memref<?x!KIND>
  call @string.KIND.count(%old, %fewer) : (!KIND, i64) -> ()
  return
}

func.func private @string.KIND.close(%slots: memref<?x!KIND>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %fewer = arith.constant -1 : i64
  %count = memref.dim %slots, %c0 : memref<?x!KIND>
  scf.for %slot = %c0 to %count step %c1 {
    %old = memref.load %slots[%slot] : memref<?x!KIND>
    func.call @string.KIND.count(%old, %fewer) : (!KIND, i64) -> ()
  }
  return
}

// Lets go of what an element of a buffer held. One that foreign code has zeroed holds nothing.
func.func private @string.KIND.release(%old: !KIND) {
  %c0 = arith.constant 0 : index
  %fewer = arith.constant -1 : i64
  %address = memref.extract_aligned_pointer_as_index %old : !KIND -> index
  %is_held = arith.cmpi ne, %address, %c0 : index
  scf.if %is_held {
    func.call @string.KIND.count(%old, %fewer) : (!KIND, i64) -> ()
  }
  return
}
