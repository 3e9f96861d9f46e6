#pragma once

#include <string>
#include <string_view>

namespace edgelight {

/// What is said of a user's kernel that has crashed.
std::string crash_message(std::string_view kernel_file);

/// On a CPU a kernel runs inside the program, and takes it down if it goes astray. From now on such
/// a crash names this file on standard error first. An empty name ends that. Call it once the
/// drivers are loaded, since they put in handlers of their own.
void note_crashes_of(std::string_view kernel_file);

}  // namespace edgelight
