(* One structure leaks, while another of the same kind stays the same size. *)
let[@inline never] leaks i rest = i :: rest
let[@inline never] steady i = [ i; i; i ]

let () =
  let leaked = ref [] and ring = Array.make 30_000 [] in
  for i = 1 to 1_500_000 do
    if i mod 20 = 0 then leaked := leaks i !leaked;
    ring.(i mod 30_000) <- steady i
  done;
  print_int (List.length !leaked)
