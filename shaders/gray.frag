// WEIGH of kernels/pixels.cl, for a copy path: gray is a quarter of the bytes to copy.

uniform sampler2D source;
uniform uvec4 weights;
out vec4 colour;

void main() {
  // Every product and sum is a whole number below 2^24, so floats are exact.
  vec3 pixel = round(texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb * 255.0);
  float gray = floor(dot(vec4(pixel, 1.0), vec4(weights)) / 32768.0);
  colour = vec4(vec3(gray / 255.0), 1.0);
}
