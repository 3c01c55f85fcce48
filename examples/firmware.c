// Calls the 256-bit kernel from C. utils/quickstart.sh builds it.

#include "mul256.h"

#include <string.h>

int main(void) {
  uint8_t a[KARAT_MUL_256_A_LIMBS], b[KARAT_MUL_256_B_LIMBS];
  uint8_t product[KARAT_MUL_256_R_LIMBS];
  memset(a, 0xff, sizeof a);
  memset(b, 0xff, sizeof b);

  karat_mul_256(product, a, b);

  // (2^256 - 1)^2 is 2^512 - 2^257 + 1.
  return !(product[0] == 1 && product[31] == 0 && product[32] == 0xfe);
}
