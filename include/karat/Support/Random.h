// A generator whose sequence is the same with every standard library.

#ifndef KARAT_SUPPORT_RANDOM_H
#define KARAT_SUPPORT_RANDOM_H

#include <cstdint>

namespace karat {

/// SplitMix64's finaliser.
constexpr uint64_t mixBits(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

class Random {
public:
  explicit Random(uint64_t seed) : state(mixBits(seed + 1)) {}

  uint64_t next() { return mixBits(state += 0x9e3779b97f4a7c15); }
  /// Uniform in [0, bound).
  int below(int bound) { return int((next() >> 32) * uint64_t(bound) >> 32); }
  /// Uniform in [low, high].
  int between(int low, int high) { return low + below(high - low + 1); }
  bool oneIn(int odds) { return below(odds) == 0; }

private:
  uint64_t state;
};

} // namespace karat

#endif
