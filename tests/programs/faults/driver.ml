(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* What the programs here share. Each has one fault, in a function with "bad" in its name.
   Usage: prog bad|good [many] *)
let bad = Sys.argv.(1) = "bad"

(* Ordinary allocation, of uneven size, so that collections fall anywhere. *)
let seed = ref 1
let other_work () =
  seed := (!seed * 1103515245 + 12345) land 0x3fffffff;
  ignore (Sys.opaque_identity (Bytes.make ((!seed lsr 8) mod 200) '.'))

(* Five calls stand for a unit test. *)
let run ~many test =
  let wrong = ref 0 in
  for i = 1 to if Array.length Sys.argv > 2 then many else 5 do
    other_work ();
    if not (test i) then incr wrong
  done;
  Printf.printf "wrong=%d\n%!" !wrong
