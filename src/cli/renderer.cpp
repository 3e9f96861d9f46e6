#include "cli/renderer.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"

namespace edgelight::cli {

Renderer::Renderer(const Common& common, std::optional<Stage> stage)
    : preset_(common.preset), stage_(stage) {
  if (stage && !common.path) {
    pipeline_.emplace(Queue(find_devices(common.device).front()));
    return;
  }
  context_.emplace();
  bridge_.emplace(common.options(), common.path ? Bridge::Notice(say) : nullptr);
  if (!stage) composer_.emplace();
}

Image Renderer::render(const SharedImage& image, Sequence sequence) {
  Settings& settings = preset_.settings;
  if (preset_.auto_thresholds) {
    if (sequence == Sequence::alone) auto_thresholds_.reset();
    auto_thresholds_.apply(pipeline().histogram(*image, settings), settings);
  }
  if (!bridge_) return pipeline().run(*image, settings, stage_.value());
  bridge_->set_source(image);
  bridge_->run({settings, stage_ ? std::vector{*stage_} : stages_for(preset_.look.view)});
  return stage_ ? bridge_->route().result(*stage_).read()
                : composer_.value().render(bridge_->route(), preset_.look);
}

std::string Renderer::picked_thresholds() const {
  return fmt::format("--low {} --high {}", preset_.settings.low, preset_.settings.high);
}

}  // namespace edgelight::cli
