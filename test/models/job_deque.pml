// A model of detail/job_deque.hpp: each job is taken exactly once.
//
// The owner's stores to `bottom` wait in a buffer, as they do in a processor, until they drain by
// themselves, the owner uses the lock, or a thief passes the barrier. With NO_BARRIER it must fail.
//
// The owner picks a job as the code does, and each of its reads of `top` or `split` outside the lock
// is a step of its own, so a thief may come between any two. With TOP_READ_TWICE it must fail.
#ifndef JOBS
#define JOBS 4
#endif

byte slots[JOBS + 1], times_taken[JOBS];
byte top, split, bottom;
byte own_bottom; // As the owner sees it.
chan buffer = [2] of { byte };
bool locked;

inline drain() {
  do
  :: nempty(buffer) -> buffer ? bottom
  :: empty(buffer) -> break
  od
}
inline store_bottom(value) { atomic { buffer ! value; own_bottom = value } }
inline lock() { atomic { !locked -> locked = true } }
inline owner_lock() { atomic { !locked -> locked = true; drain() } }
inline owner_unlock() { atomic { drain(); locked = false } }
inline take(job) { d_step { times_taken[job]++; assert(times_taken[job] == 1) } }

inline pop_public() {
  if
  :: top != split -> take(slots[top]); top++
  :: else
  fi
}

inline close_gap() {
  take(slots[at]);
  do
  :: at + 1 < last -> slots[at] = slots[at + 1]; at++
  :: else -> break
  od;
  store_bottom(at)
}

inline claim() {
  store_bottom(at);
  claimed = at >= split;
  if
  :: !claimed -> store_bottom(last)
  :: else
  fi
}

inline take_at() {
  last = own_bottom;
  if
  :: claim()
  :: claimed = false // It is too far from the end.
  fi;
  if
  :: claimed -> close_gap()
  :: else ->
    owner_lock();
    if
    :: at < top
    :: at >= top && at - top < last - 1 - at ->
      moved = slots[at];
      do
      :: at > top -> slots[at] = slots[at - 1]; at--
      :: else -> break
      od;
      slots[top] = moved;
      split = (top == split -> top + 1 : split);
      pop_public()
    :: else ->
      split = (at < split -> top + (at - top) / 2 : split);
      close_gap()
    fi;
    owner_unlock()
  fi
}

inline move_to_front() {
  d_step {
    for (at : top .. own_bottom - 1) { slots[at - top] = slots[at] }
    split = split - top; own_bottom = own_bottom - top; bottom = own_bottom; top = 0
  }
}

active proctype owner() {
  byte pushed, at, last, moved;
  bool claimed;
  do
  :: if
    :: pushed < JOBS -> slots[own_bottom] = pushed; pushed++; store_bottom(own_bottom + 1)
    :: top > 0 -> owner_lock(); move_to_front(); owner_unlock() // push, shrink
    :: own_bottom > 0 -> // try_take_newest, which never looks at `top`.
      d_step { last = own_bottom; at = last - 1 }
      claim();
      if
      :: claimed -> take(slots[at])
      :: else
      fi
    :: atomic { top < own_bottom -> at = top } // take, take_newest
      atomic {
        do
        :: at + 1 < own_bottom -> at++
        :: break
        od
      }
      take_at()
    :: at = top; // take_oldest
      if
      :: at < own_bottom ->
#ifdef TOP_READ_TWICE
        at = top;
#endif
        take_at()
      :: else
      fi
    :: own_bottom >= top + 2 -> // offer
      owner_lock();
      split = (top == split -> top + (own_bottom - top) / 2 : split);
      owner_unlock()
    fi;
    d_step { at = 0; last = 0; moved = 0; claimed = false }
  :: pushed == JOBS && own_bottom == top -> break
  od;
  lock();
  for (at : 0 .. JOBS - 1) { assert(times_taken[at] == 1) }
}

active proctype processor() {
end:
  do
  :: buffer ? bottom
  od
}

// The lock lets in one at a time, so this stands for any number.
active proctype thief() {
  byte seen;
end:
  do
  :: lock();
    seen = bottom;
    if
    :: top == split && seen > top ->
      split = top + (seen - top + 1) / 2;
#ifndef NO_BARRIER
      atomic { drain() }
#endif
      seen = bottom;
      split = (seen >= split -> split : (seen < top -> top : seen))
    :: true // It only steals.
    fi;
    pop_public();
    atomic { seen = 0; locked = false }
  od
}
