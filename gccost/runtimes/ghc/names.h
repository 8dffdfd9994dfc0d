// SPDX-License-Identifier: GPL-2.0-or-later
// GHC's symbols, as their source spells them: "base_GHCziBase_map_info" is "GHC.Base.map".
#ifndef GCCOST_GHC_NAMES_H
#define GCCOST_GHC_NAMES_H

#include "base/support.h"

// A new string, or NULL if the symbol is not that of a Haskell function or constructor.
HChar* ghc_readable_name(const HChar* symbol);

// How much of a name such as "Data.Map.insert" is its modules, with their last dot.
SizeT ghc_modules_length(const HChar* name);

#endif
