//! `--print-op-stats`.

use std::collections::BTreeMap;

use laminir_core::{Body, Result};

use crate::{Pass, PassContext, PassOptions};

/// Counts the ops of each kind.
#[derive(Default)]
pub struct PrintOpStats {
    json: bool,
}

impl Pass for PrintOpStats {
    const NAME: &str = "print-op-stats";
    const SUMMARY: &str = "Print how many ops there are of each kind";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("json", "Print a JSON object", &mut self.json);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut counts = BTreeMap::new();
        count(cx, &mut counts);
        let text = if self.json {
            serde_json::to_string_pretty(&counts).expect("names and numbers are valid JSON") + "\n"
        } else {
            let width = counts.keys().map(|name| name.len()).max().unwrap_or(0);
            counts
                .iter()
                .map(|(name, count)| format!("{name:width$} , {count}\n"))
                .collect()
        };
        cx.print(&text);
        Ok(())
    }
}

fn count(body: &Body, counts: &mut BTreeMap<&'static str, usize>) {
    for op in body.walk(body.root()) {
        match body.nested(op) {
            Some(nested) => count(nested, counts),
            None => *counts.entry(body.kind(op).name()).or_default() += 1,
        }
    }
}
