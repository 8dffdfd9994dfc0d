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
summary: 335659 295 335364 295 0 0 0 0 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 295 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/stubs.c
fn=(2) bare
0 20 0 20 0 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) in_a_pair
0 120 0 120 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(4) others
0 335519 295 335224 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 574 0 574 0 0 0 0 0 0
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 770 0 770 0 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(4)
calls=1 0
0 335519 295 335224 0 0 0 0 0 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":330651}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":15}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":1704}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":2994}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":0}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":0}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":0}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":0}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":0}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":295}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":0}}
# gccost {"record":"calls","counts":[0,10,10,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":0,"major":0,"compactions":0}
# gccost {"record":"timeline","end":335659,"totals":{},"pauses":[]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":332932},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":53,"cpu_ns":569250},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":15222},{"role":"heap","kind":"memory","calls":1,"cpu_ns":10025}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":57,"promoted":0,"major":0,"caused":{"Ir":295},"causes":{"major_allocation":295},"peak_live":45,"live_at_peak":45,"live_at_exit":45,"died_young":12,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"heap","cycle":null,"Ir":335659,"heap":126976,"live":45,"sites":[[0,45]]}
# gccost {"record":"stubs","stubs":[{"function":2,"line":8,"caller":{"function":"Main.entry","file":"/src/main.ml","line":10},"calls":10,"objects":10,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":10,"leaked":0,"declared_bytes":0,"owned_bytes":320,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":3,"line":12,"caller":{"function":"Main.entry","file":"/src/main.ml","line":11},"calls":10,"objects":10,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":10,"leaked":0,"declared_bytes":0,"owned_bytes":320,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":160,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"naked-pointer","severity":"warning","function":2,"file":"/src/stubs.c","line":8,"count":10,"bytes":0,"detail":""}
# gccost {"record":"error","kind":"naked-pointer","severity":"warning","function":3,"file":"/src/stubs.c","line":12,"count":10,"bytes":0,"detail":""}
totals: 335659 295 335364 295 0 0 0 0 0
