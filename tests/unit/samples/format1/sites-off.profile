# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog bad
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 8221309 845366 7375943 225735 151535 10901 4845 24601

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/stubs.c
fn=(2) parser_create_no_finaliser
0 400200 0 400200 0 0 0 0 0
ob=(1)
fl=(1)
fn=(3) others
0 7821109 845366 6975743 225735 151535 10901 4845 24601
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 6902033 699346 6202687 207903 70018 7284 1902 0
cob=(1)
cfi=(1)
cfn=(3)
calls=1 0
0 7821109 845366 6975743 225735 151535 10901 4845 24601

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.11","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":1089073}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":270}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":2539386}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":3747214}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":225735}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":151535}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":10901}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":4845}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":24601}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":113}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":14844}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":412792}}
# gccost {"record":"calls","counts":[0,20010,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":10,"major":3,"compactions":2}
# gccost {"record":"timeline","end":8221309,"totals":{"minor":[10,244659],"major":[11,96204],"compaction":[1,93686]},"pauses":[[1,["minor","minor",1131793,40567,null,null],["major","roots",1172360,487,null,null]],[1,["minor","minor",1873653,23243,null,null],["major","roots",1896896,29409,null,null]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":15,"cpu_ns":319985},{"role":"program","kind":"mapping","calls":17,"cpu_ns":null},{"role":"program","kind":"other","calls":81,"cpu_ns":729771},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":14472},{"role":"foreign","kind":"memory","calls":237,"cpu_ns":1143058},{"role":"heap","kind":"memory","calls":3,"cpu_ns":83814}]}
# gccost {"record":"sites","off":"the layout of this version of OCaml is not known","has_lines":0}
# gccost {"record":"stubs","stubs":[{"function":2,"line":26,"caller":{"function":"Main.fun_645","file":"/src/main.ml","line":16},"calls":20010,"objects":20010,"carried_objects":0,"live":null,"awaiting_gc":null,"freed":0,"leaked":null,"declared_bytes":20490240,"owned_bytes":20490240,"declarations":20010,"all_declared_bytes":20490240,"declared_microcycles":0,"bytes_to_ocaml":null,"bytes_from_ocaml":null,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
totals: 8221309 845366 7375943 225735 151535 10901 4845 24601
