#include "gl/window.hpp"

#include "base/fail.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "image/encode.hpp"
#include "viewer/viewer.hpp"

namespace edgelight::cli {

int run(const WindowCommand& command, const Common& common) {
  const bool takes_screenshot = !command.screenshot.empty();
  if (takes_screenshot) {
    if (!can_save_as(command.screenshot))
      throw UsageError("--screenshot: a picture is saved as .png or .ppm");
    for (const std::string& source : command.sources) check_not_input(command.screenshot, source);
    check_writable(command.screenshot, common.if_exists());
  }
  for (const std::string& source : command.sources) kind_of(source);  // Throws for a missing file.
  if (!gl::has_display())
    fail("there is no display for a window; export, probe, info and bench need none");

  catch_interrupts();
  const std::optional<Image> last_frame =
      viewer::show({.sources = command.sources,
                    .preset = common.preset,
                    .mode = common.mode,
                    .options = common.options(),
                    .size = command.size,
                    .scale = command.scale,
                    .frames = takes_screenshot ? common.frames.value_or(1) : common.frames,
                    .notice = say,
                    .interrupted = interrupted});
  if (takes_screenshot && last_frame)
    save_image(last_frame->view(), command.screenshot, common.if_exists());
  return interrupted() ? interrupted_status : 0;
}

}  // namespace edgelight::cli
