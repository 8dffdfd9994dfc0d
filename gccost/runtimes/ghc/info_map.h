// SPDX-License-Identifier: GPL-2.0-or-later
// The map from info tables to source, which -finfo-table-map adds to each module. Its layout is
// that of IPE.h in GHC 9.10. A map that is compressed, or of another layout, is passed over.
#ifndef GCCOST_GHC_INFO_MAP_H
#define GCCOST_GHC_INFO_MAP_H

#include "engine/symbols/binary.h"
#include "engine/symbols/position.h"

typedef struct {
   const HChar *module, *label; // the second may be empty
   Position position;
} Provenance;

// The binary has been relocated. Returns False if the map lacks the table.
Bool ghc_find_provenance(const Binary* binary, Addr info, Provenance* provenance);

#endif
