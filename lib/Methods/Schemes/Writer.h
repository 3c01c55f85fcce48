// Writes a scheme's steps out as arithmetic on single limbs. A subclass says
// what becomes of that: wide ops, or a routine with loops.

#ifndef KARAT_LIB_METHODS_SCHEMES_WRITER_H
#define KARAT_LIB_METHODS_SCHEMES_WRITER_H

#include "Methods/Schemes/Schemes.h"

namespace karat::schemes {

/// A *variable* holds one limb, and may be written many times. Between the
/// limbs of a chain there may be loads and logic, but nothing else.
class Writer {
public:
  virtual ~Writer() = default;

  void write(const Description &description);

  virtual void subtract(const Differences &step) = 0;
  virtual void multiply(const Product &step) = 0;
  /// Comes before anything else of a pass.
  virtual void enter(const Pass &) {}

  /// Covers so many limbs, a slice at a time. `spans` are those that the body
  /// will reach, in order.
  using SliceBody = llvm::function_ref<void(int first, int count)>;
  virtual void forEachSlice(int limbs, llvm::ArrayRef<Span> spans,
                            SliceBody body) = 0;
  /// Must come before the loads or stores of a span.
  virtual void reach(Span) {}
  virtual void load(llvm::ArrayRef<int> variables, Span from) = 0;
  virtual void store(llvm::ArrayRef<int> variables, Span to) = 0;
  /// How many limbs of a term to load at a time.
  virtual int burst() const { return 1; }

  virtual int newVariable() = 0;
  virtual int constant(uint64_t limb) = 0;
  virtual void zero(int variable) = 0;
  /// A variable to read a zero from, which may be `scratch`.
  virtual int zeroIn(int scratch) = 0;
  virtual void copy(int to, int from) = 0;
  virtual void flip(int x, int mask) = 0;
  /// (above, x) = x factor + above
  virtual void scale(int x, int above, int factor) = 0;

  /// `kind` is Add or Sub. A chain starts with a mask's carry, or with none.
  virtual void startChain(LimbKind kind, int mask = none) = 0;
  /// x = x op y
  virtual void chain(LimbKind kind, int x, int y) = 0;
  virtual void saveCarry(int mask, LimbKind kind) = 0;
};

} // namespace karat::schemes

#endif
