//! Delinearization: the dimensions of an array that is accessed by a flat subscript.

use laminir_presburger::{Budget, Linear, Polyhedron};

use super::condition::Condition;
use super::extent::{Extent, Level};
use super::space::Space;
use crate::place::Stretch;
use crate::recurrence::quotient;
use crate::{Monomial, Polynomial};

/// One access, along one dimension of its memref.
pub(super) struct Flat<'a> {
    pub stretch: Stretch,
    pub levels: &'a [Level],
    pub conditions: &'a [Condition],
}

/// The dimensions that one dimension of a memref is made of.
pub(super) struct Shape {
    /// Those of all but the outermost.
    pub sizes: Vec<Monomial>,
    /// For each access.
    pub subscripts: Vec<Vec<Stretch>>,
    /// Parameters that are at least zero if all subscripts stay in range. There are none where that
    /// is proved.
    pub needs: Vec<Polynomial>,
}

const TOO_LARGE: &str = "the subscript is too large";

/// Finds one shape for all of `accesses`, whose elements are `unit` steps of the subscript long.
pub(super) fn delinearize(
    extent: &Extent,
    accesses: &[Flat],
    unit: i64,
    budget: &Budget,
) -> Result<Shape, &'static str> {
    let is_fixed = |monomial: &[_]| monomial.iter().all(|&atom| extent.is_parameter(atom));
    let mut strides: Vec<Monomial> = Vec::new();
    for (monomial, _) in accesses
        .iter()
        .flat_map(|access| access.stretch.start.terms())
    {
        let stride: Monomial = monomial
            .iter()
            .copied()
            .filter(|&atom| extent.is_parameter(atom))
            .collect();
        if !stride.is_empty() && !is_fixed(monomial) && !strides.contains(&stride) {
            strides.push(stride);
        }
    }
    strides.sort_by_key(|stride| std::cmp::Reverse(stride.len()));
    strides.push(Vec::new());
    let sizes: Option<Vec<_>> = strides
        .windows(2)
        .map(|pair| quotient(&pair[0], &pair[1]))
        .collect();
    let sizes = sizes.ok_or("the strides do not divide each other")?;

    // What all accesses add may be where the array starts, or may be a part of the subscripts.
    let is_shared = |monomial: &[_], factor| {
        is_fixed(monomial)
            && accesses.iter().all(|access| {
                access
                    .stretch
                    .start
                    .terms()
                    .any(|term| term == (monomial, factor))
            })
    };
    let shared = |test: &dyn Fn(&[_], i64) -> bool| {
        let parts = accesses[0]
            .stretch
            .start
            .partition(|monomial, factor| is_shared(monomial, factor) && test(monomial, factor));
        parts.map(|[chosen, _]| chosen).ok_or(TOO_LARGE)
    };
    let mut origins = vec![
        shared(&|monomial, factor| factor % unit != 0 || !monomial.is_empty())?,
        shared(&|_, factor| factor % unit != 0)?,
    ];
    origins.dedup();

    let fit = |origin| {
        let mut shape = Shape {
            sizes: sizes.clone(),
            subscripts: Vec::new(),
            needs: Vec::new(),
        };
        for access in accesses {
            let subscripts = split(extent, access, origin, unit, &strides)?;
            let subscripts = shape.bring_in_range(extent, access, subscripts, budget);
            shape
                .subscripts
                .push(subscripts.ok_or("a subscript leaves the range of its dimension")?);
        }
        Ok(shape)
    };

    // Of two that need as much, the one that keeps the terms in the subscripts is the more natural.
    let cost =
        |shape: &Result<Shape, _>| shape.as_ref().map_or(usize::MAX, |shape| shape.needs.len());
    origins
        .iter()
        .rev()
        .map(fit)
        .min_by_key(cost)
        .unwrap_or(Err(TOO_LARGE))
}

fn split(
    extent: &Extent,
    access: &Flat,
    origin: &Polynomial,
    unit: i64,
    strides: &[Monomial],
) -> Result<Vec<Stretch>, &'static str> {
    let offset = access.stretch.start.minus(origin).ok_or(TOO_LARGE)?;
    if offset.content() % unit != 0 {
        return Err("the byte offset moves within an element");
    }
    let mut rest = offset.over(unit).ok_or(TOO_LARGE)?;
    let mut subscripts = Vec::<Stretch>::new();
    for stride in strides {
        let [digit, lesser] = rest.divided(stride).ok_or(TOO_LARGE)?;
        if !extent.is_affine(&digit, access.levels) {
            return Err("the subscript is not affine in the loop counters");
        }
        let length = if stride.is_empty() {
            (access.stretch.length - 1) / unit + 1
        } else {
            1
        };
        subscripts.push(Stretch {
            start: digit,
            length,
        });
        rest = lesser;
    }
    Ok(subscripts)
}

impl Shape {
    /// Moves whole rows between neighbouring subscripts, as a carry does, so that each can be in
    /// its range.
    fn bring_in_range(
        &mut self,
        extent: &Extent,
        access: &Flat,
        mut subscripts: Vec<Stretch>,
        budget: &Budget,
    ) -> Option<Vec<Stretch>> {
        for (outer, size) in self.sizes.iter().enumerate().rev() {
            let size = Polynomial::term(size.clone(), 1);
            let inner = &subscripts[outer + 1];
            let attempt = |rows: i64| {
                let start = inner.start.plus_multiple(&size, rows)?;
                let room = size.minus(&start)?.minus(&inner.length.into())?;
                let needs = [
                    need_for(extent, access, &start, budget)?,
                    need_for(extent, access, &room, budget)?,
                ];
                Some((rows, start, needs.into_iter().flatten().collect::<Vec<_>>()))
            };
            let mut best = None::<(i64, Polynomial, Vec<Polynomial>)>;
            for rows in [0, 1, -1] {
                if best.as_ref().is_none_or(|best| !best.2.is_empty()) {
                    best = best
                        .into_iter()
                        .chain(attempt(rows))
                        .min_by_key(|found| found.2.len());
                }
            }
            let (rows, start, needs) = best?;
            subscripts[outer + 1].start = start;
            subscripts[outer].start = subscripts[outer].start.minus(&rows.into())?;
            for need in needs {
                add_need(&mut self.needs, need);
            }
        }
        Some(subscripts)
    }
}

/// Adds `need >= 0` to a list of such conditions, of which no two differ only by a constant.
pub(crate) fn add_need(needs: &mut Vec<Polynomial>, need: Polynomial) {
    match needs
        .iter()
        .enumerate()
        .find_map(|(at, known)| Some((at, need.minus(known)?.as_constant()?)))
    {
        Some((at, slack)) if slack < 0 => needs[at] = need,
        Some(_) => {}
        None => needs.push(need),
    }
}

/// What parameter must be at least zero for `goal` to be so wherever the access runs. `Some(None)`
/// if it always is.
fn need_for(
    extent: &Extent,
    access: &Flat,
    goal: &Polynomial,
    budget: &Budget,
) -> Option<Option<Polynomial>> {
    let mut space = Space::default();
    for condition in access.conditions {
        space.declare(extent, &condition.polynomial);
    }
    space.declare(extent, goal);

    let mut domain = space.polyhedron(extent, access.levels, access.conditions);
    let row = space.linear(
        extent,
        goal,
        &space.numbering(access.levels, 0),
        &mut domain,
    );
    let failures = domain.clone().with_non_negative(-row - 1);
    if failures.is_empty(budget).ok()? {
        return Some(None);
    }

    let shadow = |set: &Polyhedron| {
        set.rearranged(space.len(), |at| (at < space.len()).then_some(at))
            .relaxed(budget)
            .ok()?
    };
    let runs = shadow(&domain)?;
    let fails = shadow(&failures)?;

    // To break any one constraint of the failures is enough. A lower limit on a size lets the most
    // programs through.
    let escapes = fails
        .gist(&runs, budget)
        .ok()?
        .half_spaces()
        .map(|row| -row - 1)
        .collect::<Vec<_>>();
    let is_useful = |row: &Linear| {
        row.terms().any(|term| term.1 > 0)
            && runs.clone().with_non_negative(row.clone()).is_empty(budget) == Ok(false)
    };
    space
        .polynomial(&escapes.into_iter().find(is_useful)?)
        .map(Some)
}
