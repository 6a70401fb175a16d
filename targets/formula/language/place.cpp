#include "pilotwalk/targets/formula/language/place.hpp"

#include <algorithm>

#include "pilotwalk/targets/data/file.hpp"
#include "pilotwalk/targets/error.hpp"

namespace pilotwalk::formula {
namespace {

/// A line of a terminal, or so.
constexpr std::size_t longest_excerpt = 100;

}  // namespace

std::string excerpt(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (line.size() > longest_excerpt) break;
    const bool blank = static_cast<unsigned char>(byte) <= ' ';
    if (!blank || (!line.empty() && line.back() != ' ')) line += blank ? ' ' : byte;
  }
  return pilotwalk::excerpt(line, longest_excerpt);
}

std::string Place::message(std::string_view problem) const {
  const std::string_view text = source->text;
  const std::string_view before = text.substr(0, offset);
  const std::size_t line = source->first_line + std::ranges::count(before, '\n');
  const std::size_t start = before.rfind('\n') + 1;
  return fmt::format("{} line {}: {}\n    {}", source->file, line, problem,
                     excerpt(text.substr(start, text.find('\n', start) - start)));
}

void Place::fail(std::string_view problem) const { throw InputError(message(problem)); }

}  // namespace pilotwalk::formula
