// Finds the words of a part that hold one step of its formula: a simulation
// suggests them, and a lemma proves them.

#ifndef KARAT_PROOF_PARTS_LOCATOR_H
#define KARAT_PROOF_PARTS_LOCATOR_H

#include "Formula.h"
#include "Simulation.h"

namespace karat::proof::parts {

class Locator {
public:
  Locator(Part &part, Formula &formula, Lemmas &lemmas)
      : part(part), formula(formula), lemmas(lemmas), uses(part) {}

  /// Among the words that the code computes from the step's leaves.
  std::optional<Holding> find(unsigned step);
  /// For an integer.
  std::optional<Holding> findAmongOutputs(unsigned step);
  /// Where the code converts or reduces what holds an element.
  /// Unless it `takesAny`, one in the same form must be an output.
  std::optional<Holding> findOtherForm(unsigned step, Holding known,
                                       bool takesAny);
  /// Whether the words are the integer, or congruent to it by a given modulus.
  bool isIn(unsigned step, llvm::ArrayRef<Value> words,
            const std::optional<llvm::APInt> &modulus);

  llvm::ArrayRef<Value> usersOf(Value word) const { return uses.users[word]; }

private:
  unsigned limbs(unsigned bits) const {
    return llvm::divideCeil(bits, part.graph.wordBits);
  }
  Reach reachFor(llvm::ArrayRef<unsigned> steps, const Leaves &leaves) const;
  std::optional<Holding> proveAny(const Lemma &lemma,
                                  llvm::ArrayRef<Words> choices);
  std::optional<Holding> findExact(Simulation &simulation,
                                   llvm::ArrayRef<unsigned> steps,
                                   const Leaves &leaves, unsigned shift);
  std::optional<Holding> findFolded(Simulation &simulation,
                                    llvm::ArrayRef<unsigned> steps,
                                    const Leaves &leaves);
  std::optional<Leaves> withWholeProduct(const Step &root, Leaves leaves) const;
  std::optional<Holding> findIn(Simulation &simulation,
                                llvm::ArrayRef<unsigned> steps,
                                const Leaves &leaves);

  Part &part;
  Formula &formula;
  Lemmas &lemmas;
  const Uses uses;
  /// Of the whole part, with the values of the formula's steps in each trial.
  std::optional<Simulation> whole;
  std::vector<std::vector<llvm::APInt>> values;
};

} // namespace karat::proof::parts

#endif
