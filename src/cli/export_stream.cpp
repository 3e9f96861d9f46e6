#include <future>

#include "base/fail.hpp"
#include "cli/console.hpp"
#include "cli/export.hpp"
#include "cli/renderer.hpp"
#include "source/recorder.hpp"

namespace edgelight::cli {

// One frame is being decoded, one detected and one encoded at any time.
int export_stream(const ExportCommand& command, const Common& common) {
  const std::string& input = command.inputs.front();
  if (kind_of(input) == SourceKind::pattern && !common.frames)
    throw UsageError("the pattern never ends; give --frames");
  check_not_input(command.output, input);
  Renderer renderer(common, command.stage);
  const std::unique_ptr<FrameReader> reader = open_reader(input, common.source_options());
  const double duration = reader->duration();
  interrupted();
  Recorder recorder(command.output, reader->frames_per_second(), common.if_exists());

  const auto read_ahead = [&] {
    return std::async(std::launch::async, &FrameReader::next, reader.get(), std::stop_token());
  };
  std::string problem;
  Progress progress;
  for (auto reading = read_ahead(); reading.valid() && !interrupted();) {
    std::optional<Frame> frame;
    try {
      frame = reading.get();
    } catch (const Error& error) {
      if (recorder.frames() == 0) throw;
      problem = error.what();  // What came before is kept.
    }
    if (!frame) break;
    if (recorder.frames() + 1 != common.frames) reading = read_ahead();
    frame->image = share(renderer.render(frame->image, Renderer::Sequence::in_stream));
    recorder.add(*frame);
    progress.show(common.frames  ? 1.0 * recorder.frames() / *common.frames
                  : duration > 0 ? frame->time / duration
                                 : 0,
                  fmt::format("frame {}, {:.1f} s", recorder.frames(), frame->time));
  }
  if (recorder.frames() == 0) fail("{}: there was no frame to export", input);
  recorder.finish();

  const Losses losses = reader->losses();
  const bool is_camera = kind_of(input) == SourceKind::camera;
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
  return problem.empty() && (is_camera || losses.damaged == 0) ? 0 : 1;
}

}  // namespace edgelight::cli
