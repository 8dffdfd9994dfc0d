# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/fates-native
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 333823 45095 288728 0 0 0 0 0

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 0 0 0 0 0
ob=(2) /bin/fates-native
fl=(1)
fn=(2) make_freed
0 100 0 100 0 0 0 0 0
ob=(2)
fl=(1)
fn=(3) make_kept
0 14 0 14 0 0 0 0 0
ob=(2)
fl=(1)
fn=(4) make_on_thread
0 2 0 2 0 0 0 0 0
ob=(2)
fl=(1)
fn=(5) make_cached
0 55 0 55 0 0 0 0 0
ob=(2)
fl=(1)
fn=(6) make_nested
0 60 0 60 0 0 0 0 0
ob=(2)
fl=(1)
fn=(7) make_inner
0 12 0 12 0 0 0 0 0
ob=(2)
fl=(1)
fn=(8) make_into
0 56 0 56 0 0 0 0 0
ob=(1)
fl=(1)
fn=(9) others
0 333524 45095 288429 0 0 0 0 0
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(1)
cfn=(2)
calls=1 0
0 11125 0 11125 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(3)
calls=1 0
0 1218 0 1218 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(4)
calls=1 0
0 174 0 174 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(5)
calls=1 0
0 915 0 915 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(6)
calls=1 0
0 2118 0 2118 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(7)
calls=1 0
0 356 0 356 0 0 0 0 0
cob=(2)
cfi=(1)
cfn=(8)
calls=1 0
0 1376 0 1376 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(9)
calls=1 0
0 333524 45095 288429 0 0 0 0 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"mlton","title":"MLton","version":null,"mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":261666}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":3668}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":23394}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":0}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":0}}
# gccost {"record":"phase","name":"copy","cost":{"Ir":14206}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":0}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":26829}}
# gccost {"record":"phase","name":"stack","cost":{"Ir":230}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":3830}}
# gccost {"record":"calls","counts":[0,50,7,1,5,6,2,8,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":0,"major":1,"compactions":0}
# gccost {"record":"note","text":"The GC's cost is not traced to lines of ML. Finalizers and card marking count as the program."}
# gccost {"record":"timeline","end":333823,"totals":{"major":[1,40620]},"pauses":[[1,["major","heap",276611,40620,null,null]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":15,"cpu_ns":296439},{"role":"program","kind":"mapping","calls":9,"cpu_ns":null},{"role":"program","kind":"other","calls":119,"cpu_ns":319800},{"role":"foreign","kind":"memory","calls":2,"cpu_ns":19248},{"role":"foreign","kind":"other","calls":1,"cpu_ns":5177},{"role":"heap","kind":"memory","calls":3,"cpu_ns":89242}]}
# gccost {"record":"stubs","stubs":[{"function":2,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":50,"objects":50,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":50,"leaked":0,"declared_bytes":null,"owned_bytes":5000,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":3,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":7,"objects":7,"carried_objects":0,"live":7,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":null,"owned_bytes":1400,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":4,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":1,"objects":1,"carried_objects":0,"live":1,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":null,"owned_bytes":250,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":5,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":5,"objects":5,"carried_objects":0,"live":5,"awaiting_gc":0,"freed":0,"leaked":0,"declared_bytes":null,"owned_bytes":1500,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":6,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":6,"objects":6,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":6,"declared_bytes":null,"owned_bytes":2448,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":7,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":2,"objects":2,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":2,"declared_bytes":null,"owned_bytes":900,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null},{"function":8,"line":null,"caller":{"function":"main_0","file":null,"line":null},"calls":8,"objects":8,"carried_objects":0,"live":0,"awaiting_gc":0,"freed":0,"leaked":8,"declared_bytes":null,"owned_bytes":4000,"declarations":0,"all_declared_bytes":0,"declared_microcycles":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"leak","severity":"error","function":6,"file":null,"line":null,"count":12,"bytes":2448,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":7,"file":null,"line":null,"count":2,"bytes":900,"detail":"the GC knows nothing of the pointer"}
# gccost {"record":"error","kind":"leak","severity":"error","function":8,"file":null,"line":null,"count":8,"bytes":4000,"detail":"the GC knows nothing of the pointer"}
totals: 333823 45095 288728 0 0 0 0 0
