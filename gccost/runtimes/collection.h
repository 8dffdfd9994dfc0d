// SPDX-License-Identifier: GPL-2.0-or-later
// The kinds of collection, and the reasons for which a collector works. docs/format.md has the ids.
#ifndef GCCOST_COLLECTION_H
#define GCCOST_COLLECTION_H

#include "base/label.h"

typedef enum {
   COLLECTION_MINOR,
   COLLECTION_MAJOR,
   COLLECTION_COMPACTION,
   N_COLLECTIONS
} Collection;

// The kind of work that is part of no collection.
#define COLLECTION_NONE N_COLLECTIONS

// As a description and the profile write it.
const HChar* collection_name(Collection collection);

typedef enum {
   REASON_UNKNOWN, // has no label
   REASON_PROMOTION,
   REASON_MAJOR_ALLOCATION,
   REASON_CUSTOM_PRESSURE,
   REASON_EXPLICIT,
   REASON_MINOR_HEAP_FULL,
   REASON_MAJOR_CYCLE,
   REASON_LARGE_ARRAY,
   REASON_REMEMBERED_SET,
   REASON_C_REQUEST,
   REASON_OTHER_DOMAIN,
   REASON_DOMAIN_END,
   REASON_COMPACTION_CHECK,
   REASON_COMPACTION_ABANDONED,
   REASON_FRAGMENTATION,
   REASON_HEAP_GROWTH,
   REASON_WAITING,
   REASON_GLUE,
   N_REASONS
} Reason;

extern const Label reason_labels[N_REASONS];

#endif
