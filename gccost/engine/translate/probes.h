// SPDX-License-Identifier: GPL-2.0-or-later
// Hooks on SystemTap and DTrace probes.
#ifndef GCCOST_PROBES_H
#define GCCOST_PROBES_H

#include "arch/probe_argument.h"
#include "arch/registers.h"
#include "base/guest.h"
#include "engine/symbols/binary.h"

// The registers are exact, and the hook may change the role.
typedef void (*ProbeHook)(const Registers* registers, void* context);

void probes_init(void);

// For load observers. A probe with a semaphore is skipped until a tracer raises that, so this does,
// whenever the binary is loaded: the only write that the tool makes to the program's memory.
void probes_hook(const Binary* binary, const Probe* probe, ProbeHook hook, void* context);

// `name` is "PROVIDER:NAME", in which "-" may stand for "__" as it does in DTrace.
Bool probe_is_named(const Probe* probe, const HChar* name);

// Replaces the argument's symbol by its linked address. Returns False if the binary lacks it.
Bool probe_argument_find(const Binary* binary, const Probe* probe, UInt index,
                         ProbeArgument* argument);
Bool probe_argument_read(const Binary* binary, const ProbeArgument* argument,
                         const Registers* registers, Long* value);

#endif
