#include "source/camera.hpp"

#include "base/fail.hpp"
#include "image/codecs.hpp"
#include "source/video.hpp"

namespace edgelight {
namespace {

constexpr std::chrono::milliseconds stop_check_interval(100);
constexpr double max_silence_seconds = 5;
constexpr std::string_view numbered = "camera:";

fs::path device_of(const std::string& name) {
  if (name.starts_with('/')) return name;
  const std::vector<CameraInfo> cameras = list_cameras();
  if (cameras.empty()) fail("no camera is plugged in; `edgelight pattern` needs none");
  const CameraInfo* camera = find_camera(cameras, name);
  if (camera == nullptr)
    fail("no such camera is plugged in; `edgelight info` lists those that are");
  return camera->device;
}

}  // namespace

const CameraInfo* find_camera(std::span<const CameraInfo> cameras, const std::string& name) {
  for (std::size_t index = 0; const CameraInfo& camera : cameras) {
    std::error_code missing;
    if (name == "camera" || name == fmt::format("{}{}", numbered, index++) ||
        fs::canonical(name, missing) == camera.device)
      return &camera;
  }
  return nullptr;
}

bool is_camera_name(const std::string& name) {
  return name == "camera" || name.starts_with(numbered) || name.starts_with("/dev/video") ||
         name.starts_with("/dev/v4l/");
}

CameraReader::CameraReader(std::string name, std::unique_ptr<Capture> capture)
    : name_(std::move(name)), capture_(std::move(capture)) {
  if (mode().format == CameraFormat::mjpeg) {
    // libjpeg-turbo knows the Huffman tables that webcams leave out, and tells when a frame is
    // torn.
    decoder_ = [](FileBytes bytes) { return share(decode_jpeg(bytes).image); };
  } else {
    decoder_ = raw_decoder(capture_->format());
  }
}

std::optional<Frame> CameraReader::decode(const RawFrame& raw) {
  if (last_sequence_ && raw.sequence > *last_sequence_)
    losses_.dropped += static_cast<int>(raw.sequence - *last_sequence_ - 1);
  last_sequence_ = raw.sequence;
  try {
    if (raw.flagged_as_damaged) fail("the driver says that it is damaged");
    SharedImage image = decoder_(raw.bytes);
    if (!began_) began_ = raw.captured;
    return Frame{std::move(image), Seconds(raw.captured - *began_).count(), raw.captured};
  } catch (const Error&) {
    ++losses_.damaged;
    return std::nullopt;
  }
}

std::optional<Frame> CameraReader::next(const std::stop_token& stop) try {
  for (const Stopwatch silence; !stop.stop_requested();) {
    if (const std::optional<RawFrame> raw = capture_->grab(stop_check_interval)) {
      if (std::optional<Frame> frame = decode(*raw)) return frame;
    }
    if (silence.seconds() > max_silence_seconds)
      fail("the camera sends no usable frames; try another mode");
  }
  return std::nullopt;
} catch (const Error& error) {
  fail("{}: {}", name_, error.what());
}

std::unique_ptr<CameraReader> open_camera(const std::string& name, const ModeWish& wish) try {
  require_video();
  return std::make_unique<CameraReader>(name, start_capture(device_of(name), wish));
} catch (const Error& error) {
  fail("{}: {}", name, error.what());
}

}  // namespace edgelight
