#include "engine/path_chooser.hpp"

#include "base/fail.hpp"
#include "engine/rehearsal.hpp"
#include "engine/texture_transfer.hpp"
#include "gl/context.hpp"
#include "image/convert.hpp"

namespace edgelight {
namespace {

// Odd in size, larger than a GPU's tiles, and with no symmetry that a scrambling driver could keep.
Frame test_pattern(PixelFormat format) { return frame_of(noise_picture(format, {131, 67})); }

// The pattern also goes to a plain buffer: a driver could scramble both ways and undo itself.
void round_trip(Backend& backend, PixelFormat format) {
  TextureTransfer& transfer = textures_of(backend.transfer());
  const Frame pattern = test_pattern(format);
  const Frame sent = transfer.upload(pattern);
  const Surface seen(transfer.queue(), format, pattern.size());
  Job job{transfer.hand_over(pattern, std::array{Wanted{source_output, format, pattern.size()}},
                             std::nullopt),
          0, Parameters(no_filter())};
  job.surfaces.targets.push_back({source_output, seen});
  backend.run(job);
  transfer.hand_back();
  if (!same_pixels(seen.read(transfer.queue()).view(), pattern.view()) ||
      !same_pixels(transfer.output(source_output).read().view(), pattern.view())) {
    fail("a test pattern came back scrambled");
  }
}

void prove(Backend& backend) {
  TextureTransfer& transfer = textures_of(backend.transfer());
  transfer.drop_textures();  // One of the pattern's size would lose its pixels.
  round_trip(backend, PixelFormat::rgba);
  try {
    round_trip(backend, PixelFormat::gray);
  } catch (const std::exception&) {
    transfer.avoid_r8();
    round_trip(backend, PixelFormat::gray);
  }
  transfer.drop_textures();
}

}  // namespace

const std::string& PathChooser::obstacle(Path path) {
  Attempt& attempt = attempts_[path];
  if (attempt.is_proven || !attempt.obstacle.empty()) return attempt.obstacle;
  try {
    if (!attempt.backend) attempt.backend = open_(path);
    prove(*attempt.backend);
    attempt.is_proven = true;
  } catch (const std::exception& error) {
    attempt.backend.reset();
    // This path asks nothing of OpenCL but plain buffers.
    if (path == Path::readback && dynamic_cast<const cl::Error*>(&error) != nullptr)
      throw UnfitDevice{describe(error)};
    attempt.obstacle = describe(error);
  }
  return attempt.obstacle;
}

Path PathChooser::best_path() {
  std::string reasons;
  for (const Path path : paths_fastest_first()) {
    if (const std::string& why_not = obstacle(path); !why_not.empty()) {
      reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", name_of(path), why_not);
      continue;
    }
    if (notice_ && !reasons.empty() && std::exchange(last_notice_, reasons) != reasons) {
      notice_(fmt::format("using the {} path ({})", name_of(path), reasons));
    }
    return path;
  }
  fail("no path between OpenGL and OpenCL works ({})", reasons);
}

void PathChooser::switch_to(Path wanted) {
  const Path next = wanted == Path::automatic ? best_path() : wanted;
  if (!obstacle(next).empty()) fail("the {} path does not work: {}", name_of(next), obstacle(next));
  if (current_ && current_ != next)
    textures_of(attempts_[*current_].backend->transfer()).drop_textures();
  wanted_ = wanted;
  current_ = next;
}

Backend& PathChooser::backend() {
  try {
    if (asked_for_) switch_to(*asked_for_);
  } catch (const Error&) {
    if (current_) asked_for_.reset();
    if (!given_up_.empty()) current_ = given_up_.front();
    for (const Path path : std::exchange(given_up_, {})) attempts_[path].obstacle.clear();
    throw;
  }
  asked_for_.reset();
  return *attempts_[current_.value()].backend;
}

void PathChooser::start_over() {
  attempts_.clear();
  given_up_.clear();
  current_.reset();
  if (!asked_for_) ask_for(wanted_);
}

bool PathChooser::still_works() try {
  gl::clear_errors();
  prove(*attempts_[current_.value()].backend);
  return true;
} catch (const std::exception&) {
  return false;
}

void PathChooser::give_up(const std::string& reason) {
  const Path failed = current_.value();
  if (wanted_ != Path::automatic) fail("the {} path failed: {}", name_of(failed), reason);
  given_up_.push_back(failed);
  attempts_[failed].obstacle = reason;
  textures_of(attempts_[failed].backend->transfer()).drop_textures();
  ask_for(Path::automatic);
}

}  // namespace edgelight
