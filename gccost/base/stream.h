// SPDX-License-Identifier: GPL-2.0-or-later
// Buffered output to a file that appears whole or not at all.
#ifndef GCCOST_STREAM_H
#define GCCOST_STREAM_H

#include "base/support.h"

typedef struct Stream Stream;

// A failure to open is reported when the stream is closed.
Stream* stream_open(const HChar* path);

// Whatever has that name is replaced, even a link or a device.
Stream* stream_replace(const HChar* path);

// Closing the stream leaves the descriptor open.
Stream* stream_to_descriptor(Int fd);

// For the answer to a monitor command.
Stream* stream_to_monitor(void);

// Puts the file in place, or leaves what was there. Returns 0 or an error number.
UWord stream_close(Stream* stream);
void stream_abandon(Stream* stream);

// Returns the error number that opening would meet, or 0. Changes nothing.
UWord stream_check_path(const HChar* path);

// A device or a pipe, which is written in place.
Bool stream_is_special_file(const HChar* path);

void stream_print(Stream* stream, const HChar* format, ...) PRINTF_CHECK(2, 3);
void stream_put(Stream* stream, HChar c);
void stream_put_number(Stream* stream, ULong number);

#endif
