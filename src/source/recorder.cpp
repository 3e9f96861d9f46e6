#include "source/recorder.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "image/encode.hpp"
#include "source/video.hpp"

namespace edgelight {
namespace {

/// A name around its last %d or %0Nd. Any other % is just a character.
struct Numbering {
  std::string before;
  int digits;
  std::string after;
};

std::optional<Numbering> numbering_of(const fs::path& path) {
  const std::string name = path.string();
  const std::size_t name_start = name.size() - path.filename().string().size();
  for (std::size_t at = name.size(); at-- > name_start;) {
    const std::string_view rest = std::string_view(name).substr(at);
    if (rest.starts_with("%d")) return Numbering{name.substr(0, at), 1, name.substr(at + 2)};
    if (rest.size() >= 4 && rest.starts_with("%0") && rest[2] >= '1' && rest[2] <= '9' &&
        rest[3] == 'd') {
      return Numbering{name.substr(0, at), rest[2] - '0', name.substr(at + 4)};
    }
  }
  return std::nullopt;
}

class NumberedPictures : public FrameWriter {
 public:
  NumberedPictures(Numbering numbering, IfExists if_exists)
      : numbering_(std::move(numbering)), if_exists_(if_exists) {
    make_folder(fs::path(numbering_.before).parent_path());
  }

  void write(const Frame& frame) override {
    save_image(*frame.image, name_of(++number_), if_exists_);
  }

  void finish() override {
    if (std::error_code missing; fs::exists(name_of(number_ + 1), missing)) {
      fail("{}: this and any later frames are left from an earlier run", name_of(number_ + 1));
    }
  }

 private:
  std::string name_of(int number) const {
    return fmt::format("{}{:0{}}{}", numbering_.before, number, numbering_.digits,
                       numbering_.after);
  }

  Numbering numbering_;
  IfExists if_exists_;
  int number_ = 0;
};

}  // namespace

bool is_video_name(const fs::path& path) {
  return std::ranges::count(std::array{".mkv", ".mp4", ".mov"}, ending_of(path)) > 0;
}

bool can_record_as(const fs::path& path) {
  return is_video_name(path) || (can_save_as(path) && numbering_of(path));
}

Recorder::Recorder(const fs::path& path, double frames_per_second, IfExists if_exists)
    : path_(path) {
  if (is_video_name(path)) {
    writer_ = create_video(path, frames_per_second, if_exists);
  } else if (auto numbering = numbering_of(path); numbering && can_save_as(path)) {
    writer_ = std::make_unique<NumberedPictures>(std::move(*numbering), if_exists);
  } else {
    fail("{}: frames are saved as .mkv, .mp4 or .mov, or numbered, as in frames/%05d.png",
         path.string());
  }
}

void Recorder::add(Frame frame) {
  if (writing_.valid()) writing_.get();
  writing_ = std::async(std::launch::async, &FrameWriter::write, writer_.get(), std::move(frame));
  ++frames_;
}

void Recorder::finish() {
  if (writing_.valid()) writing_.get();
  writer_->finish();
}

}  // namespace edgelight
