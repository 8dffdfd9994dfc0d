// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/c_library.h"

#include "arch/shadow_registers.h"
#include "base/observers.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/calls.h"

enum { NONE = 0, FIRST = 1, SECOND = 2, THIRD = 4 };

typedef struct {
   UInt read, filled; // masks of arguments
   const HChar* const* names;
} Group;

static const Group groups[] = {
   {FIRST, NONE,
    NAMES("atof", "atoi", "atol", "atoll", "strtod", "strtof", "strtol", "strtoll", "strtoul",
          "strtoull", "__isoc23_strto*l", "*sscanf", "puts", "fputs", "fwrite", "perror", "getenv",
          "unsetenv", "system", "opendir", "dlopen", "getpwnam*", "getgrnam*", "gethostbyname*",
          "inet_addr", "inet_aton", "execvp", "strtok", "strtok_r", "qsort")},
   {FIRST | SECOND, NONE,
    NAMES("fopen", "fopen64", "freopen", "popen", "setenv", "getaddrinfo", "fnmatch", "strptime",
          "strcoll")},
   {SECOND, NONE, NAMES("dlsym", "setlocale", "regcomp", "regexec", "inet_pton")},
   {NONE, FIRST,
    NAMES("sprintf", "snprintf", "vsprintf", "vsnprintf", "__sprintf_chk", "__snprintf_chk",
          "fread", "__fread_chk", "fgets", "strftime", "gethostname")},
   {FIRST, SECOND, NAMES("realpath")},
   {SECOND, THIRD, NAMES("inet_ntop")},
};

static OBSERVERS(Addr buffer, Provenance provenance, Bool is_written) observers;

// Another thread's call may take its place, which only loses it.
static struct {
   Provenance provenance;
   UInt call;
} filling;

Provenance ocaml_buffer_being_filled(void)
{
   return filling.call == running_call()->open.id.number ? filling.provenance : 0;
}

static void before_call(const Edge* edge, const Registers* registers, const void* data)
{
   const Group* group = data;
   const Call* call = running_call();
   if (!call_is_checked(call) || call->lock != LOCK_HELD)
      return;
   for (UInt i = 0; (group->read | group->filled) >> i; i++) {
      Provenance provenance = guest_argument(shadows_of(registers), i);
      Bool is_filled = group->filled >> i & 1;
      if ((is_filled || group->read >> i & 1) && provenance_is_stale(provenance, call->epoch)) {
         NOTIFY(observers, guest_argument(registers, i), provenance, is_filled);
      } else if (is_filled) {
         filling.provenance = provenance;
         filling.call = call->open.id.number;
      }
   }
}

static void after_call(const Edge* edge, const Registers* registers, const void* data)
{
   filling.provenance = 0;
}

static const Group* group_of(const Function* function)
{
   FOR_EACH_ALIAS (alias, function)
      for (const Group* group = groups; group < groups + COUNT_OF(groups); group++)
         if (ocaml_name_matches(alias->name, group->names))
            return group;
   return NULL;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook reading = {"C library reads", HOOK_RULE, before_call, NULL};
   static const Hook writing = {"C library writes", HOOK_RULE, before_call, after_call};
   if (!edge->is_entry || !ocaml_is_called_by_stub(edge) || edge->spot->function->is_library ||
       !edge->callee->is_library || ocaml_is_in_runtime(edge->callee))
      return;
   const Group* group = group_of(edge->callee);
   if (group)
      edge_add_hook(edge, group->filled ? &writing : &reading, group);
}

void ocaml_observe_stale_buffers(void (*observer)(Addr buffer, Provenance provenance,
                                                  Bool is_written))
{
   OBSERVE(observers, observer);
}

void ocaml_c_library_init(void)
{
   edges_observe(STAGE_READ, on_edge);
}
