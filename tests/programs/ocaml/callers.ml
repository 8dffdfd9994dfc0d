(* One line allocates for two callers, and only one of them keeps what it gets. *)
let[@inline never] make i = Sys.opaque_identity ((List.init [@inlined never]) 5 (fun j -> i + j))
let ring = Array.make 20_000 []
let[@inline never] keeps i = ring.(i mod 20_000) <- make i
let[@inline never] drops i = for _ = 1 to 3 do ignore (make i) done

let () = for i = 1 to 100_000 do drops i; keeps i done
