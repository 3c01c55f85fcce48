#include "Attempt.h"

#include "Algebra/Product.h"
#include "Calls.h"
#include "Division.h"
#include "Forms/Goal.h"
#include "Residues/Residues.h"
#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

// Budgets of the search for a failing input, in nodes evaluated.
constexpr uint64_t quickWork = 500'000, randomWork = 100'000'000;
constexpr uint64_t climbWork = 100'000'000;
constexpr size_t maxClimbs = 2;
/// The same in instructions run, where the graph lacks what calls compute.
constexpr uint64_t randomSteps = 2'000'000;
/// A run with more calls is a long one.
constexpr unsigned fewCalls = 100;

constexpr StringLiteral aboutOperands =
    "if the code relies on a limit on its operands, state it with --prime or "
    "in a --spec file; otherwise keep the carry there, or prove the routine's "
    "parts as functions of their own";
constexpr StringLiteral aboutParts =
    "prove the routine's parts as functions of their own, or write that step "
    "with sums, products, shifts and masks";

static Run runWith(Routines *routines, Graph &graph, const Subject &subject,
                   Call call) {
  call.routines = routines;
  return Machine(graph, subject.program, subject.isa, call).run();
}

Attempt::Attempt(const Subject &subject, parts::Knowledge *knowledge)
    : subject(subject), graph(subject.wordBits),
      call(subject.call(graph, nullptr)), knowledge(knowledge),
      tracker(knowledge
                  ? std::make_unique<parts::Tracker>(*knowledge, graph, call)
                  : nullptr),
      run(runWith(tracker.get(), graph, subject, call)),
      refuter(subject, graph, run) {}

SmallVector<unsigned> Attempt::tellingResults(unsigned operand) const {
  SmallVector<unsigned> results;
  for (unsigned result = 0; result < call.resultLimbs.size(); ++result)
    if (run.lateReads[operand] >> result & 1 &&
        !subject.conditions.describesField(operand))
      results.push_back(result);
  return results;
}

static ProgramGoal goalOf(const Subject &subject, const Call &call,
                          const Run &run) {
  ProgramGoal goal{subject.specification, {}, run.result};
  for (size_t operand = 0; operand < subject.operands.size(); ++operand)
    goal.arguments.push_back(call.operands[operand].limbs);
  return goal;
}

Expected<bool> Attempt::provesProduct() {
  if (run.makesCalls && !subject.claim.specification) {
    Expected<std::optional<SharedProducts>> calls = proveByCalls(subject);
    if (!calls)
      return calls.takeError();
    if (*calls) {
      shared = **calls;
      return true;
    }
  }
  std::vector<Words> factors = goalOf(subject, call, run).arguments;
  if (divides(graph, run.result)) {
    Words operands;
    for (const Words &factor : factors)
      append_range(operands, factor);
    if (Expected<bool> holds =
            isProduct(Extractor(graph).extract(operands, run.result),
                      factors.front().size(), factors.back().size());
        !holds || *holds)
      return holds;
  }
  Expected<ProductProof> proof = proveProduct(
      graph, ProductGoal::of(run.result, factors.front(), factors.back()));
  if (!proof)
    return proof.takeError();
  append_range(wrapped, proof->wrapped);
  return proof->holds;
}

Expected<bool> Attempt::provesSteps() {
  Expected<ProgramProof> proof =
      proveProgram(graph, goalOf(subject, call, run));
  if (!proof)
    return proof.takeError();
  if (!proof->stuckAt)
    return true;
  wrapped = proof->wrapped;
  suspects = proof->suspects;
  gap = {"cannot show that the code computes " +
             subject.specification.steps[*proof->stuckAt].origin,
         std::nullopt, aboutParts.str()};
  return false;
}

bool Attempt::provesByForms() {
  Inputs inputs(subject);
  FormProof proof = proveByForms(graph, goalOf(subject, call, run),
                                 [&] { return inputs.fresh(); });
  if (proof.gap == FormProof::None)
    return true;
  std::string result = subject.resultNameOf(proof.result);
  if (proof.gap == FormProof::Reduction) {
    shownOfResult = "that " + result + " is congruent to the answer";
    gap = {"cannot show that " + result + " is below the modulus", std::nullopt,
           "check the final subtraction; if the result need not be reduced, "
           "give --form lazy, or karat.congruent in a --spec file"};
  } else if (gap) {
    // A source op says more than an instruction.
  } else if (proof.gap == FormProof::Budget) {
    gap = {"the proof ran out of its budget", proof.place, aboutParts.str()};
  } else if (proof.gap == FormProof::Meaning) {
    gap = {"cannot follow the specification of " + result, std::nullopt,
           "beside a remainder, use no logic on two wide values, and make the "
           "modulus a constant or an argument that is asserted to be odd"};
  } else if (proof.isCarry) {
    gap = {"cannot show that nothing is lost where this overflows", proof.place,
           aboutOperands.str()};
  } else {
    gap = {proof.place ? "cannot show how this value enters " + result
                       : "cannot show that the parts make up " + result,
           proof.place, aboutParts.str()};
  }
  // The search climbs towards that overflow.
  for (Value value = graph.size(); proof.isCarry && value-- > 1;)
    if (graph[value].place == proof.place &&
        is_contained({Op::Sum, Op::Difference}, graph[value].op)) {
      wrapped.insert(wrapped.begin(), value);
      break;
    }
  return false;
}

/// The code compares a sum with one of its own terms, to find the carry.
static bool comparesForCarries(const Graph &graph) {
  for (Value value = 1; value < graph.size(); ++value) {
    const Node &node = graph[value];
    for (auto [sum, term] : {Parts{node.a, node.b}, Parts{node.b, node.a}})
      if (node.op == Op::Borrow && graph[sum].op == Op::Sum &&
          graph[term].secret && (graph[sum].a == term || graph[sum].b == term))
        return true;
  }
  return false;
}

// The first two methods are the fastest on Karat's own kernels. They ignore the
// preconditions, so they prove more than is asked.
Expected<bool> Attempt::provesResult() {
  const Specification &specification = subject.specification;
  if (subject.claim.specification)
    if (Expected<bool> holds =
            proveResidue(subject, graph, goalOf(subject, call, run),
                         run.makesCalls ? &shared : nullptr);
        !holds || *holds)
      return holds;
  if (reduces(specification))
    return provesByForms();
  bool isProduct =
      specification.isProduct() &&
      specification.bits(specification.results[0]) <= 2 * maxOperandBits;
  bool formsFirst = isProduct && comparesForCarries(graph);
  if (formsFirst && provesByForms())
    return true;
  Expected<bool> holds = isProduct ? provesProduct() : provesSteps();
  if (!holds || *holds || formsFirst)
    return holds;
  // The forms take seconds to fail, and most faults are found in less.
  wrongValue = refuter.tryKnown(suspects);
  if (!wrongValue)
    wrongValue = refuter.tryInputs(randomWork / 10);
  return !wrongValue && provesByForms();
}

/// The result isn't proved. Is it wrong?
std::optional<Refutation> Attempt::search() {
  std::optional<Refutation> found;
  for (Value word : ArrayRef(wrapped).take_front(maxClimbs))
    if (!found)
      found = refuter.provokeWrap(word, climbWork);
  return found ? found : refuter.tryInputs(randomWork);
}

Error Attempt::judgeResult() {
  wrongValue = refuter.tryInputs(quickWork);
  if (!wrongValue) {
    Expected<bool> holds = provesResult();
    if (!holds)
      return holds.takeError();
    if (*holds) {
      shownOfResult = "the result";
      return Error::success();
    }
  }
  if (!wrongValue)
    wrongValue = search();
  if (wrongValue) {
    shownOfResult.clear();
    refutations.push_back(*wrongValue);
  } else {
    doubts.push_back(*gap);
  }
  return Error::success();
}

Error Attempt::judgeParts() {
  if (tracker->proves(run.result)) {
    shownOfResult = "the result";
    return Error::success();
  }
  if (!knowledge->lemmas.error.empty())
    return createStringError(knowledge->lemmas.error);
  if (!tracker->isWorthRepeating &&
      (subject.claim.triesLongRuns || tracker->calls <= fewCalls))
    wrongValue = refuter.tryRuns(randomSteps);
  if (wrongValue)
    refutations.push_back(*wrongValue);
  else
    doubts.push_back(
        {"cannot show that the code computes " + tracker->stuckAt(),
         std::nullopt, aboutParts.str()});
  return Error::success();
}

/// All but the result: timing, memory and the ABI.
void Attempt::judgePromises() {
  if (run.fault || !run.lapses.empty())
    append_range(refutations, refuter.confirmFaults());
  auto isRefuted = [&](StringRef message) {
    return any_of(refutations,
                  [&](const Refutation &r) { return r.message == message; });
  };
  if (const std::optional<Fault> &fault = run.fault) {
    // A run on numbers may have another name for a leak or a stray address.
    bool isExplained = any_of(refutations, [&](const Refutation &refutation) {
      return fault->kind == Fault::Leak ? refutation.samples.size() == 2
                                        : refutation.place == fault->place;
    });
    if (!isExplained)
      doubts.push_back(
          {(fault->kind == Fault::Broken ? "cannot rule out that " : "") +
               fault->message,
           fault->place, fault->advice});
  }
  for (const Fault &lapse : run.lapses)
    if (!isRefuted(lapse.message))
      doubts.push_back({"cannot rule out that " + lapse.message, lapse.place});
  uint64_t work = randomWork;
  for (const Obligation &obligation : run.obligations) {
    if (obligation.actual == obligation.expected ||
        isRefuted(obligation.otherwise))
      continue;
    if (std::optional<Refutation> found = refuter.breach(obligation, work)) {
      refutations.push_back(*found);
      continue;
    }
    doubts.push_back({"cannot rule out that " + obligation.otherwise,
                      run.returnedAt,
                      "save it and restore it, and do no arithmetic on it"});
    work = quickWork;
  }
}

Outcome Attempt::report() const {
  auto describe = [&](std::optional<uint64_t> place) {
    return place ? subject.program.describe(*place) : "";
  };
  std::vector<Finding> findings;
  for (const Refutation &refutation : refutations) {
    findings.push_back({refutation.message, describe(refutation.place), {}});
    for (const Sample &sample : refutation.samples)
      findings.back().failingInputs.push_back(subject.describe(sample));
  }
  for (const Doubt &doubt : doubts)
    findings.push_back({doubt.message, describe(doubt.place), {}});

  Outcome outcome{!refutations.empty() ? Verdict::Refuted
                  : doubts.empty()     ? Verdict::Proved
                                       : Verdict::NotProved};
  outcome.symbol = subject.program.symbol;
  outcome.shared = shared;
  if (tracker)
    outcome.parts = {tracker->calls, knowledge->lemmas.provedCount};
  if (!findings.empty()) {
    outcome.message = findings[0].message;
    outcome.place = findings[0].place;
    outcome.failingInputs = findings[0].failingInputs;
    outcome.otherFindings.assign(findings.begin() + 1, findings.end());
    if (refutations.empty())
      outcome.advice = doubts[0].advice;
  }
  if (run.fault) {
    outcome.progress = "the proof stopped after " + std::to_string(run.steps) +
                       (run.steps == 1 ? " instruction" : " instructions") +
                       ", before it came to the result";
    return outcome;
  }
  SmallVector<std::string> shown;
  if (!shownOfResult.empty())
    shown.push_back(shownOfResult);
  if (!run.variableTime)
    shown.push_back("constant time");
  if (run.lapses.empty() && all_of(run.obligations, [](const Obligation &o) {
        return o.actual == o.expected;
      }))
    shown.push_back("the use of memory, and the ABI");
  if (!findings.empty() && !shown.empty())
    outcome.progress = "shown are " + join(shown, "; ");
  if (subject.isa.traits.exactTiming)
    outcome.cycles = run.cycles;
  outcome.variableTime = describe(run.variableTime);
  outcome.bytes = run.bytes;
  outcome.stack = run.stack;
  return outcome;
}

Expected<Outcome> Attempt::conclude() {
  if (!run.fault)
    if (Error error = tracker ? judgeParts() : judgeResult())
      return error;
  judgePromises();
  return report();
}
