// RUN: karat-opt %s --karat-select | karat-opt --karat-allocate | karat-opt | FileCheck %s
// RUN: not karat-opt %s --karat-allocate 2>&1 | FileCheck %s --check-prefix=EARLY

// CHECK: karat.frame = array<i32: 0, 0, 0>, karat.reloads = 0 : i32, karat.spills = 0 : i32
// CHECK: machine.argument %arg0 : (!limb.result<16>) -> (!machine.reg<24>, !machine.reg<25>)
// CHECK: %[[ZL:.*]], %[[ZH:.*]] = machine.copy_pair {{.*}} -> (!machine.reg<30>, !machine.reg<31>)
// CHECK: %[[X:.*]] = machine.load
// CHECK-NEXT: %[[LOW:.*]], %[[HIGH:.*]], %{{.*}} = avr.mul %[[X]], %[[X]] {{.*}} -> (!machine.reg<0>, !machine.reg<1>, !machine.carry)
// CHECK-NEXT: machine.store %[[LOW]], %[[ZL]], %[[ZH]] {imm = 0 : i32}
// CHECK-NEXT: machine.store %[[HIGH]], %[[ZL]], %[[ZH]] {imm = 1 : i32}
// EARLY: 'limb.load' op is not an instruction of avr
func.func @f(%r: !limb.result<16>, %a: !limb.operand<8>) {
  %x = limb.load %a[0] : <8> -> i8
  %low, %high = limb.mul %x, %x : i8
  limb.store %low, %r[0] : i8 -> <16>
  limb.store %high, %r[1] : i8 -> <16>
  return
}
