//! Identities of comparisons and selects.

use laminir::prelude::*;

use crate::FloatPredicate as F;
use crate::IntPredicate::*;
use crate::*;

patterns! {
    pub(super) COMPARISONS;
    /// An integer equals itself.
    equal_to_itself: CmpI(Eq | Sle | Sge | Ule | Uge, x, x) => const { true };
    /// An integer does not differ from itself.
    unequal_to_itself: CmpI(Ne | Slt | Sgt | Ult | Ugt, x, x) => const { false };
    /// A truth value that is not false is itself.
    is_not_false: CmpI(Ne, x, 0) where element(x) == Type::I1 => x;
    /// A widened truth value is not zero where it is true.
    widened_is_not_false: CmpI(Ne, ExtendOp(x), 0) where element(x) == Type::I1 => x;
    /// A truth value that is true is itself.
    is_true: CmpI(Eq, x, 1) where element(x) == Type::I1 => x;

    /// An ordered test fails on a NaN.
    ordered_nan: CmpF(F::False | F::Oeq | F::Ogt | F::Oge | F::Olt | F::Ole | F::One | F::Ord, x, y)
        where is_nan(x) || is_nan(y) => const { false };
    /// An unordered test holds of a NaN.
    unordered_nan: CmpF(F::True | F::Ueq | F::Ugt | F::Uge | F::Ult | F::Ule | F::Une | F::Uno, x, y)
        where is_nan(x) || is_nan(y) => const { true };
}

patterns! {
    pub(super) SELECTS;
    /// With one value on both sides, there is no choice.
    select_same: Select(_, x, x) => x;
    /// A true condition chooses the first.
    select_true: Select(1, x, _) => x;
    /// A false condition chooses the second.
    select_false: Select(0, _, y) => y;
    /// The first is chosen only where it equals the second.
    select_equal: Select(CmpI(Eq, x, y), x, y) => y;
    /// The first is chosen only where it equals the second.
    select_equal_swapped: Select(CmpI(Eq, y, x), x, y) => y;
    /// The second is chosen only where it equals the first.
    select_unequal: Select(CmpI(Ne, x, y), x, y) => x;
    /// The second is chosen only where it equals the first.
    select_unequal_swapped: Select(CmpI(Ne, y, x), x, y) => x;
    /// The condition is chosen only where it is false.
    select_true_or_condition: Select(condition, 1, condition) => condition;
    /// The condition is chosen only where it is false.
    select_false_or_condition: Select(condition, no @ 0, condition) => no;
    /// A choice of true or false is the condition.
    select_true_false: op @ Select(condition, 1, 0) where type_of(op) == type_of(condition) => condition;
}
