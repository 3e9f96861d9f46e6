#include <cmath>
#include <utility>

#include "image/orientation.hpp"
#include "source/ffmpeg/scaler.hpp"
#include "source/video.hpp"

namespace edgelight {
namespace {

using libav::allocated;
using libav::check;

constexpr double time_tolerance = 1e-4;
constexpr double missing_end_seconds = 0.5;

const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return side == nullptr ? nullptr : reinterpret_cast<const std::int32_t*>(side->data);
#else
  return reinterpret_cast<const std::int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
#endif
}

// The matrix takes (x, y) to (m0 x + m3 y, m1 x + m4 y).
Orientation orientation_of(const AVStream& stream) {
  using enum Orientation;
  const std::int32_t* m = display_matrix(stream);
  if (m == nullptr) return upright;
  if (std::abs(m[0]) >= std::abs(m[1]))
    return m[0] >= 0 ? (m[4] >= 0 ? upright : flip) : (m[4] >= 0 ? mirror : half_turn);
  return m[1] > 0 ? (m[3] > 0 ? transpose : turn_clockwise)
                  : (m[3] > 0 ? turn_anticlockwise : transverse);
}

/// By the content alone: FFmpeg would take any .txt for a video of a terminal.
const AVInputFormat* probe(const fs::path& path) {
  libav::silence_log();
  AVIOContext* file = nullptr;
  check(avio_open(&file, libav::url_of(path).c_str(), AVIO_FLAG_READ), path, "open it");
  const Owned<AVIOContext, avio_closep> owner(file);
  const AVInputFormat* format = nullptr;
  const int score = av_probe_input_buffer2(file, &format, "", nullptr, 0, 0);
  return score > AVPROBE_SCORE_RETRY ? format : nullptr;
}

class VideoReader : public FrameReader {
 public:
  explicit VideoReader(fs::path path) : path_(std::move(path)) {
    // Of a playlist, only local files are followed: that is FFmpeg's default for a local file.
    AVFormatContext* file = nullptr;
    check(avformat_open_input(&file, libav::url_of(path_).c_str(), probe(path_), nullptr), path_,
          "read this video");
    file_.reset(file);
    check(avformat_find_stream_info(file, nullptr), path_, "read this video");
    const AVCodec* codec = nullptr;
    stream_ = file->streams[check(av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0),
                                  path_, "find a video in it")];
    decoder_.reset(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder_.get(), stream_->codecpar), path_, "decode it");
    decoder_->thread_count = 0;
    decoder_->max_pixels = max_pixels;
    check(avcodec_open2(decoder_.get(), codec, nullptr), path_, "decode it");
    const AVRational rate = av_guess_frame_rate(file, stream_, nullptr);
    if (rate.num > 0 && rate.den > 0) rate_ = av_q2d(rate);
    if (stream_->start_time != AV_NOPTS_VALUE) start_ = stream_->start_time;
  }

  std::optional<Frame> next(const std::stop_token& stop) override {
    while (!stop.stop_requested() && decode()) {
      const std::int64_t stamp = picture_->best_effort_timestamp;
      time_ = stamp == AV_NOPTS_VALUE ? (time_ ? *time_ + 1 / rate_ : 0) : seconds(stamp - start_);
      if (picture_->decode_error_flags != 0) ++losses_.damaged;
      if (*time_ < wanted_ - time_tolerance) continue;
      SharedImage image = scaler_.to_image(*picture_);
      if (const Orientation orientation = orientation_of(*stream_);
          orientation != Orientation::upright) {
        image = share(stood_upright(Image(*image), orientation));
      }
      return Frame{std::move(image), *time_};
    }
    return std::nullopt;
  }

  void seek(double time) override {
    const std::int64_t stamp = start_ + std::llround(time / av_q2d(stream_->time_base));
    // A bare stream has no index, and is read again from its start.
    if (av_seek_frame(file_.get(), stream_->index, stamp, AVSEEK_FLAG_BACKWARD) < 0) {
      check(av_seek_frame(file_.get(), -1, 0, AVSEEK_FLAG_BYTE), path_, "seek in it");
    }
    avcodec_flush_buffers(decoder_.get());
    time_.reset();
    wanted_ = time;
  }

  double frames_per_second() const override { return rate_; }
  double duration() const override {
    if (stream_->duration != AV_NOPTS_VALUE) return seconds(stream_->duration);
    return file_->duration == AV_NOPTS_VALUE ? 0
                                             : static_cast<double>(file_->duration) / AV_TIME_BASE;
  }
  Losses losses() const override { return losses_; }

 private:
  double seconds(std::int64_t ticks) const {
    return static_cast<double>(ticks) * av_q2d(stream_->time_base);
  }

  /// Fills picture_, or returns false at the end.
  bool decode() {
    for (;;) {
      const int status = avcodec_receive_frame(decoder_.get(), picture_.get());
      if (status == 0) return true;
      if (status == AVERROR_EOF) {
        check_end();
        return false;
      }
      if (status == AVERROR(EAGAIN)) {
        feed();
      } else {
        ++losses_.damaged;
      }
    }
  }

  void feed() {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(file_.get(), packet_.get());
    if (status == AVERROR_EOF || status == AVERROR_INVALIDDATA) {
      avcodec_send_packet(decoder_.get(), nullptr);
      return;
    }
    check(status, path_, "read on");
    if (packet_->pts != AV_NOPTS_VALUE) {
      const AVRational base = file_->streams[packet_->stream_index]->time_base;
      read_up_to_ = std::max(read_up_to_,
                             static_cast<double>(packet_->pts + packet_->duration) * av_q2d(base));
    }
    if (packet_->stream_index == stream_->index &&
        avcodec_send_packet(decoder_.get(), packet_.get()) < 0)
      ++losses_.damaged;
  }

  void check_end() const {
    const bool promised = file_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    if (promised && read_up_to_ > 0 &&
        read_up_to_ + std::max(missing_end_seconds, 2 / rate_) < duration()) {
      fail("{}: the file is cut off, after {:.1f} of {:.1f} seconds", path_.string(), read_up_to_,
           duration());
    }
  }

  fs::path path_;
  Owned<AVFormatContext, avformat_close_input> file_;
  AVStream* stream_ = nullptr;
  libav::Codec decoder_;
  libav::Packet packet_{allocated(av_packet_alloc())};
  libav::Picture picture_{allocated(av_frame_alloc())};
  libav::Scaler scaler_;
  double rate_ = 25;
  std::int64_t start_ = 0;
  std::optional<double> time_;
  double wanted_ = -HUGE_VAL;
  double read_up_to_ = 0;  ///< In any stream.
  Losses losses_;
};

}  // namespace

bool is_video_file(const fs::path& path) { return probe(path) != nullptr; }

std::unique_ptr<FrameReader> open_video(const fs::path& path) {
  return std::make_unique<VideoReader>(path);
}

}  // namespace edgelight
