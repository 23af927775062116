//! The vertices and rays of a polyhedron, by the double description method.

use num_integer::Integer;

use crate::{Answer, Budget, Linear, Polyhedron, Unknown};

/// A rational point, or a direction.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Generator {
    /// The numerators of its coordinates.
    pub coordinates: Vec<i64>,
    /// Their denominator, which is zero for a direction.
    pub denominator: i64,
}

/// A ray of the cone that has the polyhedron as its slice where the last coordinate is one.
#[derive(Clone)]
struct Ray {
    entries: Vec<i64>,
    /// A bit for each constraint so far that it meets exactly.
    tight: u128,
}

fn product(row: &Linear, entries: &[i64]) -> Answer<i64> {
    let terms = row.terms().chain([(entries.len() - 1, row.constant())]);
    let sum = terms
        .map(|(at, factor)| i128::from(factor) * i128::from(entries[at]))
        .try_fold(0, i128::checked_add);
    sum.and_then(|sum| i64::try_from(sum).ok())
        .filter(|&sum| sum != i64::MIN)
        .ok_or(Unknown::Overflow)
}

/// `a * x + b * y`, in lowest terms.
fn mix(a: i64, x: &[i64], b: i64, y: &[i64]) -> Answer<Vec<i64>> {
    let wide: Vec<i128> = x
        .iter()
        .zip(y)
        .map(|(&x, &y)| i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y))
        .collect();
    let divisor = wide
        .iter()
        .fold(0, |divisor: i128, entry| divisor.gcd(entry))
        .max(1);
    wide.iter()
        .map(|entry| i64::try_from(entry / divisor).map_err(|_| Unknown::Overflow))
        .collect()
}

impl Polyhedron {
    /// Points and directions such that its rational points are the means of the first plus any of
    /// the second. So an expression that is at least zero at them all, with its constant times the
    /// denominator, is so all over it. Existential variables are taken to be rational too.
    pub fn generators(&self, budget: &Budget) -> Answer<Vec<Generator>> {
        let size = self.variables + self.locals + 1;
        let mut lines: Vec<Vec<i64>> = (0..size)
            .map(|axis| (0..size).map(|at| i64::from(at == axis)).collect())
            .collect();
        let mut rays = Vec::<Ray>::new();
        for (index, row) in self.half_spaces().chain([1.into()]).enumerate() {
            row.check()?;
            let bit = u32::try_from(index)
                .ok()
                .and_then(|index| 1u128.checked_shl(index))
                .ok_or(Unknown::OutOfBudget)?;
            let sides = lines
                .iter()
                .map(|line| product(&row, line))
                .collect::<Answer<Vec<_>>>()?;
            let Some(crossing) = sides.iter().position(|&side| side != 0) else {
                rays = cut(rays, &row, bit, budget)?;
                continue;
            };
            // Half of a line that crosses the constraint is left. The others are moved along it
            // onto the boundary.
            let half = mix(
                sides[crossing].signum(),
                &lines.swap_remove(crossing),
                0,
                &vec![0; size],
            )?;
            for entries in lines
                .iter_mut()
                .chain(rays.iter_mut().map(|ray| &mut ray.entries))
            {
                *entries = mix(
                    product(&row, &half)?,
                    entries,
                    -product(&row, entries)?,
                    &half,
                )?;
            }
            rays.iter_mut().for_each(|ray| ray.tight |= bit);
            rays.push(Ray {
                entries: half,
                tight: bit - 1,
            });
        }
        let both_ways = lines
            .into_iter()
            .flat_map(|line| [line.iter().map(|entry| -entry).collect(), line]);
        let generator = |entries: Vec<i64>| Generator {
            coordinates: entries[..self.variables].to_vec(),
            denominator: entries[size - 1],
        };
        let all: Vec<Generator> = rays
            .into_iter()
            .map(|ray| ray.entries)
            .chain(both_ways)
            .map(generator)
            .collect();
        Ok(if all.iter().any(|generator| generator.denominator > 0) {
            all
        } else {
            Vec::new()
        })
    }
}

/// The rays of the part of a cone where `row` is at least zero.
fn cut(rays: Vec<Ray>, row: &Linear, bit: u128, budget: &Budget) -> Answer<Vec<Ray>> {
    let sides = rays
        .iter()
        .map(|ray| product(row, &ray.entries))
        .collect::<Answer<Vec<_>>>()?;
    let with_sides = || rays.iter().zip(sides.iter().copied());
    let mut kept = Vec::new();
    for (inside, a) in with_sides().filter(|sided| sided.1 >= 0) {
        kept.push(Ray {
            tight: inside.tight | if a == 0 { bit } else { 0 },
            ..inside.clone()
        });
        for (outside, b) in with_sides().filter(|sided| sided.1 < 0 && a > 0) {
            budget.spend(1 + rays.len() / 16)?;
            let tight = inside.tight & outside.tight;
            if rays
                .iter()
                .filter(|other| other.tight & tight == tight)
                .nth(2)
                .is_none()
            {
                kept.push(Ray {
                    entries: mix(-b, &inside.entries, a, &outside.entries)?,
                    tight: tight | bit,
                });
            }
        }
    }
    Ok(kept)
}
