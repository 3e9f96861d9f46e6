#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "base/fail.hpp"

namespace edgelight {
namespace {

void write_all(int fd, std::span<const std::uint8_t> bytes, const fs::path& name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno(name);
    if (written > 0) bytes = bytes.subspan(written);
  }
}

[[noreturn]] void refuse(const fs::path& path) {
  fail("{}: the file exists; --force replaces it", path.string());
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

void fail_with_errno(const fs::path& path) {
  const std::error_code code(errno, std::generic_category());
  fail("{}: {}", path.string(), code.message());
}

std::string ending_of(const fs::path& path) {
  std::string ending = path.extension().string();
  for (char& letter : ending)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return ending;
}

Bytes read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(is_standard_stream(path) ? dup(STDIN_FILENO)
                                                 : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) fail_with_errno(path);

  // One spare byte lets the read that finds the end do without growing the buffer.
  Bytes bytes(std::min<std::size_t>(status.st_size + 1, limit));
  std::size_t filled = 0;
  while (filled < limit) {
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled, limit));
    const ssize_t count = read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_with_errno(path);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

void make_folder(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (error) fail("{}: {}", path.string(), error.message());
}

void check_writable(const fs::path& path, IfExists if_exists) {
  if (is_standard_stream(path)) return;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) fail("{}: exists, and is not an ordinary file", path.string());
  if (if_exists == IfExists::refuse) refuse(path);
}

void check_not_input(const fs::path& output, const fs::path& input) {
  std::error_code missing;
  if (fs::equivalent(output, input, missing))
    fail("{}: this is an input, and is never overwritten", output.string());
}

PendingFile::PendingFile(fs::path path, IfExists if_exists)
    : path_(std::move(path)),
      if_exists_(if_exists),
      temporary_(path_.parent_path() /
                 fmt::format(".edgelight-{:08x}.part", std::random_device()())) {
  check_writable(path_, if_exists_);
  file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) fail_with_errno(path_);
}

PendingFile::~PendingFile() { unlink(temporary_.c_str()); }

void PendingFile::write(std::span<const std::uint8_t> bytes) {
  write_all(file_.get(), bytes, path_);
}

void PendingFile::commit() {
  if (close(file_.release()) != 0) fail_with_errno(path_);
  check_writable(path_, if_exists_);
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) fail_with_errno(path_);
}

bool PendingFile::salvage_as(const fs::path& path) {
  std::error_code error;
  return fs::file_size(temporary_, error) > 0 && !fs::exists(path, error) &&
         std::rename(temporary_.c_str(), path.c_str()) == 0;
}

void write_file(const fs::path& path, std::span<const std::uint8_t> bytes, IfExists if_exists) {
  if (is_standard_stream(path)) return write_all(STDOUT_FILENO, bytes, "standard output");
  PendingFile file(path, if_exists);
  file.write(bytes);
  file.commit();
}

void write_file(const fs::path& path, std::string_view text, IfExists if_exists) {
  write_file(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, if_exists);
}

}  // namespace edgelight
