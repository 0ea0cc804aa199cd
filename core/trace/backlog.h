#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "model/pausing.h"

namespace bankscope {

/// Holds what one warp does until the next barrier. That may be millions of items. A vector would copy them as it
/// grows, and a deque's small blocks would not go back to the system while the trace's own list fills.
template <class Item>
class Backlog {
 public:
  Item& add(const Item& item) {
    if (last_.size() == last_.capacity() && last_.size() >= blockItems) {
      full_.push_back(std::move(last_));
      last_ = {};
      last_.reserve(blockItems);
    }
    ++size_;
    return last_.emplace_back(item);
  }

  std::size_t size() const { return size_; }

  template <class Visit>
  void forEach(Visit visit) {
    for (std::vector<Item>& block : full_) std::ranges::for_each(block, visit);
    std::ranges::for_each(last_, visit);
  }

  /// Appends all items to `list`, and becomes empty.
  void moveTo(std::vector<Item>& list) {
    for (std::vector<Item>& block : full_) {
      list.insert(list.end(), block.begin(), block.end());
      block = std::vector<Item>();
      mayPause();
    }
    full_.clear();
    list.insert(list.end(), last_.begin(), last_.end());
    last_.clear();
    size_ = 0;
  }

 private:
  static constexpr std::size_t blockItems = 1 << 13;

  std::vector<std::vector<Item>> full_;
  std::vector<Item> last_;
  std::size_t size_ = 0;
};

}  // namespace bankscope
