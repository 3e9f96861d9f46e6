#include "engine/rehearsal.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "image/convert.hpp"
#include "prepare/prepare_on_host.hpp"
#include "prepare/samples.hpp"

namespace edgelight {
namespace {

// Odd, and more than one of the kernels' blocks each way, on a CPU too.
constexpr Size test_size{549, 75};

constexpr std::uint8_t scrambled(std::uint32_t number) {
  return number * number * 0x9e3779b1U >> 24;
}

Surface make_surface(const Queue& queue, PixelFormat format, bool is_image, Size size) {
  return is_image ? Surface::image(queue, format, size) : Surface(queue, format, size);
}

/// The same steps, with numbers that suit the test picture.
Preparation for_test(Preparation preparation, const FrameFormat& format) {
  const Range full = full_range_of(format);
  if (preparation.range) preparation.range = {full.lo + full.span() / 8, full.hi - full.span() / 4};
  if (preparation.crop) preparation.crop = {{3, 2}, {test_size.width - 9, test_size.height - 3}};
  if (preparation.size) preparation.size = {test_size.width * 3 / 5, test_size.height * 3 / 5};
  return preparation;
}

/// Floats round differently here and there, which a tone map can magnify.
bool nearly_same(ImageView a, ImageView b) {
  const Image first = to_rgba(a);
  const Image second = to_rgba(b);
  std::size_t far_off = 0;
  for (std::size_t i = 0; const int level : first.bytes())
    far_off += std::abs(level - second.bytes()[i++]) > 1 ? 1 : 0;
  return far_off <= a.size().area() / 500;
}

Image as_gray(const Image& rgba, const GrayWeights& weights) {
  Image gray(PixelFormat::gray, rgba.size());
  for (std::size_t i = 0; std::uint8_t& level : gray.bytes())
    level = gray_of(rgba.bytes().subspan(4 * i++, 4), weights);
  return gray;
}

}  // namespace

Image noise_picture(PixelFormat format, Size size) {
  Image noise(format, size);
  for (std::uint32_t i = 0; std::uint8_t& byte : noise.bytes()) byte = scrambled(++i);
  return noise;
}

Frame test_picture(FrameFormat format) {
  format.size = test_size;
  Frame frame = FramePool().make_frame(format);
  const Range full = full_range_of(format);
  with_type_of(format.sample, [&]<class Number>(Number) {
    for (int index = 0; index < format.plane_count(); ++index) {
      const auto [row_bytes, rows] = format.plane_size(index);
      const int samples = row_bytes / bytes_of(format.sample);
      const int patch_width = std::max(samples / 9, 1);
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < samples; ++x) {
          const int patch = (x + y) / patch_width + 16 * (y / 23) + 999 * index + 7;
          const int level = scrambled(patch) * 7 / 8 + scrambled(y * samples + x) / 8;
          frame.planes.at(index).row_of<Number>(y)[x] =
              static_cast<Number>(full.lo + level * full.span() / 255);
        }
      }
    }
  });
  return frame;
}

Rehearsal::Rehearsal(const Job& real)
    : format_(real.surfaces.frame.format),
      preparation_(for_test(real.preparation, format_)),
      parameters_(real.parameters),
      counts_(real.histogram || real.tune),
      traces_(real.curves != nullptr) {
  for (const Surface& plane : real.surfaces.frame.planes)
    planes_.push_back({plane.format(), plane.is_image()});
  for (const auto& [output, surface] : real.surfaces.targets)
    targets_.emplace_back(output, Kind{surface.format(), surface.is_image()});
  if (const std::optional<ForeignCode>& foreign = parameters_.type().foreign) {
    for (const Output input : foreign->inputs)
      targets_.emplace_back(input, Kind{PixelFormat::gray, false});
  }
  // The user's thresholds may find nothing here, and no kernel is compiled for them.
  if (const FilterType& filter = parameters_.type(); filter.threshold_gain) {
    parameters_[Parameter::Role::low_threshold] = 8 * filter.threshold_gain(parameters_);
    parameters_[Parameter::Role::high_threshold] = 40 * filter.threshold_gain(parameters_);
  }
  for (const Parameter& parameter : parameters_.type().parameters) {
    double& value = parameters_[parameter.name];
    if (parameter.test_max) value = std::min(value, *parameter.test_max);
  }
}

bool Rehearsal::uses_images() const { return planes_.front().is_image; }

void Rehearsal::run(Kernels& kernels, bool trusted) const {
  const Queue& queue = kernels.queue();
  const Frame frame = test_picture(format_);
  Job job{{{frame.format, {}}, {}}, 0, parameters_, counts_, preparation_};
  job.is_test = true;
  if (traces_) job.curves = std::make_shared<Curves>();
  for (int index = 0; const auto [format, is_image] : planes_) {
    const auto [row_bytes, rows] = frame.format.plane_size(index);
    const Size size{divide_up(row_bytes, channels_of(format)), rows};
    job.surfaces.frame.planes.emplace_back(make_surface(queue, format, is_image, size))
        .write(queue, frame.planes.at(index++));
  }
  queue.commands.finish();
  for (const auto& [output, kind] : targets_)
    job.surfaces.targets.push_back(
        {output, make_surface(queue, kind.format, kind.is_image, preparation_.size_of(test_size))});

  kernels.build_for([&] { Processor(kernels).enqueue(job); });
  if (trusted) return kernels.vouch();
  Processor processor(kernels);
  const std::optional<DeviceHistogram> counted = processor.enqueue(job);
  queue.commands.finish();
  if (kernels.has_untested())
    check(queue, frame, job, processor,
          counted ? std::optional(processor.fetch(*counted).get()) : std::nullopt);
  kernels.vouch();
}

// The filter has to be exact for the picture that it was given, which need not be the host's.
void Rehearsal::check(const Queue& queue, const Frame& frame, const Job& job, Processor& processor,
                      const std::optional<Histogram>& histogram) const {
  const Image source = prepare_on_host(frame, preparation_);
  const auto agree =
      preparation_.maps_levels(format_) || preparation_.size ? nearly_same : same_pixels;
  const FilterType& filter = parameters_.type();
  std::optional<Image> own;
  if (const std::optional<Surface>& prepared = processor.prepared()) {
    const std::optional<GrayWeights> gray = processor.filter(parameters_).gray_input(parameters_);
    own = to_rgba(prepared->read(queue).view());
    if (!agree(own->view(), gray ? as_gray(source, *gray).view() : source.view()))
      fail("it gives wrong pixels for a test picture's preparation");
  }
  const ImageView given = own ? own->view() : source.view();
  for (const auto& [output, surface] : job.surfaces.targets) {
    const Image found = surface.read(queue);
    const bool is_right =
        output == source_output
            ? agree(found.view(), source.view())
            : !filter.is_right || filter.is_right(given, parameters_, output, found.view());
    if (!is_right) fail("it gives wrong pixels for a test picture's {}", output);
  }
  if (job.curves && !filter.are_right_curves(given, parameters_, *job.curves))
    fail("it gives wrong curves for a test picture");
  if (histogram && filter.is_right_histogram &&
      !filter.is_right_histogram(given, parameters_, *histogram))
    fail("it gives a wrong histogram for a test picture");
}

}  // namespace edgelight
