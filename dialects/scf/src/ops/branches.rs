//! The ops that run one of their regions, once.

use std::collections::HashSet;

use laminir::prelude::*;

use super::{Yield, verify_yields};

/// Runs one of two regions.
#[derive(Op)]
#[op(name = "scf.if", terminator = Yield, verify = verify_if, implements(Semantics, RegionFlow))]
#[op(
    format = "$condition (`->` custom<TypeList>(type($results))^)? $then (`else` $otherwise^)?
               attr-dict"
)]
#[op(traits(RecursiveEffects, RecursivelySpeculatable, NoRegionArguments))]
pub struct If {
    /// What decides.
    pub condition: Operand<I1>,
    /// Runs if it is true.
    #[op(needs_block)]
    pub then: Region,
    /// Runs otherwise. It may be empty if there are no results.
    pub otherwise: Region,
    /// What that region yields.
    pub results: Vec<Output>,
}

fn verify_all_yields(results: &[Value], v: &Verifier) -> Result {
    let types = v.types_of(results);
    v.regions(v.op())
        .iter()
        .try_for_each(|&region| verify_yields(region, &types, v))
}

fn verify_if(op: &View<If>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.results.is_empty() || v.entry(op.otherwise).is_some(),
        "has results, so it needs an else region"
    );
    verify_all_yields(&op.results, v)
}

/// Runs the region of the case that equals an index, or else a default.
#[derive(Op)]
#[op(name = "scf.index_switch", terminator = Yield)]
#[op(traits(RecursiveEffects, NoRegionArguments), verify = verify_switch)]
#[op(
    format = r"$index attr-dict (`->` type($results)^)? custom<Cases>($cases, $case_regions)
               `\n` `` `default` $default"
)]
#[op(implements(Semantics, RegionFlow))]
pub struct IndexSwitch {
    /// What decides.
    pub index: Operand<Index>,
    /// The value of each case.
    pub cases: Prop<[i64]>,
    /// Runs if no case matches.
    #[op(needs_block)]
    pub default: Region,
    /// The region of each case.
    #[op(needs_block)]
    pub case_regions: Vec<Region>,
    /// What the region yields.
    pub results: Vec<Output>,
}

struct Cases;

impl Cases {
    fn parse(p: &mut OpParser) -> Result<(Attribute, Vec<Region>)> {
        let mut values = Vec::new();
        let mut regions = Vec::new();
        while p.eat("case") {
            values.push(p.integer()?);
            regions.push(p.terminated_region(Vec::new())?);
        }
        Ok((<[i64]>::encode(&values), regions))
    }

    fn print(p: &mut OpPrinter, values: &[i64], regions: &[Region]) {
        for (value, &region) in values.iter().zip(regions) {
            p.newline();
            write!(p, "case {value} ");
            p.region(region, RegionStyle::Terminated);
        }
    }
}

fn verify_switch(op: &View<IndexSwitch>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.cases.len() == op.case_regions.len(),
        "has {} cases, but {} regions for them",
        op.cases.len(),
        op.case_regions.len()
    );
    let mut seen = HashSet::new();
    for value in op.cases {
        ensure!(v, seen.insert(value), "has the case {value} twice");
    }
    verify_all_yields(&op.results, v)
}

/// Runs a region, which may have several blocks, where only one op can stand.
#[derive(Op)]
#[op(
    name = "scf.execute_region",
    format = "(`->` custom<ResultTypes>(type($results))^)? (`no_inline` $no_inline^)? $body attr-dict",
    traits(RecursiveEffects, NoRegionArguments),
    implements(Semantics, RegionFlow)
)]
#[op(verify = |op, v| verify_all_yields(&op.results, v))]
pub struct ExecuteRegion {
    /// Keeps the region from being merged into the one around it.
    pub no_inline: Flag,
    /// The code.
    #[op(needs_block)]
    pub body: Region,
    /// What it yields.
    pub results: Vec<Output>,
}
