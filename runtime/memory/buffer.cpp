#include "runtime/memory/buffer.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <sys/mman.h>

namespace ktrc::rt {

constexpr size_t page = 4 << 10, smallestMapping = 128 << 10, hugePage = 2 << 20;

static size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static char *mapPages(size_t size) {
  // Only an aligned range gets huge pages, so map more and trim both ends.
  const size_t spare = size >= hugePage ? hugePage : 0;
  void *mapping = mmap(nullptr, size + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  char *start = static_cast<char *>(mapping);
  if (!spare)
    return start;
  const size_t before = -reinterpret_cast<uintptr_t>(start) % hugePage;
  if (before)
    munmap(start, before);
  munmap(start + before + size, spare - before);
  madvise(start + before, size, MADV_HUGEPAGE);
  return start + before;
}

Buffer::Buffer(MemoryBudget &budget, size_t size)
    : budget_(&budget),
      data_(size < smallestMapping ? static_cast<char *>(std::calloc(size + 1, 1)) : mapPages(roundUp(size, page))),
      size_(size) {
  if (!data_)
    throw std::bad_alloc();
  budget.charge(size);
}

Buffer::~Buffer() {
  if (!data_)
    return;
  if (size_ < smallestMapping)
    std::free(data_);
  else
    munmap(data_, roundUp(size_, page));
  budget_->release(size_);
}

void Buffer::grow(MemoryBudget &budget, size_t size) {
  Buffer larger(budget, size);
  const size_t mapped = roundUp(size_, page);
  if (size_ >= hugePage && mremap(data_, mapped, mapped, MREMAP_MAYMOVE | MREMAP_FIXED, larger.data_) != MAP_FAILED) {
    data_ = nullptr;
    budget_->release(size_);
  } else {
    std::copy_n(data_, size_, larger.data_);
  }
  swap(larger);
}

void Arena::grow(size_t size) {
  // Chunks grow with the arena, but stay a small share of the budget, which is charged for them whole.
  const size_t largest = std::clamp(budget_->limit() / 128, page, 4 * hugePage);
  const size_t usual = std::bit_floor(std::clamp(3 * footprint_, page, largest));
  const Buffer &chunk = chunks_.emplace_back(*budget_, std::max(usual, size + slack + 1));
  footprint_ += chunk.size();
  cursor_ = chunk.data();
  limit_ = cursor_ + chunk.size() - slack;
}

} // namespace ktrc::rt
