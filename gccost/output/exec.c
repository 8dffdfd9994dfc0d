// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/exec.h"

#include "arch/platform.h"
#include "base/core.h"
#include "base/guest.h"
#include "base/limits.h"
#include "output/dumps.h"
#include "output/keeper.h"
#include "output/process.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

void exec_init(const HChar* name, Int log)
{
   if (log >= 0)
      VG_(close)(log); // the core has made its own copy
   if (name && *name)
      core_set_program_name(name);
}

// A new string. For execveat, a relative or empty path starts from the descriptor.
static HChar* path_of(UInt number, const UWord* arguments)
{
   Bool is_at = number == __NR_execveat;
   const HChar* path = guest_text(arguments[is_at]);
   if (path && is_at && *path != '/' && (Int)arguments[0] != VKI_AT_FDCWD)
      return text_format("/proc/self/fd/%d%s%s", (Int)arguments[0], *path ? "/" : "", path);
   return text_format("%s", path ? path : "");
}

// A search of PATH tries many files that cannot be run.
static Bool is_executable(const HChar* path)
{
   struct vg_stat status;
   return !sr_isError(VG_(stat)(path, &status)) && VKI_S_ISREG(status.mode) &&
          (status.mode & (VKI_S_IXUSR | VKI_S_IXGRP | VKI_S_IXOTH));
}

static Bool is_script_or_native(const HChar* path)
{
   enum { ELF_CLASS = 4, CLASS_64 = 2, MACHINE = 18 };
   UChar start[20] = {0};
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   if (fd < 0)
      return False;
   VG_(read)(fd, start, sizeof start);
   VG_(close)(fd);
   return (start[0] == '#' && start[1] == '!') ||
          (start[ELF_CLASS] == CLASS_64 && start[MACHINE] == ELF_MACHINE);
}

static HChar* tmpdir_in(Addr environment)
{
   static const HChar prefix[] = "TMPDIR=";
   for (const HChar* entry; (entry = guest_text(guest_pointer_at(environment)));
        environment += sizeof(Addr))
      if (text_starts_with(entry, prefix))
         return (HChar*)(Addr)entry + sizeof prefix - 1;
   return NULL;
}

static Bool is_own_program(const HChar* path)
{
   struct vg_stat own, other;
   return VG_(fstat)(core_program_descriptor(), &own) == 0 &&
          !sr_isError(VG_(stat)(path, &other)) && own.dev == other.dev && own.ino == other.ino;
}

// OCaml 5 cannot fork once a domain has run, so a server starts copies of itself as its workers.
static Bool is_worth_following(const HChar* path)
{
   return process_is_first() || (runtime_found() && is_own_program(path));
}

// To follow an exec that Valgrind cannot run would make it fail. After a change of user or of root,
// Valgrind itself may be out of reach.
static Bool can_follow(const HChar* path, Addr environment)
{
   HChar* tool = text_format("%s/%s-" PLATFORM, VG_(libdir), core_tool_name());
   Bool can = core_can_trace(path) && is_script_or_native(path) && is_executable(core_launcher()) &&
              is_executable(tool) && is_executable("/proc/self/exe") &&
              core_temporary_folder(tmpdir_in(environment));
   VG_(free)(tool);
   return can;
}

// Or the successor would log to whatever the program has made of descriptor 2, as with `2>&1`.
static void pass_on_log(void)
{
   Int log = core_log_descriptor();
   if (log < 0)
      return;
   core_keep_at_exec(log, True);
   core_pass_on(text_format("--log-fd=%d", log));
   core_pass_on(text_format(LOG_OPTION "=%d", log));
}

static void prepare_successor(const HChar* name)
{
   process_before_traced_exec();
   pass_on_log();
   if (destination_follows_first_process())
      core_pass_on(text_format(NAME_OPTION "=%s", name ? name : ""));
   if (destination_has_list() || keeper_is_running())
      destination_pass_on();
   keeper_pass_on(True);
   // The pipes for vgdb have the same names, and still belong to the earlier user.
   if (keeper_is_running())
      core_pass_on(text_format("--vgdb=no"));
}

// A successful exec never reaches the tool's exit. After a failed one, the profile is written
// again.
void exec_before_syscall(UInt number, const UWord* arguments)
{
   if (number != __NR_execve && number != __NR_execveat)
      return;
   HChar* path = path_of(number, arguments);
   if (is_executable(path)) {
      const UWord* vectors = arguments + (number == __NR_execve ? 1 : 2); // argv and envp
      Bool is_wanted = is_worth_following(path);
      Bool is_out_of_reach = is_wanted && !can_follow(path, vectors[1]);
      Bool is_followed = destination_follows_first_process() && is_wanted && !is_out_of_reach;
      if (is_followed)
         core_set_tracing_of_children(True);
      Bool is_traced = core_will_trace(path);
      dumps_write_last(
         (Ending){is_traced ? ENDING_TRACED_EXEC : ENDING_UNTRACED_EXEC, is_out_of_reach});
      if (is_followed)
         process_become_worker();
      if (is_traced)
         prepare_successor(guest_text(guest_pointer_at(vectors[0])));
      else
         process_before_untraced_exec();
      limits_before_exec();
   }
   VG_(free)(path);
}

void exec_after_syscall(UInt number)
{
   if (number != __NR_execve && number != __NR_execveat)
      return;
   if (destination_follows_first_process())
      core_set_tracing_of_children(False);
   keeper_pass_on(False);
   core_keep_at_exec(core_log_descriptor(), False);
   process_after_failed_exec();
}
