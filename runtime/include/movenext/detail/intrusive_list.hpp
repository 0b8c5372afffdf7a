#pragma once

namespace movenext::detail {

struct list_node {
  constexpr list_node() = default;
  list_node(const list_node&) = delete;
  list_node& operator=(const list_node&) = delete;

  bool is_linked() const noexcept { return after != nullptr; }
  void unlink() noexcept {
    before->after = after;
    after->before = before;
    before = after = nullptr;
  }

  list_node* before = nullptr;
  list_node* after = nullptr;
};

// A list of objects that derive from list_node. It neither owns them nor allocates.
template <class Node> class intrusive_list {
public:
  constexpr intrusive_list() noexcept { ends_.before = ends_.after = &ends_; }

  bool empty() const noexcept { return ends_.after == &ends_; }
  Node* front() const noexcept { return empty() ? nullptr : static_cast<Node*>(ends_.after); }

  Node* after(const Node& node) const noexcept {
    list_node* next = static_cast<const list_node&>(node).after;
    return next == &ends_ ? nullptr : static_cast<Node*>(next);
  }

  // At the back if `successor` is null.
  void insert_before(Node* successor, Node& node) noexcept {
    link(node, *(successor ? *static_cast<list_node*>(successor) : ends_).before);
  }
  void push_front(Node& node) noexcept { link(node, ends_); }
  void push_back(Node& node) noexcept { link(node, *ends_.before); }

  Node* back() const noexcept { return empty() ? nullptr : static_cast<Node*>(ends_.before); }
  Node* pop_front() noexcept {
    if (empty()) return nullptr;
    list_node* first = ends_.after;
    ends_.after = first->after;
    ends_.after->before = &ends_;
    first->before = first->after = nullptr;
    return static_cast<Node*>(first);
  }

private:
  static void link(list_node& node, list_node& predecessor) noexcept {
    node.before = &predecessor;
    node.after = predecessor.after;
    node.after->before = &node;
    predecessor.after = &node;
  }

  list_node ends_;
};

} // namespace movenext::detail
