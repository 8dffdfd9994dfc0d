// SPDX-License-Identifier: GPL-2.0-or-later
// A miss takes a third fewer instructions if the compiler knows the caches' shapes, and may use
// wide vectors. So these are the helpers of miss_helpers.h, for the shapes that most processors
// have.
#include "engine/cache/hierarchy.h"
#include "engine/cache/miss_helpers.h"
#include "engine/cache/prefetch.h"
#include "engine/stacks/stack.h"

enum { LINE_BITS = 6, LINE = 1 << LINE_BITS };

// The line that is likely to miss soon. Code is mostly read upward, and so is data. A heap of young
// blocks is written downward, and fast.
ALWAYS_INLINE UWord line_ahead(UWord line, PackedAccess packed)
{
   return access_is_write(packed) ? line - 4 : line + 1;
}

ALWAYS_INLINE void prefetch_for(UWord line, PackedAccess packed)
{
   __builtin_prefetch(cache_set(&hierarchy_last_level, line));
   __builtin_prefetch(&access_instruction(packed)->latest_owner);
   __builtin_prefetch(cache_set(&hierarchy_last_level, line_ahead(line, packed)));
}

ALWAYS_INLINE void use_line(const FirstLevel* first, UInt n_ways, UWord line, PackedAccess packed,
                            Event miss, Long now)
{
   if (first_level_number_misses(first, line, now, LINE_BITS, n_ways))
      stack_count_miss(access_instruction(packed), miss,
                       cache_line_misses(&hierarchy_last_level, line));
}

ALWAYS_INLINE void on_data(Addr address, PackedAccess packed, Long now, UInt n_ways)
{
   __builtin_prefetch((const void*)address); // what misses here is likely to miss in the host
   __builtin_prefetch((const void*)(line_ahead(address / LINE, packed) * LINE));
   prefetch_for(address / LINE, packed);
   if (packed >> PACKED_FIELD_SHIFT & 1)
      prefetch_targets(address & -(Addr)LINE, LINE);
   if (UNLIKELY(address % LINE + access_size(packed) > LINE))
      miss_helper_for_any_data(address, packed, now);
   else
      use_line(&hierarchy_data, n_ways, address / LINE, packed, miss_of_access(packed), now);
}

static void on_data_of_8_ways(Addr address, PackedAccess packed, Long now)
{
   on_data(address, packed, now, 8);
}

static void on_data_of_12_ways(Addr address, PackedAccess packed, Long now)
{
   on_data(address, packed, now, 12);
}

static void on_fetch_in_line(Addr address, PackedAccess packed, Long now)
{
   prefetch_for(address / LINE, packed);
   use_line(&hierarchy_instructions, 8, address / LINE, packed, EVENT_I1MR, now);
}

static void on_second_line(Addr address, PackedAccess packed, Long now)
{
   UWord first = address / LINE;
   prefetch_for(first + 1, packed);
   if (!first_level_number_misses(&hierarchy_instructions, first + 1, now, LINE_BITS, 8))
      return;
   Bool misses = cache_line_misses(&hierarchy_last_level, first);
   misses |= cache_line_misses(&hierarchy_last_level, first + 1);
   stack_count_miss(access_instruction(packed), EVENT_I1MR, misses);
}

static Bool is_usual(const FirstLevel* first, UInt n_ways)
{
   return first->shape.ways == n_ways && first->line_bits == LINE_BITS &&
          hierarchy_last_level.line_bits == LINE_BITS;
}

void miss_helpers_choose_usual(void)
{
   if (is_usual(&hierarchy_data, 8))
      miss_helpers.data = on_data_of_8_ways;
   if (is_usual(&hierarchy_data, 12))
      miss_helpers.data = on_data_of_12_ways;
   if (is_usual(&hierarchy_instructions, 8)) {
      miss_helpers.fetch_in_line = on_fetch_in_line;
      miss_helpers.fetch_from_second_line = on_second_line;
   }
}
