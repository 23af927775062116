//! Functions that are large enough to be compiled in another way.

use crate::harness::{CONTEXT, export, load, parse};

/// `template` for each `$i` below `count`, where `$j` is the next number.
fn lines(count: usize, template: &str) -> String {
    let line = |i: usize| {
        template
            .replace("$i", &i.to_string())
            .replace("$j", &(i + 1).to_string())
            + "\n"
    };
    (0..count).map(line).collect()
}

/// Counts to `count`, with a branch after each step, and then adds up all the steps.
fn long_lived_values(count: usize) -> String {
    let steps = lines(
        count,
        r#"^b$i:
           %x$j = llvm.add %x$i, %step : i64
           %stop$i = llvm.icmp "eq" %x$j, %zero : i64
           llvm.cond_br %stop$i, ^stop, ^b$j"#,
    );
    let sums = lines(count, "%sum$j = llvm.add %sum$i, %x$j : i64");
    format!(
        "llvm.func @f(%x0: i64, %step: i64, %sum0: i64) -> i64 {{
           %zero = llvm.mlir.constant(0 : i64) : i64
           llvm.br ^b0
         {steps} ^b{count}:
           {sums} llvm.return %sum{count} : i64
         ^stop:
           llvm.return %zero : i64
         }}"
    )
}

#[test]
fn many_values_live_through_many_blocks() {
    let loaded = load(&long_lived_values(1000));
    let f: extern "C" fn(i64, i64, i64) -> i64 = export(&loaded, "f");
    assert_eq!(f(0, 1, 7), 500_507);
    assert_eq!(f(-900, 1, 7), 0);
}

#[test]
fn too_many_are_refused() {
    let module = parse(&long_lived_values(12_000));
    let error = laminir_cranelift::load(module, &|_| None).err().unwrap();
    let text = CONTEXT.render(&error, false);
    assert!(
        text.contains("its live values, added over its blocks"),
        "{text:.300}"
    );
}

#[test]
fn a_long_switch_passes_its_arguments() {
    let numbers = lines(100, "%c$i = llvm.mlir.constant($j : i64) : i64");
    let cases = lines(100, ", $i: ^end(%c$i : i64)");
    let loaded = load(&format!(
        "llvm.func @f(%x: i64) -> i64 {{
           {numbers} llvm.switch %x : i64, ^end(%x : i64) [1000: ^end(%c0 : i64) {cases}]
         ^end(%result: i64):
           llvm.return %result : i64
         }}"
    ));
    let f: extern "C" fn(i64) -> i64 = export(&loaded, "f");
    assert_eq!(
        [-1, 0, 63, 99, 100, 1000].map(|x| f(x)),
        [-1, 1, 64, 100, 100, 1]
    );
}
