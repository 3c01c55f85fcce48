#include "Dyadic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat::proof;
using namespace llvm;

static constexpr auto byExponent = [](auto x, auto y) {
  return x.exponent < y.exponent;
};

Dyadic Dyadic::sumOf(const SmallVectorImpl<Digit> &ascending) {
  Dyadic sum;
  size_t next = 0, end = ascending.size();
  int64_t pending = 0;
  for (int exponent = 0; pending || next < end; ++exponent, pending /= 2) {
    if (!pending)
      exponent = ascending[next].exponent;
    for (; next < end && ascending[next].exponent == exponent; ++next)
      pending += ascending[next].sign;
    if (pending % 2 == 0)
      continue;
    // Choose the sign that leaves the next digit zero.
    int64_t ahead = pending;
    for (size_t i = next; i < end && ascending[i].exponent == exponent + 1; ++i)
      ahead += 2 * ascending[i].sign;
    int sign = (ahead & 3) == 1 ? 1 : -1;
    sum.digits.push_back({exponent, sign});
    pending -= sign;
  }
  return sum;
}

Dyadic Dyadic::of(uint64_t value) {
  Dyadic result;
  for (unsigned __int128 rest = value; rest;) {
    int exponent = uint64_t(rest) ? countr_zero(uint64_t(rest)) : 64;
    int sign = (rest >> exponent & 3) == 1 ? 1 : -1;
    result.digits.push_back({exponent, sign});
    rest -= sign * (__int128(1) << exponent);
  }
  return result;
}

Dyadic Dyadic::power(int exponent, bool negative) {
  Dyadic result;
  result.digits.push_back({exponent, negative ? -1 : 1});
  return result;
}

Dyadic Dyadic::below(int exponent) const {
  Dyadic result = *this;
  while (!result.isZero() && result.highestExponent() >= exponent)
    result.digits.pop_back();
  return result;
}

Dyadic Dyadic::floor(int exponent) const {
  Dyadic rest = below(exponent);
  return *this - (rest.isNegative() ? rest + power(exponent) : rest);
}

Dyadic Dyadic::shifted(int exponent) const {
  Dyadic result = *this;
  for (Digit &digit : result.digits)
    digit.exponent += exponent;
  return result;
}

uint64_t Dyadic::toWord() const {
  uint64_t word = 0;
  for (Digit digit : digits)
    if (digit.exponent < 64)
      word += uint64_t(digit.sign) << digit.exponent;
  return word;
}

Dyadic Dyadic::operator-() const {
  Dyadic result = *this;
  for (Digit &digit : result.digits)
    digit.sign = -digit.sign;
  return result;
}

Dyadic Dyadic::operator+(const Dyadic &other) const {
  if (isZero() || other.isZero())
    return isZero() ? other : *this;
  SmallVector<Digit, 32> all;
  std::ranges::merge(digits, other.digits, std::back_inserter(all), byExponent);
  return sumOf(all);
}

Dyadic Dyadic::operator*(const Dyadic &other) const {
  SmallVector<Digit, 32> all;
  for (Digit x : digits)
    for (Digit y : other.digits)
      all.push_back({x.exponent + y.exponent, x.sign * y.sign});
  if (digits.size() > 1 && other.digits.size() > 1) {
    sort(all, byExponent);
    return sumOf(all);
  }
  Dyadic result;
  result.digits.assign(all.begin(), all.end());
  return result;
}

std::strong_ordering Dyadic::operator<=>(const Dyadic &other) const {
  if (*this == other)
    return std::strong_ordering::equal;
  return (*this - other).isNegative() ? std::strong_ordering::less
                                      : std::strong_ordering::greater;
}
