(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A stub makes a page of the heap unreadable, and prints where in it each read faults. *)
external read_guarded : bytes -> unit = "read_guarded"

let () = read_guarded (Bytes.make 100_000 'x')
