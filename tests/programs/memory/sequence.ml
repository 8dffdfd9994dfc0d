(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A package makes both the container and its entries. *)
let waiting : int Lwt_sequence.t = Lwt_sequence.create ()
let[@inline never] enqueue i = ignore (Lwt_sequence.add_r i waiting)
let () = for i = 1 to 200_000 do enqueue i done
