#pragma once

#include <span>

/// Functions of whole arrays, in place, on the widest SIMD lanes that the processor has.
namespace pilotwalk::elementwise {

void exp(std::span<double> values);
void log(std::span<double> values);
void sqrt(std::span<double> values);

}  // namespace pilotwalk::elementwise
