//! The loop and vector passes on a dialect that they have never heard of, through its interfaces alone.

use laminir::Counter;
use laminir::KeepsSymbols;
use laminir::prelude::*;
use laminir::vector::{LaneAccess, Lanes, Placement, Predicate, Rows};

use crate::optimized;

/// A matrix with its rows and columns swapped.
#[derive(Op)]
#[op(
    name = "grid.flip",
    format = "$source attr-dict `:` type($source) `to` type($flipped)"
)]
#[op(traits(Pure), implements(ViewLike, Semantics))]
struct Flip {
    source: Operand<RankedMemRef>,
    flipped: Output<RankedMemRef>,
}

impl ViewLike for Flip {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Permuted(vec![1, 0])
    }
}

impl Semantics for Flip {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        d.result_from(move |m| {
            let matrix = m.memref(source)?;
            let swapped = |pair: &[i64]| [pair[1], pair[0]];
            Ok(matrix.view(
                matrix.offset(),
                &swapped(matrix.sizes()),
                &swapped(matrix.strides()),
            ))
        })
    }
}

/// Reads a cell.
#[derive(Op)]
#[op(
    name = "grid.get",
    format = "$row `,` $column `of` $grid attr-dict `:` type($grid)",
    implements(MemoryAccess)
)]
struct Get {
    row: Operand<Index>,
    column: Operand<Index>,
    #[op(reads)]
    grid: Operand<RankedMemRef>,
    #[op(ty = Type::element(grid))]
    cell: Output,
}

impl MemoryAccess for Get {
    fn footprint(&self, _: &Body, _: Value) -> Option<Footprint> {
        Some(Footprint::element(self.grid, &[self.row, self.column]).loaded())
    }
}

/// Runs its region for each number below `count`.
#[derive(Op)]
#[op(name = "grid.times", format = "$count $body attr-dict")]
#[op(traits(RecursiveEffects), implements(LoopLike, RegionFlow))]
struct Times {
    count: Operand<Index>,
    body: Region,
}

impl LoopLike for Times {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let counter = body.arguments(body.entry(self.body).unwrap())[0];
        vec![Counter::new(
            counter,
            Mixed::Static(0),
            self.count,
            Mixed::Static(1),
        )]
    }
}

impl RegionFlow for Times {
    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        RegionTransfer::of_loop(body, op)
    }
}

/// Ends an iteration.
#[derive(Op)]
#[op(name = "grid.next", format = "attr-dict", traits(Pure, ReturnLike))]
struct Next {}

/// Reads the cells that `mask` selects of a patch, and takes the others from `rest`.
#[derive(Op)]
#[op(name = "grid.peek", implements(LaneAccess, Semantics))]
#[op(format = "$mask `of` $grid `[` $corner `]` `else` $rest attr-dict
               `:` type($mask) `,` type($grid) `,` type($rest)")]
struct Peek {
    mask: Operand<Predicate>,
    rest: Operand<Rows>,
    #[op(reads)]
    grid: Operand<RankedMemRef>,
    corner: Vec<Operand<Index>>,
    #[op(ty = rest)]
    patch: Output<Rows>,
}

impl LaneAccess for Peek {
    fn lanes(&self) -> Lanes<'_> {
        Lanes::read(self.grid, &self.corner, self.patch)
            .selected(self.mask, Placement::InPlace)
            .over(self.rest)
    }
}

impl Semantics for Peek {
    fn decode(&self, d: &mut Decoder) -> Step {
        self.lanes().decode(d)
    }
}

/// The number of the tile that a row is in.
#[derive(Op)]
#[op(name = "grid.tile", format = "$row `by` $size attr-dict")]
#[op(traits(NoEffects, KeepsSymbols), computes = row.floor_sdiv(size))]
struct Tile {
    row: Operand<Index>,
    size: Operand<Index>,
    tile: Output<Index>,
}

#[derive(Dialect)]
#[dialect(name = "grid", ops(Flip, Get, Peek, Times, Next, Tile))]
struct GridDialect;

/// A program in which `%target[i][j] = %A[j][i] + 1`, through a flipped view of
/// `%A[i][j] = 100 i + j`.
fn program(target: &str) -> String {
    format!(
        "!plain = memref<64x64xi64>
        !flipped = memref<64x64xi64, strided<[1, 64]>>
        func.func private @kernel(%A: !plain, %B: !plain) {{
          %size = arith.constant 64 : index
          %one = arith.constant 1 : i64
          %F = grid.flip %A : !plain to !flipped
          grid.times %size {{
          ^rows(%i: index):
            grid.times %size {{
            ^columns(%j: index):
              %x = grid.get %i, %j of %F : !flipped
              %y = arith.addi %x, %one : i64
              memref.store %y, {target}[%i, %j] : !plain
              grid.next
            }}
            grid.next
          }}
          return
        }}
        func.func @main() {{
          %A = memref.alloc() : !plain
          %B = memref.alloc() : !plain
          affine.for %i = 0 to 64 {{
            affine.for %j = 0 to 64 {{
              %key = affine.apply affine_map<(i, j) -> (100 * i + j)>(%i, %j)
              %x = arith.index_cast %key : index to i64
              affine.store %x, %A[%i, %j] : !plain
            }}
          }}
          call @kernel(%A, %B) : (!plain, !plain) -> ()
          %corner = affine.vector_load {target}[0, 0] : !plain, vector<2x2xi64>
          vector.print %corner : vector<2x2xi64>
          return
        }}"
    )
}

fn context() -> Context {
    let driver = laminir::Driver::standard().dialect(GridDialect);
    driver.context().threads(1).build()
}

/// The text of the kernel after `passes`, and what the program then prints.
fn after(target: &str, passes: &str) -> (String, String) {
    let context = context();
    let module = optimized(&context, &program(target), passes);
    let kernel = module.nested(module.nested_ops()[0]).unwrap().to_string();
    (kernel, Interpreter::default().output_of(&module).unwrap())
}

#[test]
fn loops_over_a_view_are_tiled_and_vectorized() {
    let (kernel, output) = after(
        "%B",
        "raise-to-affine,affine-loop-tile{tile-size=16},affine-super-vectorize{virtual-vector-size=8}",
    );
    assert_eq!(kernel.matches("step 16").count(), 2, "{kernel}");
    assert!(
        kernel.contains("vector<8xi64>") && !kernel.contains("affine.if"),
        "{kernel}"
    );
    assert_eq!(output, "( ( 1, 101 ), ( 2, 102 ) )\n");
}

#[test]
fn the_optimizer_takes_them() {
    let (kernel, output) = after("%B", "polyhedral-optimize");
    assert!(kernel.contains("affine.parallel"), "{kernel}");
    assert_eq!(output, "( ( 1, 101 ), ( 2, 102 ) )\n");
}

#[test]
fn a_dependence_through_the_view_is_seen() {
    let (kernel, output) = after(
        "%A",
        "raise-to-affine,affine-loop-tile{tile-size=16},affine-parallelize",
    );
    assert!(
        kernel.contains("affine.for") && !kernel.contains("step 16"),
        "{kernel}"
    );
    assert_eq!(output, "( ( 1, 101 ), ( 102, 102 ) )\n");
}

#[test]
fn a_masked_read_runs_and_is_lowered_by_rows() {
    let text = "memref.global @cells : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
        func.func @main() {
          %grid = memref.get_global @cells : memref<2x3xi32>
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %mask = arith.constant dense<[[true, false], [false, true]]> : vector<2x2xi1>
          %rest = arith.constant dense<9> : vector<2x2xi32>
          %patch = grid.peek %mask of %grid[%zero, %one] else %rest
            : vector<2x2xi1>, memref<2x3xi32>, vector<2x2xi32>
          vector.print %patch : vector<2x2xi32>
          return
        }";
    let context = context();
    let written = context.parse("test", text).unwrap();
    let lowered = optimized(&context, text, "vector-legalize");
    for module in [&written, &lowered] {
        let output = Interpreter::default().output_of(module).unwrap();
        assert_eq!(output, "( ( 2, 9 ), ( 9, 6 ) )\n");
    }
    let lowered = lowered.to_string();
    assert!(!lowered.contains("grid.peek"), "{lowered}");
    assert_eq!(lowered.matches("vector.maskedload").count(), 2, "{lowered}");
}

#[test]
fn a_division_is_known_by_its_arithmetic() {
    let text = "func.func @f(%m: memref<64xindex>) {
          %four = arith.constant 4 : index
          affine.for %i = 0 to 64 {
            %tile = grid.tile %i by %four
            memref.store %i, %m[%tile] : memref<64xindex>
          }
          return
        }";
    let raised = optimized(&context(), text, "raise-to-affine").to_string();
    assert!(
        raised.contains("affine.store") && raised.contains("floordiv 4"),
        "{raised}"
    );
}

#[test]
fn an_op_that_may_fail_gives_a_symbol_only_if_it_says_so() {
    let is_valid = |division: &str| {
        let text = format!(
            "func.func @f(%a: index, %b: index) {{
               affine.for %i = 0 to 4 {{
                 %n = {division}
                 affine.for %j = 0 to %n {{}}
               }}
               return
             }}"
        );
        let module = context().parse("in.mlir", text);
        module.is_ok_and(|module| module.verify(None).is_ok())
    };
    assert!(is_valid("grid.tile %a by %b") && is_valid("math.ipowi %a, %b : index"));
    assert!(!is_valid("arith.divsi %a, %b : index"));
}
