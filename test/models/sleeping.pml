// A model of how the workers of thread_pool.hpp sleep and wake: no job is left waiting while a
// worker sleeps. There is a job for each worker, and each blocks until all have started, so a lost
// wake-up is a deadlock.
//
// A job that a worker adds is hidden, in its processor's buffer, until that drains, the worker takes
// the lock, or another passes the barrier. With NO_BARRIER or NO_PRECAUTION it must fail.
#ifndef WORKERS
#define WORKERS 3
#endif

byte visible, hidden_by[WORKERS], added, running;
byte asleep, searching, wake_ups;
byte signals, waiting; // The condition variable.
bool locked;

#define needs_waking (searching == 0 && asleep > 0)
#define may_hide_jobs (asleep + searching < WORKERS)

inline drain(who) { visible = visible + hidden_by[who]; hidden_by[who] = 0 }
inline lock() { atomic { !locked -> locked = true } }

inline wake_one() {
  d_step { searching++; asleep-- }
  d_step { wake_ups++; signals = (signals < waiting -> signals + 1 : signals) }
}

inline wake_if_needed() {
  if
  :: needs_waking ->
    atomic { lock(); drain(_pid) }
    if
    :: needs_waking -> wake_one()
    :: else
    fi;
    locked = false
  :: else
  fi
}

inline sleep() {
  lock();
  d_step { searching--; asleep++; unsure = may_hide_jobs }
  if
  :: unsure ->
    locked = false;
#ifndef NO_BARRIER
    d_step { for (other : 0 .. WORKERS - 1) { drain(other) }; other = 0 }
#endif
    lock()
  :: else
  fi;
  if
  :: wake_ups == 0 && visible > 0 -> wake_one()
  :: else
  fi;
  do
  :: wake_ups == 0 ->
    d_step { waiting++; locked = false }
    atomic { signals > 0 -> signals--; waiting-- }
    lock()
  :: else -> break
  od;
  atomic { wake_ups--; locked = false; unsure = false }
}

active [WORKERS] proctype worker() {
  bool unsure;
  byte other;
  searching++;
  do
  :: atomic { visible > 0 -> visible-- }; break
  :: sleep() // A look can miss a job, which may be private.
  od;
  atomic { unsure = may_hide_jobs; searching-- }
#ifdef NO_PRECAUTION
  unsure = false;
#endif
  if
  :: needs_waking && (unsure || visible > 0) -> wake_if_needed()
  :: else
  fi;

  do
  :: d_step { added < WORKERS -> added++; hidden_by[_pid]++ }; wake_if_needed()
  :: break
  od;
  running++;
  running == WORKERS
}

active proctype processors() {
end:
  do
  :: d_step { hidden_by[0] > 0 -> drain(0) }
  :: d_step { hidden_by[1] > 0 -> drain(1) }
  :: d_step { hidden_by[WORKERS - 1] > 0 -> drain(WORKERS - 1) }
  od
}

active proctype outsider() {
end:
  do
  :: atomic { !locked && added < WORKERS -> locked = true; added++ }
    visible++;
    if
    :: needs_waking -> wake_one()
    :: else
    fi;
    locked = false
  od
}
