(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* OCAMLRUNPARAM=s=64M ./prog *)
let () = Printf.printf "%d\n" (Gc.get ()).minor_heap_size
