//! The limits of `docs/limits.md`, on both sides, on two threads, and on Linux within 2 GB of
//! memory.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use laminir::MAX_NESTING;

const WIDEST: &str = "i16777215";

/// The output, or the errors if the status is 1. Any other status is a failure of the test.
#[track_caller]
fn opt_on(file: &Path, flags: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir-opt"));
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        command.args([
            "-c",
            r#"ulimit -v 2000000 && exec "$0" "$@""#,
            env!("CARGO_BIN_EXE_laminir-opt"),
        ]);
    }
    let done = command
        .arg(file)
        .args(flags.split_whitespace())
        .env("LAMINIR_THREADS", "2")
        .output()
        .unwrap();
    let [output, errors] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match done.status.code() {
        Some(0) => Ok(output + &errors),
        Some(1) => Err(errors.replace(file.to_str().unwrap(), "input")),
        _ => panic!("{}: {errors:.300}", done.status),
    }
}

#[track_caller]
fn opt(text: &str, flags: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    opt_on(file.path(), flags)
}

#[track_caller]
fn accepted(text: &str, flags: &str) -> String {
    opt(text, flags).unwrap_or_else(|errors| panic!("{errors:.300}"))
}

/// Checks that the output can be read again, and returns it.
#[track_caller]
fn round_trip(text: &str, flags: &str) -> String {
    let output = accepted(text, flags);
    accepted(&output, "");
    output
}

#[track_caller]
fn refused(text: &str, line: usize, reason: &str) {
    let errors = opt(text, "").map(drop).unwrap_err();
    let first = errors.lines().next().unwrap();
    assert!(
        first.starts_with(&format!("input:{line}:")) && first.contains(reason),
        "{first:.300}"
    );
}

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

#[test]
fn regions() {
    let function = |depth, name| {
        let open = "scf.if %c {\n".repeat(depth);
        let close = "}".repeat(depth);
        format!(
            "func.func @{name}(%c: i1, %d: i1) {{ {open} vector.print %d : i1 {close} return }}\n"
        )
    };
    let deep = function(MAX_NESTING - 3, "f") + &function(MAX_NESTING - 3, "g");
    let output = round_trip(
        &deep,
        "--cse --sccp --remove-dead-values --inline=default-pipeline=cse",
    );
    assert_eq!(output.matches("vector.print").count(), 2);
    assert!(
        round_trip(&deep, "").lines().all(|line| line.len() < 300),
        "the indentation has an end"
    );
    assert!(!round_trip(&deep, "--convert-scf-to-cf --canonicalize").contains("scf.if"));
    refused(
        &function(100 * MAX_NESTING, "f"),
        MAX_NESTING,
        "deeper than the limit",
    );
}

/// No thread is started for a small file, if the stack of the first one can be made deep enough.
#[test]
#[cfg(unix)]
fn a_small_file_nests_deeply_on_a_shallow_stack() {
    let [open, close] = ["[", "]"].map(|bracket| bracket.repeat(MAX_NESTING - 10));
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!("module attributes {{a.b = {open}{close}}} {{\n}}\n");
    std::fs::write(&file, &text).unwrap();

    for limit in ["ulimit -S -s 512", "ulimit -s 512"] {
        let done = Command::new("sh")
            .args(["-c", &format!(r#"{limit} && exec "$0" "$@""#)])
            .arg(env!("CARGO_BIN_EXE_laminir-opt"))
            .arg(file.path())
            .env_remove("LAMINIR_THREADS")
            .output()
            .unwrap();
        assert!(done.status.success(), "{limit}: {}", done.status);
        assert_eq!(String::from_utf8(done.stdout).unwrap().trim(), text.trim());
    }
}

#[test]
fn nesting_through_aliases() {
    for (first, next, user) in [
        ("!t0 = i1", "!t$j = tuple<!t$i>", "!t"),
        ("#t0 = 1", "#t$j = [#t$i]", "#t"),
        (
            "#t0 = loc(unknown)",
            "#t$j = loc(callsite(#t$i at #t0))",
            "#t",
        ),
    ] {
        let text = |depth| {
            let users = lines(
                2,
                &format!("module @m$i attributes {{a.b = {user}{depth}}} {{}}"),
            );
            format!("{first}\n{}{users}", lines(depth, next))
        };
        assert!(round_trip(&text(MAX_NESTING - 10), "--canonicalize").len() > 2 * MAX_NESTING);
        refused(
            &text(2 * MAX_NESTING),
            MAX_NESTING + usize::from(user == "!t" || next.ends_with("))")),
            "deeper",
        );
    }
}

#[test]
fn affine_expressions() {
    let text = |depth| {
        let map = format!("affine_map<(d)[s] -> (d{})>", " floordiv s".repeat(depth));
        let code = format!("{{ %r = affine.apply {map}(%d)[%s] return %r : index }}");
        lines(
            2,
            &format!("func.func @f$i(%d: index, %s: index) -> index {code}"),
        )
    };
    let output = accepted(
        &text(MAX_NESTING - 10),
        "--canonicalize --int-range-optimizations --lower-affine",
    );
    assert_eq!(
        output.matches("arith.divsi").count(),
        2 * (MAX_NESTING - 10)
    );
    refused(&text(MAX_NESTING + 1), 1, "deeper than the limit");
}

#[test]
fn expansion_of_aliases() {
    let doubled = |times| format!("#t0 = unit\n{}", lines(times, "#t$j = [#t$i, #t$i]"));
    let used = |times, uses| {
        doubled(times) + &lines(uses, &format!("module attributes {{a.b = #t{times}}} {{}}"))
    };
    assert_eq!(accepted(&used(21, 1), "").matches("unit").count(), 1 << 21);
    refused(&doubled(100), 23, "limit of 4194304 parts");
    refused(&used(18, 1000), 50, "limit of 16777216 parts");
    let fused = format!(
        "#t0 = loc(\"a\")\n{}",
        lines(30_000, "#t$j = loc(fused[#t$i, \"b$i\"])")
    );
    assert!(
        opt(&fused, "")
            .unwrap_err()
            .contains("limit of 16777216 parts")
    );
    let map = format!("#m = affine_map<(d) -> (d{})>\n", ", d".repeat(16 * 1024));
    refused(
        &(map + &lines(1000, "module attributes {a.b = #m} {}")),
        130,
        "limit of 16777216 parts",
    );
}

#[test]
fn results_that_follow_from_a_type() {
    let text = |lanes: usize, count| {
        let ops = lines(
            count,
            &format!("vector.to_elements %v : vector<{lanes}xi8>"),
        );
        format!("func.func @f(%v: vector<{lanes}xi8>) {{\n{ops}return }}")
    };
    assert!(accepted(&text(1 << 20, 1), "").contains(":1048576 = vector.to_elements"));
    refused(&text((1 << 20) + 1, 1), 2, "vector.to_elements");
    refused(&text(1 << 20, 1000), 6, "limit of 16777216 parts");
}

#[test]
fn integers() {
    let constant = |digits: &str, ty| format!("module attributes {{a.b = {digits} : {ty}}} {{}}");
    let longest = format!("0x1{}", "0".repeat(262_143));
    assert!(round_trip(&constant(&longest, WIDEST), "").len() > 315_000);
    refused(
        &constant(&(longest + "0"), WIDEST),
        1,
        "limit of 262144 digits",
    );
    refused(
        &constant(&"9".repeat(315_654), WIDEST),
        1,
        "limit of 315653 digits",
    );
    assert!(round_trip(&constant("-1", WIDEST), "").contains("-1 : i16777215"));
    refused(&constant("1", "i16777216"), 1, "at most 16777215 bits");
    refused(
        &lines(1000, &constant("dense<$i>", "vector<2xi16777215>")),
        129,
        "limit of 16777216 parts",
    );
    let switch = |ty| {
        format!("func.func @f(%x: {ty}) {{ cf.switch %x : {ty}, [default: ^a, 1: ^a] ^a: return }}")
    };
    assert!(round_trip(&switch("i65536"), "").contains("1: ^bb1"));
    refused(&switch("i65537"), 1, "at most 65536 bits");
}

#[test]
fn input_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    File::set_len(file.as_file(), 1 << 31).unwrap();
    assert!(
        opt_on(file.path(), "")
            .unwrap_err()
            .contains("limit of 2 GiB")
    );
}

#[test]
fn folding() {
    let products_left = |value: &str, ty: &str| {
        let squares = lines(100, &format!("%x$j = arith.muli %x$i, %x$i : {ty}"));
        let start = format!("func.func @f() -> {ty} {{ %x0 = arith.constant {value} : {ty}");
        round_trip(
            &format!("{start} {squares} return %x100 : {ty} }}"),
            "--sccp --canonicalize",
        )
        .matches("muli")
        .count()
    };
    assert_eq!(
        ["i16384", "i16385", WIDEST].map(|ty| products_left("3", ty)),
        [0, 100, 100]
    );
    let listed = |lanes: usize, ty| {
        products_left(
            &format!("dense<[2{}]>", ", 3".repeat(lanes - 1)),
            &format!("vector<{lanes}x{ty}>"),
        )
    };
    assert_eq!(
        [listed(4096, "i32"), listed(4097, "i8"), listed(2049, "i64")],
        [0, 100, 100]
    );
    assert_eq!(products_left("dense<3>", "vector<4000000000xi32>"), 0);
    let doubled = lines(100, "%s$j = string.concat %s$i, %s$i");
    let text = format!(
        "func.func @f() {{ %s0 = string.constant \"ab\" {doubled} string.print %s100 return }}"
    );
    assert!(accepted(&text, "--canonicalize").len() < 20_000);
}

#[test]
fn unrolling() {
    let flags = "--affine-loop-unroll=unroll-factor=-1 --remarks";
    let function = |trips, code: &str| {
        format!("func.func @f$i(%x: i1) {{ affine.for %i = 0 to {trips} {{ {code} }} return }}")
    };
    let copies =
        |functions, trips, code| accepted(&lines(functions, &function(trips, code)), flags);
    let print = "vector.print %x : i1";
    assert_eq!(
        copies(1, 16_384, print).matches("vector.print").count(),
        16_384
    );
    assert!(copies(1, 16_385, print).contains(":1:25: remark: not unrolled"));
    assert_eq!(
        copies(1000, 16_000, print)
            .matches("remark: not unrolled")
            .count(),
        1000
    );
    let large = format!(
        "%s = string.constant \"{}\" string.print %s",
        "a".repeat(1 << 20)
    );
    assert!(copies(1, 5000, &large).contains("remark: not unrolled"));
}

#[test]
fn distribution() {
    let distributed = |products| {
        let stores = lines(100, "%m$i = memref.alloc() : memref<8xindex>");
        let code = lines(products, "%x$j = arith.muli %x$i, %x$i : index")
            + &lines(
                100,
                &format!("affine.store %x{products}, %m$i[%x0] : memref<8xindex>"),
            );
        let text =
            format!("func.func @f() {{ {stores} affine.for %x0 = 0 to 8 {{ {code} }} return }}");
        accepted(&text, "--affine-loop-distribute --remarks")
    };
    assert_eq!(distributed(162).matches("affine.for").count(), 100);
    assert!(distributed(163).contains("would repeat too much arithmetic"));
}

#[test]
fn inlining() {
    let calls = "call @f$i(%x) : (i1) -> () ".repeat(2);
    let tree = lines(100, &format!("func.func @f$j(%x: i1) {{ {calls} return }}"));
    let output = accepted(
        &format!("func.func @f0(%x: i1) {{ vector.print %x : i1 return }}\n{tree}"),
        "--inline --remarks",
    );
    assert!(output.contains("above the 'growth-budget'") && output.len() < 1 << 20);

    // Each copy is within the budget, but not all of them together.
    let leaf = format!(
        "func.func private @leaf(%x: i1) {{ {} return }}",
        lines(30, "vector.print %x : i1")
    );
    let caller = format!(
        "func.func @f(%x: i1) {{ {} return }}",
        lines(12_000, "call @leaf(%x) : (i1) -> ()")
    );
    let output = accepted(&(leaf + &caller), "--inline=growth-budget=32 --remarks");
    assert!(
        output.contains("the module has grown") && output.matches("vector.print").count() > 250_000
    );
}

#[test]
fn a_large_constant_is_not_copied() {
    let constant = format!(
        "%s = string.constant \"{}\" return %s : !string.str",
        "a".repeat(1 << 20)
    );
    let caller = "func.func @f$i() -> !string.str { %s = call @g() : () -> !string.str return %s : !string.str }";
    let text = format!(
        "func.func private @g() -> !string.str {{ {constant} }}\n{}",
        lines(100, caller)
    );
    assert_eq!(
        accepted(&text, "--sccp --inline")
            .matches("string.constant")
            .count(),
        1
    );
}

#[test]
fn a_call_with_too_many_memrefs_to_compare_may_pass_one_twice() {
    let is_unguarded = |count: usize, second: &str| {
        let ty = "memref<9xf32>";
        let parameters = lines(count - 2, &format!(", %m$i: {ty}"));
        let types = format!(", {ty}").repeat(count - 1);
        let copy = format!("%x = affine.load %a[%i] : {ty} affine.store %x, %b[%i + 1] : {ty}");
        let call = format!(
            "call @g(%a, {second} {}) : ({ty}{types}) -> ()",
            lines(count - 2, ", %m$i")
        );
        let text = format!(
            "func.func private @g(%a: {ty}, %b: {ty} {parameters}) {{ affine.for %i = 0 to 8 {{ {copy} }} return }}
            func.func @f(%a: {ty}, %b: {ty} {parameters}) {{ {call} return }}"
        );
        let output = accepted(&text, "--affine-parallelize --assume-distinct-arguments");
        output.contains("affine.parallel") && !output.contains("laminir.guard")
    };
    let outcomes = [(256, "%b"), (256, "%a"), (257, "%b"), (257, "%a")]
        .map(|(count, second)| is_unguarded(count, second));
    assert_eq!(outcomes, [true, false, false, false]);
}

#[test]
fn the_locations_of_a_long_chain_of_inlined_calls_can_be_read_again() {
    for visibility in ["private", ""] {
        let chain = lines(
            2 * MAX_NESTING,
            &format!("func.func {visibility} @f$j(%x: i1) {{ call @f$i(%x) : (i1) -> () return }}"),
        );
        let last = format!(
            "func.func @main(%x: i1) {{ call @f{}(%x) : (i1) -> () return }}",
            2 * MAX_NESTING
        );
        let text = format!(
            "func.func private @f0(%x: i1) {{ vector.print %x : i1 return }}\n{chain}{last}"
        );
        assert!(!round_trip(&text, "--inline --mlir-print-debuginfo").contains("call @"));
    }
}

#[test]
fn lowering_to_llvm() {
    let results = |count: usize| {
        format!(
            "func.func private @f() -> (i32{})",
            ", i32".repeat(count - 1)
        )
    };
    let rank = |count| {
        format!(
            "func.func @f() {{ %m = memref.alloca() : memref<{}i8> return }}",
            "1x".repeat(count)
        )
    };
    for (at_limit, past_it, reason) in [
        (results(4096), results(4097), "more than 4096 results"),
        (rank(256), rank(257), "more than 256 dimensions"),
    ] {
        assert!(accepted(&at_limit, "--convert-to-llvm").contains("llvm.func"));
        let errors = opt(&past_it, "--convert-to-llvm").unwrap_err();
        assert!(
            errors.starts_with("input:1:") && errors.contains(reason),
            "{errors:.300}"
        );
    }
}

#[test]
fn buffers_that_live_through_many_blocks() {
    let program = |count: usize| {
        let mut text = String::from("func.func @f(%x: i8) {\n");
        for number in 0..count {
            text += &format!("%m{number} = memref.alloc() : memref<i8>\n");
        }
        for number in 0..count {
            text += &format!("cf.br ^b{number}\n^b{number}:\n");
            text += &format!("memref.store %x, %m{number}[] : memref<i8>\n");
        }
        text + "return\n}"
    };
    let flag = "--ownership-based-buffer-deallocation";
    let freed = accepted(&program(100), flag);
    assert_eq!(freed.matches("memref.dealloc").count(), 100);

    let errors = opt(&program(1500), flag).unwrap_err();
    assert!(
        errors.starts_with("input:1449:") && errors.contains("the limit of 1048576 pairs"),
        "{errors:.300}"
    );
}
