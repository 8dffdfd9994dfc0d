// SPDX-License-Identifier: GPL-2.0-or-later
// The tool contains the core of the Valgrind that it was built for. That core preloads a library
// from the folder of tools, which must be of its own version. Valgrind itself checks nothing.
#ifndef GCCOST_COMPATIBILITY_H
#define GCCOST_COMPATIBILITY_H

// Exits if the folder of tools is of another version. If only the launcher is, the run is sound,
// and this warns. A version that cannot be told counts as the right one.
void compatibility_check(void);

#endif
