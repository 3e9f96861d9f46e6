// Stands before a user's kernel. All of its images hold normalised bytes, as a shared RGBA8 texture
// does, and on those only read_imagef() and write_imagef() are defined. The integer functions are
// made of them here. The host defines EDGELIGHT_OPAQUE where the output is shown as it is written.

#define EDGELIGHT_FUNCTION static inline __attribute__((overloadable, always_inline))
#define EDGELIGHT_IS_IN(image, at) \
  ((uint)at.x < get_image_width(image) && (uint)at.y < get_image_height(image))

// With whole coordinates many samplers that kernels use are undefined, such as a linear one. Only
// outside the picture is one needed, and there the texel's centre suits any.
EDGELIGHT_FUNCTION float4 edgelight_read_imagef(read_only image2d_t image, sampler_t sampler,
                                                int2 at) {
  if (EDGELIGHT_IS_IN(image, at)) return read_imagef(image, at);
  return read_imagef(image, sampler, convert_float2(at) + 0.5f);
}
EDGELIGHT_FUNCTION float4 edgelight_read_imagef(read_only image2d_t image, sampler_t sampler,
                                                float2 at) {
  return read_imagef(image, sampler, at);
}
EDGELIGHT_FUNCTION float4 edgelight_read_imagef(read_only image2d_t image, int2 at) {
  return read_imagef(image, at);
}

EDGELIGHT_FUNCTION void edgelight_write_imagef(write_only image2d_t image, int2 at, float4 colour) {
#if EDGELIGHT_OPAQUE
  colour.w = 1;
#endif
  // NVIDIA's GPUs crash on a write outside.
  if (EDGELIGHT_IS_IN(image, at)) write_imagef(image, at, colour);
}

#define EDGELIGHT_INTEGERS(read, write, type)                                             \
  EDGELIGHT_FUNCTION type read(read_only image2d_t image, sampler_t sampler, int2 at) {   \
    return convert_##type(edgelight_read_imagef(image, sampler, at) * 255 + 0.5f);        \
  }                                                                                       \
  EDGELIGHT_FUNCTION type read(read_only image2d_t image, sampler_t sampler, float2 at) { \
    return convert_##type(edgelight_read_imagef(image, sampler, at) * 255 + 0.5f);        \
  }                                                                                       \
  EDGELIGHT_FUNCTION type read(read_only image2d_t image, int2 at) {                      \
    return convert_##type(edgelight_read_imagef(image, at) * 255 + 0.5f);                 \
  }                                                                                       \
  EDGELIGHT_FUNCTION void write(write_only image2d_t image, int2 at, type colour) {       \
    edgelight_write_imagef(image, at, convert_float4(colour) * (1.f / 255));              \
  }
EDGELIGHT_INTEGERS(edgelight_read_imageui, edgelight_write_imageui, uint4)
EDGELIGHT_INTEGERS(edgelight_read_imagei, edgelight_write_imagei, int4)

// A crash can cost a GPU its OpenGL, so the host passes subscripts through here. None that is right
// goes further than a picture from its pointer, and buffers have margins of that size.
EDGELIGHT_FUNCTION long edgelight_subscript(global const volatile void* pointer, long item_bytes,
                                            long subscript) {
  const long limit = (long)get_global_size(0) * (long)get_global_size(1) * 4 / item_bytes;
  return subscript < -limit ? -limit : subscript > limit ? limit : subscript;
}
#define EDGELIGHT_UNLIMITED(space)                                                  \
  EDGELIGHT_FUNCTION long edgelight_subscript(space void* pointer, long item_bytes, \
                                              long subscript) {                     \
    return subscript;                                                               \
  }
EDGELIGHT_UNLIMITED(private const volatile)
EDGELIGHT_UNLIMITED(local const volatile)
EDGELIGHT_UNLIMITED(constant)
// Its first two arguments, without evaluating `p`. That may also be a vector, which is not limited.
#define EDGELIGHT_IS_POINTER(p) (__builtin_classify_type(p) == __builtin_classify_type((char*)0))
#define EDGELIGHT_TYPE_OF(p) \
  (__typeof__(__builtin_choose_expr(EDGELIGHT_IS_POINTER(p), (p) + 0, (char*)0)))0, sizeof((p)[0])

// On some drivers they are macros already.
#undef read_imagef
#undef read_imagei
#undef read_imageui
#undef write_imagef
#undef write_imagei
#undef write_imageui
#define read_imagef edgelight_read_imagef
#define read_imagei edgelight_read_imagei
#define read_imageui edgelight_read_imageui
#define write_imagef edgelight_write_imagef
#define write_imagei edgelight_write_imagei
#define write_imageui edgelight_write_imageui

// Mesa 25 crashes where a helper that is not inlined hands a sampler to the functions above. The
// host puts EDGELIGHT_END after the user's code.
#if __clang_major__ >= 8
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#define EDGELIGHT_END _Pragma("clang attribute pop")
#else
#define EDGELIGHT_END
#endif
