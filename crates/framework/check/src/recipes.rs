//! Which inputs a function gets. Chance alone seldom puts one argument at an end of its type while
//! the others let the function finish, and never makes two buffers overlap, so those inputs are
//! listed.

use fastrand::Rng;
use laminir_core::{DYNAMIC, Type};
use laminir_interpreter::Element;

use crate::surroundings::Global;

/// The first trials give every number the same edge of its type. There are this many edges.
pub(crate) const EDGES: u64 = 10;
/// The numbers of the plain recipes, the extremes and the overlaps start at multiples of this.
pub(crate) const FAMILY_SIZE: u64 = 1 << 32;

/// How the inputs of one trial are made.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// Chooses the random values. No two recipes of a function have the same.
    pub number: u64,
    pub twist: Twist,
}

/// What sets an input apart. But for the plain ones, all numbers that it does not name are small.
#[derive(Clone)]
pub(crate) enum Twist {
    Plain,
    /// The arguments at these positions are so far from an end.
    Extremes(Vec<(usize, End, i64)>),
    /// The arguments at these positions start so many elements into one buffer.
    Shared(Vec<(usize, i64)>),
    /// An argument starts so many elements into the global with this number.
    InGlobal {
        argument: usize,
        global: usize,
        shift: i64,
    },
    /// The open strides of this argument are 1, so that its rows overlap.
    Folded(usize),
}

/// An end of the range of a type.
#[derive(Clone, Copy)]
pub(crate) enum End {
    Greatest,
    Least,
    GreatestUnsigned,
}

pub(crate) fn plain(count: u64) -> Vec<Recipe> {
    (0..count)
        .map(|number| Recipe {
            number,
            twist: Twist::Plain,
        })
        .collect()
}

/// `count` recipes with numbers from `first` on. `round` lists twists, and is asked again until
/// there are enough.
fn from_rounds(first: u64, count: u64, mut round: impl FnMut(u64) -> Vec<Twist>) -> Vec<Recipe> {
    let twists = (0..)
        .map(&mut round)
        .take_while(|twists| !twists.is_empty())
        .flatten();
    (first..first + count)
        .zip(twists)
        .map(|(number, twist)| Recipe { number, twist })
        .collect()
}

/// The pairs of two different positions. Of many positions, it takes those that are close to each
/// other.
fn pairs(positions: &[usize]) -> Vec<(usize, usize)> {
    const MAX_DISTANCE: usize = 16;
    let with_later = |(at, &first): (usize, &usize)| {
        positions[at + 1..]
            .iter()
            .take(MAX_DISTANCE)
            .map(move |&second| (first, second))
    };
    positions.iter().enumerate().flat_map(with_later).collect()
}

/// Each number alone at each end. Then two integers at a time: at any ends, and as the bounds of a
/// short loop.
pub(crate) fn extremes(types: &[Type], count: u64, seed: u64) -> Vec<Recipe> {
    use End::*;
    let is_integer = |&at: &usize| types[at].is_integer() || types[at] == Type::INDEX;
    let integers: Vec<usize> = (0..types.len()).filter(is_integer).collect();
    let floats: Vec<usize> = (0..types.len())
        .filter(|&at| types[at].is_float())
        .collect();
    let mut rng = Rng::with_seed(seed);

    from_rounds(FAMILY_SIZE, count, |round| {
        // The first round is at the very ends, and later ones just inside.
        let mut inset = || if round == 0 { 0 } else { rng.i64(0..4) };
        let mut singles = Vec::new();
        for &at in integers.iter().chain(&floats) {
            singles.extend([Greatest, Least].map(|end| vec![(at, end, inset())]));
        }

        let mut doubles = Vec::new();
        for (a, b) in pairs(&integers) {
            for ends in [
                [Greatest, Greatest],
                [Greatest, Least],
                [Least, Greatest],
                [Least, Least],
            ] {
                doubles.push(vec![(a, ends[0], inset()), (b, ends[1], inset())]);
            }
            for end in [Greatest, Least, GreatestUnsigned]
                .into_iter()
                .filter(|_| types[a] == types[b])
            {
                let near = inset();
                let far = near + 5 + 2 * inset();
                doubles.extend([
                    vec![(a, end, far), (b, end, near)],
                    vec![(a, end, near), (b, end, far)],
                ]);
            }
        }
        rng.shuffle(&mut doubles);
        singles
            .into_iter()
            .chain(doubles)
            .map(Twist::Extremes)
            .collect()
    })
}

/// The arguments at `positions` are the memrefs that may overlap others.
pub(crate) fn overlaps(
    types: &[Type],
    positions: &[usize],
    globals: &[Global],
    count: u64,
    seed: u64,
) -> Vec<Recipe> {
    let mut rng = Rng::with_seed(seed);
    from_rounds(2 * FAMILY_SIZE, count, |round| {
        let shift = if round < 3 {
            [0, 1, -1][round as usize]
        } else {
            rng.i64(-9..=9)
        };
        let mut twists = Vec::new();
        for (a, b) in pairs(positions)
            .into_iter()
            .filter(|&(a, b)| can_share(types[a], types[b]))
        {
            twists.push(Twist::Shared(vec![(a, (-shift).max(0)), (b, shift.max(0))]));
        }
        for &argument in positions {
            let fitting =
                (0..globals.len()).filter(|&global| can_share(types[argument], globals[global].ty));
            twists.extend(fitting.map(|global| Twist::InGlobal {
                argument,
                global,
                shift: shift.abs(),
            }));
            if has_open_strides(types[argument]) {
                twists.push(Twist::Folded(argument));
            }
        }
        if let Some(&first) = rng.choice(positions) {
            let fitting = positions
                .iter()
                .filter(|&&other| can_share(types[first], types[other]));
            let all: Vec<(usize, i64)> =
                fitting.map(|&at| (at, rng.i64(0..=shift.abs()))).collect();
            twists.extend((all.len() > 2).then_some(Twist::Shared(all)));
        }
        rng.shuffle(&mut twists);
        twists
    })
}

/// Whether two memrefs can lie in one buffer, element on element.
fn can_share(a: Type, b: Type) -> bool {
    let size_of_number = |ty: Type| {
        ty.element()
            .width()
            .map(|_| Element::of(ty.element()).bytes())
    };
    let have_one_size = size_of_number(a).is_some() && size_of_number(a) == size_of_number(b);
    a.memory_space() == b.memory_space() && (a.element() == b.element() || have_one_size)
}

fn has_open_strides(ty: Type) -> bool {
    let layout = ty
        .as_memref()
        .filter(|it| it.layout.is_some())
        .and_then(|it| it.strides_and_offset());
    layout.is_some_and(|layout| layout.strides.len() > 1 && layout.strides.contains(&DYNAMIC))
}
