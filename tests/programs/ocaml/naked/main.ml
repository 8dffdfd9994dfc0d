(* SPDX-License-Identifier: GPL-2.0-or-later *)
type t

external bare : unit -> t = "bare"
external in_a_pair : unit -> int * t = "in_a_pair"
external release : t -> unit = "release"

let () =
  for _ = 1 to 10 do
    release (bare ());
    release (snd (in_a_pair ()))
  done
