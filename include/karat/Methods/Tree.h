// How one product is made: a tree whose inner nodes split it, mostly by
// Karatsuba, and whose leaves multiply limb by limb. The search chooses the
// tree, a plan stores it, and `expandProducts` writes it out as wide ops.

#ifndef KARAT_METHODS_TREE_H
#define KARAT_METHODS_TREE_H

#include "karat/Methods/Leaf.h"

#include "llvm/ADT/SmallString.h"

#include <optional>

namespace karat {

enum class Variant : uint8_t {
  Absolute,
  Signed,
  Mixed,
  Additive,
  /// Absolute, with the middle product added or subtracted in two arms.
  Branched,
};

constexpr llvm::StringLiteral variantNames[] = {"absolute", "signed", "mixed",
                                                "additive", "branched"};

/// A method that cuts both operands into more than two parts.
enum class Scheme : uint8_t { ThreeWay, Toom3, TwoLevel };

constexpr llvm::StringLiteral schemeNames[] = {"three-way", "toom-3",
                                               "two-level"};

/// A node's steps have fixed numbers, so that an order still means something
/// after the sums have changed.
namespace step {
enum : uint8_t { Low, High, Middle, DifferenceA, DifferenceB, FirstSum };
constexpr int blocks = 4, sumsPerBlock = 16;
constexpr int count = FirstSum + blocks * sumsPerBlock;
constexpr uint8_t sum(int block, int index) {
  return FirstSum + block * sumsPerBlock + index;
}
} // namespace step

using StepOrder = llvm::SmallVector<uint8_t, 24>;

/// The choices within one Karatsuba node. Any values give a correct product.
struct NodeChoices {
  Variant variant = Variant::Absolute;
  /// The difference is high - low rather than low - high.
  bool reverseA = false, reverseB = false;
  /// a and b change places.
  bool swapOperands = false;
  /// How many of the second block's terms enter the middle product as addends.
  int absorbed = 0;
  /// The two corrections are added to each other first.
  bool pairCorrections = false;
  /// For the three low blocks, the order of their terms, by letter.
  std::array<llvm::SmallString<12>, 3> terms;
  /// Which sum takes which carry from the block below; 0 is in order.
  std::array<int, 3> carries = {0, 0, 0};
  /// Sums of one block that follow each other are cut into slices this long.
  int slice = 0;
  /// Steps that are missing or out of place go where their dependences allow.
  StepOrder order;
  /// The node is summed in whole carry chains, as Chained.h describes.
  bool chained = false;
  /// Chained: a square is two squares and twice a product.
  bool crossed = false;
  /// Chained: two carries cross the top block together.
  bool joinsCarries = false;
  /// Chained: the vector unit makes the low and the high product together.
  bool inLanes = false;
  /// The operand's halves are subtracted piece by piece within an earlier
  /// child, each piece just before that child loads it.
  bool residentA = false, residentB = false;
  /// If set, the node is no Karatsuba node, and only `slice` applies to it.
  std::optional<Scheme> scheme = std::nullopt;
};

struct MethodTree {
  Shape shape;
  /// Set in leaves.
  const Leaf *leaf = nullptr;
  NodeChoices choices;
  /// Low, high and middle for Karatsuba, or the middle alone if the others are
  /// in lanes. Low and high alone where the shorter operand is too short to be
  /// split. For a scheme, its products in order.
  std::vector<MethodTree> children;

  bool isKaratsuba() const { return children.size() == 3; }
  /// Such a node counts as a level of the tree.
  bool splitsBoth() const { return !leaf && children.size() != 2; }
};

/// The shapes of a node's children.
llvm::SmallVector<Shape, 3> childShapes(Shape shape,
                                        const NodeChoices &choices);

inline bool canSplit(Shape shape) { return shape.longer() > 1; }

/// The shape of a product op.
Shape shapeOf(const WideProgram &program, const WideOp &op, int limbBits);

/// Replaces each product without a leaf by its tree, in order. The trees'
/// shapes must match.
void expandProducts(const WideProgram &source, llvm::ArrayRef<MethodTree> trees,
                    int limbBits, WideProgram &expanded);

struct OpOrigin {
  /// Null for an op of the source.
  const MethodTree *node = nullptr;
  /// The node's step, if it has steps; or the place of the source's op.
  int step = none;
};

/// `expandProducts`, with the origin of each op that it writes.
std::vector<OpOrigin> expandWithOrigins(const WideProgram &source,
                                        llvm::ArrayRef<MethodTree> trees,
                                        int limbBits, WideProgram &expanded);

} // namespace karat

#endif
