//! `--print-ir`.

use laminir_core::{PrintOptions, Result};

use crate::{Pass, PassContext, PassOptions};

/// Prints the IR as it is at this place in the pipeline.
#[derive(Default)]
pub struct PrintIr {
    label: String,
}

impl Pass for PrintIr {
    const NAME: &str = "print-ir";
    const SUMMARY: &str = "Print the IR to the standard error";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("label", "Words for the heading", &mut self.label);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut options = PrintOptions::default();
        options.local_scope = cx.enclosing().is_some();
        let text = cx.to_text(options);
        let heading = format!("IR Dump {}", self.label);
        cx.print(&format!(
            "// -----// {} //----- //\n{text}\n",
            heading.trim_end()
        ));
        Ok(())
    }
}
