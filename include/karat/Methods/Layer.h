// The settings of a layer: a method that makes a product in loops, from calls
// of a smaller product. docs/size.md describes the kinds, and
// docs/montgomery.md those for a modulus.

#ifndef KARAT_METHODS_LAYER_H
#define KARAT_METHODS_LAYER_H

#include "karat/Methods/Leaf.h"

namespace karat {

struct Layer {
  enum Kind : uint8_t {
    Karatsuba,
    Rows,
    Blocks,
    Padding,
    LowRows,
    LowHalves,
    MontgomeryRows,
    MontgomeryHalves,
    InverseRows,
    ModularSum,
    /// The schemes, in their order.
    ThreeWay,
    Toom3,
    TwoLevel,
  };

  Kind kind = Karatsuba;
  /// The whole product that it calls first, or for a scheme the shortest. Empty
  /// if there is none.
  Shape callee;
  /// The limbs that it works on in registers at one time.
  int slice = 1;
  /// The limbs that one turn of a plain loop takes.
  int unroll = 1;
  /// The limbs of a difference that wait in registers for its sign.
  int kept = 0;
  /// The neighbouring limbs that it loads or stores in one go.
  int burst = 1;
  /// To free registers, the counters of so many loops wait on the stack while a
  /// turn runs, from the outermost in. So do other values that a turn lacks
  /// any use for.
  int parked = 0;
};

/// What a layer must compute.
struct LayerTask {
  /// A routine calls only those of its own op, or of one that is listed before
  /// it.
  enum Op : uint8_t {
    Product,
    /// Adds the low half of a product to the result, and drops the carry.
    AddLowProduct,
    /// These are the compound ops of `WideKind`.
    LowProduct,
    Montgomery,
    NegatedInverse,
    AddMod,
    SubMod,
  };

  Shape shape;
  /// Of a whole product, only padding can give fewer limbs than the operands
  /// have together, or give them where an operand lies.
  int resultLimbs = shape.result();
  bool overlap = false;
  Op op = Product;

  /// The task of an op whose result is as long as its operands.
  static LayerTask of(Op op, Shape shape, bool overlap = false) {
    return {shape, shape.a, overlap, op};
  }
  auto operator<=>(const LayerTask &) const = default;
  bool needsPadding() const {
    return op == Product && (overlap || resultLimbs < shape.result());
  }
};

} // namespace karat

#endif
