#pragma once

#include <span>

#include "cli/child.hpp"
#include "engine/trials.hpp"

// The trial of a user's kernel, whose text comes on standard input:
//
//     edgelight --trial kernel INDEX FILE NAME WIDTH HEIGHT VALUE...
//
// The child compiles it, which puts it into the cache for the parent, and runs it on noise.

namespace edgelight::cli {

ChildOrder order_for(const KernelJob& job);

/// The child's side. Takes the arguments from INDEX on.
void run_kernel_trial(std::span<char* const> arguments);

/// Throws FilterFault unless the kernel has come through.
void check_kernel_trial(const KernelJob& job, const ChildResult& result);

}  // namespace edgelight::cli
