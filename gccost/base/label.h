// SPDX-License-Identifier: GPL-2.0-or-later
// A fact as it goes into the profile. Programs go by the id, which never changes. The text is for
// people, and may be reworded.
#ifndef GCCOST_LABEL_H
#define GCCOST_LABEL_H

#include "base/support.h"

typedef struct {
   const HChar *id, *text;
} Label;

#endif
