#pragma once

#include <glad/gl.h>

#include <utility>

namespace edgelight::gl {

/// The owner of an object that glGen... or glCreate... makes and glDelete... frees. The arguments
/// are the loader's function pointers.
template <auto& Create, auto& Delete>
class Object {
 public:
  Object() {
    if constexpr (requires { Create(); }) {
      id_ = Create();
    } else {
      Create(1, &id_);
    }
  }
  explicit Object(GLenum kind) : id_(Create(kind)) {}
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() {
    if (id_ == 0) return;
    if constexpr (requires { Delete(id_); }) {
      Delete(id_);
    } else {
      Delete(1, &id_);
    }
  }

  GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using MemoryObject = Object<glCreateMemoryObjectsEXT, glDeleteMemoryObjectsEXT>;
using Program = Object<glCreateProgram, glDeleteProgram>;
using Query = Object<glGenQueries, glDeleteQueries>;
using Semaphore = Object<glGenSemaphoresEXT, glDeleteSemaphoresEXT>;
using Shader = Object<glCreateShader, glDeleteShader>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

inline GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace edgelight::gl
