// A *scheme* cuts both operands into three or four parts, and makes their
// product from products of the parts. It is described once, as steps on limbs
// in memory, and Writer.h writes those out unrolled or in loops.
// docs/methods.md has the identities.

#ifndef KARAT_LIB_METHODS_SCHEMES_SCHEMES_H
#define KARAT_LIB_METHODS_SCHEMES_SCHEMES_H

#include "karat/Methods/Chained.h"

#include <variant>

namespace karat::schemes {

/// The result is also room to work in, until its limbs are final.
enum Buffer : uint8_t { Result, First, Second, Frame, BufferCount };

struct Span {
  Buffer buffer = Frame;
  int first = 0, limbs = 0;

  Span part(int offset, int count) const {
    return {buffer, first + offset, count};
  }
};

/// For each operand, `to` gets |x - y|, where y lies `distance` limbs after x.
/// `sign` gets a mask that is set if the two signs differ. A square has one
/// difference, and no sign.
struct Differences {
  std::array<Span, 2> to, x;
  int distance = 0;
  Span sign;
};

/// A square ignores `y`.
struct Product {
  Span to, x, y;
};

/// One thing that a pass does to its number.
struct Action {
  enum Kind : uint8_t {
    Add,      ///< `span`, from the limb `at`; negated if `sign` is set
    Subtract, ///< likewise
    Put,      ///< Copies its limbs from `at` on to `span`.
    Fits,     ///< It is known to be below W^`at`, so no carry goes further.
    Double,
    Scale, ///< Multiplies by `factor`.
    /// Adds each limb to the next, and so divides by 1 - W.
    RunningSum,
  };

  Kind kind;
  Span span = {};
  int at = 0;
  /// Empty if there is none.
  Span sign = {};
  uint64_t factor = 0;

  bool isTerm() const { return kind == Add || kind == Subtract; }
};

/// Computes the limbs of one number from `first` to `end`, modulo W^`end`,
/// where W is the size of a limb. The number starts as zero. A few limbs at a
/// time go through all the actions, so a `Put` may overwrite what those limbs
/// and lower ones have read.
struct Pass {
  int first = 0, end = 0;
  std::vector<Action> actions;
};

using Step = std::variant<Differences, Product, Pass>;

struct Description {
  std::vector<Step> steps;
  int frameLimbs = 0;
};

/// How many parts an operand has.
constexpr int partsOf(Scheme scheme) {
  return scheme == Scheme::TwoLevel ? 4 : 3;
}
inline int partLimbs(Scheme scheme, Shape shape) {
  return limbsFor(shape.longer(), partsOf(scheme));
}

/// Whether both operands reach into their last part.
bool suits(Scheme scheme, Shape shape);
/// The prover follows Toom's division only through a carry flag.
inline bool suits(Scheme scheme, Arithmetic arithmetic) {
  return scheme != Scheme::Toom3 || arithmetic.hasCarryFlag;
}

/// For parts of `k` limbs.
Description describe(Scheme scheme, int k, bool isSquare, int limbBits);

// Unrolled.cpp: a scheme as a node of a tree. The last parts may be short.

/// In order.
llvm::SmallVector<Shape, 3> productsOf(Scheme scheme, Shape shape);
/// The products; and if a pass scales, one more that does so for each limb.
llvm::SmallVector<Shape, 3> childShapes(Scheme scheme, Shape shape);
int expand(const MethodTree &tree, std::array<int, 4> operands, int limbBits,
           WideProgram &out, ChildExpander expandChild);

} // namespace karat::schemes

#endif
