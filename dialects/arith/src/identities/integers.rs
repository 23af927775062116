//! Identities of integer arithmetic.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) SUMS;
    /// Adding zero changes nothing.
    addi_zero: AddI(x, 0) => x;
    /// Adding what was subtracted undoes that.
    add_subtrahend: AddI(SubI(x, y), y) => x;
    /// A number less itself is zero.
    subi_itself: SubI(x, x) => const { 0 };
    /// Subtracting zero changes nothing.
    subi_zero: SubI(x, 0) => x;
    /// Subtracting what was added undoes that.
    sub_addend: SubI(AddI(x, y), y) => x;
    /// The minuend less a difference is the subtrahend.
    minuend_less_difference: SubI(x, SubI(x, y)) => y;
    /// Multiplying by one changes nothing.
    muli_one: MulI(x, 1) => x;
    /// A product with zero is zero.
    muli_zero: MulI(_, zero @ 0) => zero;

    /// Adding zero has no carry.
    extended_sum_zero: AddUIExtended(x, 0) => [x, const { false }];
    /// Both halves of a product with zero are zero.
    wide_product_zero: WideProductOp(_, zero @ 0) => [zero, zero];
    /// An unsigned product with one has no high half.
    wide_product_one: MulUIExtended(x, 1) => [x, const { 0 }];
}

patterns! {
    pub(super) QUOTIENTS;
    /// Dividing by one changes nothing.
    divsi_one: DivSI(x, 1) => x;
    /// Dividing by one changes nothing.
    divui_one: DivUI(x, 1) => x;
    /// Dividing by one changes nothing.
    ceildivsi_one: CeilDivSI(x, 1) => x;
    /// Dividing by one changes nothing.
    ceildivui_one: CeilDivUI(x, 1) => x;
    /// Dividing by one changes nothing.
    floordivsi_one: FloorDivSI(x, 1) => x;
    /// Dividing by a factor undoes a product that does not wrap as a signed number.
    divsi_factor: DivSI(product @ MulI(x, y), y) where has(product.overflow, Overflow::Nsw) => x;
    /// Dividing by a factor undoes a product that does not wrap as an unsigned number.
    divui_factor: DivUI(product @ MulI(x, y), y) where has(product.overflow, Overflow::Nuw) => x;
    /// Dividing by one leaves no remainder.
    remsi_one: RemSI(_, 1) => const { 0 };
    /// Dividing by one leaves no remainder.
    remui_one: RemUI(_, 1) => const { 0 };
}

patterns! {
    pub(super) BITS;
    /// A number and its complement share no bit.
    and_complement: AndI(x, XOrI(x, -1)) => const { 0 };
    /// A mask of all ones keeps every bit.
    and_ones: AndI(x, -1) => x;
    /// A mask of zeros keeps no bit.
    and_zero: AndI(_, zero @ 0) => zero;
    /// A mask that is applied twice does no more than once.
    and_again: AndI(once @ AndI(x, _), x) => once.result;
    /// Each bit is set in a number or in its complement.
    or_complement: OrI(x, XOrI(x, -1)) => const { -1 };
    /// Zero sets no bit.
    or_zero: OrI(x, 0) => x;
    /// All ones set every bit.
    or_ones: OrI(_, ones @ -1) => ones;
    /// Bits that are set twice are set as they were.
    or_again: OrI(once @ OrI(x, _), x) => once.result;
    /// A number differs from itself in no bit.
    xor_itself: XOrI(x, x) => const { 0 };
    /// Zero flips no bit.
    xor_zero: XOrI(x, 0) => x;
    /// Bits that are flipped twice are as they were.
    xor_again: XOrI(XOrI(x, y), y) => x;

    /// A shift by zero changes nothing.
    shli_zero: ShLI(x, 0) => x;
    /// A shift by zero changes nothing.
    shrsi_zero: ShRSI(x, 0) => x;
    /// A shift by zero changes nothing.
    shrui_zero: ShRUI(x, 0) => x;

    /// No number is below the least.
    maxsi_least: MaxSI(x, least) where is_signed_min(least) => x;
    /// No number is above the greatest.
    maxsi_greatest: MaxSI(_, greatest) where is_signed_max(greatest) => greatest;
    /// No number is above the greatest.
    minsi_greatest: MinSI(x, greatest) where is_signed_max(greatest) => x;
    /// No number is below the least.
    minsi_least: MinSI(_, least) where is_signed_min(least) => least;
    /// No unsigned number is below zero.
    maxui_least: MaxUI(x, 0) => x;
    /// No unsigned number is above all ones.
    maxui_greatest: MaxUI(_, greatest @ -1) => greatest;
    /// No unsigned number is above all ones.
    minui_greatest: MinUI(x, -1) => x;
    /// No unsigned number is below zero.
    minui_least: MinUI(_, least @ 0) => least;
}
