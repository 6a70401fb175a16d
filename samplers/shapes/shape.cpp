#include "pilotwalk/samplers/shapes/shape.hpp"

#include <algorithm>

#include "pilotwalk/targets/simd/products.hpp"

namespace pilotwalk {

using products::Triangle;

struct Shape::Parts {
  Form form = Form::diagonal;
  Vector centre;
  Vector diagonal;  ///< D, or the diagonal of a dense L.
  Vector directions;
  Vector stretches;
  Vector columns;  ///< L, L' and L^-1, each by padded columns.
  Vector rows;
  Vector inverse;
  double log_determinant = 0;

  /// v += sum_k (stretch_k^power - 1) v_k v_k' v, for a power of 1 or -1.
  void stretch(std::span<double> v, int power) const {
    for (std::size_t k = 0; k < stretches.size(); ++k) {
      const double* direction = &directions[k * v.size()];
      const double gain = (power > 0 ? stretches[k] : 1 / stretches[k]) - 1;
      products::add(gain * products::dot(direction, v.data(), v.size()), direction, v.data(),
                    v.size());
    }
  }
};

namespace {

/// Scratch space that grows to fit, so that a step allocates nothing.
std::span<double> scratch(std::size_t size) {
  thread_local Vector space;
  if (space.size() < size) space.resize(size);
  return {space.data(), size};
}

const Vector& positive(const Node& node, std::size_t size) {
  const Vector& numbers = node.numbers(size);
  if (!std::ranges::all_of(numbers, [](double x) { return x > 0; })) {
    node.refuse("expected positive numbers");
  }
  return numbers;
}

}  // namespace

Shape::Shape(Parts parts) {
  parts.log_determinant = 0;
  for (const double x : parts.diagonal) parts.log_determinant += std::log(x);
  for (const double x : parts.stretches) parts.log_determinant += std::log(x);
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

Shape Shape::identity(std::size_t dimension) {
  return diagonal(Vector(dimension, 0), Vector(dimension, 1));
}

Shape Shape::diagonal(Vector centre, Vector deviations) {
  return Shape({Form::diagonal, std::move(centre), std::move(deviations)});
}

Shape Shape::low_rank(Vector centre, Vector deviations, Vector directions, Vector stretches) {
  return Shape({stretches.empty() ? Form::diagonal : Form::low_rank, std::move(centre),
                std::move(deviations), std::move(directions), std::move(stretches)});
}

Shape Shape::dense(Vector centre, const Vector& factor) {
  const std::size_t d = centre.size();
  const std::size_t step = padded(d);
  Parts parts{Form::dense, std::move(centre), Vector(d)};
  parts.columns = parts.rows = parts.inverse = Vector(step * d);
  for (std::size_t i = 0; i < d; ++i) {
    parts.diagonal[i] = factor[i * d + i];
    for (std::size_t j = 0; j <= i; ++j) {
      parts.columns[j * step + i] = parts.rows[i * step + j] = factor[i * d + j];
    }
  }
  for (std::size_t j = 0; j < d; ++j) {
    double* column = &parts.inverse[j * step];
    column[j] = 1 / parts.diagonal[j];
    for (std::size_t i = j + 1; i < d; ++i) {
      column[i] = -products::dot(&factor[i * d + j], column + j, i - j) / parts.diagonal[i];
    }
  }
  return Shape(std::move(parts));
}

Shape Shape::load(const Node& description, std::size_t dimension) {
  const Vector& centre = description["centre"].numbers(dimension);
  if (const Node* factor = description.find("factor")) {
    const Node::List& rows = factor->list();
    if (rows.size() != dimension) factor->refuse("expected one row per coordinate");
    for (std::size_t i = 0; i < dimension; ++i) {
      if (!(rows[i].numbers(i + 1)[i] > 0)) rows[i].refuse("expected a positive diagonal");
    }
    Vector square(dimension * dimension);
    for (std::size_t i = 0; i < dimension; ++i) {
      std::ranges::copy(rows[i].numbers(), &square[i * dimension]);
    }
    return dense(centre, square);
  }
  const Vector& deviations = positive(description["deviations"], dimension);
  const Node* stretches = description.find("stretches");
  if (stretches == nullptr) return diagonal(centre, deviations);
  Vector directions;
  const Node::List& rows = description["directions"].list();
  for (const Node& row : rows) {
    const Vector& numbers = row.numbers(dimension);
    directions.insert(directions.end(), numbers.begin(), numbers.end());
  }
  return low_rank(centre, deviations, std::move(directions), positive(*stretches, rows.size()));
}

Node Shape::describe() const {
  const Parts& p = *parts_;
  const std::size_t d = dimension();
  Node description = Node::Fields{{"centre", p.centre}};
  Node::List rows;
  if (p.form == Form::dense) {
    for (std::size_t i = 0; i < d; ++i) {
      const double* row = &p.rows[i * padded(d)];
      rows.emplace_back(Vector(row, row + i + 1));
    }
    return description.set("factor", std::move(rows));
  }
  description.set("deviations", p.diagonal);
  if (p.form == Form::diagonal) return description;
  for (std::size_t k = 0; k < p.stretches.size(); ++k) {
    const double* direction = &p.directions[k * d];
    rows.emplace_back(Vector(direction, direction + d));
  }
  return description.set("stretches", p.stretches).set("directions", std::move(rows));
}

Shape::Form Shape::form() const { return parts_->form; }
const Vector& Shape::centre() const { return parts_->centre; }
const Vector& Shape::pivots() const { return parts_->diagonal; }
double Shape::log_determinant() const { return parts_->log_determinant; }

Vector Shape::deviations() const {
  const Parts& p = *parts_;
  const std::size_t d = dimension();
  Vector result = p.diagonal;
  for (std::size_t i = 0; i < d; ++i) {
    if (p.form == Form::dense) {
      const double* row = &p.rows[i * padded(d)];
      result[i] = std::sqrt(products::dot(row, row, i + 1));
      continue;
    }
    double variance = 1;
    for (std::size_t k = 0; k < p.stretches.size(); ++k) {
      variance += (square(p.stretches[k]) - 1) * square(p.directions[k * d + i]);
    }
    result[i] *= std::sqrt(variance);
  }
  return result;
}

Vector Shape::conditional_deviations() const {
  Vector result = parts_->diagonal;
  const std::size_t d = dimension();
  for (std::size_t j = 0; j < d && form() == Form::dense; ++j) {
    const double* column = &parts_->inverse[j * padded(d)];
    result[j] = 1 / std::sqrt(products::dot(column, column, d));
  }
  return result;
}

Vector Shape::aspects() const {
  Vector result = deviations();
  std::ranges::transform(result, conditional_deviations(), result.begin(), std::divides());
  return result;
}

double Shape::operations() const {
  constexpr double per_normal = 30;  // A normal draw takes about as long as this many.
  const auto d = static_cast<double>(dimension());
  const auto rank = static_cast<double>(parts_->stretches.size());
  return d * (per_normal + (form() == Form::dense ? d : 4 * rank));
}

void Shape::move(Values from, double scale, Values z, std::span<double> to) const {
  const Parts& p = *parts_;
  if (p.form == Form::dense) {
    products::triangular(Triangle::lower, p.columns.data(), z.data(), scale, from.data(), to.data(),
                         z.size());
    return;
  }
  if (p.form == Form::low_rank) {
    const std::span<double> stretched = scratch(z.size());
    std::ranges::copy(z, stretched.begin());
    p.stretch(stretched, 1);
    z = stretched;
  }
  for (std::size_t i = 0; i < z.size(); ++i) to[i] = from[i] + scale * p.diagonal[i] * z[i];
}

void Shape::whiten(Values x, std::span<double> z) const {
  const Parts& p = *parts_;
  if (p.form == Form::dense) {
    const std::span<double> offset = scratch(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) offset[i] = x[i] - p.centre[i];
    products::triangular(Triangle::lower, p.inverse.data(), offset.data(), 1, nullptr, z.data(),
                         x.size());
    return;
  }
  for (std::size_t i = 0; i < x.size(); ++i) z[i] = (x[i] - p.centre[i]) / p.diagonal[i];
  p.stretch(z, -1);
}

void Shape::pull(Values gradient, std::span<double> whitened) const {
  const Parts& p = *parts_;
  if (p.form == Form::dense) {
    products::triangular(Triangle::upper, p.rows.data(), gradient.data(), 1, nullptr,
                         whitened.data(), gradient.size());
    return;
  }
  for (std::size_t i = 0; i < gradient.size(); ++i) whitened[i] = p.diagonal[i] * gradient[i];
  p.stretch(whitened, 1);
}

Shape Shape::centred_at(Vector centre) const {
  Parts parts = *parts_;
  parts.centre = std::move(centre);
  return Shape(std::move(parts));
}

Shape Shape::scaled(double factor) const {
  const Parts& p = *parts_;
  if (p.form != Form::dense) {
    Vector deviations = p.diagonal;
    for (double& x : deviations) x *= factor;
    return low_rank(p.centre, std::move(deviations), p.directions, p.stretches);
  }
  // Through dense(), so that the inverse has the bits that it will have when loaded from a file.
  const std::size_t d = dimension();
  Vector square(d * d);
  for (std::size_t i = 0; i < d; ++i) {
    for (std::size_t j = 0; j <= i; ++j) square[i * d + j] = factor * p.rows[i * padded(d) + j];
  }
  return dense(p.centre, square);
}

}  // namespace pilotwalk
