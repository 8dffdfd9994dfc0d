// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/collection.h"

const Label reason_labels[N_REASONS] = {
   [REASON_PROMOTION] = {"promotion", "promotion"},
   [REASON_MAJOR_ALLOCATION] = {"major-allocation", "direct major allocation"},
   [REASON_CUSTOM_PRESSURE] = {"custom-pressure", "custom-block pressure"},
   [REASON_EXPLICIT] = {"explicit", "explicit call"},
   [REASON_MINOR_HEAP_FULL] = {"minor-heap-full", "minor heap full"},
   [REASON_MAJOR_CYCLE] = {"major-cycle", "major cycle"},
   [REASON_LARGE_ARRAY] = {"large-array", "large array of a young value"},
   [REASON_REMEMBERED_SET] = {"remembered-set", "remembered set full"},
   [REASON_C_REQUEST] = {"c-request", "asked for by C code"},
   [REASON_OTHER_DOMAIN] = {"other-domain", "another domain"},
   [REASON_DOMAIN_END] = {"domain-end", "a domain ended"},
   [REASON_COMPACTION_CHECK] = {"compaction-check", "compaction check"},
   [REASON_COMPACTION_ABANDONED] = {"compaction-abandoned", "compaction check, abandoned"},
   [REASON_FRAGMENTATION] = {"fragmentation", "fragmentation"},
   [REASON_HEAP_GROWTH] = {"heap-growth", "growing the heap"},
   [REASON_WAITING] = {"waiting", "waiting for other domains"},
   [REASON_GLUE] = {"glue", "polling and glue"},
};

const HChar* collection_name(Collection collection)
{
   static const HChar* const names[N_COLLECTIONS] = {"minor", "major", "compactions"};
   return names[collection];
}
