#include "cli/kernel_trial.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <ranges>

#include "base/cache.hpp"
#include "base/crash_note.hpp"
#include "cli/console.hpp"
#include "cli/trial.hpp"
#include "engine/rehearsal.hpp"
#include "filter/user/launcher.hpp"
#include "filter/user/rgba_store.hpp"

namespace edgelight::cli {
namespace {

constexpr int patience_for_a_frame_seconds = 10;

// The child prints each stage that it reaches, on a line. A message and a log follow `refused`.
constexpr std::string_view compiled = "compiled";
constexpr std::string_view passed = "passed";
constexpr std::string_view refused = "refused";

/// The file's name, its text, the kernel's name, the size and the sliders, each ended by a zero.
std::string to_fields(const KernelJob& job) {
  const user::Kernel& kernel = *job.kernel;
  std::string fields;
  const auto add = [&](const auto&... values) { ((fields += fmt::to_string(values) + '\0'), ...); };
  add(kernel.source.name, kernel.source.text, kernel.signature.name, job.size.width,
      job.size.height);
  for (const Parameter& parameter : kernel.type.parameters) {
    if (parameter.is_argument()) add(job.parameters[parameter.name]);
  }
  return fields;
}

KernelJob read_job(const cl::Device& device) {
  const auto next = [] {
    std::string field;
    std::getline(std::cin, field, '\0');
    return field;
  };
  const user::KernelSource source{next(), next()};
  const auto kernel = std::make_shared<user::Kernel>(source, next());
  KernelJob job{
      kernel, user::parameters_of(kernel), {std::stoi(next()), std::stoi(next())}, device};
  for (const Parameter& parameter : kernel->type.parameters) {
    if (parameter.is_argument())
      job.parameters[parameter.name] = std::strtod(next().c_str(), nullptr);
  }
  return job;
}

void run_on_noise(const KernelJob& job, Kernels& kernels) {
  const user::Kernel& kernel = *job.kernel;
  user::Launcher launcher(kernel, kernels);
  print("{}\n", compiled);

  Image noise = noise_picture(PixelFormat::rgba, job.size);
  std::vector<user::RgbaStore> stores;
  launcher.enqueue(job.size, {}, job.parameters, [&](const user::Binding& binding) {
    const Surface& surface = stores.emplace_back(kernels, binding.form).fit(job.size);
    surface.write(kernels.queue(), {noise.bytes().data(), noise.stride()});
    kernels.queue().commands.finish();
    return surface;
  });
  if (clFinish(kernels.queue().commands()) != CL_SUCCESS)
    throw FilterFault(crash_message(kernel.source.name));
}

void answer(const KernelJob& job, Kernels& kernels) try {
  run_on_noise(job, kernels);
  print("{}\n", passed);
} catch (const FilterFault& fault) {
  cli::print("{}\n{}\n{}\n", refused, fault.what(), fmt::join(fault.log, "\n"));
} catch (const std::exception&) {
  // As for want of memory. That is not the kernel's fault, and the parent can see for itself.
  print("{}\n", passed);
}

/// `lines` are those of the result's output.
FilterFault fault_in(const KernelJob& job, const ChildResult& result,
                     const std::vector<std::string>& lines) {
  const std::string& name = job.kernel->source.name;
  if (const auto mark = std::ranges::find(lines, refused); lines.end() - mark > 1)
    return FilterFault(mark[1], {mark + 2, lines.end()});
  if (!std::ranges::contains(lines, compiled))
    return FilterFault(name + ": the compiler has failed on it", {verdict_of(result)});
  if (!result.has_hung) return FilterFault(crash_message(name));
  return FilterFault(fmt::format(
      "{}: it has not finished a picture of {}x{} in {} seconds, so a loop may never end", name,
      job.size.width, job.size.height, patience_for_a_frame_seconds));
}

}  // namespace

void KernelTrials::stand_by(const cl::Device& device) {
  const std::string index = index_of(device);
  if (std::exchange(device_index_, index) != index || !child_ || !child_->is_running())
    child_.emplace(std::vector<std::string>{trial_flag, "kernels", index});
}

void KernelTrials::run(const KernelJob& job, const std::stop_token& stop) {
  stand_by(job.device);
  const ChildResult result = child_.value().ask(to_fields(job), patience_for_a_frame_seconds, stop);
  auto lines = std::views::split(result.output, '\n') | std::ranges::to<std::vector<std::string>>();
  std::erase_if(
      lines, [](const std::string& line) { return line.empty() || line[0] == Child::answer_end; });
  if (!result.had_mishap() && std::ranges::contains(lines, passed)) return;
  // Its memory or its context may be spoilt.
  if (std::ranges::contains(lines, compiled)) child_.reset();
  stand_by(job.device);
  throw fault_in(job, result, lines);
}

std::string subject_of(const KernelJob& job) {
  return fmt::format("{} {:x}", identity_of(job.device), checksum(as_bytes(to_fields(job))));
}

void serve_kernel_trials(const std::string& device_index) {
  // Half a second lets the parent show its first frame. Then the compiler is woken for the first
  // save, by a program that no cache knows.
  pollfd input{STDIN_FILENO, POLLIN, 0};
  const bool is_idle = poll(&input, 1, 500) == 0;
  const cl::Device device = find_devices(device_index).front();
  Kernels kernels{Queue(device)};
  if (is_idle)
    cl::Program(kernels.queue().context, fmt::format("kernel void k{}() {{}}", getpid()), true);
  while (std::cin.peek() != EOF) {
    answer(read_job(device), kernels);
    print("{}", Child::answer_end);
  }
}

}  // namespace edgelight::cli
