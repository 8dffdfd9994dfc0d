// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/rules.h"

static const Label leak_details[] = {
   [LEAK_FINALISER_MISSES] = {"finaliser-misses", "its finaliser does not free them"},
   [LEAK_OUTER_FREED] = {"outer-freed", "the block that led to them was freed"},
   [LEAK_BARE_POINTER] = {"bare-pointer", "the GC knows nothing of the pointer"},
   [LEAK_NO_FINALISER] = {"no-finaliser", "the value has no finaliser"},
   [LEAK_LOST] = {"lost", "the stub neither frees them nor hands them over"},
   {NULL},
};

static HChar* describe_leak(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("leaks %'llu C block%s of %'llu bytes in all: %s", count, text_plural(count),
                      bytes, detail);
}

static const Label double_free_details[] = {[FREED_AGAIN] = {"freed-again", ""}, {NULL}};

static HChar* describe_double_free(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("frees a C block that the program still points to, and it is freed again");
}

static const Label root_leak_details[] = {
   [ROOT_IN_CYCLE] = {"cycle", "it keeps alive the value whose finaliser would remove it"},
   [ROOT_IN_FREED_BLOCK] = {"block-freed", "the block that holds it has been freed"},
   [ROOT_UNREACHABLE] = {"unreachable", "no code can reach it to remove it"},
   {NULL},
};

static HChar* describe_root_leak(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("leaks %'llu registered root%s: %s", count, text_plural(count), detail);
}

static const Label use_after_free_details[] = {
   [FREED_READS] = {"reads", "reads a C block that has been freed"},
   [FREED_WRITES] = {"writes", "writes to a C block that has been freed"},
   [FREED_IF_COLLECTED] =
      {"owner-unregistered",
       "uses a C block that the finaliser of an unregistered value could have freed"},
   {NULL},
};

static HChar* describe_use_after_free(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s", detail);
}

const FfiRule leak_rule = {"leak", leak_details, describe_leak};
const FfiRule double_free_rule = {"double-free", double_free_details, describe_double_free,
                                  .other_place = "It is freed again"};
const FfiRule use_after_free_rule = {"use-after-free", use_after_free_details,
                                     describe_use_after_free,
                                     .other_place = "It was freed, or could have been, here"};
const FfiRule root_leak_rule = {"root-leak", root_leak_details, describe_root_leak};

const FfiRule* const common_ffi_rules[] = {&leak_rule, &double_free_rule, &root_leak_rule,
                                           &use_after_free_rule, NULL};
