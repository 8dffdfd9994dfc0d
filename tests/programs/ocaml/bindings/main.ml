(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Uses one of Debian's bindings in a loop, and keeps the last 100 objects. *)
let kept = Array.make 100 (Obj.repr ())
let repeat n make = for i = 0 to n - 1 do kept.(i mod 100) <- Obj.repr (make i) done

let sqlite () =
  let db = Sqlite3.db_open ":memory:" in
  ignore (Sqlite3.exec db "create table t (a integer, b text)");
  Sqlite3.create_fun1 db "same" (fun x -> x);
  repeat 1000 (fun i ->
      let statement = Sqlite3.prepare db "insert into t values (same(?), 'text')" in
      ignore (Sqlite3.bind statement 1 (Sqlite3.Data.INT (Int64.of_int i)));
      ignore (Sqlite3.step statement);
      if i mod 2 = 0 then ignore (Sqlite3.finalize statement);
      statement);
  ignore (Sqlite3.exec db ~cb:(fun _ _ -> ()) "select * from t")

let () =
  match Sys.argv.(1) with
  | "zlib" -> repeat 2000 (fun _ -> Zlib.deflate_init 6 true)
  | "zlib-ended" -> repeat 200 (fun _ -> Zlib.deflate_end (Zlib.deflate_init 6 true))
  | "ctypes" -> repeat 2000 (fun _ -> Ctypes.allocate_n Ctypes.char ~count:65536)
  | "pcre" -> repeat 5000 (fun i ->
      let rex = Regex.regexp (Printf.sprintf "(a+)%d" i) in
      ignore (Regex.pmatch ~rex "aaa17");
      rex)
  | "zarith" -> repeat 5000 (fun i -> Z.to_string (Z.gcd (Z.pow (Z.of_int (i + 2)) 300) (Z.fac 90)))
  | _ -> sqlite ()
