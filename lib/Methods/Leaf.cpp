#include "LeafBuilder.h"

#include <map>
#include <mutex>

using namespace karat;
using namespace llvm;

namespace {
struct LeafMethod {
  StringRef name;
  Limbs (*build)(LeafBuilder &);
};
} // namespace

static constexpr LeafMethod methods[] = {
    {operandScanning, buildOperandScanning},
    {productScanning, buildProductScanning},
    {splitChains, buildSplitChains},
    {arbitraryDegree, buildArbitraryDegree},
};

std::vector<StringRef> karat::leafMethods() {
  std::vector<StringRef> names;
  for (const LeafMethod &method : methods)
    names.push_back(method.name);
  return names;
}

std::string LeafStyle::recipe(StringRef method) const {
  return (method + ":" + Twine(order) + chains + Twine(byHalves)).str();
}

std::optional<LeafStyle> LeafStyle::parse(StringRef recipe) {
  StringRef text = recipe.split(':').second;
  LeafStyle style;
  if (text.empty())
    return style;
  style.order = text[0];
  style.chains = text.drop_front().take_while(
      [](char c) { return chainLetters.contains(c); });
  if (!orderLetters.contains(style.order) || style.chains.empty() ||
      text.drop_front(1 + style.chains.size())
          .getAsInteger(10, style.byHalves) ||
      style.byHalves < 0)
    return std::nullopt;
  return style;
}

static Expected<Limbs> build(LeafBuilder &builder, StringRef recipe) {
  std::optional<LeafStyle> style = LeafStyle::parse(recipe);
  builder.style = style.value_or(LeafStyle());
  for (const LeafMethod &method : methods)
    if (style && recipe.split(':').first == method.name)
      return method.build(builder);
  if (!recipe.contains('*'))
    return badInput("unknown leaf " + quote(recipe));
  return buildNetwork(builder, recipe);
}

Expected<const Leaf *> karat::getLeaf(Arithmetic arithmetic, Shape shape,
                                      StringRef recipe) {
  static std::mutex mutex;
  static std::map<std::tuple<Arithmetic, Shape, std::string>, Leaf> known;
  std::lock_guard lock(mutex);
  std::tuple key(arithmetic, shape, recipe.str());
  if (auto found = known.find(key); found != known.end())
    return &found->second;

  Leaf leaf{shape, recipe.str(), {}, {}};
  LeafBuilder builder(arithmetic, leaf);
  Expected<Limbs> result = build(builder, recipe);
  if (!result)
    return result.takeError();
  leaf.result = std::move(*result);
  return &known.emplace(key, std::move(leaf)).first->second;
}
