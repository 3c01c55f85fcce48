; The parts of a product of two bytes, for tests that change one thing.
.macro enter
  .global f
f:
  movw r30, r24
  movw r26, r22
  ld r18, X
  movw r26, r20
  ld r19, X
.endm

.macro product
  mul r18, r19
  st Z, r0
  std Z+1, r1
.endm

.macro leave
  clr r1
  ret
.endm
