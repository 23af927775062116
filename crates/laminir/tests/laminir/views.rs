//! Accesses through random chains of views.

use laminir::prelude::*;

use crate::{context, optimized, seeds};

#[test]
fn accesses_reach_the_same_elements_once_views_are_folded() {
    let context = context();
    let mut accesses = 0;
    let mut direct = 0;
    for seed in seeds(100) {
        let text = laminir_programs::views(seed);
        let run = |passes| {
            let module = optimized(&context, &text, passes);
            let output = Interpreter::default().output_of(&module);
            (
                output.unwrap_or_else(|error| panic!("seed {seed}, {passes}: {error}\n{text}")),
                module.to_string(),
            )
        };
        let [(expected, _), (output, after)] = ["", "fold-memref-alias-ops"].map(run);
        assert_eq!(output, expected, "seed {seed}:\n{text}\n{after}");
        assert_eq!(
            run("inline,fold-memref-alias-ops,canonicalize").0,
            expected,
            "seed {seed}:\n{text}"
        );
        accesses += after.matches("vector.print").count() * 2 - 2;
        direct += after.matches(" %arg0[%").count();
    }
    assert!(
        2 * direct > accesses,
        "only {direct} of {accesses} accesses reach the buffer directly"
    );
}
