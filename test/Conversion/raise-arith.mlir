// RUN: karat-opt %s --karat-raise-arith --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @product
// CHECK-NEXT: %[[P:.*]] = karatsuba.mul %arg0, %arg1 : (i256, i64) -> i320
// CHECK-NEXT: return %[[P]]
func.func @product(%a: i256, %b: i64) -> i320 {
  %x = arith.extui %a : i256 to i320
  %y = arith.extui %b : i64 to i320
  %p = arith.muli %x, %y : i320
  return %p : i320
}

// CHECK-LABEL: @square
// CHECK-NEXT: %[[P:.*]] = karatsuba.sqr %arg0 : (i64) -> i128
// CHECK-NEXT: karatsuba.split %[[P]] from 0 : i128 -> i64
// CHECK-NEXT: karatsuba.split %[[P]] from 64 exact : i128 -> i64
func.func @square(%a: i64) -> (i64, i64) {
  %low, %high = arith.mului_extended %a, %a : i64
  return %low, %high : i64, i64
}

// -----

func.func @wraps(%a: i64) -> i64 {
  // expected-error @+1 {{may overflow, and Karat takes only full products}}
  %p = arith.muli %a, %a : i64
  return %p : i64
}
