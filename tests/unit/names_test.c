// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/names.h"
#include "runtimes/ocaml/abi/names.h"
#include "unit.h"

static void reads_as(const char* symbol, const char* expected)
{
   HChar* name = ocaml_readable_name(symbol);
   CHECK_TEXT(name, expected);
   VG_(free)(name);
}

static void survives_any_symbol(void)
{
   static const char* const pieces[] = {"__",  ".", "_",   "$", "$2b",
                                        "$00", "A", "fun", "7", "Dune__exe"};
   for (UInt i = 0; i < 20000; i++) {
      HChar symbol[128] = "caml";
      for (UInt n = random_below(8); n > 0; n--)
         VG_(strcat)(symbol, pieces[random_below(COUNT_OF(pieces))]);
      HChar* name = ocaml_readable_name(symbol);
      CHECK(!name || (VG_(strchr)(name, '.') && VG_(strlen)(name) < VG_(strlen)(symbol)));
      VG_(free)(name);
   }
}

static void haskell_reads_as(const char* symbol, const char* expected)
{
   HChar* name = ghc_readable_name(symbol);
   CHECK_TEXT(name, expected);
   VG_(free)(name);
}

static void reads_haskell(void)
{
   haskell_reads_as("base_GHCziBase_map_info", "GHC.Base.map");
   haskell_reads_as("Main_zdwbuild_info", "Main.$wbuild");
   haskell_reads_as("Main_mainzukeep_info", "Main.main_keep");
   haskell_reads_as("ghczmprim_GHCziTypes_ZC_con_info", "GHC.Types.:");
   haskell_reads_as("base_GHCziList_zzip_info", "GHC.List.zip");
   haskell_reads_as("Main_z_info", "Main.z");
   haskell_reads_as("stg_upd_frame_info", NULL);
   haskell_reads_as("Main_Node_closure", NULL);
   haskell_reads_as("_con_info", NULL);
}

void test_names(void)
{
   reads_haskell();
   reads_as("camlList__map_1059", "List.map");
   reads_as("camlStdlib__List__map_482", "Stdlib.List.map");
   reads_as("camlStdlib__list__map_212", "Stdlib.List.map");
   reads_as("camlStdlib__failwith_6", "Stdlib.failwith");
   reads_as("camlStdlib__List.map_333", "Stdlib.List.map");
   reads_as("camlStdlib__List.part_643", "Stdlib.List.part");
   reads_as("camlStdlib__Map__Make_12", "Stdlib.Map.Make");
   reads_as("camlFoo__entry", "Foo.entry");
   reads_as("camlFoo.fun_81", "Foo.fun_81");
   reads_as("camlFoo__$2b$21_90", "Foo.+!");
   reads_as("camlFoo.k$27_451", "Foo.k'");
   reads_as("camlFoo__step_2_17", "Foo.step_2");
   reads_as("camlFoo.a__B_3", "Foo.a__B");
   reads_as("camlDune__exe__Lexer____ocaml_lex_rec_14", "Lexer.__ocaml_lex_rec");
   reads_as("camlDune__exe__entry", "Dune.exe__entry");
   reads_as("caml_modify", NULL);
   reads_as("camlzip_deflate__init", NULL);
   reads_as("malloc", NULL);

   CHECK(ocaml_is_apply_symbol("caml_apply2") && ocaml_is_apply_symbol("caml_curry11_3_app"));
   CHECK(!ocaml_is_apply_symbol("caml_send_interrupt") && !ocaml_is_apply_symbol("caml_apply2d"));
   survives_any_symbol();
}
