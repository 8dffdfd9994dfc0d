(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Of each kind of object, 20 die and are collected, 3 are kept, and 5 die just before exit.
   Usage: prog [corrupt|crash] *)
type t
type bytes = (char, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t

external make_nested : unit -> t = "make_nested"
external make_half_freed : unit -> t = "make_half_freed"
external make_grown : unit -> t = "make_grown"
external make_grown_half_freed : unit -> t = "make_grown_half_freed"
external grow : t -> unit = "grow" [@@noalloc]
external make_mapped : unit -> t = "make_mapped"
external make_with_root : (unit -> unit) -> t = "make_with_root"
external make_abstract : unit -> t = "make_abstract"
external free_abstract : t -> unit = "free_abstract"
external make_finalised_in_ocaml : unit -> t = "make_finalised_in_ocaml"
external make_tagged : unit -> t = "make_tagged" [@@noalloc]
external make_unboxed : unit -> (nativeint[@unboxed]) = "make_unboxed_bytecode" "make_unboxed"
external make_outside_bigarray : unit -> bytes = "make_outside_bigarray"
external make_listed : unit -> nativeint = "make_listed"
external make_linked : unit -> nativeint = "make_linked"
external make_with_prefix : unit -> t = "make_with_prefix"
external make_in_cycle : t option ref -> t = "make_in_cycle"
external make_wild : unit -> t = "make_wild"
external corrupt : int ref * int ref -> unit = "corrupt"
external crash : unit -> unit = "crash"

let grown v = grow v; v
let finalised v = Gc.finalise free_abstract v; v
let in_cycle () = let self = ref None in self := Some (make_in_cycle self); self
let view_of_a_bigarray () = Bigarray.(Array1.sub (Array1.create char c_layout 100) 10 10)

let[@inline never] one_of_each () =
  Obj.[
    repr (make_nested ()); repr (make_half_freed ()); repr (grown (make_grown ()));
    repr (grown (make_grown_half_freed ())); repr (make_mapped ()); repr (make_with_root ignore);
    repr (make_abstract ()); repr (finalised (make_finalised_in_ocaml ())); repr (make_tagged ());
    repr (make_unboxed ()); repr (make_outside_bigarray ()); repr (view_of_a_bigarray ());
    repr (make_listed ()); repr (make_linked ()); repr (make_with_prefix ()); repr (in_cycle ());
    repr (make_wild ());
  ]

let[@inline never] drop n = for _ = 1 to n do ignore (Sys.opaque_identity (one_of_each ())) done
let kept = ref []

let () =
  drop 20;
  kept := List.init 3 (fun _ -> one_of_each ());
  Gc.full_major ();
  Gc.full_major ();
  drop 5;
  match Sys.argv with
  | [| _; "crash" |] -> crash ()
  | [| _; "corrupt" |] ->
    let pair = (ref 1, ref 2) in
    kept := [ Obj.repr pair ] :: !kept;
    corrupt pair
  | _ -> ()
