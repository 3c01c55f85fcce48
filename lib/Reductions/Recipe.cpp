#include "Recipe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace karat::reductions;
using namespace llvm;

namespace {
struct Member {
  StringLiteral name;
  int Recipe::*member;
  int most;
};
} // namespace

static constexpr Member members[] = {
    {"fold", &Recipe::fold, EstimateThenFold},
    {"signed", &Recipe::signedDigits, 1},
    {"shifts", &Recipe::shifts, 8},
    {"slice", &Recipe::slice, 512},
    {"rows", &Recipe::rows, 512},
    {"complement", &Recipe::complement, 1},
    {"ones", &Recipe::addsByProducts, 1},
    {"select", &Recipe::selects, SelectAhead},
    {"constants", &Recipe::constants, int(ConstantHome::Table)},
    {"halves", &Recipe::halves, 64},
    {"narrow", &Recipe::narrow, 1},
    {"lanes", &Recipe::lanes, INT_MAX}};

static constexpr StringLiteral allZero = "plain";

std::string Recipe::text() const {
  SmallVector<std::string> words;
  for (const Member &known : members)
    if (int value = this->*known.member)
      words.push_back((known.name + "=" + Twine(value)).str());
  return words.empty() ? allZero.str() : join(words, " ");
}

Expected<Recipe> Recipe::parse(StringRef text) {
  Recipe recipe;
  SmallVector<StringRef> words;
  SplitString(text, words, " ,");
  for (StringRef word : words) {
    if (word.equals_insensitive(allZero))
      continue;
    auto [name, number] = word.split('=');
    const Member *known = find_if(members, [&](const Member &member) {
      return name.equals_insensitive(member.name);
    });
    if (known == std::end(members))
      return badInput(
          "a reduction has no choice " + quote(name) + "; choose from " +
          join(map_range(members, std::mem_fn(&Member::name)), ", "));
    int &value = recipe.*known->member;
    if (number.getAsInteger(10, value) || value < 0 || value > known->most)
      return badInput("a reduction's " + known->name + " must be from 0 to " +
                      Twine(known->most));
  }
  return recipe;
}

constexpr int rebuilt = int(ConstantHome::Rebuilt),
              kept = int(ConstantHome::Kept), table = int(ConstantHome::Table);

std::vector<Knob> reductions::knobsFor(Arithmetic arithmetic) {
  std::vector<Knob> knobs = {
      {&Recipe::fold, {NoFold, FoldThenEstimate, EstimateThenFold}},
      {&Recipe::signedDigits, {0, 1}},
      {&Recipe::constants, {rebuilt, kept}}};
  if (arithmetic.hasTables)
    knobs.back().values.push_back(table);
  if (arithmetic.productClobbersCarry) {
    append_values(knobs, Knob{&Recipe::slice, {1, 2, 3, 4, 6, 8, 12, 16}},
                  Knob{&Recipe::rows, {0, 8, 10, 11, 12, 16, 20}});
    return knobs;
  }
  append_values(
      knobs, Knob{&Recipe::slice, {0, 1, 2, 3, 4}},
      Knob{&Recipe::rows, {0, 1, 2, 3, 4}}, Knob{&Recipe::shifts, {0, 1, 2, 3}},
      Knob{&Recipe::complement, {0, 1}}, Knob{&Recipe::selects, {0, 1}});
  if (arithmetic.productAddends == 2)
    knobs.push_back({&Recipe::addsByProducts, {0, 1}});
  if (arithmetic.limbBits == 64) {
    knobs.back().values.push_back(SelectAhead);
    knobs.push_back({&Recipe::halves, {0, 2, 3, 4}});
  }
  // With lanes, the multiplier may have more time to spare than the adders.
  if (arithmetic.hasLanes)
    knobs.push_back({&Recipe::narrow, {0, 1}});
  return knobs;
}

std::array<Recipe, 2> reductions::startsFor(Arithmetic arithmetic) {
  Recipe sparse{.fold = EstimateThenFold, .signedDigits = 1, .constants = kept};
  Recipe dense{.constants = kept};
  if (arithmetic.productClobbersCarry) {
    sparse.slice = 4;
    dense.slice = 1;
    dense.rows = 10;
  } else if (arithmetic.productAddends == 2) {
    sparse.slice = dense.slice = sparse.addsByProducts = 1;
    dense.rows = 3;
  } else {
    sparse.shifts = 2;
    sparse.rows = dense.rows = 1;
    sparse.selects = dense.selects = arithmetic.limbBits == 64;
    dense.constants = arithmetic.hasTables ? table : kept;
  }
  return {sparse, dense};
}

std::vector<Recipe> reductions::fallbacksFor(Arithmetic arithmetic) {
  const auto [sparse, dense] = startsFor(arithmetic);
  Recipe folding = dense;
  folding.fold = FoldThenEstimate;
  std::vector<Recipe> recipes;
  // A selection is easier to follow than a mask.
  for (Selecting lastStep : {SelectLast, NoSelect})
    for (Recipe recipe : {folding, dense, sparse}) {
      recipe.selects = lastStep;
      recipes.push_back(recipe);
    }
  return recipes;
}
