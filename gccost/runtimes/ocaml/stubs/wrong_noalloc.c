// SPDX-License-Identifier: GPL-2.0-or-later
// An external is declared [@@noalloc], so native code calls it without saving its state for the
// runtime. Yet the stub allocates, raises, calls back or releases the runtime.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/stubs/runtime_calls.h"

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("is declared [@@noalloc], but %s", detail);
}

static void on_call(const RuntimeCall* call)
{
   if (UNLIKELY(running_call()->is_noalloc) && !(call->api->flags & API_ACQUIRES_LOCK))
      ocaml_report(&wrong_noalloc_rule, ocaml_action_of(call->api), NULL);
}

static void init(void)
{
   ocaml_observe_runtime_calls(API_MAY_COLLECT | API_ALLOCATES, on_call);
}

const FfiRule wrong_noalloc_rule = {"wrong-noalloc", ocaml_actions, describe, init};
