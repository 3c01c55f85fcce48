// The keys of a plan's JSON, with their ranges. Reading and writing both go
// through these lists, so they can't disagree.

#ifndef KARAT_LIB_PLAN_FORMAT_H
#define KARAT_LIB_PLAN_FORMAT_H

#include "karat/Plan/Plan.h"

namespace karat {

constexpr llvm::StringLiteral planFormatName = "karat-plan";

/// "L", "H", "M", "a", "b", or a sum as "block.index".
inline std::string stepName(int id) {
  if (id < step::FirstSum)
    return std::string(1, "LHMab"[id]);
  id -= step::FirstSum;
  return std::to_string(id / step::sumsPerBlock) + "." +
         std::to_string(id % step::sumsPerBlock);
}

/// A setting that few plans change: always read, but written only if they do.
template <typename Field, typename Member, typename... Bounds>
void ifUnusual(Field &field, llvm::StringRef key, Member &member,
               std::remove_const_t<Member> usual = {}, Bounds... bounds) {
  if (!std::is_const_v<Member> || member != usual)
    field(key, member, bounds...);
}

/// Each calls `field(key, member)`, or `field(key, member, least, most)`.
template <typename Choices, typename Field>
void forEachChoice(Choices &choices, Field field) {
  field("reverse_a", choices.reverseA);
  field("reverse_b", choices.reverseB);
  field("swap", choices.swapOperands);
  field("absorbed", choices.absorbed, 0, 2);
  field("pair_corrections", choices.pairCorrections);
  field("carries_1", choices.carries[1], 0, 1 << 16);
  field("carries_2", choices.carries[2], 0, 1 << 16);
  field("slice", choices.slice, 0, maxOperandBits);
  field("chained", choices.chained);
  field("crossed", choices.crossed);
  field("joins_carries", choices.joinsCarries);
  field("in_lanes", choices.inLanes);
  field("resident_a", choices.residentA);
  field("resident_b", choices.residentB);
}

constexpr llvm::StringLiteral layerNames[] = {
    "karatsuba",    "rows",        "blocks",          "padding",
    "low-rows",     "low-halves",  "montgomery-rows", "montgomery-halves",
    "inverse-rows", "modular-sum", "three-way",       "toom-3",
    "two-level"};

template <typename LayerType, typename Field>
void forEachLayerSetting(LayerType &layer, Field field) {
  field("slice", layer.slice, 1, maxRegisters);
  field("unroll", layer.unroll, 1, 64);
  field("kept", layer.kept, 0, maxRegisters);
  field("burst", layer.burst, 1, maxRegisters);
  field("parked", layer.parked, 0, 2);
}

template <typename Policy, typename Field>
void forEachPipelineSetting(Policy &policy, Field field) {
  constexpr int most = 1024;
  field("window", policy.window, 0, most);
  field("ahead", policy.ahead, 0, maxRegisters);
  field("stall", policy.stall, 0, most);
  field("slack", policy.slack, 0, most);
  field("lead", policy.lead, 0, most);
  field("pull", policy.pull, 0, most);
  ifUnusual(field, "orders_products", policy.ordersProducts);
  field("registers", policy.registers, 0, maxRegisters);
  field("load_lead", policy.loadLead, 0, most);
  field("pair_reach", policy.pairReach, 0, most);
  field("holds_pointers", policy.holdsPointers);
  field("pairs_spills", policy.pairsSpills);
  ifUnusual(field, "vector_lead", policy.vectorLead,
            PipelinePolicy().vectorLead, 0, most);
  ifUnusual(field, "list_schedules", policy.listSchedules, true);
  ifUnusual(field, "allocates_in_pairs", policy.allocatesInPairs, true);
}

template <typename PlanType, typename Field>
void forEachAllocatorSetting(PlanType &plan, Field field) {
  auto &spills = plan.spills;
  field("registers", spills.registers, 0, maxRegisters);
  field("fixed_frame", spills.fixedFrame);
  field("use_result", spills.useResult);
  field("use_flag_bit", spills.useFlagBit);
  field("by_last_use", spills.byLastUse);
  ifUnusual(field, "evicts_at_once", spills.evictsAtOnce);
  field("stepped", spills.stepped, 0, 255);
  field("clean_weight", spills.cleanWeight, 1, 4096);
  field("pointer_weight", spills.pointerWeight, 0, 4096);
  field("zero_weight", spills.zeroWeight, 1, 4096);
  field("lookahead", spills.lookahead, 0, 4096);
  field("push_from", spills.pushFrom, 0, 1 << 20);
  field("hold_a", spills.hold[0], 0, 256);
  field("hold_b", spills.hold[1], 0, 256);
  ifUnusual(field, "drains_pointers", spills.drainsPointers);
  ifUnusual(field, "evicts_newer", spills.evictsNewer);
  ifUnusual(field, "favours_frame", spills.favoursFrame);
  ifUnusual(field, "shares_window", spills.sharesWindow);
  ifUnusual(field, "spills_pointers", spills.spillsPointers);
  field("beam", plan.assignment.width, 1, 4096);
  field("first_fit", plan.assignment.firstFit);
  field("count_saves", plan.assignment.countSaves);
  ifUnusual(field, "saves_ahead", plan.assignment.savesAhead);
}

template <typename Report, typename Field>
void forEachGain(Report &report, Field field) {
  constexpr int most = 1 << 30;
  field("order_gain", report.orderGain, 0, most);
  field("spill_gain", report.spillGain, 0, most);
  field("pair_gain", report.pairGain, 0, most);
  field("register_gain", report.registerGain, 0, most);
  field("traffic", report.traffic, 0, most);
}

template <typename Node, typename Field>
void forEachNodeFigure(Node &node, Field field) {
  constexpr int most = 1 << 30;
  field("k", node.half, 0, most);
  field("registers", node.registers, none, most);
  field("registers_with_reloads", node.registersWithReloads, none, most);
  field("reloads", node.reloads, none, most);
}

} // namespace karat

#endif
