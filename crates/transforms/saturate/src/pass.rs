//! `--saturate`.

use laminir::prelude::*;

use crate::Saturation;

/// Applies rules in every order, and keeps the cheapest result.
pub struct Saturate {
    file: String,
    driver: Saturation,
}

impl Default for Saturate {
    fn default() -> Self {
        Self {
            file: String::new(),
            driver: Saturation::new(Patterns::default()),
        }
    }
}

impl Pass for Saturate {
    const NAME: &str = "saturate";
    const SUMMARY: &str = "Apply rules in every order, and keep the cheapest result";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "file",
            "A file of PDL patterns, to use instead of the canonicalizations",
            &mut self.file,
        );
        options.add(
            "max-nodes",
            "The most nodes of one e-graph",
            &mut self.driver.max_nodes,
        );
        options.add(
            "max-rounds",
            "How often all rules are tried, at most",
            &mut self.driver.max_rounds,
        );
    }

    fn load(&mut self, context: &Context) -> Result {
        let driver = if self.file.is_empty() {
            let mut driver = Saturation::new(Patterns::canonical(context));
            // A canonicalization may only refine, and without arithmetic nothing says whether it does.
            driver.admission.named.clear();
            driver
        } else {
            Saturation::new(laminir_pdl::load(context, &self.file)?)
        };
        self.driver = Saturation {
            max_nodes: self.driver.max_nodes,
            max_rounds: self.driver.max_rounds,
            ..driver
        };
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.driver)
    }
}
