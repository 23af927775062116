//! Links object files with the C compiler that Rust itself links with.

use std::process::Command;

use laminir_framework::Context;

use crate::harness::{parse, parse_in};

const LIBRARY: &str = r#"
    llvm.mlir.global internal @state(0 : i32) : i32
    llvm.mlir.global private constant @farewell("done\00")
    llvm.func @puts(!llvm.ptr) -> i32
    llvm.func extern_weak @optional()
    llvm.func internal @start() {
      %state = llvm.mlir.addressof @state : !llvm.ptr
      %seven = llvm.mlir.constant(7 : i32) : i32
      llvm.store %seven, %state : i32, !llvm.ptr
      llvm.return
    }
    llvm.func internal @finish() {
      %text = llvm.mlir.addressof @farewell : !llvm.ptr
      %0 = llvm.call @puts(%text) : (!llvm.ptr) -> i32
      llvm.return
    }
    llvm.mlir.global_ctors ctors = [@start], priorities = [200 : i32], data = [#llvm.zero]
    llvm.mlir.global_dtors dtors = [@finish], priorities = [65535 : i32], data = [#llvm.zero]
    llvm.func weak @replaced() -> i32 {
      %zero = llvm.mlir.zero : i32
      llvm.return %zero : i32
    }
    llvm.func internal @floor(%x: f64) -> f64 attributes {no_inline} {
      %r = llvm.intr.floor(%x) : (f64) -> f64
      %s = llvm.intr.fma(%r, %r, %r) : (f64, f64, f64) -> f64
      llvm.return %s : f64
    }
    llvm.func @compute(%x: f64) -> i32 {
      %state = llvm.mlir.addressof @state : !llvm.ptr
      %seven = llvm.load %state : !llvm.ptr -> i32
      %hundred = llvm.call @replaced() : () -> i32
      %float = llvm.call @floor(%x) : (f64) -> f64
      %whole = llvm.fptosi %float : f64 to i32
      %optional = llvm.mlir.addressof @optional : !llvm.ptr
      %null = llvm.ptrtoint %optional : !llvm.ptr to i32
      %0 = llvm.add %seven, %hundred : i32
      %1 = llvm.add %0, %whole : i32
      %2 = llvm.add %1, %null : i32
      llvm.return %2 : i32
    }"#;

const MAIN: &str = r#"
    #include <stdio.h>
    int compute(double);
    int replaced(void) { return 100; }
    int main(void) { printf("%d\n", compute(4.5)); }"#;

#[test]
#[cfg(target_os = "linux")]
fn objects_link_into_programs_and_shared_libraries() {
    let baseline = if cfg!(target_arch = "x86_64") {
        "x86-64"
    } else {
        "generic"
    };
    for cpu in [None, Some(baseline)] {
        let folder = tempfile::tempdir().unwrap();
        let run = |program: &str, arguments: &str| {
            let output = Command::new(program)
                .args(arguments.split_whitespace())
                .current_dir(&folder)
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stderr)
            );
            String::from_utf8(output.stdout).unwrap()
        };
        std::fs::write(folder.path().join("main.c"), MAIN).unwrap();
        std::fs::write(
            folder.path().join("module.o"),
            laminir_cranelift::object(parse(LIBRARY), cpu).unwrap(),
        )
        .unwrap();

        run("cc", "-Wl,--fatal-warnings main.c module.o -lm -o static");
        run(
            "cc",
            "-Wl,--fatal-warnings -shared module.o -lm -o libmodule.so",
        );
        run("cc", "main.c ./libmodule.so -o dynamic");
        for program in ["static", "dynamic"] {
            assert_eq!(
                run(folder.path().join(program).to_str().unwrap(), ""),
                "127\ndone\n"
            );
        }
    }
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let context = Context::builder()
            .dialect(laminir_llvm::LlvmDialect)
            .threads(threads)
            .build();
        laminir_cranelift::object(parse_in(&context, LIBRARY), None).unwrap()
    });
    assert!(one == four);
}
