#pragma once

#include <span>

#include "cli/child.hpp"
#include "compute/devices.hpp"
#include "edgelight/options.hpp"

// The child's side of a trial:
//
//     edgelight --trial driver            lists the devices of the drivers that are loaded
//     edgelight --trial device INDEX      finds the edges of a test picture
//     edgelight --trial PATH INDEX...     the same through a path, on the best of these devices
//     edgelight --trial plan DEVICE PATH  all of that as the options --device and --path would have
//                                         it; either may be empty
//     edgelight --trial kernels INDEX     tries users' kernels, one after another

namespace edgelight::cli {

inline constexpr const char* trial_flag = "--trial";

/// Its place in all_devices().
std::string index_of(const cl::Device& device);
/// All that a verdict depends on, besides the system. A path's is for the current GL context.
std::string subject_of(const cl::Device& device);
std::string subject_of(Path path, std::span<const cl::Device> devices);

/// Takes the arguments after the flag, and prints what the two below read.
void run_trial(std::span<char* const> arguments);

/// Why what was tried cannot be used, or an empty text.
std::string verdict_of(const ChildResult& result);
/// The subjects that came through the trial of a plan; none if anything went wrong.
std::vector<std::string> survivors_of(const ChildResult& result);

}  // namespace edgelight::cli
