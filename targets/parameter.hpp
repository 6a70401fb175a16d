#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pilotwalk/targets/numbers.hpp"

namespace pilotwalk {

enum class ParameterType : std::uint8_t { real, integer, ordered, simplex, periodic };

std::string_view to_string(ParameterType type);
std::optional<ParameterType> parameter_type(std::string_view name);

/// A named scalar or vector, declared on its natural scale.
struct Parameter {
  std::string name;
  ParameterType type = ParameterType::real;
  std::optional<std::size_t> size;  ///< Unset for a scalar.
  double lower = -infinity;
  double upper = infinity;
  Vector init;                      ///< Optional start: one value, or one per element.
  std::vector<std::string> labels;  ///< Optional: what tables call each element.
  /// Optional, for a model with transforms of its own: the elements that are logs or logits.
  std::vector<bool> logarithmic;

  std::size_t elements() const { return size.value_or(1); }
  /// Unconstrained coordinates: a simplex has one fewer than elements.
  std::size_t coordinates() const { return elements() - (type == ParameterType::simplex ? 1 : 0); }
  /// `sigma`, or `beta[1]` for element 0 of a vector.
  std::string element_name(std::size_t element) const;
  /// A copy with a start.
  Parameter starting_at(Vector values) const;
};

Parameter real(std::string name, std::optional<std::size_t> size = {});
Parameter positive(std::string name, std::optional<std::size_t> size = {});
Parameter bounded(std::string name, double lower, double upper,
                  std::optional<std::size_t> size = {});
Parameter integer(std::string name, double lower = -infinity, double upper = infinity,
                  std::optional<std::size_t> size = {});
Parameter ordered(std::string name, std::size_t size, double lower = -infinity,
                  double upper = infinity);
Parameter simplex(std::string name, std::size_t size);
Parameter periodic(std::string name, double lower, double upper,
                   std::optional<std::size_t> size = {});

/// Throws InputError unless the bounds, size and start make sense together.
void validate(const Parameter& parameter);

}  // namespace pilotwalk
