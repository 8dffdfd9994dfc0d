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
0 0 0 0 142271

ob=/src/prog
fl=???
fn=(2) caml_modify
0 340134364 0 340134364 0

ob=/src/prog
fl=/src/main.ml
fn=(3) Main.entry
23 88070 0 88070 8986
cfn=(5) Main.step_boxed
calls=1 0
21 716155644 66272969 649882675 65881848

ob=/src/prog
fl=/src/main.ml
fn=(4) Main.fun_554
20 19000 0 19000 254869

ob=/src/prog
fl=/src/main.ml
fn=(5) Main.step_boxed
4 304096418 0 304096418 65881848
cfn=(2) caml_modify
calls=1 0
7 172884340 0 172884340 0

ob=/src/prog
fl=???
fn=(6) caml_oldify_one
0 72524916 66287974 6236942 0

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ocaml","title":"OCaml","version":"4.13","mode":"native","can_measure":["sites","reasons","stubs","stub-heap"]}
# gccost {"record":"part","name":"program","cost":{"Ir":304728719}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":345843982}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":2093}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":42000808}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":1154206}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":11253690}}
# gccost {"record":"phase","name":"sweep","cost":{"Ir":10666498}}
# gccost {"record":"phase","name":"compact","cost":{"Ir":1114217}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":4130}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":14610}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":79815}}
# gccost {"record":"calls","counts":[0,16001001,1,1000,8000,279166]}
# gccost {"record":"library","functions":[1,2,6]}
# gccost {"record":"definitions","lines":[0,0,23,20,4,0],"names":[[3,"Main"],[4,"Main.(fun)"]]}
# gccost {"record":"collections","minor":140,"major":35,"compactions":2}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":0,"name":"(no owner)","file":null,"line":null,"allocated":84,"promoted":68,"major":0,"caused":{"Ir":151257},"causes":{"promotion":6800,"major_allocation":4102,"pressure":116072,"plain_roots":12654,"generational_roots":6450,"forced_minor":5179},"peak_live":68,"live_at_peak":68,"live_at_exit":68,"died_young":16,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":999,"block":{"kind":"record","words":3},"promoted_block":{"kind":"record","words":3},"boxed_float":12,"boxed_integer":0,"boxed_promoted":12,"marked":1620,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":5,"function":4,"file":"/src/main.ml","line":20,"allocated":6000,"promoted":4002,"major":0,"caused":{"Ir":254869},"causes":{"promotion":254857,"allocation":12},"peak_live":4000,"live_at_peak":4000,"live_at_exit":0,"died_young":1998,"died_promoted":4002,"died_major":0,"died_at_end":4000,"last_allocated":0,"block":{"kind":"record","words":4},"promoted_block":{"kind":"record","words":4},"boxed_float":2000,"boxed_integer":0,"boxed_promoted":2,"marked":140005,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":6,"function":5,"file":"/src/main.ml","line":7,"allocated":16000000,"promoted":278000,"major":0,"caused":{"Ir":32940886},"causes":{"promotion":32908389,"allocation":32497},"peak_live":2000,"live_at_peak":2000,"live_at_exit":0,"died_young":15722000,"died_promoted":278000,"died_major":0,"died_at_end":6000,"last_allocated":999,"block":{"kind":"float","words":2},"promoted_block":{"kind":"float","words":2},"boxed_float":15987788,"boxed_integer":0,"boxed_promoted":278000,"marked":35000,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"site","id":7,"function":5,"file":"/src/main.ml","line":8,"allocated":16000000,"promoted":278000,"major":0,"caused":{"Ir":32940962},"causes":{"promotion":32908464,"allocation":32498},"peak_live":2000,"live_at_peak":2000,"live_at_exit":0,"died_young":15722000,"died_promoted":278000,"died_major":0,"died_at_end":6000,"last_allocated":999,"block":{"kind":"float","words":2},"promoted_block":{"kind":"float","words":2},"boxed_float":15987786,"boxed_integer":0,"boxed_promoted":278000,"marked":35000,"marked_integer":0,"promoted_dead":0}
# gccost {"record":"paths","frames":[{"id":4,"function":3,"file":"/src/main.ml","line":20},{"id":8,"function":3,"file":"/src/main.ml","line":21}],"calls":[0,0,0,4,2,5,0,8,4,6,4,7],"paths":[[1,151257,84,68,0,68,68],[3,254865,4002,4002,0,4000,0],[3,4,1998,0,0,0,0],[5,32940886,16000000,278000,0,2000,0],[6,32940962,15999809,278000,0,2000,0],[6,0,191,0,0,0,0]]}
# gccost {"record":"reason","collection":null,"id":"heap-growth","reason":"growing the heap","count":0,"cost":{"Ir":295}}
# gccost {"record":"reason","collection":"minor","id":"large-array","reason":"large array of a young value","count":1,"cost":{"Ir":13707}}
# gccost {"record":"reason","collection":null,"id":"glue","reason":"polling and glue","count":0,"cost":{"Ir":65007}}
# gccost {"record":"reason","collection":"minor","id":"minor-heap-full","reason":"minor heap full","count":105,"cost":{"Ir":31895696}}
# gccost {"record":"reason","collection":"major","id":"custom-pressure","reason":"custom-block pressure","count":1,"cost":{"Ir":132996}}
# gccost {"record":"reason","collection":"minor","id":"major-cycle","reason":"major cycle","count":33,"cost":{"Ir":9855246}}
# gccost {"record":"reason","collection":"major","id":"promotion","reason":"promotion","count":33,"cost":{"Ir":22207291}}
# gccost {"record":"reason","collection":"minor","id":"compaction-check","reason":"compaction check","count":1,"cost":{"Ir":298570}}
# gccost {"record":"reason","collection":"compaction","id":"fragmentation","reason":"fragmentation","count":2,"cost":{"Ir":1190454}}
# gccost {"record":"reason","collection":"major","id":"compaction-check","reason":"compaction check","count":1,"cost":{"Ir":628712}}
# gccost {"record":"heap","cycle":30,"Ir":564016283,"time":787,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,1280]]}
# gccost {"record":"heap","cycle":31,"Ir":587481268,"time":819,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,1792]]}
# gccost {"record":"heap","cycle":32,"Ir":613660211,"time":856,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,2048]]}
# gccost {"record":"heap","cycle":33,"Ir":637402058,"time":889,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,2176]]}
# gccost {"record":"heap","cycle":34,"Ir":663610127,"time":926,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,2304]]}
# gccost {"record":"heap","cycle":35,"Ir":684143924,"time":955,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,2560]]}
# gccost {"record":"heap","cycle":36,"Ir":704679645,"time":983,"heap":61440,"live":9069,"sites":[[0,68],[5,4000],[6,2000],[7,2000]],"paths":[[3,4010],[6,2304]]}
# gccost {"record":"heap","cycle":null,"Ir":716862768,"time":1000,"heap":61440,"live":68,"sites":[[0,68]],"paths":[]}
# gccost {"record":"evidence","settings":{"space_overhead":120,"custom_major_ratio":44,"max_overhead":500,"allocation_policy":2,"minor_heap_size":262144},"setter":null,"list_searcher":null,"ephemeron_marking_Ir":0,"idle_wakings":0,"spawner":null,"cycles":[[1,50,9071,0],[1,7046,13069,12002],[1,7046,13069,16000]],"stores":[{"function":3,"file":"/src/main.ml","line":20,"integers":0,"boxes":0,"pointers":1024,"links_from_young":0,"links_from_old":0},{"function":5,"file":"/src/main.ml","line":7,"integers":0,"boxes":7961216,"pointers":0,"links_from_young":0,"links_from_old":0},{"function":5,"file":"/src/main.ml","line":8,"integers":0,"boxes":8029952,"pointers":0,"links_from_young":0,"links_from_old":0}]}
# gccost {"record":"memory","peak_live_words":9069,"peak_live_bytes":72552,"peak_heap_words":126976,"peak_c_bytes":65536,"peak_resident_bytes":5316608,"space_overhead":120,"resident":{"live":72552,"free_heap":193688,"minor_heaps":2097152,"c":65536,"stacks":12288,"other":2875392},"end":{"live_words":68,"live_c_bytes":0,"resident_bytes":5316608,"heap_bytes":266240}}
# gccost {"record":"holders","at":["peak"],"live_words":9069,"live_c_bytes":0,"time":7,"containers":[{"parent":null,"site":4,"is_group":0,"blocks":1,"own_words":1001,"made":0,"retained_words":8993,"retained_c_bytes":0,"root":{"kind":"stack","site":7,"unit":null},"path":[],"contents":[[5,999,3996,0],[7,999,1998,0],[6,999,1998,0]],"adder":5,"entries":999,"adder_blocks":999,"adder_words":3996,"born":[3996,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"kept":[4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000,4000]}]}
# gccost {"record":"holders","at":["end"],"live_words":68,"live_c_bytes":0,"time":1000,"containers":[{"parent":null,"site":0,"is_group":1,"blocks":22,"own_words":0,"made":0,"retained_words":68,"retained_c_bytes":0,"root":{"kind":"global","site":0,"unit":"Stdlib"},"path":[],"contents":[[0,24,68,0]],"adder":0,"entries":22,"adder_blocks":24,"adder_words":68,"born":[68,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"kept":[68,68,68,68,68,68,68,68,68,68,68,68,68,68,68,68,68,68,68,68]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
# gccost {"record":"stubs","stubs":[]}
# gccost {"record":"coverage","stubs":[]}
totals: 716862768 66287974 650574794 66287974
