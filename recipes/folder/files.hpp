#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pilotwalk {

/// Near the top of every file in a run folder, which is how --force knows what it may replace.
inline constexpr std::string_view signature = "Written by pilotwalk";

/// The signature with the version.
std::string signed_by();

/// Throws InputError unless this build reads that version of a format.
void require_format(double found, int known, const std::string& file);

/// The same for the number that follows `key` in a file's text.
void require_format(std::string_view text, std::string_view key, int known,
                    const std::string& file);

/// A file open for writing. Every failure, a full disk included, throws RunError.
class OutputFile {
 public:
  /// Creates it if need be, and keeps what it holds.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::size_t offset, std::string_view bytes);
  void truncate(std::size_t size);
  /// With `durable`, waits until the bytes would survive a power cut. Network file systems report
  /// a failed write only here.
  void close(bool durable);

 private:
  void require(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Whatever happens, the file holds either what it held or all of `bytes`.
void replace_file(const std::filesystem::path& path, std::string_view bytes, bool durable = false);

}  // namespace pilotwalk
