#include "filter/user/runner.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "filter/canny/canny.hpp"
#include "filter/user/launcher.hpp"
#include "filter/user/rgba_store.hpp"

namespace edgelight::user {
namespace {

using enum Binding::Gets;

class Runner : public Filter {
 public:
  Runner(const Kernel& kernel, Kernels& kernels)
      : kernel_(kernel),
        kernels_(kernels),
        canny_(kernel.takes(edges) ? canny::type().make(kernels) : nullptr),
        output_(kernels, std::ranges::find(kernel.bindings, output, &Binding::gets)->form) {}

  PixelFormat format_of(Output wanted, const Parameters& parameters,
                        bool source_is_gray) const override {
    return wanted == kernel_output ? PixelFormat::rgba
                                   : canny_->format_of(wanted, parameters, source_is_gray);
  }

  void enqueue(const Picture& picture, const Parameters& parameters,
               std::span<const Target> targets) override {
    std::vector<Target> stages;
    std::ranges::copy_if(targets, std::back_inserter(stages),
                         [](const Target& target) { return target.output != kernel_output; });
    const auto result = std::ranges::find(targets, kernel_output, &Target::output);
    if (canny_ && result != targets.end()) {
      edges_.fit(kernels_.queue(), PixelFormat::gray, picture.surface.size());
      stages.push_back({canny::type().result(), edges_});
    }
    if (canny_) canny_->enqueue(picture, parameters, stages);
    if (result != targets.end()) run(picture, parameters, result->surface);
  }

  std::optional<DeviceHistogram> count(const Picture& picture,
                                       const Parameters& parameters) override {
    return canny_ ? canny_->count(picture, parameters) : std::nullopt;
  }

  Explanation explain(const Pixel& pixel, const Parameters& /*parameters*/) override {
    const auto floats = [](Colour colour) {
      return fmt::format("{:.3f}, {:.3f}, {:.3f}", colour[0] / 255.0, colour[1] / 255.0,
                         colour[2] / 255.0);
    };
    const Colour& made = pixel.result;
    return {{{"", floats(pixel.colour)},
             {"Output", fmt::format("{}, {}, {}", made[0], made[1], made[2])},
             {"", floats(made)}},
            ""};
  }

 private:
  using Inputs = std::map<std::pair<Binding::Gets, Form>, Surface>;

  void run(const Picture& picture, const Parameters& parameters, const Surface& target) {
    if (!launcher_) launcher_.emplace(kernel_, kernels_);
    const Size size = picture.surface.size();
    const Inputs inputs = inputs_for(picture);
    const bool is_in_place = output_.form() == Form::rows && !kernel_.takes(Binding::Gets::picture);
    const bool is_direct =
        output_.form() == Form::image && is_rgba_image(target) && !kernel_.takes(previous);
    // A pixel that the kernel leaves out is black, unless its only buffer is the output.
    if (is_direct) {
      kernels_.queue().commands.enqueueFillImage(target.as_image(), cl_float4{{0, 0, 0, 1}},
                                                 Triple{}, region_of(size), nullptr,
                                                 kernels_.next_event());
    } else {
      output_.fill(is_in_place ? picture.surface : blank(size));
    }
    const Surface& written = is_direct ? target : output_.surface();
    if (picture.is_test) {
      stand_in(picture, inputs, written);
    } else {
      launcher_->enqueue(size, picture.moment, parameters, [&](const Binding& binding) {
        return binding.gets == output ? written : inputs.at({binding.gets, binding.form});
      });
    }
    if (!is_direct) output_.copy_to(target, Alpha::opaque);
  }

  /// Copies the picture, as the kernel would have got it.
  void stand_in(const Picture& picture, const Inputs& inputs, const Surface& written) {
    const auto given = std::ranges::find_if(
        inputs, [](const auto& input) { return input.first.first == Binding::Gets::picture; });
    const Surface& from = given != inputs.end() ? given->second : picture.surface;
    copy_pixels(kernels_, from, written, Alpha::opaque);
  }

  /// One black row, over and over.
  Surface blank(Size size) {
    const Queue& queue = kernels_.queue();
    if (std::cmp_less(zeros_.bytes(), size.width))
      queue.commands.enqueueFillBuffer(zeros_.at_least(queue, size.width), cl_uchar{0}, 0,
                                       size.width);
    return {zeros_.at_least(queue, size.width), PixelFormat::gray, size, 0};
  }

  Inputs inputs_for(const Picture& picture) {
    const Size size = picture.surface.size();
    const bool is_next_frame = serial_ != picture.moment.serial;
    const bool has_output = output_.surface().size() == size && picture.moment.index > 0;
    Inputs inputs;
    for (const Binding& binding : kernel_.bindings) {
      const std::pair key(binding.gets, binding.form);
      if (!binding.is_pixels() || binding.gets == output || inputs.contains(key)) continue;
      RgbaStore& store = stores_.try_emplace(key, kernels_, binding.form).first->second;
      if (binding.gets == edges) {
        store.fill(edges_);
      } else if (binding.gets != previous) {
        if (binding.form == Form::image && is_rgba_image(picture.surface)) {
          inputs[key] = picture.surface;
          continue;
        }
        store.fill(picture.surface);
      } else if (is_next_frame || store.surface().size() != size) {
        if (!has_output) output_.fill(blank(size));
        store.fill(output_.surface());
      }
      inputs[key] = store.surface();
    }
    serial_ = picture.moment.serial;
    return inputs;
  }

  const Kernel& kernel_;
  Kernels& kernels_;
  std::unique_ptr<Filter> canny_;
  std::optional<Launcher> launcher_;

  GrowingBuffer zeros_;
  Surface edges_;
  std::map<Inputs::key_type, RgbaStore> stores_;
  RgbaStore output_;
  std::optional<std::uint64_t> serial_;  ///< Of the frame that `previous` was last filled for.
};

}  // namespace

std::unique_ptr<Filter> make_runner(const Kernel& kernel, Kernels& kernels) {
  return std::make_unique<Runner>(kernel, kernels);
}

}  // namespace edgelight::user
