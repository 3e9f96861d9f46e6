#include <fmt/core.h>

#include <future>

#include "cli/console.hpp"
#include "cli/export.hpp"
#include "cli/interrupts.hpp"
#include "cli/renderer.hpp"
#include "source/recorder.hpp"

namespace edgelight::cli {

namespace {

/// One frame is being decoded, one detected and one encoded at any time. Returns why the source
/// broke off, if it did: what came before is kept.
std::string convey(FrameReader& reader, Renderer& renderer, Recorder& recorder,
                   std::optional<int> limit) {
  const double duration = reader.duration();
  const auto read_ahead = [&] {
    return std::async(std::launch::async, &FrameReader::next, &reader, std::stop_token());
  };
  Progress progress;
  for (auto reading = read_ahead(); reading.valid() && !interrupted();) {
    std::optional<Frame> frame;
    try {
      frame = reading.get();
    } catch (const Error& error) {
      return error.what();
    }
    if (!frame) break;
    if (recorder.frames() + 1 != limit) reading = read_ahead();
    frame->image = share(renderer.render(frame->image, Renderer::Sequence::in_stream));
    recorder.add(*frame);
    const double by_time = duration > 0 ? frame->time / duration : 0;
    progress.show(limit ? 1.0 * recorder.frames() / *limit : by_time,
                  fmt::format("frame {}, {:.1f} s", recorder.frames(), frame->time));
  }
  return "";
}

}  // namespace

int export_stream(const ExportCommand& command, const Common& common) {
  const std::string& input = command.inputs.front();
  const SourceKind kind = kind_of(input);
  if (kind == SourceKind::pattern && !common.frames)
    throw UsageError("the pattern never ends; give --frames");
  if (!command.stage && common.preset.look.transparent && is_video_name(command.output) &&
      ending_of(command.output) != ".mkv") {
    throw UsageError(fmt::format("{}: only .mkv and numbered .png can hold transparency",
                                 command.output.string()));
  }
  check_not_input(command.output, input);
  Renderer renderer(common, command.stage);
  const std::unique_ptr<FrameReader> reader = open_reader(input, common.source_options());
  if (is_video_name(command.output)) reader->keep_first_size();
  catch_interrupts();
  Recorder recorder(command.output, reader->frames_per_second(), common.if_exists());
  const std::string problem = convey(*reader, renderer, recorder, common.frames);
  if (recorder.frames() == 0)
    throw Error(problem.empty() ? input + ": there was no frame to export" : problem);
  recorder.finish();

  const Losses losses = reader->losses();
  if (common.preset.auto_thresholds)
    say(fmt::format("{}: at the end, {}", input, renderer.picked_thresholds()));
  if (!problem.empty()) say(problem);
  if (losses.dropped + losses.damaged > 0) {
    say(fmt::format("{}: {} frames were damaged and {} dropped", input, losses.damaged,
                    losses.dropped));
  }
  say(fmt::format("{}wrote {} frames to {}", interrupted() ? "interrupted; " : "",
                  recorder.frames(), command.output.string()));
  if (interrupted()) return interrupted_status;
  return problem.empty() && (kind == SourceKind::camera || losses.damaged == 0) ? 0 : 1;
}

}  // namespace edgelight::cli
