// SPDX-License-Identifier: GPL-2.0-or-later
// Meters the collector. Each thread has a stack of activities, and the innermost gets the work that
// is done. When an activity ends, its work goes to its causes, or to the activity around it.
#ifndef GCCOST_OCAML_ACTIVITY_H
#define GCCOST_OCAML_ACTIVITY_H

void ocaml_activities_init(void);

// Reports the work of activities that have not ended.
void ocaml_activities_flush(void);

#endif
