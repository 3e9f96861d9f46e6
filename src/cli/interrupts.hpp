#pragma once

namespace edgelight::cli {

/// From now on Ctrl+C, SIGTERM and a closed terminal only ask for a stop, so that files can be
/// closed. A second Ctrl+C ends the program.
void catch_interrupts();
bool interrupted();

inline constexpr int interrupted_status = 130;

}  // namespace edgelight::cli
