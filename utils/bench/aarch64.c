// Checks `kernel` against a C loop, and prints the cycles of a call that waits
// for the last one, of a call that does not, and of the loop. A cycle is the
// time of one addition in a chain, so no counter and no privilege is needed.

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#if SQUARE
void kernel(uint64_t *r, const uint64_t *a);
#define KERNEL(r, a, b) kernel(r, a)
#else
void kernel(uint64_t *r, const uint64_t *a, const uint64_t *b);
#define KERNEL(r, a, b) kernel(r, a, b)
#endif

enum { CALLS = 1 + 100000 / (LIMBS * LIMBS), TRIALS = 25, CHAIN = 256 };

static uint64_t a[LIMBS], b[LIMBS], r[2 * LIMBS], s[2 * LIMBS];

__attribute__((noinline)) static void loop(uint64_t *out, const uint64_t *x,
                                           const uint64_t *y) {
  memset(out, 0, LIMBS * sizeof *out);
  for (int i = 0; i < LIMBS; ++i) {
    uint64_t carry = 0;
    for (int j = 0; j < LIMBS; ++j) {
      unsigned __int128 sum =
          (unsigned __int128)x[i] * y[j] + out[i + j] + carry;
      out[i + j] = (uint64_t)sum;
      carry = (uint64_t)(sum >> 64);
    }
    out[i + LIMBS] = carry;
  }
  __asm__ volatile("" ::: "memory");
}

static void additions(void) {
  uint64_t x = 1;
  for (int i = 0; i < CALLS; ++i)
    __asm__ volatile(".rept %c1\nadd %0, %0, %0\n.endr" : "+r"(x) : "i"(CHAIN));
}

// Each call multiplies the high half of the last one's product.
static void chained(void) {
  for (int i = 0; i < CALLS; ++i)
    KERNEL(i % 2 ? r : s, (i % 2 ? s : r) + LIMBS, b);
}

static void repeated(void) {
  for (int i = 0; i < CALLS; ++i)
    KERNEL(r, a, b);
}

static void looped(void) {
  for (int i = 0; i < CALLS; ++i)
    loop(r, a, SQUARE ? a : b);
}

// The shortest of the trials, which other processes have disturbed least.
static double seconds(void (*work)(void)) {
  double best = 0;
  for (int trial = 0; trial < TRIALS; ++trial) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    work();
    clock_gettime(CLOCK_MONOTONIC, &end);
    double took = (double)(end.tv_sec - start.tv_sec) +
                  1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    best = trial == 0 || took < best ? took : best;
  }
  return best;
}

int main(void) {
  for (int i = 0; i < LIMBS; ++i) {
    a[i] = 0x9e3779b97f4a7c15 * (uint64_t)(2 * i + 1);
    b[i] = ~a[i] * 0xbf58476d1ce4e5b9;
  }
  KERNEL(r, a, b);
  loop(s, a, SQUARE ? a : b);
  if (memcmp(r, s, sizeof r) != 0) {
    fputs("bench-aarch64: the kernel and the C loop disagree\n", stderr);
    return 1;
  }
  double cycle = seconds(additions) / CHAIN;
  printf("%.1f %.1f %.1f\n", seconds(chained) / cycle,
         seconds(repeated) / cycle, seconds(looped) / cycle);
  return 0;
}
