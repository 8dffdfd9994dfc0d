(* Its globals are the only way to a Bigarray and to a long list. *)
let[@inline never] rec make n rest = if n = 0 then rest else make (n - 1) (n :: rest)
let buffer = Bigarray.Array1.create Bigarray.char Bigarray.c_layout 1000
let kept = make 100_000 []
let () = print_int (List.length kept)
