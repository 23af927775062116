//! `--canonicalize`.
//!
//! ```mlir
//! %c0 = arith.constant 0 : i32
//! %sum = arith.addi %c0, %x : i32        ==>        return %x : i32
//! return %sum : i32
//! ```

use laminir_core::{Context, Result, did_you_mean};
use laminir_rewrite::{Greedy, Patterns};

use crate::{Pass, PassContext, PassOptions, Scope};

/// Folds ops, removes dead code and applies the canonicalizations of every dialect, until nothing
/// changes.
pub struct Canonicalize {
    driver: Greedy,
    top_down: bool,
    simplify_regions: RegionSimplification,
    max_iterations: i64,
    max_rewrites: i64,
    test_convergence: bool,
    disabled: Vec<String>,
    enabled: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum RegionSimplification {
    Disabled,
    Normal,
    Aggressive,
}

impl Default for Canonicalize {
    fn default() -> Self {
        Self {
            driver: Greedy::new(Patterns::default()),
            top_down: true,
            simplify_regions: RegionSimplification::Normal,
            max_iterations: -1,
            max_rewrites: -1,
            test_convergence: false,
            disabled: Vec::new(),
            enabled: Vec::new(),
        }
    }
}

impl Pass for Canonicalize {
    const NAME: &str = "canonicalize";
    const SUMMARY: &str = "Fold and simplify ops until nothing changes";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        let levels = [
            ("disabled", RegionSimplification::Disabled),
            ("normal", RegionSimplification::Normal),
            ("aggressive", RegionSimplification::Aggressive),
        ];
        options.add(
            "top-down",
            "Sweep from the first op to the last",
            &mut self.top_down,
        );
        options.choice(
            "region-simplify",
            "Remove dead blocks and arguments; if aggressive, merge identical blocks too",
            &mut self.simplify_regions,
            &levels,
        );
        options.add(
            "max-iterations",
            "The most sweeps, or -1",
            &mut self.max_iterations,
        );
        options.add(
            "max-num-rewrites",
            "The most rewrites in one sweep, or -1",
            &mut self.max_rewrites,
        );
        options.add(
            "test-convergence",
            "Fail if the last sweep changed the IR",
            &mut self.test_convergence,
        );
        options.add(
            "disable-patterns",
            "Patterns to leave out",
            &mut self.disabled,
        );
        options.add(
            "enable-patterns",
            "The only patterns to apply",
            &mut self.enabled,
        );
    }

    fn prepare(&mut self, context: &Context) -> Result<(), String> {
        let patterns = Patterns::canonical(context);
        let mut named = self.disabled.iter().chain(&self.enabled);
        if let Some(name) = named.find(|name| patterns.names().all(|known| known != *name)) {
            return Err(format!(
                "there is no pattern '{name}'{}",
                did_you_mean(name, patterns.names())
            ));
        }
        let lists = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
        self.driver = Greedy::new(patterns.filter(|name| {
            !lists(&self.disabled, name) && (self.enabled.is_empty() || lists(&self.enabled, name))
        }));
        self.driver.top_down = self.top_down;
        self.driver.simplify_regions = self.simplify_regions != RegionSimplification::Disabled;
        self.driver.merge_blocks = self.simplify_regions == RegionSimplification::Aggressive;
        self.driver.max_sweeps = self.max_iterations.try_into().ok();
        self.driver.max_rewrites_per_sweep = self.max_rewrites.try_into().ok();
        self.driver.must_converge = self.test_convergence;
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.driver)
    }
}
