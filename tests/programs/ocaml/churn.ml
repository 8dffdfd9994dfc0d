(* Builds trees for as many seconds of CPU time as its argument says. Some of its work is done in
   finalisers, which run beneath the collector but are not its work. *)
type tree = Leaf | Node of tree * tree

let rec make depth = if depth = 0 then Leaf else Node (make (depth - 1), make (depth - 1))

let[@inline never] compute _ =
  let sum = ref 1 in
  for i = 1 to 1_000_000 do sum := ((!sum * 31) + i) land 0xffffff done;
  ignore (Sys.opaque_identity !sum)

let () =
  let seconds = float_of_string Sys.argv.(1) in
  while Sys.time () < seconds do
    Gc.finalise compute (make 16)
  done
