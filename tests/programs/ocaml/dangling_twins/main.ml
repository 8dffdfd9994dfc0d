(* SPDX-License-Identifier: GPL-2.0-or-later *)
external length : string -> int = "length"
external first_byte : string -> int = "first_byte"

let () =
  for _ = 1 to 3 do ignore (length Sys.argv.(0)) done;
  for _ = 1 to 5 do ignore (first_byte Sys.argv.(0)) done
