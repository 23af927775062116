// RUN: poly doc poly lower-poly canonicalize | FileCheck %s
// RUN: not poly doc poly.mull 2>&1 | FileCheck %s --check-prefix=TYPO

// CHECK:      # The `poly` dialect
// CHECK:      ### `!poly.poly`
// CHECK:      | `terms` | `u8` |
// CHECK:      ### `#poly.span`
// CHECK:      ### `poly.add`
// CHECK:      poly.add $lhs `,` $rhs attr-dict `:` type($result)
// CHECK:      | `result` | result | a !poly.poly; is the type of `lhs` |
// CHECK:      Traits and interfaces: `Pure`, `Commutative`, `SameType`.
// CHECK:      | `factor` | `Add(Mul(a, b), Mul(a, c)) => Mul(a, Add(b, c))` |
// CHECK:      Replaces some coefficients
// CHECK:      | `span` | property | a #poly.span | The powers whose coefficients change. |
// CHECK:      Its regions end in: `poly.yield`.
// CHECK:      ### `--lower-poly`
// CHECK:      | `top-down` | `true` |
// TYPO:       did you mean 'poly.mul'?
