// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/module.h"

#include "runtimes/ghc/heap_events.h"
#include "runtimes/ghc/names.h"

const RuntimeModule ghc_module = {"ghc",
                                  {[MEASURES_SITES] = True},
                                  .only_on = "amd64",
                                  .offer_sites = ghc_offer_sites,
                                  .decode_name = ghc_readable_name};
