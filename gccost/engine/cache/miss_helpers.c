// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/miss_helpers.h"

#include "engine/cache/hierarchy.h"
#include "engine/stacks/stack.h"

MissHelpers miss_helpers;

static NOINLINE void use_last_level(Addr address, PackedAccess packed, Event miss)
{
   stack_count_miss(access_instruction(packed), miss,
                    cache_misses(&hierarchy_last_level, address, access_size(packed)));
}

void miss_helper_for_any_data(Addr address, PackedAccess packed, Long now)
{
   if (first_level_misses(&hierarchy_data, address, access_size(packed), now))
      use_last_level(address, packed, miss_of_access(packed));
}

static void on_fetch(Addr address, PackedAccess packed, Long now)
{
   if (first_level_misses(&hierarchy_instructions, address, access_size(packed), now))
      use_last_level(address, packed, EVENT_I1MR);
}

// The instruction's first line has just been stamped, and must stay the older.
static void on_second_line(Addr address, PackedAccess packed, Long now)
{
   if (first_level_line_misses(&hierarchy_instructions, address + access_size(packed) - 1, now))
      use_last_level(address, packed, EVENT_I1MR);
}

void miss_helpers_choose(Bool is_portable)
{
   miss_helpers = (MissHelpers){miss_helper_for_any_data, on_fetch, on_fetch, on_second_line};
   if (!is_portable && host_has_wide_vectors())
      miss_helpers_choose_usual();
}
