// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/following.h"

#include "runtimes/heap_events.h"

static Bool is_followed, has_shut_down;

void ocaml_heap_start_following(void)
{
   is_followed = True;
}

void ocaml_heap_stop_following(void)
{
   has_shut_down = True;
}

Bool ocaml_heap_is_followed(void)
{
   return is_followed && !has_shut_down;
}

void ocaml_heap_give_up(const HChar* why)
{
   if (is_followed)
      heap_listener->give_up(OBSTACLE_UNEXPECTED_HEAP, why);
   is_followed = False;
}
