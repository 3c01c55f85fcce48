// Replays a summation network: products and carry chains over columns of
// pending limbs. Nothing in the recipe is trusted.

#include "LeafBuilder.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace karat;
using namespace llvm;

namespace {
class Network {
public:
  explicit Network(LeafBuilder &builder)
      : builder(builder), columns(builder.shape.result()),
        summingCross(builder.shape.isSquare()) {
    if (!summingCross)
      placeAddends();
  }

  bool apply(StringRef move) {
    if (move == "twice")
      return countCrossTwice();
    return move.contains(':') ? chain(move) : multiply(move);
  }

  std::optional<Limbs> finish() const {
    const Shape &shape = builder.shape;
    size_t products =
        shape.isSquare() ? shape.a * (shape.a + 1) / 2 : shape.a * shape.b;
    if (done.size() != products)
      return std::nullopt;
    Limbs sum;
    for (const Limbs &column : columns) {
      if (column.size() > 1)
        return std::nullopt;
      sum.push_back(column.empty() ? zeroLimb : column[0]);
    }
    return sum;
  }

private:
  void placeAddends() {
    for (const Limbs &addend : builder.addends)
      for (auto [column, limb] : enumerate(addend))
        columns[column].push_back(limb);
  }

  bool countCrossTwice() {
    if (!std::exchange(summingCross, false))
      return false;
    for (Limbs &column : columns)
      append_range(column, Limbs(column));
    placeAddends();
    return true;
  }

  /// "i*j"
  bool multiply(StringRef move) {
    auto [left, right] = move.split('*');
    unsigned i = 0, j = 0;
    if (left.getAsInteger(10, i) || right.getAsInteger(10, j) ||
        i >= builder.a.size() || j >= builder.b.size() ||
        !done.emplace(i, j).second)
      return false;
    if (builder.shape.isSquare() && (summingCross ? i >= j : i != j))
      return false;
    Limbs product = builder.multiply(builder.a[i], builder.b[j]);
    columns[i + j].push_back(product[0]);
    columns[i + j + 1].push_back(product[1]);
    return true;
  }

  /// "column:picks,picks,...", each pick a pending limb's place in its column.
  bool chain(StringRef move) {
    auto [first, list] = move.split(':');
    size_t start = 0;
    if (first.getAsInteger(10, start) || start >= columns.size())
      return false;
    std::array<Limbs, 2> sides;
    size_t end = start;
    for (StringRef picks : split(list, ',')) {
      if (end == columns.size() || picks.size() > 2)
        return false;
      Limbs &column = columns[end++];
      for (size_t side : {0, 1}) {
        sides[side].push_back(zeroLimb);
        if (side >= picks.size())
          continue;
        size_t place = picks[side] - '0';
        if (place >= column.size() || column[place] == none)
          return false;
        sides[side].back() = std::exchange(column[place], none);
      }
      erase(column, none);
    }
    if (int(end) < networkColumns(builder.shape, summingCross) &&
        builder.carries(sides[0], sides[1]))
      return false;
    for (int limb : builder.chain(sides[0], sides[1]))
      columns[start++].push_back(limb);
    return true;
  }

  LeafBuilder &builder;
  std::vector<Limbs> columns;
  std::set<std::pair<unsigned, unsigned>> done;
  bool summingCross;
};
} // namespace

Expected<Limbs> karat::buildNetwork(LeafBuilder &builder, StringRef recipe) {
  Network network(builder);
  for (StringRef move : split(recipe, ' '))
    if (!network.apply(move))
      return badInput("the leaf's move " + quote(move) + " is not valid");
  if (std::optional<Limbs> sum = network.finish())
    return *sum;
  return badInput("the leaf's network leaves its product unfinished");
}
