// The schoolbook loop that one writes in C, for operands of LIMBS bytes.

#include <stdint.h>

void kernel(uint8_t *r, const uint8_t *a, const uint8_t *b) {
  for (uint8_t i = 0; i < LIMBS; ++i)
    r[i] = 0;
  for (uint8_t rows = LIMBS; rows; --rows) {
    uint8_t factor = *a++, carry = 0, *sum = r++, left = LIMBS;
    const uint8_t *limb = b;
    do {
      uint16_t product = (uint16_t)factor * *limb++ + *sum + carry;
      *sum++ = product;
      carry = product >> 8;
    } while (--left);
    *sum = carry;
  }
}
