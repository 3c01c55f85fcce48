// A 128-bit product by rows. With LOSE_CARRY, it is wrong for about one pair of
// operands in 2^64.
  .global f
f:
  ldp x3, x4, [x1]
  ldp x5, x6, [x2]
  mul x7, x3, x5
  umulh x8, x3, x5
  mul x9, x4, x6
  umulh x10, x4, x6
  mul x11, x3, x6
  umulh x12, x3, x6
  adds x8, x8, x11
  adcs x9, x9, x12
  adc x10, x10, xzr
  mul x11, x4, x5
  umulh x12, x4, x5
  adds x8, x8, x11
#ifdef LOSE_CARRY
  adc x9, x9, xzr
  adds x9, x9, x12
#else
  adcs x9, x9, x12
#endif
  adc x10, x10, xzr
  stp x7, x8, [x0]
  stp x9, x10, [x0, #16]
  ret
