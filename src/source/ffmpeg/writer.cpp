#include <cmath>

#include "base/arithmetic.hpp"
#include "source/ffmpeg/scaler.hpp"
#include "source/video.hpp"

namespace edgelight {
namespace {

using libav::allocated;
using libav::check;

// Every usual frame rate, NTSC's too, is a whole number of these.
constexpr AVRational tick{1, 120000};

void close_output(AVFormatContext* file) {
  avio_closep(&file->pb);
  avformat_free_context(file);
}

/// As large as fits into `room`, in the same shape.
Size fitted(Size size, Size room) {
  const double zoom = std::min(1.0 * room.width / size.width, 1.0 * room.height / size.height);
  const auto scaled = [=](int side) {
    return std::max(static_cast<int>(std::lround(side * zoom)), 1);
  };
  return {scaled(size.width), scaled(size.height)};
}

class VideoWriter : public FrameWriter {
 public:
  VideoWriter(const fs::path& path, double rate, IfExists if_exists)
      : path_(path), lossless_(ending_of(path) == ".mkv"), rate_(rate), pending_(path, if_exists) {
    libav::silence_log();
    AVFormatContext* file = nullptr;
    check(avformat_alloc_output_context2(&file, nullptr, nullptr,
                                         ("video" + ending_of(path)).c_str()),
          path_, "write this kind of file");
    file_.reset(file);
    check(avio_open(&file->pb, libav::url_of(pending_.temporary_path()).c_str(), AVIO_FLAG_WRITE),
          path_, "create it");
  }

  void write(const Frame& frame) override {
    if (!encoder_) start(frame);
    check(av_frame_make_writable(picture_.get()), path_, "encode");
    const Size own = frame.image->size();
    if (own != size_) fill_black();
    scaler_.to_frame(*frame.image, *picture_, fitted(own, size_));
    // Times have to rise, by at least Matroska's millisecond.
    const std::int64_t stamp = std::llround((frame.time - first_time_) * tick.den);
    picture_->pts =
        picture_->pts == AV_NOPTS_VALUE ? 0 : std::max(stamp, picture_->pts + tick.den / 1000);
    encode(picture_.get());
  }

  void finish() override {
    if (!encoder_) fail("{}: there was no frame to write", path_.string());
    encode(nullptr);
    check_written(av_write_trailer(file_.get()));
    check_written(avio_closep(&file_->pb));
    pending_.commit();
  }

 private:
  void start(const Frame& first) {
    const AVCodec* codec = avcodec_find_encoder(lossless_ ? AV_CODEC_ID_FFV1 : AV_CODEC_ID_H264);
    if (codec == nullptr) fail("{}: this FFmpeg has no H.264 encoder; use .mkv", path_.string());
    first_time_ = first.time;
    size_ = first.image->size();
    encoder_.reset(allocated(avcodec_alloc_context3(codec)));
    encoder_->time_base = tick;
    encoder_->framerate = av_d2q(rate_, 1001 * 120);
    encoder_->sample_aspect_ratio = av_d2q(first.pixel_aspect, 10000);
    encoder_->thread_count = 0;
    if ((file_->oformat->flags & AVFMT_GLOBALHEADER) != 0)
      encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (lossless_) {
      configure_lossless(first.image->format());
    } else {
      configure_h264();
    }
    check(avcodec_open2(encoder_.get(), codec, nullptr), path_, "start the encoder");

    AVStream* stream = allocated(avformat_new_stream(file_.get(), nullptr));
    stream->time_base = tick;
    stream->sample_aspect_ratio = encoder_->sample_aspect_ratio;
    stream->avg_frame_rate = encoder_->framerate;
    check(avcodec_parameters_from_context(stream->codecpar, encoder_.get()), path_,
          "start the encoder");
    check(avformat_write_header(file_.get(), nullptr), path_, "write");
    allocate_picture();
  }

  void configure_lossless(PixelFormat format) {
    encoder_->width = size_.width;
    encoder_->height = size_.height;
    encoder_->pix_fmt = format == PixelFormat::gray ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGRA;
    encoder_->color_range = AVCOL_RANGE_JPEG;
    // Version 3 codes slices on several threads, and cannot cut up the tiniest frames.
    if (std::min(size_.width, size_.height) >= 16) encoder_->level = 3;
  }

  // What every player takes: 4:2:0, which needs even sides, in limited range.
  void configure_h264() {
    encoder_->width = round_up(size_.width, 2);
    encoder_->height = round_up(size_.height, 2);
    encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder_->color_range = AVCOL_RANGE_MPEG;
    encoder_->colorspace = AVCOL_SPC_BT709;
    // Edges flicker from frame to frame, so searching harder for motion buys little.
    av_opt_set(encoder_->priv_data, "preset", "ultrafast", 0);
  }

  void allocate_picture() {
    picture_->format = encoder_->pix_fmt;
    picture_->width = encoder_->width;
    picture_->height = encoder_->height;
    picture_->color_range = encoder_->color_range;
    picture_->colorspace = encoder_->colorspace;
    check(av_frame_get_buffer(picture_.get(), 0), path_, "encode");
    fill_black();
  }

  void fill_black() {
    const std::array<std::ptrdiff_t, 4> strides{picture_->linesize[0], picture_->linesize[1],
                                                picture_->linesize[2]};
    av_image_fill_black(picture_->data, strides.data(), encoder_->pix_fmt, encoder_->color_range,
                        encoder_->width, encoder_->height);
  }

  // Matroska plays without its end, and a camera's frames cannot be had again.
  void check_written(int status) try { check(status, path_, "write"); } catch (const Error& error) {
    const fs::path partial = fs::path(path_).replace_extension(".partial.mkv");
    if (!lossless_ || !pending_.salvage_as(partial)) throw;
    fail("{}; the frames before that are in {}", error.what(), partial.string());
  }

  void encode(const AVFrame* picture) {
    check(avcodec_send_frame(encoder_.get(), picture), path_, "encode");
    for (;;) {
      const int status = avcodec_receive_packet(encoder_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status, path_, "encode");
      packet_->duration = std::llround(tick.den / rate_);
      av_packet_rescale_ts(packet_.get(), tick, file_->streams[0]->time_base);
      check_written(av_interleaved_write_frame(file_.get(), packet_.get()));
    }
  }

  fs::path path_;
  bool lossless_;
  double rate_;
  PendingFile pending_;
  Owned<AVFormatContext, close_output> file_;
  libav::Codec encoder_;
  libav::Packet packet_{allocated(av_packet_alloc())};
  libav::Picture picture_{allocated(av_frame_alloc())};
  libav::Scaler scaler_;
  Size size_;
  double first_time_ = 0;
};

}  // namespace

std::unique_ptr<FrameWriter> create_video(const fs::path& path, double frames_per_second,
                                          IfExists if_exists) {
  return std::make_unique<VideoWriter>(path, frames_per_second, if_exists);
}

}  // namespace edgelight
