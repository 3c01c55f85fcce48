// A product is made by a tree of methods. Its leaves are the small products
// that are multiplied out limb by limb. Each is built once for its shape, as
// limb ops, and then copied wherever it is needed.

#ifndef KARAT_METHODS_LEAF_H
#define KARAT_METHODS_LEAF_H

#include "karat/Program/Limb.h"
#include "karat/Support/Error.h"

#include <algorithm>

namespace karat {

/// The lengths in limbs of a * b + c + d. A square has no b.
struct Shape {
  int a = 0, b = 0;
  std::array<int, 2> addends = {0, 0};

  auto operator<=>(const Shape &) const = default;
  bool isSquare() const { return b == 0; }
  int second() const { return isSquare() ? a : b; }
  int shorter() const { return std::min(a, second()); }
  int longer() const { return std::max(a, second()); }
  /// One more than the operands', unless the addends are sure to fit.
  int result() const {
    auto [small, large] = std::minmax(addends[0], addends[1]);
    return a + second() + (large > longer() || small > shorter());
  }
};

/// What the methods need to know of a target's arithmetic.
struct Arithmetic {
  int limbBits = 0;
  bool productClobbersCarry = false;
  /// How many limbs a product adds without a carry chain. With any, `MulAdd`
  /// can be selected.
  int productAddends = 0;
  /// Without one, a carry is a limb that is 0 or 1, found by a comparison.
  bool hasCarryFlag = true;
  /// Constants can be loaded from read-only data.
  bool hasTables = false;
  /// The multiplier gives only a product's low limb, so a whole product is four
  /// of half limbs.
  bool multipliesHalves = false;
  /// A vector unit is worth using as a second multiplier.
  bool hasLanes = false;

  auto operator<=>(const Arithmetic &) const = default;
  /// A product with two addends is one instruction.
  bool addsForFree() const { return productAddends == 2 && hasCarryFlag; }
};

/// A leaf's code, ready to be copied. After the zero, its first values are the
/// limbs of a, b and the addends.
struct Leaf {
  Shape shape;
  std::string recipe;
  LimbProgram code;
  std::vector<int> result;
};

constexpr llvm::StringLiteral operandScanning = "operand-scanning";
constexpr llvm::StringLiteral productScanning = "product-scanning";

/// The names of the quadratic methods.
std::vector<llvm::StringRef> leafMethods();

/// `recipe` is a method's name, or a summation network as docs/plans.md writes
/// it. Leaves live as long as the process.
llvm::Expected<const Leaf *> getLeaf(Arithmetic arithmetic, Shape shape,
                                     llvm::StringRef recipe);

} // namespace karat

#endif
