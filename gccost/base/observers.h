// SPDX-License-Identifier: GPL-2.0-or-later
// A list of functions to be told of an event. A static one starts empty:
//
//    static OBSERVERS(ThreadId tid) on_switch;
//    OBSERVE(on_switch, my_function);
//    NOTIFY(on_switch, tid);
//
// The observers in one list must not depend on each other. Where order matters, see
// engine/stages.h.
#ifndef GCCOST_OBSERVERS_H
#define GCCOST_OBSERVERS_H

#include "base/support.h"

#define OBSERVERS(...)                                                                             \
   struct {                                                                                        \
      void (**each)(__VA_ARGS__);                                                                  \
      UInt count;                                                                                  \
   }

#define OBSERVE(list, observer)                                                                    \
   ((list).each =                                                                                  \
       VG_(realloc)("gccost.observers", (list).each, ((list).count + 1) * sizeof *(list).each),    \
    (list).each[(list).count++] = (observer))

// An observer may add others meanwhile.
#define NOTIFY(list, ...)                                                                          \
   for (UInt notified = 0; notified < (list).count; notified++)                                    \
   (list).each[notified](__VA_ARGS__)

#endif
