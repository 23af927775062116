use crate::harness::{CONTEXT, parse};

fn refusal(text: &str) -> String {
    let error = laminir_cranelift::load(parse(text), &|_| None)
        .err()
        .unwrap();
    CONTEXT
        .render(&error, false)
        .lines()
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn what_only_llvm_compiles_is_refused_at_the_op() {
    let cases = [
        (
            "llvm.func @f(%p: !llvm.ptr) { %x = llvm.load %p : !llvm.ptr -> f80\n%y = llvm.fadd %x, %x : f80 llvm.return }",
            "'llvm.fadd' on f80",
        ),
        (
            "llvm.func @f() {\n%0 = llvm.inline_asm \"nop\", \"=r\" : () -> i32 llvm.return }",
            "'llvm.inline_asm'",
        ),
        (
            "llvm.func @f() {\n%0 = llvm.mlir.zero : vector<[4]xf32> llvm.return }",
            "a value of type vector<[4]xf32>",
        ),
        (
            "llvm.func @f(%p: !llvm.ptr, %x: i128) {\nllvm.store %x, %p atomic monotonic {alignment = 16} : i128, !llvm.ptr llvm.return }",
            "'llvm.store' on i128",
        ),
        (
            "\nllvm.func @f(%x: vector<8xf32>) { llvm.return }",
            "an exported function that takes or returns vector<8xf32>",
        ),
        (
            "llvm.func @g(i256) llvm.func @f() { %x = llvm.mlir.zero : i256\nllvm.call @g(%x) : (i256) -> () llvm.return }",
            "a call of an external function that takes or returns i256",
        ),
        (
            "\nllvm.mlir.global external thread_local @g(0 : i32) : i32",
            "'llvm.mlir.global' that is thread-local",
        ),
    ];
    for (text, what) in cases {
        let message = refusal(text);
        let expected =
            format!("error: the Cranelift back end cannot compile {what}; the LLVM back end can");
        assert!(
            message.starts_with("in.mlir:2:") && message.ends_with(&expected),
            "{message}"
        );
    }
}

#[test]
fn a_missing_symbol_is_named() {
    let message = refusal(
        "llvm.func @f() { llvm.call @nowhere() : () -> () llvm.return }\nllvm.func @nowhere()",
    );
    assert_eq!(
        message,
        "in.mlir:2:1: error: 'nowhere' is declared, but nothing defines it"
    );
}

#[test]
fn an_object_cannot_hide_the_c_library() {
    let module = parse(
        "llvm.func @fmod(%x: f64) -> f64 { %r = llvm.frem %x, %x : f64 llvm.return %r : f64 }",
    );
    let error = laminir_cranelift::object(module, None).unwrap_err();
    assert_eq!(
        error.message(),
        "'fmod' is exported, and would hide the C library's function of that name"
    );
}

#[test]
fn an_unknown_processor_is_named() {
    for cpu in ["haswel", "has_avx"] {
        let error = laminir_cranelift::object(parse(""), Some(cpu)).unwrap_err();
        assert!(
            error
                .message()
                .starts_with(&format!("Cranelift knows no processor '{cpu}'"))
        );
    }
}
