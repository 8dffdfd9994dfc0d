// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/switches.h"

#include "engine/engine.h"
#include "engine/stacks/thread.h"

#include "pub_tool_transtab.h"

Switches switches = {.is_instrumenting = True};

static Bool is_collecting = True;
static void (*observer)(void);

static void update(void)
{
   UWord collecting = is_collecting && switches.is_instrumenting ? ~0UL : 0;
   if (collecting == counters.collecting)
      return;
   counters.collecting = collecting;
   switches.has_been_off = True;
   if (observer)
      observer();
}

void switches_init(Bool instruments, Bool collects, Bool has_toggling_functions)
{
   switches.is_instrumenting = instruments;
   switches.may_toggle = !collects || has_toggling_functions;
   is_collecting = collects;
   update();
}

void switches_observe(void (*new_observer)(void))
{
   observer = new_observer;
}

void switches_toggle(void)
{
   is_collecting = !is_collecting;
   update();
}

// The call that turns collection on is counted.
static void on_entry(const Edge* edge, const Registers* registers)
{
   if (stack.top->outer_holder == 0) {
      switches_toggle();
      stack.top->edge->calls -= counters.collecting;
   }
}

static void on_return(const Edge* edge, const Registers* registers)
{
   if (edge->callee->holder == 0)
      switches_toggle();
}

void switches_add_toggling_edge(Edge* edge)
{
   static const Hook hook = {on_entry, on_return};
   edge->toggles_collection = True;
   edge_add_hook(edge, &hook);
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
   bottom->toggles_collection = !bottom->toggles_collection;
   switches_toggle();
}

static void forget_requests(ThreadId tid, const Segment* segment, Bool is_top)
{
   ((Segment*)segment)->toggles_collection = False;
}

// As in Callgrind, this empties the caches and undoes requests to toggle collection.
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
