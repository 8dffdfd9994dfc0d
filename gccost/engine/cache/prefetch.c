// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/prefetch.h"

const UChar* prefetch_heap_pages;
