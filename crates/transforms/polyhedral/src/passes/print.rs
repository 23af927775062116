//! `--print-delinearization` and `--print-dependences`, which write to standard error and change
//! nothing.
//!
//! ```text
//! the read of %A[%i][%j] at 7:12
//!   recurrence: {{0, +, %m}<%i>, +, 1}<%j>
//!   shape: [?][%m] of 4 bytes
//!   subscripts: %A[%i][%j]
//! ```

use laminir::prelude::*;

use super::{facts, survey};
use crate::nest::Extent;
use crate::{Aliases, LoopAnalysis, Nest, Recurrences};

/// Writes the recurrence, the shape and the subscripts of each access in a loop, or why it has no
/// shape. They hold modulo 2^64.
#[derive(Default)]
pub(super) struct PrintDelinearization;

impl Pass for PrintDelinearization {
    const NAME: &str = "print-delinearization";
    const SUMMARY: &str = "Show the shapes that flat subscripts have";
    const SCOPE: Scope = Scope::EachBody;

    fn survey(&self, module: &Body) -> Option<Survey> {
        survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        print_nests(
            cx,
            |body| Recurrences::modular(body),
            |nest| {
                nest.accesses()
                    .iter()
                    .filter_map(|access| nest.display_shape(access))
                    .collect()
            },
        );
        Ok(())
    }
}

/// Writes the dependences of each outermost loop, with their distance and direction vectors.
#[derive(Default)]
pub(super) struct PrintDependences;

impl Pass for PrintDependences {
    const NAME: &str = "print-dependences";
    const SUMMARY: &str = "Show the dependences in each loop nest";
    const SCOPE: Scope = Scope::EachBody;

    fn survey(&self, module: &Body) -> Option<Survey> {
        survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        print_nests(
            cx,
            |body| Recurrences::new(body),
            |nest| match nest.dependences() {
                Ok([]) => "no dependences\n".into(),
                Ok(all) => all
                    .iter()
                    .map(|dependence| nest.display_dependence(dependence))
                    .collect(),
                Err(unknown) => format!("failed: {unknown}\n"),
            },
        );
        Ok(())
    }
}

fn print_nests(
    cx: &mut PassContext,
    values: fn(&Body) -> Recurrences,
    describe: impl Fn(&Nest) -> String,
) {
    let facts = facts(cx);
    let loops = cx.analysis::<Loops>();
    let mut text = String::new();
    let analysis = LoopAnalysis {
        values: values(cx),
        aliases: Aliases::new(cx, &facts),
    };
    let mut cycles = ops_of_cycles(cx, &loops);

    for outermost in loops
        .all()
        .iter()
        .filter(|&found| loops.parent(found).is_none())
    {
        let (ops, cycle) = match outermost.head() {
            LoopHead::Op(op) => (vec![op], None),
            head => (cycles.remove(&head).unwrap_or_default(), Some(head)),
        };
        let function = cx
            .symbol_name(cx.root())
            .map_or(String::new(), |name| format!(" in @{name}"));
        text += &format!(
            "// The loop of {}{function}\n",
            analysis.values.loop_name(outermost.head())
        );
        let extent = Extent::new(&analysis.values, ops, cycle, true);
        match Nest::new(extent, &analysis.aliases) {
            Ok(nest) => {
                for need in nest.needs() {
                    text += &format!("assuming {} >= 0\n", analysis.values.display(need));
                }
                text += &describe(&nest);
            }
            Err(unknown) => text += &format!("failed: {unknown}\n"),
        }
    }
    cx.print(&text);
}

/// For each outermost loop that is made of branches, the ops of its blocks.
fn ops_of_cycles(body: &Body, loops: &Loops) -> foldhash::HashMap<LoopHead, Vec<Op>> {
    let mut tops = foldhash::HashMap::default();
    for found in loops.all() {
        let top = match loops.parent(found) {
            Some(parent) => tops[&parent.head()],
            None => found.head(),
        };
        tops.insert(found.head(), top);
    }

    let mut cycles = foldhash::HashMap::<LoopHead, Vec<Op>>::default();
    for block in body
        .branching_regions()
        .flat_map(|region| body.blocks(region))
    {
        if let Some(top @ LoopHead::Block(header)) =
            loops.innermost(block).map(|found| tops[&found.head()])
            && body.region_of(header) == body.region_of(block)
        {
            cycles.entry(top).or_default().extend(body.ops(block));
        }
    }
    cycles
}
