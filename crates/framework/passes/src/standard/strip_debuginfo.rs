//! `--strip-debuginfo`.

use laminir_core::{Location, Result};

use crate::{Pass, PassContext};

/// Makes every location unknown.
#[derive(Default)]
pub struct StripDebugInfo;

impl Pass for StripDebugInfo {
    const NAME: &str = "strip-debuginfo";
    const SUMMARY: &str = "Make every location unknown";
    const SUITS_ANY_INDEX: bool = true;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.body_mut().map_locations(&|_| Location::default());
        Ok(())
    }
}
