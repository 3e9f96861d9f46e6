#pragma once

#include <CL/opencl.hpp>

#include <exception>
#include <string>

namespace edgelight {

/// An exception as one line for the user. OpenCL's errors get their call and their code.
std::string describe(const std::exception& error);

/// Throws cl::Error for a call that the C++ bindings lack. `call` has to be a literal.
inline void check_cl(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

bool has_extension(const cl::Device& device, std::string_view name);

/// An extension's function, or null.
template <class Function>
Function extension_function(const cl::Platform& platform, const char* name) {
  return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform(), name));
}

}  // namespace edgelight
