// RUN: karat-opt %s --karat-select --karat-schedule | FileCheck %s
// RUN: sed 's/\\"1 0\\"/\\"0 0\\"/' %s | not karat-opt --karat-select --karat-schedule 2>&1 | FileCheck %s --check-prefix=STALE

// CHECK: avr.eor
// CHECK-NEXT: machine.output {{.*}} {imm = 1 : i32}
// CHECK-NEXT: avr.and {{.*}} {advice = 1 : i32}
// CHECK-NEXT: machine.output {{.*}} {imm = 0 : i32}
// STALE: error: the plan is stale or damaged: its order does not fit
func.func @f(%r: !limb.result<16>, %a: !limb.operand<16>) attributes {
  karat.plan = "{\"format\": \"karat-plan\", \"version\": 1, \"timing\": \"avre\", \"buffers\": [2, 2], \"products\": [], \"instructions\": {\"order\": \"1 0\", \"advice\": \"0:1\"}}"
} {
  %x = limb.load %a[0] : <16> -> i8
  %y = limb.load %a[1] : <16> -> i8
  %and = limb.and %x, %y : i8
  %xor = limb.xor %x, %y : i8
  limb.store %and, %r[0] : i8 -> <16>
  limb.store %xor, %r[1] : i8 -> <16>
  return
}
