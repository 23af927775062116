//! Random members of the families of kernels that the polyhedral optimizer has a method for, and near
//! misses. Their sizes cross its tiles.

use fastrand::Rng;

const ARRAY: &str = "memref<?x?x?xi64>";
/// How much larger than its loop each dimension of an array is.
const MARGIN: i64 = 4;

/// Time steps around one or two sweeps, of one to three dimensions.
pub fn stencil(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let rank = 1 + seed as usize % 3;
    let (steps, sizes) = match rank {
        1 => (random.i64(60..70), [0, 0, random.i64(20..150)]),
        2 => (
            random.i64(15..19),
            [0, random.i64(100..110), random.i64(3..14)],
        ),
        _ => (
            random.i64(8..10),
            [random.i64(18..22), random.i64(3..8), random.i64(3..12)],
        ),
    };
    let dimensions = &[("%i", "%n"), ("%j", "%m"), ("%k", "%o")][3 - rank..];
    let place = |offset: &mut dyn FnMut() -> i64| {
        let moving = dimensions
            .iter()
            .map(|(counter, _)| format!("{counter} + {}", offset()));
        let subscripts: Vec<String> = vec!["0".into(); 3 - rank]
            .into_iter()
            .chain(moving)
            .collect();
        subscripts.join(", ")
    };

    let sweeps = match random.u8(..4) {
        0 => vec![("%A", "%A")],
        _ => vec![("%A", "%B"), ("%B", "%A")],
    };
    let mut body = String::from("affine.for %t = 0 to %steps {\n");
    for (source, target) in sweeps {
        for (counter, size) in dimensions {
            body += &format!("affine.for {counter} = 0 to {size} {{\n");
        }
        let centre = place(&mut || 1);
        let start = if random.bool() { source } else { target };
        body += &format!("%s0 = affine.load {start}[{centre}] : {ARRAY}\n");
        for term in 0..3 {
            let neighbour = place(&mut || random.i64(0..3));
            body += &format!(
                "%x{term} = affine.load {source}[{neighbour}] : {ARRAY}
                 %p{term} = arith.muli %s{term}, %three : i64
                 %s{} = arith.addi %p{term}, %x{term} : i64\n",
                term + 1
            );
        }
        body += &format!(
            "affine.store %s3, {target}[{centre}] : {ARRAY}\n{}",
            "}".repeat(rank)
        );
    }
    program(&(body + "}"), sizes, sizes, steps)
}

/// A product or a convolution, in a random order of its loops. Some have no terms.
pub fn contraction(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let sizes = match seed % 4 {
        0 => [random.i64(1..4), random.i64(1..12), random.i64(250..270)],
        1 => [random.i64(1..12), random.i64(1..12), random.i64(0..2)],
        _ => [random.i64(1..16), random.i64(20..80), random.i64(1..10)],
    };
    let mut loops = vec![
        format!("%i = {} to %n", random.u8(..2)),
        format!("%j = {} to %m", random.u8(..2)),
        "%k = 0 to %o".to_owned(),
    ];
    let operands = match random.u8(..4) {
        0 => ["%i, %k", "%k, %j"],
        1 => ["%i, %k", "%j, %k"],
        2 => ["%k, %i", "%k, %j + 1"],
        _ => {
            loops.push(format!("%l = 0 to {}", ["3", "%steps"][random.usize(..2)]));
            ["%i + %l, %j + %k", "%l, %k"]
        }
    };
    random.shuffle(&mut loops);
    let [left, right] = operands;
    // A result that is also an operand leaves no rectangle.
    let second = if random.u8(..8) == 0 { "%A[0" } else { "%B[1" };
    let heads: String = loops
        .iter()
        .map(|it| format!("affine.for {it} {{\n"))
        .collect();
    let body = format!(
        "{heads}
         %a = affine.load %B[0, {left}] : {ARRAY}
         %b = affine.load {second}, {right}] : {ARRAY}
         %old = affine.load %A[0, %i, %j] : {ARRAY}
         %column = arith.index_cast %j : index to i64
         %scaled = arith.muli %old, %three : i64
         %product = arith.muli %a, %b : i64
         %term = arith.xori %product, %column : i64
         %new = arith.addi %scaled, %term : i64
         affine.store %new, %A[0, %i, %j] : {ARRAY}
         {}",
        "}".repeat(loops.len())
    );
    let [rows, columns, depth] = sizes;
    let room = [-2, rows.max(columns).max(depth), rows.max(columns) + depth];
    program(&body, sizes, room, 3)
}

/// Dynamic programming: each element gets a candidate from the last, and then from a scan of all
/// before it. For an even seed, the two may change places.
pub fn scan(seed: u64) -> String {
    const COMBINERS: [&str; 5] = [
        "%new = arith.addi %old, %term : i64",
        "%new = arith.xori %term, %old : i64",
        "%new = arith.minui %old, %term : i64",
        "%test = arith.cmpi sge, %old, %term : i64  %new = arith.select %test, %old, %term : i64",
        "%test = arith.cmpi slt, %term, %old : i64  %new = arith.select %test, %term, %old : i64",
    ];
    const SUBTRACT: &str = "%new = arith.subi %term, %old : i64";
    let random = &mut Rng::with_seed(seed);
    let chosen = random.usize(..COMBINERS.len());
    let same = COMBINERS[chosen];
    let peek = format!(
        "%seen = affine.load %A[0, 0, %j] : {ARRAY}  affine.store %seen, %B[1, 0, %j] : {ARRAY}"
    );
    let (first, between, second, last) = match seed % 8 {
        1 => (COMBINERS[(chosen + 1) % COMBINERS.len()], "", same, 0),
        3 => (SUBTRACT, "", SUBTRACT, 0),
        5 => (same, &*peek, same, 0),
        // The scan reads the element that it updates.
        7 => (same, "", same, 1),
        _ => (same, "", same, 0),
    };
    let first = first
        .replace("%old", "%was")
        .replace("%term", "%last")
        .replace("%new", "%begun")
        .replace("%test", "%holds");
    let body = format!(
        "affine.for %j = 1 to %o {{
           %was = affine.load %A[0, 0, %j] : {ARRAY}
           %last = affine.load %A[0, 0, %j - 1] : {ARRAY}
           {first}
           affine.store %begun, %A[0, 0, %j] : {ARRAY}
           {between}
           affine.for %k = 0 to affine_map<(j) -> (j + {last})>(%j) {{
             %old = affine.load %A[0, 0, %j] : {ARRAY}
             %earlier = affine.load %A[0, 0, %k] : {ARRAY}
             %weight = affine.load %B[0, %k, %j] : {ARRAY}
             %term = arith.muli %earlier, %weight : i64
             {second}
             affine.store %new, %A[0, 0, %j] : {ARRAY}
           }}
         }}"
    );
    let size = random.i64(10..80);
    program(&body, [0, 0, size], [-2, size, size], 0)
}

/// `@main` runs `body` with `sizes` on two arrays that have `room`, and prints their hashes.
fn program(body: &str, sizes: [i64; 3], room: [i64; 3], steps: i64) -> String {
    let [n, m, o] = sizes;
    let [planes, rows, columns] = room.map(|size| size + MARGIN);
    let shape = format!("memref<{planes}x{rows}x{columns}xi64>");
    let every_element = |result: &str, body: &str| {
        format!(
            "{result} = scf.for %at = %c0 to %count step %c1 iter_args(%hash = %start) -> i64 {{
               {body}
               %next = arith.muli %mixed, %odd : i64
               scf.yield %next : i64
             }}"
        )
    };
    let count = planes * rows * columns;
    let head = format!(
        "(%X: {shape}, %start: i64) {{
           %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %count = arith.constant {count} : index
           %odd = arith.constant 6364136223846793005 : i64
           %flat = memref.collapse_shape %X [[0, 1, 2]] : {shape} into memref<{count}xi64>"
    );
    let fill = every_element(
        "%end",
        &format!(
            "memref.store %hash, %flat[%at] : memref<{count}xi64>  %mixed = arith.addi %hash, %odd : i64"
        ),
    );
    let hash = every_element(
        "%end",
        &format!(
            "%x = memref.load %flat[%at] : memref<{count}xi64>  %mixed = arith.addi %hash, %x : i64"
        ),
    );
    format!(
        "func.func @kernel(%A: {ARRAY}, %B: {ARRAY}, %n: index, %m: index, %o: index, %steps: index) {{
           %three = arith.constant 3 : i64
           {body}
           return
         }}
         func.func private @fill{head}  {fill}  return }}
         func.func private @show{head}  {hash}  vector.print %end : i64  return }}
         func.func @main() {{
           %n = arith.constant {n} : index  %m = arith.constant {m} : index  %o = arith.constant {o} : index
           %steps = arith.constant {steps} : index  %one = arith.constant 1 : i64  %two = arith.constant 2 : i64
           %first = memref.alloc() : {shape}  %A = memref.cast %first : {shape} to {ARRAY}
           %second = memref.alloc() : {shape}  %B = memref.cast %second : {shape} to {ARRAY}
           call @fill(%first, %one) : ({shape}, i64) -> ()
           call @fill(%second, %two) : ({shape}, i64) -> ()
           call @kernel(%A, %B, %n, %m, %o, %steps) : ({ARRAY}, {ARRAY}, index, index, index, index) -> ()
           call @show(%first, %one) : ({shape}, i64) -> ()
           call @show(%second, %one) : ({shape}, i64) -> ()
           return
         }}"
    )
}
