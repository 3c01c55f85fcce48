// A pass is cut into *segments*, within which no span starts or ends. Each term
// is one carry chain through the segments that it covers. Where it ends, its
// carry goes to a chain that starts there, or runs on alone, or else joins a
// *counter*: a small signed number that one chain adds for all such carries.
// These belong to a *group*, which is a run of terms with no other action
// between.

#include "Methods/Schemes/Writer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <set>

using namespace karat;
using namespace karat::schemes;
using namespace llvm;

constexpr LimbKind add = LimbKind::Add, subtract = LimbKind::Sub;

namespace {
class PassWriter {
public:
  PassWriter(Writer &out, const Pass &pass) : out(out) {
    for (const Action &action : pass.actions)
      states.push_back({action});
  }

  void writeSegment(int first, int end);

private:
  /// An action, and its variables.
  struct State {
    enum Role : uint8_t { Idle, Taken, Chained };

    const Action &action;
    /// Of a term, in this segment. One that is taken is loaded as the number.
    Role role = Idle;
    /// Its chain's carry, as a mask; the term's sign; the limb that scaling or
    /// a running sum passes up; and the factor.
    int carry = none, sign = none, above = none, factor = none;
    /// In the last term of a group.
    int counter = none;
    bool mayBeNegative = false;

    LimbKind kind() const {
      return action.kind == Action::Subtract ? subtract : add;
    }
    bool isSigned() const { return action.sign.limbs; }
  };

  bool covers(const Action &action) const {
    return start >= action.at && start < action.at + action.span.limbs;
  }
  Span spanOf(const Action &action, int first, int count) const {
    return action.span.part(start - action.at + first, count);
  }
  int newZero() {
    const int variable = out.newVariable();
    out.zero(variable);
    return variable;
  }
  void apply(LimbKind kind, int x, int y) {
    out.startChain(kind);
    out.chain(kind, x, y);
  }
  void prepare();
  void joinChains(MutableArrayRef<State> group);
  void count(State &ended, State &last);
  void writeSlice(int first, ArrayRef<int> limbs);
  void addTerm(State &state, int first, ArrayRef<int> limbs);
  void addCounter(const State &state, ArrayRef<int> limbs);
  void transform(const State &state, ArrayRef<int> limbs);

  Writer &out;
  std::vector<State> states;
  /// Those that the segment needs: all after the last `Fits` that it is past.
  MutableArrayRef<State> needed;
  int start = 0;
  SmallVector<int, 4> terms;
};
} // namespace

/// A mask is minus its bit. A negated term lacks the ones above its top.
void PassWriter::count(State &ended, State &last) {
  if (last.counter == none)
    last.counter = newZero();
  const bool adds = ended.kind() == add;
  apply(adds ? subtract : add, last.counter, std::exchange(ended.carry, none));
  if (ended.isSigned())
    apply(ended.kind(), last.counter, ended.sign);
  last.mayBeNegative |= !adds || ended.isSigned();
}

void PassWriter::joinChains(MutableArrayRef<State> group) {
  auto hasEnded = [](const State &state) {
    return state.carry != none && state.role != State::Chained;
  };
  for (State &state : group) {
    if (state.role != State::Chained || state.carry != none)
      continue;
    if (state.isSigned()) {
      out.reach(state.action.sign);
      out.load(state.sign = out.newVariable(), state.action.sign);
      out.copy(state.carry = out.newVariable(), state.sign);
      continue;
    }
    State *before = find_if(group, [&](const State &other) {
      return hasEnded(other) && !other.isSigned() &&
             other.kind() == state.kind();
    });
    state.carry =
        before == group.end() ? newZero() : std::exchange(before->carry, none);
  }
  const bool isAlone =
      count_if(group, hasEnded) == 1 && group.back().counter == none;
  for (State &state : group)
    if (hasEnded(state) && (!isAlone || state.isSigned()))
      count(state, group.back());
}

/// Gives the actions their roles and variables for the segment.
void PassWriter::prepare() {
  needed = states;
  for (auto [index, state] : enumerate(states))
    if (state.action.kind == Action::Fits && start >= state.action.at)
      needed = MutableArrayRef(states).drop_front(index + 1);
  bool isZero = true;
  for (MutableArrayRef<State> rest = needed; !rest.empty();) {
    const MutableArrayRef<State> group = rest.take_while(
        [](const State &state) { return state.action.isTerm(); });
    rest = rest.drop_front(std::max<size_t>(group.size(), 1));
    for (State &state : group) {
      const bool isPlain = state.kind() == add && !state.isSigned();
      state.role = !covers(state.action) ? State::Idle
                   : isZero && isPlain   ? State::Taken
                                         : State::Chained;
      isZero &= state.role == State::Idle;
    }
    if (!group.empty())
      joinChains(group);
    isZero = false;
  }
  for (State &state : needed) {
    const Action::Kind kind = state.action.kind;
    if ((kind == Action::Double || kind == Action::RunningSum) &&
        state.carry == none)
      state.carry = newZero();
    if (kind >= Action::Scale && state.above == none)
      state.above = newZero();
    if (kind == Action::Scale && state.factor == none)
      state.factor = out.constant(state.action.factor);
  }
}

void PassWriter::addTerm(State &state, int first, ArrayRef<int> limbs) {
  const bool runsOn = state.role != State::Chained;
  const int zero = runsOn ? out.zeroIn(terms[0]) : none;
  if (!runsOn)
    out.reach(spanOf(state.action, first, int(limbs.size())));
  out.startChain(state.kind(), state.carry);
  for (auto [index, limb] : enumerate(limbs)) {
    const size_t place = index % terms.size();
    if (ArrayRef<int> burst = ArrayRef(terms).take_front(limbs.size() - index);
        !runsOn && place == 0)
      out.load(burst,
               spanOf(state.action, first + int(index), int(burst.size())));
    if (state.isSigned())
      out.flip(terms[place], state.sign);
    out.chain(state.kind(), limb, runsOn ? zero : terms[place]);
  }
  out.saveCarry(state.carry, state.kind());
}

/// What is left of it after these limbs is its sign plus their carry.
void PassWriter::addCounter(const State &state, ArrayRef<int> limbs) {
  const int zero = out.zeroIn(terms[0]);
  int extension = zero;
  if (state.mayBeNegative) {
    out.copy(extension = out.newVariable(), state.counter);
    apply(add, extension, extension);
    out.saveCarry(extension, add);
  }
  apply(add, limbs[0], state.counter);
  for (int limb : limbs.drop_front())
    out.chain(add, limb, extension);
  out.copy(state.counter, extension);
  out.chain(add, state.counter, zero);
}

void PassWriter::transform(const State &state, ArrayRef<int> limbs) {
  if (state.action.kind == Action::Scale) {
    for (int limb : limbs)
      out.scale(limb, state.above, state.factor);
    return;
  }
  const bool doubles = state.action.kind == Action::Double;
  out.startChain(add, state.carry);
  int below = state.above;
  for (int limb : limbs)
    out.chain(add, limb, doubles ? limb : std::exchange(below, limb));
  out.saveCarry(state.carry, add);
  if (!doubles)
    out.copy(state.above, below);
}

void PassWriter::writeSlice(int first, ArrayRef<int> limbs) {
  const State *taken = find_if(
      needed, [](const State &state) { return state.role == State::Taken; });
  if (taken == needed.end()) {
    for (int limb : limbs)
      out.zero(limb);
  } else {
    const Span span = spanOf(taken->action, first, int(limbs.size()));
    out.reach(span);
    out.load(limbs, span);
  }
  for (State &state : needed) {
    const Action &action = state.action;
    if (action.isTerm() && state.carry != none)
      addTerm(state, first, limbs);
    if (state.counter != none)
      addCounter(state, limbs);
    if (action.kind >= Action::Double)
      transform(state, limbs);
    if (action.kind == Action::Put && covers(action)) {
      out.reach(spanOf(action, first, int(limbs.size())));
      out.store(limbs, spanOf(action, first, int(limbs.size())));
    }
  }
}

void PassWriter::writeSegment(int first, int end) {
  start = first;
  prepare();
  SmallVector<Span> spans;
  for (const State &state : needed)
    if (covers(state.action))
      spans.push_back(spanOf(state.action, 0, end - first));
  auto newVariables = [&](int count) {
    return map_to_vector(seq(count), [&](int) { return out.newVariable(); });
  };
  terms = newVariables(out.burst());
  out.forEachSlice(end - first, spans, [&](int offset, int count) {
    writeSlice(offset, newVariables(count));
  });
}

static void writePass(Writer &out, const Pass &pass) {
  std::set<int> bounds = {pass.first, pass.end};
  for (const Action &action : pass.actions)
    for (int bound : {action.at, action.at + action.span.limbs})
      bounds.insert(std::clamp(bound, pass.first, pass.end));
  out.enter(pass);
  PassWriter writer(out, pass);
  for (auto [first, end] : zip(bounds, drop_begin(bounds)))
    writer.writeSegment(first, end);
}

void Writer::write(const Description &description) {
  for (const Step &step : description.steps)
    std::visit(makeVisitor([&](const Differences &own) { subtract(own); },
                           [&](const Product &own) { multiply(own); },
                           [&](const Pass &own) { writePass(*this, own); }),
               step);
}
