// RUN: karat-opt %s | karat-opt | FileCheck %s

// CHECK-LABEL: @every_op
func.func @every_op(%a: i256, %b: i256, %c: i256) -> (i512, i512, i512, i256, i128) {
  // CHECK: karatsuba.mul %arg0, %arg1 : (i256, i256) -> i512
  %p = karatsuba.mul %a, %b : (i256, i256) -> i512
  // CHECK: karatsuba.mul %arg0, %arg1 plus %arg2, %arg2 {leaf = "product-scanning"}
  %q = karatsuba.mul %a, %b plus %c, %c {leaf = "product-scanning"} : (i256, i256, i256, i256) -> i512
  // CHECK: karatsuba.sqr %arg0 : (i256) -> i512
  %s = karatsuba.sqr %a : (i256) -> i512
  // CHECK: karatsuba.split %arg0 from 0 : i256 -> i128
  %low = karatsuba.split %a from 0 : i256 -> i128
  // CHECK: karatsuba.split %arg0 from 128 exact : i256 -> i128
  %high = karatsuba.split %a from 128 exact : i256 -> i128
  // CHECK: karatsuba.difference %{{.*}}, %{{.*}} : i128
  %d, %negative = karatsuba.difference %low, %high : i128
  // CHECK: karatsuba.accumulate minus %{{.*}}, %{{.*}} carry %{{.*}} flip %{{.*}} : i128
  %t, %borrow = karatsuba.accumulate minus %d, %low carry %negative flip %negative : i128
  // CHECK: karatsuba.keep %{{.*}} if %{{.*}} : i128
  %kept = karatsuba.keep %t if %borrow : i128
  // CHECK: karatsuba.invert %{{.*}} if %{{.*}} : i128
  %inverted = karatsuba.invert %kept if %borrow : i128
  // CHECK: karatsuba.zero : i128
  %zero = karatsuba.zero : i128
  // CHECK: karatsuba.join %{{.*}}, %{{.*}} : (i128, i128) -> i256
  %whole = karatsuba.join %inverted, %zero : (i128, i128) -> i256
  // CHECK: karatsuba.spread %{{.*}} : i8
  %mask = karatsuba.spread %borrow : i8
  // CHECK: karatsuba.extend small %{{.*}} : i8 -> i128
  %wide = karatsuba.extend small %mask : i8 -> i128
  return %p, %q, %s, %whole, %wide : i512, i512, i512, i256, i128
}
