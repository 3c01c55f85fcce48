// Which orders of a problem's instructions compute the same thing. This is the
// back end's only dependence graph. Instructions are named by their places in
// the problem's code, and an order is a permutation of those numbers.

#ifndef KARAT_LIB_BACKEND_DEPENDENCES_H
#define KARAT_LIB_BACKEND_DEPENDENCES_H

#include "karat/Program/Machine.h"

namespace karat::backend {

class Problem;

class Dependences {
public:
  struct Node {
    /// The instructions whose results it reads, once for each input.
    llvm::ArrayRef<int> makers() const { return {maker, makerCount}; }
    /// Those that must only come earlier; `none` where there is no such one.
    std::array<int, 2> after() const { return {afterProduct, afterState}; }

    int maker[MachineInst::maxUses] = {};
    uint8_t makerCount = 0;
    bool writesCarry = false;
    /// The instruction whose carry it reads. No other writer may come between.
    int carryFrom = none;
    /// The multiplication before it, in a problem that orders its products.
    int afterProduct = none;
    /// The previous user of the flag bit or the vector registers.
    int afterState = none;
    /// The first instruction of its carry chain, or of its pair of outputs to
    /// neighbouring limbs. A group is best moved as a whole.
    int group = 0;
  };

  explicit Dependences(const Problem &problem);

  int size() const { return int(nodes.size()); }
  const Node &operator[](int inst) const { return nodes[inst]; }

  /// The order as it stands.
  std::vector<int> identity() const;
  /// Whether `order` has each instruction once, and keeps every dependence.
  bool admits(llvm::ArrayRef<int> order) const;
  /// Moves the instruction at the place `from` to `to`, with whatever can't be
  /// left behind. The new order may not be admitted.
  void move(std::vector<int> &order, int from, int to) const;

private:
  void orderProducts(const Problem &problem);

  std::vector<Node> nodes;
};

} // namespace karat::backend

#endif
