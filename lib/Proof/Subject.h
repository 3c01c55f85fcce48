// A claim together with its code, and ways to run that code.

#ifndef KARAT_PROOF_SUBJECT_H
#define KARAT_PROOF_SUBJECT_H

#include "Machine/Machine.h"
#include "karat/Proof/Prove.h"

namespace karat::proof {

/// Which operands start at the result's address.
struct Aliasing {
  bool a = false, b = false;
};

class Subject {
public:
  Subject(const Claim &claim, const Program &program, const Isa &isa,
          Aliasing aliasing);

  /// The operands as limbs of `graph`: symbols, or the numbers of `sample`.
  Call call(Graph &graph, const Sample *sample) const;
  /// The result that the claim demands.
  std::vector<uint64_t> expected(const Sample &sample) const;
  /// As "a = 0x.., b = 0x..".
  std::string describe(const Sample &sample) const;

  const Claim &claim;
  const Program &program;
  const Isa &isa;
  const Aliasing aliasing;
  const unsigned wordBits;
  /// For each operand, the inputs that are its limbs.
  struct Span {
    unsigned first, count;
  };
  std::vector<Span> operands;
  /// How many bits each input has.
  std::vector<unsigned> inputBits;
  unsigned resultLimbs;

private:
  llvm::APInt number(const Sample &sample, Span span) const;
};

} // namespace karat::proof

#endif
