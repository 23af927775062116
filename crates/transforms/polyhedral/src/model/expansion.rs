//! Gives each iteration its own copy of a scalar, so that the scalar does not tie down the order.

use foldhash::{HashMap, HashSet};
use laminir::PlainAccess;
use laminir::prelude::*;

use laminir_memref as memref;
use laminir_presburger::{Answer, Linear};

use super::edges::edges;
use super::scalars::{Toucher, Web, webs};
use super::{Address, Description, Temporary};
use crate::nest::Array;
use crate::{Nest, Polynomial};

/// What `op` stores, if it is a plain store.
pub(crate) fn stored_value(body: &Body, op: Op) -> Option<Value> {
    if let PlainAccess::Store(value) = body.plain_access(op)?.plain? {
        Some(value)
    } else {
        None
    }
}

/// Whether `buffer` is one number on the stack, which is only ever loaded and stored.
pub(super) fn is_scalar(body: &Body, buffer: Value) -> bool {
    let ty = body.type_of(buffer);
    let is_access = |found: Use| {
        body.plain_access(found.op).is_some() && stored_value(body, found.op) != Some(buffer)
    };
    (body.producer::<memref::Alloca>(buffer).is_some()
        && ty.element_count() == Some(1)
        && !ty.element().is_memref())
        && body.uses(buffer).all(is_access)
}

/// The stack buffers that `run` uses, and that nothing uses after it.
pub(super) fn unread_after(body: &Body, run: &[Op]) -> HashSet<Value> {
    let last = run[run.len() - 1];
    let operands = run
        .iter()
        .flat_map(|&op| body.walk(op))
        .flat_map(|op| body.operands(op));
    let is_local = |&buffer: &Value| {
        let is_earlier = |user| {
            body.ancestors(user)
                .any(|op| body.block_of(op) == body.block_of(last) && !body.is_before(last, op))
        };
        body.producer::<memref::Alloca>(buffer)
            .is_some_and(|alloca| body.block_of(alloca.id) == body.block_of(last))
            && body.users(buffer).all(is_earlier)
    };
    operands
        .copied()
        .collect::<HashSet<_>>()
        .into_iter()
        .filter(is_local)
        .collect()
}

/// Changes the accesses of `nest` to go to new temporaries, and returns the address of each that
/// does.
pub(super) fn expand(
    nest: &mut Nest,
    description: &mut Description,
    owners: &[Option<usize>],
    is_dead_after: &dyn Fn(Value) -> bool,
) -> Answer<HashMap<usize, Address>> {
    let body = nest.extent.values.body();
    let mut addresses = HashMap::default();
    for array in 0..nest.arrays.len() {
        let buffer = nest.arrays[array].base;
        if !is_scalar(body, buffer) {
            continue;
        }
        let members: Vec<(usize, usize)> = (0..owners.len())
            .filter(|&at| nest.accesses[at].array == Some(array))
            .filter_map(|at| Some((at, owners[at]?)))
            .collect();

        let touchers = touchers(nest, description, &members);

        for web in webs(body, &touchers, !is_dead_after(buffer)) {
            let is_in_web = |statement: usize| {
                web.statements.iter().any(|&member| {
                    description.statements[member].ops == description.statements[statement].ops
                })
            };
            let web_accesses: Vec<usize> = members
                .iter()
                .filter(|member| is_in_web(member.1))
                .map(|member| member.0)
                .collect();
            let neighbours: Vec<usize> = (0..owners.len())
                .filter(|&at| owners[at].is_some_and(is_in_web))
                .collect();
            let dimensions = dimensions(
                nest,
                description,
                &web,
                web_accesses.iter().filter_map(|&at| owners[at]).collect(),
                &neighbours,
            )?;

            let (subscripts, sizes): (Vec<Polynomial>, Vec<_>) = dimensions.into_iter().unzip();

            // First as one element, for the dependences that contracting it would bring.
            for &at in &web_accesses {
                nest.accesses[at].array = Some(nest.arrays.len());
                nest.accesses[at].subscripts.clear();
            }
            let element = body.type_of(buffer).element();
            nest.arrays.push(Array {
                base: buffer,
                depth: 0,
                is_fresh: false,
                may_be_folded: false,
                sizes: Vec::new(),
                failure: None,
                element,
            });
            let if_contracted = edges(nest, description, owners, &web_accesses, &|_, _| true)?;

            let address = Address::Temporary(description.temporaries.len(), subscripts.clone());
            for &at in &web_accesses {
                let stretches = subscripts
                    .iter()
                    .map(|subscript| Some(subscript.clone().into()));
                nest.accesses[at].subscripts = stretches.collect();
                addresses.insert(at, address.clone());
            }
            let conditions = conditions_of_use(nest, description, &web)?;
            description.temporaries.push(Temporary {
                element,
                conditions,
                is_contracted: sizes.is_empty(),
                sizes,
                if_contracted,
            });
        }
    }
    Ok(addresses)
}

/// The statements of `members`, which pair each access of a scalar with its statement. Those that
/// are cases of the same ops count once.
fn touchers(nest: &Nest, description: &Description, members: &[(usize, usize)]) -> Vec<Toucher> {
    let body = nest.extent.values.body();
    let mut touchers: Vec<Toucher> = Vec::new();
    for &(at, statement) in members {
        let access = &nest.accesses[at];
        let ops = &description.statements[statement].ops;
        if touchers
            .last()
            .is_none_or(|last| description.statements[last.statement].ops != *ops)
        {
            let mut path: Vec<Block> = body
                .ancestors(ops[0])
                .filter_map(|op| body.block_of(op))
                .take_while(|&block| nest.extent.holds_block(block))
                .collect();
            path.reverse();
            touchers.push(Toucher {
                statement,
                path,
                overwrites: access.touch.is_write && ops.contains(&access.op),
            });
        }
    }
    touchers
}

/// Conditions on the parameters that hold whenever `web` is used. Its first statement writes it
/// whenever another runs.
fn conditions_of_use(nest: &Nest, description: &Description, web: &Web) -> Answer<Vec<Linear>> {
    let parameters = nest.parameters();
    let first = &description.statements[web.statements[0]];
    let runs = first
        .domain
        .rearranged(parameters, |at| (at < parameters).then_some(at))
        .relaxed(nest.budget())?;
    let cases = description
        .statements
        .iter()
        .filter(|other| other.ops == first.ops);
    Ok(match runs {
        Some(runs) if cases.count() == 1 => runs.half_spaces().collect(),
        _ => Vec::new(),
    })
}

/// The subscript and the size of each dimension of the temporary of `web`. Only counters that
/// subscript one array together make dimensions, so that the temporary is no larger than what the
/// program has already.
fn dimensions(
    nest: &Nest,
    description: &Description,
    web: &Web,
    statements: Vec<usize>,
    neighbours: &[usize],
) -> Answer<Vec<(Polynomial, Polynomial)>> {
    let counters = &description.statements[web.statements[0]].counters[..web.depth];
    let parameters = nest.parameters();
    let spanned = |&at: &usize| {
        let mut levels = Vec::new();
        for subscript in nest.accesses[at].subscripts.iter().flatten() {
            let is_new = |level: &usize| {
                !levels.contains(level)
                    && subscript.start.atoms().any(|atom| atom == counters[*level])
            };
            levels.extend((0..web.depth).rfind(is_new));
        }
        levels.sort_unstable();
        levels
    };
    let levels = neighbours.iter().map(spanned).max_by_key(Vec::len);

    let mut dimensions = Vec::new();
    for level in levels.unwrap_or_default() {
        // The values of this counter alone, in each statement.
        let place = |at| {
            if at < parameters {
                Some(at)
            } else {
                (at == parameters + level).then_some(parameters)
            }
        };
        let mut shadows = Vec::new();
        for &member in &statements {
            let domain = &description.statements[member].domain;
            shadows.extend(
                domain
                    .rearranged(parameters + 1, place)
                    .relaxed(nest.budget())?,
            );
        }

        // A lower or an upper bound that holds in all of them.
        let bound = |sign: i64| {
            let mut rows = shadows
                .iter()
                .flat_map(|shadow| shadow.half_spaces())
                .filter(|row| row.coefficient(parameters) == sign);
            let is_common = |row: &Linear| {
                shadows
                    .iter()
                    .all(|shadow| shadow.implies(row, nest.budget()) == Ok(true))
            };
            nest.space
                .polynomial(&rows.find(is_common)?.without(parameters))
        };
        let dimension = || {
            let below = bound(1)?;
            let last = bound(-1)?;
            Some((
                Polynomial::from(counters[level]).plus(&below)?,
                last.plus(&below)?.plus(&1.into())?,
            ))
        };
        dimensions.extend(dimension());
    }
    Ok(dimensions)
}
