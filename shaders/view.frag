// Draws one view of the results. The host defines one of PHOTO, LINES, OVERLAY, DIRECTION and
// HYSTERESIS. Every sampler filters linearly, so that one tap weighs four pixels.

uniform sampler2D first, second, third;
uniform vec2 size;         // of the picture
uniform vec2 from, span;   // the part of the picture that the viewport shows
uniform float footprint;   // the picture's pixels across one of the screen's
uniform float thickness;
uniform float grid;        // how strongly the lines between pixels show
uniform vec4 ink, paper;
uniform vec4 kept, dropped;

in vec2 place;
out vec4 colour;

vec4 tap(sampler2D image, vec2 at) { return textureLod(image, at / size, 0.0); }

// Up to nine taps over the footprint.
vec3 average(sampler2D image, vec2 at) {
  if (footprint <= 2.0) return tap(image, at).rgb;
  float count = footprint <= 4.0 ? 2.0 : 3.0, step = footprint / count;
  vec3 sum = vec3(0.0);
  for (float y = 0.5; y < count; ++y)
    for (float x = 0.5; x < count; ++x) sum += tap(image, at + (vec2(x, y) - count / 2.0) * step).rgb;
  return sum / (count * count);
}

// How much of the pixels at `left` and `left + 1` lies within `range`: the place of a tap that
// weighs them so, and their sum.
vec2 pair(float left, vec2 range) {
  vec2 weights = max(min(vec2(1.0, 2.0) + left, range.y) - max(vec2(0.0, 1.0) + left, range.x), 0.0);
  float sum = weights.x + weights.y;
  return vec2(left + 0.5 + weights.y / max(sum, 1e-6), sum);
}

// The length of line within the footprint, against that of one line right across it. No pixel is
// skipped, so a thin edge stays as bright when zoomed out.
float lines(sampler2D image, vec2 at, float width) {
  float reach = max(footprint, 1.0), side = reach + width - 1.0;
  if (side == 1.0) return tap(image, at).r;
  vec2 low = at - reach / 2.0 - floor((width - 1.0) / 2.0), high = min(low + side, size);
  low = max(low, 0.0);
  float sum = 0.0;
  for (float y = floor(low.y); y < high.y; y += 2.0) {
    vec2 row = pair(y, vec2(low.y, high.y));
    for (float x = floor(low.x); x < high.x; x += 2.0) {
      vec2 column = pair(x, vec2(low.x, high.x));
      sum += tap(image, vec2(column.x, row.x)).r * column.y * row.y;
    }
  }
  return min(sum / reach * (width > 1.0 ? 1.1 : 1.0), 1.0);  // 1.1 outweighs the filter's rounding
}

vec3 hue(float turn) { return clamp(abs(fract(turn + vec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0); }

void main() {
  vec2 exact = from + place * span;
  vec2 centre = floor(exact) + 0.5;
  vec2 at = footprint <= 1.0 ? centre : exact;
#if defined(PHOTO)
  colour = vec4(average(first, at), 1.0);
#elif defined(LINES)
  colour = mix(paper, ink, lines(first, at, thickness));
#elif defined(OVERLAY)
  colour = vec4(mix(average(second, at), ink.rgb, ink.a * lines(first, at, thickness)), 1.0);
#elif defined(DIRECTION)
  float turn = tap(second, centre).r * (255.0 / 256.0);
  colour = vec4(hue(turn) * sqrt(average(first, at).r), 1.0);
#elif defined(HYSTERESIS)
  float candidate = lines(first, at, 1.0), edge = lines(second, at, 1.0), strong = lines(third, at, 1.0);
  colour = vec4(ink.rgb * strong + kept.rgb * (edge - strong) + dropped.rgb * (candidate - edge), 1.0);
#endif
  if (any(lessThan(fract(exact), vec2(footprint)))) colour.rgb = mix(colour.rgb, vec3(0.5), grid);
}
