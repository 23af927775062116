//! Reads the statements, the accesses and the dependences from a prepared area.

use foldhash::{HashMap, HashSet};
use laminir::OverlapChecks;
use laminir::prelude::*;
use laminir_memref as memref;
use laminir_presburger::{Answer, Linear, Polyhedron, Set, Unknown};

use super::area::{Area, is_control, outline};
use super::edges::edges;
use super::{
    Address, Description, MODEST, Reference, Separation, Statement, expansion, statements,
};
use crate::guard::WidthLimit;
use crate::nest::{Condition, Extent, limits_around, size_parameters};
use crate::place::{Place, Stretch};
use crate::recurrence::Interval;
use crate::synthesis::{anchor_of, is_affine_counter, is_expressible};
use crate::{
    Access, Aliases, Atom, AtomKind, CallFacts, Level, LoopAnalysis, Memory, Nest, Polynomial,
    Recurrences,
};

const MAX_STATEMENTS: usize = 64;
const MAX_DEPTH: usize = 8;

/// The ops of the area but for its buffers, and for the loads that give its results.
pub(crate) fn working_ops(body: &Body, area: &Area) -> Vec<Op> {
    let mut ops = area.ops(body);
    ops.truncate(
        ops.iter()
            .rposition(|&op| is_control(body, op))
            .map_or(0, |last| last + 1),
    );
    ops.retain(|&op| !body.is::<memref::Alloca>(op));
    ops
}

/// `local` are the buffers from before the area that nothing reads after it. Neighbours among
/// `together` stay in one statement.
pub(super) fn describe(
    rw: &mut Rewriter,
    facts: &CallFacts,
    area: &Area,
    local: &HashSet<Value>,
    together: &HashSet<Op>,
    may_check: bool,
) -> Result<Description, String> {
    let anchor = anchor_of(rw, area.start).ok_or("it is not in an affine scope")?;
    working_ops(rw, area).first().ok_or("it has no counter")?;
    let top_ops = |body: &Body| {
        if anchor == area.start {
            area.ops(body)
        } else {
            vec![anchor]
        }
    };

    // Divide the ops into statements. That changes the IR, so the analysis is then made anew.
    let modest;
    let division = {
        let analysis = LoopAnalysis::new(rw, facts);
        let ops = working_ops(rw, area);
        let nest = analysis.nest(&ops).map_err(|unknown| unknown.to_string())?;
        let top = Extent::new(&analysis.values, top_ops(rw), None, false);
        modest = size_parameters(&top, &ops, Interval::around_zero(MODEST), true);
        statements::divide(
            rw,
            &ops,
            &nest,
            &Separation::new(&nest, &top, may_check),
            together,
        )
    };
    let groups = division.separate(rw, area);

    let mut limits = limits_around(rw, area.start);
    if may_check {
        limits.extend(
            modest
                .iter()
                .map(|&value| (value, Interval::around_zero(MODEST))),
        );
    }
    let analysis = LoopAnalysis {
        values: Recurrences::with_limits(rw, limits),
        aliases: Aliases::new(rw, facts),
    };

    let ops = working_ops(rw, area);
    let top = Extent::new(&analysis.values, top_ops(rw), None, false);
    let mut extent = Extent::new(&analysis.values, ops.clone(), None, may_check);
    let is_checkable =
        |memref| may_check && top.is_invariant(memref) && rw.type_of(memref).has_dynamic_strides();
    extent.trusts_strides = &is_checkable;
    let mut nest = Nest::new(extent, &analysis.aliases).map_err(|unknown| unknown.to_string())?;

    // The statements, and what must be checked at run time for them to be right.
    let mut reader = Reader {
        body: rw,
        top: &top,
        outer_conditions: 0,
        owners: vec![None; nest.accesses.len()],
    };
    let mut description = reader.read(&mut nest, &groups, anchor)?;
    let separation = Separation::new(&nest, &top, may_check);
    // One that is only read may have any layout, such as that of a transposed matrix.
    let writes = nest.accesses.iter().filter(|access| access.touch.is_write);
    let written: Vec<usize> = writes.filter_map(|access| access.array).collect();
    let unfolded = (0..nest.arrays.len())
        .filter(|array| written.contains(array))
        .map(|array| nest.arrays[array].base)
        .filter(|&base| is_checkable(base) && !nest.aliases.is_injective(base))
        .collect();
    description.checks = OverlapChecks::new(rw, separation.pairs(&nest), unfolded);
    description.modest = modest;
    description.is_modesty_assumed = may_check;
    if may_check && has_huge_bound(&description) {
        return Err("a bound is so large that new ones could wrap".into());
    }

    // The accesses and their dependences, once scalars have been expanded.
    let is_dead_after = |buffer| {
        let is_given = |&result: &Value| {
            rw.contains_value(result)
                && rw
                    .defining_op(result)
                    .is_some_and(|op| rw.operands(op).contains(&buffer))
        };
        let is_made_here = rw
            .defining_op(buffer)
            .is_some_and(|op| area.ops(rw).contains(&op));
        local.contains(&buffer) || is_made_here && !area.results.iter().any(is_given)
    };
    let owners = std::mem::take(&mut reader.owners);
    let explain = |unknown: Unknown| unknown.to_string();
    let temporaries =
        expansion::expand(&mut nest, &mut description, &owners, &is_dead_after).map_err(explain)?;
    for (index, access) in nest.accesses.iter().enumerate() {
        let Some(owner) = owners[index] else { continue };
        let statement = &mut description.statements[owner];
        let reference =
            reader.reference(&nest, access, statement, temporaries.get(&index).cloned());
        statement.references.push(reference);
    }
    let all: Vec<usize> = (0..owners.len()).collect();
    description.edges = edges(&nest, &description, &owners, &all, &|a, b| {
        separation.may_meet(&nest, a, b)
    })
    .map_err(explain)?;

    let values = outline(rw, &ops)
        .into_iter()
        .filter(|&op| !is_control(rw, op))
        .flat_map(|op| rw.results(op));
    description.formulas = values
        .filter_map(|&value| Some((value, reader.formula(value)?)))
        .collect();
    description.kinds = analysis.values.kinds();
    Ok(description)
}

fn has_huge_bound(description: &Description) -> bool {
    let is_huge = |row: Linear| {
        row.constant().abs() > MODEST || row.terms().any(|(_, factor)| factor.abs() > 1 << 12)
    };
    let statements = &description.statements;
    statements
        .iter()
        .any(|statement| statement.domain.half_spaces().any(is_huge))
}

struct Reader<'a> {
    body: &'a Body,
    top: &'a Extent<'a>,
    /// How many of the conditions of each block come from outside the area.
    outer_conditions: usize,
    /// The statement of each access.
    owners: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn is_expressible(&self, polynomial: &Polynomial) -> bool {
        let values = self.top.values;
        is_expressible(self.top, polynomial, &|value| {
            is_affine_counter(self.body, value)
        }) && values
            .exact_parts(polynomial)
            .iter()
            .all(|part| values.fits(part, 64))
    }

    fn formula(&self, value: Value) -> Option<Polynomial> {
        let values = self.top.values;
        let ty = self.body.type_of(value);
        let polynomial = values
            .modulo_width(value)
            .filter(|ideal| values.fits(ideal, 64))
            .unwrap_or_else(|| values.of(value));
        let is_itself = polynomial
            .atoms()
            .any(|atom| values.kind(atom) == AtomKind::Value(value));
        (ty.is_signless_or_index() && !is_itself && self.is_expressible(&polynomial))
            .then_some(polynomial)
    }

    /// The description of `groups`, with no accesses or dependences yet.
    fn read(
        &mut self,
        nest: &mut Nest,
        groups: &[Vec<Op>],
        anchor: Op,
    ) -> Result<Description, String> {
        let block_of = |op| self.body.block_of(op).ok_or("it is not in a block");
        let outside = nest
            .extent
            .enclosure(block_of(nest.extent.ops[0])?)
            .cases
            .all
            .concat();
        self.outer_conditions = outside.len();
        let arounds = groups
            .iter()
            .map(|group| Ok(nest.extent.enclosure(block_of(group[0])?)))
            .collect::<Result<Vec<_>, &str>>()?;
        let inside = arounds
            .iter()
            .flat_map(|around| around.cases.all.iter().flatten());
        for condition in inside.chain(&outside) {
            nest.space.declare(&nest.extent, &condition.polynomial);
        }
        nest.find_domains();

        // A group is one statement for each case of the conditions around it.
        let mut statements = Vec::new();
        for (group, around) in groups.iter().zip(arounds) {
            let is_affine = |condition: &Vec<Condition>| {
                condition[outside.len()..]
                    .iter()
                    .all(|condition_part| self.is_expressible(&condition_part.polynomial))
            };
            if !around.cases.is_exact || !around.cases.all.iter().all(is_affine) {
                return Err("a bound or a condition is not affine".into());
            }
            if statements.len() + around.cases.all.len() > MAX_STATEMENTS
                || around.levels.len() > MAX_DEPTH
            {
                return Err("it has too many statements, or too many loops around one".into());
            }

            for conditions in &around.cases.all {
                let found = self
                    .statement(nest, group, &around.levels, conditions)
                    .map_err(|unknown| unknown.to_string())?;
                let Some(statement) = found else { continue };
                for (access, owner) in nest.accesses.iter().zip(&mut self.owners) {
                    if access.conditions.starts_with(conditions)
                        && self.body.ancestors(access.op).any(|op| group.contains(&op))
                    {
                        *owner = Some(statements.len());
                    }
                }
                statements.push(statement);
            }
        }

        let parameters: Vec<_> = nest
            .space
            .parameters
            .iter()
            .map(|monomial| Polynomial::term(monomial.clone(), 1))
            .collect();
        let widths_of =
            |need| WidthLimit::of_need(self.top, need).filter(|_| self.is_expressible(need));
        let widths: Option<Vec<_>> = nest.needs().iter().map(widths_of).collect();
        let widths = widths
            .ok_or("the shape of an array cannot be checked")?
            .concat();
        let context = nest
            .domain(&[], &outside)
            .relaxed(nest.budget())
            .map_err(|unknown| unknown.to_string())?;
        Ok(Description {
            anchor,
            names: parameters
                .iter()
                .map(|parameter| self.top.values.display(parameter))
                .collect(),
            parameters,
            context: context.ok_or("it never runs")?,
            statements,
            needs: nest.needs().to_vec(),
            kinds: Vec::new(),
            edges: Vec::new(),
            formulas: HashMap::default(),
            temporaries: Vec::new(),
            widths,
            modest: Vec::new(),
            is_modesty_assumed: false,
            checks: OverlapChecks::default(),
            parallel: HashSet::default(),
        })
    }

    /// `None` if it never runs.
    fn statement(
        &self,
        nest: &Nest,
        ops: &[Op],
        levels: &[Level],
        conditions: &[Condition],
    ) -> Answer<Option<Statement>> {
        let inner_conditions = &conditions[self.outer_conditions..];
        let exact = nest.space.constrained(
            &nest.extent,
            Polyhedron::universe(nest.parameters() + levels.len()),
            levels,
            inner_conditions,
        );
        let Some(domain) = exact.relaxed(nest.budget())? else {
            return Ok(None);
        };

        // Where the domain holds more than the statement, the conditions on quotients stay as
        // tests.
        let is_exact = !exact.has_locals()
            || Set::from(domain.clone()).is_subset(&exact.into(), nest.budget())?;
        let has_quotient = |condition: &&Condition| {
            condition.polynomial.atoms().any(|atom| {
                matches!(
                    self.top.values.kind(atom),
                    AtomKind::Quotient(..) | AtomKind::Group(_)
                )
            })
        };
        let loop_op = |level: &Level| match level.head {
            LoopHead::Op(op) => Some(op),
            LoopHead::Block(_) => None,
        };

        Ok(Some(Statement {
            ops: ops.to_vec(),
            loops: levels.iter().filter_map(loop_op).collect(),
            counters: levels.iter().map(|level| level.atom).collect(),
            names: levels
                .iter()
                .map(|level| self.top.values.atom_name(level.atom))
                .collect(),
            domain,
            tests: inner_conditions
                .iter()
                .filter(has_quotient)
                .filter(|_| !is_exact)
                .cloned()
                .collect(),
            references: Vec::new(),
        }))
    }

    /// `temporary` is where it goes instead of to its own memref.
    fn reference(
        &self,
        nest: &Nest,
        access: &Access,
        statement: &Statement,
        temporary: Option<Address>,
    ) -> Reference {
        let is_plain = self.body.plain_access(access.op).is_some();
        let address = temporary
            .or_else(|| self.address(nest, access, statement))
            .filter(|_| is_plain);

        let row_of = |stretch: &Option<Stretch>| {
            let mut scratch = Polyhedron::universe(access.domain.variables());
            let start = &stretch
                .as_ref()
                .filter(|stretch| stretch.length == 1)?
                .start;
            let row = nest.space.linear(
                &nest.extent,
                start,
                &nest.space.numbering(&access.levels, 0),
                &mut scratch,
            );
            (!scratch.has_locals()).then_some(row)
        };
        let is_fixed = access
            .array
            .is_some_and(|array| nest.arrays[array].depth == 0)
            && statement.ops.contains(&access.op);

        let place = if is_fixed && address.is_some() {
            access.subscripts.iter().map(row_of).collect()
        } else {
            None
        };

        let step = |&counter| self.step(nest, address.as_ref()?, counter);
        Reference {
            op: access.op,
            is_write: access.touch.is_write,
            array: access.array.unwrap_or(usize::MAX),
            place,
            steps: statement.counters.iter().map(step).collect(),
            address,
            text: nest.display_place(access),
        }
    }

    /// Where `access` goes in its own memref, if new code can compute that anywhere in the nest.
    fn address(&self, nest: &Nest, access: &Access, statement: &Statement) -> Option<Address> {
        let Memory::Of(memref) = access.touch.memory else {
            return None;
        };
        if let Some(source) = self.body.defining_op(memref) {
            require(
                !self
                    .body
                    .ancestors(source)
                    .any(|op| statement.ops.contains(&op)),
            )?;
        }

        let levels = &access.levels[..statement.loops.len()];
        let is_known = |subscript: &Polynomial| {
            self.is_expressible(subscript)
                && subscript
                    .atoms()
                    .all(|atom| nest.extent.is_affine(&atom.into(), levels))
        };
        let place = Place::chain(self.top.values, access.op, memref).swap_remove(0);
        let subscripts = place
            .subscripts
            .into_iter()
            .map(|stretch| Some(stretch?.start).filter(is_known))
            .collect::<Option<_>>()?;
        Some(Address::Memref(memref, subscripts))
    }

    /// How many elements `address` moves for each step of `counter`, if it stays in one row.
    fn step(&self, nest: &Nest, address: &Address, counter: Atom) -> Option<i64> {
        let (subscripts, is_contiguous) = match address {
            &Address::Memref(memref, ref subscripts) => {
                require(nest.extent.is_invariant(memref))?;
                let layout = self
                    .body
                    .type_of(memref)
                    .as_memref()?
                    .strides_and_offset()?;
                (
                    subscripts,
                    layout.strides.last().is_none_or(|&last| last == 1),
                )
            }
            Address::Temporary(_, subscripts) => (subscripts, true),
            Address::Mapped(..) => return None,
        };

        let next = Polynomial::from(counter).plus(&1.into())?;
        let change = |subscript: &Polynomial| {
            let moved = self.top.values.replaced(subscript, counter, &next)?;
            moved.minus(subscript)?.as_constant()
        };
        let changes: Vec<i64> = subscripts.iter().map(change).collect::<Option<_>>()?;
        let (&last, others) = changes.split_last().unwrap_or((&0, &[]));
        (others.iter().all(|&other| other == 0) && (is_contiguous || last == 0)).then_some(last)
    }
}
