// The source's pixels exactly as the other kernels read them, in RGBA order.

kernel void copy_source(SOURCE source, int source_pitch, int2 size, int is_bgr, TARGET target,
                        int pitch) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x) return;
  const uint4 pixel = read_pixel(source, source_pitch, x, y);
  write_pixel(target, pitch, x, y, is_bgr ? pixel.zyxw : pixel);
}
