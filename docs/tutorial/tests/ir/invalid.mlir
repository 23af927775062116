// RUN: poly opt %s --split-input-file --verify-diagnostics

// expected-error @below {{has more than 2 terms}}
%0 = poly.constant [1, 2, 3] : !poly.poly<2>

// -----

// expected-error @below {{a span cannot end before it starts}}
module attributes {poly.span = #poly.span<2, 1>} {}

// -----

%0 = poly.constant [] : !poly.poly<2>
// expected-error @below {{reaches beyond its polynomial}}
%1 = poly.map %0 over <0, 3> : !poly.poly<2> {
^bb0(%term: i32):
  poly.yield %term
}
