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
0 0 0 0 135056

ob=/src/prog
fl=???
fn=(2) caml_modify
0 765779 0 765779 0

ob=/src/prog
fl=???
fn=(3) caml_ba_create
0 740000 0 740000 0

ob=/src/prog
fl=/src/main.ml
fn=(4) Main.entry
4 25 0 25 3438

ob=/src/prog
fl=/src/main.ml
fn=(5) Main.make_row
2 80000 0 80000 27757087

ob=/src/prog
fl=???
fn=(6) mark_slice_darken
0 38717037 27895581 10821456 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native","can_measure":["sites","reasons","stubs","stub-heap"]}
# gccost {"record":"part","name":"program","cost":{"Ir":8313494}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":1071562}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":3022204}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":4225241}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":440644}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":20505516}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":2700982}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":655}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":6893}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":15650}}
# gccost {"record":"calls","counts":[0,20001,20000,1,20000,256786]}
# gccost {"record":"library","functions":[1,2,3,6]}
# gccost {"record":"definitions","lines":[0,0,0,4,2,0],"names":[[4,"Main.rows"]]}
# gccost {"record":"collections","minor":40,"major":13,"compactions":0}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":162,"promoted":105,"major":0,"caused":{"Ir":135056},"causes":{"promotion":10500,"major_allocation":295,"pressure":117423,"plain_roots":3748,"generational_roots":3082,"allocation":8},"peak_live":105,"live_at_peak":105,"live_at_exit":105,"died_young":57,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":998,"block":{"kind":"record","words":5},"promoted_block":{"kind":"record","words":5},"boxed_float":12,"boxed_integer":0,"boxed_promoted":12,"marked":1066,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":2,"function":4,"file":"/src/main.ml","line":3,"allocated":0,"promoted":0,"major":20001,"caused":{"Ir":3438},"causes":{"forced_minor":3438},"peak_live":20001,"live_at_peak":20001,"live_at_exit":20001,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":39,"block":{"kind":"array","words":20001},"major_block":{"kind":"array","words":20001},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":240012,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":3,"function":5,"file":"/src/main.ml","line":2,"allocated":180000,"promoted":139783,"major":0,"caused":{"Ir":27757087},"causes":{"promotion":4252969,"pressure":23494374,"allocation":9744},"peak_live":140000,"live_at_peak":140000,"live_at_exit":140000,"died_young":40000,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":953,"block":{"kind":"custom","words":7},"promoted_block":{"kind":"custom","words":7},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":119309,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"paths","frames":[],"calls":[0,0,0,2,2,3],"paths":[[1,135056,162,105,0,105,105],[2,3438,0,0,20001,20001,20001],[3,27754646,180000,139783,0,140000,140000],[3,2441,0,0,0,0,0]]}
# gccost {"record":"reason","collection":null,"id":"heap-growth","reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","id":"large-array","reason":"large array of a young value","count":1,"cost":{"Ir":15766}}
# gccost {"record":"reason","collection":null,"id":"glue","reason":"polling and glue","count":0,"cost":{"Ir":9752}}
# gccost {"record":"reason","collection":"minor","id":"custom-pressure","reason":"custom-block pressure","count":39,"cost":{"Ir":4255311}}
# gccost {"record":"reason","collection":"major","id":"custom-pressure","reason":"custom-block pressure","count":11,"cost":{"Ir":19598119}}
# gccost {"record":"reason","collection":"major","id":"compaction-abandoned","reason":"compaction check, abandoned","count":2,"cost":{"Ir":4016338}}
# gccost {"record":"heap","cycle":13,"Ir":34020024,"time":826,"heap":188416,"live":140457,"sites":[[2,20001],[3,120351]],"paths":[[3,120064]]}
# gccost {"record":"heap","cycle":13,"Ir":34963485,"time":838,"heap":188416,"live":142256,"sites":[[2,20001],[3,122150]],"paths":[[3,121792]]}
# gccost {"record":"heap","cycle":13,"Ir":35117789,"time":850,"heap":188416,"live":144104,"sites":[[2,20001],[3,123998]],"paths":[[3,123616]]}
# gccost {"record":"heap","cycle":13,"Ir":36061014,"time":863,"heap":188416,"live":145903,"sites":[[2,20001],[3,125797]],"paths":[[3,125472]]}
# gccost {"record":"heap","cycle":13,"Ir":36215318,"time":875,"heap":188416,"live":147751,"sites":[[2,20001],[3,127645]],"paths":[[3,127136]]}
# gccost {"record":"heap","cycle":14,"Ir":37430724,"time":907,"heap":188416,"live":152721,"sites":[[2,20001],[3,132615]],"paths":[[3,131968]]}
# gccost {"record":"heap","cycle":14,"Ir":39720070,"time":954,"heap":188416,"live":159889,"sites":[[2,20001],[3,139783]],"paths":[[3,139040]]}
# gccost {"record":"heap","cycle":null,"Ir":40302841,"time":1000,"heap":188416,"live":160106,"sites":[[2,20001],[3,140000]],"paths":[[3,139200]]}
# gccost {"record":"evidence","settings":{"space_overhead":120,"custom_major_ratio":44,"max_overhead":500,"allocation_policy":2,"minor_heap_size":262144},"setter":null,"list_searcher":null,"ephemeron_marking_Ir":0,"idle_wakings":0,"spawner":null,"cycles":[[1,83,23697,0],[1,21620,34449,0],[1,23156,45201,0]],"stores":[{"function":4,"file":"/src/main.ml","line":3,"integers":0,"boxes":0,"pointers":19200,"links_from_young":0,"links_from_old":0}]}
# gccost {"record":"memory","peak_live_words":160106,"peak_live_bytes":83200848,"peak_heap_words":188416,"peak_c_bytes":81985536,"peak_resident_bytes":88436736,"space_overhead":120,"resident":{"live":1280848,"free_heap":5296,"minor_heaps":36864,"c":81985536,"stacks":12288,"other":5115904},"end":{"live_words":160106,"live_c_bytes":81920000,"resident_bytes":88436736,"heap_bytes":1286144}}
# gccost {"record":"holders","at":["peak","end"],"live_words":160106,"live_c_bytes":81920000,"time":1000,"containers":[{"parent":null,"site":2,"is_group":0,"blocks":1,"own_words":20001,"made":39,"retained_words":160001,"retained_c_bytes":81920000,"root":{"kind":"global","site":2,"unit":"Main"},"path":[],"contents":[[3,20000,140000,81920000],[2,1,20001,0]],"adder":3,"entries":20000,"adder_blocks":20000,"adder_words":140000,"born":[98,7868,7847,7833,7819,7728,7721,7896,7798,7623,7791,7651,7714,7742,7637,7833,7546,7637,7539,679],"kept":[476,7126,15323,23583,31801,38444,46473,54684,63133,69545,77805,85792,93772,100415,108444,116662,124691,129255,138012,140000]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
# gccost {"record":"stubs","stubs":[{"function":3,"line":null,"caller":{"function":"Main.make_row","file":"/src/main.ml","line":2},"calls":20000,"objects":20000,"carried_objects":0,"live":20000,"awaiting_gc":0,"freed":0,"leaked":0,"owned_bytes":81920000,"declared_bytes":81920000,"declarations":20000,"all_declared_bytes":81920000,"declared_microcycles":0,"dependent_bytes":0,"speed_adjustments":0,"bytes_to_ocaml":0,"bytes_from_ocaml":0,"plain_roots":0,"generational_roots":0,"finaliser_Ir":0,"peak_dead_bytes":0,"mean_wait_Ir":null}]}
# gccost {"record":"coverage","stubs":[]}
totals: 40302841 27895581 12407260 27895581
