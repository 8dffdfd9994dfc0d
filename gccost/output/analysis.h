// SPDX-License-Identifier: GPL-2.0-or-later
// An analysis measures something beyond the engine's costs. main.c has the table.
//
// Every function but `init` is called whether or not the analysis is on, so that it can say what is
// unknown. Any of them may be NULL.
#ifndef GCCOST_ANALYSIS_H
#define GCCOST_ANALYSIS_H

#include "output/json.h"
#include "output/results.h"

typedef struct {
   const HChar* name; // for -v
   void (*init)(void);
   // For -v. NULL if it is measuring, and otherwise why not.
   const HChar* (*why_off)(void);

   // Settles what the next two will write. It comes before the engine's snapshot is taken, so it
   // may add costs to lines, and ask for functions to be listed.
   void (*gather)(Results* results, Occasion occasion);
   void (*write_records)(Stream* out, const Results* results);
   // `is_partial` if the summary adds up several dumps, of which the analysis has only the last.
   void (*print_summary)(const Results* results, Bool is_partial);
   // Adds its keys to the monitor's `summary json`, which zeroing does not reset.
   void (*add_totals)(Json* json);

   // Starts an interval. What is in the heaps is still followed.
   void (*zero)(void);
   // In a forked child, just before zeroing: disowns what the parent made.
   void (*forget)(void);

   // Calls `list` with every id that its records can hold.
   void (*list_ids)(void (*list)(const HChar* family, const HChar* id));
} Analysis;

void analyses_add(const Analysis* analysis);

// const Analysis*, in the order that they were added.
const XArray* analyses_all(void);

// Calls one of the functions above in each analysis that has it.
#define EACH_ANALYSIS(function, ...)                                                               \
   FOR_EACH (const Analysis*, analysis, analyses_all())                                            \
      if ((*analysis)->function)                                                                   \
   (*analysis)->function(__VA_ARGS__)

#endif
