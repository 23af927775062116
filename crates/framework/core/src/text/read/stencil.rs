//! Reading an op that is written as the last one of its kind was, but for the names of its operands.
//!
//! ```mlir
//! %2 = arith.addi %0, %1 overflow<nsw> : i32
//! %3 = arith.addi %2, %x overflow<nsw> : i32
//! ```
//!
//! Most ops of a file are like that. The first line leaves a *stencil*: the text around its operands,
//! and all that this text came to. For the second it is then enough to compare the text and to look
//! up the names. A stencil is only made of text that means the same wherever it stands.

use smallvec::SmallVec;

use super::{OpParser, ValueUse};
use crate::op::info::{Arity, Element, Format, OpInfo, Values};
use crate::text::builtin::{LONGEST_CACHED, SMALL_GAIN};
use crate::{Attribute, MAX_NESTING, NewOp, OpKind, Result, Type};

const MOST_OPERANDS: usize = 4;
const SLOTS: usize = 64;

/// Where ops of a kind keep differing, a new stencil is made only after this many more of them.
const MISSES_PER_STENCIL: u8 = 8;

/// The latest stencil of each kind of op, in a direct-mapped cache.
pub(super) struct Stencils<'a>([Slot<'a>; SLOTS]);

impl Default for Stencils<'_> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Slot::default()))
    }
}

#[derive(Default)]
struct Slot<'a> {
    stencil: Option<Box<Stencil<'a>>>,
    misses_to_ignore: u8,
}

struct Stencil<'a> {
    kind: OpKind,
    /// For each operand, the text between it and the token before, and its type.
    operands: SmallVec<[(&'a str, Type); MOST_OPERANDS]>,
    /// What follows the last operand. It ends with a type.
    tail: &'a str,
    /// For each operand of the op, its position in the text.
    order: SmallVec<[u8; MOST_OPERANDS]>,
    result_types: SmallVec<[Type; 4]>,
    properties: SmallVec<[Option<Attribute>; 4]>,
    needs_inference: bool,
}

/// Whether nothing that follows an op of this format can be a part of it.
fn ends_with_one_type(format: &Format, info: &OpInfo) -> bool {
    match format.elements.last() {
        Some(&Element::Types(Values::Field(field))) => info.value_field(field).arity == Arity::One,
        Some(Element::FunctionType(..)) => true,
        _ => false,
    }
}

/// Whether `text` has no alias, string, comment, dictionary, region, block or result number.
fn is_self_contained(text: &str) -> bool {
    !text.contains(['#', '!', '"', '/', '{', '^'])
}

impl<'a> OpParser<'a> {
    /// Takes the rest of `op` if that fits the stencil of its kind. Otherwise it takes nothing.
    #[inline]
    pub(super) fn op_by_stencil(&mut self, op: &mut NewOp) -> Result<bool> {
        let slot = op.kind.index() % SLOTS;
        let Some(stencil) = self.stencils.0[slot].stencil.take() else {
            return Ok(false);
        };
        let start = (self.at, self.last_end);
        let fits = self.fill_in(&stencil, op);
        self.stencils.0[slot].stencil = Some(stencil);
        match fits {
            Ok(true) => self.stencils.0[slot].misses_to_ignore = 0,
            _ => (self.at, self.last_end) = start,
        }
        fits
    }

    #[inline]
    fn fill_in(&mut self, stencil: &Stencil, op: &mut NewOp) -> Result<bool> {
        if stencil.kind != op.kind || self.depth + LONGEST_CACHED > MAX_NESTING {
            return Ok(false);
        }
        let mut names = [None; MOST_OPERANDS];
        for (name, &(before, ty)) in names.iter_mut().zip(&stencil.operands) {
            if !self.continues_with(before) || self.byte(self.at + before.len()) != b'%' {
                return Ok(false);
            }
            self.at += before.len();
            *name = Some((self.value()?, ty));
        }
        let end = self.at + stencil.tail.len();
        if !self.continues_with(stencil.tail) || !self.byte(end).is_ascii_whitespace() {
            return Ok(false);
        }
        self.advance_to(end);

        for &position in &stencil.order {
            let (name, ty) = names[usize::from(position)].expect("each has been read");
            op.operands.push(self.resolve(name, ty)?);
        }
        for &ty in &stencil.result_types {
            op.result_types.push(ty);
        }
        for (slot, &property) in op.properties.iter_mut().zip(&stencil.properties) {
            *slot = property;
        }
        op.needs_inference = stencil.needs_inference;
        Ok(true)
    }

    #[inline]
    fn continues_with(&self, wanted: &str) -> bool {
        let found = self.text.as_bytes().get(self.at..self.at + wanted.len());
        // Most are too short to be worth a call to compare.
        found.is_some_and(|found| found.iter().zip(wanted.bytes()).all(|(&a, b)| a == b))
    }

    /// Whether to [make a stencil](Self::make_stencil) of the op that has just been read by `format`.
    #[inline]
    pub(super) fn wants_stencil(&mut self, kind: OpKind, format: &Format) -> bool {
        if !ends_with_one_type(format, kind.0) {
            return false;
        }
        let slot = &mut self.stencils.0[kind.index() % SLOTS];
        let is_due = slot.misses_to_ignore == 0;
        slot.misses_to_ignore = match is_due {
            true => MISSES_PER_STENCIL,
            false => slot.misses_to_ignore - 1,
        };
        is_due
    }

    /// Remembers `op`, which has been read from `start` with no custom directive. `names` are its
    /// operands.
    pub(super) fn make_stencil(&mut self, op: &NewOp, start: usize, names: &[ValueUse]) {
        let whole = &self.parser.text[start..self.last_end];
        let is_small = |property: &Attribute| property.parts() <= SMALL_GAIN;
        let is_suitable = names.len() <= MOST_OPERANDS
            && whole.len() <= LONGEST_CACHED
            && is_self_contained(whole)
            && op.regions.is_empty()
            && op.properties.iter().flatten().all(is_small);
        if !is_suitable {
            return;
        }

        let mut in_text: SmallVec<[usize; MOST_OPERANDS]> = (0..names.len()).collect();
        in_text.sort_by_key(|&index| names[index].range().start);
        let mut order = SmallVec::from_elem(0, names.len());
        let mut operands = SmallVec::new();
        let mut taken = start;
        for (position, &index) in (0..).zip(&in_text) {
            let name = names[index].range();
            let before = self.parser.text[taken..name.start].trim_ascii_start();
            operands.push((before, self.body.type_of(op.operands[index])));
            order[index] = position;
            taken = name.end;
        }

        let stencil = Stencil {
            kind: op.kind,
            operands,
            tail: self.parser.text[taken..self.last_end].trim_ascii_start(),
            order,
            result_types: op.result_types.clone(),
            properties: op.properties.clone(),
            needs_inference: op.needs_inference,
        };
        self.stencils.0[op.kind.index() % SLOTS].stencil = Some(Box::new(stencil));
    }
}
