(* SPDX-License-Identifier: GPL-2.0-or-later *)
let rec build n = if n = 0 then [] else n :: build (n - 1)
let () = print_int (List.length (build 2_000_000)); print_newline ()
