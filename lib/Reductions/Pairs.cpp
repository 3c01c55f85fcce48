#include "Pairs.h"
#include "Integer.h"
#include "Methods/Pair.h"

#include "karat/Methods/Tree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace llvm;

constexpr int limbBits = PairShape::limbBits, mostCandidates = 30;

/// Absent for an op that no pair could take.
static std::optional<PairShape> pairShapeOf(const WideProgram &program,
                                            const WideOp &op) {
  if (!op.isProduct() || op.leaf || op.operand[2] != none)
    return std::nullopt;
  const Shape shape = shapeOf(program, op, limbBits);
  const PairShape pair{shape.longer(), shape.isSquare()};
  if (shape.shorter() + 1 < shape.longer() || !pair.isValid())
    return std::nullopt;
  return pair;
}

static bool isProductOrPair(const WideProgram &program, const WideOp &op) {
  return op.kind == WideKind::Pair || pairShapeOf(program, op);
}

/// By value: its depth, and whether it waits for a pair of that depth.
using Times = std::vector<std::pair<int, bool>>;

static Times timesOf(const WideProgram &program) {
  Times times(program.bits.size());
  for (const WideOp &op : program.ops) {
    std::pair<int, bool> time;
    for (int operand : op.operand)
      if (operand != none)
        time = std::max(time, times[operand]);
    if (isProductOrPair(program, op))
      time = {time.first + 1, op.kind == WideKind::Pair};
    for (int result : op.result)
      if (result != none)
        times[result] = time;
  }
  return times;
}

/// Each as the results of its two products.
static std::vector<std::pair<int, int>>
listCandidates(const WideProgram &program, Arithmetic arithmetic) {
  if (!arithmetic.hasLanes)
    return {};
  const Times times = timesOf(program);
  std::vector<std::tuple<PairShape, int, int>> products;
  for (const WideOp &op : program.ops)
    if (std::optional<PairShape> shape = pairShapeOf(program, op))
      products.emplace_back(*shape, times[op.result[0]].first, op.result[0]);
  sort(products);
  std::vector<std::pair<int, int>> candidates;
  for (auto [first, second] :
       zip(products, drop_begin(products, !products.empty())))
    if (std::get<0>(first) == std::get<0>(second) &&
        candidates.size() < mostCandidates)
      candidates.emplace_back(std::get<2>(first), std::get<2>(second));
  return candidates;
}

int reductions::countPairs(const WideProgram &program, Arithmetic arithmetic) {
  return int(listCandidates(program, arithmetic).size());
}

/// The reduction that is a product's only use, if it takes nothing else.
static WideOp *soleReduction(WideProgram &program, int product) {
  auto uses = [&](const WideOp &op) {
    return is_contained(op.operand, product);
  };
  auto user = find_if(program.ops, uses);
  if (count_if(program.ops, uses) != 1 ||
      is_contained(program.results, product) ||
      user->kind != WideKind::Reduce || user->operand[1] != none ||
      program.residues[user->offset].shift)
    return nullptr;
  return &*user;
}

/// The weight by which both products can be folded, or 0.
static int commonFold(WideProgram &program, std::array<int, 2> products,
                      PairShape shape) {
  std::array<Integer, 2> weights;
  for (auto [product, weight] : zip_equal(products, weights)) {
    const WideOp *reduce = soleReduction(program, product);
    if (!reduce)
      return 0;
    weight = Integer::power(shape.digits() * PairShape::digitBits) %
             Integer::ofUnsigned(program.residues[reduce->offset].modulus);
  }
  if (weights[0] != weights[1] || weights[0] > INT_MAX)
    return 0;
  shape.fold = int(weights[0].limb(0, limbBits));
  return shape.isValid() ? shape.fold : 0;
}

/// Tells a product's reduction that it now gets a folded one, whose top column
/// is any limb.
static void noteFold(WideProgram &program, int product, PairShape shape) {
  const int bits = (shape.digits() - 1) * PairShape::digitBits + limbBits;
  WideOp &reduce = *soleReduction(program, product);
  Residue residue = program.residues[reduce.offset];
  residue.bounds[0] = APInt::getAllOnes(program.bits[product] = bits);
  reduce.offset = int(program.residues.size());
  program.residues.push_back(residue);
}

/// The pair takes the place of the later product. What needs the earlier one
/// moves behind it.
static void merge(WideProgram &program, std::array<int, 2> products) {
  SmallVector<WideOp, 2> sources;
  std::vector<WideOp> before, after;
  std::vector<bool> waits(program.bits.size());
  for (const WideOp &op : program.ops) {
    const bool isSource =
        op.isProduct() && is_contained(products, op.result[0]);
    const bool needs = any_of(op.operand, [&](int operand) {
      return operand != none && waits[operand];
    });
    if (isSource && needs)
      return;
    for (int result : op.result)
      if (result != none)
        waits[result] = isSource || needs;
    if (isSource)
      sources.push_back(op);
    else
      (needs || sources.size() == 2 ? after : before).push_back(op);
  }
  if (sources.size() < 2)
    return;

  PairShape shape = pairShapeOf(program, sources[0]).value_or(PairShape());
  shape.fold = commonFold(program, products, shape);
  program.ops = std::move(before);
  SmallVector<int, 4> factors;
  for (const WideOp &source : sources)
    for (int factor :
         ArrayRef(source.operand).take_front(shape.isSquare ? 1 : 2))
      factors.push_back(program.split(factor, 0, shape.limbs * limbBits));
  const auto [first, second] = appendPair(program, factors, shape.fold);
  for (auto [source, made] : zip_equal(sources, std::array{first, second})) {
    WideOp fit{
        WideKind::Split, {made, none, none, none}, {source.result[0], none}};
    fit.bounded = true;
    program.ops.push_back(fit);
  }
  append_range(program.ops, after);
  if (shape.fold)
    for (int product : products)
      noteFold(program, product, shape);
}

/// At each depth the pairs start first, and what needs them comes last. Of
/// several, one that a later product waits for comes first.
static void sortByDepth(WideProgram &program) {
  const Times times = timesOf(program);
  std::vector<bool> feedsProduct(program.bits.size());
  auto isAwaited = [&](const WideOp &op) {
    return any_of(op.result,
                  [&](int x) { return x != none && feedsProduct[x]; });
  };
  for (const WideOp &op : reverse(program.ops))
    for (int operand : op.operand)
      if (operand != none && (isProductOrPair(program, op) || isAwaited(op)))
        feedsProduct[operand] = true;
  std::ranges::stable_sort(program.ops, {}, [&](const WideOp &op) {
    auto [depth, waits] = times[op.result[0]];
    return std::pair(depth,
                     op.kind == WideKind::Pair ? !isAwaited(op) : 2 + waits);
  });
}

WideProgram reductions::pairProducts(WideProgram program, int chosen,
                                     Arithmetic arithmetic) {
  if (!chosen)
    return program;
  for (auto [index, products] : enumerate(listCandidates(program, arithmetic)))
    if (chosen >> index & 1)
      merge(program, {products.first, products.second});
  sortByDepth(program);
  return program;
}
