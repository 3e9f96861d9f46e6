#pragma once

#include <string>

namespace edgelight {

/// The ways between an OpenGL texture and OpenCL.
enum class Path {
  automatic,  ///< The fastest that works, and the next one if it stops working.
  external,   ///< No copy: both import the same memory.
  share,      ///< No copy: cl_khr_gl_sharing.
  pbo,        ///< Copies through mapped pixel buffers.
  readback,   ///< Copies with glGetTexImage.
};

/// Where to compute.
struct Options {
  std::string device;  ///< An index from `edgelight info`, a part of a name, or empty for the best.
  Path path = Path::automatic;
};

}  // namespace edgelight
