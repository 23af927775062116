// RUN: laminir opt %s --canonicalize --cse --pattern-statistics -o %t 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: laminir opt %s --canonicalize --cse --stop-after=2 2>&1 | FileCheck %s --check-prefix=TWO
// RUN: laminir opt %s --canonicalize --cse --stop-after=4 -o %t 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: laminir opt %s --canonicalize --cse --stop-after=9 -o %t 2>&1 | FileCheck %s --check-prefix=FEWER
// RUN: laminir opt %s --canonicalize --disable-patterns=arith.addi:fold | FileCheck %s --check-prefix=OFF
// RUN: laminir opt %s --canonicalize --disable-patterns=addi_zero | FileCheck %s --check-prefix=OFF
// RUN: laminir opt %s --canonicalize --disable-patterns=folt -o %t 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: laminir opt %s --view-op-graph -o %t 2>&1 | FileCheck %s --check-prefix=GRAPH

// COUNT:      applied tried pattern
// COUNT-NEXT: 2 2 arith.addi:addi_zero
// COUNT-NEXT: 1 1 arith.constant:erase-dead

// TWO-DAG:    note: rewrite 2 is by the
// TWO-DAG:    %1 = arith.muli

// PASS:       note: rewrite 4 is by the pass 'cse'
// FEWER:      note: there are only 4 rewrites
// OFF:        arith.addi
// TYPO:       warning: no pattern 'folt' came up; did you mean 'fold'?

// GRAPH:      digraph G {
// GRAPH:      [[X:v[0-9]+]] [label="argument 0: i32", shape=ellipse];
// GRAPH:      [[ZERO:v[0-9]+]] [label="arith.constant\nvalue = 0 : i32\n-> i32"];
// GRAPH:      [[SUM:v[0-9]+]] [label="arith.addi\n
// GRAPH-SAME: note = \"a\\22b\"
// GRAPH:      [[X]] -> [[SUM]] [label=0];
// GRAPH-NEXT: [[ZERO]] -> [[SUM]] [label=1];
func.func @f(%x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %a = arith.addi %x, %zero {note = "a\"b"} : i32
  %b = arith.addi %a, %zero : i32
  %c = arith.muli %b, %b : i32
  %d = arith.muli %b, %b : i32
  return %c, %d : i32, i32
}
