(* Functions whose readable names collide. *)
let[@inline never] first n =
  let[@inline never] rec loop i = if i = 0 then 0 else 1 + loop (i - 1) in
  loop n

let[@inline never] second n =
  let[@inline never] rec loop i = if i = 0 then 0 else 2 + loop (i - 1) in
  loop n

let[@inline never] ( +! ) a b = a + b + 1

let () =
  if Array.length Sys.argv = 1 then print_int (first 10);
  List.iter print_int ((List.map [@inlined never]) (fun n -> second n +! n) [ 20 ])
