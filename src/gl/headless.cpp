#include "gl/headless.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

#include "base/fail.hpp"
#include "gl/context.hpp"

namespace edgelight::gl {

HeadlessContext::HeadlessContext() {
  // Vendors' drivers list their GPUs first, and Mesa its software renderer last.
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(devices.size(), devices.data(), &count);
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    if (open(device)) {
      load();
      return;
    }
  }
  fail("no EGL driver gives OpenGL 3.3 without a display; install your GPU's, or libegl-mesa0");
}

bool HeadlessContext::open(void* device) {
  constexpr std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                  3,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  3,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                  EGL_NONE};
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
    return true;
  }
  eglTerminate(display_);
  return false;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
  eglTerminate(display_);
}

}  // namespace edgelight::gl
