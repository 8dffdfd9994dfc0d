// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/gc_state.h"

#include "base/guest.h"

// Offsets from the field `generations`, by pycore_gc.h or pycore_interp_structs.h.
struct GcLayout {
   const HChar* version;
   UInt collecting, long_lived_total; // long_lived_pending follows
};

static const GcLayout layouts[] = {{"3.13", 176, 200}, {"3.14", 168, 216}, {"3.15", 104, 144}};

// struct gc_generation. The low bits of a list's `previous` are flags.
typedef struct {
   Addr next, previous;
   Int threshold, count;
} GcGeneration;

enum { THREAD_STATE_INTERP = 16, FURTHEST_GENERATIONS = 1 << 15 };

const GcLayout* gc_state_layout(const HChar* version)
{
   for (UInt i = 0; i < COUNT_OF(layouts); i++)
      if (version && text_equals(layouts[i].version, version))
         return &layouts[i];
   return NULL;
}

Addr gc_state_interpreter(Addr thread_state)
{
   return guest_pointer_at(thread_state + THREAD_STATE_INTERP);
}

static Bool is_list(Addr head)
{
   Addr previous = guest_pointer_at(guest_pointer_at(head) + offsetof(GcGeneration, previous));
   return (previous & ~(Addr)LIST_FLAGS) == head;
}

UWord gc_state_find_generations(Addr interpreter)
{
   for (UWord offset = sizeof(Addr); offset < FURTHEST_GENERATIONS; offset += sizeof(Addr)) {
      Addr first = interpreter + offset;
      if (is_list(first) && is_list(first + sizeof(GcGeneration)) &&
          is_list(first + 2 * sizeof(GcGeneration)))
         return offset;
   }
   return 0;
}

// Until 3.13, a pointer comes before the permanent generation.
Addr gc_state_list(Addr generations, UInt generation)
{
   Addr head = generations + generation * sizeof(GcGeneration);
   return generation == PERMANENT_GENERATION && guest_pointer_at(head) == generations
             ? head + sizeof(Addr)
             : head;
}

Bool gc_state_is_due(Addr generations, UInt generation)
{
   const GcGeneration* each = (const GcGeneration*)generations;
   return guest_is_readable(generations, (generation + 1) * sizeof *each) &&
          each[generation].count > each[generation].threshold;
}

// The oldest that is over its threshold. The whole heap also waits until it has grown by a quarter.
static Int generation_due(const GcLayout* layout, Addr generations)
{
   const GcGeneration* each = (const GcGeneration*)generations;
   const Long* long_lived = (const Long*)(generations + layout->long_lived_total);
   Int due = long_lived[1] < long_lived[0] / 4 ? OLDEST_GENERATION - 1 : OLDEST_GENERATION;
   while (due > NO_GENERATION && each[due].count <= each[due].threshold)
      due--;
   return due;
}

Bool gc_state_forecast(const GcLayout* layout, Addr generations, Int asked, GcForecast* forecast)
{
   if (asked < NO_GENERATION || asked > OLDEST_GENERATION ||
       !guest_is_readable(generations, layout->long_lived_total + 2 * sizeof(Long)))
      return False;
   Int generation = *(const Int*)(generations + layout->collecting) ? NO_GENERATION
                    : asked == NO_GENERATION ? generation_due(layout, generations)
                                             : asked;
   Long after =
      generation == OLDEST_GENERATION ? 0 : gc_state_oldest_count(generations) + generation;
   *forecast = (GcForecast){generation, after};
   return True;
}

Long gc_state_oldest_count(Addr generations)
{
   Long count = -1;
   guest_read_integer(generations + OLDEST_GENERATION * sizeof(GcGeneration) +
                         offsetof(GcGeneration, count),
                      sizeof(Int), &count);
   return count;
}
