//! `affine.linearize_index` and `affine.delinearize_index`, which often undo each other.

use laminir::prelude::*;

use crate::{DelinearizeIndex, LinearizeIndex, Radix};

patterns! {
    pub PATTERNS;
    /// A radix that is a constant moves into the op's static list.
    split_by_constants: op @ DelinearizeIndex { .. }
        if let Some(radices) = with_constants(op.radices(), rw)
        => DelinearizeIndex::by(op.index, &radices);
    /// A radix that is a constant moves into the op's static list.
    join_by_constants: op @ LinearizeIndex { .. }
        if let Some(radices) = with_constants(op.radices(), rw)
        => LinearizeIndex::by(&op.digits, &radices, op.disjoint);
    /// A digit of radix 1 is 0.
    split_without_unit_radices;
    /// A zero adds nothing if it leads, or if its radix is 1.
    join_without_zeros;
    /// Where the last radices of a split multiply to the last radix of the disjoint join before it,
    /// those digits come from that one digit alone.
    split_joined_tail;
    /// Neighbouring digits of a split, joined again by the same radices, need not have been split.
    join_split_run;
}

/// `radices` with the positive constants among them made static, if there are any.
fn with_constants(radices: Vec<Radix>, body: &Body) -> Option<Vec<Radix>> {
    let known = |radix: &Radix| {
        radix
            .constant(&Folder::new(body))
            .filter(|&size| size > 0)
            .map_or(*radix, Radix::Static)
    };
    Some(radices.iter().map(known).collect()).filter(|new| *new != radices)
}

/// The digits of `index`, with no op where there are fewer than two.
fn split(index: Value, radices: &[Radix], rw: &mut Rewriter) -> Vec<Value> {
    if radices.len() < 2 {
        return vec![index; radices.len()];
    }
    let op = rw.build(DelinearizeIndex::by(index, radices));
    rw.results(op).to_vec()
}

fn split_without_unit_radices(op: &View<DelinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    let radices = Some(op.radices()).filter(|radices| radices.contains(&Radix::Static(1)))?;
    let others: Vec<_> = radices
        .iter()
        .copied()
        .filter(|&radix| radix != Radix::Static(1))
        .collect();
    let zero = rw.index(0);
    let mut others = split(op.index, &others, rw).into_iter();
    let digits = radices.iter().map(|&radix| {
        if radix == Radix::Static(1) {
            Some(zero)
        } else {
            others.next()
        }
    });
    rw.replace(op, digits.collect::<Option<Vec<_>>>()?)
}

fn join_without_zeros(op: &View<LinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    let counts = |position, digit, radix| {
        let is_zero = rw.constant_int(digit) == Some(0);
        let is_unit = radix == Radix::Static(1);
        !(is_zero && (is_unit || position == 0) || is_unit && op.disjoint)
    };
    let all = op.digits.iter().copied().zip(op.radices()).enumerate();
    let (digits, radices): (Vec<_>, Vec<_>) = all
        .filter(|&(at, (digit, radix))| counts(at, digit, radix))
        .map(|(_, pair)| pair)
        .unzip();
    require(digits.len() < op.digits.len())?;
    rw.replace(op, LinearizeIndex::by(&digits, &radices, op.disjoint))
}

fn split_joined_tail(op: &View<DelinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    let join = rw
        .producer::<LinearizeIndex>(op.index)
        .filter(|join| join.disjoint)?;
    let radices = op.radices();
    let joined_radices = join.radices();
    let mut head = &radices[..];
    let mut joined_head = join.digits.len();
    let mut tail = Vec::new();
    while let Some(last) = joined_head.checked_sub(1)
        && let Some(count) = spanning(head, joined_radices[last])
    {
        let (rest, spanned) = head.split_at(head.len() - count);
        tail.push(split(join.digits[last], spanned, rw));
        head = rest;
        joined_head = last;
    }
    if tail.is_empty() {
        return None;
    }
    let rest = rw.folded(LinearizeIndex::by(
        &join.digits[..joined_head],
        &joined_radices[..joined_head],
        true,
    ));
    let digits = split(rest, head, rw)
        .into_iter()
        .chain(tail.into_iter().rev().flatten());
    rw.replace(op, digits.collect::<Vec<_>>())
}

/// How many of the last of `radices` multiply to `target`.
fn spanning(radices: &[Radix], target: Radix) -> Option<usize> {
    let Radix::Static(target) = target else {
        return (target != Radix::Unbounded && radices.last() == Some(&target)).then_some(1);
    };
    let products = radices.iter().rev().scan(1i64, |product, &radix| {
        let Radix::Static(size) = radix else {
            return None;
        };
        *product = product.checked_mul(size)?;
        Some(*product)
    });
    products
        .take_while(|&product| product <= target)
        .position(|product| product == target)
        .map(|last| last + 1)
}

fn join_split_run(op: &View<LinearizeIndex>, rw: &mut Rewriter) -> Option<()> {
    let mut radices = op.radices();
    let (source, start, first, length) = (0..op.digits.len()).find_map(|start| {
        let Definition::Result(source, first) = rw.definition(op.digits[start]) else {
            return None;
        };
        let source = rw.cast::<DelinearizeIndex>(source)?;
        let ours = op.digits.iter().zip(&radices).skip(start);
        let theirs = source.digits.iter().zip(source.radices()).skip(first);
        // The radix of the run's first digit has no part in its value.
        let length = 1 + ours
            .zip(theirs)
            .skip(1)
            .take_while(|&((a, &a_radix), (b, b_radix))| (a, a_radix) == (b, b_radix))
            .count();
        let is_only_user = || {
            source.digits[first..first + length]
                .iter()
                .all(|&digit| rw.has_one_use(digit))
        };
        (length > 1 && (length == source.digits.len() || is_only_user()))
            .then_some((source, start, first, length))
    })?;

    let mut split_radices = source.radices();
    merge_radices(&mut radices, start..start + length)?;
    let mut digits = op.digits.clone();
    if length == source.digits.len() {
        digits.splice(start..start + length, [source.index]);
        return rw.replace(op, LinearizeIndex::by(&digits, &radices, op.disjoint));
    }

    merge_radices(&mut split_radices, first..first + length)?;
    let coarse = rw.at(InsertPoint::Before(source.id), |rw| {
        split(source.index, &split_radices, rw)
    });
    digits.splice(start..start + length, [coarse[first]]);
    rw.replace(op, LinearizeIndex::by(&digits, &radices, op.disjoint));
    // The digits of the run are now unused.
    let run = vec![coarse[first]; length];
    rw.replace(
        &source,
        [&coarse[..first], &run, &coarse[first + 1..]].concat(),
    )
}

/// Puts the product of a run of radices in their place, unless that is needed and could overflow.
fn merge_radices(radices: &mut Vec<Radix>, run: std::ops::Range<usize>) -> Option<()> {
    let times = |product: i64, radix: &Radix| match *radix {
        Radix::Static(factor) => product.checked_mul(factor).filter(|&product| product > 0),
        Radix::Dynamic(_) | Radix::Unbounded => None,
    };
    let product = radices[run.clone()]
        .iter()
        .try_fold(1, times)
        .map(Radix::Static);
    // The outermost radix has no part in any value.
    let merged = if run.start == 0 {
        product.unwrap_or(Radix::Unbounded)
    } else {
        product?
    };
    radices.splice(run, [merged]);
    Some(())
}
