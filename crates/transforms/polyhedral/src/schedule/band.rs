//! Finds a permutable band, as Pluto does: dimensions in none of which a dependence goes back, so
//! that they can be tiled and taken in any order. Each is the least solution of an integer program.

use laminir_presburger::{Answer, Budget, Generator, IntegerProgram, Linear};

use crate::model::{Description, Edge};

const MAX_STATEMENTS: usize = 12;
const MAX_FACTOR: i64 = 6;

/// The first unknowns, which are minimized in this order: the sum of the factors of the counters,
/// how fast the distances of dependences grow with the sizes, how large they are besides, and the
/// sum of the offsets.
const FACTORS: usize = 0;
const GROWTH: usize = 1;
const DISTANCE: usize = 2;
const OFFSETS: usize = 3;

/// The unknowns of the row of one statement.
struct Unknowns {
    /// The factor of each of its variables, if that may have one.
    factors: Vec<Option<usize>>,
    constant: usize,
    /// The variables of the counters of the band.
    counters: std::ops::Range<usize>,
}

impl Unknowns {
    /// The value of the row at `point`, times its denominator. `position` finds a variable of the
    /// statement there.
    fn at(&self, point: &Generator, position: impl Fn(usize) -> usize) -> Linear {
        let term = |(at, unknown): (usize, &Option<usize>)| {
            Some(Linear::variable((*unknown)?) * point.coordinates[position(at)])
        };
        self.factors.iter().enumerate().filter_map(term).fold(
            Linear::variable(self.constant) * point.denominator,
            |sum, term| sum + term,
        )
    }

    /// `row`, in the counters of the statement, applied to their unknown factors.
    fn along(&self, row: &Linear) -> Linear {
        row.substituted(|at| self.factors[at].map_or(0.into(), Linear::variable))
    }
}

/// For each of `statements`, rows for its loops from `level` on, as many as the deepest has.
/// `edges` are those among them that the loops before `level` do not carry.
pub(super) fn find_band(
    model: &Description,
    statements: &[usize],
    level: usize,
    edges: &[Edge],
    budget: &Budget,
) -> Answer<Option<Vec<Vec<Linear>>>> {
    if statements.len() > MAX_STATEMENTS {
        return Ok(None);
    }
    let depth_of = |statement: usize| model.statements[statement].loops.len();
    let depth = statements
        .iter()
        .map(|&member| depth_of(member))
        .max()
        .unwrap_or(level);

    let parameters = model.parameters.len();
    let mut count = OFFSETS + 1;
    let mut fresh = || {
        count += 1;
        count - 1
    };
    let unknowns_of = |&statement: &usize| {
        let counters = parameters + level..parameters + depth_of(statement);
        // Only a statement with too few loops may need to be placed at the end of another's.
        let has_factor = |at| counters.contains(&at) || depth_of(statement) < depth;
        // Inner counters are minimized first, so that the outer ones are preferred.
        let mut factors: Vec<_> = (0..counters.end)
            .rev()
            .map(|at| has_factor(at).then(&mut fresh))
            .collect();
        factors.reverse();
        Unknowns {
            factors,
            constant: fresh(),
            counters,
        }
    };
    let unknowns: Vec<Unknowns> = statements.iter().map(unknowns_of).collect();

    let mut program = IntegerProgram::new(count);
    for row in constraints(statements, &unknowns, edges, budget)? {
        program.require_non_negative(&row)?;
    }

    let mut rows = vec![Vec::new(); statements.len()];
    // For each statement, a basis of the directions in which its rows so far do not change.
    let mut free: Vec<Vec<Linear>> = unknowns
        .iter()
        .map(|unknown| unknown.counters.clone().map(Linear::variable).collect())
        .collect();
    for left in (1..=depth - level).rev() {
        let mut program = program.clone();
        // A statement with no rows to spare must move in one of its free directions.
        for (unknown, directions) in unknowns.iter().zip(&free) {
            if directions.len() != left {
                continue;
            }
            let mut total = Linear::from(-1);
            for direction in directions {
                let change = unknown.along(direction);
                program.require_non_negative(&change)?;
                total = total + change;
            }
            program.require_non_negative(&total)?;
        }

        let Some(solution) = program.lexicographic_minimum(budget)? else {
            return Ok(None);
        };
        for ((unknown, directions), rows) in unknowns.iter().zip(&mut free).zip(&mut rows) {
            let factors = unknown
                .factors
                .iter()
                .map(|factor| factor.map_or(0, |at| solution[at]));
            let row = Linear::new(factors, solution[unknown.constant]);
            fix(directions, &row);
            rows.push(row);
        }
    }
    Ok(Some(rows))
}

/// Leaves of `directions` a basis of those in which `row` does not change.
fn fix(directions: &mut Vec<Linear>, row: &Linear) {
    let change = |direction: &Linear| {
        direction
            .terms()
            .map(|(at, factor)| factor * row.coefficient(at))
            .sum::<i64>()
    };
    let Some(position) = directions
        .iter()
        .position(|direction| change(direction) != 0)
    else {
        return;
    };
    let pivot = directions.remove(position);
    for direction in directions {
        *direction = direction.combined(
            change(&pivot).abs(),
            &pivot,
            -change(direction) * change(&pivot).signum(),
        );
    }
}

fn constraints(
    statements: &[usize],
    unknowns: &[Unknowns],
    edges: &[Edge],
    budget: &Budget,
) -> Answer<Vec<Linear>> {
    let [mut factors, growth, distance, mut offsets] =
        [FACTORS, GROWTH, DISTANCE, OFFSETS].map(Linear::variable);

    // Bound each factor, and sum them for the objective.
    let mut rows = Vec::new();
    for unknown in unknowns {
        offsets = offsets - Linear::variable(unknown.constant);
        for (at, factor) in unknown.factors.iter().enumerate() {
            let Some(factor) = factor.map(Linear::variable) else {
                continue;
            };
            rows.push(-&factor + MAX_FACTOR);
            if unknown.counters.contains(&at) {
                factors = factors - factor
            } else {
                offsets = offsets - factor * 4
            }
        }
    }
    rows.extend([factors, offsets]);

    // At each generator of a dependence the target leads, by no more than the distance allows.
    let mut seen = foldhash::HashSet::default();
    for edge in edges {
        let of = |statement| {
            statements
                .iter()
                .position(|&member| member == statement)
                .map(|at| &unknowns[at])
        };
        let (Some(source), Some(target)) = (of(edge.source), of(edge.target)) else {
            continue;
        };
        let in_target = |at| {
            edge.pairs
                .of_target(&Linear::variable(at))
                .coefficients()
                .len()
                - 1
        };

        for point in edge.pairs.set.generators(budget)? {
            let lead = target.at(&point, in_target) - source.at(&point, |at| at);
            let size = point
                .coordinates
                .iter()
                .map(|coordinate| coordinate.abs())
                .max()
                .unwrap_or(0);
            let room = &distance * point.denominator + &growth * size - &lead;
            for row in [lead, room] {
                let may_fail = row.terms().any(|(_, factor)| factor < 0);
                if may_fail && seen.insert(row.clone()) {
                    rows.push(row);
                }
            }
        }
    }
    Ok(rows)
}
