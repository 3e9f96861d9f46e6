#include "filter/user/launcher.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "compute/kernel_source.hpp"
#include "filter/user/build_log.hpp"
#include "filter/user/subscripts.hpp"
#include "prepare/rows.hpp"

namespace edgelight::user {
namespace {

std::size_t largest_divisor(std::size_t number, std::size_t limit) {
  while (number % limit != 0) --limit;
  return limit;
}

double number_for(const Binding& binding, Size size, const Moment& moment,
                  const Parameters& parameters) {
  using enum Binding::Gets;
  if (binding.slider) return parameters[binding.slider->name];
  if (binding.gets == index) return static_cast<double>(moment.index);
  if (binding.gets == time) return moment.time;
  return binding.gets == width ? size.width : size.height;
}

std::string with_prelude(const Kernel& kernel, const std::string& text) {
  return fmt::format("#define EDGELIGHT_OPAQUE {:d}\n{}{}\nEDGELIGHT_END\n",
                     !kernel.takes(Binding::Gets::previous), kernel_source("user_prelude.cl"),
                     text);
}

// A CPU would pay for the limits with its vectors, and has wider margins instead. The user's own
// text is the fallback, so it is also the one that a log quotes.
cl::Program program_of(const Kernel& kernel, Kernels& kernels) {
  const std::string& text = kernel.source.text;
  const bool limits =
      !is_on_cpu(kernels) && std::ranges::contains(kernel.bindings, Form::rows, &Binding::form);
  return kernels.foreign_program(
      with_prelude(kernel, limits ? with_limited_subscripts(text) : text), program_text(kernel));
}

}  // namespace

std::string program_text(const Kernel& kernel) { return with_prelude(kernel, kernel.source.text); }

cl::Kernel build(const Kernel& kernel, Kernels& kernels) try {
  const cl::Program program = program_of(kernel, kernels);
  cl::Kernel handle(program, kernel.signature.name.c_str());
  if (handle.getInfo<CL_KERNEL_NUM_ARGS>() != kernel.bindings.size())
    throw cl::Error(CL_INVALID_KERNEL_NAME);
  return handle;
} catch (const BuildFailure& failure) {
  throw FilterFault(kernel.source.name + ": it does not compile",
                    users_lines_of(failure.log, program_text(kernel)));
} catch (const cl::Error& error) {
  if (error.err() != CL_INVALID_KERNEL_NAME) throw;
  throw FilterFault(
      fmt::format("{}: the compiler sees {} otherwise; take it and its arguments out of any #if",
                  kernel.signature.place, kernel.signature.name));
}

void Launcher::enqueue(Size size, const Moment& moment, const Parameters& parameters,
                       const std::function<Surface(const Binding&)>& pixels_for) {
  for (cl_uint at = 0; const Binding& binding : kernel_.bindings) {
    if (binding.is_pixels()) {
      handle_.setArg(at, pixels_for(binding).memory());
    } else if (binding.gets == Binding::Gets::sampler) {
      if (sampler_() == nullptr)
        sampler_ = {kernels_.queue().context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                    CL_FILTER_NEAREST};
      handle_.setArg(at, sampler_);
    } else {
      binding.number->set(handle_, at, number_for(binding, size, moment, parameters));
    }
    ++at;
  }
  enqueue_grid(size);
}

// Many kernels trust that there are just as many work-items as pixels, so the groups have to
// divide the picture. Only a kernel that names its group's size gets more.
void Launcher::enqueue_grid(Size size) {
  const cl::Device& device = kernels_.queue().device;
  const bool is_flat = kernel_.signature.dimensions == 1;
  const std::size_t across = is_flat ? size.area() : size.width;
  const std::size_t down = is_flat ? 1 : size.height;
  auto group = handle_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  const std::size_t allowed = handle_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  if (group[0] * group[1] > allowed || group[2] > 1) {
    throw FilterFault(fmt::format("{}: its work-group has to be flat, with at most {} work-items",
                                  kernel_.source.name, allowed));
  }
  if (group[0] == 0) {
    const std::size_t items = std::min<std::size_t>(allowed, 256);
    group[0] = largest_divisor(
        across, is_flat || is_on_cpu(kernels_) ? items : std::min<std::size_t>(items, 32));
    group[1] = largest_divisor(down, items / group[0]);
  }
  kernels_.queue().commands.enqueueNDRangeKernel(
      handle_, cl::NullRange, {round_up(across, group[0]), round_up(down, group[1])},
      {group[0], group[1]}, nullptr, kernels_.next_event());
}

}  // namespace edgelight::user
