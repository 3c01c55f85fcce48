// The graph's builders for logic, shifts and selection.

#include "Graph.h"

#include "llvm/Support/MathExtras.h"

using namespace karat::proof;
using namespace llvm;

std::optional<Graph::Choice> Graph::asChoice(Value value) const {
  const Node &node = nodes[value];
  if (node.op == Op::Constant)
    return Choice{0, node.imm, node.imm};
  if (node.op == Op::Select && asConstant(node.a) && asConstant(node.b))
    return Choice{node.c, nodes[node.b].imm, nodes[node.a].imm};
  if (isBit(value))
    return Choice{value, 0, 1};
  return std::nullopt;
}

Value Graph::choose(Choice choice) {
  if (!choice.bit || choice.ifClear == choice.ifSet)
    return constant(choice.ifClear);
  if (choice.ifClear == 0 && choice.ifSet == 1)
    return choice.bit;
  return intern({.op = Op::Select,
                 .a = constant(choice.ifSet),
                 .b = constant(choice.ifClear),
                 .c = choice.bit,
                 .ones = choice.ifClear | choice.ifSet});
}

/// Computes `node` for both values of the one bit that decides its operands.
std::optional<Value> Graph::fold(const Node &node) {
  Value bit = 0;
  SmallVector<Choice, 3> in;
  for (Value operand : {node.a, node.b, node.c}) {
    std::optional<Choice> choice = asChoice(operand);
    if (!choice || (bit && choice->bit && choice->bit != bit))
      return std::nullopt;
    bit = std::max(bit, choice->bit);
    in.push_back(*choice);
  }
  return choose({bit,
                 compute(node, in[0].ifClear, in[1].ifClear, in[2].ifClear),
                 compute(node, in[0].ifSet, in[1].ifSet, in[2].ifSet)});
}

/// Logic on the masks of two bits is the mask of logic on the bits.
std::optional<Value> Graph::foldTwoChoices(Op op, Value x, Value y) {
  std::optional<Choice> left = asChoice(x), right = asChoice(y);
  if (!left || !right || !left->bit || !right->bit || left->bit == right->bit)
    return std::nullopt;
  uint64_t results[4];
  for (unsigned row = 0; row < 4; ++row)
    results[row] = compute({.op = op}, row & 1 ? left->ifSet : left->ifClear,
                           row & 2 ? right->ifSet : right->ifClear, 0);
  auto [least, most] = std::ranges::minmax(results);
  unsigned rows = 0;
  for (unsigned row = 0; row < 4; ++row) {
    if (results[row] != least && results[row] != most)
      return std::nullopt;
    rows |= (results[row] == most) << row;
  }
  if (popcount(rows) == 3 || rows == 0b1001) {
    rows ^= 15;
    std::swap(least, most);
  }
  Value p = left->bit, q = right->bit;
  if (rows == 0b0110) {
    Value differ = intern(
        {.op = Op::Xor, .a = std::max(p, q), .b = std::min(p, q), .ones = 1});
    return choose({differ, least, most});
  }
  if (popcount(rows) != 1)
    return std::nullopt;
  unsigned row = countr_zero(rows);
  p = row & 1 ? p : flip(p);
  q = row & 2 ? q : flip(q);
  Value both = intern(
      {.op = Op::And, .a = std::max(p, q), .b = std::min(p, q), .ones = 1});
  return choose({both, least, most});
}

std::optional<Value> Graph::applyMask(Op op, Value x, Value mask) {
  std::optional<Choice> choice = asChoice(mask);
  if (!choice)
    return std::nullopt;
  uint64_t ones = nodes[x].ones;
  if (choice->bit) {
    auto isPlain = [&](uint64_t side) {
      return side == 0 || side == allOnes ||
             (op == Op::And && (side & ones) == ones);
    };
    if (!isPlain(choice->ifClear) || !isPlain(choice->ifSet))
      return std::nullopt;
    Value ifSet = logic(op, x, constant(choice->ifSet));
    return select(choice->bit, ifSet, logic(op, x, constant(choice->ifClear)));
  }
  uint64_t bits = choice->ifSet;
  unsigned first = 0, count = 0;
  if (bits == 0)
    return op == Op::And ? 0 : x;
  if (op == Op::And && (bits & ones) == ones)
    return x;
  if (bits == allOnes)
    return op == Op::Or ? mask : complement(x);
  if (op == Op::And && isShiftedMask_64(bits, first, count))
    return shiftLeft(field(x, first, count), first);
  return std::nullopt;
}

/// If `mixed` is x ^ y, gives x.
static std::optional<Value> unmix(Graph &graph, Value mixed, Value y) {
  const Node &node = graph[mixed];
  if (mixed == y)
    return 0;
  if (node.op == Op::Not && node.a == y)
    return graph.constant(graph.allOnes);
  bool isXor =
      node.op == Op::Xor ||
      (node.op == Op::Or && !(graph[node.a].ones & graph[node.b].ones));
  if (isXor && (node.a == y || node.b == y))
    return node.a ^ node.b ^ y;
  return std::nullopt;
}

/// (x ^ y) ^ y is x, and y ^ ((x ^ y) & mask) chooses between the two.
static std::optional<Value> foldXor(Graph &graph, Value mixed, Value y) {
  Node choice = graph[mixed];
  if (choice.op != Op::Select || (choice.a && choice.b))
    return unmix(graph, mixed, y);
  std::optional<Value> x = unmix(graph, choice.a | choice.b, y);
  if (!x)
    return std::nullopt;
  return graph.select(choice.c, choice.a ? *x : y, choice.a ? y : *x);
}

/// An operand's limb that is loaded a byte at a time is that limb again.
static std::optional<Value> rejoinBytes(Graph &graph, Value low, Value high) {
  const Node below = graph[low], above = graph[high];
  if (below.op != Op::Low || graph[below.a].op != Op::Input ||
      above.op != Op::Scale || above.imm != below.imm)
    return std::nullopt;
  const Node &byte = graph[above.a];
  const Node &rest = byte.op == Op::Low && byte.imm == 8 ? graph[byte.a] : byte;
  if (rest.op != Op::High || rest.a != below.a || rest.imm != below.imm)
    return std::nullopt;
  return &rest == &byte ? below.a : graph.lowBits(below.a, below.imm + 8);
}

/// Logic that changes only the known, low bits of a pointer into the stack.
std::optional<Value> Graph::alignPointer(Op op, Value x, Value y) {
  Node pointer = nodes[x];
  std::optional<uint64_t> bits = asConstant(y);
  if (pointer.op != Op::Address || pointer.region != Region::Stack ||
      pointer.part || !bits ||
      (op == Op::And ? *bits ^ allOnes : *bits) >= stackAlignment)
    return std::nullopt;
  return address(
      {Region::Stack, int64_t(compute({.op = op}, pointer.imm, *bits, 0))});
}

Value Graph::logic(Op op, Value x, Value y) {
  if (x == y)
    return op == Op::Xor ? 0 : x;
  if (x < y)
    std::swap(x, y);
  for (auto [pointer, bits] : {std::pair(x, y), std::pair(y, x)})
    if (std::optional<Value> moved = alignPointer(op, pointer, bits))
      return *moved;
  uint64_t common = nodes[x].ones & nodes[y].ones;
  Node node{.op = op == Op::Xor && !common ? Op::Or : op,
            .a = x,
            .b = y,
            .ones = op == Op::And ? common : nodes[x].ones | nodes[y].ones};
  if (std::optional<Value> folded = fold(node))
    return *folded;
  if (std::optional<Value> folded = foldTwoChoices(op, x, y))
    return *folded;
  if (node.op == Op::Or)
    for (auto [low, high] : {std::pair(x, y), std::pair(y, x)})
      if (std::optional<Value> joined = rejoinBytes(*this, low, high))
        return *joined;
  if (op == Op::Xor)
    for (auto [mixed, other] : {std::pair(x, y), std::pair(y, x)})
      if (std::optional<Value> folded = foldXor(*this, mixed, other))
        return *folded;
  if (std::optional<Value> masked = applyMask(op, x, y))
    return *masked;
  if (std::optional<Value> masked = applyMask(op, y, x))
    return *masked;
  return make(node);
}

Value Graph::complement(Value x) {
  if (nodes[x].op == Op::Not)
    return nodes[x].a;
  return make({.op = Op::Not, .a = x, .ones = allOnes});
}

Value Graph::isZero(Value x) {
  return make({.op = Op::IsZero, .a = x, .ones = 1});
}

Value Graph::select(Value bit, Value ifSet, Value ifClear) {
  Choice decider = *asChoice(bit);
  if (!decider.bit || ifSet == ifClear)
    return decider.ifSet ? ifSet : ifClear;
  if (!decider.ifSet)
    std::swap(ifSet, ifClear);
  bit = decider.bit;
  if (nodes[ifSet].op == Op::Select && nodes[ifSet].c == bit)
    return select(bit, nodes[ifSet].a, ifClear);
  if (nodes[ifClear].op == Op::Select && nodes[ifClear].c == bit)
    return select(bit, ifSet, nodes[ifClear].b);
  Node node{.op = Op::Select,
            .a = ifSet,
            .b = ifClear,
            .c = bit,
            .ones = nodes[ifSet].ones | nodes[ifClear].ones};
  if (std::optional<Value> folded = fold(node))
    return *folded;

  // Two masks that meet are still a mask.
  std::optional<Choice> set = asChoice(ifSet), clear = asChoice(ifClear);
  if (set && clear && node.ones > 1) {
    uint64_t all[] = {set->ifClear, set->ifSet, clear->ifClear, clear->ifSet};
    auto [least, most] = std::ranges::minmax(all);
    auto isMost = [&](Choice c) {
      return choose({c.bit, c.ifClear == most, c.ifSet == most});
    };
    if (all_of(all, [&](uint64_t v) { return v == least || v == most; })) {
      Value whenSet = isMost(*set);
      Value merged = select(bit, whenSet, isMost(*clear));
      Value larger = constant(most);
      return select(merged, larger, constant(least));
    }
  }
  return intern(node);
}

Parts Graph::split(Value x, unsigned count) {
  uint64_t ones = nodes[x].ones;
  if (count >= wordBits || !(ones >> count))
    return {x, 0};
  if (count == 0)
    return {0, x};
  Node node = nodes[x];
  if (node.op == Op::Scale && node.imm >= count)
    return {0, shiftLeft(node.a, node.imm - count)};
  // Two fields that were joined come apart again.
  if (node.op == Op::Or)
    for (auto [low, high] : {Parts{node.a, node.b}, Parts{node.b, node.a}})
      if (!(nodes[low].ones >> count) &&
          unsigned(countr_zero(nodes[high].ones)) >= count)
        return {low, split(high, count).high};
  return makeParts({.op = Op::Low, .a = x, .imm = count},
                   ones & maskTrailingOnes<uint64_t>(count), ones >> count);
}

Value Graph::lowBits(Value x, unsigned count) {
  return count == 1 ? bit(x, 0) : split(x, count).low;
}

Value Graph::shiftRight(Value x, unsigned count) {
  return count == wordBits - 1 ? topBit(x) : split(x, count).high;
}

Value Graph::shiftLeft(Value x, unsigned count) {
  if (count == 0 || count >= wordBits)
    return count ? 0 : x;
  Value kept = lowBits(x, wordBits - count);
  return make({.op = Op::Scale,
               .a = kept,
               .imm = count,
               .ones = nodes[kept].ones << count});
}

Value Graph::shiftRightSigned(Value x, unsigned count) {
  if (nodes[x].op == Op::SignShift)
    return shiftRightSigned(nodes[x].a, nodes[x].imm + count);
  Value sign = topBit(x);
  if (count >= wordBits - 1)
    return mask(sign);
  if (!sign || !count)
    return shiftRight(x, count);
  return make({.op = Op::SignShift,
               .a = x,
               .b = sign,
               .c = shiftRight(x, count),
               .imm = count,
               .ones = allOnes});
}

Value Graph::field(Value x, unsigned first, unsigned count) {
  return count == 1 ? bit(x, first) : lowBits(shiftRight(x, first), count);
}

Value Graph::slice(Value x, unsigned first, unsigned count) {
  const unsigned width = bit_width(nodes[x].ones);
  if (first >= width || count == 0)
    return 0;
  count = std::min(count, width - first);
  if (count == width || asChoice(x))
    return field(x, first, count == width ? wordBits : count);
  if (const unsigned at = first ? first : count;
      !joins.contains(x) && !cuts.contains(x))
    cuts[x] = {split(x, at), at};
  const auto [parts, at] = (joins.contains(x) ? joins : cuts).at(x);
  if (first >= at)
    return slice(parts.high, first - at, count);
  if (first + count <= at)
    return slice(parts.low, first, count);
  const Value low = slice(parts.low, first, at - first);
  return join(low, slice(parts.high, 0, first + count - at), at - first);
}

Value Graph::join(Value low, Value high, unsigned at) {
  const Value both = bitOr(low, shiftLeft(high, at));
  if (high && at && both > std::max(low, high))
    joins[both] = {{low, high}, at};
  return both;
}

void Graph::seal(Value x) {
  if (joins.erase(x))
    sealed.insert(x);
}

Value Graph::bitOf(Value x, unsigned index, unsigned depth) {
  Node node = nodes[x];
  if (index >= wordBits || !(node.ones >> index & 1))
    return 0;
  if (std::optional<Choice> choice = asChoice(x))
    return choose({choice->bit, choice->ifClear >> index & 1,
                   choice->ifSet >> index & 1});
  auto has = [&](Value v) { return nodes[v].ones >> index & 1; };
  if (depth-- > 0 && !sealed.contains(x)) {
    switch (node.op) {
    case Op::Or:
      if (has(node.a) != has(node.b))
        return bitOf(has(node.a) ? node.a : node.b, index, depth);
      break;
    case Op::And:
      if (asConstant(node.a) || asConstant(node.b))
        return bitOf(asConstant(node.a) ? node.b : node.a, index, depth);
      break;
    case Op::Not:
      return flip(bitOf(node.a, index, depth));
    case Op::Scale:
      return bitOf(node.a, index - node.imm, depth);
    case Op::SignShift:
      return index + node.imm >= wordBits - 1
                 ? node.b
                 : bitOf(node.a, index + node.imm, depth);
    default:
      break;
    }
  }
  // A field of a plain word keeps its own split, whose two parts the algebra
  // can join again.
  if (depth < 16 && (node.op == Op::Low || node.op == Op::High) &&
      is_contained({Op::Or, Op::Scale}, nodes[node.a].op))
    return bitOf(node.a, index + (node.op == Op::High ? node.imm : 0), depth);
  return split(split(x, index).high, 1).low;
}
