cmake_minimum_required(VERSION 3.24)
project(edgelight_examples CXX)

# Or: add_subdirectory(path/to/edgelight)
if(NOT TARGET edgelight::edgelight)
  find_package(edgelight REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(host_image host_image.cpp)
target_link_libraries(host_image PRIVATE edgelight::edgelight)

add_executable(gl_texture gl_texture.cpp)
target_link_libraries(gl_texture PRIVATE edgelight::edgelight glfw OpenGL::GL)
