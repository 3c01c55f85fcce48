// Going forward, each word whose carry is dropped gets a lemma: modulo W it is
// some polynomial, that polynomial lies in [0, W), so the two are equal. For
// the top limb of a Karatsuba node this finds the node's own A B + C + D, which
// its parent uses in place of its instructions. Going backward, the result less
// the product is then rewritten to zero.

#include "Product.h"

#include "Rewriter.h"
#include "Slice.h"
#include "Window.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

constexpr int64_t baseBudget = 1'000'000, budgetPerNode = 200;
constexpr int64_t flatBudget = 300'000;
constexpr unsigned maxSolverFailures = 4, maxNestedLemmas = 200;

/// The words that the goal speaks of. The result's top limb is the last.
static std::vector<Value> wordsOf(const ProductGoal &goal) {
  std::vector<Value> words;
  for (const ProductGoal::Term &term : goal.terms)
    append_range(words, concat<const Value>(term.a, term.b));
  for (const GivenProduct &product : goal.given)
    append_range(words, concat<const Value>(product.a, product.b));
  append_range(words, goal.result);
  return words;
}

namespace {
class Prover {
public:
  Prover(const Graph &graph, const ProductGoal &goal)
      : graph(graph), goal(goal), ranges(graph),
        equations(graph, ranges, wordsOf(goal), goal.given, goal.scalesInSums),
        blocks(graph), rewriter(graph, equations, blocks) {}

  Expected<ProductProof> run();

private:
  /// A polynomial that is congruent to the first, and in the window.
  struct Fit {
    Polynomial polynomial;
    WindowProof proof;
  };

  void visit(Value value);
  void demand(Value word);
  void proveWord(Value word);
  bool proveSignedWord(Value word);
  void proveSignShift(Value shift);
  void proveBorrowIsSign(Value word);
  std::optional<Fit> fit(const Form &form, const Window &window);
  std::optional<Fit> rewriteBack(Form form, const Window &window, bool addends);
  void fitOperands(Form form, const Window &window, WindowProof proof,
                   bool isLast, std::optional<Fit> &best);
  Form formOf(Value word) const;
  Polynomial number(ArrayRef<Value> limbs) const;
  Polynomial product(ArrayRef<Value> a, ArrayRef<Value> b);
  void assume(const GivenProduct &given);
  Polynomial remainder();

  const Graph &graph;
  const ProductGoal &goal;
  Ranges ranges;
  Equations equations;
  Blocks blocks;
  Rewriter rewriter;
  std::set<Value> tried, demanded;
  unsigned solverFailures = 0, nesting = 0;
  std::string solverError;
};
} // namespace

Form Prover::formOf(Value word) const {
  return {equations.unwrapped(word), equations.radixBits(word),
          equations.stage(word)};
}

/// Tries the bounds of `form`, and of what its operands can be rewritten to.
void Prover::fitOperands(Form form, const Window &window, WindowProof proof,
                         bool isLast, std::optional<Fit> &best) {
  auto keep = [&] {
    if (proof.isComplete() || (!best && proof.hasProgress()))
      best = {form.polynomial, proof};
    return proof.isComplete();
  };
  if (keep())
    return;
  for (int blindSteps = isLast ? 2 : 0;;) {
    if (!rewriter.rewriteOperands(form, /*all=*/false) &&
        (blindSteps-- <= 0 || !rewriter.rewriteOperands(form, /*all=*/true)))
      return;
    proof.bound(form.polynomial, blocks, ranges);
    if (keep())
      return;
    if (!form.modulus)
      continue;
    Form cut = form;
    if (isLast)
      rewriter.rewriteCutOperands(cut);
    Polynomial reduced = std::move(cut.polynomial);
    reduced.reduce(*form.modulus);
    if (reduced == form.polynomial)
      continue;
    reduced = blocks.regroup(std::move(reduced), /*linearToo=*/false);
    WindowProof afresh(window, reduced);
    afresh.bound(reduced, blocks, ranges);
    if (afresh.isComplete()) {
      best = {reduced, afresh};
      return;
    }
  }
}

/// Rewrites `form` ever further back until its bounds fit `window`.
std::optional<Prover::Fit> Prover::rewriteBack(Form form, const Window &window,
                                               bool addends) {
  int bits = graph.wordBits;
  std::vector<Reach> reaches{{.carries = false, .lightest = INT_MAX},
                             {.lightest = INT_MAX},
                             {.lightest = 0}};
  for (int limbs = 1; limbs < 2 * int(goal.result.size()); limbs *= 2)
    reaches.push_back({.lightest = -bits * limbs});
  reaches.push_back({.truncated = true});

  std::optional<Fit> best;
  std::optional<WindowProof> proof;
  for (Reach &reach : reaches) {
    reach.addends = addends;
    bool isLast = &reach == &reaches.back();
    if (!rewriter.rewriteSums(form, reach) && proof && !isLast)
      continue;
    if (form.modulus)
      form.polynomial.reduce(*form.modulus);
    form.polynomial =
        blocks.regroup(std::move(form.polynomial), /*linearToo=*/false);
    if (!proof || form.modulus)
      proof.emplace(window, form.polynomial);
    proof->bound(form.polynomial, blocks, ranges);
    rewriter.budget -= 4 * form.polynomial.size();
    fitOperands(form, window, *proof, isLast, best);
    if ((best && best->proof.isComplete()) || rewriter.budget <= 0)
      break;
  }
  return best;
}

// A product's top limb needs its children whole, but not its addends. A counter
// of carries needs the products of which it sees only the upper halves.
std::optional<Prover::Fit> Prover::fit(const Form &form, const Window &window) {
  std::optional<Fit> first =
      rewriteBack(form, window, /*addends=*/!window.slides);
  if (first && first->proof.isComplete())
    return first;
  std::optional<Fit> second =
      rewriteBack(form, window, /*addends=*/window.slides);
  return first && !(second && second->proof.isComplete()) ? first : second;
}

void Prover::proveWord(Value word) {
  if (!tried.insert(word).second || nesting == maxNestedLemmas)
    return;
  ++nesting;
  std::optional<Fit> found =
      fit(formOf(word), {{}, equations.radixBits(word), /*slides=*/true});
  --nesting;
  if (!found)
    return;
  found->polynomial.add(found->proof.slide());
  rewriter.lemmas[word] = {found->polynomial, found->proof.open()};
  if (found->proof.isComplete())
    ranges.tighten(word, found->proof.most().toWord());
}

bool Prover::proveSignedWord(Value word) {
  int bits = graph.wordBits;
  Role role = equations.role(word);
  if (equations.signBits(word).empty() || !(ranges.most(word) >> (bits - 1)) ||
      equations.radixBits(word) != bits ||
      (role != Role::Wrapped && graph[word].op != Op::Select))
    return false;
  std::optional<Fit> found =
      fit(formOf(word), {Dyadic::power(bits - 1, true), bits, /*slides=*/true});
  if (!found || !found->proof.isComplete())
    return false;
  found->polynomial.add(found->proof.slide());
  found->polynomial.add(equations.term(equations.signBits(word).front()),
                        Dyadic::power(bits));
  rewriter.lemmas[word] = {found->polynomial, {}, /*isSigned=*/true};
  tried.insert(word);
  return true;
}

/// A small signed number, shifted right, is just the mask of its sign.
void Prover::proveSignShift(Value shift) {
  const Node &node = graph[shift];
  Form number{equations.term(node.a), std::nullopt, equations.stage(shift)};
  if (auto lemma = rewriter.lemmas.find(node.a);
      lemma != rewriter.lemmas.end() && lemma->second.unless.isZero())
    number.polynomial = lemma->second.value;
  number.polynomial.add(equations.term(node.b),
                        Dyadic::power(graph.wordBits, true));
  std::optional<Fit> found =
      fit(number, {Dyadic::power(node.imm, true), int(node.imm) + 1, false});
  if (!found || !found->proof.isComplete()) {
    demanded.insert(shift);
    return;
  }
  rewriter.lemmas[shift].value.add(equations.term(node.b),
                                   Dyadic::of(graph.allOnes));
}

/// Taking an absolute value borrows just when the number was negative, and code
/// may use that borrow as the sign.
void Prover::proveBorrowIsSign(Value word) {
  Value sign = equations.negatingBit(word);
  Form excess{equations.solve(word + 1), std::nullopt, equations.stage(word)};
  excess.polynomial.add(equations.term(sign), Dyadic::power(0, true));
  std::optional<Fit> found = fit(excess, {{}, 0, /*slides=*/false});
  if (!found || !found->proof.isComplete())
    return;
  proveWord(word);
  equations.equate(word + 1, sign);
}

void Prover::demand(Value word) {
  proveWord(word);
  auto lemma = rewriter.lemmas.find(word);
  if (lemma != rewriter.lemmas.end() && lemma->second.unless.isZero())
    return;
  if (!isLowPart(graph[word].op) || !demanded.insert(word).second ||
      solverFailures == maxSolverFailures)
    return;
  Expected<bool> isZero = isZeroInSlice(graph, ranges, word + 1);
  if (!isZero) {
    solverError = toString(isZero.takeError());
    solverFailures = maxSolverFailures;
  } else if (*isZero) {
    ranges.tighten(word + 1, 0);
    rewriter.lemmas.erase(word);
    demanded.erase(word);
  } else {
    ++solverFailures;
  }
}

void Prover::visit(Value value) {
  bool isLow = isLowPart(graph[value].op);
  if (!equations.isLive(value) && !(isLow && equations.isLive(value + 1)))
    return;
  ranges.visit(value);
  if (!equations.isLive(value))
    return;
  if (Value word = equations.signedWord(value))
    ranges.tighten(value, ranges.most(word) >> (graph.wordBits - 1));
  equations.visit(value);
  if (graph[value].op == Op::SignShift)
    proveSignShift(value);
  else if (equations.negatingBit(value) && equations.isLive(value + 1))
    proveBorrowIsSign(value);
  else if (!proveSignedWord(value) && equations.role(value) == Role::Wrapped &&
           equations.isNeededExactly(value))
    proveWord(value);
}

Polynomial Prover::number(ArrayRef<Value> limbs) const {
  Polynomial sum;
  for (auto [i, limb] : enumerate(limbs))
    sum.add(equations.term(limb), Dyadic::power(graph.wordBits * i));
  return sum;
}

Polynomial Prover::product(ArrayRef<Value> a, ArrayRef<Value> b) {
  Polynomial first = blocks.fold(number(a));
  return blocks.unfoldLinear(first * blocks.fold(number(b)));
}

/// The top limb gets the lemma that its own instructions would have earned it.
/// Where only the low limbs are used, the lowest does.
void Prover::assume(const GivenProduct &given) {
  int index =
      equations.isLive(given.result.back()) ? given.result.size() - 1 : 0;
  Polynomial excess =
      given.parts.empty() ? product(given.a, given.b) : Polynomial();
  for (auto [times, firstOfA, firstOfB, limbs] : given.parts)
    excess.add(
        product(ArrayRef(given.a).drop_front(firstOfA).take_front(limbs),
                ArrayRef(given.b).drop_front(firstOfB).take_front(limbs)),
        Dyadic::of(times));
  excess.add(number(given.result), Dyadic::power(0, true));
  Value limb = given.result[index];
  Polynomial &value = rewriter.lemmas[limb].value = Polynomial::variable(limb);
  value.add(excess, Dyadic::power(-int(graph.wordBits) * index));
}

/// The result less the terms, rewritten as far as it goes.
Polynomial Prover::remainder() {
  int bits = graph.wordBits, top = goal.result.size() - 1;
  int modulus = bits - goal.spareBits;
  Form form{{}, modulus};
  form.polynomial.add(number(goal.result), Dyadic::power(-bits * top));
  for (const ProductGoal::Term &term : goal.terms)
    form.polynomial.add(product(term.a, term.b),
                        -term.times.shifted(-bits * top));
  for (Value limb : goal.result)
    form.stage = std::max(form.stage, equations.stage(limb));

  do {
    rewriter.rewriteSums(form, {.addends = true, .truncated = true});
    form.polynomial.reduce(modulus);
    form.polynomial =
        blocks.regroup(std::move(form.polynomial), /*linearToo=*/false);
  } while (rewriter.rewriteOperands(form, /*all=*/true) ||
           rewriter.rewriteCutOperands(form));

  // Only some of the limb products in a product of blocks may vanish.
  form.polynomial.reduce(modulus);
  Polynomial limbs;
  for (const auto &[monomial, factor] : form.polynomial.terms()) {
    if (!monomial.second || rewriter.budget <= 0) {
      limbs.add(monomial, factor);
      continue;
    }
    Polynomial products =
        blocks.unfold(monomial.first) * blocks.unfold(monomial.second);
    rewriter.budget -= products.size();
    limbs.add(products, factor);
  }
  limbs.reduce(modulus);
  Polynomial rest;
  auto isZero = [&](Variable x) {
    return x && !blocks.isBlock(x) && !ranges.most(x);
  };
  for (const auto &[monomial, factor] : limbs.terms())
    if (!isZero(monomial.first) && !isZero(monomial.second))
      rest.add(monomial, factor);
  Polynomial flat = rest;
  int64_t left = rewriter.budget;
  rewriter.budget = std::min(left, flatBudget);
  rewriter.flatten(flat, modulus);
  rewriter.budget = left;
  return flat.isZero() ? flat : rest;
}

Expected<ProductProof> Prover::run() {
  rewriter.demand = [this](Value word) { demand(word); };
  rewriter.budget = baseBudget;
  for (auto [word, most] : goal.bounds)
    ranges.tighten(word, most);
  for (Value value = 1; value < graph.size(); ++value)
    rewriter.budget += equations.isLive(value) * budgetPerNode;
  ArrayRef<GivenProduct> given = goal.given;
  for (Value value = 1; value < graph.size(); ++value) {
    if (!given.empty() && given.front().result.front() == value)
      assume(given.consume_front());
    visit(value);
  }

  Polynomial rest = remainder();
  ProductProof proof{rest.isZero(), rewriter.budget <= 0};
  if (proof.holds)
    return proof;
  if (!solverError.empty())
    return make_error<Failure>(ExitCode::NotProved, solverError);
  proof.wrapped.assign(demanded.begin(), demanded.end());
  for (const auto &[monomial, factor] : rest.terms())
    if (!blocks.isBlock(monomial.first))
      proof.leftOver = monomial.first;
  return proof;
}

Expected<ProductProof> karat::proof::proveProduct(const Graph &graph,
                                                  const ProductGoal &goal) {
  return Prover(graph, goal).run();
}
