// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/options.h"

#include "pub_tool_options.h"

#define refuse VG_(fmsg_bad_option)

CallgrindOptions callgrind_options = {
   .instr_atstart = True, .collect_atstart = True, .dump_line = True, .compress_strings = True};

// What gccost always does, or never.
typedef struct {
   const HChar* name;
   const HChar* value; // the one that is accepted, or NULL
   const HChar* why;
} FixedOption;

static const FixedOption fixed_options[] = {
   {"--branch-sim", "no", "gccost does not simulate branch prediction"},
   {"--cacheuse", "no", "gccost does not measure the use of cache lines"},
   {"--collect-alloc", "no", "gccost has no columns for malloc; see --ffi-audit"},
   {"--collect-bus", "no", "gccost does not count bus events"},
   {"--collect-jumps", "no", "gccost does not count jumps"},
   {"--combine-dumps", "no", "each dump has its own file, and 'gccost annotate' adds them up"},
   {"--compress-mangled", "no", "gccost does not put contexts in names"},
   {"--ct-verbose", "0", "gccost has no such tracing"},
   {"--ct-vstart", "0", "gccost has no such tracing"},
   {"--dump-bb", "no", "gccost has no positions for blocks; see --dump-instr"},
   {"--dump-bbs", "no", "gccost has no positions for blocks; see --dump-instr"},
   {"--fn-group", NULL, "gccost does not group functions"},
   {"--fn-skip", NULL, "gccost skips only glue; see --library"},
   {"--mangle-names", "yes", "gccost does not put contexts in names"},
   {"--pop-on-jump", NULL, "in gccost, a jump to another function is always a call"},
   {"--separate-callers", "0", "gccost does not separate a function by its callers"},
   {"--separate-recs", "1", "gccost counts a recursive function once"},
   {"--simulate-hwpref", "no", "gccost does not simulate prefetching"},
   {"--simulate-sectors", "no", "gccost does not simulate sectors"},
   {"--simulate-wb", "no", "gccost does not simulate writing back"},
   {"--skip-direct-rec", "yes", "gccost counts a recursive function once"},
   {"--skip-plt", "yes", "gccost always follows a call through the PLT"},
   {"--trace-jump", "no", "gccost does not count jumps"},
};

// Some take a number in their name, as in --separate-recs3=f.
static Bool parse_fixed(const HChar* argument, const FixedOption* option)
{
   if (!text_starts_with(argument, option->name))
      return False;
   const HChar* rest = argument + VG_(strlen)(option->name);
   Bool matches = *rest == '\0' || *rest == '=' || VG_(isdigit)(*rest);
   if (!VG_(check_clom)(cloP, argument, option->name, matches))
      return False;
   if (!option->value)
      refuse(argument, "Callgrind's %s is not supported: %s.\n", option->name, option->why);
   else if (*rest != '=' || !text_equals(rest + 1, option->value))
      refuse(argument, "Callgrind's %s is supported only as %s=%s: %s.\n", option->name,
             option->name, option->value, option->why);
   return True;
}

static void add_trigger(const HChar* argument, const HChar* pattern, UInt action)
{
   if (*pattern == '\0')
      refuse(argument, "Give the name of a function. It may contain * and ?.\n");
   if (!callgrind_options.triggers)
      callgrind_options.triggers = NEW_ARRAY(Trigger);
   VG_(addToXA)(callgrind_options.triggers, &(Trigger){pattern, action});
}

static const TimeUnit* parse_time_unit(const HChar* argument, const HChar* value)
{
   static const TimeUnit units[] = {
      {"yes", "ms", 1000000}, {"msec", "ms", 1000000}, {"usec", "us", 1000}, {"nsec", "ns", 1}};
   for (UInt i = 0; i < COUNT_OF(units); i++)
      if (text_equals(value, units[i].name))
         return &units[i];
   if (!text_equals(value, "no"))
      refuse(argument, "Give no, yes, msec, usec or nsec.\n");
   return NULL;
}

static Bool parse_plain(const HChar* argument, CallgrindOptions* options)
{
   return VG_BOOL_CLO(argument, "--instr-atstart", options->instr_atstart) ||
          VG_BOOL_CLO(argument, "--collect-atstart", options->collect_atstart) ||
          VG_BINT_CLO(argument, "--dump-every-bb", options->dump_every_bb, 0, 1LL << 62) ||
          VG_BOOL_CLO(argument, "--dump-instr", options->dump_instr) ||
          VG_BOOL_CLO(argument, "--dump-line", options->dump_line) ||
          VG_BOOL_CLO(argument, "--compress-strings", options->compress_strings) ||
          VG_BOOL_CLO(argument, "--compress-pos", options->compress_pos) ||
          VG_BOOL_CLO(argument, "--separate-threads", options->separate_threads);
}

Bool callgrind_parse_option(const HChar* argument)
{
   const HChar* value;
   for (UInt i = 0; i < COUNT_OF(fixed_options); i++)
      if (parse_fixed(argument, &fixed_options[i]))
         return True;
   if (VG_STR_CLO(argument, "--dump-before", value)) {
      add_trigger(argument, value, DUMPS_BEFORE);
   } else if (VG_STR_CLO(argument, "--zero-before", value)) {
      add_trigger(argument, value, ZEROES_BEFORE);
   } else if (VG_STR_CLO(argument, "--dump-after", value)) {
      add_trigger(argument, value, DUMPS_AFTER);
   } else if (VG_STR_CLO(argument, "--toggle-collect", value)) {
      add_trigger(argument, value, TOGGLES);
      callgrind_options.collect_atstart = False;
   } else if (VG_STR_CLO(argument, "--collect-systime", value)) {
      callgrind_options.systime = parse_time_unit(argument, value);
   } else {
      return parse_plain(argument, &callgrind_options);
   }
   return True;
}

void callgrind_print_usage(void)
{
   static const HChar usage[] =
      "    --instr-atstart=yes|no      start with instrumentation on [yes]\n"
      "    --collect-atstart=yes|no    start each thread with collection on [yes]\n"
      "    --toggle-collect=<function> invert collection within it; sets --collect-atstart=no\n"
      "    --dump-before=<function>    dump when it is entered\n"
      "    --dump-after=<function>     dump when it is left\n"
      "    --zero-before=<function>    start again from zero when it is entered\n"
      "    --dump-every-bb=<count>     dump after about this many blocks [0, never]\n"
      "    --separate-threads=yes|no   write a file for each thread [no]\n"
      "    --dump-instr=yes|no         give costs by instruction [no]\n"
      "    --dump-line=yes|no          give costs by source line [yes]\n"
      "    --compress-strings=yes|no   number the names in the profile [yes]\n"
      "    --compress-pos=yes|no       make positions relative [no]\n"
      "    --collect-systime=no|yes|msec|usec|nsec\n"
      "                                add columns for system calls and their time [no]\n";
   VG_(printf)("%s", usage);
}
