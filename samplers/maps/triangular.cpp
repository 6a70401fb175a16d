#include "pilotwalk/samplers/maps/triangular.hpp"

#include <algorithm>
#include <numeric>

#include "pilotwalk/samplers/maps/gains.hpp"
#include "pilotwalk/samplers/maps/wiring.hpp"
#include "pilotwalk/targets/simd/elementwise.hpp"
#include "pilotwalk/targets/simd/lanes.hpp"

namespace pilotwalk {
namespace {

/// One point's way through a map. Its space grows to fit, so that a step allocates nothing.
class Pass {
 public:
  explicit Pass(const Wiring& wiring) : wiring_(wiring) {
    thread_local Vector space;
    // Whole registers are stored, which later loads can take without waiting.
    const std::size_t d = wiring.one() + most_lanes;
    space.resize(std::max(space.size(), 2 * wiring.features() + 5 * d));
    table_ = space.data();
    l_ = table_ + 2 * wiring.features();
    t_ = l_ + d;
    gains_ = {t_ + d, t_ + 2 * d, t_ + 3 * d};
    table_[wiring.one()] = 1;
  }

  double* table() const { return table_; }
  std::span<double> spare() const { return {table_ + wiring_.features(), wiring_.features()}; }
  double scale(std::size_t link) const { return gains_.scale[link]; }

  void place(std::size_t link, std::size_t coordinate, double z) const {
    table_[coordinate] = z;
    wiring_.multiply(link, table_);
  }

  /// For links whose scale parents have been placed.
  void find_scales(std::size_t begin, std::size_t end) const {
    for (std::size_t k = begin; k < end; ++k) {
      l_[k] = sum(k, Wiring::l);
      t_[k] = sum(k, Wiring::t);
    }
    find_gains(l_ + begin, t_ + begin, padded(end - begin),
               {gains_.share + begin, gains_.cross + begin, gains_.scale + begin});
  }

  double mean(std::size_t link) const {
    return sum(link, Link::plain) + gains_.share[link] * sum(link, Link::share) +
           gains_.cross[link] * sum(link, Link::cross) + scale(link) * sum(link, Link::scale);
  }

  /// Passes g, the gradient in a link's coordinate, to its features with the spline's y held fixed.
  void pull_back(std::size_t link, double g, double y, double* by_table) const {
    const double share = gains_.share[link];
    const double cross = gains_.cross[link];
    const double by_l = 1 + g * scale(link) * (y + sum(link, Link::scale));
    const double by_t =
        g * Link::mean_by_t(share, cross, sum(link, Link::share), sum(link, Link::cross)) -
        by_l * share / 2;
    wiring_.pull_sum(link, Link::plain, g, by_table);
    wiring_.pull_sum(link, Link::share, g * share, by_table);
    wiring_.pull_sum(link, Link::cross, g * cross, by_table);
    wiring_.pull_sum(link, Link::scale, g * scale(link), by_table);
    wiring_.pull_sum(link, Wiring::l, by_l, by_table);
    wiring_.pull_sum(link, Wiring::t, by_t, by_table);
  }

 private:
  double sum(std::size_t link, std::size_t which) const { return wiring_.sum(link, which, table_); }

  const Wiring& wiring_;
  double* table_;
  double* l_;
  double* t_;
  Gains gains_{};
};

class Triangular final : public Map {
 public:
  Triangular(Vector centres, Vector units, std::vector<Link> links)
      : centres_(std::move(centres)),
        units_(std::move(units)),
        links_(std::move(links)),
        wiring_(links_) {
    for (const double unit : units_) log_units_ += std::log(unit);
    for (const Link& link : links_) operations_ += link.operations();
  }

  double forward(Values w, std::span<double> u) const override {
    const Pass pass(wiring_);
    const std::span<double> slopes = pass.spare().first(u.size());
    for (std::size_t k = 0, scaled = 0; k < links_.size(); ++k) {
      if (k == scaled) pass.find_scales(k, scaled = wiring_.wave_end(k));
      const std::size_t i = links_[k].coordinate;
      const Spline::Value value = links_[k].spline(w[i]);
      const double z = pass.mean(k) + pass.scale(k) * value.y;
      pass.place(k, i, z);
      u[i] = centres_[i] + units_[i] * z;
      slopes[k] = pass.scale(k) * value.slope;
    }
    elementwise::log(slopes);
    return std::reduce(slopes.begin(), slopes.end(), log_units_);
  }

  void inverse(Values u, std::span<double> w) const override {
    const Pass pass = at(u);
    for (std::size_t k = 0; k < links_.size(); ++k) {
      const std::size_t i = links_[k].coordinate;
      w[i] = links_[k].spline.inverse((pass.table()[i] - pass.mean(k)) / pass.scale(k));
    }
  }

  void pull_back(Values w, Values u, std::span<double> gradient) const override {
    const Pass pass = at(u);
    const std::span<double> by_table = pass.spare();
    std::ranges::fill(by_table, 0);
    for (std::size_t k = links_.size(); k-- > 0;) {
      wiring_.pull_products(k, pass.table(), by_table.data());
      const std::size_t i = links_[k].coordinate;
      const double g = gradient[i] * units_[i] + by_table[i];
      const Spline::Value value = links_[k].spline(w[i]);
      pass.pull_back(k, g, value.y, by_table.data());
      gradient[i] = g * pass.scale(k) * value.slope + value.bend;
    }
  }

  Node describe() const override {
    Node::List links;
    for (const Link& link : links_) links.push_back(link.describe());
    return Node::Fields{{"map", "triangular"},
                        {"centres", centres_},
                        {"units", units_},
                        {"links", std::move(links)}};
  }

  double operations() const override { return operations_; }

 private:
  Pass at(Values u) const {
    const Pass pass(wiring_);
    for (std::size_t k = 0; k < links_.size(); ++k) {
      const std::size_t i = links_[k].coordinate;
      pass.place(k, i, (u[i] - centres_[i]) / units_[i]);
    }
    pass.find_scales(0, links_.size());
    return pass;
  }

  Vector centres_;
  Vector units_;
  std::vector<Link> links_;
  Wiring wiring_;
  double log_units_ = 0;
  double operations_ = 0;
};

}  // namespace

MapPtr make_triangular(Vector centres, Vector units, std::vector<Link> links) {
  return std::make_shared<const Triangular>(std::move(centres), std::move(units), std::move(links));
}

MapPtr load_triangular(const Node& description, std::size_t dimension) {
  const Vector& units = description["units"].numbers(dimension);
  if (std::ranges::min(units) <= 0) description["units"].refuse("expected positive units");
  std::vector<bool> placed(dimension);
  std::vector<Link> links;
  for (const Node& link : description["links"].list()) {
    placed[links.emplace_back(Link::load(link, placed)).coordinate] = true;
  }
  if (links.size() != dimension) description["links"].refuse("expected one link per coordinate");
  return make_triangular(description["centres"].numbers(dimension), units, std::move(links));
}

}  // namespace pilotwalk
