//! `--upstream='passes=func.func(cse),inline'`.

use laminir::prelude::*;

use crate::Bridge;

/// Runs passes of upstream MLIR as one step of a pipeline.
#[derive(Default)]
pub struct Upstream {
    passes: String,
}

impl Pass for Upstream {
    const NAME: &str = "upstream";
    const SUMMARY: &str = "Run passes of upstream MLIR";
    const SUITS_ANY_INDEX: bool = true;
    const SCOPE: Scope = Scope::Op("builtin.module");

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "passes",
            "The passes, as inside builtin.module(...)",
            &mut self.passes,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        Bridge::new().pass_manager(&self.passes).map(drop)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let bridge = Bridge::new();
        match bridge.transform(cx, &self.passes) {
            Ok(changed) => *cx.body_mut() = changed,
            Err(error) => cx.emit(error),
        }
        bridge
            .take_diagnostics()
            .into_iter()
            .for_each(|diagnostic| cx.emit(diagnostic));
        Ok(())
    }
}
