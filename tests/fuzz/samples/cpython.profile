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
0 0 0 0 4399715

ob=/src/prog
fl=/src/sites.py
fn=(2) sites.<module>
1 0 0 0 3616329

ob=/src/prog
fl=/src/sites.py
fn=(3) sites.load
18 0 0 0 4623820

ob=/src/prog
fl=/src/sites.py
fn=(4) sites.row
14 0 0 0 108283271

ob=/src/prog
fl=???
fn=(5) _PyEval_EvalFrameDefault
0 343597789 127671216 215926573 6748081

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"cpython","title":"CPython","version":"3.11","mode":null,"can_measure":["sites"]}
# gccost {"record":"part","name":"program","cost":{"Ir":215926573}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":36022696}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":91648520}}
# gccost {"record":"calls","counts":[0,0,0,0,1203]}
# gccost {"record":"library","functions":[1,5]}
# gccost {"record":"definitions","lines":[0,1,18,14,0],"names":[]}
# gccost {"record":"collections","minor":181,"major":5,"compactions":null}
# gccost {"record":"generations","generations":[{"collections":166,"Ir":18314379,"examined":114902,"freed":103},{"collections":15,"Ir":17708317,"examined":124643,"freed":0},{"collections":5,"Ir":91648520,"examined":91620,"freed":0}]}
# gccost {"record":"note","text":"Only the cycle collector is measured, and only the containers that it tracks are seen. Freeing by reference count is part of the program."}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":1,"name":"(the interpreter)","file":null,"line":null,"allocated":11649,"promoted":4217,"major":1434,"caused":{"Ir":14764125},"causes":{"promotion":14764125},"peak_live":34680,"live_at_peak":33185,"live_at_exit":33185,"died_young":7432,"died_promoted":2731,"died_major":0,"died_at_end":1453,"last_allocated":998,"last_promoted":998,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":206763,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":160,"function":3,"file":"/src/sites.py","line":19,"allocated":359,"promoted":359,"major":62136,"caused":{"Ir":4623820},"causes":{"promotion":4623820},"peak_live":62495,"live_at_peak":62495,"live_at_exit":62495,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":998,"last_promoted":187,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":169232,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":162,"function":4,"file":"/src/sites.py","line":15,"allocated":1020000,"promoted":1020000,"major":0,"caused":{"Ir":108283271},"causes":{"promotion":108283271},"peak_live":1020000,"live_at_peak":1020000,"live_at_exit":1020000,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":998,"last_promoted":998,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":4696981,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"paths","frames":[{"id":167,"function":2,"file":"/src/sites.py","line":73},{"id":168,"function":3,"file":"/src/sites.py","line":21}],"calls":[0,1,0,167,2,160,2,168,4,162],"paths":[[1,14764125,11649,4217,1434,33185,33185],[3,4623820,359,359,62136,62495,62495],[5,108283271,1020000,1020000,0,1020000,1020000]]}
# gccost {"record":"heap","cycle":1,"Ir":133542828,"time":543,"heap":null,"live":594182,"sites":[[1,34680],[160,27383],[162,446675]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":145983274,"time":592,"heap":null,"live":657152,"sites":[[1,34680],[160,30811],[162,506209]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":158277602,"time":644,"heap":null,"live":726577,"sites":[[1,34680],[160,34667],[162,571778]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":174914665,"time":705,"heap":null,"live":808356,"sites":[[1,34680],[160,39003],[162,649213]],"paths":[]}
# gccost {"record":"heap","cycle":2,"Ir":206138816,"time":767,"heap":null,"live":890691,"sites":[[1,34638],[160,43883],[162,726716]],"paths":[]}
# gccost {"record":"heap","cycle":2,"Ir":223950153,"time":838,"heap":null,"live":985532,"sites":[[1,34638],[160,49371],[162,816085]],"paths":[]}
# gccost {"record":"heap","cycle":2,"Ir":243999025,"time":919,"heap":null,"live":1092968,"sites":[[1,34638],[160,55547],[162,917337]],"paths":[]}
# gccost {"record":"heap","cycle":null,"Ir":265361528,"time":1000,"heap":null,"live":1201141,"sites":[[1,33185],[160,62495],[162,1020000]],"paths":[]}
# gccost {"record":"memory","peak_live_words":1201141,"peak_live_bytes":9609128,"peak_heap_words":null,"peak_c_bytes":null,"peak_resident_bytes":21086208,"space_overhead":null,"resident":null,"end":{"live_words":1201141,"live_c_bytes":null,"resident_bytes":12455936,"heap_bytes":null}}
# gccost {"record":"holders","at":["peak","end"],"live_words":1191072,"live_c_bytes":null,"time":1000,"containers":[{"parent":null,"site":160,"is_group":0,"is_result":1,"blocks":1,"own_words":62495,"made":999,"retained_words":1082495,"retained_c_bytes":null,"root":{"kind":"global","site":160,"unit":"__main__"},"path":[],"contents":[[162,120000,1020000,null],[160,1,62495,null]],"adder":162,"entries":60000,"adder_blocks":120000,"adder_words":1020000,"born":[0,0,0,15130,62815,62849,63291,62594,63172,62594,63189,61251,63410,63274,63240,61659,63427,63274,63478,61353],"kept":[0,0,0,0,71281,118915,178500,250019,291737,393023,446675,506209,571778,null,649213,726716,816085,null,917337,1020000]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
totals: 343597789 127671216 215926573 127671216
