// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/switches.h"

#include "base/observers.h"
#include "engine/engine.h"
#include "engine/stacks/thread.h"

#include "pub_tool_transtab.h"

Switches switches = {.is_instrumenting = True};

static Bool is_counting = True;
static OBSERVERS(void) observers;

static void update(void)
{
   UWord counting = is_counting && switches.is_instrumenting ? ~0UL : 0;
   if (counting == counters.counting)
      return;
   counters.counting = counting;
   switches.has_been_off = True;
   NOTIFY(observers);
}

void switches_init(Bool instruments, Bool counts, Bool has_toggling_functions)
{
   switches.is_instrumenting = instruments;
   switches.may_toggle = !counts || has_toggling_functions;
   is_counting = counts;
   update();
}

void switches_observe(void (*observer)(void))
{
   OBSERVE(observers, observer);
}

void switches_toggle(void)
{
   is_counting = !is_counting;
   update();
}

// The call that turns counting on is counted.
static void on_entry(const Edge* edge, const Registers* registers, const void* data)
{
   if (stack.top->was_active_in == 0) {
      switches_toggle();
      edge_count_call(stack.top->edge);
   }
}

static void on_return(const Edge* edge, const Registers* registers, const void* data)
{
   if (function_active_in(edge->callee) == 0)
      switches_toggle();
}

void switches_add_toggling_edge(Edge* edge)
{
   static const Hook hook = {"toggle counting", HOOK_CONTROL, on_entry, on_return};
   edge->toggles_counting = True;
   edge_add_hook(edge, &hook, NULL);
}

static void translate_again(void)
{
   VG_(discard_translations_safely)(VKI_PAGE_SIZE, -(SizeT)VKI_PAGE_SIZE, "gccost");
}

void switches_toggle_running_thread(void)
{
   if (!switches.may_toggle)
      translate_again();
   switches.may_toggle = True;
   Segment* bottom = stack.segment;
   while (bottom->below)
      bottom = bottom->below;
   bottom->toggles_counting = !bottom->toggles_counting;
   switches_toggle();
}

static void forget_requests(ThreadId tid, const Segment* segment, Bool is_top)
{
   ((Segment*)segment)->toggles_counting = False;
}

// As in Callgrind, this empties the caches and undoes requests to toggle counting.
void switches_set_instrumentation(Bool is_on)
{
   if (is_on == switches.is_instrumenting)
      return;
   switches.is_instrumenting = is_on;
   threads_visit_segments(forget_requests);
   if (engine_simulates_caches())
      hierarchy_empty();
   translate_again();
   update();
}
