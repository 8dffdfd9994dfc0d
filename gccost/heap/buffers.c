// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/buffers.h"

#include "base/guest.h"

typedef struct {
   Addr block;
   UWord words, sum;
   ULong looked, written_after;
} Buffer;

static Buffer watched[16];
static UInt n_ever_watched;

static Buffer* find(Addr block)
{
   for (UInt i = 0; i < COUNT_OF(watched); i++)
      if (watched[i].block == block)
         return &watched[i];
   return NULL;
}

void buffers_watch(Addr block, UWord words)
{
   if (!find(block))
      watched[n_ever_watched++ % COUNT_OF(watched)] = (Buffer){block, words};
}

// The first word is a header, which the collector changes.
void buffers_look(ULong time)
{
   for (Buffer* buffer = watched; buffer < watched + COUNT_OF(watched); buffer++) {
      UWord sum = 0;
      for (UWord i = 1; i < buffer->words; i++)
         sum += guest_pointer_at(buffer->block + i * sizeof(UWord));
      if (sum != buffer->sum)
         buffer->written_after = buffer->looked;
      buffer->sum = sum;
      buffer->looked = time;
   }
}

ULong buffers_written_after(Addr block)
{
   return find(block) ? find(block)->written_after : 0;
}
