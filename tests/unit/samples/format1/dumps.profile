# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog bad
part: 2
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr CausedIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 368134 171004 197130 171004 17875 105605 4700 2734 25012

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 0 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 56 0 56 171004 0 0 0 0 0
ob=(2)
fl=(3) /src/stubs.c
fn=(3) parser_create_no_finaliser
0 9948 0 9948 0 0 0 0 0 0
ob=(1)
fl=(1)
fn=(4) others
0 358130 171004 187126 0 17875 105605 4700 2734 25012
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 365361 171004 194357 171004 17875 105605 4700 2734 25012
cob=(2)
cfi=(3)
cfn=(3)
calls=1 0
0 166649 0 166649 0 0 0 0 0 0
cob=(1)
cfi=(1)
cfn=(4)
calls=1 0
0 358130 171004 187126 0 17875 105605 4700 2734 25012

# gccost {"record":"dump","pid":7,"part":2,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":27249}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":255}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":75989}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":93637}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":17875}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":105605}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":4700}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":2734}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":25012}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":40}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":14315}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":723}}
# gccost {"record":"calls","counts":[0,0,497,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":1,"major":2,"compactions":2}
# gccost {"record":"timeline","end":8436788,"totals":{"minor":[1,18225],"major":[4,41789],"compaction":[1,110949]},"pauses":[[1,["minor","minor",8254276,18225,"explicit call",126976]],[1,["major","sweep",8272659,1460,"explicit call",126976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"other","calls":2,"cpu_ns":38908},{"role":"foreign","kind":"memory","calls":7,"cpu_ns":35785},{"role":"heap","kind":"memory","calls":2,"cpu_ns":84195}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":12,"promoted":0,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":84,"live_at_peak":84,"live_at_exit":84,"died_young":12,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":2,"file":"/src/main.ml","line":17,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":30,"live_at_peak":30,"live_at_exit":30,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":5,"function":3,"file":"/src/stubs.c","line":27,"allocated":1491,"promoted":0,"major":0,"caused":{"Ir":0},"causes":{},"peak_live":30,"live_at_peak":30,"live_at_exit":30,"died_young":4806,"died_promoted":6,"died_major":0,"stub":3}
# gccost {"record":"site","id":8,"function":2,"file":"/src/main.ml","line":26,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":18232},"causes":{"explicit":18232},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":9,"function":2,"file":"/src/main.ml","line":27,"allocated":0,"promoted":0,"major":0,"caused":{"Ir":152772},"causes":{"explicit":152772},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":0,"died_promoted":0,"died_major":0}
# gccost {"record":"reason","collection":"minor","reason":"explicit call","count":1,"cost":{"Ir":18196}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":180}}
# gccost {"record":"reason","collection":"major","reason":"explicit call","count":2,"cost":{"Ir":41679}}
# gccost {"record":"reason","collection":"compaction","reason":"explicit call","count":2,"cost":{"Ir":110949}}
# gccost {"record":"heap","cycle":1,"Ir":243811,"heap":126976,"live":144,"sites":[[0,84],[3,30],[5,30]]}
# gccost {"record":"heap","cycle":null,"Ir":368134,"heap":61440,"live":144,"sites":[[0,84],[3,30],[5,30]]}
# gccost {"record":"stubs","stubs":[{"function":3,"line":26,"caller":{"function":"Main.fun_662","file":"/src/main.ml","line":16},"calls":497,"objects":20010,"carried_objects":19512,"live":10,"awaiting_gc":0,"freed":0,"leaked":20000,"declared_bytes":null,"owned_bytes":509952,"declarations":497,"all_declared_bytes":508928,"declared_microcycles":0,"bytes_to_ocaml":3984,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"error","kind":"leak","severity":"error","function":3,"file":"/src/stubs.c","line":27,"count":19999,"bytes":20478976,"detail":"the value has no finaliser"}
# gccost {"record":"error","kind":"leak","severity":"error","function":3,"file":"/src/stubs.c","line":26,"count":1,"bytes":1024,"detail":"the value has no finaliser"}
totals: 368134 171004 197130 171004 17875 105605 4700 2734 25012
