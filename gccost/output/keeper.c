// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/keeper.h"

#include "base/core.h"
#include "output/process.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

// For each file, a writer sends a FileId and one end of a new socket over `requests`, which all
// writers share. Over that socket it sends the text and a NUL, and gets back an error number.
static Int requests = -1, transfer = -1;

enum {
   SEQPACKET = 5,
   NO_SIGPIPE = 0x4000,
   NEW_MOUNTS = 0x20000,
   NEW_USERS = 0x10000000,
   NR_CLOSE_RANGE = 436,
   NR_LANDLOCK_RESTRICT_SELF = 446,
};

// `number` is sendmsg or recvmsg. Returns False at the end, or on an error.
static Bool exchange(UInt number, FileId* file, Int* descriptor)
{
   struct {
      struct vki_cmsghdr header;
      Int descriptor;
   } rights = {{sizeof rights.header + sizeof(Int), VKI_SOL_SOCKET, VKI_SCM_RIGHTS}, *descriptor};
   struct vki_iovec data = {file, sizeof *file};
   struct vki_msghdr message = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
   Word size = core_syscall(number, requests, (UWord)&message, NO_SIGPIPE, 0);
   *descriptor = rights.descriptor;
   return size == sizeof *file;
}

// A writer that is killed on the way sends no NUL, and so leaves no file.
static UWord receive(Int from, Stream* out)
{
   static HChar buffer[1 << 16];
   for (Int count; (count = VG_(read)(from, buffer, sizeof buffer)) > 0;) {
      for (Int i = 0; i < count; i++) {
         if (buffer[i] == '\0')
            return stream_close(out);
         stream_put(out, buffer[i]);
      }
   }
   stream_abandon(out);
   return VKI_EIO;
}

// Or the keeper would hold the program's sockets and pipes open after the program closed them.
static void close_other_descriptors(void)
{
   VG_(dup2)(requests, 0);
   requests = 0;
   struct vki_rlimit limit;
   if (core_syscall(NR_CLOSE_RANGE, 1, ~0U, 0, 0) < 0 &&
       VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit) == 0)
      for (UWord fd = 1; fd < limit.rlim_cur; fd++)
         VG_(close)((Int)fd);
}

// The program may be able to plant a link in the folder, so the only link or device that the keeper
// writes through is one that the user named.
static void serve(const HChar* users_link)
{
   close_other_descriptors();
   core_syscall(__NR_setsid, 0, 0, 0, 0);
   FileId file = {0};
   for (Int from = -1; exchange(__NR_recvmsg, &file, &from); from = -1) {
      HChar* path = destination_path(file);
      Bool is_users = users_link && text_equals(path, users_link);
      UWord error = receive(from, is_users ? stream_open(path) : stream_replace(path));
      if (!error)
         destination_announce(file);
      VG_(write)(from, &error, sizeof error);
      VG_(close)(from);
      VG_(free)(path);
   }
   core_syscall(__NR_exit_group, 0, 0, 0, 0);
}

static void start(void)
{
   Int ends[2];
   if (core_syscall(__NR_socketpair, VKI_AF_UNIX, SEQPACKET, 0, (UWord)ends) < 0)
      return;
   HChar *path = destination_path((FileId){process.pid, process.execs}), byte;
   Bool is_link = VG_(readlink)(path, &byte, 1) > 0 || stream_is_special_file(path);
   // A child that sends no signal when it ends is one that the program's wait() does not see.
   Word child = core_syscall(__NR_clone, 0, 0, 0, 0);
   if (child == 0) {
      requests = ends[1];
      serve(is_link ? path : NULL);
   }
   VG_(free)(path);
   VG_(close)(ends[1]);
   if (child > 0)
      requests = core_hide_descriptor(ends[0]);
   else
      VG_(close)(ends[0]);
}

// posix_spawn may set the user to what it already is, and -1 also means no change.
static Bool is_other_user(UWord user)
{
   return (Int)user != -1 && (Int)user != VG_(geteuid)();
}

static Bool may_lose_access(UInt number, const UWord* arguments)
{
   switch (number) {
   case __NR_setuid:
   case __NR_setfsuid:
      return is_other_user(arguments[0]);
   case __NR_setreuid:
   case __NR_setresuid:
      return is_other_user(arguments[1]);
   case __NR_unshare:
      return (arguments[0] & (NEW_MOUNTS | NEW_USERS)) != 0;
   case __NR_capset:
   case __NR_chroot:
   case __NR_pivot_root:
   case __NR_setns:
   case NR_LANDLOCK_RESTRICT_SELF:
      return True;
   default:
      return False;
   }
}

void keeper_init(Int descriptor)
{
   struct vg_stat status;
   if (descriptor >= 0 && VG_(fstat)(descriptor, &status) == 0 && VKI_S_ISSOCK(status.mode))
      requests = core_hide_descriptor(descriptor);
}

void keeper_before_syscall(UInt number, const UWord* arguments)
{
   if (requests < 0 && may_lose_access(number, arguments))
      start();
}

Bool keeper_is_running(void)
{
   return requests >= 0;
}

void keeper_pass_on(Bool is_passed)
{
   if (requests < 0)
      return;
   core_keep_at_exec(requests, is_passed);
   core_pass_on(text_format(KEEPER_OPTION "=%d", requests));
}

Stream* keeper_open(FileId file)
{
   Int ends[2];
   if (requests >= 0 &&
       core_syscall(__NR_socketpair, VKI_AF_UNIX, VKI_SOCK_STREAM, 0, (UWord)ends) == 0) {
      Int theirs = ends[1];
      Bool is_sent = exchange(__NR_sendmsg, &file, &theirs);
      VG_(close)(ends[1]);
      if (is_sent)
         return stream_to_descriptor(transfer = ends[0]);
      VG_(close)(ends[0]);
   }
   HChar* path = destination_path(file);
   Stream* stream = stream_open(path);
   VG_(free)(path);
   return stream;
}

UWord keeper_close(Stream* stream, FileId file)
{
   if (transfer < 0) {
      UWord error = stream_close(stream);
      if (!error)
         destination_announce(file);
      return error;
   }
   stream_put(stream, '\0');
   UWord error = stream_close(stream);
   if (!error && VG_(read)(transfer, &error, sizeof error) != sizeof error)
      error = VKI_EIO;
   VG_(close)(transfer);
   transfer = -1;
   return error;
}
