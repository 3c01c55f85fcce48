// What machine code computes, as a graph of operations on machine words.
// Running the code on symbols builds it (Machine/Machine.h), and every method
// of proof reads it, so none of them knows an instruction set. A *word* is one
// node: a value as wide as a register.

#ifndef KARAT_PROOF_GRAPH_H
#define KARAT_PROOF_GRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>
#include <vector>

namespace karat::proof {

/// A node's index. Operands come before their users, and 0 is the constant 0.
/// A bit is a word that is 0 or 1.
using Value = uint32_t;

/// Below, W is 2 to the word's width. The ops from Sum to High come in pairs:
/// the node of the high part directly follows that of the low part.
enum class Op : uint8_t {
  Sum,        ///< Sum + W Carry = a + b + c
  Carry,      ///<
  Difference, ///< Difference - W Borrow = a - b - c
  Borrow,     ///<
  MulLow,     ///< MulLow + W MulHigh = a b
  MulHigh,    ///<
  Low,        ///< Low + 2^imm High = a
  High,       ///<
  Constant,   ///< imm
  Input,      ///< The operands' limb number imm.
  Unknown,    ///< Whatever the caller or an interrupt left behind.
  Address,    ///< Word `part` of the address imm bytes into `region`.
  Scale,      ///< 2^imm a, which is known to fit.
  SignShift,  ///< a >> imm, filled with a's top bit b. c is High(a, imm).
  Not,
  And,
  Or,
  Xor,
  IsZero,
  Select, ///< c ? a : b
};

inline bool isLowPart(Op op) { return op <= Op::High && int(op) % 2 == 0; }
inline bool isHighPart(Op op) { return op <= Op::High && int(op) % 2 == 1; }

/// Memory whose address the code may hold, but may assume nothing about. A
/// buffer has the number of its pointer argument, and the results come first.
/// The program's own sections have the numbers from FirstSection up.
enum class Region : uint8_t { Result = 0, Stack = 15, FirstSection };

struct Pointer {
  Region region;
  int64_t offset;
  bool operator==(const Pointer &) const = default;
};

struct Node {
  Op op;
  Region region = Region::Result;
  uint8_t part = 0;
  /// Depends on an operand.
  bool secret = false;
  Value a = 0, b = 0, c = 0;
  uint64_t imm = 0;
  /// The bits that may be set.
  uint64_t ones = 0;
  /// The address of the instruction that first computed it.
  uint64_t place = 0;
};

/// Values for everything that a graph leaves open.
struct Sample {
  std::vector<uint64_t> inputs;
  /// Decides the addresses and the unknown values.
  uint64_t seed = 0;
};

struct Parts {
  Value low, high;
};

/// Equal expressions share a node, and the builders simplify, so that masks,
/// saved flags and pointers are recognised however they were computed.
class Graph {
public:
  explicit Graph(unsigned wordBits);

  const unsigned wordBits;
  const uint64_t allOnes;
  /// Recorded in new nodes.
  uint64_t place = 0;
  /// Pointers within these sizes compare like their offsets.
  llvm::SmallDenseMap<unsigned, int64_t> regionBytes;
  /// What the ABI promises of the stack pointer at the call.
  uint64_t stackAlignment = 1;
  /// The last address that a buffer or the stack can have.
  uint64_t lastAddress = ~uint64_t(0);

  const Node &operator[](Value value) const { return nodes[value]; }
  Value size() const { return nodes.size(); }
  bool isBit(Value value) const { return nodes[value].ones <= 1; }
  std::optional<uint64_t> asConstant(Value value) const;
  /// The pointer that `words`, lowest first, hold together.
  std::optional<Pointer> asPointer(llvm::ArrayRef<Value> words) const;

  Value constant(uint64_t value);
  Value input(unsigned index, unsigned bits);
  /// An input in which only `ones` may be set.
  Value sparseInput(unsigned index, uint64_t ones);
  Value unknown(uint64_t tag, unsigned bits);
  /// An unknown word that depends on the operands, such as a call's result.
  Value secret(uint64_t tag, uint64_t ones);
  Value address(Pointer pointer, unsigned part = 0);

  Parts add(Value x, Value y, Value carry = 0);
  Parts subtract(Value x, Value y, Value borrow = 0);
  Parts multiply(Value x, Value y);

  Value lowBits(Value x, unsigned count);
  Value shiftLeft(Value x, unsigned count);
  Value shiftRight(Value x, unsigned count);
  Value shiftRightSigned(Value x, unsigned count);
  Value field(Value x, unsigned first, unsigned count);
  /// Like `field`, but all slices of one word are made from parts that don't
  /// overlap, so that its digits add up to it again.
  Value slice(Value x, unsigned first, unsigned count);
  /// low + 2^at high, where low fits below that. `slice` takes it apart again.
  Value join(Value low, Value high, unsigned at);
  /// What is later cut from this word is cut from it, and not from its parts.
  void seal(Value x);
  Value bit(Value x, unsigned index) { return bitOf(x, index, 16); }
  Value topBit(Value x) { return bit(x, wordBits - 1); }

  Value complement(Value x);
  Value flip(Value bit) { return bitXor(bit, constant(1)); }
  Value bitAnd(Value x, Value y) { return logic(Op::And, x, y); }
  Value bitOr(Value x, Value y) { return logic(Op::Or, x, y); }
  Value bitXor(Value x, Value y) { return logic(Op::Xor, x, y); }
  Value isZero(Value x);
  Value select(Value bit, Value ifSet, Value ifClear);
  Value mask(Value bit) { return select(bit, constant(allOnes), 0); }

  /// What another graph's `node` gives on the operands a, b and c of this one.
  Value replay(const Node &node, Value a, Value b, Value c);

  /// The value of `node`, whose operands have the values a, b and c.
  uint64_t compute(const Node &node, uint64_t a, uint64_t b, uint64_t c) const;
  uint64_t evaluate(Value value, const Sample &sample,
                    llvm::ArrayRef<uint64_t> earlier) const;
  /// Extends `values` to all nodes.
  void evaluateAll(const Sample &sample, std::vector<uint64_t> &values) const;
  /// Marks the nodes that `roots` depend on.
  std::vector<bool> cone(llvm::ArrayRef<Value> roots) const;

private:
  /// A value that one bit decides. A constant has the bit 0.
  struct Choice {
    Value bit;
    uint64_t ifClear, ifSet;
  };

  Value intern(Node node);
  Value make(const Node &node);
  Parts makeParts(Node low, uint64_t lowOnes, uint64_t highOnes);
  std::optional<Choice> asChoice(Value value) const;
  Value choose(Choice choice);
  std::optional<Value> fold(const Node &node);
  std::optional<Value> foldTwoChoices(Op op, Value x, Value y);
  std::optional<Value> applyMask(Op op, Value x, Value mask);
  Value logic(Op op, Value x, Value y);
  Parts split(Value x, unsigned count);
  Value bitOf(Value x, unsigned index, unsigned depth);
  std::optional<Value> alignPointer(Op op, Value x, Value y);
  std::optional<Value> movePointer(Op op, Value x, Value y, Value carry);
  std::optional<int64_t> pointerDistance(Value x, Value y, Value borrow) const;

  struct Cut {
    Parts parts;
    unsigned at;
  };

  std::vector<Node> nodes;
  /// The words that `join` has made, and the first cut of each other one.
  llvm::DenseMap<Value, Cut> joins, cuts;
  llvm::DenseSet<Value> sealed;
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t>, Value> index;
};

} // namespace karat::proof

#endif
