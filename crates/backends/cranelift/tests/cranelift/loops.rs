//! The optimizer's passes on loops, on the cases that they must leave alone too.

use std::fmt::Write;

use fastrand::Rng;

use crate::harness::{export, load};

/// `for %i in %start..%end`, which carries `%x0`, `%x1` and so on from `%init0` to `%next0`.
fn counted_loop(ty: &str, carried: usize, body: &str) -> String {
    let list = |prefix: &str| {
        (0..carried)
            .map(|index| format!(", %{prefix}{index}"))
            .collect::<String>()
    };
    let types = format!(", {ty}").repeat(carried);
    let parameters: String = (0..carried)
        .map(|index| format!(", %x{index}: {ty}"))
        .collect();
    format!(
        "%one = llvm.mlir.constant(1 : i64) : i64
         llvm.br ^header(%start{} : i64{types})
         ^header(%i: i64{parameters}):
         %more = llvm.icmp \"slt\" %i, %end : i64
         llvm.cond_br %more, ^body, ^exit
         ^body:
         {body}
         %following = llvm.add %i, %one : i64
         llvm.br ^header(%following{} : i64{types})
         ^exit:",
        list("init"),
        list("next")
    )
}

/// Random loops over three pointers into one array, at every small distance from each other.
#[test]
fn vectorized_loops_respect_overlap() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..60 {
        // Each access is a pointer, an offset, whether it moves, and whether it is a store.
        let mut accesses = vec![(rng.usize(..3), rng.isize(-2..3), true, false)];
        for _ in 0..rng.usize(..4) {
            let is_store = rng.u8(..3) == 0;
            accesses.push((
                rng.usize(..3),
                rng.isize(-2..3),
                is_store || rng.u8(..4) > 0,
                is_store,
            ));
        }
        accesses.push((rng.usize(..3), rng.isize(-2..3), true, true));

        let mut body = "%s0 = llvm.mlir.constant(7 : i32) : i32\n".to_owned();
        for (n, &(pointer, offset, moves, is_store)) in accesses.iter().enumerate() {
            let index = if moves { "%i" } else { "6" };
            let types = if moves { "!llvm.ptr, i64" } else { "!llvm.ptr" };
            writeln!(
                body,
                "%row{n} = llvm.getelementptr %p{pointer}[{index}] : ({types}) -> !llvm.ptr, i32"
            )
            .unwrap();
            writeln!(
                body,
                "%at{n} = llvm.getelementptr %row{n}[{offset}] : (!llvm.ptr) -> !llvm.ptr, i32"
            )
            .unwrap();
            if is_store {
                writeln!(
                    body,
                    "llvm.store %s{n}, %at{n} : i32, !llvm.ptr\n%s{} = llvm.add %s{n}, %s0 : i32",
                    n + 1
                )
                .unwrap();
            } else {
                writeln!(body, "%v{n} = llvm.load %at{n} : !llvm.ptr -> i32\n%less{n} = llvm.icmp \"slt\" %v{n}, %s{n} : i32").unwrap();
                writeln!(
                    body,
                    "%d{n} = llvm.sub %v{n}, %s{n} : i32\n%e{n} = llvm.xor %v{n}, %s{n} : i32"
                )
                .unwrap();
                writeln!(
                    body,
                    "%s{} = llvm.select %less{n}, %d{n}, %e{n} : i1, i32",
                    n + 1
                )
                .unwrap();
            }
        }
        let text = format!(
            "llvm.func @f(%p0: !llvm.ptr, %p1: !llvm.ptr, %p2: !llvm.ptr, %start: i64, %end: i64) {{ {} llvm.return }}",
            counted_loop("", 0, &body)
        );
        let loaded = load(&text);
        let function: extern "C" fn(*mut i32, *mut i32, *mut i32, isize, isize) =
            export(&loaded, "f");

        for _ in 0..300 {
            let spread = if rng.bool() { 14 } else { 60 };
            let bases = [(); 3].map(|()| rng.isize(8..spread));
            let range = rng.isize(-3..4)..rng.isize(-3..20);
            let mut actual: Vec<i32> = (0..96).map(|_| rng.i32(..)).collect();
            let mut expected = actual.clone();
            for i in range.clone() {
                let mut sum = 7i32;
                for &(pointer, offset, moves, is_store) in &accesses {
                    let cell = &mut expected
                        [(bases[pointer] + offset + if moves { i } else { 6 }) as usize];
                    sum = match is_store {
                        true => {
                            *cell = sum;
                            sum.wrapping_add(7)
                        }
                        false if *cell < sum => cell.wrapping_sub(sum),
                        false => *cell ^ sum,
                    };
                }
            }
            let start = actual.as_mut_ptr();
            let [p0, p1, p2] = bases.map(|base| start.wrapping_offset(base));
            function(p0, p1, p2, range.start, range.end);
            assert_eq!(actual, expected, "{bases:?} and {range:?} in\n{text}");
        }
    }
}

/// `c[row][0..8] += a[row][i] * b[i][0..8]`, with more accumulators than registers. If they are
/// chained, each row starts from the one before, and the loop cannot be split.
#[test]
fn blocks_of_accumulators() {
    const ROW: &str = "vector<8xf64>";
    for (rows, is_chained) in [(4, false), (5, false), (4, true)] {
        let mut before = String::new();
        let mut after = String::new();
        let mut body = format!(
            "%in_b = llvm.getelementptr %b[%i] : (!llvm.ptr, i64) -> !llvm.ptr, {ROW}
             %of_b = llvm.load %in_b {{alignment = 8}} : !llvm.ptr -> {ROW}
             %none = llvm.mlir.poison : {ROW}
             %first = llvm.mlir.constant(0 : i32) : i32\n"
        );
        for r in 0..rows {
            before += &format!(
                "%in_c{r} = llvm.getelementptr %c[{r}] : (!llvm.ptr) -> !llvm.ptr, {ROW}
                 %init{r} = llvm.load %in_c{r} {{alignment = 8}} : !llvm.ptr -> {ROW}\n"
            );
            body += &format!(
                "%r{r} = llvm.mlir.constant({r} : i64) : i64
                 %skip{r} = llvm.mul %r{r}, %stride : i64
                 %index{r} = llvm.add %skip{r}, %i : i64
                 %in_a{r} = llvm.getelementptr %a[%index{r}] : (!llvm.ptr, i64) -> !llvm.ptr, f64
                 %of_a{r} = llvm.load %in_a{r} : !llvm.ptr -> f64
                 %lane{r} = llvm.insertelement %of_a{r}, %none[%first : i32] : {ROW}
                 %all{r} = llvm.shufflevector %lane{r}, %none [0, 0, 0, 0, 0, 0, 0, 0] : {ROW}
                 %term{r} = llvm.fmul %all{r}, %of_b : {ROW}
                 %next{r} = llvm.fadd %x{}, %term{r} : {ROW}\n",
                if is_chained { (r + 1) % rows } else { r }
            );
            after += &format!("llvm.store %x{r}, %in_c{r} {{alignment = 8}} : {ROW}, !llvm.ptr\n");
        }
        // The first accumulator is overwritten in memory once it has been loaded.
        before += "llvm.store %stride, %c : i64, !llvm.ptr\n";
        let loaded = load(&format!(
            "llvm.func @f(%a: !llvm.ptr, %b: !llvm.ptr, %c: !llvm.ptr, %stride: i64, %start: i64, %end: i64) -> i64 {{
             {before} {} {after} llvm.return %i : i64 }}",
            counted_loop(ROW, rows, &body)
        ));
        let function: extern "C" fn(
            *const f64,
            *const f64,
            *mut f64,
            usize,
            usize,
            usize,
        ) -> usize = export(&loaded, "f");

        let rng = &mut Rng::with_seed(2);
        for range in [0..9, 3..4, 5..5] {
            let [a, b, mut c] = [(); 3].map(|()| Vec::from_iter((0..80).map(|_| rng.f64())));
            let mut expected = c.clone();
            for i in range.clone() {
                let old = expected.clone();
                for (at, cell) in expected[..rows * 8].iter_mut().enumerate() {
                    let source = if is_chained {
                        (at + 8) % (rows * 8)
                    } else {
                        at
                    };
                    *cell = old[source] + a[at / 8 * 11 + i] * b[i * 8 + at % 8];
                }
            }
            assert_eq!(
                function(
                    a.as_ptr(),
                    b.as_ptr(),
                    c.as_mut_ptr(),
                    11,
                    range.start,
                    range.end
                ),
                range.end
            );
            assert_eq!(c, expected);
        }
    }
}

/// The sum stays in a register, though the array that is summed may hold it.
#[test]
fn a_sum_in_memory() {
    let body = "%old = llvm.load %sum : !llvm.ptr -> i64
                %at = llvm.getelementptr %terms[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
                %term = llvm.load %at : !llvm.ptr -> i64
                %new = llvm.add %old, %term : i64
                llvm.store %new, %sum : i64, !llvm.ptr";
    let clear = "\nllvm.store %i, %at : i64, !llvm.ptr";
    for (rest, expected) in [("", [1, 2, 22, 4, 6]), (clear, [0, 1, 12, 3, 4])] {
        let loaded = load(&format!(
            "llvm.func @f(%sum: !llvm.ptr, %terms: !llvm.ptr, %start: i64, %end: i64) {{ {} llvm.return }}",
            counted_loop("", 0, &format!("{body}{rest}"))
        ));
        let function: extern "C" fn(*mut i64, *mut i64, i64, i64) = export(&loaded, "f");
        let mut numbers = [1, 2, 3, 4, 6];
        let start = numbers.as_mut_ptr();
        function(std::ptr::null_mut(), start, 2, 2);
        function(start.wrapping_add(2), start, 0, 5);
        assert_eq!(numbers, expected);
    }
}

#[test]
fn a_division_stays_in_a_loop_that_does_not_run() {
    let body = "%q = llvm.sdiv %init0, %divisor : i64\n%next0 = llvm.add %x0, %q : i64";
    let loaded = load(&format!(
        "llvm.func @f(%init0: i64, %divisor: i64, %start: i64, %end: i64) -> i64 {{ {} llvm.return %x0 : i64 }}",
        counted_loop("i64", 1, body)
    ));
    let function: extern "C" fn(i64, i64, i64, i64) -> i64 = export(&loaded, "f");
    assert_eq!(function(12, 0, 3, 3), 12);
    assert_eq!(function(12, 4, 0, 2), 18);
}

/// Random jumps between blocks, which make loops with several entries, over variables in memory.
#[test]
fn variables_in_any_control_flow() {
    const BLOCKS: usize = 7;
    let rng = &mut Rng::with_seed(3);
    for _ in 0..80 {
        let blocks: Vec<([usize; 3], [usize; 2])> = (0..BLOCKS)
            .map(|_| {
                (
                    [(); 3].map(|()| rng.usize(..4)),
                    [(); 2].map(|()| rng.usize(..=BLOCKS)),
                )
            })
            .collect();
        let mut text = "llvm.func @f(%seed: i64) -> i64 {
            %one = llvm.mlir.constant(1 : i64) : i64
            %three = llvm.mlir.constant(3 : i64) : i64
            %most = llvm.mlir.constant(40 : i64) : i64
            %cells = llvm.alloca %one x !llvm.array<4 x i64> : (i64) -> !llvm.ptr\n"
            .to_owned();
        for cell in 0..4 {
            writeln!(
                text,
                "%c{cell} = llvm.getelementptr %cells[{cell}] : (!llvm.ptr) -> !llvm.ptr, i64"
            )
            .unwrap();
            writeln!(text, "llvm.store %seed, %c{cell} : i64, !llvm.ptr").unwrap();
        }
        text += "llvm.br ^b0(%most : i64)\n";
        for (n, ([target, lhs, rhs], [yes, no])) in blocks.iter().enumerate() {
            text += &format!(
                "^b{n}(%fuel{n}: i64):
                 %left{n} = llvm.sub %fuel{n}, %one : i64
                 %spent{n} = llvm.icmp \"slt\" %left{n}, %one : i64
                 llvm.cond_br %spent{n}, ^b{BLOCKS}(%left{n} : i64), ^work{n}
                 ^work{n}:
                 %x{n} = llvm.load %c{lhs} : !llvm.ptr -> i64
                 %y{n} = llvm.load %c{rhs} : !llvm.ptr -> i64
                 %third{n} = llvm.udiv %y{n}, %three : i64
                 %z{n} = llvm.add %x{n}, %third{n} : i64
                 llvm.store %z{n}, %c{target} : i64, !llvm.ptr
                 %odd{n} = llvm.trunc %z{n} : i64 to i1
                 llvm.cond_br %odd{n}, ^b{yes}(%left{n} : i64), ^b{no}(%left{n} : i64)\n"
            );
        }
        text += &format!(
            "^b{BLOCKS}(%rest: i64):
             %first = llvm.load %c0 : !llvm.ptr -> i64
             %result = llvm.xor %first, %rest : i64
             llvm.return %result : i64 }}"
        );

        let loaded = load(&text);
        for seed in (0..20).map(|_| rng.u64(..)) {
            let mut cells = [seed; 4];
            let mut fuel = 40;
            let mut next = 0;
            while let Some(&([target, lhs, rhs], successors)) = blocks.get(next) {
                fuel -= 1;
                if fuel == 0 {
                    break;
                }
                cells[target] = cells[lhs].wrapping_add(cells[rhs] / 3);
                next = successors[usize::from(cells[target].is_multiple_of(2))];
            }
            assert_eq!(
                export::<extern "C" fn(u64) -> u64>(&loaded, "f")(seed),
                cells[0] ^ fuel,
                "{text}"
            );
        }
    }
}
