//! The types of views: arithmetic on sizes, strides and offsets that may be [`DYNAMIC`].

use laminir::prelude::*;

fn product(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

fn sum(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC {
        DYNAMIC
    } else {
        a.checked_add(b).unwrap_or(DYNAMIC)
    }
}

/// Whether two sizes, strides or offsets could be equal at run time.
pub fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether the layout is the identity map, which `strided<[1]>` spells too.
pub fn is_row_major(memref: &MemRefType) -> bool {
    memref.layout.is_none_or(|layout| {
        layout
            .as_strided()
            .is_some_and(|layout| layout.strides == [1] && layout.offset == 0)
    })
}

/// A view of the same elements as `source`.
pub fn strided(source: &MemRefType, shape: &[i64], strides: Vec<i64>, offset: i64) -> MemRefType {
    MemRefType {
        shape: shape.to_vec(),
        layout: Some(StridedLayout { strides, offset }.into()),
        ..*source
    }
}

/// A slice of `source` that keeps all its dimensions.
pub fn slice(
    source: &MemRefType,
    offsets: &[i64],
    sizes: &[i64],
    steps: &[i64],
) -> Option<MemRefType> {
    let layout = source.strides_and_offset()?;
    let offset = offsets
        .iter()
        .zip(&layout.strides)
        .fold(layout.offset, |total, (&at, &stride)| {
            sum(total, product(at, stride))
        });
    let strides = steps
        .iter()
        .zip(&layout.strides)
        .map(|(&step, &stride)| product(step, stride));
    Some(strided(source, sizes, strides.collect(), offset))
}

/// For each dimension of `full`, whether `reduced` keeps it. Only those of size 1 can be dropped.
pub fn kept_dimensions(full: &MemRefType, reduced: &MemRefType) -> Option<Vec<bool>> {
    let strides = full.strides_and_offset()?.strides;
    let reduced_strides = reduced.strides_and_offset()?.strides;
    let mut wanted = reduced.shape.iter().zip(&reduced_strides).rev().peekable();
    let keep = |(size, stride): (&i64, &i64)| {
        wanted
            .next_if(|next| (*next.0, *next.1) == (*size, *stride))
            .map(|_| true)
            .or((*size == 1).then_some(false))
    };
    let mut kept: Vec<bool> = full
        .shape
        .iter()
        .zip(&strides)
        .rev()
        .map(keep)
        .collect::<Option<_>>()?;
    kept.reverse();
    wanted.next().is_none().then_some(kept)
}

/// `full` with only the dimensions that are `kept`.
pub fn reduced(full: &MemRefType, kept: &[bool]) -> Option<MemRefType> {
    let layout = full.strides_and_offset()?;
    let pick = |all: &[i64]| {
        all.iter()
            .zip(kept)
            .filter(|(_, kept)| **kept)
            .map(|(&item, _)| item)
            .collect::<Vec<_>>()
    };
    Some(strided(
        full,
        &pick(&full.shape),
        pick(&layout.strides),
        layout.offset,
    ))
}

/// `source` with its dimensions in the order of `permutation`.
pub fn transposed(source: &MemRefType, permutation: &AffineMap) -> Option<MemRefType> {
    let layout = source.strides_and_offset()?;
    let pick = |from: &[i64]| {
        permutation
            .results()
            .iter()
            .map(|dim| from.get(dim.as_dim()? as usize).copied())
            .collect::<Option<Vec<_>>>()
    };
    Some(strided(
        source,
        &pick(&source.shape)?,
        pick(&layout.strides)?,
        layout.offset,
    ))
}

/// `source` with each dimension split into those of its group.
pub fn expanded(source: &MemRefType, shape: &[i64], groups: &[Vec<usize>]) -> Option<MemRefType> {
    if is_row_major(source) {
        return Some(MemRefType {
            shape: shape.to_vec(),
            layout: None,
            ..*source
        });
    }
    let layout = source.strides_and_offset()?;
    let mut strides = vec![1; shape.len()];
    for (group, mut stride) in groups.iter().zip(layout.strides) {
        for &dimension in group.iter().rev() {
            strides[dimension] = stride;
            stride = product(stride, shape[dimension]);
        }
    }
    Some(strided(source, shape, strides, layout.offset))
}

/// `source` with each group of dimensions merged, unless one is known not to be contiguous.
pub fn collapsed(source: &MemRefType, shape: &[i64], groups: &[Vec<usize>]) -> Option<MemRefType> {
    if is_row_major(source) {
        return Some(MemRefType {
            shape: shape.to_vec(),
            layout: None,
            ..*source
        });
    }
    let layout = source.strides_and_offset()?;
    let sizes = &source.shape;
    let stride_of = |group: &Vec<usize>| {
        // The stride of a dimension of size 1 means nothing, and a dynamic size could be 1.
        let last = group
            .iter()
            .copied()
            .rfind(|&dimension| sizes[dimension] != 1)
            .unwrap_or(group[0]);
        let stride = if sizes[last] == DYNAMIC && last != group[0] {
            DYNAMIC
        } else {
            layout.strides[last]
        };
        let mut expected = stride;
        let is_contiguous = group.windows(2).rev().all(|pair| {
            expected = product(expected, sizes[pair[1]]);
            sizes[pair[0]] == 1 || may_equal(expected, layout.strides[pair[0]])
        });
        is_contiguous.then_some(stride)
    };
    Some(strided(
        source,
        shape,
        groups.iter().map(stride_of).collect::<Option<_>>()?,
        layout.offset,
    ))
}
