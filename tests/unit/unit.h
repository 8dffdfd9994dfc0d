// SPDX-License-Identifier: GPL-2.0-or-later
#ifndef GCCOST_UNIT_H
#define GCCOST_UNIT_H

#include "base/support.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

void check(Bool holds, const char* condition, const char* file, int line);

// Either text may be NULL.
void check_text(const char* actual, const char* expected, const char* file, int line);

// The same sequence on every run with the same seed.
UInt random_below(UInt limit);

void test_cache(void);
void test_description(void);
void test_dominators(void);
void test_elf(void);
void test_history(void);
void test_ledger(void);
void test_names(void);
void test_probe_arguments(void);

#endif
