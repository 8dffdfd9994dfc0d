(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Two domains each allocate 50,000 blocks in OCaml code, and as many in the runtime's C. *)
let[@inline never] pair i = (i, i)
let[@inline never] row i = Sys.opaque_identity (Array.make (Sys.opaque_identity 8) i)

let work () =
  for i = 1 to 50_000 do
    ignore (Sys.opaque_identity (pair i));
    ignore (Sys.opaque_identity (row i))
  done

let () =
  let other = Domain.spawn work in
  work ();
  Domain.join other
