// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/stream.h"

#include "pub_tool_gdbserver.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"

enum { FILE_MODE = 0666, MAX_LINKS = 40, BUFFER_SIZE = 1 << 16 };

struct Stream {
   HChar *path, *temporary_path; // the second is NULL when writing in place
   Int fd;
   Bool is_monitor, is_borrowed;
   UWord error;
   Int used;
   HChar buffer[BUFFER_SIZE + 1];
};

Bool stream_is_special_file(const HChar* path)
{
   struct vg_stat status;
   return !sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode) &&
          !VKI_S_ISDIR(status.mode);
}

// Renaming onto a link would replace the link.
static HChar* follow_links(const HChar* link)
{
   HChar* path = text_format("%s", link);
   HChar target[VKI_PATH_MAX];
   SSizeT length;
   for (UInt i = 0; i < MAX_LINKS && (length = VG_(readlink)(path, target, sizeof target - 1)) > 0;
        i++) {
      target[length] = '\0';
      HChar* next = *target == '/' ? text_format("%s", target)
                                   : text_format("%s/%s", VG_(dirname)(path), target);
      VG_(free)(path);
      path = next;
   }
   return path;
}

static void open_file(Stream* stream, const HChar* path, Int flags)
{
   SysRes result = VG_(open)(path, VKI_O_WRONLY | flags, FILE_MODE);
   stream->fd = sr_isError(result) ? -1 : (Int)sr_Res(result);
   stream->error = sr_isError(result) ? sr_Err(result) : 0;
}

// Keeps `path`. KCachegrind loads every file that starts with a profile's name, so the temporary
// name does not.
static Stream* open_beside(Stream* stream, HChar* path)
{
   stream->path = path;
   stream->temporary_path = text_format("%s/.gccost.%d.tmp", VG_(dirname)(path), VG_(getpid)());
   VG_(unlink)(stream->temporary_path);
   open_file(stream, stream->temporary_path, VKI_O_CREAT | VKI_O_EXCL);
   return stream;
}

Stream* stream_open(const HChar* path)
{
   Stream* stream = NEW(Stream);
   if (stream_is_special_file(path)) {
      open_file(stream, path, 0);
      return stream;
   }
   // Renaming would get round a file's own permissions, and would find a folder only at the end.
   open_file(stream, path, 0);
   if (stream->fd >= 0)
      VG_(close)(stream->fd);
   else if (stream->error != VKI_ENOENT || path[VG_(strlen)(path) - 1] == '/')
      return stream;
   return open_beside(stream, follow_links(path));
}

Stream* stream_replace(const HChar* path)
{
   return open_beside(NEW(Stream), text_format("%s", path));
}

Stream* stream_to_descriptor(Int fd)
{
   Stream* stream = NEW(Stream);
   stream->fd = fd;
   stream->is_borrowed = True;
   return stream;
}

Stream* stream_to_monitor(void)
{
   Stream* stream = NEW(Stream);
   stream->fd = -1;
   stream->is_monitor = True;
   return stream;
}

static void flush(Stream* stream)
{
   if (stream->is_monitor) {
      stream->buffer[stream->used] = '\0';
      VG_(gdb_printf)("%s", stream->buffer);
      stream->used = 0;
   }
   for (Int done = 0; done < stream->used && !stream->error;) {
      Int count = VG_(write)(stream->fd, stream->buffer + done, stream->used - done);
      if (count > 0)
         done += count;
      else if (count != -VKI_EINTR)
         stream->error = count < 0 ? -count : VKI_EIO;
   }
   stream->used = 0;
}

static UWord finish(Stream* stream, Bool keep)
{
   flush(stream);
   if (stream->fd >= 0 && !stream->is_borrowed)
      VG_(close)(stream->fd);
   if (stream->temporary_path) {
      if (keep && !stream->error && VG_(rename)(stream->temporary_path, stream->path) != 0)
         stream->error = VKI_EACCES; // the core does not say why
      if (!keep || stream->error)
         VG_(unlink)(stream->temporary_path);
   }
   UWord error = stream->error;
   VG_(free)(stream->path);
   VG_(free)(stream->temporary_path);
   VG_(free)(stream);
   return error;
}

UWord stream_close(Stream* stream)
{
   return finish(stream, True);
}

void stream_abandon(Stream* stream)
{
   finish(stream, False);
}

// Opening and closing a pipe would end its reader.
UWord stream_check_path(const HChar* path)
{
   return stream_is_special_file(path) ? 0 : finish(stream_open(path), False);
}

void stream_put(Stream* stream, HChar c)
{
   if (stream->used == BUFFER_SIZE)
      flush(stream);
   stream->buffer[stream->used++] = c;
}

static void put_formatted(HChar c, void* stream)
{
   stream_put(stream, c);
}

void stream_print(Stream* stream, const HChar* format, ...)
{
   va_list arguments;
   va_start(arguments, format);
   VG_(vcbprintf)(put_formatted, stream, format, arguments);
   va_end(arguments);
}

void stream_put_number(Stream* stream, ULong number)
{
   if (number >= 10)
      stream_put_number(stream, number / 10);
   stream_put(stream, (HChar)('0' + number % 10));
}
