#include "pilotwalk/tuner/maps/ancestry.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>

#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;

constexpr std::size_t most_leaders = 48;
constexpr std::size_t most_hubs = 5;
/// A location is better placed after a scale than before it.
constexpr double scale_priority = 3;
/// An element leaves its vector when its influence is this many times the vector's median, or
/// this many interquartile ranges above it, and is large enough to matter.
constexpr double outstanding = 2.5;
constexpr double outlying = 6;
constexpr double least_influence = 0.15;
constexpr Index points_per_slope = 4;
/// A parameter this short, or no longer than the root of the dimension, goes before longer ones.
constexpr std::size_t brief_size = 2;

/// Columns with weighted mean 0 and unit length, after a signed root has drawn their tails in.
MatrixXd normalised(ArrayXXd columns, const ArrayXd& roots) {
  for (auto column : columns.colwise()) {
    column = column.sign() * column.abs().sqrt();
    column = roots * (column - (roots.square() * column).sum());
    const double length = column.matrix().norm();
    column *= std::isnormal(length) ? 1 / length : 0;
  }
  return columns;
}

/// For each column of z, the sum of its squared correlations with the other columns of `signs`.
ArrayXd influence(const MatrixXd& z, const MatrixXd& signs) {
  const ArrayXd own = z.cwiseProduct(signs).colwise().sum().transpose();
  if (z.cols() <= z.rows()) {
    return inner(z, signs).rowwise().squaredNorm().array() - own.square();
  }
  return z.cwiseProduct(combine(gram(signs.transpose()), z)).colwise().sum().transpose().array() -
         own.square();
}

/// How far the spread, and the location, of the other coordinates depend on each.
struct Influence {
  ArrayXd scale;
  ArrayXd location;
};

Influence influence_in(const Survey& survey) {
  const ArrayXd weights = survey.roots.square();
  ArrayXXd g = survey.g;
  ArrayXXd unexplained(g.rows(), g.cols());
  for (Index i = 0; i < g.cols(); ++i) {
    g.col(i) -= (weights * g.col(i)).sum();
    unexplained.col(i) = g.col(i) - (weights * g.col(i) * survey.z.col(i)).sum() * survey.z.col(i);
  }
  const MatrixXd z = survey.z.colwise() * survey.roots;
  Influence result;
  if (points_per_slope * g.cols() < g.rows()) {
    // The slopes estimate the precision, whose scaled entries are partial correlations.
    const MatrixXd slopes = gram(z).ldlt().solve(inner(z, (g.colwise() * survey.roots).matrix()));
    unexplained = g - combine(survey.z.matrix(), slopes).array();
    const Eigen::VectorXd own = slopes.diagonal();
    const ArrayXXd partial =
        slopes.array() * slopes.transpose().array() / (own * own.transpose()).array();
    result.location = partial.max(0).min(1).rowwise().sum() - 1;
  } else {
    result.location = influence(z, normalised(unexplained, survey.roots));
  }
  // Where a scale parent is high or low, a child's gradient is flatter or steeper than a line says.
  result.scale = scale_priority * influence(z, normalised(unexplained * g, survey.roots));
  for (ArrayXd* scores : {&result.scale, &result.location}) {
    *scores = scores->isFinite().select(scores->max(0), 0);
  }
  return result;
}

struct Group {
  Indices members;
  std::pair<bool, double> rank;  ///< Whether its parameter is short, then its influence.
};

/// The median of some scores, and the score above which one stands out from them.
std::pair<double, double> median_and_bar(ArrayXd scores) {
  std::ranges::sort(scores);
  const Index size = scores.size();
  const double median = scores[(size - 1) / 2];
  const double quartiles = scores[3 * size / 4] - scores[size / 4];
  return {median, median + std::min((outstanding - 1) * median, outlying * quartiles)};
}

/// Each parameter's coordinates stay together and in order. Those that stand out leave it only if
/// no parameter is short, as when a model packs everything into one vector.
std::vector<Group> groups_of(const Space& space, const Influence& scores) {
  const auto is_brief = [&](const Parameter& p) {
    return p.coordinates() <= brief_size || p.coordinates() * p.coordinates() <= space.dimension();
  };
  const bool packed = std::ranges::none_of(space.parameters(), is_brief);
  std::vector<Group> groups;
  for (std::size_t p = 0; p < space.parameters().size(); ++p) {
    const auto first = static_cast<Index>(space.coordinate_offset(p));
    const auto size = static_cast<Index>(space.parameters()[p].coordinates());
    if (size == 0) continue;
    const auto [scale, scale_bar] = median_and_bar(scores.scale.segment(first, size));
    const auto [location, location_bar] = median_and_bar(scores.location.segment(first, size));
    const double root = std::sqrt(static_cast<double>(size));
    const bool brief = is_brief(space.parameters()[p]);
    Group rest{{}, {brief, (scale + location) / root}};
    for (Index i = first; i < first + size; ++i) {
      const double own = scores.scale[i] + scores.location[i];
      const bool stands_out = scores.scale[i] > scale_bar || scores.location[i] > location_bar;
      if ((packed || brief) && stands_out && own - scale - location > least_influence) {
        groups.push_back({{static_cast<std::size_t>(i)}, {brief, own / std::sqrt(root)}});
      } else {
        rest.members.push_back(static_cast<std::size_t>(i));
      }
    }
    groups.push_back(std::move(rest));
  }
  std::ranges::stable_sort(groups, std::greater(), &Group::rank);
  return groups;
}

/// The same order, with each coordinate's parents moved ahead of it.
Indices parents_first(const Indices& ranked, const std::vector<Indices>& parents) {
  Indices order;
  Indices waiting;
  std::vector<bool> seen(ranked.size());
  for (const std::size_t next : ranked) {
    if (seen[next]) continue;
    seen[next] = true;
    for (waiting = {next}; !waiting.empty();) {
      const Indices& own = parents[waiting.back()];
      const auto unseen = std::ranges::find_if(own, [&](std::size_t i) { return !seen[i]; });
      if (unseen == own.end()) {
        order.push_back(waiting.back());
        waiting.pop_back();
      } else {
        seen[waiting.emplace_back(*unseen)] = true;
      }
    }
  }
  return order;
}

/// The coordinate nearest to each position in x.
Indices coordinates_of_positions(const Space& space) {
  Indices coordinates;
  for (std::size_t p = 0; p < space.parameters().size(); ++p) {
    for (std::size_t k = 0; k < space.parameters()[p].elements(); ++k) {
      coordinates.push_back(std::min(space.coordinate_offset(p) + k, space.dimension() - 1));
    }
  }
  return coordinates;
}

}  // namespace

Ancestry::Ancestry(const Target& target, const Survey& survey) : relatives_(survey.dimension()) {
  const Space& space = target.space();
  const Influence scores = influence_in(survey);
  const Indices coordinate_of = coordinates_of_positions(space);
  for (const Dependence& term : target.model()->hierarchy()) {
    Indices& relatives = relatives_[coordinate_of[term.child]];
    for (const Indices* parents : {&term.scale, &term.location}) {
      for (const std::size_t position : *parents) {
        if (relatives.size() < most_leaders) relatives.push_back(coordinate_of[position]);
      }
    }
  }
  Indices ranked;
  for (const Group& group : groups_of(space, scores)) {
    ranked.insert(ranked.end(), group.members.begin(), group.members.end());
    if (ranked.size() <= most_leaders) leaders_ = ranked.size();
  }
  place(parents_first(ranked, relatives_));

  // Vectors of one length are often paired element by element, and neighbours in one often linked.
  std::map<std::size_t, Indices> offsets_by_length;
  for (std::size_t p = 0; p < space.parameters().size(); ++p) {
    Indices& offsets = offsets_by_length[space.parameters()[p].coordinates()];
    if (offsets.size() < most_hubs) offsets.push_back(space.coordinate_offset(p));
  }
  for (std::size_t i = 0; i < space.dimension(); ++i) {
    const std::size_t element = i - space.coordinate_offset(space.owner(i));
    for (const std::size_t offset : offsets_by_length[space.parameter_of(i).coordinates()]) {
      relatives_[i].push_back(offset + element);
    }
    if (element > 0) relatives_[i].push_back(i - 1);
  }
}

void Ancestry::place(Indices coordinates) {
  coordinates_ = std::move(coordinates);
  places_.resize(coordinates_.size());
  for (std::size_t k = 0; k < places_.size(); ++k) places_[coordinates_[k]] = k;
}

std::vector<Ancestry> Ancestry::alternatives() const {
  Indices swapped = coordinates_;
  std::swap(swapped[0], swapped[1]);
  Indices declared = coordinates_;
  std::ranges::sort(declared);
  std::vector<Ancestry> orders;
  for (const Indices& other :
       {swapped, Indices(coordinates_.rbegin(), coordinates_.rend()), declared}) {
    if (other == coordinates_ || std::ranges::count(orders, other, &Ancestry::coordinates) > 0)
      continue;
    orders.emplace_back(*this).place(other);
  }
  return orders;
}

Ancestry Ancestry::with_second(std::size_t from) const {
  Indices moved = coordinates_;
  const auto run = std::span(moved).subspan(1, from);
  std::ranges::rotate(run, run.end() - 1);
  Ancestry result = *this;
  result.place(std::move(moved));
  return result;
}

Parents Ancestry::parents(std::size_t place) const {
  const auto first = [&](std::size_t count) {
    const auto some = std::span(coordinates_).first(std::min(count, place));
    return Indices(some.begin(), some.end());
  };
  const bool few = coordinates_.size() <= searchable_dimension;
  Parents parents{first(few ? place : leaders_), first(std::min(leaders_, most_hubs))};
  for (const std::size_t relative : relatives_[coordinates_[place]]) {
    if (places_[relative] < place && std::ranges::count(parents.all, relative) == 0) {
      parents.all.push_back(relative);
    }
  }
  return parents;
}

}  // namespace pilotwalk
