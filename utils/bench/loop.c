// The schoolbook loop that one writes in C, for operands of LIMBS bytes.

#include <stdint.h>

void kernel(uint8_t *r, const uint8_t *a, const uint8_t *b) {
  for (uint8_t i = 0; i < LIMBS; ++i)
    r[i] = 0;
  for (uint8_t i = 0; i < LIMBS; ++i) {
    uint16_t sum = 0;
    for (uint8_t j = 0; j < LIMBS; ++j) {
      sum = (uint16_t)a[i] * b[j] + r[i + j] + (sum >> 8);
      r[i + j] = sum;
    }
    r[i + LIMBS] = sum >> 8;
  }
}
