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
0 0 0 0 3685371

ob=/src/prog
fl=/src/sites.py
fn=(2) sites.<module>
1 0 0 0 6511718

ob=/src/prog
fl=/src/sites.py
fn=(3) sites.leak
48 0 0 0 96044650

ob=/src/prog
fl=???
fn=(4) python3.11+0x50bb80
0 210930086 111755084 99175002 5513345

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"cpython","title":"CPython","version":"3.11","mode":null,"can_measure":["sites"]}
# gccost {"record":"part","name":"program","cost":{"Ir":99175002}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":40275884}}
# gccost {"record":"phase","name":"mark","cost":{"Ir":71479200}}
# gccost {"record":"calls","counts":[0,0,0,468092]}
# gccost {"record":"library","functions":[1,4]}
# gccost {"record":"definitions","lines":[0,1,48,0],"names":[]}
# gccost {"record":"collections","minor":96,"major":4,"compactions":null}
# gccost {"record":"generations","generations":[{"collections":88,"Ir":19326719,"examined":59756,"freed":103},{"collections":8,"Ir":20949165,"examined":65714,"freed":0},{"collections":4,"Ir":71479200,"examined":0,"freed":0}]}
# gccost {"record":"note","text":"Only the cycle collector is measured, and only the containers that it tracks are seen. Freeing by reference count is part of the program."}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":1,"name":"(the interpreter)","file":null,"line":null,"allocated":11649,"promoted":4217,"major":1434,"caused":{"Ir":12223063},"causes":{"promotion":12223063},"peak_live":34680,"live_at_peak":33227,"live_at_exit":33227,"died_young":7432,"died_promoted":2731,"died_major":0,"died_at_end":1453,"last_allocated":998,"last_promoted":998,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":172374,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":159,"function":2,"file":"/src/sites.py","line":66,"allocated":733,"promoted":733,"major":59328,"caused":{"Ir":3487371},"causes":{"promotion":3487371},"peak_live":60061,"live_at_peak":60061,"live_at_exit":60061,"died_young":0,"died_promoted":0,"died_major":0,"died_at_end":0,"last_allocated":998,"last_promoted":414,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":120855,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":161,"function":3,"file":"/src/sites.py","line":50,"allocated":1500000,"promoted":1020720,"major":0,"caused":{"Ir":96044650},"causes":{"promotion":96044650},"peak_live":1020000,"live_at_peak":1020000,"live_at_exit":1020000,"died_young":479280,"died_promoted":720,"died_major":0,"died_at_end":64,"last_allocated":998,"last_promoted":998,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":3970724,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"paths","frames":[{"id":160,"function":2,"file":"/src/sites.py","line":96}],"calls":[0,1,0,159,0,160,3,161],"paths":[[1,12223063,11649,4217,1434,33227,33227],[2,3487371,733,733,59328,60061,60061],[4,96044650,1500000,1020720,0,1020000,1020000]]}
# gccost {"record":"heap","cycle":1,"Ir":80420783,"time":660,"heap":null,"live":573881,"sites":[[1,34680],[159,25245],[161,428604]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":87397645,"time":695,"heap":null,"live":636960,"sites":[[1,34680],[159,28765],[161,488163]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":92730736,"time":736,"heap":null,"live":712644,"sites":[[1,34680],[159,32989],[161,559623]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":100598192,"time":777,"heap":null,"live":788370,"sites":[[1,34680],[159,37213],[161,631125]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":106823225,"time":824,"heap":null,"live":876661,"sites":[[1,34680],[159,42077],[161,714552]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":116470761,"time":879,"heap":null,"live":977655,"sites":[[1,34680],[159,47709],[161,809914]],"paths":[]}
# gccost {"record":"heap","cycle":1,"Ir":127005029,"time":941,"heap":null,"live":1091163,"sites":[[1,34680],[159,53981],[161,917150]],"paths":[]}
# gccost {"record":"heap","cycle":null,"Ir":137137621,"time":1000,"heap":null,"live":1198670,"sites":[[1,33227],[159,60061],[161,1020000]],"paths":[]}
# gccost {"record":"memory","peak_live_words":1198670,"peak_live_bytes":9589360,"peak_heap_words":null,"peak_c_bytes":null,"peak_resident_bytes":21757952,"space_overhead":null,"resident":null,"end":{"live_words":1198670,"live_c_bytes":null,"resident_bytes":12955648,"heap_bytes":null}}
# gccost {"record":"holders","at":["peak","end"],"live_words":1188601,"live_c_bytes":null,"time":1000,"containers":[{"parent":null,"site":159,"is_group":0,"blocks":1,"own_words":60061,"made":999,"retained_words":1080061,"retained_c_bytes":null,"root":{"kind":"global","site":159,"unit":"__main__"},"path":[],"contents":[[161,60000,1020000,null],[159,1,60061,null]],"adder":161,"entries":60000,"adder_blocks":60000,"adder_words":1020000,"born":[0,0,0,0,0,0,0,0,62951,86156,87329,87329,87346,88502,87346,87329,87329,87329,87346,83708],"kept":[0,0,0,0,0,0,0,null,47251,118779,226057,273598,368985,488163,559623,631125,714552,809914,917150,1020000]}]}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
totals: 210930086 111755084 99175002 111755084
