// The leaves for pipelined cores, and the choices within them. A recipe names
// both, as in "split-chains:raj0".

#ifndef KARAT_METHODS_LEAFSTYLE_H
#define KARAT_METHODS_LEAFSTYLE_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace karat {

constexpr llvm::StringLiteral splitChains = "split-chains";
constexpr llvm::StringLiteral arbitraryDegree = "arbitrary-degree";

struct LeafStyle {
  static constexpr llvm::StringLiteral orderLetters = "rceh";
  static constexpr llvm::StringLiteral chainLetters = "ajAJ";

  /// Products enter by rows, by columns, by rows with the even ones first, or
  /// by hooks.
  char order = 'r';
  /// In turn, a chain adds to the sum so far or joins two products' limbs. A
  /// capital runs as far as it can, and the others end as soon as they can.
  std::string chains = "a";
  /// How many products are made from half limbs.
  int byHalves = 0;

  std::string recipe(llvm::StringRef method) const;
  static std::optional<LeafStyle> parse(llvm::StringRef recipe);
};

} // namespace karat

#endif
