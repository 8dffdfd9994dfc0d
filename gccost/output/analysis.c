// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/analysis.h"

static XArray* analyses;

void analyses_add(const Analysis* analysis)
{
   if (!analyses)
      analyses = NEW_ARRAY(const Analysis*);
   VG_(addToXA)(analyses, &analysis);
}

const XArray* analyses_all(void)
{
   return analyses;
}
