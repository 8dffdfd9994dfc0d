// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/domain.h"

#include "base/core.h"
#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/state.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"

// Larger than any minor heap that fits under Valgrind.
#define LARGEST_MINOR_HEAP (64UL << 30)

Domain* running_domain;
Tags running_tags;

static XArray* domains;
static Addr* last_states; // by thread

static SizeT tags_size(Tags tags)
{
   return tags.mask + sizeof(Tag);
}

// A heap changes size only while it is empty, so no tags are lost.
static void fit_tags(Domain* domain)
{
   SizeT heap_size = domain->minor_heap.end - domain->minor_heap.start, size = VKI_PAGE_SIZE;
   while (size < heap_size >> HEAP_TO_TAGS_SHIFT)
      size *= 2;
   if (domain->tags.slots && tags_size(domain->tags) >= size)
      return;
   if (domain->tags.slots)
      core_unmap(domain->tags.slots, tags_size(domain->tags));
   domain->tags = (Tags){core_map_large(size), size - sizeof(Tag)};
}

static Domain* domain_with_state(Addr state)
{
   FOR_EACH (Domain*, known, domains)
      if ((*known)->state == state)
         return *known;
   Domain* domain = NEW(Domain);
   domain->state = state;
   VG_(addToXA)(domains, &domain);
   return domain;
}

static void select_domain(Addr state)
{
   running_domain = domain_with_state(state);
   Range heap = ocaml_minor_heap(state), known = running_domain->minor_heap;
   if (heap.start > heap.end || heap.end - heap.start > LARGEST_MINOR_HEAP)
      heap = (Range){0};
   if (heap.start != known.start || heap.end != known.end) {
      ocaml_heap_map_remove(known.start);
      ocaml_heap_map_add(heap);
      running_domain->minor_heap = heap;
   }
   fit_tags(running_domain);
   running_tags = running_domain->tags;
}

// On OCaml 5 a thread's pointer to its state is null while it has released the runtime, which is
// when it is most often resumed. It always takes the same domain back.
void ocaml_domain_refresh(void)
{
   ThreadId tid = thread_running();
   Addr state = ocaml_state_of(tid);
   if (state)
      last_states[tid] = state;
   select_domain(last_states[tid]);
}

static void on_thread(ThreadId tid)
{
   ocaml_domain_refresh();
}

static void refresh_hook(const Edge* edge, const Registers* registers, const void* data)
{
   ocaml_domain_refresh();
}

// A thread that has just been given a domain may allocate first in OCaml code.
static void on_enter_ocaml(const Edge* edge, const Registers* registers, const void* data)
{
   if (ocaml_state_in(registers) != running_domain->state ||
       running_domain->minor_heap.start == running_domain->minor_heap.end)
      ocaml_domain_refresh();
   running_domain->is_ending = running_domain->has_ended = False;
}

static void on_enter_bytecode(const Edge* edge, const Registers* registers, const void* data)
{
   ocaml_domain_refresh();
   running_domain->is_ending = running_domain->has_ended = False;
}

static void on_heap_size(const Edge* edge, const Registers* registers, const void* data)
{
   if (registers)
      running_domain->heap_words = guest_result(registers) / sizeof(UWord);
}

// Each domain publishes its statistics at the end of every minor collection.
static void before_statistics(const Edge* edge, const Registers* registers, const void* data)
{
   running_domain->statistics = guest_argument(registers, 1);
}

static void after_statistics(const Edge* edge, const Registers* registers, const void* data)
{
   Addr statistics = running_domain->statistics;
   running_domain->heap_words = guest_pointer_at(statistics + HEAP_STATS_POOL_WORDS) +
                                guest_pointer_at(statistics + HEAP_STATS_LARGE_WORDS);
}

// The function that ends a domain is static before 5.4. Its first act is to finish sweeping, which
// nothing else outside the collector does.
static void on_last_sweep(const Edge* edge, const Registers* registers, const void* data)
{
   running_domain->is_ending = True;
}

// Other domains will adopt its part of the heap.
static void on_domain_end(const Edge* edge, const Registers* registers, const void* data)
{
   running_domain->heap_words = 0;
   running_domain->is_ending = False;
   running_domain->has_ended = True;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook resize = {"refit minor heap", HOOK_STATE, NULL, refresh_hook};
   static const Hook enter_bytecode = {"find domain", HOOK_STATE, on_enter_bytecode, NULL};
   static const Hook enter_ocaml = {"find domain", HOOK_STATE, on_enter_ocaml, NULL};
   static const Hook heap_size = {"heap size", HOOK_STATE, NULL, on_heap_size};
   static const Hook statistics = {"heap size", HOOK_STATE, before_statistics, after_statistics};
   static const Hook ending = {"domain ends", HOOK_STATE, on_last_sweep, NULL};
   static const Hook end = {"domain ends", HOOK_STATE, on_domain_end, NULL};
   static const HChar* const endings[] = {"caml_teardown_shared_heap", "caml_orphan_shared_heap",
                                          NULL};
   if (ocaml_runtime_function_is(edge->callee, "caml_set_minor_heap_size") ||
       ocaml_runtime_function_is(edge->callee, "caml_init_domains") ||
       edge_enters_phase(edge, ROLE_MINOR))
      edge_add_hook(edge, &resize, NULL);
   else if (ocaml_origin(edge->callee) == ORIGIN_INTERPRETER)
      edge_add_hook(edge, &enter_bytecode, NULL);
   else if (ocaml_runtime_function_is(edge->spot->function, "caml_start_program"))
      edge_add_hook(edge, &enter_ocaml, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_heap_size"))
      edge_add_hook(edge, &heap_size, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_collect_heap_stats_sample"))
      edge_add_hook(edge, &statistics, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_finish_sweeping") &&
            !role_is_phase(edge->outer_role))
      edge_add_hook(edge, &ending, NULL);
   else if (ocaml_runtime_function_among(edge->callee, endings))
      edge_add_hook(edge, &end, NULL);
}

void ocaml_domains_init(void)
{
   domains = NEW_ARRAY(Domain*);
   last_states = NEW_PER_THREAD(Addr);
   select_domain(0);
   threads_observe(on_thread);
   edges_observe(STAGE_READ, on_edge);
}

const XArray* ocaml_domains(void)
{
   return domains;
}

Bool ocaml_is_in_minor_heap(Addr address)
{
   FOR_EACH (Domain*, domain, domains)
      if (range_contains((*domain)->minor_heap, address))
         return True;
   return False;
}

UWord ocaml_heap_words(void)
{
   UWord words = 0;
   FOR_EACH (Domain*, domain, domains)
      words += ocaml_abi.is_5 ? (*domain)->heap_words : ocaml4_heap_words((*domain)->state);
   return words;
}
