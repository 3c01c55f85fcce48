// The choices in how a function's reductions are written out. Any values give
// right code for any modulus, so the search may try them all. None of them
// names a shape of prime: what a shape is good for shows in the signed digits
// of the constants that the methods derive from it. docs/reductions.md explains
// each.

#ifndef KARAT_LIB_REDUCTIONS_RECIPE_H
#define KARAT_LIB_REDUCTIONS_RECIPE_H

#include "karat/Methods/Leaf.h"

#include "llvm/ADT/SmallVector.h"

namespace karat::reductions {

enum Folding { NoFold, FoldThenEstimate, EstimateThenFold };
enum Selecting { NoSelect, SelectLast, SelectAhead };

/// All are numbers, so that one table serves to read, print and vary them.
struct Recipe {
  /// A `Folding`: whether the limbs above an element's are first multiplied by
  /// their weight modulo p, and whether the quotient waits for that sum.
  int fold = NoFold;
  /// Constants may have negative digits.
  int signedDigits = 0;
  /// The most shifted copies that take the place of one limb product.
  int shifts = 0;
  /// The columns that are summed at a time; 0 for all.
  int slice = 0;
  /// The rows of limb products in one pass over the sum; 0 for all.
  int rows = 0;
  /// A round of Montgomery's subtracts q (R - p), and doesn't add q p.
  int complement = 0;
  /// A multiplier that takes addends also adds, by multiplying by 1.
  int addsByProducts = 0;
  /// A `Selecting`: the last step selects between x and x - p, and doesn't add
  /// p under a mask. Ahead, p is subtracted from the upper half of a product
  /// while Montgomery's rounds work on the lower.
  int selects = NoSelect;
  /// A `ConstantHome`.
  int constants = 0;
  /// One limb product in so many is made from half limbs; 0 for none. That
  /// moves work from a slow multiplier to the adders.
  int halves = 0;
  /// A product that fits one limb is multiplied, whatever `shifts` says.
  int narrow = 0;
  /// A bit for each candidate of Pairs.h whose products are made in lanes.
  int lanes = 0;

  auto operator<=>(const Recipe &) const = default;

  /// Such as "fold=2 slice=8". What is 0 is left out, and "plain" has nothing.
  std::string text() const;
  static llvm::Expected<Recipe> parse(llvm::StringRef text);
};

/// One member of a recipe, and the values that are worth trying.
struct Knob {
  int Recipe::*member;
  llvm::SmallVector<int> values;
};

std::vector<Knob> knobsFor(Arithmetic arithmetic);

/// Where a search starts: one that suits a prime with few digits, and one for
/// any prime.
std::array<Recipe, 2> startsFor(Arithmetic arithmetic);

/// What to try in turn where the prover doesn't follow the chosen recipe.
std::vector<Recipe> fallbacksFor(Arithmetic arithmetic);

} // namespace karat::reductions

#endif
