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
0 0 0 0 281049

ob=/src/prog
fl=???
fn=(2) caml_modify
0 186429 0 186429 0

ob=/src/prog
fl=/src/main.ml
fn=(3) Main.entry
16 40063 0 40063 2342
cfn=(4) Main.decode
calls=1 0
6 19804 5725 14078 5450
cfn=(6) Main.handle
calls=1 0
21 133239225 32319179 100920046 32048365

ob=/src/prog
fl=/src/main.ml
fn=(4) Main.decode
4 112028 0 112028 12116980

ob=/src/prog
fl=/src/main.ml
fn=(5) Main.fun_1031
5 1440364 0 1440364 18645455

ob=/src/prog
fl=/src/main.ml
fn=(6) Main.handle
13 188000 0 188000 745217
cfn=(2) caml_modify
calls=1 0
15 146326 0 146326 0
cfn=(4) Main.decode
calls=1 0
14 111761469 32313453 79448015 30756984
cfn=(7) Main.subscribe
calls=1 0
16 135430 0 135430 558912

ob=/src/prog
fl=/src/main.ml
fn=(7) Main.subscribe
8 60000 0 60000 558912
cfn=(2) caml_modify
calls=1 0
8 75430 0 75430 0

ob=/src/prog
fl=stdio-common/stdio-common/vfprintf-internal.c
fn=(8) __vfprintf_internal
684 164794324 32349997 132444327 42

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native","can_measure":["sites","reasons","stubs","stub-heap"]}
# gccost {"record":"part","name":"program","cost":{"Ir":128959049}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":221786}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":5290376}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":30322553}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":62186}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":14050}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":1854814}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":85}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":94822}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":1487}}
# gccost {"record":"calls","counts":[0,8002,1,4001,80020,4000,4000,84023]}
# gccost {"record":"library","functions":[1,2,8]}
# gccost {"record":"definitions","lines":[0,0,16,4,5,13,8,684],"names":[[3,"Main.ring"],[5,"Main.decode.(fun)"]]}
# gccost {"record":"collections","minor":3,"major":0,"compactions":0}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":219,"promoted":168,"major":0,"caused":{"Ir":842345},"causes":{"promotion":573455,"major_allocation":2506,"pressure":264981,"plain_roots":245,"generational_roots":1095,"allocation":63},"peak_live":168,"live_at_peak":168,"live_at_exit":168,"died_young":51,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"record","words":7},"promoted_block":{"kind":"record","words":7},"boxed_float":12,"boxed_integer":0,"boxed_promoted":12,"marked":145,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":2,"function":4,"file":"/src/main.ml","line":5,"allocated":276069,"promoted":187290,"major":0,"caused":{"Ir":12116980},"causes":{"promotion":12116506,"allocation":474},"peak_live":260000,"live_at_peak":260000,"live_at_exit":260000,"died_young":16000,"died_promoted":69,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"record","words":3},"promoted_block":{"kind":"record","words":3},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":64,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":3,"function":5,"file":"/src/main.ml","line":5,"allocated":400100,"promoted":288200,"major":0,"caused":{"Ir":18645455},"causes":{"promotion":18644768,"allocation":687},"peak_live":400000,"live_at_peak":400000,"live_at_exit":400000,"died_young":0,"died_promoted":100,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"record","words":3},"promoted_block":{"kind":"record","words":3},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":80,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":8,"function":6,"file":"/src/main.ml","line":16,"allocated":16000,"promoted":11520,"major":0,"caused":{"Ir":745217},"causes":{"promotion":745190,"allocation":27},"peak_live":16000,"live_at_peak":16000,"live_at_exit":16000,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"closure","words":4},"promoted_block":{"kind":"closure","words":4},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":0,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"paths","frames":[{"id":4,"function":3,"file":"/src/main.ml","line":6},{"id":5,"function":3,"file":"/src/main.ml","line":7},{"id":9,"function":7,"file":"/src/main.ml","line":8},{"id":16,"function":6,"file":"/src/main.ml","line":14},{"id":17,"function":3,"file":"/src/main.ml","line":21}],"calls":[0,0,0,17,2,16,3,2,4,3,0,4,6,2,7,3,2,8],"paths":[[1,842345,219,168,0,168,168],[4,11196202,240342,172985,0,240436,240436],[4,565660,12027,8749,0,12032,12032],[4,355118,7529,5492,0,7532,7532],[5,11388405,242341,175966,0,242389,242389],[5,7250970,157600,112106,0,157611,157611],[8,6080,64,64,0,0,0],[9,745217,16000,11520,0,16000,16000]]}
# gccost {"record":"reason","collection":null,"id":"heap-growth","reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","id":"large-array","reason":"large array of a young value","count":1,"cost":{"Ir":29602}}
# gccost {"record":"reason","collection":null,"id":"glue","reason":"polling and glue","count":0,"cost":{"Ir":1251}}
# gccost {"record":"reason","collection":"minor","id":"minor-heap-full","reason":"minor heap full","count":2,"cost":{"Ir":30410913}}
# gccost {"record":"reason","collection":"major","id":"promotion","reason":"promotion","count":0,"cost":{"Ir":1907936}}
# gccost {"record":"heap","cycle":1,"Ir":568930,"time":5,"heap":126976,"live":333,"sites":[[0,168],[2,65],[3,100]],"paths":[[7,64],[8,64]]}
# gccost {"record":"heap","cycle":1,"Ir":51913232,"time":363,"heap":249856,"live":248412,"sites":[[2,93604],[3,144057],[8,5760]],"paths":[[5,55776],[5,88640]]}
# gccost {"record":"heap","cycle":2,"Ir":70164988,"time":543,"heap":249856,"live":372282,"sites":[[2,140404],[3,216087],[8,8640]],"paths":[[5,83168],[5,132416]]}
# gccost {"record":"heap","cycle":2,"Ir":103749042,"time":722,"heap":499712,"live":496152,"sites":[[2,187221],[3,288100],[8,11520]],"paths":[[5,112352],[5,176352]]}
# gccost {"record":"heap","cycle":2,"Ir":123778608,"time":901,"heap":499712,"live":620022,"sites":[[2,234051],[3,360100],[8,14400]],"paths":[[5,141472],[5,219712]]}
# gccost {"record":"heap","cycle":2,"Ir":133852292,"time":1000,"heap":499712,"live":688671,"sites":[[2,260000],[3,400000],[8,16000]],"paths":[[5,157952],[5,242912]]}
# gccost {"record":"heap","cycle":null,"Ir":166821208,"time":1000,"heap":499712,"live":688671,"sites":[[2,260000],[3,400000],[8,16000]],"paths":[[5,157952],[5,242912]]}
# gccost {"record":"evidence","settings":{"space_overhead":120,"custom_major_ratio":44,"max_overhead":500,"allocation_policy":2,"minor_heap_size":262144},"setter":null,"list_searcher":null,"ephemeron_marking_Ir":0,"idle_wakings":0,"spawner":null,"cycles":[[1,289,248577,0]],"stores":[{"function":6,"file":"/src/main.ml","line":15,"integers":0,"boxes":0,"pointers":4992,"links_from_young":0,"links_from_old":0},{"function":7,"file":"/src/main.ml","line":8,"integers":0,"boxes":0,"pointers":3328,"links_from_young":0,"links_from_old":0}]}
# gccost {"record":"memory","peak_live_words":688671,"peak_live_bytes":5509368,"peak_heap_words":499712,"peak_c_bytes":65536,"peak_resident_bytes":28119040,"space_overhead":120,"resident":{"live":5509368,"free_heap":0,"minor_heaps":565000,"c":65536,"stacks":12288,"other":21966848},"end":{"live_words":688671,"live_c_bytes":0,"resident_bytes":11464704,"heap_bytes":3977216}}
# gccost {"record":"holders","at":["peak","end"],"live_words":688671,"live_c_bytes":0,"time":1000,"containers":[{"parent":null,"site":2,"is_group":1,"blocks":500,"own_words":0,"made":1000,"retained_words":82500,"retained_c_bytes":0,"root":{"kind":"global","site":4,"unit":"Main"},"path":[],"contents":[[3,20000,50000,0],[2,11000,32500,0]],"adder":2,"entries":9500,"adder_blocks":11000,"adder_words":32500,"born":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,6695,12805,13000],"kept":[65,null,null,null,null,null,null,93604,null,null,140404,null,null,null,187221,null,null,null,234051,260000]},{"parent":null,"site":5,"is_group":0,"blocks":1,"own_words":2,"made":5,"retained_words":605502,"retained_c_bytes":0,"root":{"kind":"global","site":5,"unit":"Main"},"path":[],"contents":[[3,140000,350000,0],[2,77000,227500,0],[8,4000,16000,0]],"adder":9,"entries":3998,"adder_blocks":4000,"adder_words":12000,"born":[537,603,606,603,606,603,609,597,606,600,600,609,600,615,591,609,606,609,591,600],"kept":[0,null,null,null,null,null,null,4320,null,null,6480,null,null,null,8640,null,null,null,10800,12000]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
# gccost {"record":"stubs","stubs":[]}
# gccost {"record":"coverage","stubs":[]}
totals: 166821208 32349997 134471211 32349997
