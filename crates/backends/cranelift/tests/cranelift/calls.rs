use std::ffi::{CStr, c_void};

use fastrand::Rng;
use laminir_framework::{FloatFormat, Type};

use crate::harness::{Shape, export, load, load_with, pack, random_lanes};

/// Whatever a value is split into, it comes back whole from a function that is not inlined.
#[test]
fn internal_functions_pass_any_type() {
    let half = Type::float(FloatFormat::F16);
    let scalars = [
        Type::I1,
        Type::integer(24),
        Type::integer(100),
        Type::integer(200),
        half,
    ]
    .map(|ty| Shape::new(ty, None));
    let vectors = [
        (Type::I1, 23),
        (Type::F32, 3),
        (Type::F64, 4),
        (Type::F64, 25),
        (half, 2),
    ]
    .map(|(ty, lanes)| Shape::new(ty, lanes));
    let rng = &mut Rng::with_seed(1);
    for shape in scalars.into_iter().chain(vectors) {
        let pair = format!("!llvm.struct<(struct<()>, array<2 x {shape}>)>");
        for callee in ["@swap", "%pointer"] {
            let pointer_type = if callee == "@swap" { "" } else { "!llvm.ptr, " };
            let loaded = load(&format!(
                "llvm.func internal @swap(%x: {shape}, %pair: {pair}) -> {pair} attributes {{no_inline}} {{
                   %first = llvm.extractvalue %pair[1, 0] : {pair}
                   %0 = llvm.insertvalue %first, %pair[1, 1] : {pair}
                   %1 = llvm.insertvalue %x, %0[1, 0] : {pair}
                   llvm.return %1 : {pair}
                 }}
                 llvm.func @f(%in: !llvm.ptr, %out: !llvm.ptr) {{
                   %pointer = llvm.mlir.addressof @swap : !llvm.ptr
                   %x = llvm.load %in {{alignment = 1}} : !llvm.ptr -> {shape}
                   %zero = llvm.mlir.zero : {shape}
                   %0 = llvm.mlir.zero : {pair}
                   %1 = llvm.call {callee}(%x, %0) : {pointer_type}({shape}, {pair}) -> {pair}
                   %2 = llvm.call {callee}(%zero, %1) : {pointer_type}({shape}, {pair}) -> {pair}
                   %y = llvm.extractvalue %2[1, 1] : {pair}
                   llvm.store %y, %out {{alignment = 1}} : {shape}, !llvm.ptr
                   llvm.return
                 }}"
            ));
            let input = pack(&random_lanes(rng, shape));
            let mut output: Vec<u8> = input.iter().map(|byte| !byte).collect();
            export::<extern "C" fn(*const u8, *mut u8)>(&loaded, "f")(
                input.as_ptr(),
                output.as_mut_ptr(),
            );
            assert_eq!(output, input, "{shape}");
        }
    }
}

#[repr(C)]
#[derive(Debug, PartialEq)]
struct Large([i64; 5]);

#[test]
fn the_host_is_called_as_c_is() {
    extern "C" fn gather(signed: i32, unsigned: i32, flag: i32, wide: i128, float: f32) -> Large {
        Large([
            signed.into(),
            unsigned.into(),
            flag.into(),
            (wide >> 64) as i64,
            float as i64,
        ])
    }
    let loaded = load_with(
        "!large = !llvm.struct<(i64, array<4 x i64>)>
         llvm.func @gather(i8 {llvm.signext}, i8 {llvm.zeroext}, i1 {llvm.signext}, i128, f32) -> !large
         llvm.func @unused_and_missing()
         llvm.func @f(%a: i64, %b: i64, %c: i64, %word: i64, %wide: i128, %float: f32) -> !large {
           %byte = llvm.trunc %word : i64 to i8
           %flag = llvm.trunc %word : i64 to i1
           %r = llvm.call @gather(%byte, %byte, %flag, %wide, %float) : (i8, i8, i1, i128, f32) -> !large
           llvm.return %r : !large
         }",
        &[("gather", gather as *const c_void)],
    );
    let function: extern "C" fn(i64, i64, i64, i64, i128, f32) -> Large = export(&loaded, "f");
    assert_eq!(
        function(0, 0, 0, 0x1234_56ff, 77 << 64, 3.5),
        Large([-1, 255, -1, 77, 3])
    );
}

#[test]
fn an_integer_takes_the_register_that_an_i128_leaves() {
    let loaded = load(
        "llvm.func @f(%a: i64, %b: i64, %c: i64, %d: i64, %e: i64, %wide: i128, %last: i64) -> i128 {
           %extended = llvm.zext %last : i64 to i128
           %r = llvm.sub %wide, %extended : i128
           llvm.return %r : i128
         }",
    );
    let function: extern "C" fn(i64, i64, i64, i64, i64, i128, i64) -> i128 = export(&loaded, "f");
    assert_eq!(function(1, 2, 3, 4, 5, 1 << 100, 7), (1 << 100) - 7);
}

#[test]
fn variadic_calls_fill_registers_and_the_stack() {
    for count in [0, 1, 10] {
        let text = format!("{}!", "%g %ld ".repeat(count));
        let loaded = load(&format!(
            r#"llvm.mlir.global private constant @format("{text}\00")
               llvm.func @snprintf(!llvm.ptr, i64, !llvm.ptr, ...) -> i32
               llvm.func @f(%out: !llvm.ptr, %size: i64, %x: f64) -> i32 {{
                 %format = llvm.mlir.addressof @format : !llvm.ptr
                 %n = llvm.call @snprintf(%out, %size, %format{}) vararg(!llvm.func<i32 (ptr, i64, ptr, ...)>)
                   : (!llvm.ptr, i64, !llvm.ptr{}) -> i32
                 llvm.return %n : i32
               }}"#,
            ", %x, %size".repeat(count),
            ", f64, i64".repeat(count)
        ));
        let mut output = [0u8; 200];
        let length = export::<extern "C" fn(*mut u8, usize, f64) -> i32>(&loaded, "f")(
            output.as_mut_ptr(),
            200,
            2.5,
        );
        let printed = CStr::from_bytes_until_nul(&output)
            .unwrap()
            .to_str()
            .unwrap();
        assert_eq!(printed, format!("{}!", "2.5 200 ".repeat(count)));
        assert_eq!(length as usize, printed.len());
    }
}

#[test]
fn a_byval_argument_is_a_copy() {
    let loaded = load(
        "llvm.func internal @clear(%p: !llvm.ptr {llvm.byval = !llvm.array<3 x i32>}) -> i32 {
           %last = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32
           %old = llvm.load %last : !llvm.ptr -> i32
           %zero = llvm.mlir.zero : i32
           llvm.store %zero, %last : i32, !llvm.ptr
           llvm.return %old : i32
         }
         llvm.func @f(%p: !llvm.ptr) -> i32 {
           %r = llvm.call @clear(%p) : (!llvm.ptr) -> i32
           llvm.return %r : i32
         }",
    );
    let mut numbers = [4, 5, 6];
    assert_eq!(
        export::<extern "C" fn(*mut i32) -> i32>(&loaded, "f")(numbers.as_mut_ptr()),
        6
    );
    assert_eq!(numbers, [4, 5, 6]);
}

#[test]
fn instructions_reach_the_c_library_and_nothing_else() {
    extern "C" fn wrong(_: f64) -> f64 {
        -1.0
    }
    let loaded = load_with(
        "llvm.func @fmod(%x: f64, %y: f64) -> f64 {
           %r = llvm.frem %y, %x : f64
           %e = llvm.intr.exp2(%r) : (f64) -> f64
           llvm.return %e : f64
         }",
        &[("exp2", wrong as *const c_void)],
    );
    assert_eq!(
        export::<extern "C" fn(f64, f64) -> f64>(&loaded, "fmod")(4.0, 7.0),
        8.0
    );
}

/// The callee's symbols, constants, shuffles, tables and slots all have other numbers in its caller.
#[test]
fn an_inlined_function_keeps_what_it_refers_to() {
    let function = |head: &str, global: &str, mask: &str, cases: [i32; 4], rest: &str| {
        let [a, b, c, d] = cases;
        format!(
            "llvm.func {head}(%index: i32) -> i32 {{
               %global = llvm.mlir.addressof @{global} : !llvm.ptr
               %loaded = llvm.load volatile %global : !llvm.ptr -> vector<4xi32>
               %known = llvm.mlir.constant(dense<{cases:?}> : vector<4xi32>) : vector<4xi32>
               %mixed = llvm.shufflevector %loaded, %known {mask} : vector<4xi32>
               %lane = llvm.extractelement %mixed[%index : i32] : vector<4xi32>
               llvm.switch %index : i32, ^end(%lane : i32)
                 [{a}: ^end(%index : i32), {b}: ^end(%index : i32), {c}: ^end(%index : i32), {d}: ^end(%index : i32)]
             ^end(%own: i32):
               {rest}
             }}"
        )
    };
    let add_inner = "%inner = llvm.call @inner(%index) : (i32) -> i32
                     %sum = llvm.add %own, %inner : i32
                     llvm.return %sum : i32";
    let loaded = load(&format!(
        "llvm.mlir.global internal @tens(dense<[10, 20, 30, 40]> : vector<4xi32>) : vector<4xi32>
         llvm.mlir.global internal @hundreds(dense<[100, 200, 300, 400]> : vector<4xi32>) : vector<4xi32>
         {} {}",
        function("internal @inner", "tens", "[3, 7, 0, 1]", [3, 4, 5, 6], "llvm.return %own : i32"),
        function("@outer", "hundreds", "[1, 2, 5, 0]", [7, 8, 9, 10], add_inner),
    ));
    let outer: extern "C" fn(i32) -> i32 = export(&loaded, "outer");
    assert_eq!([0, 1, 2, 3].map(|index| outer(index)), [240, 306, 18, 103]);
}

#[test]
fn inlining_stops_in_a_recursion() {
    let function = |name, other, at_zero| {
        format!(
            r#"llvm.func @{name}(%n: i32) -> i1 {{
                 %zero = llvm.mlir.constant(0 : i32) : i32
                 %one = llvm.mlir.constant(1 : i32) : i32
                 %answer = llvm.mlir.constant({at_zero}) : i1
                 %is_zero = llvm.icmp "eq" %n, %zero : i32
                 llvm.cond_br %is_zero, ^done(%answer : i1), ^deeper
               ^deeper:
                 %m = llvm.sub %n, %one : i32
                 %inner = llvm.call @{other}(%m) : (i32) -> i1
                 llvm.br ^done(%inner : i1)
               ^done(%r: i1):
                 llvm.return %r : i1
               }}"#
        )
    };
    let loaded = load(&(function("even", "odd", true) + &function("odd", "even", false)));
    let is_even: extern "C" fn(i32) -> bool = export(&loaded, "even");
    assert!(is_even(1000) && !is_even(1001));
}
