(* Started by a C program, in each of the ways that OCaml can be linked into one. *)
external stub : int -> int = "caml_embedded_stub"
let[@inline never] build n = List.init n (fun i -> Some (stub i))
let () = for _ = 1 to 20 do ignore (Sys.opaque_identity (build 5000)) done
let () = Printf.printf "minor=%d\n%!" (Gc.quick_stat ()).minor_collections
