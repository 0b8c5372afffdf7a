// The continuations that wait for the loop.
//
// A function has one continuation at a time, so each frame brings one node for the queue. That is
// why the queue has no size to choose, and an interrupt can always post.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/port/bare/interrupts.hpp>

namespace movenext::detail {

struct queue_node {
  continuation work;
  queue_node* next;
};

// Both need interrupts masked.
inline queue_node* free_nodes = nullptr;
inline void give_node(queue_node& node) noexcept { node.next = swap_in(free_nodes, &node); }

// Null until there is a loop, so that a program without one has none of its code.
inline void (*volatile post_to_loop)(continuation) noexcept = nullptr;

} // namespace movenext::detail
