# What the project's own code compiles with; users of the library get none of it.
add_library(edgelight_internals INTERFACE)
target_include_directories(edgelight_internals INTERFACE .)
target_include_directories(edgelight_internals SYSTEM INTERFACE ${OPENCL_HPP_DIR}
  $<TARGET_PROPERTY:edgelight_glad,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(edgelight_internals INTERFACE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
  CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS EGL_NO_X11
  EDGELIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(edgelight_internals INTERFACE fmt::fmt OpenCL::OpenCL)

# ---- The library ---------------------------------------------------------------------------------

file(GLOB library_sources CONFIGURE_DEPENDS
     base/*.cpp compute/*.cpp gl/*.cpp interop/*.cpp edgelight/*.cpp image/image.cpp image/convert.cpp)
file(GLOB kernels CONFIGURE_DEPENDS ../kernels/*.cl)
add_library(edgelight STATIC ${library_sources} $<TARGET_OBJECTS:edgelight_glad>)
add_library(edgelight::edgelight ALIAS edgelight)
edgelight_embed(edgelight embedded_library_file ${kernels})
target_link_libraries(edgelight PRIVATE $<BUILD_INTERFACE:edgelight_internals>)
