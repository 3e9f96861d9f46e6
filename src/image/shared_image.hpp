#pragma once

#include <memory>

#include "edgelight/image.hpp"

namespace edgelight {

/// A view that keeps its pixels alive, for passing frames between threads.
using SharedImage = std::shared_ptr<const ImageView>;

/// Shares the top left of `image`.
inline SharedImage share(Image image, Size part) {
  const ImageView view = image.view().crop({}, part);
  const auto both = std::make_shared<std::pair<Image, ImageView>>(std::move(image), view);
  return {both, &both->second};
}

inline SharedImage share(Image image) {
  const Size whole = image.size();
  return share(std::move(image), whole);
}

}  // namespace edgelight
