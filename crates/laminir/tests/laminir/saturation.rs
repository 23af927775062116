//! `--saturate` on random programs.

use crate::{context, optimized, printed, seeds};

#[test]
fn random_programs_print_the_same_and_get_one_result() {
    let context = context();
    let with_file = "saturate{file=../../tests/saturate/ring.pdl max-nodes=500}";
    let mut changed = 0;
    for seed in seeds(12) {
        for text in [
            laminir_programs::integers(seed),
            laminir_programs::mixed(seed),
        ] {
            let original = optimized(&context, &text, "");
            let Ok(expected) = printed(&original) else {
                continue;
            };
            for pass in ["saturate{max-nodes=500}", with_file] {
                let module = optimized(&context, &text, pass);
                assert_eq!(
                    printed(&module).as_ref(),
                    Ok(&expected),
                    "seed {seed}, {pass}:\n{module}"
                );
                assert_eq!(
                    optimized(&context, &text, pass).to_string(),
                    module.to_string(),
                    "seed {seed}, {pass}"
                );
                changed += usize::from(module.to_string() != original.to_string());
            }
        }
    }
    assert!(changed >= 10, "it changes only {changed}");
}
