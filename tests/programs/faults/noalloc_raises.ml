(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : int -> int = "stub_bad" [@@noalloc] (* FAULT *)
external stub_good : int -> int = "stub_good"

let test i =
  let before = Sys.opaque_identity (ref i) in
  match if bad then stub_bad (-i) else stub_good (-i) with
  | _ -> false
  | exception Not_found -> let after = Sys.opaque_identity (ref 0) in !before = i + !after

let () = run ~many:200000 test
