#include "pilotwalk/samplers/maps/wiring.hpp"

namespace pilotwalk {
namespace {

Indices parents_of(const Link::Term& term) {
  return {term.parents().begin(), term.parents().end()};
}

}  // namespace

Wiring::Wiring(const std::vector<Link>& links) : places_(links.size()), wave_ends_(links.size()) {
  for (std::size_t k = 0; k < links.size(); ++k) places_[links[k].coordinate] = k;
  for (const Link& link : links) {
    for (const Link::Term& term : link.terms) {
      if (term.degree > 1) products_.push_back(product(parents_of(term), Link::product_reach));
    }
    for (const std::size_t parent : link.scale_parents) {
      products_.push_back(product({parent}, Link::scale_reach));
    }
  }
  std::ranges::sort(products_);
  products_.erase(std::unique(products_.begin(), products_.end()), products_.end());
  for (std::size_t k = 0; k <= links.size(); ++k) {
    product_starts_.push_back(std::ranges::lower_bound(products_, k, {}, &Product::last) -
                              products_.begin());
  }
  for (std::size_t k = 0, end = 0; k < links.size(); ++k) {
    const auto placed = [&](std::size_t parent) { return places_[parent] < k; };
    while (end < links.size() && std::ranges::all_of(links[end].scale_parents, placed)) ++end;
    wave_ends_[k] = end;
    add_sums(links[k]);
  }
}

Wiring::Product Wiring::product(const Indices& parents, double reach) const {
  Product result{0, {one(), one(), one()}, reach};
  std::ranges::copy(parents, result.factors.begin());
  for (const std::size_t parent : parents) result.last = std::max(result.last, places_[parent]);
  return result;
}

std::size_t Wiring::feature(const Indices& parents, double reach) const {
  const auto found = std::ranges::lower_bound(products_, product(parents, reach));
  return one() + 1 + static_cast<std::size_t>(found - products_.begin());
}

void Wiring::add_sums(const Link& link) {
  for (std::size_t gain = 0; gain < Link::gain_count; ++gain) {
    for (std::size_t k = 0; k < link.terms.size(); ++k) {
      const Link::Term& term = link.terms[k];
      if (term.gain != gain) continue;
      const std::size_t simple = term.degree == 0 ? one() : term.factors[0];
      entries_.push_back({term.degree < 2 ? simple : feature(parents_of(term), Link::product_reach),
                          link.coefficients[k]});
    }
    entry_starts_.push_back(entries_.size());
  }
  for (const Vector* slopes : {&link.first, &link.second}) {
    entries_.push_back({one(), slopes->empty() ? -infinity : slopes->front()});
    for (std::size_t k = 1; k < slopes->size(); ++k) {
      entries_.push_back({feature({link.scale_parents[k - 1]}, Link::scale_reach), (*slopes)[k]});
    }
    entry_starts_.push_back(entries_.size());
  }
}

void Wiring::pull_products(std::size_t link, const double* table, double* by_table) const {
  for (std::size_t k = product_starts_[link]; k < product_starts_[link + 1]; ++k) {
    const Product& own = products_[k];
    for (std::size_t f = 0; f < own.factors.size(); ++f) {
      if (std::abs(table[own.factors[f]]) > own.reach) continue;
      by_table[own.factors[f]] +=
          by_table[one() + 1 + k] * own.factor((f + 1) % 3, table) * own.factor((f + 2) % 3, table);
    }
  }
}

}  // namespace pilotwalk
