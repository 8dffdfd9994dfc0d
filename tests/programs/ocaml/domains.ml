(* Four domains that allocate, and so stop each other for every collection. *)
type tree = Leaf | Node of tree * tree

let rec make depth = if depth = 0 then Leaf else Node (make (depth - 1), make (depth - 1))
let rec size = function Leaf -> 1 | Node (a, b) -> size a + size b

let[@inline never] work () =
  let sum = ref 0 in
  for _ = 1 to 6 do sum := !sum + size (make 16) done;
  !sum

let () =
  let others = List.init 3 (fun _ -> Domain.spawn work) in
  print_int (List.fold_left (fun sum domain -> sum + Domain.join domain) (work ()) others)
