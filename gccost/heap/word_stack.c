// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/word_stack.h"

#include "base/core.h"

void word_stack_grow(WordStack* stack)
{
   enum { SMALLEST = 1 << 16 };
   SizeT used = stack->next - stack->start, room = stack->end - stack->start,
         capacity = VG_MAX(2 * room, SMALLEST);
   UWord* larger = core_map_zeroed(capacity * sizeof(UWord));
   if (stack->start) {
      VG_(memcpy)(larger, stack->start, used * sizeof(UWord));
      core_unmap(stack->start, room * sizeof(UWord));
   }
   *stack = (WordStack){larger, larger + used, larger + capacity};
}
