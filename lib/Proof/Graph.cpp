// The graph's storage, its meaning, and its arithmetic.

#include "Graph.h"

#include "karat/Support/Random.h"
#include "llvm/Support/MathExtras.h"

using namespace karat::proof;
using namespace llvm;

using Wide = unsigned __int128;

static uint64_t onesBelow(unsigned bits) {
  return maskTrailingOnes<uint64_t>(std::min(bits, 64u));
}

Graph::Graph(unsigned wordBits)
    : wordBits(wordBits), allOnes(onesBelow(wordBits)) {
  constant(0);
}

Value Graph::intern(Node node) {
  uint64_t kind = int(node.op) | int(node.region) << 8 | node.part << 16;
  auto [entry, added] = index.try_emplace(
      {kind << 32 | node.a, uint64_t(node.b) << 32 | node.c, node.imm}, size());
  if (added) {
    for (Value operand : {node.a, node.b, node.c})
      node.secret |= operand && nodes[operand].secret;
    node.place = place;
    nodes.push_back(node);
  }
  return entry->second;
}

Value Graph::make(const Node &node) {
  if (!node.ones)
    return 0;
  std::optional<Value> folded = fold(node);
  return folded ? *folded : intern(node);
}

Parts Graph::makeParts(Node low, uint64_t lowOnes, uint64_t highOnes) {
  low.ones = lowOnes;
  Node high = low;
  high.op = Op(int(low.op) + 1);
  high.ones = highOnes;
  // An upper half or a top digit of one bit is its own square, but the algebra
  // needs the product to match it with the square of the whole word.
  const Node &first = nodes[low.a];
  bool squaresTop = low.op == Op::MulLow && low.a == low.b &&
                    first.op == Op::High &&
                    (first.imm == wordBits / 2 || wordBits == 64);
  if (std::optional<Value> folded = squaresTop ? std::nullopt : fold(low))
    return {*folded, *fold(high)};
  Value before = size(), value = intern(low);
  if (value == before) {
    high.secret = nodes[value].secret;
    high.place = place;
    nodes.push_back(high);
  }
  return {lowOnes ? value : 0, highOnes ? value + 1 : 0};
}

Value Graph::constant(uint64_t value) {
  value &= allOnes;
  return intern({.op = Op::Constant, .imm = value, .ones = value});
}

Value Graph::input(unsigned index, unsigned bits) {
  return sparseInput(index, onesBelow(bits));
}

Value Graph::sparseInput(unsigned index, uint64_t ones) {
  return intern({.op = Op::Input, .secret = true, .imm = index, .ones = ones});
}

Value Graph::unknown(uint64_t tag, unsigned bits) {
  return intern({.op = Op::Unknown, .imm = tag, .ones = onesBelow(bits)});
}

Value Graph::secret(uint64_t tag, uint64_t ones) {
  // No tag of the machine's has this bit.
  constexpr uint64_t apart = uint64_t(1) << 61;
  return intern(
      {.op = Op::Unknown, .secret = true, .imm = apart | tag, .ones = ones});
}

Value Graph::address(Pointer pointer, unsigned part) {
  // Up to its end, a buffer has addresses that the part has.
  uint64_t ones = allOnes;
  auto size = regionBytes.find(unsigned(pointer.region));
  if (part && ~lastAddress && size != regionBytes.end() &&
      (pointer.offset & onesBelow(2 * wordBits)) <= uint64_t(size->second))
    ones &= onesBelow(bit_width(lastAddress + 1)) >> wordBits;
  return intern({.op = Op::Address,
                 .region = pointer.region,
                 .part = uint8_t(part),
                 .imm = pointer.offset & onesBelow(wordBits * (part + 1)),
                 .ones = ones});
}

std::optional<uint64_t> Graph::asConstant(Value value) const {
  if (nodes[value].op != Op::Constant)
    return std::nullopt;
  return nodes[value].imm;
}

std::optional<Pointer> Graph::asPointer(ArrayRef<Value> words) const {
  const Node &top = nodes[words.back()];
  for (unsigned part = 0; part < words.size(); ++part) {
    const Node &word = nodes[words[part]];
    if (word.op != Op::Address || word.region != top.region ||
        word.part != part ||
        word.imm != (top.imm & onesBelow(wordBits * (part + 1))))
      return std::nullopt;
  }
  return Pointer{top.region, SignExtend64(top.imm, wordBits * words.size())};
}

/// A word of a pointer plus or minus a constant. The second word needs the
/// carry that came out of the same pointer's first.
std::optional<Value> Graph::movePointer(Op op, Value x, Value y, Value carry) {
  Node word = nodes[x], below = nodes[carry];
  if (word.op != Op::Address || !asConstant(y))
    return std::nullopt;
  uint64_t step = 0;
  if (asConstant(carry)) {
    step = (nodes[y].imm + below.imm) << wordBits * word.part;
  } else if (word.part == 1 && int(below.op) == int(op) + 1 &&
             asPointer({below.a, x}) && asConstant(below.b) &&
             asConstant(below.c)) {
    step = (nodes[y].imm << wordBits) + nodes[below.b].imm + nodes[below.c].imm;
  } else {
    return std::nullopt;
  }
  uint64_t offset = op == Op::Sum ? word.imm + step : word.imm - step;
  return address({word.region, int64_t(offset)}, word.part);
}

/// x - y - borrow as a word of the distance between two pointers.
std::optional<int64_t> Graph::pointerDistance(Value x, Value y,
                                              Value borrow) const {
  const Node &left = nodes[x], &right = nodes[y], &below = nodes[borrow];
  if (left.op != Op::Address || right.op != Op::Address ||
      left.region != right.region || left.part != right.part)
    return std::nullopt;
  bool chained = left.part == 1 && below.op == Op::Borrow && !below.c &&
                 asPointer({below.a, x}) && asPointer({below.b, y});
  bool sameBelow =
      !borrow && !((left.imm ^ right.imm) & onesBelow(wordBits * left.part));
  if (!chained && !sameBelow)
    return std::nullopt;
  return int64_t(left.imm - right.imm) >> wordBits * left.part;
}

Parts Graph::add(Value x, Value y, Value carry) {
  auto rank = [&](Value v) { return std::pair(!asConstant(v), v); };
  if (rank(x) < rank(y))
    std::swap(x, y);
  if (!y && (!x || !carry))
    return {x ? x : carry, 0};
  Wide most = Wide(nodes[x].ones) + nodes[y].ones + nodes[carry].ones;
  bool fits = most <= allOnes;
  Parts parts =
      makeParts({.op = Op::Sum, .a = x, .b = y, .c = carry},
                fits ? onesBelow(bit_width(uint64_t(most))) : allOnes, !fits);
  parts.low = movePointer(Op::Sum, x, y, carry).value_or(parts.low);
  // Doubling is how AVR shifts out flags that were packed into a register.
  if (x == y && (nodes[x].op == Op::Or || nodes[x].op == Op::Address))
    return {bitOr(shiftLeft(x, 1), carry), topBit(x)};
  return parts;
}

Parts Graph::subtract(Value x, Value y, Value borrow) {
  if (x == y)
    return {mask(borrow), borrow};
  if (!y && !borrow)
    return {x, 0};
  Parts parts = makeParts({.op = Op::Difference, .a = x, .b = y, .c = borrow},
                          allOnes, 1);
  parts.low = movePointer(Op::Difference, x, y, borrow).value_or(parts.low);
  if (std::optional<int64_t> distance = pointerDistance(x, y, borrow)) {
    parts.low = constant(*distance);
    uint64_t bytes = regionBytes.lookup(unsigned(nodes[x].region));
    bool isTopWord = nodes[x].part == (wordBits == 8);
    if (isTopWord && nodes[x].imm <= bytes && nodes[y].imm <= bytes)
      parts.high = constant(*distance < 0);
  }
  return parts;
}

Parts Graph::multiply(Value x, Value y) {
  // UMAAL with a factor of one is how Arm adds without the carry flag.
  if (asConstant(x) == 1 || asConstant(y) == 1)
    return {asConstant(x) == 1 ? y : x, 0};
  if (x < y)
    std::swap(x, y);
  Wide most = Wide(nodes[x].ones) * nodes[y].ones;
  uint64_t high = most >> wordBits;
  return makeParts({.op = Op::MulLow, .a = x, .b = y},
                   high ? allOnes : onesBelow(bit_width(uint64_t(most))),
                   onesBelow(bit_width(high)));
}

Value Graph::replay(const Node &node, Value a, Value b, Value c) {
  auto part = [&](Parts parts) {
    return isLowPart(node.op) ? parts.low : parts.high;
  };
  switch (node.op) {
  case Op::Sum:
  case Op::Carry:
    return part(add(a, b, c));
  case Op::Difference:
  case Op::Borrow:
    return part(subtract(a, b, c));
  case Op::MulLow:
  case Op::MulHigh:
    return part(multiply(a, b));
  case Op::Low:
  case Op::High:
    return part(split(a, node.imm));
  case Op::Scale:
    return shiftLeft(a, node.imm);
  case Op::SignShift:
    return shiftRightSigned(a, node.imm);
  case Op::Not:
    return complement(a);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return logic(node.op, a, b);
  case Op::IsZero:
    return isZero(a);
  case Op::Select:
    return select(c, a, b);
  case Op::Constant:
    return constant(node.imm);
  case Op::Input:
  case Op::Unknown:
  case Op::Address:
    break;
  }
  llvm_unreachable("the node has no operands");
}

uint64_t Graph::compute(const Node &node, uint64_t a, uint64_t b,
                        uint64_t c) const {
  switch (node.op) {
  case Op::Sum:
    return (a + b + c) & allOnes;
  case Op::Carry:
    return (Wide(a) + b + c) >> wordBits;
  case Op::Difference:
    return (a - b - c) & allOnes;
  case Op::Borrow:
    return a < Wide(b) + c;
  case Op::MulLow:
    return a * b & allOnes;
  case Op::MulHigh:
    return Wide(a) * b >> wordBits;
  case Op::Low:
    return a & onesBelow(node.imm);
  case Op::High:
    return a >> node.imm;
  case Op::Scale:
    return a << node.imm;
  case Op::SignShift:
    return SignExtend64(a, wordBits) >> node.imm & allOnes;
  case Op::Not:
    return a ^ allOnes;
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::IsZero:
    return a == 0;
  case Op::Select:
    return c ? a : b;
  case Op::Constant:
    return node.imm;
  case Op::Input:
  case Op::Unknown:
  case Op::Address:
    break;
  }
  llvm_unreachable("only a sample gives this node a value");
}

uint64_t Graph::evaluate(Value value, const Sample &sample,
                         ArrayRef<uint64_t> earlier) const {
  const Node &node = nodes[value];
  switch (node.op) {
  case Op::Constant:
    return node.imm;
  case Op::Input:
    return sample.inputs[node.imm];
  case Op::Unknown: {
    // A search for a leak keeps the seed, and must see a secret change.
    uint64_t input = node.secret && !sample.inputs.empty()
                         ? sample.inputs[node.imm % sample.inputs.size()]
                         : 0;
    return mixBits(mixBits(sample.seed + input) + node.imm) & node.ones;
  }
  case Op::Address: {
    uint64_t base = mixBits(~sample.seed * 16 + int(node.region));
    if (wordBits == 64)
      base &= ~uint64_t(15);
    if (node.region == Region::Stack)
      base &= -stackAlignment;
    if (~lastAddress) {
      uint64_t bytes = regionBytes.lookup(unsigned(node.region));
      base = bytes > lastAddress ? 0 : base % (lastAddress + 2 - bytes);
    }
    return (base + node.imm) >> wordBits * node.part & allOnes;
  }
  default:
    return compute(node, earlier[node.a], earlier[node.b], earlier[node.c]);
  }
}

void Graph::evaluateAll(const Sample &sample,
                        std::vector<uint64_t> &values) const {
  for (Value value = values.size(); value < size(); ++value)
    values.push_back(evaluate(value, sample, values));
}

std::vector<bool> Graph::cone(ArrayRef<Value> roots) const {
  std::vector<bool> reached(size());
  for (Value root : roots)
    reached[root] = true;
  for (Value value = size(); value-- > 0;)
    if (reached[value])
      for (Value operand : {nodes[value].a, nodes[value].b, nodes[value].c})
        reached[operand] = true;
  return reached;
}
