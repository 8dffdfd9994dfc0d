(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Callers share one line, in a random order. It prints how often each has called.
   [drop] keeps nothing, [small] and [large] keep all, and [wide] makes major-heap blocks. *)
type cell = Nil | Cell of int * cell
let[@inline never] make i rest = Cell (i, rest)
let[@inline never] row () = Sys.opaque_identity (Array.make 500 0)
let few = ref Nil and many = ref Nil
let[@inline never] drop i = ignore (Sys.opaque_identity (make i Nil))
let[@inline never] small i = few := make i !few
let[@inline never] large i = many := make i !many
let[@inline never] wide () = ignore (Sys.opaque_identity (row ()))
let[@inline never] narrow () = ignore (Sys.opaque_identity (row ()))

let () =
  let calls = Array.make 5 0 and seed = ref 1 in
  for i = 1 to 1_500_000 do
    seed := (!seed * 1103515245 + 12345) land 0x7fffffff;
    let n = (!seed lsr 8) mod 1000 in
    let which = if n < 598 then 0 else if n < 718 then 1 else if n < 996 then 2 else if n < 999 then 3 else 4 in
    calls.(which) <- calls.(which) + 1;
    match which with 0 -> drop i | 1 -> small i | 2 -> large i | 3 -> wide () | _ -> narrow ()
  done;
  Array.iter (Printf.printf "%d ") calls;
  ignore (Sys.opaque_identity (few, many))
