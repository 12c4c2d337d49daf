#include "solver/mesh/bodies.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>

namespace fdtd::mesh {
namespace {

/// One triangle's use of an edge. Vertices and triangles are numbered.
struct EdgeUse {
  std::pair<int, int> ends;
  int triangle = 0;
  int third_corner = 0;
  auto operator<=>(const EdgeUse&) const = default;
};

bool has_doubled_corner(const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; }

/// By edge, and then in the file's order.
std::vector<EdgeUse> edge_uses(const std::vector<Triangle>& triangles) {
  const auto hash = [](const Vec3& v) {
    const std::hash<double> of;
    return (of(v[0]) * 31 + of(v[1])) * 31 + of(v[2]);
  };
  std::unordered_map<Vec3, int, decltype(hash)> numbers(triangles.size(), hash);
  const auto number = [&](const Vec3& v) { return numbers.try_emplace(v, std::ssize(numbers)).first->second; };

  std::vector<EdgeUse> uses;
  uses.reserve(3 * triangles.size());
  for (int k = 0; k < std::ssize(triangles); ++k) {
    if (has_doubled_corner(triangles[k])) continue;
    const std::array corners{number(triangles[k][0]), number(triangles[k][1]), number(triangles[k][2])};
    for (int i = 0; i < 3; ++i)
      uses.push_back({std::minmax(corners[i], corners[(i + 1) % 3]), k, corners[(i + 2) % 3]});
  }
  std::ranges::sort(uses);
  return uses;
}

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  int root(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(int a, int b) { parents_[root(b)] = root(a); }

 private:
  std::vector<int> parents_;
};

// Bodies that touch or repeat share edges. There, triangles already known to be of one body pair up first. The rest
// pair up in the file's order, but a triangle passes over its own repeats.
void pair_up(std::span<const EdgeUse> uses, DisjointSets& bodies) {
  std::vector<EdgeUse> by_body(uses.begin(), uses.end());
  const auto body_of = [&](const EdgeUse& use) { return bodies.root(use.triangle); };
  std::ranges::stable_sort(by_body, {}, body_of);
  std::vector<EdgeUse> single;
  for (const EdgeUse& use : by_body) {
    if (!single.empty() && body_of(single.back()) == body_of(use)) {
      single.pop_back();
    } else {
      single.push_back(use);
    }
  }
  std::ranges::sort(single);

  std::vector<EdgeUse> waiting;  // from `next` on, repeats of one triangle
  std::size_t next = 0;
  for (const EdgeUse& use : single) {
    if (next == waiting.size() || waiting[next].third_corner == use.third_corner) {
      waiting.push_back(use);
    } else {
      bodies.join(waiting[next++].triangle, use.triangle);
    }
  }
  for (; next + 1 < waiting.size(); next += 2) bodies.join(waiting[next].triangle, waiting[next + 1].triangle);
}

}  // namespace

// Every use of an edge is paired with another of the same body, so each body is closed.
std::vector<std::vector<Triangle>> split_into_bodies(const std::vector<Triangle>& triangles) {
  const std::vector<EdgeUse> uses = edge_uses(triangles);
  DisjointSets sets(triangles.size());
  std::vector<std::span<const EdgeUse>> shared_edges;
  for (auto first = uses.begin(), last = first; first != uses.end(); first = last) {
    last = std::find_if(first, uses.end(), [&](const EdgeUse& use) { return use.ends != first->ends; });
    if (last - first == 2) {
      sets.join(first[0].triangle, first[1].triangle);
    } else {
      shared_edges.emplace_back(first, last);
    }
  }
  for (const std::span<const EdgeUse> edge : shared_edges) pair_up(edge, sets);

  std::vector<std::vector<Triangle>> bodies;
  std::unordered_map<int, std::size_t> body_of_root;
  for (int k = 0; k < std::ssize(triangles); ++k) {
    if (has_doubled_corner(triangles[k])) continue;
    const auto [entry, is_new] = body_of_root.try_emplace(sets.root(k), bodies.size());
    if (is_new) bodies.emplace_back();
    bodies[entry->second].push_back(triangles[k]);
  }
  return bodies;
}

}  // namespace fdtd::mesh
