#include "Anatomy.h"
#include "Plan/Replay.h"

#include "karat/Backend/Check.h"
#include "karat/Lowering/Lowering.h"
#include "karat/Program/Names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace karat;
using namespace karat::explain;
using namespace llvm;

std::string explain::describeShape(Shape shape) {
  std::string text = shape.isSquare()
                         ? formatv("{0}-limb square", shape.a).str()
                         : formatv("{0} × {1} limbs", shape.a, shape.b).str();
  for (int addend : shape.addends)
    if (addend)
      text += formatv(" + {0}", addend);
  return text;
}

std::string explain::describeMethod(const MethodTree &tree) {
  if (tree.leaf)
    return StringRef(tree.leaf->recipe).contains('*') ? "summation network"
                                                      : tree.leaf->recipe;
  const NodeChoices &choices = tree.choices;
  if (choices.scheme)
    return schemeNames[int(*choices.scheme)].str();
  if (!tree.splitsBoth())
    return "the longer operand in halves";
  const std::string lanes = choices.inLanes ? ", with L and H in NEON" : "";
  if (choices.crossed)
    return "two squares and twice a product" + lanes;
  return formatv("Karatsuba, {0}{1}{2}", variantNames[int(choices.variant)],
                 choices.chained ? ", in whole chains" : "", lanes);
}

static StringRef describeOp(const WideOp &op) {
  switch (op.kind) {
  case WideKind::Mul:
  case WideKind::Sqr:
    return "multiply";
  case WideKind::Pair:
    return "multiply twice in NEON";
  case WideKind::Add:
    return "add";
  case WideKind::Sub:
    return "subtract";
  case WideKind::Either:
    return "add or subtract";
  case WideKind::Difference:
    return "take an absolute difference";
  case WideKind::Split:
  case WideKind::Join:
  case WideKind::Extend:
    return "shift, cut or extend";
  case WideKind::Select:
    return "select";
  case WideKind::Constant:
    return "make a constant";
  default:
    return "mask, or combine bits";
  }
}

static std::string describeDifference(const NodeChoices &choices, bool ofB) {
  StringRef operand = ofB ? "B" : "A";
  bool reversed = choices.chained ? ofB
                  : ofB           ? choices.reverseB
                                  : choices.reverseA;
  if (choices.variant == Variant::Additive)
    return formatv("{0}ₗ + {0}ₕ, with carry", operand);
  std::string raw =
      formatv(reversed ? "{0}ₕ − {0}ₗ" : "{0}ₗ − {0}ₕ", operand).str();
  if (choices.variant == Variant::Signed)
    return raw + ", with borrow";
  if (choices.variant == Variant::Mixed && ofB)
    return "±(" + raw + ") by ΔA's sign";
  return "|" + raw + "|, with sign";
}

namespace {
using Address = std::pair<int, int>;

class Dissection {
public:
  Dissection(const WideProgram &source, const PlanFile &file,
             const Target &target, Anatomy &anatomy)
      : source(source), file(file), plan(file.plan), target(target),
        anatomy(anatomy) {}

  Expected<AllocatedProgram> run(bool overlap);

private:
  void nameNodes(const MethodTree &tree, const std::string &name);
  std::string within(const MethodTree &node, const Twine &name) const;
  StepRow rowFor(OpOrigin origin, const WideOp &op) const;
  void listRows();
  std::vector<int> rowsOfInstructions() const;
  void followArithmetic();
  void followMemory();
  void followRegisters();
  void listProducts(const MethodTree &leaf, int end);
  void sortRows();
  std::string nameOf(Holding holding) const;
  std::string listHoldings(int event, RegisterSet live) const;

  const WideProgram &source;
  const PlanFile &file;
  const Plan &plan;
  const Target &target;
  Anatomy &anatomy;

  WideProgram wide;
  std::vector<OpOrigin> origins;
  LimbProgram limbs;
  std::vector<int> firstValues;
  MachineProgram scheduled;
  AllocatedProgram allocated;
  /// After each event.
  std::vector<Snapshot> snapshots;
  /// By value: its row, and the event that makes it.
  std::vector<int> rowOf, madeAt;
};
} // namespace

std::string Dissection::within(const MethodTree &node,
                               const Twine &name) const {
  std::string outer = anatomy.names.lookup(&node);
  return outer == "P" ? name.str() : outer + "." + name.str();
}

void Dissection::nameNodes(const MethodTree &tree, const std::string &name) {
  anatomy.names[&tree] = name;
  const StringRef letters = tree.choices.scheme    ? "123456789"
                            : tree.choices.inLanes ? "M"
                                                   : "LHM";
  for (auto [child, letter] : zip(tree.children, letters))
    nameNodes(child, within(tree, Twine(letter)));
}

StepRow Dissection::rowFor(OpOrigin origin, const WideOp &op) const {
  auto row = [](const std::string &name, const std::string &action) {
    StepRow made;
    made.name = name;
    made.action = action;
    made.part = StringRef(name).split('.').first;
    return made;
  };
  if (!origin.node)
    return row(
        formatv("op{0}", origin.step + 1),
        formatv("{0}, {1} bits", describeOp(op), wide.bits[op.result[0]]));
  const MethodTree &node = *origin.node;
  if (node.leaf)
    return row(anatomy.names.lookup(&node), describeShape(node.shape));
  if (origin.step == step::DifferenceA || origin.step == step::DifferenceB) {
    bool ofB = origin.step == step::DifferenceB;
    return row(within(node, ofB ? "ΔB" : "ΔA"),
               describeDifference(node.choices, ofB));
  }
  if (op.kind == WideKind::Pair)
    return row(within(node, "LH"), "two products in NEON");
  if (op.kind == WideKind::Difference)
    return row(within(node, "Δ"), "|differences|, with signs");
  if (origin.step < step::FirstSum)
    return row(within(node, "Σ"), "sum the products");
  int block = (origin.step - step::FirstSum) / step::sumsPerBlock;
  return row(within(node, "Σ" + Twine(block)),
             block + 1 == step::blocks
                 ? "carry into quarter 3"
                 : formatv("sum quarter {0}", block).str());
}

void Dissection::listRows() {
  rowOf.assign(scheduled.values.size(), none);
  StringMap<int> known;
  for (auto [index, op] : enumerate(wide.ops)) {
    if (firstValues[index] == firstValues[index + 1])
      continue;
    StepRow row = rowFor(origins[index], op);
    auto [entry, isNew] = known.try_emplace(row.name, anatomy.rows.size());
    if (isNew)
      anatomy.rows.push_back(row);
    for (int value : seq(firstValues[index], firstValues[index + 1]))
      rowOf[value] = entry->second;
  }
  // For what serves no arithmetic.
  StepRow &rest = anatomy.rows.emplace_back();
  rest.name = rest.part = "out";
  rest.action = "write the results";
}

/// What selection has added belongs to the instruction that it serves.
std::vector<int> Dissection::rowsOfInstructions() const {
  std::vector<int> rows, byValue = rowOf;
  int row = int(anatomy.rows.size()) - 1;
  for (const MachineInst &inst : reverse(scheduled.insts)) {
    if (inst.opcode < opcode::FirstTarget)
      continue;
    for (int def : inst.defs())
      if (byValue[def] != none)
        row = byValue[def];
    for (int use : inst.uses())
      if (byValue[use] == none)
        byValue[use] = row;
    rows.push_back(row);
  }
  std::reverse(rows.begin(), rows.end());
  return rows;
}

/// Allocation keeps the order of the arithmetic. What it adds belongs to the
/// arithmetic before it if it stores, and otherwise to that after it.
void Dissection::followArithmetic() {
  auto isArithmetic = [](const MachineInst &inst) {
    return inst.opcode >= opcode::FirstTarget;
  };
  auto originals = make_filter_range(scheduled.insts, isArithmetic);
  auto original = originals.begin();
  std::vector<int> rows = rowsOfInstructions();
  if (rows.empty())
    rows.push_back(int(anatomy.rows.size()) - 1);
  madeAt.assign(scheduled.values.size(), none);
  BranchTracker branches;
  int done = 0;
  for (auto [index, inst] : enumerate(allocated.insts)) {
    const InstrInfo &info = target.info(inst);
    Event &event = anatomy.events.emplace_back();
    event.cycles =
        target.cycles(inst) + branches.opens(inst, info) * target.branchCycles;
    bool stores = inst.opcode == opcode::Store || inst.opcode == opcode::Push;
    event.row = rows[std::clamp(done - stores, 0, int(rows.size()) - 1)];
    if (!isArithmetic(inst) || original == originals.end())
      continue;
    event.purpose = info.has(Multiplies) ? Multiply : Add;
    for (int def : original->defs()) {
      madeAt[def] = int(index);
      rowOf[def] = event.row;
    }
    ++original, ++done;
  }
  // Where one instruction does the work of several ops, all happen there.
  const std::vector<int> own = madeAt;
  for (const LimbOp &op : reverse(limbs.ops))
    for (int result : op.result)
      for (int operand : op.operand)
        if (result != none && madeAt[result] != none && operand != none &&
            own[operand] == none)
          madeAt[operand] = madeAt[result];
}

std::string Dissection::nameOf(Holding holding) const {
  const Signature &signature = scheduled.signature;
  if (holding.pointer != none)
    return holding.pointer < signature.buffers()
               ? "&" + parameterName(signature, holding.pointer)
               : "&stack";
  if (holding.value == none)
    return "other";
  if (holding.value == zeroLimb)
    return "zero";
  if (const MachineValue &value = scheduled.values[holding.value];
      value.buffer != none)
    return parameterName(signature, value.buffer) + std::to_string(value.index);
  int row = rowOf[holding.value];
  return row == none ? "other" : anatomy.rows[row].name;
}

/// Only the last store to a limb of a result is no spill, and only the first
/// load of an operand's limb no reload.
void Dissection::followMemory() {
  const Signature &signature = scheduled.signature;
  std::map<Address, int> firstAccess;
  for (auto [index, snapshot] : enumerate(snapshots))
    if (snapshot.address)
      firstAccess.try_emplace(*snapshot.address, index);
  std::set<Address> storedLater, awaited;
  for (int index : reverse(seq(int(snapshots.size())))) {
    const MachineInst &inst = allocated.insts[index];
    const Snapshot &snapshot = snapshots[index];
    Event &event = anatomy.events[index];
    event.waiting = int(awaited.size());
    if (!snapshot.address)
      continue;
    Address address = *snapshot.address;
    bool isResult = address.first < signature.results;
    bool isOperand = !isResult && address.first < signature.buffers();
    std::string place =
        isResult || isOperand
            ? formatv("{0}[{1}]", parameterName(signature, address.first),
                      address.second)
                  .str()
            : "the stack";
    if (inst.numDefs == 0) {
      bool isFinal = storedLater.insert(address).second && isResult;
      event.purpose = isFinal ? Store : Spill;
      event.comment = formatv("{0} {1} to {2}", isFinal ? "store" : "spill",
                              nameOf(snapshot.registers[inst.use[0]]), place);
      awaited.erase(address);
      continue;
    }
    bool isFirst = firstAccess[address] == index;
    event.purpose = isFirst ? Load : Reload;
    event.comment =
        isFirst     ? "load " + place
        : isOperand ? "reload " + place
                    : formatv("reload {0} from {1}",
                              nameOf(snapshot.registers[inst.def[0]]), place)
                          .str();
    if (isFirst)
      awaited.erase(address);
    else
      awaited.insert(address);
  }
}

/// Operands' limbs as runs, and the others counted by the step that made them.
std::string Dissection::listHoldings(int event, RegisterSet live) const {
  std::set<Address> operands;
  MapVector<std::string, int, std::map<std::string, unsigned>> counts;
  std::set<std::string> pointers;
  for (auto [reg, holding] : enumerate(snapshots[event].registers)) {
    if (!(live & registerBit(int(reg))))
      continue;
    if (holding.pointer != none)
      pointers.insert(nameOf(holding));
    else if (const MachineValue &value =
                 scheduled.values[std::max(holding.value, zeroLimb)];
             value.buffer != none)
      operands.insert({value.buffer, value.index});
    else
      ++counts[nameOf(holding)];
  }
  std::vector<std::string> items;
  for (auto [buffer, index] : operands) {
    std::string name =
        parameterName(scheduled.signature, buffer) + std::to_string(index);
    if (!operands.contains({buffer, index - 1}))
      items.push_back(name);
    else if (!operands.contains({buffer, index + 1}))
      items.back() += "–" + name;
  }
  for (const auto &[name, count] : counts)
    items.push_back(count > 1 ? formatv("{0} of {1}", count, name).str()
                              : name);
  append_range(items, pointers);
  return join(items, ", ");
}

void Dissection::followRegisters() {
  RegisterSet live = 0, counted = target.registers.allocatable;
  for (int index : reverse(seq(int(allocated.insts.size())))) {
    const MachineInst &inst = allocated.insts[index];
    Event &event = anatomy.events[index];
    StepRow &row = anatomy.rows[event.row];
    row.first = index;
    if (row.last == none) {
      row.last = index;
      row.liveAfter = popcount(live & counted);
      row.holdings = listHoldings(index, live & counted);
    }
    RegisterSet defs = 0, after = live;
    for (int def : inst.defs())
      defs |= registerBit(def);
    live &= ~defs;
    for (int use : inst.uses())
      live |= registerBit(use);
    event.live =
        std::max(popcount(live & counted), popcount((after | defs) & counted));
  }
}

/// A factor may be derived from several limbs, as a difference is. The product
/// then stands where the lowest limb of one meets the highest of the other.
void Dissection::listProducts(const MethodTree &node, int end) {
  const Leaf &leaf = *node.leaf;
  struct Span {
    int low = INT_MAX, high = none;
    bool ofB = false;
  };
  std::vector<Span> spans(leaf.code.numValues);
  for (int i : seq(leaf.shape.a))
    spans[1 + i] = {i, i, false};
  for (int i : seq(leaf.shape.b))
    spans[1 + leaf.shape.a + i] = {i, i, true};
  int shift = end - leaf.code.numValues;
  for (const LimbOp &op : leaf.code.ops) {
    Span x = op.operand[0] == none ? Span() : spans[op.operand[0]];
    Span y = op.operand[1] == none ? Span() : spans[op.operand[1]];
    if (op.kind != LimbKind::Mul && op.kind != LimbKind::MulAdd) {
      if (op.result[0] != none)
        spans[op.result[0]] = {std::min(x.low, y.low), std::max(x.high, y.high),
                               x.ofB || y.ofB};
      continue;
    }
    if (leaf.shape.isSquare() ? x.low > y.low : x.ofB)
      std::swap(x, y);
    int time = none;
    for (int result : op.result) {
      int event = result == none ? none : madeAt[result + shift];
      if (event == none || x.high == none || y.high == none)
        continue;
      time = time == none ? event : std::min(time, event);
      anatomy.events[event].comment =
          formatv("limb {0} × limb {1}", x.low, y.high);
    }
    if (time != none)
      anatomy.products[&node].push_back({x.low, y.high, time});
  }
}

void Dissection::sortRows() {
  std::vector<StepRow> &rows = anatomy.rows;
  std::vector<int> places(rows.size(), none);
  std::vector<StepRow> sorted;
  for (auto [index, event] : enumerate(anatomy.events))
    if (rows[event.row].last == int(index)) {
      places[event.row] = int(sorted.size());
      sorted.push_back(rows[event.row]);
    }
  for (Event &event : anatomy.events)
    event.row = places[event.row];
  rows = std::move(sorted);
}

Expected<AllocatedProgram> Dissection::run(bool overlap) {
  origins = expandWithOrigins(source, plan.trees, target.limbBits(), wide);
  lowerToLimbs(wide, target, limbs, &firstValues);
  limbs.signature.overlap = overlap;
  MachineProgram selected;
  selectInstructions(limbs, target, selected);
  if (Error error =
          orderInstructions(file, selected, target).moveInto(scheduled))
    return error;
  Expected<Allocation> allocation = allocateRegisters(file, scheduled, target);
  if (!allocation)
    return allocation.takeError();
  allocated = std::move(allocation->program);
  if (Error error = checkAllocation(scheduled, allocated, target, &snapshots))
    return error;
  for (auto [index, inst] : enumerate(allocated.insts))
    inst.advice = uint32_t(index + 1);
  target.trace(allocated, /*withSaves=*/true, anatomy.trace);

  for (auto [index, tree] : enumerate(plan.trees))
    nameNodes(tree,
              source.ops.size() == 1 ? "P" : formatv("P{0}", index + 1).str());
  listRows();
  followArithmetic();
  followMemory();
  followRegisters();
  for (auto [index, op] : enumerate(wide.ops))
    if (op.isProduct() && origins[index].node)
      listProducts(*origins[index].node, firstValues[index + 1]);
  sortRows();
  return std::move(allocated);
}

Expected<AllocatedProgram>
explain::dissectUnrolled(const WideProgram &source, const PlanFile &file,
                         bool overlap, const Target &target, Anatomy &anatomy) {
  return Dissection(source, file, target, anatomy).run(overlap);
}
