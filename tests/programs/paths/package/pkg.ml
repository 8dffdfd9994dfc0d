(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Stands for an installed package. Like Lwt.bind, [bind] both allocates and calls back. *)
let[@inline never] cells n = List.init n (fun i -> Some i)
let[@inline never] bind n next = let made = cells n in next made; ignore (Sys.opaque_identity made)
