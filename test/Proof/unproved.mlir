// A kernel that is not proved is not written, unless the user asks for that.
// The prover has no claim for a function of two products.

// RUN: echo before > %t.S
// RUN: %refused 3 "is not proved" karat compile %s --target avr -O0 -o %t.S
// RUN: FileCheck %s --check-prefix=KEPT --match-full-lines < %t.S
// KEPT: before

// RUN: karat compile %s --target avr -O0 --no-proof -o %t.S --report %t.json
// RUN: cat %t.S %t.json | FileCheck %s
// CHECK: NOT PROVED
// CHECK: "proof": "skipped"

func.func @squares(%a: i16, %b: i16) -> (i32, i32) {
  %x = arith.extui %a : i16 to i32
  %y = arith.extui %b : i16 to i32
  %xx = arith.muli %x, %x : i32
  %yy = arith.muli %y, %y : i32
  return %xx, %yy : i32, i32
}
