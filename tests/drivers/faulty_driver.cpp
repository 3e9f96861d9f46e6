// A driver that misbehaves as EDGELIGHT_FAULT says: WHAT-WHEN, as in crash-launch.
//
// As an ICD it has no device, and its one moment is `load`. As a layer it makes the first of a
// platform's devices "Faulty", and its moments are `context`, `build`, `launch` and `sharing`.
// With `lose`, the device keeps its name, and is lost to a process that launches the kernel
// `fatal`.

#include <CL/cl_layer.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch own;
std::atomic<bool> is_lost = false;

bool has_fault(const std::string& fault) {
  const char* chosen = std::getenv("EDGELIGHT_FAULT");
  return chosen != nullptr && chosen == fault;
}

/// Returns whether the call has to fail.
bool misbehave(const std::string& moment) {
  if (has_fault("crash-" + moment)) __builtin_trap();
  if (has_fault("exit-" + moment)) _exit(0);
  if (has_fault("print-" + moment)) std::puts("a word from the driver");
  while (has_fault("hang-" + moment)) pause();
  for (std::atomic spins = has_fault("spin-" + moment); spins;) {
  }
  // Longer than any patience, as a compiler on a slow machine: it allocates, but no new pages.
  if (static bool was_slow = false; has_fault("slow-" + moment) && !std::exchange(was_slow, true)) {
    for (int tick = 0; tick < 70; ++tick) {
      void* volatile work = std::malloc(2000 + 32 * tick);
      usleep(100'000);
      std::free(work);
    }
  }
  return is_lost || has_fault("fail-" + moment);
}

bool is_faulty(cl_device_id device) {
  cl_platform_id platform = nullptr;
  driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  cl_device_id first = nullptr;
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  return device == first;
}

cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                   size_t* written) {
  const char* text = name == CL_DEVICE_NAME && !has_fault("lose")    ? "Faulty"
                     : name == CL_DEVICE_VERSION && has_fault("old") ? "OpenCL 1.1"
                                                                     : nullptr;
  if (text == nullptr || !is_faulty(device))
    return driver->clGetDeviceInfo(device, name, size, value, written);
  if (value != nullptr) std::snprintf(static_cast<char*>(value), size, "%s", text);
  if (written != nullptr) *written = std::strlen(text) + 1;
  return CL_SUCCESS;
}

cl_context create_context(const cl_context_properties* list, cl_uint count,
                          const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* user,
                          cl_int* status) {
  if (!is_faulty(devices[0]) || !misbehave("context"))
    return driver->clCreateContext(list, count, devices, notify, user, status);
  *status = CL_OUT_OF_RESOURCES;
  return nullptr;
}

// wrong-N compiles a kernel for aperture N as if it were for 7.
cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* user) {
  if (options == nullptr || !is_faulty(devices[0]))
    return driver->clBuildProgram(program, count, devices, options, notify, user);
  std::string changed = misbehave("build") ? "-Dkernel=nonsense" : options;
  const std::string aperture = "-DAPERTURE=";
  if (const std::size_t at = changed.find(aperture); at != std::string::npos) {
    char& digit = changed[at + aperture.size()];
    if (has_fault(std::string("wrong-") + digit)) digit = '7';
  }
  return driver->clBuildProgram(program, count, devices, changed.c_str(), notify, user);
}

bool is_faulty(cl_command_queue queue) {
  cl_device_id device = nullptr;
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  return is_faulty(device);
}

cl_int finish(cl_command_queue queue) {
  const cl_int status = driver->clFinish(queue);
  return is_lost && is_faulty(queue) ? CL_OUT_OF_RESOURCES : status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* list,
              cl_event* event) {
  std::array<char, 99> name{};
  driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  if (has_fault("lose") && std::strcmp(name.data(), "fatal") == 0) is_lost = true;
  if (is_faulty(queue) && misbehave("launch")) return CL_OUT_OF_RESOURCES;
  // tire-launch passes every check at the start, and then runs no more kernels.
  if (static std::atomic launches = 0; has_fault("tire-launch") && ++launches > 60)
    return driver->clEnqueueMarkerWithWaitList(queue, waits, list, event);
  return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                        list, event);
}

cl_int gl_context_info(const cl_context_properties* /*list*/, cl_gl_context_info /*name*/,
                       size_t /*size*/, void* /*value*/, size_t* /*written*/) {
  misbehave("sharing");
  return CL_INVALID_OPERATION;
}

void* extension_address(cl_platform_id platform, const char* name) {
  if (std::strcmp(name, "clGetGLContextInfoKHR") == 0)
    return reinterpret_cast<void*>(gl_context_info);
  return driver->clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* /*name*/) {
  misbehave("load");
  return nullptr;
}

cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* next, cl_uint* own_entries,
                   const cl_icd_dispatch** own_dispatch) {
  driver = next;
  own.clGetDeviceInfo = device_info;
  own.clCreateContext = create_context;
  own.clFinish = finish;
  own.clBuildProgram = build;
  own.clEnqueueNDRangeKernel = launch;
  own.clGetGLContextInfoKHR = gl_context_info;
  own.clGetExtensionFunctionAddressForPlatform = extension_address;
  *own_entries = sizeof own / sizeof(void*);
  *own_dispatch = &own;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
