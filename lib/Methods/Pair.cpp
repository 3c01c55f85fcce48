#include "Methods/Pair.h"
#include "Program/Lanes.h"

#include "llvm/ADT/Sequence.h"

#include <map>
#include <mutex>

using namespace karat;
using namespace karat::lanes;
using namespace llvm;

constexpr int wordBits = 32, limbBits = PairShape::limbBits,
              digitBits = PairShape::digitBits;

namespace {
/// A digit's vector has that digit of all four factors: of the two first
/// factors in its low limb, and of the two second ones in its high limb. Its
/// *partner* has the limbs swapped, or for squares the words doubled. So digit
/// j and the partner of digit i give all that i and j add to column i + j. Only
/// the lower of two digits needs its partner, and no later column needs the
/// digit itself.
class PairWriter {
public:
  PairWriter(PairShape shape, LimbProgram &code)
      : shape(shape), code(code), count(shape.digits()),
        kept(shape.fold ? count : 2 * count - 1), words(2 * shape.limbs, none),
        digits(count, none), partners(count, none),
        columns(2 * count - 1, none) {}

  /// Returns the limbs of both results.
  std::vector<int> write();

private:
  int emit(Kind kind, ArrayRef<int> operands, int amount = 0) {
    return code.append(makeOp(kind, operands, amount));
  }
  int word(int index);
  int digit(int index);
  int partner(int index);
  void multiply(int column, int x, int y, bool isHigh);
  void sumColumn(int column);
  void foldColumns(int first);
  void settle(int end);
  int packLimb(int index);

  const PairShape shape;
  LimbProgram &code;
  /// The digits of a factor, and the columns of a result.
  const int count, kept;
  std::vector<int> words, digits, partners, columns;
  /// The fold's weight for the low and for the high word of a column.
  std::array<int, 2> weights = {none, none};
  /// The columns that have passed their carry on.
  int settled = 0;
  std::array<std::vector<int>, 2> results;
};
} // namespace

int PairWriter::word(int index) {
  if (words[index] != none)
    return words[index];
  const int limb = index / 2, perProduct = shape.isSquare ? 1 : 2;
  auto gather = [&](int factor) {
    auto input = [&](int number) { return 1 + number * shape.limbs + limb; };
    return emit(SetHigh,
                {emit(SetLow, input(factor)), input(factor + perProduct)});
  };
  const int first = gather(0), second = shape.isSquare ? first : gather(1);
  words[2 * limb] = emit(Evens, {first, second});
  words[2 * limb + 1] = emit(Odds, {first, second});
  return words[index];
}

int PairWriter::digit(int index) {
  int &made = digits[index];
  if (made != none)
    return made;
  const int lowest = index * digitBits / wordBits;
  const int offset = index * digitBits % wordBits;
  made = offset ? emit(ShiftWords, word(lowest), offset) : word(lowest);
  int bits = wordBits - offset;
  if (bits < digitBits && lowest + 1 < int(words.size()))
    made = emit(InsertWords, {made, word(lowest + 1)},
                std::exchange(bits, wordBits));
  if (bits > digitBits)
    made = emit(TrimWords, made, wordBits - digitBits);
  return made;
}

int PairWriter::partner(int index) {
  if (partners[index] == none)
    partners[index] = emit(shape.isSquare ? DoubleWords : Swap, digit(index));
  return partners[index];
}

void PairWriter::multiply(int column, int x, int y, bool isHigh) {
  int &sum = columns[column];
  sum = sum == none
            ? emit(isHigh ? MultiplyHigh : MultiplyLow, {x, y})
            : emit(isHigh ? MultiplyAddHigh : MultiplyAddLow, {sum, x, y});
}

/// The newest digit comes last, as it may not be ready.
void PairWriter::sumColumn(int column) {
  for (int low = column / 2; low >= std::max(0, column - count + 1); --low) {
    const int high = column - low, x = digit(high);
    if (high == low) {
      multiply(column, x, shape.isSquare ? x : partner(low), false);
      continue;
    }
    multiply(column, x, partner(low), false);
    if (!shape.isSquare)
      multiply(column, x, partner(low), true);
  }
}

/// Folds two columns. Each is cut into its words, and the high one is worth 8
/// in the next column.
void PairWriter::foldColumns(int first) {
  const int second = std::min(first + 1, int(columns.size()) - 1);
  std::array<int, 2> halves;
  for (int half : {0, 1}) {
    if (weights[half] == none) {
      LimbOp constant{LimbKind::Constant};
      constant.immediate = uint64_t(shape.fold)
                           << half * (wordBits - digitBits);
      weights[half] = emit(Spread, code.append(constant));
    }
    halves[half] = emit(half ? Odds : Evens, {columns[first], columns[second]});
  }
  for (int column : seq_inclusive(first, second))
    for (int half : {0, 1})
      multiply(column - count + half, halves[half], weights[half],
               column != first);
}

/// Bits that a column has passed on stay in it, until the next column's are
/// inserted over them.
int PairWriter::packLimb(int index) {
  const int start = index * limbBits;
  int column = std::min(start / digitBits, kept - 1), limb = columns[column];
  if (int offset = start - column * digitBits)
    limb = emit(ShiftLimbs, limb, offset);
  for (++column; column < kept && column * digitBits < start + limbBits;
       ++column)
    limb =
        emit(InsertLimbs, {limb, columns[column]}, column * digitBits - start);
  return limb;
}

/// Passes carries on through the columns below `end`, which are complete, and
/// hands out the limbs that this makes final.
void PairWriter::settle(int end) {
  for (; settled + 1 < end; ++settled)
    columns[settled + 1] =
        emit(CarryLimbs, {columns[settled + 1], columns[settled]}, digitBits);
  for (int index = int(results[0].size());
       index < shape.resultLimbs() &&
       (end == kept || (index + 1) * limbBits <= settled * digitBits);
       ++index) {
    const int limb = packLimb(index);
    results[0].push_back(emit(GetLow, limb));
    results[1].push_back(emit(GetHigh, limb));
  }
}

std::vector<int> PairWriter::write() {
  for (int column : seq(int(columns.size()))) {
    sumColumn(column);
    const bool isLast = column + 1 == int(columns.size());
    if (!shape.fold) {
      settle(column + 1);
    } else if (int folded = column - count;
               folded >= 0 && (folded % 2 || isLast)) {
      foldColumns(column - folded % 2);
      settle(isLast ? kept : folded + 1);
    }
  }
  append_range(results[0], results[1]);
  return results[0];
}

const Leaf &karat::codeOfPair(PairShape shape) {
  static std::mutex mutex;
  static std::map<PairShape, Leaf> known;
  std::lock_guard lock(mutex);
  auto [entry, isNew] = known.try_emplace(shape);
  Leaf &leaf = entry->second;
  if (!isNew)
    return leaf;
  leaf.shape = {shape.limbs, shape.isSquare ? 0 : shape.limbs};
  leaf.recipe = "lanes";
  leaf.code.limbBits = limbBits;
  leaf.code.numValues += 2 * (leaf.shape.a + leaf.shape.b);
  leaf.result = PairWriter(shape, leaf.code).write();
  orderLanes(leaf.code);
  return leaf;
}

std::pair<int, int> karat::appendPair(WideProgram &out, ArrayRef<int> factors,
                                      int fold) {
  const PairShape shape{out.bits[factors[0]] / limbBits, factors.size() == 2,
                        fold};
  WideOp op{WideKind::Pair};
  copy(factors, op.operand);
  op.offset = fold;
  op.leaf = &codeOfPair(shape);
  for (int &result : op.result)
    result = out.newValue(shape.resultLimbs() * limbBits);
  out.ops.push_back(op);
  return {op.result[0], op.result[1]};
}
