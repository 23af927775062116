//! Groups of dimensions that are split or merged, of memrefs and of tensors alike.

use std::ops::Range;

use laminir::prelude::*;

/// For each dimension of the lower rank, the dimensions of the higher rank that it stands for:
/// `[[0, 1], [2]]`.
pub struct Groups;

impl Property for Groups {
    type Value<'a> = Vec<Vec<usize>>;

    fn describe() -> String {
        "an array of arrays of dimensions".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<Vec<Vec<usize>>> {
        let group = |group: &Attribute| {
            group
                .as_array()?
                .iter()
                .map(|&item| usize::try_from(i64::decode(item)?).ok())
                .collect()
        };
        attribute.as_array()?.iter().map(group).collect()
    }

    fn encode(groups: Vec<Vec<usize>>) -> Attribute {
        Attribute::array(
            groups.into_iter().map(|group| {
                Attribute::array(group.into_iter().map(|item| i64::encode(item as i64)))
            }),
        )
    }
}

/// The size of each group of dimensions, which is dynamic if one of them is. `None` on overflow.
pub fn collapsed_shape(shape: &[i64], groups: &[Vec<usize>]) -> Option<Vec<i64>> {
    let size = |group: &Vec<usize>| {
        let mut sizes = group.iter().map(|&dimension| shape[dimension]);
        if sizes.clone().any(|size| size == DYNAMIC) {
            Some(DYNAMIC)
        } else {
            sizes.try_fold(1, i64::checked_mul)
        }
    };
    groups.iter().map(size).collect()
}

/// Checks that `groups` merge the dimensions of `expanded` into those of `collapsed`.
pub fn verify_groups(
    collapsed: &[i64],
    expanded: &[i64],
    groups: &[Vec<usize>],
    v: &Verifier,
) -> Result {
    ensure!(
        v,
        groups.len() == collapsed.len(),
        "needs {} groups of dimensions, but has {}",
        collapsed.len(),
        groups.len()
    );
    if groups.is_empty() {
        ensure!(
            v,
            expanded.iter().all(|&size| size == 1),
            "can match rank 0 only with dimensions of size 1"
        );
        return Ok(());
    }
    let is_partition = groups.iter().flatten().copied().eq(0..expanded.len())
        && groups.iter().all(|group| !group.is_empty());
    ensure!(
        v,
        is_partition,
        "needs its groups to list the dimensions 0 to {} in order",
        expanded.len() as i64 - 1
    );
    let agree = collapsed_shape(expanded, groups).is_some_and(|products| products == collapsed);
    ensure!(
        v,
        agree,
        "has a group whose sizes do not multiply to the size that it stands for"
    );
    Ok(())
}

/// How many of the `sizes`, at least one, multiply to each of `products` in turn. All must be
/// positive.
fn static_runs<'a>(
    mut sizes: impl Iterator<Item = &'a i64>,
    products: impl Iterator<Item = &'a i64>,
) -> Option<Vec<usize>> {
    let run = |&wanted: &i64| {
        let mut length = 0;
        let mut product = 1i64;
        while length == 0 || product < wanted {
            product = product.checked_mul(*sizes.next().filter(|&&size| size > 0)?)?;
            length += 1;
        }
        (product == wanted).then_some(length)
    };
    products.map(run).collect()
}

/// How many dimensions of `high` each of `low` stands for, given that the two hold equally many
/// elements. The static dimensions are matched from both ends, and one dimension takes all that is
/// left between.
fn group_lengths(high: &[i64], low: &[i64]) -> Option<Vec<usize>> {
    let flexible = low
        .iter()
        .position(|&size| size == DYNAMIC)
        .or(low.len().checked_sub(1))?;
    let before = static_runs(high.iter(), low[..flexible].iter())?;
    let mut after = static_runs(high.iter().rev(), low[flexible + 1..].iter().rev())?;
    after.reverse();
    let rest = high
        .len()
        .checked_sub(before.iter().chain(&after).sum())
        .filter(|&rest| rest > 0)?;
    Some([before, vec![rest], after].concat())
}

/// The groups that collapse `high` to `low`. Each of `cuts` splits both into parts that span the
/// same.
pub fn groups_between(
    high: &[i64],
    low: &[i64],
    cuts: impl Iterator<Item = (usize, usize)>,
) -> Option<Vec<Vec<usize>>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    for (high_end, low_end) in cuts
        .chain([(high.len(), low.len())])
        .filter(|_| !low.is_empty())
    {
        let mut start = groups.last().map_or(0, |group| group.end);
        for length in group_lengths(&high[start..high_end], &low[groups.len()..low_end])? {
            groups.push(start..start + length);
            start += length;
        }
    }
    Some(groups.into_iter().map(Vec::from_iter).collect())
}

/// Where an expansion or a collapse keeps dimensions apart: pairs of a number of leading dimensions
/// of the lower rank, and one of the higher rank, that span the same.
pub fn cuts(groups: &[Vec<usize>]) -> impl Iterator<Item = (usize, usize)> {
    let starts = groups.iter().map(|group| group[0]);
    starts.enumerate().skip(1)
}
