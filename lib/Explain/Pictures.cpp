// Register pressure over time, and the rhombus of partial products.

#include "Anatomy.h"
#include "karat/Support/Markup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace karat::explain;
using namespace llvm;
using Point = Svg::Point;

static constexpr double pictureWidth = 1000;

namespace {
class PressureChart {
public:
  PressureChart(const Anatomy &anatomy, const Target &target)
      : anatomy(anatomy), target(target) {
    for (const Event &event : anatomy.events)
      starts.push_back(starts.back() + (target.exactCycles ? event.cycles : 1));
  }

  std::string draw() {
    int registers = popcount(target.registers.allocatable), waiting = 0;
    for (const Event &event : anatomy.events)
      waiting = std::max(waiting, event.waiting);
    drawParts();
    double floor = top + height;
    double unit = svg.scale({left, top}, {width, height}, registers + 1);
    drawArea(&Event::live, floor, unit, "#6aa7d4");
    double limit = floor - registers * unit;
    svg.line({{left, limit}, {left + width, limit}}, "#b3261e");
    svg.text({left + width + 5, limit + 4},
             formatv("{0} regs", registers).str());
    drawMarks(Spill, "spills", floor + 8, "#d55e00");
    drawMarks(Reload, "reloads", floor + 26, "#009e73");

    double axis = floor + 46;
    if (waiting) {
      unit = svg.scale({left, axis + 10}, {width, height / 2}, waiting);
      axis += 10 + height / 2;
      drawArea(&Event::waiting, axis, unit, "#f0c274");
      svg.text({left + width + 5, axis - height / 4}, "waiting");
    }
    svg.line({{left, axis}, {left + width, axis}}, "#667");
    for (int tick = 0, step = tickStep(starts.back(), 10);
         tick <= starts.back(); tick += step) {
      svg.line({{placeOf(tick), axis}, {placeOf(tick), axis + 4}}, "#667");
      svg.text({placeOf(tick), axis + 17}, std::to_string(tick), Svg::Middle);
    }
    svg.text({left + width / 2, axis + 35},
             target.exactCycles ? "cycles, without the prologue"
                                : "operations, in the order of the code",
             Svg::Middle);
    return svg.finish({pictureWidth, axis + 42}, "Register pressure over time");
  }

private:
  static constexpr double left = 60, top = 30, height = 190;
  static constexpr double width = pictureWidth - left - 60;

  double placeOf(int time) const {
    return left + width * time / std::max(starts.back(), 1);
  }

  /// A band for each run of events in one part of the top node.
  void drawParts() {
    constexpr StringLiteral tints[] = {"#cfe3f3", "#fbe6bd", "#c9eadf",
                                       "#efd6e5", "#e2e2e6", "#dcd9f5"};
    StringMap<size_t> tintOf;
    auto partAt = [&](size_t index) -> const std::string & {
      return anatomy.rows[anatomy.events[index].row].part;
    };
    for (size_t first = 0, end = 0; first < anatomy.events.size();
         first = end) {
      const std::string &part = partAt(first);
      while (end < anatomy.events.size() && partAt(end) == part)
        ++end;
      double from = placeOf(starts[first]), to = placeOf(starts[end]);
      size_t tint = tintOf.try_emplace(part, tintOf.size()).first->second;
      svg.box({from, 2}, {to - from, 18}, tints[tint % std::size(tints)], part);
      if (to - from > 4 + 6 * double(part.size()))
        svg.text({(from + to) / 2, 15}, part, Svg::Middle);
    }
  }

  /// Events that share a pixel show their highest figure.
  void drawArea(int Event::*figure, double floor, double unit,
                StringRef colour) {
    std::vector<Point> points = {{left, floor}};
    int highest = 0;
    for (auto [index, event] : enumerate(anatomy.events)) {
      highest = std::max(highest, event.*figure);
      double from = points.back().x, to = placeOf(starts[index + 1]);
      if (to - from < 1 && index + 1 < anatomy.events.size())
        continue;
      double y = floor - std::exchange(highest, 0) * unit;
      points.insert(points.end(), {{from, y}, {to, y}});
    }
    points.push_back({points.back().x, floor});
    svg.area(points, colour);
  }

  void drawMarks(Purpose purpose, StringRef name, double y, StringRef colour) {
    constexpr double thickness = 1.5;
    svg.text({left - 6, y + 10}, name, Svg::End);
    svg.box({left, y}, {width, 12}, "#f4f5f7");
    double covered = 0;
    for (auto [index, event] : enumerate(anatomy.events))
      if (double x = placeOf(starts[index]);
          event.purpose == purpose && x >= covered) {
        svg.box({x, y}, {thickness, 12}, colour, event.comment);
        covered = x + thickness / 2;
      }
  }

  const Anatomy &anatomy;
  const Target &target;
  std::vector<int> starts = {0};
  Svg svg;
};

/// Limb products of one weight share a column, with the lowest on the right. A
/// node's middle product stands in for both of its cross blocks.
class Rhombus {
public:
  Rhombus(const Anatomy &anatomy, const MethodTree &root)
      : anatomy(anatomy), root(root) {
    place(root, 0, 0, false);
    stable_sort(dots,
                [](const Dot &x, const Dot &y) { return x.event < y.event; });
    across = std::min(46.0, (pictureWidth - 2 * margin) / (rows + columns));
    down = across * 0.55;
  }

  std::string draw() {
    double width = std::max(across * (rows + columns) + 2 * margin, 400.0);
    double height = down * (rows + columns) + 2 * margin;
    right = (width + across * (rows + columns)) / 2;
    svg.area(outline({0, 0, root.shape.a, root.shape.second(), nullptr}),
             "#f4f5f7", "not computed");
    for (const Tile &tile : tiles) {
      std::vector<Point> corners = outline(tile);
      svg.area(corners, "#e4edf6",
               anatomy.names.lookup(tile.node) + ": " +
                   describeShape(tile.node->shape));
      svg.line(corners, "#9db4c9");
    }
    drawDots();
    if (root.isKaratsuba()) {
      auto label = [&](int child, Point at, double dx, double dy) {
        svg.text({at.x + dx, at.y + dy},
                 anatomy.names.lookup(&root.children[child]), Svg::Middle,
                 true);
      };
      label(step::Low, at(0, 0), 20, 4);
      label(step::High, at(rows, columns), -20, 4);
      label(step::Middle,
            root.choices.swapOperands ? at(rows, 0) : at(0, columns), 0,
            root.choices.swapOperands ? 16 : -8);
    }
    drawKey({width / 2 - 80, height - 8});
    return svg.finish({width, height + 12}, "The partial products, in order");
  }

private:
  struct Tile {
    int a, b, rows, columns;
    const MethodTree *node;
  };
  struct Dot {
    int a, b, event;
    size_t tile;
  };
  static constexpr double margin = 40;

  /// `turned`: the node's first operand runs along the root's second.
  void place(const MethodTree &node, int a, int b, bool turned) {
    Shape shape = node.shape;
    auto offset = [&](int first, int second) {
      return turned ? std::pair(a + second, b + first)
                    : std::pair(a + first, b + second);
    };
    auto [endA, endB] = offset(shape.a, shape.second());
    rows = std::max(rows, endA);
    columns = std::max(columns, endB);
    if (node.leaf) {
      for (LimbProduct product : anatomy.products.lookup(&node)) {
        auto [i, j] = offset(product.a, product.b);
        dots.push_back({i, j, product.event, tiles.size()});
      }
      tiles.push_back({a, b, endA - a, endB - b, &node});
      return;
    }
    if (node.choices.scheme) {
      // Its products have no place of their own, so they fill a grid in order.
      const int side = node.children[0].shape.a, perRow = 3;
      for (auto [index, child] : enumerate(node.children))
        if (auto [i, j] =
                offset(int(index) / perRow * side, int(index) % perRow * side);
            !child.shape.addends[0])
          place(child, i, j, turned);
      return;
    }
    bool splitsBoth = node.splitsBoth();
    turned ^= splitsBoth ? node.choices.swapOperands && !shape.isSquare()
                         : shape.a < shape.b;
    int half = node.children[0].shape.a;
    std::pair<int, int> corners[] = {
        {a, b}, offset(half, splitsBoth ? half : 0), offset(0, half)};
    for (auto [child, corner] :
         zip(node.children, drop_begin(corners, node.choices.inLanes ? 2 : 0)))
      place(child, corner.first, corner.second, turned);
  }

  Point at(double a, double b) const {
    return {right - (a + b) * across, margin - 12 + (columns + a - b) * down};
  }

  std::vector<Point> outline(const Tile &tile) const {
    int endA = tile.a + tile.rows, endB = tile.b + tile.columns;
    return {at(tile.a, tile.b), at(endA, tile.b), at(endA, endB),
            at(tile.a, endB), at(tile.a, tile.b)};
  }

  /// From dark blue through green to amber.
  static std::string colourAt(double share) {
    return formatv("hsl({0:F0},75%,{1:F0}%)", 250 - 215 * share,
                   28 + 16 * share);
  }

  void drawDots() {
    constexpr double numbered = 9, joined = 2;
    double radius = std::min(down * 0.5, 12.0);
    auto centre = [&](const Dot &dot) { return at(dot.a + 0.5, dot.b + 0.5); };
    std::vector<std::vector<Point>> paths(tiles.size());
    for (const Dot &dot : dots)
      paths[dot.tile].push_back(centre(dot));
    if (radius >= joined)
      for (const std::vector<Point> &path : paths)
        svg.line(path, "#7b8794", 0.8);
    for (auto [index, dot] : enumerate(dots)) {
      std::string colour = colourAt(double(index) / double(dots.size()));
      std::string tip = formatv("product {0}, in {1}", index + 1,
                                anatomy.names.lookup(tiles[dot.tile].node));
      Point middle = centre(dot);
      if (radius < numbered) {
        svg.dot(middle, std::max(radius * 1.1, 0.6), colour,
                radius >= joined ? tip : "");
        continue;
      }
      svg.dot(middle, radius + 2, colour, tip);
      svg.dot(middle, radius - 1, "white", tip);
      svg.text({middle.x, middle.y + 4}, std::to_string(index + 1),
               Svg::Middle);
    }
  }

  void drawKey(Point corner) {
    constexpr int shades = 20;
    constexpr double length = 160;
    for (int shade : seq(shades))
      svg.box({corner.x + length * shade / shades, corner.y},
              {length / shades + 0.5, 10}, colourAt(double(shade) / shades));
    svg.text({corner.x - 6, corner.y + 9}, "first", Svg::End);
    svg.text({corner.x + length + 6, corner.y + 9},
             formatv("last of {0}", dots.size()).str());
  }

  const Anatomy &anatomy;
  const MethodTree &root;
  std::vector<Tile> tiles;
  std::vector<Dot> dots;
  int rows = 0, columns = 0;
  /// From one limb to the next, and the place of the first.
  double across = 0, down = 0, right = 0;
  Svg svg;
};
} // namespace

std::string explain::drawPressure(const Anatomy &anatomy,
                                  const Target &target) {
  return PressureChart(anatomy, target).draw();
}

std::string explain::drawRhombus(const Anatomy &anatomy,
                                 const MethodTree &tree) {
  return Rhombus(anatomy, tree).draw();
}
