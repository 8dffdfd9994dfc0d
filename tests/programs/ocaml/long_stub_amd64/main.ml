(* SPDX-License-Identifier: GPL-2.0-or-later *)
external save_often : unit -> int = "save_often"

let () = Printf.printf "%x" (save_often ())
