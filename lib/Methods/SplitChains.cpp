// The quadratic method for a target whose multiplications leave the carry alone
// and give each half of a product separately. The halves are piled up in their
// columns, and carry chains each take two limbs from a run of columns. A chain
// ends in a product's high limb, which is at most W - 2 and so absorbs the
// carry. That makes 2 n^2 - 2 additions for n limbs.

#include "LeafBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

namespace {
struct Entry {
  /// Lower goes first. Sums and addends are below all products.
  int rank = none;
  /// A limb, or else the half of a product that is made when it is needed.
  int limb = none, product = none;
  bool isHigh = false;
};

class Piles {
public:
  Piles(LeafBuilder &builder, int length) : builder(builder), columns(length) {}

  void addLimbs(ArrayRef<int> limbs) {
    for (auto [column, limb] : zip(columns, limbs))
      if (limb != zeroLimb)
        column.push_back({none, limb});
  }

  void addProduct(int i, int j, int rank, bool byHalves) {
    for (bool isHigh : {false, true})
      columns[i + j + isHigh].push_back(
          {2 * rank + isHigh, none, int(products.size()), isHigh});
    products.push_back({builder.a[i], builder.b[j], byHalves, {}});
  }

  /// Adds twice `limbs`, whose carry the only limb above them absorbs.
  void addTwice(Limbs limbs) {
    Limbs again = limbs;
    limbs.push_back(take(int(limbs.size()), 0));
    again.push_back(zeroLimb);
    Limbs doubled = builder.chain(ArrayRef(limbs).drop_front(),
                                  ArrayRef(again).drop_front());
    doubled.insert(doubled.begin(), zeroLimb);
    addLimbs(doubled);
  }

  /// The styles repeat, one for each chain.
  Limbs sum(StringRef styles) {
    for (std::vector<Entry> &column : columns)
      stable_sort(column, [](const Entry &a, const Entry &b) {
        return a.rank < b.rank;
      });
    Limbs result;
    for (int first = 0, count = 0; first < int(columns.size()); ++first) {
      while (columns[first].size() > 1)
        addChain(first, styles[count++ % styles.size()]);
      result.push_back(take(first, 0));
    }
    return result;
  }

private:
  struct Product {
    int x, y;
    bool byHalves;
    Limbs halves;
  };

  int take(int column, size_t index) {
    std::vector<Entry> &pile = columns[column];
    if (index >= pile.size())
      return zeroLimb;
    Entry entry = pile[index];
    pile.erase(pile.begin() + index);
    if (entry.product == none)
      return entry.limb;
    Product &product = products[entry.product];
    if (product.halves.empty())
      product.halves = builder.multiply(product.x, product.y, product.byHalves);
    return product.halves[entry.isHigh];
  }

  void addChain(int first, char style) {
    bool joins = toLower(style) == 'j', isLong = isUpper(style);
    Limbs x, y;
    size_t below = 0;
    for (int column = first; column < int(columns.size()); ++column) {
      std::vector<Entry> &pile = columns[column];
      size_t height = pile.size();
      size_t high = find_if(pile, std::mem_fn(&Entry::isHigh)) - pile.begin();
      bool ends = (height < 2 || (height < below && !isLong)) &&
                  (high < height || height == 0);
      size_t index = ends ? high : joins && height > 2 && pile[0].rank == none;
      x.push_back(take(column, index));
      y.push_back(ends ? zeroLimb : take(column, index));
      if (ends)
        break;
      below = height;
    }
    for (auto [offset, limb] : enumerate(builder.chain(x, y))) {
      std::vector<Entry> &pile = columns[first + offset];
      auto products = find_if(pile, [](Entry &e) { return e.rank != none; });
      pile.insert(products, {none, limb});
    }
  }

  LeafBuilder &builder;
  std::vector<std::vector<Entry>> columns;
  std::vector<Product> products;
};
} // namespace

static int rankOf(char order, int i, int j, const Shape &shape) {
  int span = 2 * (shape.a + shape.second());
  switch (order) {
  case 'c': // by columns
    return (i + j) * span + i;
  case 'e': // by rows, the even products first
    return (2 * i + j % 2) * span + j;
  case 'h': // along the first row and down the last column, then inward
    return std::min(i, shape.second() - 1 - j) * span + i + j;
  default:
    return i * span + j;
  }
}

Limbs karat::buildSplitChains(LeafBuilder &builder) {
  const Shape &shape = builder.shape;
  const LeafStyle &style = builder.style;
  Piles piles(builder, shape.result());
  if (shape.isSquare()) {
    Piles cross(builder, networkColumns(shape, /*crossProducts=*/true));
    for (int i = 0; i < shape.a; ++i) {
      piles.addProduct(i, i, i, i < style.byHalves);
      for (int j = i + 1; j < shape.a; ++j)
        cross.addProduct(i, j, rankOf(style.order, i, j, shape), false);
    }
    if (shape.a > 1)
      piles.addTwice(cross.sum(style.chains));
  } else {
    for (int i = 0; i < shape.a; ++i)
      for (int j = 0; j < shape.b; ++j)
        piles.addProduct(i, j, rankOf(style.order, i, j, shape),
                         i * shape.b + j < style.byHalves);
  }
  for (const Limbs &addend : builder.addends)
    piles.addLimbs(addend);
  return piles.sum(style.chains);
}
