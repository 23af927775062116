//! Calling compiled functions from Rust, with each back end.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use laminir::Interrupt;
use laminir::native::{Array, Compiled, Cranelift, Jit, Passed, Shaped};
use laminir::prelude::*;
use laminir_llvm_codegen::Llvm;

const MODULE: &str = include_str!("embedded.mlir");

fn jits() -> [Jit; 2] {
    [Jit::new(&Cranelift), Jit::new(&Llvm)]
}

fn compile(jit: Jit) -> Result<Compiled> {
    let context = laminir::Driver::standard().context().build();
    jit.compile(context.parse("embedded.mlir", MODULE)?)
}

fn message<T>(outcome: Result<T>) -> String {
    outcome.err().expect("it fails").message().to_owned()
}

#[test]
fn numbers_and_slices_cross() {
    for code in jits().map(|jit| compile(jit).unwrap()) {
        let mut matrix = [1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0];
        unsafe {
            let mixed: (bool, i8, f32) = code.call("mix", (true, -3i8, 1.5f32)).unwrap();
            assert_eq!(mixed, (false, -6, -1.5));
            assert_eq!(
                code.call::<f64>("sum", (&[1.0, 2.0, 4.0][..],)).unwrap(),
                7.0
            );
            assert_eq!(code.call::<f64>("sum", (&[0.0; 0][..],)).unwrap(), 0.0);
            code.call::<()>("clear_column", (Shaped(&mut matrix[..], [2, 3]), 1usize))
                .unwrap();
        }
        assert_eq!(matrix, [1.0, 0.0, 3.0, 4.0, 0.0, 6.0]);
    }
}

#[test]
fn a_call_is_checked_against_the_signature() {
    let code = compile(Jit::new(&Cranelift)).unwrap();
    let matrix = &mut [0.0f32; 6][..];
    let errors = unsafe {
        [
            (
                message(code.call::<f64>("summ", ())),
                "no public function 'summ'; did you mean 'sum'",
            ),
            (
                message(code.call::<f64>("sum", ())),
                "takes 1 arguments, but is given 0",
            ),
            (
                message(code.call::<f64>("sum", (1.0,))),
                "takes memref<?xf64> as argument 0, but is given a f64",
            ),
            (
                message(code.call::<f64>("sum", (&[1.0f32][..],))),
                "is given a slice of 1 f32",
            ),
            (
                message(code.call::<f32>("sum", (&[1.0][..],))),
                "which is no f32",
            ),
            (
                message(code.call::<()>("clear_column", (&mut *matrix, 0usize))),
                "a slice of 6 f32",
            ),
            (
                message(code.call::<()>("clear_column", (Shaped(matrix, [2, 4]), 0usize))),
                "in the shape [2, 4]",
            ),
        ]
    };
    for (found, expected) in errors {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn the_code_calls_its_host_until_it_is_dropped() {
    for jit in jits() {
        let total = Arc::new(AtomicI64::new(0));
        let held = total.clone();
        let jit = jit.host("note", move |x: i64| {
            held.fetch_add(x, Ordering::Relaxed) as f64
        });
        let code = compile(jit).unwrap();
        assert_eq!(
            unsafe { code.call::<f64>("note_twice", (21i64,)) }.unwrap(),
            21.0
        );
        assert_eq!(total.load(Ordering::Relaxed), 42);
        drop(code);
        assert_eq!(Arc::strong_count(&total), 1);
    }
}

#[test]
fn a_host_function_must_fit_its_declaration() {
    let wrong = compile(Jit::new(&Cranelift).host("note", |x: i32| f64::from(x)));
    assert!(message(wrong).contains("declares @note as (i64) -> f64"));
    let rival = compile(Jit::new(&Cranelift).host("sum", || ()));
    assert!(message(rival).contains("and so does the host"));
}

#[test]
fn a_failure_ends_only_the_call() {
    for code in jits().map(|jit| compile(jit).unwrap()) {
        let mut numbers = vec![1i32; 1_000_000];
        unsafe {
            assert!(
                message(code.call::<f64>("note_twice", (1i64,)))
                    .contains("@note is called, but has no body")
            );
            code.call::<()>("double_all", (&mut numbers[..],)).unwrap();
            assert!(numbers.iter().all(|&number| number == 2));
            numbers[999_000] = -1;
            assert!(
                message(code.call::<()>("double_all", (&mut numbers[..],))).contains("is negative")
            );
            assert_eq!(code.call::<f64>("sum", (&[3.0][..],)).unwrap(), 3.0);
        }
    }
}

#[test]
fn a_panic_of_the_host_goes_on_in_the_caller() {
    for jit in jits() {
        let code = compile(jit.host("note", |_: i64| -> f64 {
            std::panic::resume_unwind(Box::new(7))
        }))
        .unwrap();
        let payload = catch_unwind(AssertUnwindSafe(|| unsafe {
            code.call::<f64>("note_twice", (1i64,))
        }))
        .unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&7));
    }
}

/// If the globals stayed, they would take twice the bound.
#[cfg(target_os = "linux")]
#[test]
fn dropping_frees_the_code_and_its_globals() {
    const LARGE: &str = r#"
        memref.global "private" @large : memref<33554432xi8> = uninitialized
        func.func @touch(%i: index, %x: i8) -> i8 {
          %large = memref.get_global @large : memref<33554432xi8>
          %old = memref.load %large[%i] : memref<33554432xi8>
          memref.store %x, %large[%i] : memref<33554432xi8>
          return %old : i8
        }"#;
    let resident_mebibytes = || {
        let numbers = std::fs::read_to_string("/proc/self/statm").unwrap();
        numbers.split(' ').nth(1).unwrap().parse::<i64>().unwrap() / 256
    };
    let context = laminir::Driver::standard().context().build();
    for jit in jits() {
        let before = resident_mebibytes();
        for _ in 0..16 {
            let code = jit
                .compile(context.parse("large.mlir", LARGE).unwrap())
                .unwrap();
            for page in (0..33554432usize).step_by(4096) {
                assert_eq!(unsafe { code.call::<i8>("touch", (page, 1i8)) }.unwrap(), 0);
            }
        }
        assert!(resident_mebibytes() - before < 256);
    }
}

#[test]
fn arrays_of_any_layout_cross_in_a_dynamic_call() {
    let text =
        "func.func @copy(%from: memref<?xi32, strided<[?], offset: ?>>) -> (memref<3xi32>, i8) {
      %to = memref.alloc() : memref<3xi32>
      memref.copy %from, %to : memref<?xi32, strided<[?], offset: ?>> to memref<3xi32>
      %last = arith.constant -1 : i8
      return %to, %last : memref<3xi32>, i8
    }";
    let context = laminir::Driver::standard().context().build();
    let numbers = [1i32, 2, 3, 4, 5];
    let backwards = Array {
        address: numbers[4..].as_ptr().expose_provenance(),
        sizes: vec![3],
        strides: vec![-2],
    };
    for jit in jits() {
        let code = jit
            .compile(context.parse("in.mlir", text).unwrap())
            .unwrap();
        let arguments = [Passed::Array(backwards.clone(), None)];
        let results = unsafe { code.call_dynamic(&context, "copy", &arguments) }.unwrap();
        let [Passed::Array(copy, Some(_)), Passed::Number(0xff)] = &results[..] else {
            panic!("{results:?}");
        };
        let elements: *const [i32; 3] = std::ptr::with_exposed_provenance(copy.address);
        assert_eq!(unsafe { *elements }, [5, 3, 1]);
    }
}

#[test]
fn an_interrupt_ends_an_endless_call() {
    let text = "func.func @spin(%is_endless: i1) {
      cf.br ^again
    ^again:
      cf.cond_br %is_endless, ^again, ^done
    ^done:
      return
    }";
    let context = laminir::Driver::standard().context().build();
    for jit in jits() {
        let interrupt = Interrupt::default();
        let module = context.parse("in.mlir", text).unwrap();
        let code = jit.interrupt(interrupt.clone()).compile(module).unwrap();
        unsafe { code.call::<()>("spin", (false,)) }.unwrap();

        let endless = || unsafe { code.call::<()>("spin", (true,)) };
        let period = std::time::Duration::from_millis(10);
        let outcome = context.run_watched(endless, period, || interrupt.raise());
        assert_eq!(message(outcome), "the call was interrupted");
    }
}
