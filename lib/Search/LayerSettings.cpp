#include "LayerSettings.h"
#include "Layers/Layers.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// The values up to `most`, and `most` itself if it lies among them.
static SmallVector<int> upTo(int most, std::initializer_list<int> values) {
  SmallVector<int> all;
  for (int value : values)
    if (all.empty() || all.back() < most)
      all.push_back(std::min(value, most));
  return all;
}

/// The longest burst that the target makes any faster than single accesses. A
/// pipeline loads limbs in pairs, and may run ahead by another pair.
static int longestBurst(const Target &target) {
  return target.addressing.bursts.loadGain || !target.cores.empty() ? 4 : 1;
}

static void addKaratsuba(Shape callee, const Target &target,
                         std::vector<Layer> &layers) {
  const int half = callee.a, burstLimit = longestBurst(target);
  const SmallVector<int> keptChoices = target.registers.count > 16
                                           ? upTo(half, {0, 8, 16, 20, 22, 24})
                                           : upTo(half, {0, 4, 8});
  for (int slice : upTo(half, {1, 2, 3, 4, 6, 8, 12, 16}))
    for (int unroll : upTo(half, {1, 2, 4, 8, 16}))
      if (slice <= 3 * unroll && unroll <= 2 * slice)
        for (int kept : keptChoices)
          for (int burst : upTo(std::min(slice, burstLimit), {1, 2, 3, 4}))
            layers.push_back(
                {Layer::Karatsuba, callee, slice, unroll, kept, burst});
}

/// A scheme has much code, so its settings rise together.
static void addScheme(Layer::Kind kind, Shape callee, const Target &target,
                      std::vector<Layer> &layers) {
  const int k = callee.a, registers = popcount(target.registers.allocatable);
  for (int slice : upTo(k, {1, 2, 4, 6, 8, 11, 16}))
    for (int kept : upTo(k, {0, registers > 16 ? 22 : 4}))
      for (int burst : upTo(std::min(slice, longestBurst(target)), {1, 2}))
        layers.push_back(
            {kind, callee, slice, int(bit_ceil(unsigned(slice))), kept, burst});
}

static SmallVector<int> slicesToTry(Layer::Kind kind, Shape shape,
                                    Shape callee) {
  auto heights = [](int tallest) {
    return upTo(tallest, {1, 2, 3, 4, 5, 6, 7, 8});
  };
  switch (kind) {
  case Layer::Rows:
    return heights(callee.a ? std::max(shape.a - callee.a,
                                       shape.second() - callee.second())
                            : shape.shorter());
  case Layer::MontgomeryRows:
    return heights(shape.a);
  case Layer::LowRows: {
    // Each strip has its own code.
    constexpr int mostStrips = 16;
    SmallVector<int> slices = heights(shape.a);
    erase_if(slices, [&](int slice) { return shape.a > mostStrips * slice; });
    return slices;
  }
  case Layer::InverseRows:
    return upTo(shape.a, {1, 2, 4, 8});
  default:
    return {1};
  }
}

std::vector<Layer> karat::settingsToTry(Layer::Kind kind, Shape shape,
                                        Shape callee, const Target &target) {
  std::vector<Layer> layers;
  if (kind == Layer::Karatsuba) {
    addKaratsuba(callee, target, layers);
    return layers;
  }
  if (layers::isScheme(kind)) {
    addScheme(kind, callee, target, layers);
    return layers;
  }
  // Counting a turn weighs most against rows of one instruction a product, and
  // against plain sums. A pipeline hides it.
  const bool onlySums = is_contained(
      {Layer::LowHalves, Layer::MontgomeryHalves, Layer::ModularSum}, kind);
  const int longestTurn = target.arithmetic.addsForFree() ? 32
                          : target.cores.empty()          ? (onlySums ? 32 : 8)
                                                          : 4;
  for (int slice : slicesToTry(kind, shape, callee))
    for (int unroll :
         upTo(std::min(shape.longer(), longestTurn), {1, 2, 4, 8, 16, 32}))
      for (int burst : upTo(std::min(unroll, longestBurst(target)), {1, 2, 4}))
        layers.push_back({kind, callee, slice, unroll, 0, burst});
  return layers;
}

int karat::mostParked(Layer::Kind kind, const Target &target) {
  // Where pushes are slow and registers many, it never pays.
  if (target.addressing.pushes)
    return 0;
  if (kind == Layer::Karatsuba)
    return !target.arithmetic.addsForFree();
  if (kind == Layer::LowRows)
    return 1;
  return is_contained({Layer::Rows, Layer::MontgomeryRows, Layer::InverseRows},
                      kind)
             ? 2
             : 0;
}
