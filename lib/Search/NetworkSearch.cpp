// A state is the products done and each column's pending limbs. Every addition
// of two limbs is needed by any network, so only the waste is counted: copying
// a product out of its registers, or adding a bare carry. Each product wastes
// at least one cycle either way, and the best networks waste no more.

#include "karat/Search/NetworkSearch.h"
#include "karat/Methods/Range.h"
#include "karat/Support/Random.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

namespace {
constexpr int maxColumns = 22, maxPending = 5, maxProducts = 64;
constexpr uint64_t ones = allOnes(8);

struct Pending {
  int16_t id, above;
  uint8_t digit;
  /// An addend's limb that nothing has touched.
  bool waiting;

  LimbRange range() const { return {digit, id, above}; }
};

struct Column {
  std::array<Pending, maxPending> limbs;
  int8_t count = 0;

  void push(Pending limb) { limbs[count++] = limb; }
};

struct Chain {
  int8_t start = 0, length = 0;
  /// Places in each column, in rising order, then `none`.
  std::array<std::array<int8_t, 2>, maxColumns> picks;
};

struct State {
  std::array<Column, maxColumns> columns;
  uint64_t done = 0;
  /// How badly it suits the search's leanings.
  int lean = 0;
  int waste = 0, peak = 0, area = 0, nextId = 0, history = none;
};

/// What the code around the leaf keeps in registers.
struct Surroundings {
  std::array<bool, 2> loadsLate, keeps;
  bool loadsAddendsLate, doublesFirst;
  int storedColumns;
};

/// Weights among states of equal waste. No one setting finds the best network
/// for every shape.
struct Leanings {
  int peak, lowColumns, absorbers, caution, noise;
};

class NetworkSearch {
public:
  NetworkSearch(Shape shape, int width, uint64_t seed);
  std::string run();

private:
  struct Candidate {
    int64_t score;
    uint64_t key;
    int parent, product;
    Chain chain;
  };

  void placeAddends(State &state) const;
  bool placeProduct(State &state, int product) const;
  bool bound(const State &state, const Chain &chain, LimbRange *sum) const;
  void apply(State &state, const Chain &chain) const;
  void extend(const State &state, Chain &chain, int column,
              function_ref<void(const Chain &)> found) const;
  uint64_t measure(State &state) const;
  int wasteAhead(const State &state) const;
  void advance(uint64_t allowed);
  void finish(State &state);
  void countCrossTwice(State &state);
  void record(State &state, std::string move);
  void applyAndRecord(State &state, const Chain &chain);
  int columnOf(int product) const {
    return products[product].first + products[product].second;
  }

  Shape shape;
  int width, columns = 0;
  uint64_t salt = 0, stage = 0;
  Surroundings around = {};
  Leanings leanings = {};
  std::vector<std::pair<int, int>> products;
  /// For each limb of a and of b, the products that use it.
  std::array<std::vector<uint64_t>, 2> users;
  std::vector<State> beam;
  std::vector<std::pair<int, std::string>> history;
};
} // namespace

NetworkSearch::NetworkSearch(Shape shape, int width, uint64_t seed)
    : shape(shape), width(width) {
  Random random(seed);
  salt = random.next();
  for (int side : {0, 1}) {
    around.loadsLate[side] = random.oneIn(2);
    around.keeps[side] = random.oneIn(3);
  }
  around.loadsAddendsLate = random.oneIn(2);
  around.doublesFirst = random.oneIn(2);
  around.storedColumns = random.below(3) * shape.longer();
  leanings.peak = 1 << random.between(3, 8);
  int odds = shape.isSquare() ? 1 : 4;
  leanings.lowColumns = random.oneIn(odds + 1) ? 1 << random.between(3, 8) : 0;
  leanings.absorbers = random.oneIn(odds) ? 1 << random.between(2, 8) : 0;
  leanings.caution = random.between(0, 3);
  leanings.noise = 1 << random.between(2, 6);

  users = {std::vector<uint64_t>(shape.a), std::vector<uint64_t>(shape.b)};
  for (int i = 0; i < shape.a; ++i)
    for (int j = shape.isSquare() ? i : 0; j < shape.second(); ++j) {
      users[0][i] |= uint64_t(1) << products.size();
      users[!shape.isSquare()][j] |= uint64_t(1) << products.size();
      products.emplace_back(i, j);
    }
}

void NetworkSearch::placeAddends(State &state) const {
  for (int length : shape.addends)
    for (int column = 0; column < length; ++column)
      state.columns[column].push({int16_t(state.nextId++), none, ones, true});
}

bool NetworkSearch::placeProduct(State &state, int product) const {
  Column *column = &state.columns[columnOf(product)];
  if (column[0].count == maxPending || column[1].count == maxPending)
    return false;
  for (LimbRange limb : productRange(state.nextId, state.nextId + 1, ones))
    column++->push(
        {int16_t(limb.id), int16_t(limb.above), uint8_t(limb.digit), false});
  state.nextId += 2;
  state.done |= uint64_t(1) << product;
  return true;
}

/// Returns whether a carry would be lost.
bool NetworkSearch::bound(const State &state, const Chain &chain,
                          LimbRange *sum) const {
  std::array<ChainColumn, maxColumns> added;
  for (int i = 0; i < chain.length; ++i) {
    for (int side : {0, 1})
      if (int place = chain.picks[i][side]; place != none)
        added[i][side] = state.columns[chain.start + i].limbs[place].range();
    sum[i].id = state.nextId + i;
  }
  return boundChain(added.data(), chain.length, ones, sum) &&
         chain.start + chain.length < columns;
}

void NetworkSearch::apply(State &state, const Chain &chain) const {
  std::array<LimbRange, maxColumns> sum;
  bound(state, chain, sum.data());
  for (int i = 0; i < chain.length; ++i) {
    Column &column = state.columns[chain.start + i];
    int kept = 0;
    for (int place = 0; place < column.count; ++place)
      if (!is_contained(chain.picks[i], place))
        column.limbs[kept++] = column.limbs[place];
    state.waste += 2 - (column.count - kept);
    column.count = int8_t(kept);
    column.push({int16_t(sum[i].id), int16_t(sum[i].above),
                 uint8_t(sum[i].digit), false});
  }
  state.nextId += chain.length;
}

/// The two limbs of a column that are least able to absorb a carry later.
static std::array<int8_t, 2> fullestPair(const Column &column) {
  if (column.count <= 2)
    return {int8_t(column.count ? 0 : none),
            int8_t(column.count > 1 ? 1 : none)};
  std::array<int8_t, maxPending> places = {0, 1, 2, 3, 4};
  auto key = [&](int place) {
    const Pending &limb = column.limbs[place];
    return std::tuple(-int(limb.range().largest(ones)), limb.waiting, place);
  };
  std::sort(places.begin(), places.begin() + column.count,
            [&](int a, int b) { return key(a) < key(b); });
  return {std::min(places[0], places[1]), std::max(places[0], places[1])};
}

/// Lists the ways to go on from `column`: absorb the carry, or add and go on.
void NetworkSearch::extend(const State &state, Chain &chain, int column,
                           function_ref<void(const Chain &)> found) const {
  std::array<LimbRange, maxColumns> sum;
  for (;; ++column) {
    chain.length = int8_t(column - chain.start);
    if (!bound(state, chain, sum.data()))
      return found(chain);
    const Column &here = state.columns[column];
    auto &picks = chain.picks[chain.length++];
    bool absorbs = false;
    for (int8_t place = 0; place < here.count && here.count > 1; ++place) {
      picks = {place, none};
      if (here.limbs[place].range().largest(ones) < ones &&
          !bound(state, chain, sum.data()))
        absorbs = true, found(chain);
    }
    if (absorbs && state.columns[column + 1].count == 0 && column + 1 < columns)
      return;
    picks = fullestPair(here);
  }
}

/// Adds the state's registers to its peak and area, and returns its key.
uint64_t NetworkSearch::measure(State &state) const {
  int live = 0, lowest = columns;
  for (uint64_t rest = stage & ~state.done; rest; rest &= rest - 1)
    lowest = std::min(lowest, columnOf(countr_zero(rest)));
  for (int side : {0, 1})
    for (uint64_t needs : users[side])
      live += (needs & state.done || !around.loadsLate[side]) &&
              (needs & ~state.done || around.keeps[side]);

  uint64_t key = mixBits(state.done + salt);
  bool finished = true;
  state.lean = 0;
  for (uint64_t rest = state.done; rest; rest &= rest - 1)
    state.lean += leanings.lowColumns * columnOf(countr_zero(rest));
  bool crossOnly = columns < shape.result();
  for (int c = 0; c < columns; ++c) {
    const Column &column = state.columns[c];
    finished &= c < lowest && column.count <= 1;
    if (finished && c < around.storedColumns && !crossOnly)
      continue;
    for (int place = 0; place < column.count; ++place) {
      const Pending &limb = column.limbs[place];
      bool twin = place && column.limbs[place - 1].id == limb.id;
      live += !twin && !(limb.waiting && around.loadsAddendsLate);
      bool absorbs = !finished && limb.range().largest(ones) < ones;
      state.lean -= leanings.absorbers * absorbs;
      key += mixBits(salt + (c << 2 | absorbs << 1 | limb.waiting));
    }
  }
  state.peak = std::max(state.peak, live);
  state.area += live;
  return key;
}

/// Quarters of the waste in sight. Wherever a column has more limbs to shed
/// than the one below, a chain must start. Each takes a product of its own
/// stretch of columns, and a limb to absorb its carry, which may take another
/// product.
int NetworkSearch::wasteAhead(const State &state) const {
  std::array<int, maxColumns + 1> coming = {};
  for (uint64_t rest = stage & ~state.done; rest; rest &= rest - 1)
    for (int half : {0, 1})
      ++coming[columnOf(countr_zero(rest)) + half];
  int quarters = 0, below = 0, chains = 0, halves = 0, absorbers = 0;
  for (int c = 0; c <= columns; ++c) {
    const Column &column = state.columns[c];
    int excess = std::max(0, column.count + coming[c] - 1);
    for (int place = 0; place < column.count && below; ++place)
      absorbers += column.limbs[place].range().largest(ones) < ones;
    absorbers += c == columns - 1 ? below : 0;
    chains += std::max(0, excess - below);
    halves += coming[c];
    below = excess;
    if (excess || coming[c])
      continue;
    quarters +=
        std::max({0, 4 * (chains - halves / 2),
                  leanings.caution * (2 * chains - halves / 2 - absorbers)});
    chains = halves = absorbers = 0;
  }
  return quarters;
}

void NetworkSearch::advance(uint64_t allowed) {
  constexpr int wasteWeight = 1 << 16, areaWeight = 4;
  std::vector<Candidate> candidates;
  for (auto [parent, state] : enumerate(beam))
    for (uint64_t rest = allowed & ~state.done; rest; rest &= rest - 1) {
      int product = countr_zero(rest), low = columnOf(product);
      State placed = state;
      if (!placeProduct(placed, product))
        continue;
      auto offer = [&](const Chain &chain) {
        State next = placed;
        apply(next, chain);
        next.waste += chain.length == 0;
        uint64_t key = measure(next);
        candidates.push_back(
            {int64_t(4 * next.waste + wasteAhead(next)) * wasteWeight +
                 int64_t(next.peak) * leanings.peak +
                 int64_t(next.area) * areaWeight + next.lean +
                 int64_t(mixBits(key) % leanings.noise),
             key, int(parent), product, chain});
      };
      offer({});

      // The product's limbs, last in their columns, each join an older one.
      auto lastOf = [&](int c) { return int8_t(placed.columns[c].count - 1); };
      Chain chain;
      for (int start = low;
           start == low || (start >= 0 && placed.columns[start].count > 1);
           --start) {
        chain.start = int8_t(start);
        for (int c = start; c < low; ++c)
          chain.picks[c - start] = fullestPair(placed.columns[c]);
        for (int8_t x = 0; x < lastOf(low); ++x)
          for (int8_t y = 0; y < lastOf(low + 1); ++y) {
            chain.picks[low - start] = {x, lastOf(low)};
            chain.picks[low + 1 - start] = {y, lastOf(low + 1)};
            extend(placed, chain, low + 2, offer);
          }
      }
    }

  std::vector<std::pair<int64_t, int>> order;
  order.reserve(candidates.size());
  for (auto [index, candidate] : enumerate(candidates))
    order.emplace_back(candidate.score, index);
  sort(order);
  std::vector<State> next;
  DenseSet<uint64_t> seen;
  for (auto [score, index] : order) {
    const Candidate &candidate = candidates[index];
    if (!seen.insert(candidate.key >> 1).second)
      continue;
    State &state = next.emplace_back(beam[candidate.parent]);
    auto [i, j] = products[candidate.product];
    placeProduct(state, candidate.product);
    record(state, std::to_string(i) + "*" + std::to_string(j));
    if (candidate.chain.length)
      applyAndRecord(state, candidate.chain);
    else
      ++state.waste;
    measure(state);
    if (int(next.size()) == width)
      break;
  }
  beam = std::move(next);
}

void NetworkSearch::record(State &state, std::string move) {
  history.emplace_back(state.history, std::move(move));
  state.history = int(history.size()) - 1;
}

void NetworkSearch::applyAndRecord(State &state, const Chain &chain) {
  apply(state, chain);
  std::string move = std::to_string(chain.start);
  for (int i = 0; i < chain.length; ++i) {
    move += i ? ',' : ':';
    for (int place : chain.picks[i])
      if (place != none)
        move += char('0' + place);
  }
  record(state, std::move(move));
}

/// Sums what is left with the longest chains there are.
void NetworkSearch::finish(State &state) {
  for (int c = 0; c < columns; ++c)
    while (state.columns[c].count > 1) {
      Chain chain, longest;
      chain.start = int8_t(c);
      chain.picks[0] = fullestPair(state.columns[c]);
      extend(state, chain, c + 1, [&](const Chain &found) { longest = found; });
      applyAndRecord(state, longest);
    }
}

void NetworkSearch::countCrossTwice(State &state) {
  for (Column &column : state.columns)
    if (column.count)
      column.push(column.limbs[0]);
  record(state, "twice");
  placeAddends(state);
  if (!around.doublesFirst || shape.a == 1)
    return;
  Chain doubling{1, int8_t(2 * shape.a - 1), {}};
  doubling.picks.fill({0, 1});
  doubling.picks[doubling.length - 1] = {none, none};
  applyAndRecord(state, doubling);
}

std::string NetworkSearch::run() {
  uint64_t all = maskTrailingOnes<uint64_t>(products.size()), cross = 0;
  for (auto [index, product] : enumerate(products))
    cross |= uint64_t(shape.isSquare() && product.first != product.second)
             << index;
  auto runStage = [&](uint64_t allowed) {
    stage = allowed;
    for (int left = popcount(allowed); left > 0; --left)
      advance(allowed);
    for (State &state : beam)
      finish(state);
  };

  beam.emplace_back();
  if (shape.isSquare()) {
    columns = networkColumns(shape, /*crossProducts=*/true);
    runStage(cross);
  }
  columns = networkColumns(shape, /*crossProducts=*/false);
  for (State &state : beam)
    shape.isSquare() ? countCrossTwice(state) : placeAddends(state);
  runStage(all & ~cross);
  if (beam.empty())
    return productScanning.str();

  auto key = [](const State &s) { return std::tie(s.waste, s.peak, s.area); };
  const State &best = *min_element(
      beam, [&](const State &a, const State &b) { return key(a) < key(b); });
  std::string recipe;
  for (int at = best.history; at != none; at = history[at].first)
    recipe.insert(0, history[at].second + (recipe.empty() ? "" : " "));
  return recipe;
}

bool karat::canSearchNetwork(Arithmetic arithmetic, Shape shape) {
  return arithmetic.productClobbersCarry &&
         allOnes(arithmetic.limbBits) == ones &&
         productsIn(shape) <= maxProducts && shape.result() < maxColumns;
}

const Leaf *karat::searchNetwork(Arithmetic arithmetic, Shape shape, int width,
                                 uint64_t seed) {
  return cantFail(
      getLeaf(arithmetic, shape, NetworkSearch(shape, width, seed).run()));
}
