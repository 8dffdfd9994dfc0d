// SPDX-License-Identifier: GPL-2.0-or-later
#include "timeline/kernel_report.h"

#include "engine/costs/kernel.h"

static const HChar* const syscall_names[N_SYSCALL_KINDS] = {"memory", "mapping", "waiting",
                                                            "other"};

static void write_kernel_work(Stream* out, const Results* results)
{
   Json json = json_begin_record(out, "kernel");
   json_open(&json, "work", '[');
   for (Role role = 0; role < N_ROLES; role++) {
      for (SyscallKind kind = 0; kind < N_SYSCALL_KINDS; kind++) {
         KernelWork work = kernel_work(role, kind);
         if (work.calls == 0)
            continue;
         json_open(&json, NULL, '{');
         json_text(&json, "role", role_name(role));
         json_text(&json, "kind", syscall_names[kind]);
         json_number(&json, "calls", work.calls);
         json_number_if(kind != SYSCALL_MAPPING, &json, "cpu_ns", work.cpu_nanoseconds);
         json_close(&json, '}');
      }
   }
   json_close(&json, ']');
   json_end_record(&json);
}

static void list_syscall_ids(void (*list)(const HChar* family, const HChar* id))
{
   for (SyscallKind kind = 0; kind < N_SYSCALL_KINDS; kind++)
      list("syscall", syscall_names[kind]);
}

const Analysis kernel_analysis = {
   .name = "system calls",
   .write_records = write_kernel_work,
   .zero = kernel_zero,
   .list_ids = list_syscall_ids,
};
