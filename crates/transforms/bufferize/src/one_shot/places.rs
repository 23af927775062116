//! Names for the sets of elements that tensors have in their buffers.
//!
//! Two tensors with one place have the same elements of the same buffer, in the same order. Nothing
//! follows from two different places, unless one is [within](Places::is_within) the other or they are
//! [disjoint](Places::are_disjoint).

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::Part;

/// How many levels of views a question looks through.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Place(usize);

struct Entry {
    /// What it is a part of.
    parent: Option<(Place, Part)>,
    /// Its shape, if that is static.
    shape: Option<&'static [i64]>,
    /// An earlier place that it has turned out to be.
    same_as: Option<Place>,
}

#[derive(Default)]
pub struct Places {
    entries: Vec<Entry>,
    slices: HashMap<(Place, Part), Place>,
}

impl Places {
    fn add(&mut self, parent: Option<(Place, Part)>, ty: Type) -> Place {
        let shape = ty.shape().filter(|shape| !shape.contains(&DYNAMIC));
        self.entries.push(Entry {
            parent,
            shape,
            same_as: None,
        });
        Place(self.entries.len() - 1)
    }

    /// A place of which nothing is known but the shape of `ty`.
    pub fn fresh(&mut self, ty: Type) -> Place {
        self.add(None, ty)
    }

    /// A part of `whole`. `ty` has the shape of a reshaped one.
    pub fn part(&mut self, whole: Place, part: &Part, ty: Option<Type>, body: &Body) -> Place {
        let whole = self.resolve(whole);
        let ty = ty.unwrap_or(Type::INDEX);
        match part {
            Part::Whole => whole,
            Part::Slice(slice, kept) => {
                let key = (whole, Part::Slice(slice.folded(body), kept.clone()));
                if let Some(&known) = self.slices.get(&key) {
                    return known;
                }
                let place = self.add(Some(key.clone()), ty);
                self.slices.insert(key, place);
                place
            }
            _ => {
                let original = match self.entries[whole.0].parent {
                    Some((original, Part::Reshaped)) => original,
                    _ => whole,
                };
                if ty.shape().is_some() && self.entries[original.0].shape == ty.shape() {
                    return original;
                }
                self.add(Some((original, Part::Reshaped)), ty)
            }
        }
    }

    /// Gives a place that was named without a type the shape of `ty`.
    pub fn learn_shape(&mut self, place: Place, ty: Type) {
        let entry = &mut self.entries[place.0];
        entry.shape = entry
            .shape
            .or(ty.shape().filter(|shape| !shape.contains(&DYNAMIC)));
    }

    /// Notes that `place` is the earlier place `same`.
    pub fn identify(&mut self, place: Place, same: Place) {
        self.entries[place.0].same_as = Some(self.resolve(same));
    }

    fn resolve(&self, mut place: Place) -> Place {
        while let Some(same) = self.entries[place.0].same_as {
            place = same;
        }
        place
    }

    pub fn are_same(&self, a: Place, b: Place) -> bool {
        self.resolve(a) == self.resolve(b)
    }

    /// `place`, and each that it is a part of.
    fn outwards(&self, place: Place) -> impl Iterator<Item = Place> {
        let parent = |place: &Place| Some(self.resolve(self.entries[place.0].parent.as_ref()?.0));
        std::iter::successors(Some(self.resolve(place)), parent).take(MAX_DEPTH)
    }

    /// Whether `outer` is sure to have every element of `inner`.
    pub fn is_within(&self, inner: Place, outer: Place) -> bool {
        self.outwards(inner)
            .any(|place| place == self.resolve(outer))
    }

    /// Whether the two are sure to share no element.
    pub fn are_disjoint(&self, a: Place, b: Place, body: &Body) -> bool {
        let slice = |place: Place| match &self.entries[place.0].parent {
            Some((whole, Part::Slice(slice, _))) => Some((*whole, slice)),
            _ => None,
        };
        self.outwards(a).filter_map(slice).any(|(our_whole, ours)| {
            let mut others = self.outwards(b).filter_map(slice);
            others.any(|(whole, theirs)| {
                self.are_same(whole, our_whole) && ours.is_disjoint(theirs, body)
            })
        })
    }
}
