// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/stub_events.h"

const StubListener* stub_listener;
const StubControl* stub_control;
Bool stub_listener_wants_end;
