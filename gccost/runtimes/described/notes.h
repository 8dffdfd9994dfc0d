// SPDX-License-Identifier: GPL-2.0-or-later
// Sentences that qualify a profile: what is not seen, not measured, or not found.
#ifndef GCCOST_NOTES_H
#define GCCOST_NOTES_H

#include "base/support.h"

// Each sentence lasts only for the call of `visit`.
void notes_visit(void (*visit)(const HChar* sentence, void* context), void* context);

#endif
