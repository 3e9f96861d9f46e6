#include <algorithm>

#include "base/fail.hpp"
#include "source/video.hpp"

namespace edgelight {
namespace {

constexpr const char* no_ffmpeg =
    "this build of edgelight has no FFmpeg, which video and cameras need";

}  // namespace

void require_video() { throw Error(no_ffmpeg); }

bool is_video_file(const fs::path& path) {
  return std::ranges::count(
             std::array{".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mpg"},
             ending_of(path)) > 0;
}

std::unique_ptr<FrameReader> open_video(const fs::path& path) {
  fail("{}: {}", path.string(), no_ffmpeg);
}

std::unique_ptr<FrameWriter> create_video(const fs::path& path, double /*frames_per_second*/,
                                          IfExists /*if_exists*/) {
  fail("{}: {}", path.string(), no_ffmpeg);
}

std::function<SharedImage(std::span<const std::uint8_t>)> raw_decoder(
    const CaptureFormat& /*format*/) {
  throw Error(no_ffmpeg);
}

}  // namespace edgelight
