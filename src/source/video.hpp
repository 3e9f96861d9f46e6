#pragma once

#include <functional>
#include <memory>

#include "base/files.hpp"
#include "source/capture.hpp"
#include "source/frames.hpp"

// Everything that needs FFmpeg. It is implemented in ffmpeg/, or refused in no_ffmpeg.cpp.

namespace edgelight {

/// Throws Error if this build has no FFmpeg.
void require_video();

bool is_video_file(const fs::path& path);

/// Frames come upright and in full range. Throws Error with the file's name and the cause.
std::unique_ptr<FrameReader> open_video(const fs::path& path);

/// The ending chooses the container; .mkv is lossless. The first frame sets the size, and later
/// ones are fitted into it.
std::unique_ptr<FrameWriter> create_video(const fs::path& path, double frames_per_second,
                                          IfExists if_exists);

/// Turns a camera's uncompressed frames into pictures, and throws Error for one that is short.
std::function<SharedImage(std::span<const std::uint8_t>)> raw_decoder(const CaptureFormat& format);

}  // namespace edgelight
