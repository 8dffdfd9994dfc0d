(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : int -> string = "stub_bad" [@@noalloc] (* FAULT *)
external stub_good : int -> string = "stub_good"

let test i =
  let s = if bad then stub_bad i else stub_good i in
  let pair = Sys.opaque_identity (i, i + 1) in
  s = "version" && fst pair = i

let () = run ~many:200000 test
