// SPDX-License-Identifier: GPL-2.0-or-later
// The parts of Valgrind's core that its installed headers omit, or that differ between versions.
#ifndef GCCOST_CORE_H
#define GCCOST_CORE_H

#include "base/support.h"

// Makes fair scheduling the default. Call it before options are parsed.
void core_prefer_fair_scheduling(void);

// On arm64, an atomic update is an exclusive load and an exclusive store, and is tried again if
// anything else was stored between them, as the tool's counters are. This has Valgrind use a
// compare-and-swap, as --sim-hints=fallback-llsc does. Call it after options are parsed.
void core_emulate_exclusive_accesses(void);

Bool core_traces_children(void);
void core_set_tracing_of_children(Bool is_on);

// Whether an exec of this file would be traced, and whether Valgrind would then allow it.
Bool core_will_trace(const HChar* path);
Bool core_can_trace(const HChar* path);

// Gives a traced successor "--NAME=VALUE", in place of any earlier value. Keeps the string.
void core_pass_on(HChar* option);

// Sets argv[0], before the program starts. A script's is its interpreter, and is left alone.
void core_set_program_name(const HChar* name);

// Returns the result, or minus the error number.
Word core_syscall(UWord number, UWord a, UWord b, UWord c, UWord d);

// Moves it to a number that the program cannot use or close. It is closed at exec.
Int core_hide_descriptor(Int fd);

void core_keep_at_exec(Int fd, Bool is_kept);

// The hidden copy of the descriptor that Valgrind logs to. -1 if it logs to a file or a socket.
Int core_log_descriptor(void);

// Older versions leave the log file open where the program sees it, at the start and after a fork.
// It may then stand in for an output that the program was meant to find closed.
void core_close_stray_log(void);

// Open on the program's file, which for a script is the script.
Int core_program_descriptor(void);

// Where Valgrind makes its files if TMPDIR is `wanted`, which may be NULL. NULL if nowhere will do.
HChar* core_temporary_folder(HChar* wanted);

UInt core_living_threads(void);

// The latest that the program received, or 0.
UInt core_last_signal(void);

// What --tool gave: the start of the tool's path from VG_(libdir), which may lead to another
// folder.
const HChar* core_tool_name(void);

// The path of the `valgrind` program that started this one.
const HChar* core_launcher(void);

// For a hook that runs after a system call, where the core itself does this for munmap.
void core_discard_translations(void);

const HChar* core_error_text(UWord error_number);

// Lets other threads run until one changes `word` and wakes it. Returns False if the time, which
// must be under a second, ran out first. The scheduler must hold no translation meanwhile.
Bool core_sleep(ThreadId tid, const UInt* word, Long nanoseconds);
void core_wake(const UInt* word);

// Whether that is why the thread has just stopped running the program's code.
Bool core_timeslice_is_over(ThreadId tid);

// Reads exactly `size` bytes at `offset`.
Bool core_read_at(Int fd, void* buffer, SizeT size, ULong offset);

// Sets the low bit of one byte for each page that is in memory.
Bool core_find_resident(Addr first_page, SizeT n_pages, UChar* is_resident);

// Where the kernel refuses, the pages stay small.
void core_prefer_huge_pages(void* start, SizeT size);

// Zeroed memory that takes no space until it is written.
void* core_map_zeroed(SizeT size);
// The same for memory that is used densely and at random. Huge pages spare it misses in the TLB.
// It is never unmapped.
void* core_map_dense(SizeT size);

// Zeroed memory that is soon to be written, and may later be unmapped. Huge pages spare it faults.
void* core_map_large(SizeT size);

void core_unmap(void* start, SizeT size);

#endif
