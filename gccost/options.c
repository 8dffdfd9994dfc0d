// SPDX-License-Identifier: GPL-2.0-or-later
#include "options.h"

#include "callgrind-compat/options.h"
#include "heap/sites.h"
#include "output/exec.h"
#include "output/keeper.h"
#include "output/process.h"
#include "runtimes/described/recognition.h"

#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"

#define refuse VG_(fmsg_bad_option)

Options options = {.out_file = "callgrind.out.%p.gccost",
                   .keeper = -1,
                   .inherited_log = -1,
                   .cache_sim = True,
                   .ffi_audit = True,
                   .alloc_sites = True};

static void parse_cache(const HChar* argument, const HChar* value, CacheLevel level)
{
   CacheShape* shape = &options.caches[level];
   const HChar* problem = cache_shape_parse(value, shape);
   if (problem)
      refuse(argument, "%s\n", problem);
   if (level != CACHE_LL && shape->size / shape->ways > MAX_L1_WAY_SIZE)
      refuse(argument, "A first-level cache holds at most %d bytes in each way.\n",
             MAX_L1_WAY_SIZE);
}

// The "::" of a C++ name does not start a phase.
static void parse_gc_function(const HChar* argument, const HChar* value)
{
   HChar* symbol = VG_(strdup)("gccost.option", value);
   HChar* colon = VG_(strrchr)(symbol, ':');
   Role phase = ROLE_OTHER;
   if (colon && (colon == symbol || colon[-1] != ':')) {
      *colon = '\0';
      phase = role_named(colon + 1);
   }
   if (*symbol == '\0' || phase == N_ROLES || !role_is_phase(phase))
      refuse(argument, "Give SYMBOL or SYMBOL:PHASE, where PHASE is one of: %s.\n", PHASE_NAMES);
   VG_(addToXA)(options.gc_functions, &(GcFunctionOption){symbol, phase});
}

static void parse_libraries(const HChar* argument, const HChar* value)
{
   HChar* rest;
   const HChar* name = VG_(strtok_r)(VG_(strdup)("gccost.option", value), ", ", &rest);
   if (!name)
      refuse(argument, "Give one or more module names, such as Base,Core.\n");
   for (; name; name = VG_(strtok_r)(NULL, ", ", &rest))
      sites_add_library(name);
}

static Bool parse_option(const HChar* argument)
{
   const HChar* value;
   if (VG_STR_CLO(argument, "--gccost-out-file", value) ||
       VG_STR_CLO(argument, "--callgrind-out-file", value)) {
      if (*value == '\0')
         refuse(argument, "Give the path of a file.\n");
      options.out_file = value;
   } else if (VG_STR_CLO(argument, "--I1", value)) {
      parse_cache(argument, value, CACHE_I1);
   } else if (VG_STR_CLO(argument, "--D1", value)) {
      parse_cache(argument, value, CACHE_D1);
   } else if (VG_STR_CLO(argument, "--LL", value) || VG_STR_CLO(argument, "--L2", value)) {
      parse_cache(argument, value, CACHE_LL);
   } else if (VG_STR_CLO(argument, "--gc-fn", value)) {
      parse_gc_function(argument, value);
   } else if (VG_STR_CLO(argument, "--library", value)) {
      parse_libraries(argument, value);
   } else if (VG_STR_CLO(argument, "--runtime", value)) {
      const HChar* problem = recognition_choose(value);
      if (problem)
         refuse(argument, "%s\n", problem);
   } else {
      return VG_BOOL_CLO(argument, "--cache-sim", options.cache_sim) ||
             VG_BOOL_CLO(argument, "--simulate-cache", options.cache_sim) ||
             VG_BOOL_CLO(argument, "--alloc-sites", options.alloc_sites) ||
             VG_BOOL_CLO(argument, "--ffi-audit", options.ffi_audit) ||
             VG_BOOL_CLO(argument, "--gccost-check-only", options.check_only) ||
             VG_BOOL_CLO(argument, "--gccost-only-ir", options.only_ir) ||
             VG_BOOL_CLO(argument, "--gccost-list-ids", options.lists_ids) ||
             VG_STR_CLO(argument, "--gccost-list-file", options.list_file) ||
             VG_BOOL_CLO(argument, "--gccost-follow-exec", options.follows_exec) ||
             VG_STR_CLO(argument, TEMPLATE_OPTION, options.template) ||
             VG_STR_CLO(argument, NAME_OPTION, options.program_name) ||
             VG_INT_CLO(argument, KEEPER_OPTION, options.keeper) ||
             VG_INT_CLO(argument, LOG_OPTION, options.inherited_log) ||
             VG_STR_CLO(argument, LINEAGE_OPTION, options.lineage) ||
             callgrind_parse_option(argument);
   }
   return True;
}

static void print_usage(void)
{
   static const HChar usage[] =
      "    --gccost-out-file=<file>    the profile; takes %p and %q{VAR} "
      "[callgrind.out.%p.gccost]\n"
      "    --callgrind-out-file=<file> the same\n"
      "    --cache-sim=yes|no          simulate the caches [yes]\n"
      "    --I1=<size>,<ways>,<line>   the instruction cache [the host's]\n"
      "    --D1=<size>,<ways>,<line>   the data cache [the host's]\n"
      "    --LL=<size>,<ways>,<line>   the last-level cache [the host's]\n"
      "    --alloc-sites=yes|no        charge the collector's work and the heap to lines [yes]\n"
      "    --library=<module>,...      charge these modules' allocations to their callers\n"
      "    --ffi-audit=yes|no          follow the C memory that stubs hand over [yes]\n"
      "    --runtime=auto|none|<name>|<file>\n"
      "                                the collector to look for, or a description of it [auto]\n"
      "    --gc-fn=<symbol>[:<phase>]  calls to <symbol> are collector work; repeatable. Phases:\n"
      "                                " PHASE_NAMES "\n";
   VG_(printf)("%s", usage);
   callgrind_print_usage();
}

static void print_debug_usage(void)
{
   static const HChar usage[] =
      "    --gccost-check-only=yes|no  stop after checking the options, for 'gccost run' [no]\n"
      "    --gccost-list-file=<file>   note each profile written in <file>, for 'gccost run'\n"
      "    --gccost-list-ids=yes|no    print the ids that records can hold, and stop [no]\n"
      "    --gccost-only-ir=yes|no     take no short cuts for this processor, which is slower "
      "[no]\n"
      "    --gccost-follow-exec=yes|no trace exec in the first process only, for 'gccost run' "
      "[no]\n"
      "    " LINEAGE_OPTION ", " TEMPLATE_OPTION ", " NAME_OPTION ", " KEEPER_OPTION ",\n"
      "    " LOG_OPTION "\n"
      "                                set by the tool for a program that it traces across exec\n";
   VG_(printf)("%s", usage);
}

void options_register(void)
{
   options.gc_functions = NEW_ARRAY(GcFunctionOption);
   recognition_choose("auto");
   VG_(needs_command_line_options)(parse_option, print_usage, print_debug_usage);
}
