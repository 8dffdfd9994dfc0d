(* Domains, started after the program has begun, that build trees for as many seconds of CPU time as
   the argument says. *)
type tree = Leaf | Node of tree * tree

let rec make depth = if depth = 0 then Leaf else Node (make (depth - 1), make (depth - 1))

let work () =
  while Sys.time () < float_of_string Sys.argv.(1) do
    ignore (Sys.opaque_identity (make 16))
  done

let () = List.iter Domain.join (List.init 3 (fun _ -> Domain.spawn work))
