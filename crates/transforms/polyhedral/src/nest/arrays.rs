//! Groups the accesses of a nest by what they are views of, and gives each group one shape.

use foldhash::HashMap;
use laminir::MemRefIdentity;
use laminir::prelude::*;

use super::shape::{Flat, add_need, delinearize};
use super::{Access, Nest};
use crate::place::Place;
use crate::{Memory, Monomial};

/// A memref in whose terms some accesses are compared.
pub(crate) struct Array {
    pub base: Value,
    /// The number of levels in which it may be another memref each time.
    pub depth: usize,
    /// Whether it then is new memory.
    pub is_fresh: bool,
    /// Whether its layout may give one element several subscripts.
    pub may_be_folded: bool,
    /// For each of its dimensions, the sizes of the inner ones that it was split into.
    pub sizes: Vec<Vec<Monomial>>,
    /// Why a dimension is not affine.
    pub failure: Option<&'static str>,
    pub element: Type,
}

impl Nest<'_> {
    pub(super) fn find_arrays(&mut self) {
        let values = self.extent.values;
        let body = self.extent.values.body();
        let mut groups = Vec::<Vec<(usize, Vec<Place>)>>::new();
        let mut numbers = HashMap::default();
        for (index, access) in self.accesses.iter().enumerate() {
            let Memory::Of(memory) = access.touch.memory else {
                continue;
            };
            let chain = Place::chain(values, access.op, memory);
            let number = *numbers
                .entry(MemRefIdentity::of(body, chain[chain.len() - 1].base))
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push((index, chain));
        }
        for group in groups {
            // The nearest view that they share keeps the most of what the program says of the
            // shape.
            let from_end =
                |chain: &[Place], back: usize| chain.iter().rev().nth(back).map(|place| place.base);
            let is_shared = |&back: &usize| {
                let base = from_end(&group[0].1, back);
                group.iter().all(|member| from_end(&member.1, back) == base)
                    && base.is_some_and(|base| {
                        self.extent.is_invariant(base) && self.aliases.is_injective(base)
                    })
            };
            let back = (1..group[0].1.len()).rev().find(is_shared).unwrap_or(0);
            let places = group
                .into_iter()
                .map(|(index, mut chain)| (index, chain.swap_remove(chain.len() - 1 - back)));
            self.add_array(places.collect());
        }
    }

    /// Adds the array that `places` are in. Each comes with the number of its access.
    fn add_array(&mut self, places: Vec<(usize, Place)>) {
        let body = self.extent.values.body();
        let Place { base, element, .. } = places[0].1.clone();
        let home = body
            .defining_block(base)
            .filter(|_| !self.extent.is_invariant(base));
        let depth = home.map_or(0, |block| self.extent.enclosure(block).levels.len());
        let is_injective = self.aliases.is_injective(base) || (self.extent.trusts_strides)(base);
        let mut array = Array {
            base,
            depth,
            is_fresh: body.is_allocation(base),
            may_be_folded: !is_injective,
            sizes: Vec::new(),
            failure: None,
            element,
        };

        let is_uniform = places.iter().all(|place| place.1.element == element);
        let unit = element
            .element_bytes()
            .filter(|_| is_uniform && element != body.type_of(base).element());
        let rank = places[0].1.subscripts.len();
        let members: Vec<usize> = places.iter().map(|&(index, _)| index).collect();
        for (index, place) in places {
            let access = &mut self.accesses[index];
            access.array = Some(self.arrays.len());
            access.flat = place.subscripts;
            access.is_exact &= place.is_exact;
            if !is_injective {
                array.failure = Some("the layout may give one element several subscripts");
                access.flat.fill(None);
            }
        }

        // A dimension that cannot be split keeps those of its subscripts that are affine.
        for dimension in 0..rank {
            let sizes = self
                .split(&members, dimension, unit.unwrap_or(1))
                .unwrap_or_else(|failure| {
                    array.failure = array.failure.or(failure);
                    for &index in &members {
                        let access = &mut self.accesses[index];
                        let stretch = access.flat[dimension].clone();
                        access.subscripts.push(stretch.filter(|stretch| {
                            self.extent.is_affine(&stretch.start, &access.levels)
                        }));
                    }
                    Vec::new()
                });
            array.sizes.push(sizes);
        }

        for index in members {
            let access = &mut self.accesses[index];
            access.is_exact &= access.subscripts.iter().all(Option::is_some);
        }
        self.arrays.push(array);
    }

    /// Adds the subscripts that make up one dimension. The error is `None` if that is affine as it
    /// is.
    fn split(
        &mut self,
        members: &[usize],
        dimension: usize,
        unit: i64,
    ) -> Result<Vec<Monomial>, Option<&'static str>> {
        let extent = &self.extent;
        let flat = |access: &'_ Access| {
            let is_known = |atom| extent.is_affine(&crate::Polynomial::from(atom), &access.levels);
            access.flat[dimension]
                .clone()
                .filter(|stretch| stretch.start.atoms().all(is_known))
        };
        let known: Vec<_> = members
            .iter()
            .map(|&index| flat(&self.accesses[index]))
            .collect();
        let to_flat = |(&index, stretch): (&usize, &Option<_>)| {
            let Access {
                levels, conditions, ..
            } = &self.accesses[index];
            Some(Flat {
                stretch: stretch.clone()?,
                levels,
                conditions,
            })
        };
        let flats: Vec<Flat> = members.iter().zip(&known).filter_map(to_flat).collect();
        let is_affine = |flat: &Flat| extent.is_affine(&flat.stretch.start, flat.levels);
        if flats.is_empty() || unit == 1 && flats.iter().all(is_affine) {
            return Err(None);
        }

        let shape = delinearize(extent, &flats, unit, &self.budget)?;
        if !shape.needs.is_empty() && !extent.is_hopeful {
            return Err(Some("the shape needs a run-time check"));
        }
        for need in shape.needs {
            add_need(&mut self.needs, need);
        }

        let mut found = shape.subscripts.into_iter();
        for (&index, known) in members.iter().zip(known) {
            let parts = known.and_then(|_| found.next());
            let subscripts =
                (0..=shape.sizes.len()).map(|at| parts.as_ref().map(|parts| parts[at].clone()));
            self.accesses[index].subscripts.extend(subscripts);
        }
        Ok(shape.sizes)
    }
}
