// RUN: laminir-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{an array cannot hold !llvm.void}}
llvm.mlir.global @g() : !llvm.array<2 x void>

// -----

// expected-error @below {{expected ','}}
llvm.mlir.global @g() : !llvm.struct<"unknown">

// -----

// expected-error @below {{which is no type of LLVM}}
llvm.func @f(index)

// -----

// expected-error @below {{its linkage must be external or extern_weak}}
llvm.func internal @f()

// -----

// expected-error @below {{cannot have 'llvm.noalias' on a value of type i32}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @below {{cannot have 'llvm.byval' on a result}}
llvm.func @f() -> (!llvm.ptr {llvm.byval = i8})

// -----

// expected-error @below {{needs the type !llvm.array<2 x i8>}}
llvm.mlir.global @g("ab") : !llvm.array<3 x i8>

// -----

// expected-error @below {{which is no 'llvm.comdat_selector'}}
llvm.mlir.global @g() comdat(@a::@b) : i8

// -----

// expected-error @below {{'name' is missing}}
#type = #llvm.di_basic_type<sizeInBits = 8>

// -----

// expected-error @below {{one of the names that start with DW_TAG_}}
#type = #llvm.di_derived_type<tag = DW_TAG_nothing>

// -----

// expected-error @below {{did you mean 'count'}}
#hint = #llvm.loop_unroll<cont = 2>

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{has 3 elements, but vector<2xi8> has 2}}
  llvm.mlir.constant(dense<1> : vector<3xi8>) : vector<2xi8>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{cannot make a f32 of}}
  llvm.mlir.constant(1.0 : f64) : f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{which is no function or global}}
  llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{needs a constant to choose a field}}
  llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{is atomic, so it needs an alignment}}
  llvm.load %p atomic acquire : !llvm.ptr -> i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{cannot have the ordering acquire}}
  llvm.store %i, %p atomic acquire {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{to be narrower than}}
  llvm.trunc %i : i32 to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{the same number of bits}}
  llvm.bitcast %i : i32 to f64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{takes lane 4, but its operands have 4}}
  llvm.shufflevector %v, %v [4] : vector<2xi8>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xi8>) {
  // expected-error @below {{the arguments of @f}}
  llvm.call @f() : () -> ()
  llvm.return
}

// -----

// Twice the lanes do not fit in 64 bits.
func.func @longest_shuffle(%v: vector<4611686018427387904xi8>) {
  %0 = llvm.shufflevector %v, %v [0] : vector<4611686018427387904xi8>
  // expected-error @+1 {{takes lane -2, but its operands have 9223372036854775808}}
  %1 = llvm.shufflevector %v, %v [-2] : vector<4611686018427387904xi8>
  return
}
