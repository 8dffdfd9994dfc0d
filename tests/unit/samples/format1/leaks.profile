# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr CausedIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 1342965 606832 736133 606832 21310 305368 83371 17655 117952

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 295 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 50 0 50 606537 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) Main.one_of_each
0 6384 0 6384 0 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(4) make_wild
0 280 0 280 0 0 0 0 0 0
ob=(2)
fl=(2)
fn=(5) Main.in_cycle
0 644 0 644 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(6) make_in_cycle
0 588 0 588 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(7) make_with_prefix
0 364 0 364 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(8) make_linked
0 308 0 308 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(9) make_listed
0 280 0 280 0 0 0 0 0 0
ob=(2)
fl=(2)
fn=(10) Main.view_of_a_bigarray
0 364 0 364 0 0 0 0 0 0
ob=(2)
fl=(1)
fn=(11) caml_ba_create
0 1036 0 1036 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(12) make_outside_bigarray
0 308 0 308 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(13) make_unboxed
0 84 0 84 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(14) make_tagged
0 196 0 196 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(15) make_finalised_in_ocaml
0 308 0 308 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(16) make_abstract
0 336 0 336 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(17) make_with_root
0 588 0 588 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(18) make_mapped
0 476 0 476 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(19) make_grown_half_freed
0 364 0 364 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(20) make_grown
0 364 0 364 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(21) make_half_freed
0 476 0 476 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(22) make_nested
0 476 0 476 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(23) others
0 1328691 606832 721859 0 21310 305368 83371 17655 117952
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 834205 606537 227668 606537 21310 305368 83371 17655 117952
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 222870 0 222870 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(4)
calls=1 0
0 2464 0 2464 0 0 0 0 0 0
cob=(2)
cfi=(2)
cfn=(5)
calls=1 0
0 18138 0 18138 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(6)
calls=1 0
0 16850 0 16850 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(7)
calls=1 0
0 7226 0 7226 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(8)
calls=1 0
0 12196 0 12196 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(9)
calls=1 0
0 8811 0 8811 0 0 0 0 0 0
cob=(2)
cfi=(2)
cfn=(10)
calls=1 0
0 26968 0 26968 0 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(11)
calls=1 0
0 12406 0 12406 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(12)
calls=1 0
0 13713 0 13713 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(13)
calls=1 0
0 6103 0 6103 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(14)
calls=1 0
0 6215 0 6215 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(15)
calls=1 0
0 7279 0 7279 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(16)
calls=1 0
0 7478 0 7478 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(17)
calls=1 0
0 9873 0 9873 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(18)
calls=1 0
0 3332 0 3332 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(19)
calls=1 0
0 8245 0 8245 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(20)
calls=1 0
0 8245 0 8245 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(21)
calls=1 0
0 15814 0 15814 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(22)
calls=1 0
0 15829 0 15829 0 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(23)
calls=1 0
0 1328691 606832 721859 0 21310 305368 83371 17655 117952

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":541056}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":450}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":43521}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":151106}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":21310}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":305368}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":83371}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":17655}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":117952}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":28108}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":31631}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":1437}}
# gccost {"record":"calls","counts":[0,1,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,28,1]}
# gccost {"record":"library","functions":[1,11]}
# gccost {"record":"collections","minor":1,"major":4,"compactions":3}
# gccost {"record":"timeline","end":1342965,"totals":{"minor":[1,82609],"major":[8,258174],"compaction":[2,265120]},"pauses":[[1,["minor","roots",691176,82609,"explicit call",126976]],[1,["major","roots",773786,67037,"explicit call",126976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":320458},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":53,"cpu_ns":382130},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":12609},{"role":"foreign","kind":"memory","calls":30,"cpu_ns":151651},{"role":"finalise","kind":"memory","calls":20,"cpu_ns":117566},{"role":"heap","kind":"memory","calls":3,"cpu_ns":46759}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":176,"promoted":116,"major":0,"caused":{"Ir":295},"causes":{"major_allocation":295},"peak_live":116,"live_at_peak":116,"live_at_exit":116,"died_young":60,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":2,"function":2,"file":"/src/main.ml","line":44,"allocated":2,"promoted":2,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":2,"live_at_peak":2,"live_at_exit":2,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":3,"file":"/src/main.ml","line":40,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":4,"function":4,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":4}
# gccost {"record":"site","id":5,"function":5,"file":"/src/main.ml","line":30,"allocated":112,"promoted":92,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":112,"live_at_peak":92,"live_at_exit":112,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":8,"function":6,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":69,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":84,"live_at_peak":69,"live_at_exit":84,"died_young":0,"died_promoted":0,"died_major":0,"stub":6}
# gccost {"record":"site","id":9,"function":3,"file":"/src/main.ml","line":39,"allocated":336,"promoted":36,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":36,"live_at_peak":36,"live_at_exit":36,"died_young":300,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":11,"function":7,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":7}
# gccost {"record":"site","id":13,"function":8,"file":"/src/stubs.c","line":160,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":8}
# gccost {"record":"site","id":15,"function":9,"file":"/src/stubs.c","line":150,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":9}
# gccost {"record":"site","id":16,"function":10,"file":"/src/main.ml","line":31,"allocated":448,"promoted":21,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":21,"live_at_peak":21,"live_at_exit":21,"died_young":427,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":17,"function":3,"file":"/src/main.ml","line":38,"allocated":336,"promoted":36,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":36,"live_at_peak":36,"live_at_exit":36,"died_young":300,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":18,"function":12,"file":"/src/stubs.c","line":140,"allocated":196,"promoted":21,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":21,"live_at_peak":21,"live_at_exit":21,"died_young":175,"died_promoted":0,"died_major":0,"stub":12}
# gccost {"record":"site","id":20,"function":3,"file":"/src/main.ml","line":37,"allocated":252,"promoted":27,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":27,"live_at_peak":27,"live_at_exit":27,"died_young":225,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":23,"function":15,"file":"/src/stubs.c","line":118,"allocated":56,"promoted":46,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":46,"live_at_peak":46,"live_at_exit":6,"died_young":10,"died_promoted":40,"died_major":0,"stub":15}
# gccost {"record":"site","id":25,"function":16,"file":"/src/stubs.c","line":104,"allocated":56,"promoted":6,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":6,"live_at_peak":6,"live_at_exit":6,"died_young":50,"died_promoted":0,"died_major":0,"stub":16}
# gccost {"record":"site","id":27,"function":3,"file":"/src/main.ml","line":36,"allocated":252,"promoted":27,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":27,"live_at_peak":27,"live_at_exit":27,"died_young":225,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":30,"function":17,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":17}
# gccost {"record":"site","id":32,"function":18,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":18}
# gccost {"record":"site","id":34,"function":19,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":19}
# gccost {"record":"site","id":37,"function":3,"file":"/src/main.ml","line":35,"allocated":168,"promoted":18,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":18,"live_at_peak":18,"live_at_exit":18,"died_young":150,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":39,"function":20,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":20}
# gccost {"record":"site","id":42,"function":21,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":21}
# gccost {"record":"site","id":45,"function":22,"file":"/src/stubs.c","line":30,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0,"stub":22}
# gccost {"record":"site","id":46,"function":3,"file":"/src/main.ml","line":34,"allocated":84,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":75,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":47,"function":2,"file":"/src/main.ml","line":48,"allocated":9,"promoted":9,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":9,"live_at_peak":9,"live_at_exit":9,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":48,"function":2,"file":"/src/main.ml","line":49,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":407343},"causes":{"explicit":407343},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":58,"function":2,"file":"/src/main.ml","line":50,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":199194},"causes":{"explicit":199194},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","reason":"explicit call","count":1,"cost":{"Ir":82609}}
# gccost {"record":"reason","collection":"major","reason":"explicit call","count":4,"cost":{"Ir":257954}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":854}}
# gccost {"record":"reason","collection":"compaction","reason":"explicit call","count":3,"cost":{"Ir":265120}}
# gccost {"record":"heap","cycle":1,"Ir":836337,"heap":126976,"live":634,"sites":[[0,116],[2,2],[3,9],[4,9],[5,92],[8,69],[9,36],[11,9],[13,9],[15,9],[16,21],[17,36],[18,21],[20,27],[23,46],[25,6],[27,27],[30,9],[32,9],[34,9],[37,18],[39,9],[42,9],[45,9],[46,9],[47,9]]}
# gccost {"record":"heap","cycle":2,"Ir":904527,"heap":126976,"live":634,"sites":[[0,116],[2,2],[3,9],[4,9],[5,92],[8,69],[9,36],[11,9],[13,9],[15,9],[16,21],[17,36],[18,21],[20,27],[23,46],[25,6],[27,27],[30,9],[32,9],[34,9],[37,18],[39,9],[42,9],[45,9],[46,9],[47,9]]}
# gccost {"record":"heap","cycle":3,"Ir":1157450,"heap":61440,"live":594,"sites":[[0,116],[2,2],[3,9],[4,9],[5,92],[8,69],[9,36],[11,9],[13,9],[15,9],[16,21],[17,36],[18,21],[20,27],[23,6],[25,6],[27,27],[30,9],[32,9],[34,9],[37,18],[39,9],[42,9],[45,9],[46,9],[47,9]]}
# gccost {"record":"heap","cycle":null,"Ir":1342965,"heap":61440,"live":629,"sites":[[0,116],[2,2],[3,9],[4,9],[5,112],[8,84],[9,36],[11,9],[13,9],[15,9],[16,21],[17,36],[18,21],[20,27],[23,6],[25,6],[27,27],[30,9],[32,9],[34,9],[37,18],[39,9],[42,9],[45,9],[46,9],[47,9]]}
# gccost {"record":"stubs","stubs":[{"function":4,"line":183,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":40},"calls":28,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":6,"line":174,"caller":{"function":"Main.in_cycle","file":"/src/main.ml","line":30},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":0,"freed":0,"leaked":25,"declared_bytes":0,"owned_bytes":448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":28,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":7,"line":168,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":39},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":0,"leaked":20,"declared_bytes":0,"owned_bytes":672,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":20,"peak_dead_bytes":120,"mean_wait_Ir":145043},{"function":8,"line":155,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":39},"calls":28,"objects":28,"carried_objects":0,"live":28,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":56224,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":9,"line":145,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":39},"calls":28,"objects":28,"carried_objects":0,"live":28,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":11,"line":null,"caller":{"function":"Main.view_of_a_bigarray","file":"/src/main.ml","line":31},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":20,"leaked":0,"declared_bytes":2800,"owned_bytes":2800,"declarations":28,"all_declared_bytes":2800,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":299,"peak_dead_bytes":500,"mean_wait_Ir":138625},{"function":12,"line":139,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":38},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":0,"freed":0,"leaked":25,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":448,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":160,"peak_dead_bytes":0,"mean_wait_Ir":172975},{"function":13,"line":130,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":38},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":0,"freed":0,"leaked":25,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":14,"line":124,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":37},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":0,"freed":0,"leaked":25,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":15,"line":116,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":37},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":20,"leaked":0,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":500,"mean_wait_Ir":22311},{"function":16,"line":103,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":37},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":0,"freed":0,"leaked":25,"declared_bytes":0,"owned_bytes":2800,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":17,"line":94,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":36},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":20,"leaked":0,"declared_bytes":0,"owned_bytes":448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":28,"finaliser_Ir":3280,"peak_dead_bytes":320,"mean_wait_Ir":141494},{"function":18,"line":88,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":36},"calls":28,"objects":28,"carried_objects":0,"live":4,"awaiting_gc":4,"freed":20,"leaked":0,"declared_bytes":0,"owned_bytes":229376,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":180,"peak_dead_bytes":163840,"mean_wait_Ir":145861},{"function":19,"line":76,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":36},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":0,"leaked":20,"declared_bytes":0,"owned_bytes":84448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":2240,"peak_dead_bytes":15080,"mean_wait_Ir":141199},{"function":20,"line":70,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":35},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":20,"leaked":0,"declared_bytes":0,"owned_bytes":84448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":5000,"peak_dead_bytes":60320,"mean_wait_Ir":140393},{"function":21,"line":64,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":35},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":0,"leaked":20,"declared_bytes":0,"owned_bytes":28448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":2240,"peak_dead_bytes":5080,"mean_wait_Ir":139428},{"function":22,"line":58,"caller":{"function":"Main.one_of_each","file":"/src/main.ml","line":35},"calls":28,"objects":28,"carried_objects":0,"live":3,"awaiting_gc":5,"freed":20,"leaked":0,"declared_bytes":0,"owned_bytes":28448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":224,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":4764,"peak_dead_bytes":20320,"mean_wait_Ir":138941}]}
# gccost {"record":"error","kind":"root-leak","severity":"error","function":6,"file":"/src/stubs.c","line":178,"count":25,"bytes":0,"detail":"it keeps alive the value whose finaliser would remove it"}
# gccost {"record":"error","kind":"leak","severity":"error","function":7,"file":"/src/stubs.c","line":30,"count":20,"bytes":480,"detail":"its finaliser does not free them"}
# gccost {"record":"error","kind":"leak","severity":"error","function":12,"file":"/src/stubs.c","line":140,"count":20,"bytes":2000,"detail":"the value has no finaliser"}
# gccost {"record":"error","kind":"leak","severity":"error","function":13,"file":"/src/stubs.c","line":130,"count":20,"bytes":2000,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":14,"file":"/src/stubs.c","line":124,"count":20,"bytes":2000,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":16,"file":"/src/stubs.c","line":104,"count":20,"bytes":2000,"detail":"the value has no finaliser"}
# gccost {"record":"error","kind":"leak","severity":"error","function":19,"file":"/src/stubs.c","line":30,"count":20,"bytes":60000,"detail":"its finaliser does not free them"}
# gccost {"record":"error","kind":"leak","severity":"error","function":21,"file":"/src/stubs.c","line":30,"count":20,"bytes":20000,"detail":"its finaliser does not free them"}
# gccost {"record":"error","kind":"leak","severity":"error","function":12,"file":"/src/stubs.c","line":140,"count":5,"bytes":500,"detail":"the value has no finaliser"}
# gccost {"record":"error","kind":"leak","severity":"error","function":13,"file":"/src/stubs.c","line":130,"count":5,"bytes":500,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":14,"file":"/src/stubs.c","line":124,"count":5,"bytes":500,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":16,"file":"/src/stubs.c","line":104,"count":5,"bytes":500,"detail":"the value has no finaliser"}
totals: 1342965 606832 736133 606832 21310 305368 83371 17655 117952
