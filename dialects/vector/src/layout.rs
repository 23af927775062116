//! Regular selections of a vector's lanes.
//!
//! A broadcast, a shape cast, a transpose, an extraction and a slice each take lanes of their
//! source at fixed strides. Stated so, they compose by one rule, and in a time that does not depend
//! on the number of lanes. Lanes are numbered in row-major order throughout.

use crate::shape::{coordinates, dot, strides};
use laminir::require;

/// `count` lanes that are `stride` apart.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Run {
    count: i64,
    stride: i64,
}

/// A sequence of lanes of some source, as nested runs from an offset. Equal sequences have equal
/// layouts.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Layout {
    pub offset: i64,
    /// Outermost first. None has one lane, and none continues the next.
    runs: Vec<Run>,
}

impl Layout {
    /// From pairs of a count and a stride that is not negative, outermost first.
    pub fn new(offset: i64, nested: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for (count, stride) in nested.into_iter().filter(|&(count, _)| count != 1) {
            let outer = runs.pop_if(|outer| stride.checked_mul(count) == Some(outer.stride));
            runs.push(Run {
                count: outer.map_or(count, |outer| outer.count * count),
                stride,
            });
        }
        Self { offset, runs }
    }

    /// `count` lanes from `offset` on.
    pub fn consecutive(offset: i64, count: i64) -> Self {
        Self::new(offset, [(count, 1)])
    }

    /// A vector of shape `from`, repeated to fill the shape `to`.
    pub fn repeated(from: &[i64], to: &[i64]) -> Self {
        let source_strides = from
            .iter()
            .zip(strides(from))
            .map(|(&size, stride)| if size == 1 { 0 } else { stride });
        Self::new(
            0,
            to.iter()
                .copied()
                .zip(std::iter::repeat_n(0, to.len() - from.len()).chain(source_strides)),
        )
    }

    /// A vector of this shape, with its dimensions in `order`.
    pub fn transposed(shape: &[i64], order: &[i64]) -> Self {
        let strides = strides(shape);
        Self::new(
            0,
            order
                .iter()
                .map(|&dimension| (shape[dimension as usize], strides[dimension as usize])),
        )
    }

    /// The length of the sequence.
    pub fn count(&self) -> i64 {
        self.runs.iter().map(|run| run.count).product()
    }

    /// Whether it takes each lane of a source of `count` lanes, in order.
    pub fn is_whole(&self, count: i64) -> bool {
        *self == Self::consecutive(0, count)
    }

    /// The lane of the source at `index` in the sequence.
    pub fn lane(&self, index: i64) -> i64 {
        let step =
            |(rest, lane), run: &Run| (rest / run.count, lane + rest % run.count * run.stride);
        self.runs.iter().rfold((index, self.offset), step).1
    }

    /// Its stride along each dimension of `shape`, if it has one for each. It is 0 where the size
    /// is 1.
    pub fn strides_along(&self, shape: &[i64]) -> Option<Vec<i64>> {
        let step = |(&size, place)| {
            if size == 1 {
                0
            } else {
                self.lane(place) - self.offset
            }
        };
        let steps: Vec<i64> = shape.iter().zip(strides(shape)).map(step).collect();
        (Self::new(
            self.offset,
            shape.iter().copied().zip(steps.iter().copied()),
        ) == *self)
            .then_some(steps)
    }

    /// The layout of the sequence `lanes`, which fills a vector of this shape, if it is regular
    /// there.
    pub fn of_list(lanes: &[i64], shape: &[i64]) -> Option<Self> {
        let step = |(&size, place)| {
            (
                size,
                if size == 1 {
                    0
                } else {
                    lanes[place as usize] - lanes[0]
                },
            )
        };
        let runs: Vec<(i64, i64)> = shape.iter().zip(strides(shape)).map(step).collect();
        let layout = runs
            .iter()
            .all(|run| run.1 >= 0)
            .then(|| Self::new(lanes[0], runs))?;
        (0..)
            .zip(lanes)
            .all(|(index, &lane)| layout.lane(index) == lane)
            .then_some(layout)
    }

    /// The same lanes, where its source is itself the sequence `inner`.
    pub fn through(&self, inner: &Self) -> Option<Self> {
        let (counts, strides): (Vec<_>, Vec<_>) =
            inner.runs.iter().map(|run| (run.count, run.stride)).unzip();
        Some(self.path(&counts)?.under(inner.offset, &strides))
    }

    /// The lanes as coordinates in a source of this shape, unless a run crosses its rows
    /// irregularly.
    pub fn path(&self, shape: &[i64]) -> Option<Path> {
        let first = coordinates(self.offset, shape);
        let places = strides(shape);
        let mut path = Path {
            last: first.clone(),
            first,
            legs: Vec::new(),
        };

        for run in self.runs.iter().rev() {
            let mut count = run.count;
            let mut stride = run.stride;
            if stride == 0 {
                path.legs.push(Leg {
                    count,
                    dimension: None,
                    step: 0,
                });
                continue;
            }
            while count > 1 {
                let dimension = places.iter().position(|&place| place <= stride)?;
                let size = shape[dimension];
                let step = stride / places[dimension];
                let here = if (count - 1) * step < size {
                    count
                } else {
                    size / step
                };
                require(here > 1 && count % here == 0 && stride % places[dimension] == 0)?;
                path.last[dimension] += (here - 1) * step;
                path.legs.push(Leg {
                    count: here,
                    dimension: Some(dimension),
                    step,
                });
                count /= here;
                stride = stride.saturating_mul(here);
            }
        }

        path.last
            .iter()
            .zip(shape)
            .all(|(last, size)| last < size)
            .then_some(path)
    }
}

/// A run along one dimension, or on the spot.
struct Leg {
    count: i64,
    dimension: Option<usize>,
    step: i64,
}

/// A [`Layout`] in the coordinates of its source.
pub(crate) struct Path {
    /// The lowest coordinate that it reaches in each dimension.
    pub first: Vec<i64>,
    /// The highest.
    pub last: Vec<i64>,
    /// Innermost first.
    legs: Vec<Leg>,
}

impl Path {
    /// The same coordinates, in a source that starts at `offset` and has these strides.
    pub fn under(&self, offset: i64, strides: &[i64]) -> Layout {
        let run = |leg: &Leg| {
            (
                leg.count,
                leg.dimension
                    .map_or(0, |dimension| leg.step * strides[dimension]),
            )
        };
        Layout::new(
            offset + dot(&self.first, strides),
            self.legs.iter().rev().map(run),
        )
    }
}

/// A box of lanes in a vector.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Window {
    /// Of the vector.
    pub shape: Vec<i64>,
    start: Vec<i64>,
    sizes: Vec<i64>,
}

impl Window {
    /// The box spans the dimensions that `start` and `sizes` leave out at the end.
    pub fn new(shape: Vec<i64>, start: &[i64], sizes: &[i64]) -> Self {
        let start = start
            .iter()
            .copied()
            .chain(std::iter::repeat(0))
            .take(shape.len())
            .collect();
        Self {
            start,
            sizes: [sizes, &shape[sizes.len()..]].concat(),
            shape,
        }
    }

    /// All that lies at a position in the leading dimensions.
    pub fn at(shape: Vec<i64>, position: &[i64]) -> Self {
        Self::new(shape, position, &vec![1; position.len()])
    }

    /// Its lanes.
    pub fn layout(&self) -> Layout {
        let strides = strides(&self.shape);
        Layout::new(
            dot(&self.start, &strides),
            self.sizes.iter().copied().zip(strides),
        )
    }

    /// The number within the box of a lane of the vector, if it is there.
    pub fn inner_lane(&self, mut lane: i64) -> Option<i64> {
        let mut inner = 0;
        let mut stride = 1;
        for ((whole, start), &size) in self.shape.iter().zip(&self.start).zip(&self.sizes).rev() {
            inner += Some(lane % whole - start).filter(|at| (0..size).contains(at))? * stride;
            lane /= whole;
            stride *= size;
        }
        Some(inner)
    }

    /// The lanes of `path` as lanes of the box, if all are in it.
    pub fn inner_layout(&self, path: &Path) -> Option<Layout> {
        let strides = strides(&self.sizes);
        let is_inside =
            |at: usize| path.first[at] >= self.start[at] && path.last[at] < self.end(at);
        (0..self.shape.len())
            .all(is_inside)
            .then(|| path.under(-dot(&self.start, &strides), &strides))
    }

    /// Whether `path` is sure to stay out of the box.
    pub fn is_apart_from(&self, path: &Path) -> bool {
        (0..self.shape.len())
            .any(|at| path.last[at] < self.start[at] || path.first[at] >= self.end(at))
    }

    fn end(&self, dimension: usize) -> i64 {
        self.start[dimension] + self.sizes[dimension]
    }
}
