//! `--polyhedral-optimize` on random kernels, and the model as a library.

use laminir::polyhedral::{CallFacts, LoopAnalysis, Model, transform};
use laminir::prelude::*;
use laminir_programs::families;

use crate::{context, optimized, seeds};

#[test]
fn random_kernels_print_the_same_once_optimized() {
    let signs = [
        "affine.vector_load",
        "alignment = 64",
        "affine.parallel",
        "extract_aligned_pointer",
    ];
    let contexts = ["x86-64-v4", "x86-64-v3", "neoverse-n1"].map(|processor| {
        let target = laminir::Target::named(processor).unwrap();
        laminir::Driver::standard()
            .context()
            .provide(target)
            .build()
    });
    let mut counts = signs.map(|_| 0);
    for seed in seeds(24) {
        let context = contexts[seed as usize % contexts.len()].clone();
        let text = laminir_programs::kernels(seed);
        let expected = Interpreter::default()
            .output_of(&optimized(&context, &text, ""))
            .unwrap();
        let module = optimized(&context, &text, "polyhedral-optimize{any-size}");
        let output = Interpreter::default()
            .output_of(&module)
            .map_err(|error| error.to_string());
        assert_eq!(output, Ok(expected), "seed {seed}:\n{text}");
        let kernel = module.nested(module.nested_ops()[0]).unwrap().to_string();
        counts
            .iter_mut()
            .zip(signs)
            .for_each(|(count, sign)| *count += usize::from(kernel.contains(sign)));
    }
    assert!(
        counts.iter().all(|&count| count >= 2),
        "some step hardly happens: {signs:?} {counts:?}"
    );
}

/// The kernel of the program `text` once it is optimized, which must not change what that prints.
fn checked_kernel(text: &str, seed: u64) -> String {
    let processor = ["x86-64-v4", "x86-64-v3", "neoverse-n1", "x86-64"][seed as usize / 3 % 4];
    let mut target = laminir::Target::named(processor).unwrap();
    // Small caches give small tiles.
    target.l1_bytes = 1 << 10;
    target.l2_bytes = 1 << 17;
    let context = laminir::Driver::standard()
        .context()
        .provide(target)
        .build();
    let output = |module: &Body| {
        Interpreter::default()
            .output_of(module)
            .map_err(|it| it.to_string())
    };
    let expected = output(&optimized(&context, text, "")).unwrap();
    let module = optimized(&context, text, "polyhedral-optimize{any-size}");
    assert_eq!(output(&module), Ok(expected), "seed {seed}:\n{text}");
    module.nested(module.nested_ops()[0]).unwrap().to_string()
}

#[test]
fn stencils_print_the_same_in_wavefronts() {
    let kernels: Vec<String> = seeds(9)
        .map(|seed| checked_kernel(&families::stencil(seed), seed))
        .collect();
    let is_swept =
        |kernel: &&String| kernel.contains("affine.parallel") && kernel.contains("vector.store");
    assert!(kernels.iter().filter(is_swept).count() >= 3);
}

#[test]
fn contractions_print_the_same_as_rectangles() {
    let kernels: Vec<String> = seeds(16)
        .map(|seed| checked_kernel(&families::contraction(seed), seed))
        .collect();
    for sign in ["scf.parallel", "memref.dealloc"] {
        assert!(
            kernels.iter().filter(|it| it.contains(sign)).count() >= 3,
            "{sign}"
        );
    }
}

#[test]
fn a_scan_passes_only_the_updates_that_commute_with_it() {
    for seed in seeds(16) {
        let kernel = checked_kernel(&families::scan(seed), seed);
        if seed % 2 == 0 {
            assert!(
                kernel.contains("affine.vector_store"),
                "seed {seed}:\n{kernel}"
            );
        }
    }
}

#[test]
fn the_analysis_names_the_dependence_that_a_transformation_refuses_to_break() {
    let text = "func.func @shift(%A: memref<8x8xi64>) {
          affine.for %i = 2 to 8 {
            affine.for %j = 0 to 8 {
              %x = affine.load %A[%i - 2, %j] : memref<8x8xi64>
              affine.store %x, %A[%i, %j] : memref<8x8xi64>
            }
          }
          return
        }";
    let mut module = optimized(&context(), text, "");
    let facts = CallFacts::default();
    let function = &mut *module.take_nested(module.nested_ops()[0]).unwrap();
    let loops: Vec<_> = function
        .walk(function.root())
        .filter(|&op| function.is::<laminir::affine::For>(op))
        .collect();
    {
        let analysis = LoopAnalysis::new(function, &facts);
        let nest = analysis.nest(&loops[..1]).unwrap();
        let distances = |op| {
            let carried = nest.carried_by(LoopHead::Op(op)).unwrap();
            carried
                .map(|dependence| dependence.distances(nest.budget()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            distances(loops[0]),
            [[(Some(2), Some(2)), (Some(0), Some(0))]]
        );
        assert!(distances(loops[1]).is_empty());
    }
    let rw = &mut Rewriter::new(function, None);
    assert!(transform::parallelize(rw, &facts, loops[0], false).is_err() && !rw.has_edited());
    assert!(transform::parallelize(rw, &facts, loops[1], false).is_ok());
}

#[test]
fn an_access_in_a_parallel_loop_takes_a_new_relation() {
    let text = "func.func @fill(%A: memref<?x?xi64>, %n: index, %shift: index) {
          affine.parallel (%i) = (0) to (symbol(%n)) {
            affine.for %j = 0 to %n {
              %unused = arith.muli %i, %n : index
              %sum = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
              %x = arith.index_cast %sum : index to i64
              affine.store %x, %A[%i, %j] : memref<?x?xi64>
            }
          }
          return
        }
        func.func @main() {
          %c1 = arith.constant 1 : index  %c2 = arith.constant 2 : index  %c43 = arith.constant 43 : index
          %c50 = arith.constant 50 : index
          %A = memref.alloc(%c50, %c50) : memref<?x?xi64>
          call @fill(%A, %c2, %c1) : (memref<?x?xi64>, index, index) -> ()
          %row = vector.load %A[%c2, %c43] : memref<?x?xi64>, vector<2xi64>
          vector.print %row : vector<2xi64>
          return
        }";
    let mut module = optimized(&context(), text, "");
    module.edit_nested(module.nested_ops()[0], |body| {
        let rw = &mut Rewriter::new(body, None);
        let entry = rw.entry(rw.regions(rw.root())[0]).unwrap();
        let (nest, &[array, _, shift]) = (rw.first_op(entry).unwrap(), rw.arguments(entry)) else {
            panic!()
        };
        let mut model = Model::new(rw, &CallFacts::default(), nest).unwrap();
        let [(store, 2)] = model.accesses()[..] else {
            panic!("{model}")
        };
        let i = AffineExpr::dim(0);
        let j = AffineExpr::dim(1);
        let too_short = model.redirect(rw, store, array, &AffineMap::new(2, 0, [i.clone()]), &[]);
        assert!(too_short.unwrap_err().reason.contains("does not fit"));
        model
            .redirect(
                rw,
                store,
                array,
                &AffineMap::new(2, 1, [i + AffineExpr::symbol(0), j + 43]),
                &[shift],
            )
            .unwrap();
        model.generate(rw).unwrap();
    });
    module.verify(None).unwrap();
    let text = module.to_string();
    assert!(
        text.contains("affine.parallel") && !text.contains("arith.muli"),
        "{text}"
    );
    assert_eq!(
        Interpreter::default().output_of(&module).unwrap(),
        "( 10, 11 )\n"
    );
}
