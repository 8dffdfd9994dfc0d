# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
pid: 7
cmd: /bin/prog bad
part: 1
desc: Trigger: Program termination
positions: line
events: Ir GcIr MutIr CausedIr GcMinorIr GcRootsIr GcMarkIr GcSweepIr GcCompactIr
summary: 123040354 101426349 21614005 101426349 2157562 51827807 41791671 4238425 17891

ob=(1) ???
fl=(1) ???
fn=(1) (root)
0 0 0 0 1141320 0 0 0 0 0
ob=(2) /bin/prog
fl=(2) /src/main.ml
fn=(2) Main.entry
0 230069 0 230069 261 0 0 0 0 0
ob=(2)
fl=(2)
fn=(3) Main.row_from_young
0 130000 0 130000 100284768 0 0 0 0 0
ob=(1)
fl=(1)
fn=(4) others
0 122680285 101426349 21253936 0 2157562 51827807 41791671 4238425 17891
ob=(1)
fl=(1)
fn=(1)
cob=(2)
cfi=(2)
cfn=(2)
calls=1 0
0 122559257 101426054 21133203 100285029 2157562 51827807 41791671 4238425 17891
cob=(2)
cfi=(2)
cfn=(3)
calls=1 0
0 122322770 101426054 20896716 100284768 2157562 51827807 41791671 4238425 17891
cob=(1)
cfi=(1)
cfn=(4)
calls=1 0
0 122680285 101426349 21253936 0 2157562 51827807 41791671 4238425 17891

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native"}
# gccost {"record":"part","name":"program","cost":{"Ir":20196409}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":285}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":1417311}}
# gccost {"record":"part","name":"foreign","cost":{"Ir":0}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":2157562}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":51827807}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":41791671}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":4238425}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":17891}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":0}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":85014}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":14610}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":1293369}}
# gccost {"record":"calls","counts":[0,1,10000,1]}
# gccost {"record":"library","functions":[1]}
# gccost {"record":"collections","minor":10000,"major":1667,"compactions":2}
# gccost {"record":"timeline","end":123040354,"totals":{"minor":[10000,7561250],"major":[6667,93760279],"compaction":[1,92863]},"pauses":[[1,["minor","roots",478532,14468,"large array of a young value",126976],["major","roots",493000,612,"custom-block pressure",126976]],[1,["minor","roots",495692,760,"large array of a young value",126976]]]}
# gccost {"record":"kernel","work":[{"role":"program","kind":"memory","calls":14,"cpu_ns":213727},{"role":"program","kind":"mapping","calls":13,"cpu_ns":null},{"role":"program","kind":"other","calls":54,"cpu_ns":442693},{"role":"alloc","kind":"memory","calls":1,"cpu_ns":28813},{"role":"heap","kind":"memory","calls":3,"cpu_ns":53539}]}
# gccost {"record":"sites","off":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":103,"promoted":84,"major":0,"caused":{"Ir":1141320},"causes":{"promotion":8400,"major_allocation":295,"pressure":32196,"plain_roots":858438,"generational_roots":239826,"allocation":2165},"peak_live":84,"live_at_peak":84,"live_at_exit":84,"died_young":19,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":2,"function":2,"file":"/src/main.ml","line":5,"allocated":11,"promoted":0,"major":0,"caused":{"Ir":261},"causes":{"allocation":261},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":11,"died_promoted":0,"died_major":0}
# gccost {"record":"site","id":3,"function":3,"file":"/src/main.ml","line":14,"allocated":20000,"promoted":20000,"major":3010000,"caused":{"Ir":100284768},"causes":{"promotion":2615523,"major_allocation":92796841,"forced_minor":4396539,"allocation":475865},"peak_live":608,"live_at_peak":608,"live_at_exit":0,"died_young":0,"died_promoted":20000,"died_major":3010000}
# gccost {"record":"reason","collection":null,"reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","reason":"large array of a young value","count":10000,"cost":{"Ir":7185977}}
# gccost {"record":"reason","collection":null,"reason":"polling and glue","count":0,"cost":{"Ir":478291}}
# gccost {"record":"reason","collection":"major","reason":"custom-block pressure","count":1,"cost":{"Ir":32851}}
# gccost {"record":"reason","collection":"major","reason":"direct major allocation","count":1665,"cost":{"Ir":93604329}}
# gccost {"record":"reason","collection":"compaction","reason":"fragmentation","count":2,"cost":{"Ir":92800}}
# gccost {"record":"reason","collection":"major","reason":"compaction check","count":1,"cost":{"Ir":31806}}
# gccost {"record":"heap","cycle":16,"Ir":1678535,"heap":61440,"live":692,"sites":[[0,84],[3,608]]}
# gccost {"record":"heap","cycle":576,"Ir":42814246,"heap":61440,"live":692,"sites":[[0,84],[3,608]]}
# gccost {"record":"heap","cycle":1136,"Ir":83948626,"heap":61440,"live":692,"sites":[[0,84],[3,608]]}
# gccost {"record":"heap","cycle":null,"Ir":123040354,"heap":61440,"live":84,"sites":[[0,84]]}
# gccost {"record":"stubs","stubs":[]}
totals: 123040354 101426349 21614005 101426349 2157562 51827807 41791671 4238425 17891
