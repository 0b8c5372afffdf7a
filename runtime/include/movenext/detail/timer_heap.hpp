// A pairing heap (Fredman, Sedgewick, Sleator and Tarjan, 1986) of nodes that it does not own, so
// adding one allocates nothing and removing one leaves nothing behind.
#pragma once

#include <movenext/port/process.hpp>

#include <utility>

namespace movenext::detail {

struct heap_node {
  clock::time_point deadline;
  heap_node* child = nullptr;
  heap_node* sibling = nullptr;
  heap_node* previous = nullptr; // The elder sibling, or else the parent.
};

class timer_heap {
public:
  heap_node* first() const noexcept { return root_; }
  clock::time_point first_deadline() const noexcept { return root_ ? root_->deadline : never; }

  void add(heap_node& node) noexcept {
    node.child = nullptr;
    root_ = merge(root_, &node);
  }

  void remove(heap_node& node) noexcept {
    heap_node* const orphans = merge_siblings(node.child);
    if (&node == root_) {
      root_ = orphans;
      return;
    }
    heap_node& previous = *node.previous;
    (previous.child == &node ? previous.child : previous.sibling) = node.sibling;
    if (node.sibling) node.sibling->previous = &previous;
    root_ = merge(root_, orphans);
  }

  // Leads from `first()` through all the nodes, in no particular order.
  heap_node* after(const heap_node& visited) const noexcept {
    if (visited.child) return visited.child;
    for (const heap_node* node = &visited; node != root_; node = node->previous) {
      if (node->sibling) return node->sibling;
      while (node->previous->child != node) node = node->previous;
    }
    return nullptr;
  }

private:
  // Joins two heaps. A root's `sibling` and `previous` mean nothing.
  static heap_node* merge(heap_node* first, heap_node* second) noexcept {
    if (!first || !second) return first ? first : second;
    if (second->deadline < first->deadline) std::swap(first, second);
    second->previous = first;
    second->sibling = first->child;
    if (first->child) first->child->previous = second;
    first->child = second;
    return first;
  }

  // Merges pairs from left to right, and then the results from right to left.
  static heap_node* merge_siblings(heap_node* rest) noexcept {
    heap_node* pairs = nullptr;
    while (rest) {
      heap_node* const first = rest;
      heap_node* const second = first->sibling;
      rest = second ? second->sibling : nullptr;
      heap_node* const pair = merge(first, second);
      pair->sibling = swap_in(pairs, pair);
    }
    heap_node* root = nullptr;
    while (pairs) root = merge(root, swap_in(pairs, pairs->sibling));
    return root;
  }

  heap_node* root_ = nullptr;
};

} // namespace movenext::detail
