memref.global "private" @from_c : memref<i32>
memref.global "private" @unset : memref<i32> = uninitialized

func.func @show() {
  %from_c = memref.get_global @from_c : memref<i32>
  %unset = memref.get_global @unset : memref<i32>
  %x = memref.load %from_c[] : memref<i32>
  %y = memref.load %unset[] : memref<i32>
  vector.print %x : i32
  vector.print %y : i32
  return
}
