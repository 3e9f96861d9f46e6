#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace edgelight {

namespace fs = std::filesystem;
using Bytes = std::vector<std::uint8_t>;

/// The owner of a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Throws "PATH: what errno says".
[[noreturn]] void fail_with_errno(const fs::path& path);

/// The name that stands for standard input or output.
inline bool is_standard_stream(const fs::path& path) { return path == "-"; }

/// The ending in lower case, with its dot.
std::string ending_of(const fs::path& path);

/// Reads a file, or standard input, up to its end or to `limit` bytes.
Bytes read_file(const fs::path& path, std::size_t limit = SIZE_MAX);

/// Makes a folder and those above it, where they are missing.
void make_folder(const fs::path& path);

enum class IfExists { refuse, replace };

/// Throws if the file exists and may not be replaced.
void check_writable(const fs::path& path, IfExists if_exists);

/// Throws if `output` is the file `input`, by any name.
void check_not_input(const fs::path& output, const fs::path& input);

/// A file that is written under a hidden name beside its own, so that it appears whole or not at
/// all.
class PendingFile {
 public:
  PendingFile(fs::path path, IfExists if_exists);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const fs::path& temporary_path() const { return temporary_; }
  void write(std::span<const std::uint8_t> bytes);
  /// Gives the file its name.
  void commit();
  /// Keeps an unfinished file under a name that is free. Returns whether it could.
  bool salvage_as(const fs::path& path);

 private:
  fs::path path_;
  IfExists if_exists_;
  fs::path temporary_;
  Descriptor file_;
};

/// Writes a whole file, or standard output.
void write_file(const fs::path& path, std::span<const std::uint8_t> bytes, IfExists if_exists);
void write_file(const fs::path& path, std::string_view text, IfExists if_exists);

}  // namespace edgelight
