# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
# gccost {"record":"process","run":1,"origin":1,"is_launcher":0,"is_first":1,"is_helper":0,"execs":0,"workers":0,"untraced_forks":0,"ending":"exit","number":0,"lacks_stack":0,"wants_sites":1,"wants_audit":1}
pid: 7
cmd: ./prog
positions: line
events: Ir GcIr MutIr CausedIr

ob=???
fl=???
fn=(1) (root)
0 0 0 0 28737

ob=/src/prog
fl=/src/ocaml/runtime/memory.c
fn=(2) caml_modify
210 46 0 46 0

ob=/src/prog
fl=/src/main.ml
fn=(3) Main.entry
11 300076 0 300076 300
cfn=(4) Main.first_bad
calls=1 0
15 47885013 75224 47809789 46390

ob=/src/prog
fl=/src/main.ml
fn=(4) Main.first_bad
6 280000 0 280000 17217

ob=/src/prog
fl=/src/main.ml
fn=(5) Main.fun_460
7 480000 0 480000 14587

ob=/src/prog
fl=/src/main.ml
fn=(6) Main.search
5 47744113 75427 47668686 14586

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"5.3","mode":"native","can_measure":["sites","reasons","stubs","stub-heap"]}
# gccost {"record":"part","name":"program","cost":{"Ir":48707414}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":18669}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":2725}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":58690}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":15401}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":66}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":672}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":598}}
# gccost {"record":"calls","counts":[0,2,1,20000,20000,20000]}
# gccost {"record":"library","functions":[1,2]}
# gccost {"record":"definitions","lines":[0,210,11,6,7,5],"names":[[3,"Main"],[5,"Main.first_bad.(fun)"]]}
# gccost {"record":"collections","minor":1,"major":0,"compactions":0}
# gccost {"record":"domains","count":1}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":179,"promoted":136,"major":66,"caused":{"Ir":43323},"causes":{"promotion":13600,"major_allocation":203,"generational_roots":14905,"allocation":14615},"peak_live":202,"live_at_peak":202,"live_at_exit":202,"died_young":43,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"record","words":6},"promoted_block":{"kind":"record","words":4},"major_block":{"kind":"record","words":66},"boxed_float":12,"boxed_integer":0,"boxed_promoted":12,"marked":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":1,"function":3,"file":"/src/main.ml","line":4,"allocated":3,"promoted":3,"major":0,"caused":{"Ir":300},"causes":{"promotion":300},"peak_live":3,"live_at_peak":3,"live_at_exit":3,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":12,"block":{"kind":"record","words":3},"promoted_block":{"kind":"record","words":3},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":3,"function":4,"file":"/src/main.ml","line":7,"allocated":140000,"promoted":2,"major":0,"caused":{"Ir":17217},"causes":{"promotion":200,"allocation":17017},"peak_live":2,"live_at_peak":2,"live_at_exit":0,"died_young":139998,"died_promoted":2,"died_major":0,"died_at_end":2,"last_allocated":999,"block":{"kind":"closure","words":5},"promoted_block":{"kind":"record","words":2},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":5,"function":5,"file":"/src/main.ml","line":8,"allocated":120000,"promoted":0,"major":0,"caused":{"Ir":14587},"causes":{"allocation":14587},"peak_live":0,"live_at_peak":0,"live_at_exit":0,"died_young":120000,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"closure","words":4},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"paths","frames":[{"id":8,"function":3,"file":"/src/main.ml","line":15}],"calls":[0,0,0,1,0,8,3,3,4,5],"paths":[[1,43323,179,136,66,202,202],[2,300,3,3,0,3,3],[4,12207,99256,2,0,2,0],[4,5010,40744,0,0,0,0],[5,9724,80000,0,0,0,0],[5,4863,40000,0,0,0,0]]}
# gccost {"record":"reason","collection":null,"id":"heap-growth","reason":"growing the heap","count":0,"cost":{"Ir":203}}
# gccost {"record":"reason","collection":null,"id":"glue","reason":"polling and glue","count":0,"cost":{"Ir":644}}
# gccost {"record":"reason","collection":"minor","id":"minor-heap-full","reason":"minor heap full","count":1,"cost":{"Ir":74580}}
# gccost {"record":"heap","cycle":1,"Ir":33852042,"time":693,"heap":32768,"live":207,"sites":[[0,202],[1,3],[3,2]],"paths":[]}
# gccost {"record":"heap","cycle":null,"Ir":48804235,"time":1000,"heap":32768,"live":205,"sites":[[0,202],[1,3]],"paths":[]}
# gccost {"record":"evidence","settings":{"space_overhead":120,"custom_major_ratio":44,"minor_heap_size":262144},"setter":null,"list_searcher":null,"ephemeron_marking_Ir":0,"idle_wakings":0,"spawner":null,"cycles":[],"stores":[]}
# gccost {"record":"memory","peak_live_words":207,"peak_live_bytes":1656,"peak_heap_words":32768,"peak_c_bytes":0,"peak_resident_bytes":18042880,"space_overhead":120,"resident":{"live":1656,"free_heap":260488,"minor_heaps":2097152,"c":0,"stacks":12172288,"other":3511296},"end":{"live_words":205,"live_c_bytes":0,"resident_bytes":18042880,"heap_bytes":262144}}
# gccost {"record":"holders","at":["peak","end"],"live_words":205,"live_c_bytes":0,"time":1000,"containers":[{"parent":null,"site":0,"is_group":1,"blocks":37,"own_words":0,"made":11,"retained_words":202,"retained_c_bytes":0,"root":{"kind":"global","site":0,"unit":"Stdlib"},"path":[],"contents":[[0,40,202,0]],"adder":0,"entries":37,"adder_blocks":40,"adder_words":202,"born":[202,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"kept":[null,null,null,null,null,null,null,null,null,null,null,null,null,202,null,null,null,null,null,202]}]}
# gccost {"record":"fibers","dropped":[[3,20000,12160000]]}
# gccost {"record":"audit","unchecked":[]}
# gccost {"record":"stubs","stubs":[]}
# gccost {"record":"coverage","stubs":[]}
totals: 48804235 75427 48728808 75427
