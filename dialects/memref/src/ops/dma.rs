//! Copies that run in the background.

use laminir::prelude::*;

use super::verify_indices;

/// Starts copying elements from one buffer to another. `memref.dma_wait` on the same tag ends the
/// copy.
#[derive(Op)]
#[op(name = "memref.dma_start", syntax, verify = verify_start, implements(Semantics))]
pub struct DmaStart {
    /// All of a [`Transfer`], in a row: the ranks of the buffers say where each part ends.
    pub operands: Vec<Operand>,
}

/// The operands of a [`DmaStart`].
#[non_exhaustive]
pub struct Transfer<'a> {
    /// The buffer that is read, and the position of the first element.
    pub source: (Value, &'a [Value]),
    /// The buffer that is written, and the position of the first element.
    pub target: (Value, &'a [Value]),
    /// The number of elements.
    pub count: Value,
    /// The element that stands for the copy.
    pub tag: (Value, &'a [Value]),
    /// Nothing, or a stride and the number of elements in each.
    pub stride: &'a [Value],
}

impl DmaStart {
    /// Its operands by their meaning, unless they are malformed.
    pub fn transfer(&self, body: &Body) -> Option<Transfer<'_>> {
        let are_indices = |values: &[Value]| {
            values
                .iter()
                .all(|&value| body.type_of(value) == Type::INDEX)
        };
        let mut rest = &self.operands[..];
        let position = |rest: &mut &'_ [Value]| {
            Some((
                body.type_of(*rest.first()?).as_memref()?.shape.len(),
                *rest.split_off_first()?,
            ))
        };
        let mut part = |has_count: bool| {
            let count = if has_count {
                Some(*rest.split_off_first()?)
            } else {
                None
            };
            let (rank, buffer) = position(&mut rest)?;
            let indices = rest
                .split_off(..rank)
                .filter(|indices| are_indices(indices) && are_indices(count.as_slice()))?;
            Some((count, (buffer, indices)))
        };
        let (_, source) = part(false)?;
        let (_, target) = part(false)?;
        let (count, tag) = part(true)?;
        (matches!(rest.len(), 0 | 2) && are_indices(rest)).then_some(Transfer {
            source,
            target,
            count: count?,
            tag,
            stride: rest,
        })
    }
}

fn verify_start(op: &View<DmaStart>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.transfer(v).is_some(),
        "needs a source, a target, a count, a tag and perhaps a stride, each buffer with its indices"
    );
    Ok(())
}

impl Syntax for DmaStart {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        // Each operand, with the indices that follow it if it is a buffer.
        let parts = p.separated(|p| {
            Ok((
                p.value()?,
                p.is_at("[")
                    .then(|| p.operand_list("[", "]", Type::INDEX))
                    .transpose()?,
            ))
        })?;
        let attributes = p.attributes()?;
        p.expect(":")?;
        let mut types = p.types()?.into_iter();
        let mut operands = Vec::new();
        for (position, (value, indices)) in parts.into_iter().enumerate() {
            let ty = if indices.is_some() {
                types.next()
            } else {
                Some(Type::INDEX)
            };
            let fits = |ty: &Type| {
                indices.is_some() == [0, 1, 3].contains(&position)
                    && ty.rank() == indices.as_ref().map(Vec::len)
            };
            let misfit = || {
                Diagnostic::error(
                    value.location(),
                    "the source, target and tag each need a type, and indices to fit it",
                )
            };
            operands.push(p.resolve(value, ty.filter(fits).ok_or_else(misfit)?)?);
            operands.extend(indices.into_iter().flatten());
        }
        match types.next() {
            Some(extra) => Err(p.error(format_args!("there is no buffer for the type {extra}"))),
            None => Ok(Self::new(&operands).with_attributes(&attributes)),
        }
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let Transfer {
            source,
            target,
            count,
            tag,
            stride,
        } = op.transfer(p.body()).expect("the op is verified");
        let indexed = |(buffer, indices)| (buffer, Some(indices));
        let parts = [
            indexed(source),
            indexed(target),
            (count, None),
            indexed(tag),
        ];
        p.list(
            " ",
            "",
            parts
                .into_iter()
                .chain(stride.iter().map(|&value| (value, None))),
            |p, (value, indices)| {
                p.value(value);
                if let Some(indices) = indices {
                    p.value_list("[", "]", indices);
                }
            },
        );
        p.attributes(op, &[]);
        p.text(" : ");
        p.types_of(&[source.0, target.0, tag.0]);
    }
}

/// Waits until a `memref.dma_start` has finished.
#[derive(Op)]
#[op(
    name = "memref.dma_wait",
    format = "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)"
)]
#[op(verify = |op, v| verify_indices(op.tag, &op.indices, v), implements(Semantics))]
pub struct DmaWait {
    /// The buffer of the copy's tag.
    pub tag: Operand<RankedMemRef>,
    /// The position of the tag.
    pub indices: Vec<Operand<Index>>,
    /// The number of elements that were copied.
    pub count: Operand<Index>,
}
