// SPDX-License-Identifier: GPL-2.0-or-later
// Writes the profiles of a program that can no longer write them itself.
//
// Just before the program changes its user or its root, the tool forks the *keeper*, which keeps
// both. The program and its later forks send it their profiles, and it ends when the last of them
// does. It is sent a FileId and never a path, so it lends its rights for no other file.
#ifndef GCCOST_KEEPER_H
#define GCCOST_KEEPER_H

#include "output/destination.h"

// Gives a traced successor the descriptor that leads to the keeper.
#define KEEPER_OPTION "--gccost-keeper"

// `descriptor` is -1 unless it was handed down.
void keeper_init(Int descriptor);

void keeper_before_syscall(UInt number, const UWord* arguments);
Bool keeper_is_running(void);

// Whether the next exec keeps the way to the keeper open.
void keeper_pass_on(Bool is_passed);

// These go through the keeper if there is one. Closing announces the file, and returns 0 or an
// error number.
Stream* keeper_open(FileId file);
UWord keeper_close(Stream* stream, FileId file);

#endif
