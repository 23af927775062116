// RUN: laminir run %s | FileCheck %s
// RUN: laminir-opt %s --inline --int-range-optimizations --check-rewrites | laminir run | FileCheck %s
// RUN: laminir-opt %s --convert-index-to-llvm --convert-to-llvm | laminir run | FileCheck %s

func.func private @show(%x: index) {
  %signed = index.casts %x : index to si64
  vector.print %signed : si64
  return
}

func.func private @all(%x: index, %y: index) {
  // CHECK: {{^}}-4{{$}}
  %add = index.add %x, %y
  call @show(%add) : (index) -> ()
  // CHECK-NEXT: {{^}}-10{{$}}
  %sub = index.sub %x, %y
  call @show(%sub) : (index) -> ()
  // CHECK-NEXT: {{^}}-21{{$}}
  %mul = index.mul %x, %y
  call @show(%mul) : (index) -> ()
  // CHECK-NEXT: {{^}}3{{$}}
  %maxs = index.maxs %x, %y
  call @show(%maxs) : (index) -> ()
  // CHECK-NEXT: {{^}}-7{{$}}
  %maxu = index.maxu %x, %y
  call @show(%maxu) : (index) -> ()
  // CHECK-NEXT: {{^}}-7{{$}}
  %mins = index.mins %x, %y
  call @show(%mins) : (index) -> ()
  // CHECK-NEXT: {{^}}3{{$}}
  %minu = index.minu %x, %y
  call @show(%minu) : (index) -> ()
  // CHECK-NEXT: {{^}}-56{{$}}
  %shl = index.shl %x, %y
  call @show(%shl) : (index) -> ()
  // CHECK-NEXT: {{^}}-1{{$}}
  %shrs = index.shrs %x, %y
  call @show(%shrs) : (index) -> ()
  // CHECK-NEXT: {{^}}2305843009213693951{{$}}
  %shru = index.shru %x, %y
  call @show(%shru) : (index) -> ()
  // CHECK-NEXT: {{^}}1{{$}}
  %and = index.and %x, %y
  call @show(%and) : (index) -> ()
  // CHECK-NEXT: {{^}}-5{{$}}
  %or = index.or %x, %y
  call @show(%or) : (index) -> ()
  // CHECK-NEXT: {{^}}-6{{$}}
  %xor = index.xor %x, %y
  call @show(%xor) : (index) -> ()
  // CHECK-NEXT: {{^}}-2{{$}}
  %divs = index.divs %x, %y
  call @show(%divs) : (index) -> ()
  // CHECK-NEXT: {{^}}6148914691236517203{{$}}
  %divu = index.divu %x, %y
  call @show(%divu) : (index) -> ()
  // CHECK-NEXT: {{^}}-2{{$}}
  %ceildivs = index.ceildivs %x, %y
  call @show(%ceildivs) : (index) -> ()
  // CHECK-NEXT: {{^}}6148914691236517203{{$}}
  %ceildivu = index.ceildivu %x, %y
  call @show(%ceildivu) : (index) -> ()
  // CHECK-NEXT: {{^}}-3{{$}}
  %floordivs = index.floordivs %x, %y
  call @show(%floordivs) : (index) -> ()
  // CHECK-NEXT: {{^}}-1{{$}}
  %rems = index.rems %x, %y
  call @show(%rems) : (index) -> ()
  // CHECK-NEXT: {{^}}0{{$}}
  %remu = index.remu %x, %y
  call @show(%remu) : (index) -> ()
  // CHECK-NEXT: 1
  // CHECK-NEXT: 0
  %is_less = index.cmp slt(%x, %y)
  %is_below = index.cmp ult(%x, %y)
  vector.print %is_less : i1
  vector.print %is_below : i1
  // CHECK-NEXT: 249
  %byte = index.casts %x : index to i8
  %extended = index.castu %byte : i8 to index
  call @show(%extended) : (index) -> ()
  return
}

func.func @main() {
  %x = index.constant -7
  %y = index.constant 3
  call @all(%x, %y) : (index, index) -> ()
  // CHECK-NEXT: 64
  %bits = index.sizeof
  call @show(%bits) : (index) -> ()
  return
}
