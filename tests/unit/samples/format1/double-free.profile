# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog close_keeps_pointer
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr CausedIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 482449 13967 468482 13967 1016 12038 0 0 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 295 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 9 0 9 13672 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(3) create
0 39 0 39 0 0 0 0 0 0
ob=(2)
fl=(3)
fn=(4) close_keeps_pointer
0 6 0 6 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(5) others
0 482395 13967 468428 0 1016 12038 0 0 0
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 14609 13672 937 13672 1016 12038 0 0 0
cob=(2)
cfi=(3)
cfn=(3)
calls=1 0
0 704 0 704 0 0 0 0 0 0
cob=(2)
cfi=(3)
cfn=(4)
calls=1 0
0 95 0 95 0 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(5)
calls=1 0
0 482395 13967 468428 0 1016 12038 0 0 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":466253}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":30}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":1679}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":520}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":1016}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":12038}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":0}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":0}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":618}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":295}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":0}}
# gccost {"record":"calls","counts":[0,1,3,1,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":1,"major":0,"compactions":0}
# gccost {"record":"timeline","end":482449,"totals":{"minor":[1,13672]},"pauses":[[1,["minor","roots",468777,13672,null,126976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":163906},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":52,"cpu_ns":261088},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":10917},{"role":"finalise","kind":"memory","calls":1,"cpu_ns":11127},{"role":"finalise","kind":"other","calls":5,"cpu_ns":45968},{"role":"heap","kind":"memory","calls":1,"cpu_ns":8693}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":295},"causes":{"major_allocation":295},"peak_live":null,"live_at_peak":null,"live_at_exit":null,"died_young":null,"died_promoted":null,"died_major":null}
# gccost {"record":"site","id":9,"function":2,"file":"/src/main.ml","line":17,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":13672},"causes":{"explicit":13672},"peak_live":null,"live_at_peak":null,"live_at_exit":null,"died_young":null,"died_promoted":null,"died_major":null}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":13672}}
# gccost {"record":"stubs","stubs":[{"function":3,"line":16,"caller":{"function":"Main.misuse","file":"/src/main.ml","line":14},"calls":3,"objects":3,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":3,"leaked":0,"declared_bytes":0,"owned_bytes":600,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":24,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":182,"peak_dead_bytes":400,"mean_wait_Ir":13280},{"function":4,"line":24,"caller":{"function":"Main.misuse","file":"/src/main.ml","line":14},"calls":1,"objects":0,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":0,"owned_bytes":0,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":8,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"double-free","severity":"error","function":4,"file":"/src/stubs.c","line":25,"count":1,"bytes":0,"detail":""}
totals: 482449 13967 468482 13967 1016 12038 0 0 0
