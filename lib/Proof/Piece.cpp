#include "Piece.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

std::vector<uint64_t> Piece::key() const {
  std::vector<uint64_t> key;
  auto addList = [&](ArrayRef<Value> list) {
    key.push_back(list.size());
    append_range(key, list);
  };
  key.push_back(graph.size());
  for (Value value = 0; value < graph.size(); ++value) {
    const Node &node = graph[value];
    append_values(key, uint64_t(node.op) << 32 | node.a,
                  uint64_t(node.b) << 32 | node.c, node.imm, node.ones);
  }
  addList(operands);
  addList(result);
  for (const GivenProduct &product : given)
    for (ArrayRef<Value> list : {product.result, product.a, product.b})
      addList(list);
  return key;
}

APInt Piece::number(ArrayRef<Value> limbs, ArrayRef<uint64_t> values) const {
  APInt whole(limbs.size() * graph.wordBits, 0);
  for (auto [i, limb] : enumerate(limbs))
    whole.insertBits(values[limb], i * graph.wordBits, graph.wordBits);
  return whole;
}

std::vector<uint64_t> Piece::evaluate(Sample sample,
                                      const Forced &forced) const {
  const unsigned bits = graph.wordBits;
  std::vector<uint64_t> values;
  ArrayRef<GivenProduct> waiting = given;
  for (Value value = 0; value < graph.size(); ++value) {
    if (!waiting.empty() && waiting.front().result.front() == value) {
      const auto &[limbs, a, b, parts] = waiting.consume_front();
      assert(parts.empty() && "a sum of parts is given only for a proof");
      const APInt product = number(a, values).zextOrTrunc(limbs.size() * bits) *
                            number(b, values).zextOrTrunc(limbs.size() * bits);
      for (auto [i, limb] : enumerate(limbs))
        sample.inputs[graph[limb].imm] =
            product.extractBitsAsZExtValue(bits, i * bits);
    }
    values.push_back(
        forced.lookup_or(value, graph.evaluate(value, sample, values)));
  }
  return values;
}

Extractor::Extractor(const Piece &piece) : graph(piece.graph) {
  for (const GivenProduct &product : piece.given)
    give(product);
}

void Extractor::give(const GivenProduct &product) {
  for (Value limb : product.result)
    productOf[limb] = products.size();
  products.push_back(product);
}

/// In ascending order, and without constants, which any call may have made.
std::vector<Value> Extractor::cone(ArrayRef<Value> roots,
                                   const DenseMap<Value, Value> &stops) const {
  DenseSet<Value> seen;
  std::vector<Value> found;
  auto reach = [&](ArrayRef<Value> values) {
    for (Value value : values)
      if (!graph.asConstant(value) && !stops.contains(value) &&
          seen.insert(value).second)
        found.push_back(value);
  };
  reach(roots);
  DenseSet<size_t> seenProducts;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (size_t next = 0; next < found.size(); ++next) {
    Value value = found[next];
    if (auto product = productOf.find(value); product != productOf.end()) {
      if (!seenProducts.insert(product->second).second)
        continue;
      reach(products[product->second].a);
      reach(products[product->second].b);
    } else if (isCut(value)) {
      reach(origins->at(value));
    } else {
      reach({graph[value].a, graph[value].b, graph[value].c});
    }
  }
  sort(found);
  return found;
}

Piece Extractor::extract(ArrayRef<Value> operands, ArrayRef<Value> result,
                         const Forced &forced) const {
  Piece piece{Graph(graph.wordBits)};
  DenseMap<Value, Value> copies;
  auto copyOf = [&](Value value) {
    std::optional<uint64_t> constant = graph.asConstant(value);
    return constant ? piece.graph.constant(*constant) : copies.at(value);
  };
  auto copiesOf = [&](ArrayRef<Value> values) {
    std::vector<Value> all;
    transform(values, std::back_inserter(all), copyOf);
    return all;
  };
  auto setFree = [&](ArrayRef<Value> values) {
    for (Value value : values)
      if (!copies.contains(value))
        copies[value] = piece.newInput(graph[value].ones);
    return copiesOf(values);
  };

  for (auto [value, number] : forced)
    copies[value] = piece.graph.constant(number);
  piece.operands = setFree(operands);
  for (Value value : cone(result, copies)) {
    const Node &node = graph[value];
    if (copies.contains(value))
      continue;
    if (auto found = productOf.find(value); found != productOf.end()) {
      const GivenProduct &product = products[found->second];
      std::vector<Value> a = copiesOf(product.a), b = copiesOf(product.b);
      piece.given.push_back({setFree(product.result), a, b, product.parts});
    } else if (isCut(value)) {
      Value copy = copyOf(origins->at(value));
      copies[value] = copy;
    } else if (is_contained({Op::Input, Op::Unknown, Op::Address}, node.op)) {
      setFree(value);
    } else {
      std::vector<Value> in = copiesOf({node.a, node.b, node.c});
      copies[value] = piece.graph.replay(node, in[0], in[1], in[2]);
    }
  }
  piece.result = copiesOf(result);
  return piece;
}
