func.func private @take(i1, i8, i8 {llvm.zeroext}, i16)

func.func @give(%x: i32) {
  %bit = arith.trunci %x : i32 to i1
  %byte = arith.trunci %x : i32 to i8
  %half = arith.extsi %byte : i8 to i16
  call @take(%bit, %byte, %byte, %half) : (i1, i8, i8, i16) -> ()
  return
}

func.func @bit(%x: i32) -> i1 {
  %bit = arith.trunci %x : i32 to i1
  return %bit : i1
}

func.func @byte(%x: i32) -> i8 {
  %byte = arith.trunci %x : i32 to i8
  return %byte : i8
}

func.func @widen(%byte: i8) -> i32 {
  %wide = arith.extsi %byte : i8 to i32
  return %wide : i32
}
