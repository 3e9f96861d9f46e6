#include "cli/kernel_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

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

void run_on_noise(const KernelJob& job) {
  const user::Kernel& kernel = *job.kernel;
  Image noise(PixelFormat::rgba, job.size);
  for (std::uint32_t i = 0; std::uint8_t& byte : noise.bytes()) byte = scrambled(++i);
  Kernels kernels{Queue(job.device)};
  user::Launcher launcher(kernel, kernels);
  print("{}\n", compiled);

  std::vector<user::RgbaStore> stores;
  launcher.enqueue(job.size, {}, job.parameters, [&](const user::Binding& binding) {
    const Surface& surface = stores.emplace_back(kernels, binding.form).fit(job.size);
    surface.write(kernels.queue(), {noise.bytes().data(), noise.stride()});
    return surface;
  });
  if (clFinish(kernels.queue().commands()) != CL_SUCCESS)
    throw FilterFault(crash_message(kernel.source.name));
  if (std::ranges::any_of(stores, &user::RgbaStore::is_overrun)) {
    throw FilterFault(fmt::format(
        "{}: it writes far outside its buffer, which holds {}x{} pixels of one uchar4 each",
        kernel.source.name, job.size.width, job.size.height));
  }
}

}  // namespace

ChildOrder order_for(const KernelJob& job) {
  const user::Kernel& kernel = *job.kernel;
  ChildOrder order{.arguments = {trial_flag, "kernel", index_of(job.device), kernel.source.name,
                                 kernel.signature.name, std::to_string(job.size.width),
                                 std::to_string(job.size.height)},
                   .patience_seconds = patience_for_a_frame_seconds,
                   .input = kernel.source.text};
  for (const Parameter& parameter : kernel.type.parameters) {
    if (parameter.is_argument())
      order.arguments.push_back(fmt::to_string(job.parameters[parameter.name]));
  }
  return order;
}

void run_kernel_trial(std::span<char* const> arguments) try {
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  const auto kernel = std::make_shared<user::Kernel>(
      user::KernelSource{words.at(1), std::string(as_text(read_file("-")))}, words.at(2));
  KernelJob job{kernel,
                user::parameters_of(kernel),
                {std::stoi(words.at(3)), std::stoi(words.at(4))},
                find_devices(words.at(0)).front()};
  for (std::size_t next = 5; const Parameter& parameter : kernel->type.parameters) {
    if (parameter.is_argument())
      job.parameters[parameter.name] = std::strtod(words.at(next++).c_str(), nullptr);
  }
  run_on_noise(job);
  print("{}\n", passed);
} catch (const FilterFault& fault) {
  cli::print("{}\n{}\n{}", refused, fault.what(), fmt::join(fault.log, "\n"));
} catch (const std::exception&) {
  // As for want of memory. That is not the kernel's fault, and the parent can see for itself.
  print("{}\n", passed);
}

void check_kernel_trial(const KernelJob& job, const ChildResult& result) {
  const std::string& name = job.kernel->source.name;
  const auto lines =
      std::views::split(result.output, '\n') | std::ranges::to<std::vector<std::string>>();
  if (const auto mark = std::ranges::find(lines, refused); lines.end() - mark > 1) {
    std::vector<std::string> log(mark + 2, lines.end());
    std::erase(log, "");
    throw FilterFault(mark[1], log);
  }
  if (result.ended_by_itself() && std::ranges::contains(lines, passed)) return;
  if (!std::ranges::contains(lines, compiled)) {
    throw FilterFault(fmt::format("{}: the compiler could not cope with it", name),
                      {verdict_of(result)});
  }
  if (!result.has_hung) throw FilterFault(crash_message(name));
  throw FilterFault(fmt::format(
      "{}: it has not finished a picture of {}x{} in {} seconds, so a loop may never end", name,
      job.size.width, job.size.height, patience_for_a_frame_seconds));
}

}  // namespace edgelight::cli
