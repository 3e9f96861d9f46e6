#include "cli/export.hpp"

#include <algorithm>
#include <future>

#include "base/fail.hpp"
#include "cli/console.hpp"
#include "cli/renderer.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "source/recorder.hpp"

namespace edgelight::cli {
namespace {

SharedImage first_picture(const std::string& input, const Common& common) {
  if (!moves(kind_of(input))) return share(load_image(input, common.preset.background));
  const std::optional<Frame> frame = open_reader(input, common.source_options())->next({});
  if (!frame) fail("{}: the video has no frames", input);
  return frame->image;
}

int export_picture(const ExportCommand& command, const Common& common) {
  const std::string& input = command.inputs.front();
  check_not_input(command.output, input);
  check_writable(command.output, common.if_exists());
  // Decoding and starting the driver take about as long as each other.
  auto loading = std::async(std::launch::async, first_picture, input, common);
  Renderer renderer(common, command.stage);
  const SharedImage picture = loading.get();
  std::optional<Image> result;
  try {
    result = renderer.render(picture);
  } catch (const std::exception& error) {
    fail("{}: {}", input, describe(error));
  }
  if (common.preset.auto_thresholds)
    say(fmt::format("{}: {}", input, renderer.picked_thresholds()));
  save_image(result->view(), command.output, common.if_exists());
  return 0;
}

int dispatch(const ExportCommand& command, const Common& common) {
  const fs::path& output = command.output;
  const bool one_file = command.inputs.size() == 1 && !fs::is_directory(command.inputs.front());
  const bool to_folder =
      !is_standard_stream(output) && (fs::is_directory(output) || !output.has_extension());
  const bool names_a_file =
      can_save_as(output) || has_image_ending(output) || is_video_name(output);
  const bool is_animation = ending_of(command.inputs.front()) == ".gif" && can_record_as(output);
  if (one_file && (is_animation || moves(kind_of(command.inputs.front())))) {
    if (can_record_as(output)) return export_stream(command, common);
    if (common.frames == 1 && can_save_as(output)) return export_picture(command, common);
    throw UsageError(
        fmt::format("{}: frames go to .mkv, .mp4 or .mov, or are numbered, as in frames/%05d.png",
                    output.string()));
  }
  if (to_folder || (!one_file && !names_a_file)) return export_batch(command, common);
  if (!one_file)
    throw UsageError(fmt::format("{}: several pictures need a folder to go to", output.string()));
  if (is_standard_stream(command.inputs.front()) && is_video_name(output))
    throw UsageError("standard input takes only a picture");
  if (!can_save_as(output))
    throw UsageError(fmt::format("{}: a picture is saved as .png, .pgm or .ppm", output.string()));
  return export_picture(command, common);
}

}  // namespace

int run(const ExportCommand& command, const Common& common) {
  if (command.stage && common.look_asked_for)
    throw UsageError("give --stage, or --view and its options, not both");
  if (std::ranges::count(command.inputs, "") > 0 || command.output.empty())
    throw UsageError("a file's name is empty");
  // The plain edge map needs no OpenGL; anything else in the look does.
  const Look& look = common.preset.look;
  const bool plain =
      look.view == View::edges && look.thickness == 1 && !look.mirror && !look.transparent;
  ExportCommand resolved = command;
  if (!resolved.stage && plain) resolved.stage = Stage::edges;
  return dispatch(resolved, common);
}

}  // namespace edgelight::cli
