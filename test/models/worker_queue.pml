// A model of detail/worker_queue.hpp: each item is taken exactly once, and whole. Each access is a
// step. With READS_LATE, a taker reads its slot after it has advanced `head`, and it must fail.
#define ITEMS 5
#define CAPACITY 2

byte functions[CAPACITY], arguments[CAPACITY], times_taken[ITEMS];
byte head, tail, finished;
chan overflow = [ITEMS] of { byte };

inline count(item) { times_taken[item]++; assert(times_taken[item] == 1); finished++ }
inline read_slot() {
  function = functions[first % CAPACITY];
  argument = arguments[first % CAPACITY]
}

active proctype owner() {
  byte item;
  for (item : 0 .. ITEMS - 1) {
    if
    :: tail - head == CAPACITY -> overflow ! item
    :: else ->
      if
      :: nempty(overflow) -> overflow ! item
      :: empty(overflow) ->
        functions[tail % CAPACITY] = item;
        arguments[tail % CAPACITY] = item;
        tail++
      fi
    fi
  }
  finished == ITEMS // Or else the end state is invalid.
}

// The owner takes as any other does.
active [2] proctype taker() {
  byte first, function, argument;
  bool has_won;
end:
  do
  :: head != tail -> // So that an idle taker rests.
    first = head;
    if
    :: first != tail ->
#ifndef READS_LATE
      read_slot();
#endif
      d_step { has_won = head == first; head = head + has_won }
#ifdef READS_LATE
      read_slot()
#endif
    :: else
    fi;
    d_step {
      if
      :: has_won -> assert(function == argument); count(function)
      :: else
      fi;
      first = 0; function = 0; argument = 0; has_won = false
    }
  :: d_step { overflow ? function; count(function); function = 0 }
  od
}
