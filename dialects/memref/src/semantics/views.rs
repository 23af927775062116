//! Views of a buffer, and facts about it.

use laminir::interpreter::MemRef;
use laminir::prelude::*;

use crate::ops::memref;
use crate::*;

/// A step whose result is a view of `source`, and is checked against what its type claims.
fn view(
    source: Value,
    d: &mut Decoder,
    make: impl Fn(&MemRef, &Machine) -> Result<MemRef, Fault> + 'static,
) -> Step {
    let source = d.slot(source);
    let ty = d.type_of(d.result(d.op()));
    let layout = ty.as_memref().and_then(MemRefType::strides_and_offset);
    d.result_from(move |m| {
        let view = make(m.memref(source)?, m)?;
        if is_as_claimed(&view, ty, layout.as_ref()) {
            return Ok(view);
        }
        Err(Fault::new(format_args!(
            "gives the type {ty} to a view with the offset {}, the sizes {:?} and the strides {:?}",
            view.offset(),
            view.sizes(),
            view.strides()
        )))
    })
}

/// Whether `view` has all that is static in `ty`, whose layout is `layout`.
fn is_as_claimed(view: &MemRef, ty: Type, layout: Option<&StridedLayout>) -> bool {
    let sizes = view.sizes();
    let agrees = |claimed, actual| claimed == DYNAMIC || claimed == actual;
    let has_shape = |shape: &[i64]| {
        shape.len() == sizes.len() && shape.iter().zip(sizes).all(|(&a, &b)| agrees(a, b))
    };
    let has_layout = |layout: &StridedLayout| {
        // The stride of a dimension with one element is never used.
        let has_stride =
            |at: usize| sizes[at] == 1 || agrees(layout.strides[at], view.strides()[at]);
        agrees(layout.offset, view.offset()) && (0..sizes.len()).all(has_stride)
    };
    ty.shape().is_none_or(has_shape)
        && sizes.iter().all(|&size| size >= 0)
        && (sizes.contains(&0) || layout.is_none_or(has_layout))
}

impl Semantics for Cast {
    fn decode(&self, d: &mut Decoder) -> Step {
        view(self.source, d, |source, _| Ok(source.clone()))
    }
}

/// A step whose results are the op's operands.
fn pass_on(d: &mut Decoder) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let operands = d.slots(&operands);
    d.results_from(move |m| Ok(m.get_all(&operands)))
}

impl Semantics for MemorySpaceCast {
    fn decode(&self, d: &mut Decoder) -> Step {
        pass_on(d)
    }
}

impl Semantics for AssumeAlignment {
    fn decode(&self, d: &mut Decoder) -> Step {
        pass_on(d)
    }
}

impl Semantics for DistinctObjects {
    fn decode(&self, d: &mut Decoder) -> Step {
        pass_on(d)
    }
}

impl Semantics for SubView {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [offsets, sizes, steps] = self.lists().map(|list| d.indices(&list, "part of a slice"));
        let kept = self.kept_dimensions(d).expect("the op is verified");
        view(self.source, d, move |source, m| {
            let offsets = offsets(m)?;
            let sizes = sizes(m)?;
            let steps = steps(m)?;
            let is_outside = |&at: &usize| {
                let first = i128::from(offsets[at]);
                let bounds = 0..i128::from(source.sizes()[at]);
                !bounds.contains(&first)
                    || !bounds
                        .contains(&(first + (i128::from(sizes[at]) - 1) * i128::from(steps[at])))
            };
            if let Some(dimension) = (0..kept.len())
                .find(is_outside)
                .filter(|_| !sizes.contains(&0))
            {
                return Err(Fault::new(format_args!(
                    "is out of bounds in dimension {dimension} of its source"
                )));
            }
            let start = offsets
                .iter()
                .zip(source.strides())
                .fold(source.offset(), |sum, (a, b)| {
                    sum.wrapping_add(a.wrapping_mul(*b))
                });
            let dimensions = (0..kept.len()).filter(|&at| kept[at]);
            let (sizes, strides): (Vec<_>, Vec<_>) = dimensions
                .map(|at| (sizes[at], steps[at].wrapping_mul(source.strides()[at])))
                .unzip();
            Ok(source.view(start, &sizes, &strides))
        })
    }
}

impl Semantics for ReinterpretCast {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [offset, sizes, strides] = self
            .lists()
            .map(|list| d.indices(&list, "part of a layout"));
        view(self.source, d, move |source, m| {
            Ok(source.view(offset(m)?[0], &sizes(m)?, &strides(m)?))
        })
    }
}

impl Semantics for ByteView {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shift = d.slot(self.byte_shift);
        let shape = Mixed::join(&self.sizes, &memref(self.result, d).shape);
        let shape = d.indices(&shape, "a size");
        view(self.source, d, move |source, m| {
            Ok(source
                .shifted(m.index(shift, "an offset")?)
                .reshaped(&shape(m)?))
        })
    }
}

impl Semantics for Transpose {
    fn decode(&self, d: &mut Decoder) -> Step {
        let order: Vec<u32> = self
            .permutation
            .results()
            .iter()
            .filter_map(AffineExpr::as_dim)
            .collect();
        view(self.source, d, move |source, _| {
            let permuted = |list: &[i64]| {
                order
                    .iter()
                    .map(|&at| list[at as usize])
                    .collect::<Vec<_>>()
            };
            Ok(source.view(
                source.offset(),
                &permuted(source.sizes()),
                &permuted(source.strides()),
            ))
        })
    }
}

fn product(sizes: impl IntoIterator<Item = i64>) -> i64 {
    sizes.into_iter().fold(1, i64::saturating_mul)
}

fn check_count(source: &MemRef, sizes: &[i64]) -> Result<(), Fault> {
    if product(source.sizes().iter().copied()) == product(sizes.iter().copied()) {
        return Ok(());
    }
    Err(Fault::new(format_args!(
        "changes the number of elements, from the shape {:?} to {sizes:?}",
        source.sizes()
    )))
}

impl Semantics for Reshape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shape = d.slot(self.shape);
        let element = d.element(self.shape);
        let ty = d.type_of(self.shape).element();
        view(self.source, d, move |source, m| {
            let size = |size: &Datum| Ok(size.number(ty, "a size")?.int().to_i64().unwrap_or(-1));
            let sizes = m
                .memref(shape)?
                .read_all(&element)?
                .iter()
                .map(size)
                .collect::<Result<Vec<_>, Fault>>()?;
            check_count(source, &sizes).map(|()| source.reshaped(&sizes))
        })
    }
}

impl Semantics for ExpandShape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let sizes = d.indices(&Mixed::join(&self.sizes, self.static_sizes), "a size");
        let groups = self.groups.clone();
        view(self.source, d, move |source, m| {
            let sizes = sizes(m)?;
            let mut strides = vec![1; sizes.len()];
            for (group, &stride) in groups.iter().zip(source.strides()) {
                group.iter().rfold(stride, |stride, &at| {
                    strides[at] = stride;
                    stride.wrapping_mul(sizes[at])
                });
            }
            check_count(source, &sizes).map(|()| source.view(source.offset(), &sizes, &strides))
        })
    }
}

impl Semantics for CollapseShape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let groups = self.groups.clone();
        view(self.source, d, move |source, _| {
            let merge = |group: &Vec<usize>| {
                let mut dimensions = group
                    .iter()
                    .rev()
                    .map(|&at| (source.sizes()[at], source.strides()[at]))
                    .filter(|found| found.0 != 1);
                let innermost = dimensions
                    .next()
                    .unwrap_or((1, source.strides()[group[group.len() - 1]]));
                dimensions.try_fold(innermost, |(count, stride), (size, outer_stride)| {
                    let is_contiguous =
                        outer_stride == count.wrapping_mul(stride) || source.sizes().contains(&0);
                    is_contiguous.then(|| (count.wrapping_mul(size), stride))
                })
            };
            let merged: Option<(Vec<_>, Vec<_>)> = groups.iter().map(merge).collect();
            let (sizes, strides) =
                merged.ok_or_else(|| Fault::new("merges dimensions that are not contiguous"))?;
            Ok(source.view(source.offset(), &sizes, &strides))
        })
    }
}

impl Semantics for Dim {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let index = d.slot(self.index);
        d.result_from(move |m| {
            let sizes = m.memref(source)?.sizes();
            let index = m.index(index, "a dimension")?;
            let missing = || {
                Fault::new(format_args!(
                    "is out of bounds: dimension {index} of a buffer of rank {}",
                    sizes.len()
                ))
            };
            sizes
                .get(index as usize)
                .map(|&size| Datum::index(size))
                .ok_or_else(missing)
        })
    }
}

impl Semantics for Rank {
    fn decode(&self, d: &mut Decoder) -> Step {
        let memref = d.slot(self.memref);
        d.result_from(move |m| Ok(Datum::index(m.memref(memref)?.sizes().len() as i64)))
    }
}

impl Semantics for ExtractStridedMetadata {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        d.results_from(move |m| {
            let source = m.memref(source)?;
            let numbers = [&[source.offset()], source.sizes(), source.strides()].concat();
            Ok(std::iter::once(source.view(0, &[], &[]).into())
                .chain(numbers.into_iter().map(Datum::index)))
        })
    }
}

impl Semantics for ExtractAlignedPointer {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        d.result_from(move |m| {
            let allocation = m.get(source).allocation();
            Ok(Datum::Bits(allocation.map_or(0, |memref| m.expose(memref))))
        })
    }
}
