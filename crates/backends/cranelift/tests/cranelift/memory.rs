use std::ffi::{CStr, c_char};

use crate::harness::{export, load};

#[test]
fn globals_hold_values_and_addresses() {
    let loaded = load(
        r#"
        llvm.mlir.global private constant @text("one\00two\00")
        llvm.mlir.global private @blank() : !llvm.array<100 x i64>
        llvm.mlir.global external @table(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi24>) {alignment = 256} : !llvm.array<2 x array<3 x i24>>
        llvm.mlir.global external constant @record() : !llvm.struct<(i8, ptr, ptr, f64)> {
          %0 = llvm.mlir.undef : !llvm.struct<(i8, ptr, ptr, f64)>
          %text = llvm.mlir.addressof @text : !llvm.ptr
          %second = llvm.getelementptr %text[4] : (!llvm.ptr) -> !llvm.ptr, i8
          %1 = llvm.insertvalue %second, %0[1] : !llvm.struct<(i8, ptr, ptr, f64)>
          %function = llvm.mlir.addressof @last : !llvm.ptr
          %2 = llvm.insertvalue %function, %1[2] : !llvm.struct<(i8, ptr, ptr, f64)>
          %half = llvm.mlir.constant(0.5 : f64) : f64
          %3 = llvm.insertvalue %half, %2[3] : !llvm.struct<(i8, ptr, ptr, f64)>
          llvm.return %3 : !llvm.struct<(i8, ptr, ptr, f64)>
        }
        llvm.func internal @last() -> i64 {
          %blank = llvm.mlir.addressof @blank : !llvm.ptr
          %at = llvm.getelementptr %blank[99] : (!llvm.ptr) -> !llvm.ptr, i64
          %last = llvm.load %at : !llvm.ptr -> i64
          llvm.return %last : i64
        }"#,
    );
    #[repr(C)]
    struct Record(u8, *const c_char, extern "C" fn() -> i64, f64);
    let table = loaded.address("table").unwrap();
    assert!(table.addr().is_multiple_of(256));
    // SAFETY: the types are those of the globals.
    unsafe {
        assert_eq!(*table.cast::<[u32; 6]>(), [1, 2, 3, 4, 5, 6]);
        let record = &*loaded.address("record").unwrap().cast::<Record>();
        assert_eq!(
            (CStr::from_ptr(record.1), record.2(), record.3),
            (c"two", 0, 0.5)
        );
    }
    assert!(loaded.address("last").is_none() && loaded.address("text").is_none());
}

/// Builds a list of `alloca`s, each of which must keep its own memory, and sums it.
#[test]
fn allocas_in_a_loop_are_distinct_and_aligned() {
    for count in ["%one", "%n"] {
        let loaded = load(&format!(
            r#"llvm.func @f(%n: i64) -> i64 {{
              %zero = llvm.mlir.constant(0 : i64) : i64
              %one = llvm.mlir.constant(1 : i64) : i64
              %low_bits = llvm.mlir.constant(127 : i64) : i64
              %null = llvm.mlir.zero : !llvm.ptr
              llvm.br ^push(%n, %null : i64, !llvm.ptr)
            ^push(%i: i64, %rest: !llvm.ptr):
              %node = llvm.alloca {count} x !llvm.struct<(i64, ptr)> {{alignment = 128}} : (i64) -> !llvm.ptr
              %address = llvm.ptrtoint %node : !llvm.ptr to i64
              %misalignment = llvm.and %address, %low_bits : i64
              %value = llvm.add %i, %misalignment : i64
              %0 = llvm.mlir.poison : !llvm.struct<(i64, ptr)>
              %1 = llvm.insertvalue %value, %0[0] : !llvm.struct<(i64, ptr)>
              %2 = llvm.insertvalue %rest, %1[1] : !llvm.struct<(i64, ptr)>
              llvm.store %2, %node : !llvm.struct<(i64, ptr)>, !llvm.ptr
              %j = llvm.sub %i, %one : i64
              %more = llvm.icmp "sgt" %j, %zero : i64
              llvm.cond_br %more, ^push(%j, %node : i64, !llvm.ptr), ^sum(%n, %zero, %node : i64, i64, !llvm.ptr)
            ^sum(%k: i64, %total: i64, %at: !llvm.ptr):
              %pair = llvm.load %at : !llvm.ptr -> !llvm.struct<(i64, ptr)>
              %term = llvm.extractvalue %pair[0] : !llvm.struct<(i64, ptr)>
              %next = llvm.extractvalue %pair[1] : !llvm.struct<(i64, ptr)>
              %new = llvm.add %total, %term : i64
              %left = llvm.sub %k, %one : i64
              %again = llvm.icmp "sgt" %left, %zero : i64
              llvm.cond_br %again, ^sum(%left, %new, %next : i64, i64, !llvm.ptr), ^done
            ^done:
              llvm.return %new : i64
            }}"#
        ));
        assert_eq!(export::<extern "C" fn(i64) -> i64>(&loaded, "f")(100), 5050);
    }
}

/// Memory that is given back is handed out again, so the address hardly ever changes.
#[test]
fn stackrestore_frees_allocas() {
    for count in ["%fixed", "%size"] {
        let loaded = load(&format!(
            r#"llvm.func @f(%size: i64, %n: i64) -> i64 {{
              %zero = llvm.mlir.constant(0 : i64) : i64
              %one = llvm.mlir.constant(1 : i64) : i64
              %fixed = llvm.mlir.constant(256 : i64) : i64
              llvm.br ^again(%n, %zero, %zero : i64, i64, i64)
            ^again(%i: i64, %previous: i64, %moves: i64):
              %mark = llvm.intr.stacksave : !llvm.ptr
              %room = llvm.alloca {count} x i8 {{alignment = 64}} : (i64) -> !llvm.ptr
              llvm.store %i, %room : i64, !llvm.ptr
              %address = llvm.ptrtoint %room : !llvm.ptr to i64
              llvm.intr.stackrestore %mark : !llvm.ptr
              %has_moved = llvm.icmp "ne" %address, %previous : i64
              %step = llvm.zext %has_moved : i1 to i64
              %total = llvm.add %moves, %step : i64
              %j = llvm.sub %i, %one : i64
              %more = llvm.icmp "sgt" %j, %zero : i64
              llvm.cond_br %more, ^again(%j, %address, %total : i64, i64, i64), ^done
            ^done:
              llvm.return %total : i64
            }}"#
        ));
        let moves = export::<extern "C" fn(i64, i64) -> i64>(&loaded, "f")(256, 1_000_000);
        assert!(moves < 100, "{moves}");
    }
}

#[test]
fn atomics_lose_no_update() {
    let loaded = load(
        "llvm.func @f(%counts: !llvm.ptr, %sum: !llvm.ptr) {
           %one = llvm.mlir.constant(1 : i64) : i64
           %half = llvm.mlir.constant(0.5 : f64) : f64
           %0 = llvm.atomicrmw add %counts, %one monotonic : !llvm.ptr, i64
           llvm.fence seq_cst
           %1 = llvm.atomicrmw fadd %sum, %half monotonic : !llvm.ptr, f64
           llvm.return
         }",
    );
    let function: extern "C" fn(usize, usize) = export(&loaded, "f");
    let mut count = 0i64;
    let mut sum = 0f64;
    let addresses = [
        (&raw mut count).expose_provenance(),
        (&raw mut sum).expose_provenance(),
    ];
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..50_000).for_each(|_| function(addresses[0], addresses[1])));
        }
    });
    assert_eq!((count, sum), (200_000, 100_000.0));
}

#[test]
fn copies_may_overlap() {
    for length in [0, 7, 31, 64, 100] {
        let loaded = load(&format!(
            r#"llvm.func @f(%to: !llvm.ptr, %from: !llvm.ptr) {{
                 %length = llvm.mlir.constant({length} : i32) : i32
                 "llvm.intr.memmove"(%to, %from, %length) <{{isVolatile = false}}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
                 llvm.return
               }}"#
        ));
        let mut actual: Vec<u8> = (0..128).collect();
        let mut expected = actual.clone();
        expected.copy_within(..length, 3);
        let start = actual.as_mut_ptr();
        export::<extern "C" fn(*mut u8, *mut u8)>(&loaded, "f")(start.wrapping_add(3), start);
        assert_eq!(actual, expected);
    }
}
