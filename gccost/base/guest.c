// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/guest.h"

Addr guest_readable_pages[GUEST_PAGES_REMEMBERED];
static Bool is_running;

Bool guest_check_readable(Addr start, SizeT size)
{
   if (start + size < start || !VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ))
      return False;
   if (is_running && size > 0)
      guest_readable_pages[start / SMALLEST_PAGE % GUEST_PAGES_REMEMBERED] =
         start | (SMALLEST_PAGE - 1);
   return True;
}

const HChar* guest_text(Addr start)
{
   for (Addr at = start; guest_is_readable(at, 1); at++)
      if (*(const HChar*)at == '\0')
         return (const HChar*)start;
   return NULL;
}

void guest_set_running(Bool runs)
{
   is_running = runs;
   if (!runs)
      VG_(memset)(guest_readable_pages, 0, sizeof guest_readable_pages);
}
