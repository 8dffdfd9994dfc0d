(* Each batch's array is in the major heap, and dies holding young lists. On OCaml 5, List.init links
   their cells through the write barrier, which is no fault of `make_row`. *)
let[@inline never] make_row first = List.init 12 (fun j -> first + j)

let[@inline never] batch k =
  let rows = Array.make 600 [] in
  for i = 0 to 599 do
    rows.(i) <- make_row (i + k)
  done;
  Array.fold_left (fun sum row -> sum + List.hd row) 0 rows

let () =
  let sum = ref 0 in
  for k = 1 to 200 do
    sum := !sum + batch k
  done;
  print_int !sum
