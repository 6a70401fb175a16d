#pragma once

#include <algorithm>

#include "pilotwalk/samplers/maps/link.hpp"

namespace pilotwalk {

/// A map's links as sparse sums over one table of features, so that a product of parents is worked
/// out once however many links use it. The table holds z, then a 1, then the products.
class Wiring {
 public:
  /// The sums of a link: one for each gain, then l and t.
  static constexpr std::size_t l = Link::gain_count;
  static constexpr std::size_t t = l + 1;

  explicit Wiring(const std::vector<Link>& links);

  std::size_t features() const { return one() + 1 + products_.size(); }
  std::size_t one() const { return wave_ends_.size(); }
  /// The links from `link` to this one need no later coordinate for their scales.
  std::size_t wave_end(std::size_t link) const { return wave_ends_[link]; }

  double sum(std::size_t link, std::size_t which, const double* table) const {
    double total = 0;
    for (const Entry& entry : entries(link, which)) total += entry.weight * table[entry.feature];
    return total;
  }
  /// Passes the derivative in a sum to its features.
  void pull_sum(std::size_t link, std::size_t which, double by_sum, double* by_table) const {
    for (const Entry& entry : entries(link, which))
      by_table[entry.feature] += entry.weight * by_sum;
  }

  /// Fills in the products whose last factor is this link's coordinate.
  void multiply(std::size_t link, double* table) const {
    for (std::size_t k = product_starts_[link]; k < product_starts_[link + 1]; ++k) {
      table[one() + 1 + k] = products_[k].value(table);
    }
  }
  /// Passes the derivatives in those products to their factors.
  void pull_products(std::size_t link, const double* table, double* by_table) const;

 private:
  struct Entry {
    std::size_t feature;
    double weight;
  };

  /// Of parents that are levelled off. A scale parent is a product with one factor.
  struct Product {
    std::size_t last;  ///< The link that completes it.
    std::array<std::size_t, 3> factors;
    double reach;

    double factor(std::size_t k, const double* table) const {
      return std::clamp(table[factors[k]], -reach, reach);
    }
    double value(const double* table) const {
      return factor(0, table) * factor(1, table) * factor(2, table);
    }
    auto operator<=>(const Product&) const = default;
  };

  std::span<const Entry> entries(std::size_t link, std::size_t which) const {
    const std::size_t* start = &entry_starts_[link * (t + 1) + which];
    return {entries_.data() + start[0], entries_.data() + start[1]};
  }
  Product product(const Indices& parents, double reach) const;
  std::size_t feature(const Indices& parents, double reach) const;
  void add_sums(const Link& link);

  Indices places_;  ///< Of each coordinate's link.
  Indices wave_ends_;
  std::vector<Product> products_;
  Indices product_starts_;
  std::vector<Entry> entries_;
  Indices entry_starts_{0};
};

}  // namespace pilotwalk
