// RUN: karat-opt %s --split-input-file --verify-diagnostics

func.func @narrow(%a: i64) {
  // expected-error @+1 {{needs a result of at least 128 bits}}
  %p = karatsuba.mul %a, %a : (i64, i64) -> i127
  return
}

// -----

func.func @addend_overflows(%a: i64, %c: i72) {
  // expected-error @+1 {{needs a result of at least 129 bits}}
  %p = karatsuba.sqr %a plus %c : (i64, i72) -> i128
  return
}

// -----

func.func @three_addends(%a: i8) {
  // expected-error @+1 {{takes at most two addends}}
  %p = karatsuba.sqr %a plus %a, %a, %a : (i8, i8, i8, i8) -> i32
  return
}

// -----

func.func @wide_addend(%a: i8, %c: i24) {
  // expected-error @+1 {{has an addend that is wider than the product}}
  %p = karatsuba.sqr %a plus %c : (i8, i24) -> i32
  return
}

// -----

func.func @join(%a: i8) {
  // expected-error @+1 {{needs a result of 16 bits}}
  %p = karatsuba.join %a, %a : (i8, i8) -> i24
  return
}

// -----

func.func @extend(%a: i16) {
  // expected-error @+1 {{needs a result at least as wide as its input}}
  %p = karatsuba.extend %a : i16 -> i8
  return
}

// -----

func.func @load(%a: !limb.operand<16>) {
  // expected-error @+1 {{reaches past the buffer's 16 bits}}
  %x = limb.load %a[2] : <16> -> i8
  return
}

// -----

func.func @store(%r: !limb.result<64>, %x: i64) {
  // expected-error @+1 {{reaches past the buffer's 64 bits}}
  limb.store %x, %r[1] : i64 -> <64>
  return
}

// -----

func.func @clobbered_carry(%x: !machine.virtual) {
  %s, %c = avr.add %x, %x : (!machine.virtual, !machine.virtual) -> (!machine.virtual, !machine.carry)
  // expected-error @+1 {{overwrites '!machine.carry' while its value is still needed}}
  %p:3 = avr.mul %x, %x : (!machine.virtual, !machine.virtual) -> (!machine.virtual, !machine.virtual, !machine.carry)
  %m = avr.carry_to_mask %c : (!machine.carry) -> !machine.virtual
  return
}

// -----

func.func @clobbered_register() {
  %x = machine.zero : () -> !machine.reg<2>
  // expected-error @+1 {{overwrites '!machine.reg<2>' while its value is still needed}}
  %y = machine.pop : () -> !machine.reg<2>
  machine.push %x : (!machine.reg<2>) -> ()
  return
}

// -----

func.func @broken_tie(%x: !machine.reg<2>) {
  // expected-error @+1 {{all of {lhs, result} have same type}}
  %y = avr.eor %x, %x : (!machine.reg<2>, !machine.reg<2>) -> !machine.reg<3>
  return
}

// -----

func.func @product_elsewhere(%x: !machine.reg<2>) {
  // expected-error @+1 {{must be r0 or a virtual register}}
  %p:3 = avr.mul %x, %x : (!machine.reg<2>, !machine.reg<2>) -> (!machine.reg<4>, !machine.reg<1>, !machine.carry)
  return
}

// -----

func.func @loop_without_counter(%x: !machine.reg<2>) {
  // expected-error @+1 {{needs its operands and then its counters}}
  %y = machine.loop 2 (%x : !machine.reg<2>) -> !machine.reg<2> {
  ^bb0(%z: !machine.reg<2>):
    machine.yield %z : !machine.reg<2>
  }
  return
}

// -----

func.func @counter_changes_register() {
  machine.loop 2 {
  ^bb0(%counter: !machine.reg<25>):
    %other = machine.zero : () -> !machine.reg<24>
    // expected-error @+1 {{must yield the registers that the loop's body takes}}
    machine.yield %other : !machine.reg<24>
  }
  return
}

// -----

func.func @clobbered_counter() {
  machine.loop 2 {
  ^bb0(%counter: !machine.reg<25>):
    %other = machine.zero : () -> !machine.reg<25>
    // expected-error @+1 {{yields '!machine.reg<25>' after it was overwritten}}
    machine.yield %counter : !machine.reg<25>
  }
  return
}

// -----

func.func private @callee(!machine.reg<24>)

func.func @wrong_argument(%x: !machine.reg<22>) {
  // expected-error @+1 {{does not pass the registers of @callee}}
  machine.call @callee(%x) : (!machine.reg<22>) -> ()
  return
}

// -----

func.func @short_pair(%a: i128) {
  // expected-error @below {{needs factors of 3 to 8 whole limbs}}
  %p, %q = karatsuba.pair %a, %a : (i128, i128) -> (i256, i256)
  return
}

// -----

func.func @folded_pair(%a: i256) {
  // expected-error @below {{needs results of 320 bits}}
  %p, %q = karatsuba.pair %a, %a fold 19 : (i256, i256) -> (i512, i512)
  return
}

// -----

func.func @unknown_lanes(%v: vector<2xi64>) {
  // expected-error @below {{has the unknown kind "divide"}}
  %w = limb.lanes "divide" %v : (vector<2xi64>) -> vector<2xi64>
  return
}

// -----

func.func @lanes_operands(%v: vector<2xi64>) {
  // expected-error @below {{of this kind takes 2 vectors, and gives a vector}}
  %w = limb.lanes "evens" %v : (vector<2xi64>) -> vector<2xi64>
  return
}

// -----

func.func @lanes_amount(%v: vector<2xi64>) {
  // expected-error @below {{needs an amount from 1 to 31}}
  %w = limb.lanes "shift_words" %v by 32 : (vector<2xi64>) -> vector<2xi64>
  return
}
