#expression = #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 8), DW_OP_deref]>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, sizeInBits = 64, dwarfAddressSpace = 3>

// Its values are used out of order, and the region of its `scf.if` takes none from outside.
func.func @f(%a: i32, %n: index, %c: i1) -> i32 attributes {a.debug = [#expression, #pointer]} {
  %m = memref.alloc(%n) {alignment = 8} : memref<?xf32>
  %w = arith.constant dense_resource<w> : tensor<2xi8>
  cf.br ^define
^use:
  %y:2 = arith.mului_extended %x, %x : i32
  %z = arith.subi %x, %y#0 : i32
  cf.cond_br %c, ^end(%z : i32), ^use
^define:
  %x = scf.if %c -> i32 {
    %k = arith.constant -1 : i32
    scf.yield %k : i32
  } else {
    %k = arith.constant 2 : i32
    scf.yield %k : i32
  }
  %v = arith.addi %x, %a : i32
  cf.cond_br %c, ^use, ^end(%v : i32)
^end(%r: i32):
  return %r : i32
}

{-# dialect_resources: { builtin: { w: "0x080000000102" } } #-}
